"""Symbols that only the other columns explain: `Z` beside `Rm`, `Cycles` beside `σa`, `δ` beside `VEC`."""

import re
from collections.abc import Collection, Sequence

from alloyflow.tables.layout import Column
from alloyflow.tables.names import spelled_elements
from alloyflow.tables.roles import LIFE, TENSILE, YIELD, words
from alloyflow.tables.spec import Role
from alloyflow.tables.units import quantity

_TENSILE_LETTERS = {"A", "Z", "E", "e", "ε", "At"}
# Uniform elongation and yield strength on a certificate, but silver and rhenium among the elements.
_ALSO_ELEMENTS = {"Ag", "Re"}
_APPLIED_STRESS = re.compile(r"(δ ?)?[σs] ?(0|a|m|max|min)?|(max(imum)?|peak) stress")
_LOADED = re.compile(
    r"amplitude|(stress|strain) range|(stress|load) ratio|^(δ ?)?[σs] ?(a|max)$|^(σ ?0?|sigma)$"
    r"|^((applied|test|max(imum)?|nominal|creep|fatigue) )?stress$|^(creep|fatigue) load$"
)
_HOW_LONG = re.compile(
    r"(log ?\d* )?((n|no|number|total) (of )?)?(cycles|reversals|zyklen)( n)?|log ?\d* n"
    r"|(test(ing)? )?(duration|hours)|test(ing)? time|t ?f|(prüf|versuchs)dauer"
)
# These are read at a time that the tester chooses.
_READ_ON_THE_WAY = re.compile(r"creep strain|crack length|relaxation|wear|(mass|weight) (loss|gain|change)")
# As targets, these are asked for at a given life or time.
_AT_A_DURATION = re.compile(
    r"(stress|amplitude|(?<!rupture )(?<!fracture )(?<!failure )strain|(stress|strain) range)$"
    r"|(fatigue|creep|rupture|endurance) (strength|limit)|^(δ ?)?[σs] ?(a|max)?$"
)
_MIXING_RULES = re.compile(r"\bvec\b|[hs] ?mix\b|valence")


def roles_by_company(columns: Sequence[Column], targets: Collection[str]) -> dict[str, Role]:
    """By name, for the columns whose own words say something else, or nothing."""
    spelled = [words(column.short) for column in columns]
    has_strength = any(re.search(f"{YIELD}|{TENSILE}|hardness|^hv$", text) for text in spelled)
    runs_to_failure = _runs_to_failure(columns, targets)
    lengths = {
        column.name
        for column, text in zip(columns, spelled, strict=True)
        if runs_to_failure
        and quantity(column.unit) != "temperature"
        and (_HOW_LONG.fullmatch(text) or (text == "n" and column.unit == "cycles"))
    }
    has_life = bool(lengths) or any(re.search(f"{LIFE}|cycles$", text) for text in spelled)
    has_mixing_rules = any(map(_MIXING_RULES.search, spelled))
    is_lettered = {"A", "B", "D"} <= {column.short for column in columns}
    roles: dict[str, Role] = dict.fromkeys(lengths, "property")
    for place, (column, text) in enumerate(zip(columns, spelled, strict=True)):
        if column.short in _ALSO_ELEMENTS:
            if "rm" in spelled and column.unit in (None, "%") and not _beside_an_element(columns, place):
                roles[column.name] = "property"
        elif column.short in _TENSILE_LETTERS:
            if has_strength and column.unit in (None, "%") and not is_lettered:
                roles[column.name] = "property"
        elif column.short == "δ" and has_mixing_rules:
            roles[column.name] = "other"
        elif has_life and column.role == "property" and _APPLIED_STRESS.fullmatch(text):
            roles[column.name] = "condition"
    return roles


def _runs_to_failure(columns: Sequence[Column], targets: Collection[str]) -> bool:
    """A test under an applied load runs until the specimen breaks, so its length is its result."""
    asked = [words(column.short) for column in columns if column.name in targets]
    others = [words(column.short) for column in columns if column.name not in targets]
    if asked and all(_AT_A_DURATION.search(text) and not re.search(LIFE, text) for text in asked):
        return False
    return any(map(_LOADED.search, others)) and not any(map(_READ_ON_THE_WAY.search, asked + others))


def _beside_an_element(columns: Sequence[Column], place: int) -> bool:
    beside = {column.short for column in columns[max(place - 1, 0) : place + 2]}
    return any(spelled_elements(short) for short in beside - _ALSO_ELEMENTS - _TENSILE_LETTERS)
