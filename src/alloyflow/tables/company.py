"""Symbols that only the other columns explain: `Z` beside `Rm`, `Cycles` beside `σa`, `δ` beside `VEC`."""

import re
from collections.abc import Sequence

from alloyflow.tables.layout import Column
from alloyflow.tables.names import spelled_elements
from alloyflow.tables.roles import LIFE, TENSILE, YIELD, words
from alloyflow.tables.spec import Role

_TENSILE_LETTERS = {"A", "Z", "E", "e", "ε", "At"}
# Uniform elongation and yield strength on a certificate, but silver and rhenium among the elements.
_ALSO_ELEMENTS = {"Ag", "Re"}
_APPLIED_STRESS = re.compile(r"(δ ?)?[σs] ?(0|a|m|max|min)?|(max(imum)?|peak) stress")
_LOADED = re.compile(
    r"amplitude|(stress|strain) range|(stress|load) ratio|fatigue|creep|rupture"
    r"|^((applied|test|max(imum)?|nominal) )?stress$|^(δ ?)?[σs] ?(a|max)$|^(σ ?0?|sigma)$"
)
_HOW_LONG = re.compile(
    r"(log ?\d* )?((n|no|number|total) (of )?)?(cycles|reversals|zyklen)( n)?|log ?\d* n"
    r"|(test(ing)? )?(duration|hours)|test(ing)? time|t ?f|(prüf|versuchs)dauer"
)
# These are read at a time that the tester chooses.
_READ_ON_THE_WAY = re.compile(r"creep strain|crack length|relaxation|wear|(mass|weight) (loss|gain|change)")
_MIXING_RULES = re.compile(r"\bvec\b|[hs] ?mix\b|valence")


def roles_by_company(columns: Sequence[Column]) -> dict[str, Role]:
    """By name, for the columns whose own words say something else, or nothing."""
    spelled = [words(column.short) for column in columns]
    has_strength = any(re.search(f"{YIELD}|{TENSILE}|hardness|^hv$", text) for text in spelled)
    # A test under load runs until the specimen breaks, so its length is its result.
    runs_to_failure = any(map(_LOADED.search, spelled)) and not any(map(_READ_ON_THE_WAY.search, spelled))
    lengths = {
        column.name
        for column, text in zip(columns, spelled, strict=True)
        if runs_to_failure and (_HOW_LONG.fullmatch(text) or (text == "n" and column.unit == "cycles"))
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


def _beside_an_element(columns: Sequence[Column], place: int) -> bool:
    beside = {column.short for column in columns[max(place - 1, 0) : place + 2]}
    return any(spelled_elements(short) for short in beside - _ALSO_ELEMENTS - _TENSILE_LETTERS)
