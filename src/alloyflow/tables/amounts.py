"""Which columns are amounts of elements, in what unit, and what makes up the rest of the alloy."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import cast

import numpy as np
import pandas as pd

from alloyflow.chemistry.composition import Amount, Composition, Unit
from alloyflow.chemistry.elements import SYMBOLS
from alloyflow.errors import UserError, nearest_choice
from alloyflow.tables.layout import Column
from alloyflow.tables.names import spelled_elements, split_header
from alloyflow.tables.table import Finding
from alloyflow.tables.units import PERCENT_IN
from alloyflow.wording import some

ASSUMED = "Assumed"
CLOSES_WITHIN = 1.0
"""In percent of the whole."""

# Without a unit, these letters are sooner a roughness, a count or a temperature than an element.
_NEVER_ALLOYED = {"He", "Ne", "Ar", "Kr", "Xe", "Rn", "F", "Br", "I", "Rb", "Cs", "Fr"}
_NEVER_ALLOYED |= {"Ra", "Ac", "At", "Po", "Pa", "Pm", "Np", "Tc"}
# The highest median that an alloy table would show, in percent. Above it the letter means something else.
_MOST_USUAL = {"K": 0.5, "Na": 1, "Cl": 0.1, "H": 0.5, "N": 3, "O": 3, "S": 3, "P": 3, "C": 8, "B": 8}
_MOST_USUAL |= {"V": 16, "W": 30, "U": 15, "Y": 15, "Tm": 15}
# Carbon equivalent, rare earths, total elongation and serial number, unless every symbol is in capitals.
# Even then, they are the elements only up to these medians.
_ABBREVIATIONS = {"CE": 0.15, "RE": 8, "TE": 0.5, "SN": 15}


_CASES: list[Callable[[str], str]] = [str, str.lower, str.upper]


def element_columns(columns: Sequence[Column], declared: Collection[str]) -> dict[str, tuple[str, ...]]:
    """The columns whose headers spell elements, by name. Their values have yet to confirm it."""
    spelled = {
        column.name: spelled_elements(column.short) or spelled_elements(split_header(column.header).short)
        for column in columns
        if column.unit in (None, "%", *PERCENT_IN)
    }
    # `cr` is chromium among `mn` and `ni`, but beside `Mn` and `Ni`, `CR` is a cooling rate.
    pairs = [
        (symbol, text) for found in spelled.values() for symbol, text in found.items() if len(symbol) == 2
    ]
    case = max(_CASES, key=lambda case: sum(text == case(symbol) for symbol, text in pairs))

    def fits(symbol: str, text: str, has_unit: bool) -> bool:
        if symbol in _NEVER_ALLOYED:
            return has_unit and text == symbol
        return text in (symbol, case(symbol)) or (has_unit and text not in _ABBREVIATIONS)

    chosen = [
        column
        for column in columns
        if (found := spelled.get(column.name))
        and (column.name in declared or all(fits(*it, column.unit in PERCENT_IN) for it in found.items()))
    ]
    # Letters alone, as in A, B, C, are no analysis.
    shorts = {column.short for column in columns}
    is_analysis = any(len(column.short) > 1 or column.unit or column.name in declared for column in chosen)
    return {
        column.name: tuple(spelled[column.name])
        for column in chosen
        if is_analysis or shorts & {"A", "C"} == {"C"}
    }


def confirm_amounts(
    frame: pd.DataFrame,
    columns: Sequence[Column],
    spelled: Mapping[str, tuple[str, ...]],
    declared: Collection[str],
) -> tuple[dict[str, Amount], list[Finding]]:
    """The spelled columns whose values can be amounts. Those with no unit get the one that their sum suggests."""
    candidates = [column for column in columns if column.name in spelled and column.kind == "number"]
    values = frame[[column.name for column in candidates]].replace(np.inf, np.nan)
    medians = values.median()
    bare = [column.name for column in candidates if column.unit not in PERCENT_IN]
    closes = bool(_unit_from_sum(values[bare])[1])
    doubted = []
    for column in candidates:
        most = 100 if closes else _MOST_USUAL.get(spelled[column.name][0], 100)
        most = _ABBREVIATIONS.get(column.short.upper(), most) if column.short.isupper() else most
        is_open = column.name in bare or column.short in _ABBREVIATIONS
        if is_open and column.name not in declared and medians[column.name] > most:
            doubted.append(column.name)
    assumed = [name for name in bare if name not in doubted]
    unit, reason = _unit_from_sum(values[assumed])
    amounts = {
        column.name: Amount(
            elements=spelled[column.name], unit=cast(Unit, unit if column.name in bare else column.unit)
        )
        for column in candidates
        if column.name not in doubted
    }
    findings = [
        Finding(
            f"{name} is not read as an element, since its values are too high. If it is one, give it "
            "a unit under dataset.units, such as ppm, or the role composition under dataset.roles.",
            (name,),
        )
        for name in doubted
    ]
    if assumed:
        basis = f"{unit}{reason} (see dataset.units.elements)"
        findings.append(Finding(f"Read {some(assumed)} as {basis}.", fold=(ASSUMED, f"elements in {basis}")))
    return amounts, findings


def are_molar_ratios(values: pd.DataFrame) -> bool:
    """As in Al 0.5, Co 1, Cr 1, Fe 1, Ni 1: most rows have three elements or more at exactly 1, and a small sum."""
    return bool(((values == 1).sum(axis=1) >= 3).mean() >= 0.5 and values.sum(axis=1).median() < 10)


def ratios_in_percent(frame: pd.DataFrame, names: Collection[str]) -> pd.DataFrame:
    """Rows that are in percent already, such as designs, stay as they are."""
    ratios = frame[[name for name in names if name in frame]]
    totals = ratios.sum(axis=1)
    percent = ratios.fillna(0).div(totals.where(totals > 0) / 100, axis=0).round(10)
    return frame.assign(**percent.mask((totals - 100).abs() <= CLOSES_WITHIN, ratios, axis=0))


def _unit_from_sum(values: pd.DataFrame) -> tuple[str, str]:
    totals = values.sum(axis=1, min_count=2).dropna()
    if len(totals) and ((totals - 1).abs() <= CLOSES_WITHIN / 100).mean() >= 0.8:
        return "atomic_fraction", ", since they add up to 1"
    if are_molar_ratios(values):
        return "at%", ", from molar ratios"
    if len(totals) and ((totals - 100).abs() <= CLOSES_WITHIN).mean() >= 0.8:
        present = values.where(values > 0)
        # Nobody weighs out equal masses of five elements, but equal numbers of atoms are the rule.
        equiatomic = present.eq(present.max(axis=1), axis=0).sum(axis=1) >= 3
        return "at%" if equiatomic.mean() >= 0.2 else "wt%", ", adding up to 100"
    return "wt%", ""


def in_percent(frame: pd.DataFrame, amounts: Mapping[str, Amount]) -> pd.DataFrame:
    """The amounts that the frame holds, each in percent."""
    names = [name for name in amounts if name in frame]
    return frame[names] * np.array([PERCENT_IN[amounts[name].unit] for name in names])


def row_totals(frame: pd.DataFrame, amounts: Mapping[str, Amount]) -> pd.Series:
    """In percent, and blank for a row with no amounts. An element that is listed twice counts once."""
    composition = Composition(amounts=dict(amounts))
    if any(amount.by_atoms for amount in amounts.values()):
        atomic = {name: amount for name, amount in amounts.items() if amount.by_atoms}
        return in_percent(frame, atomic).sum(axis=1, min_count=1)
    return composition.weight_percent(frame).sum(axis=1, min_count=1)


def describe_composition(frame: pd.DataFrame, amounts: dict[str, Amount], balance: str | None) -> Composition:
    """Whether the amounts close, and the major element: the one given, listed, or implied by the additions."""
    if balance is not None and balance not in SYMBOLS:
        raise UserError(
            f"dataset.balance: '{balance}' is no element's symbol. {nearest_choice(balance, SYMBOLS)}"
        )
    if not amounts:
        return Composition()
    totals = row_totals(frame, amounts).dropna()
    whole = (totals - 100).abs() <= CLOSES_WITHIN
    # A row that falls short and has a blank says nothing either way.
    telling = whole | frame.loc[totals.index, list(amounts)].notna().all(axis=1)
    closes = bool(whole.mean() >= 0.3 and whole[telling].mean() >= 0.8)
    percent = in_percent(frame, amounts).rename(columns=lambda name: amounts[name].elements[0])
    if balance is None and len(totals):
        means = percent.fillna(0).mean() if closes else percent.median().fillna(0)
        if closes or means.max() > 50:
            balance = str(means.idxmax())
        elif totals.median() < 60:
            balance = _implied_base(percent.mean().dropna().to_dict())
    return Composition(amounts=amounts, balance=balance, closes=closes)


def _implied_base(mean: dict[str, float]) -> str | None:
    """The unlisted metal that is alloyed in this way."""

    def has(*symbols: str) -> float:
        return sum(mean.get(symbol, 0) for symbol in symbols)

    signs = {
        "Ni": has("Cr") >= 5
        and (has("Fe") > 0 or (has("Al", "Ti") >= 2 and has("Co", "W", "Ta", "Re") >= 3)),
        "Ti": has("Al", "V", "Mo", "Nb", "Zr") >= 3
        and has("Mn", "Mg", "Zn", "Cu", "Ni", "C") < 0.1
        and has("Cr") < 5,
        "Al": has("Mg") >= 0.1 and has("Si", "Cu", "Zn", "Mn") > 0 and has("C", "Ni") < 0.5,
        "Mg": has("Al", "Zn", "Gd", "Y") >= 1 and has("C", "Cr", "Ni", "Sn", "Pb", "Cu", "Mo", "V") < 0.1,
        "Fe": has("C") > 0 or has("Mn", "Cr", "Mo") > 0.5 or (has("Mn") > 0 and has("Mg", "Zn", "Sn") == 0),
        "Cu": has("Zn", "Sn", "Be") >= 1 or (has("Ni") > 0 and has("Si") > 0),
    }
    return next((symbol for symbol, fits in signs.items() if fits and symbol not in mean), None)
