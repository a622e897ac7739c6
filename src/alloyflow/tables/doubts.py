"""Values that a metallurgist would check before trusting a model of them. They are reported, never changed."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from alloyflow.tables.amounts import CLOSES_WITHIN, in_percent, row_totals
from alloyflow.tables.layout import Column, Layout
from alloyflow.tables.restatements import READ_AGAIN, restatements
from alloyflow.tables.roles import TENSILE, YIELD, words
from alloyflow.tables.table import Finding
from alloyflow.tables.units import PERCENT_IN, convert, quantity
from alloyflow.wording import count, rows_text, some

# A slipped decimal point gives a factor of ten. Real scatter takes some of that away.
_FAR = 5.0
# Per cent. More of these in a steel is sooner a slip than a free-machining grade.
_MOST_IN_STEEL = {"P": 0.2, "S": 0.5, "B": 0.5, "O": 0.5}


def find_doubts(
    layout: Layout, frame: pd.DataFrame, alloy: pd.Series, targets: Sequence[str], inputs: Sequence[str]
) -> list[Finding]:
    numbers = [column for column in layout.columns if column.kind == "number" and column.role != "label"]
    findings = [*_totals(layout, frame), *_weaker_than_yield(numbers, frame), *_repeated_rows(frame)]
    hottest = _hottest_tests(numbers, frame, alloy)
    for column in numbers:
        values = frame[column.name].dropna()
        if len(values) and not column.formula:
            findings += [
                *_impossible(column, values, layout),
                *_far_from_neighbours(column, values, alloy, hottest),
            ]
    for target in targets:
        findings += _piled_up(target, frame[target].dropna())
    return findings + list(_given_away(layout, frame, targets, inputs))


def _doubt(columns: Sequence[str], values: pd.Series, problem: str) -> Iterator[Finding]:
    if len(values):
        shown = some((f"{value:g} in row {row}" for row, value in values.items()), 5)
        yield Finding(f"{problem}: {shown}.", tuple(columns), tuple(values.index.tolist()), warning=True)


def _impossible(column: Column, values: pd.Series, layout: Layout) -> Iterator[Finding]:
    name, amount = column.name, layout.composition.amounts.get(column.name)
    if quantity(column.unit) == "temperature":
        coldest = convert(0, "K", str(column.unit))
        yield from _doubt([name], values[values < coldest], f"{name} is below absolute zero")
    elif not column.signed:
        yield from _doubt([name], values[values < 0], f"{name} cannot be negative")
    if column.unit == "HRC":
        yield from _doubt(
            [name], values[values < 20], f"{name} is below 20 HRC, where that scale is unreliable"
        )
    if amount and layout.composition.balance == "Fe" and amount.elements[0] in _MOST_IN_STEEL:
        high = values[values * PERCENT_IN[amount.unit] > _MOST_IN_STEEL[amount.elements[0]]]
        if len(high) < len(values) / 4:
            yield from _doubt([name], high, f"{name} is very high for a steel")
    if column.unit == "ppm" and values[values > 0].quantile(0.9) >= 20:
        yield from _doubt(
            [name], values[(values > 0) & (values < 0.5)], f"{name} looks like wt% in a column of ppm"
        )


def _hottest_tests(columns: Sequence[Column], frame: pd.DataFrame, alloy: pd.Series) -> pd.Series:
    """The rows in which an alloy may have lost most of its strength in earnest."""
    names = [one.name for one in columns if one.role == "condition" and quantity(one.unit) == "temperature"]
    if not names:
        return pd.Series(False, index=frame.index)
    own = frame[names].groupby(alloy)
    return ((frame[names] == own.transform("max")) & (frame[names] > own.transform("min"))).any(axis=1)


def _far_from_neighbours(
    column: Column, values: pd.Series, alloy: pd.Series, hottest: pd.Series
) -> Iterator[Finding]:
    """Far from the rest of the column, or for a strength or hardness, from the alloy's other rows."""
    values = values[values > 0].sort_values()
    if len(values) < 8 or values.quantile(0.9) > 30 * values.quantile(0.1):
        return
    is_strength = column.role == "property" and bool(
        quantity(column.unit) == "stress"
        or re.search(rf"{YIELD}|{TENSILE}|hardness|\bh[vb]\b", words(column.header))
    )
    if not is_strength and column.role != "property":
        values = values.iloc[len(values) // 2 :]
    few = max(1, len(values) // 50)
    jumps = values.to_numpy()[1:] / values.to_numpy()[:-1] >= (_FAR / 2 if is_strength else _FAR)
    far = np.zeros(len(values), dtype=bool)
    far[-few:] = np.logical_or.accumulate(jumps[-few:]) & (values.iloc[-few:] >= _FAR * values.median())
    if is_strength:
        far[:few] = np.logical_or.accumulate(jumps[:few][::-1])[::-1] & (
            values.iloc[:few] * _FAR <= values.median()
        )
        own = values.groupby(alloy)
        below, above = own.shift(1), own.shift(-1)
        too_weak = below.isna() & (values * _FAR <= above) & ~hottest[values.index]
        alone = too_weak | (above.isna() & (values >= _FAR * below))
        far |= (alone & (own.transform("size") >= 3)).to_numpy()
    yield from _doubt([column.name], values[far].sort_index(), f"{column.name} is far from its neighbours")


def _weaker_than_yield(columns: Sequence[Column], frame: pd.DataFrame) -> Iterator[Finding]:
    results = [column for column in columns if column.role == "property" and not column.formula]
    spelled = [(column, words(f"{column.short} ; {column.header}")) for column in results]
    yields = [column for column, text in spelled if re.search(YIELD, text) and "ratio" not in text]
    tensiles = [column for column, text in spelled if re.search(TENSILE, text) and column not in yields]
    if len(yields) == len(tensiles) == 1 and yields[0].unit == tensiles[0].unit:
        proof, tensile = yields[0].name, tensiles[0].name
        yield from _doubt(
            [tensile, proof], frame[tensile][frame[tensile] < frame[proof]], f"{tensile} is below {proof}"
        )


def _totals(layout: Layout, frame: pd.DataFrame) -> Iterator[Finding]:
    amounts = layout.composition.amounts
    if amounts:
        totals = row_totals(frame, amounts)
        percent = in_percent(frame, amounts)
        at_most = totals + (percent.isna() * percent.max()).sum(axis=1)
        wrong = (totals > 100 + CLOSES_WITHIN) | (layout.composition.closes & (at_most < 100 - CLOSES_WITHIN))
        yield from _doubt(list(amounts), totals[wrong], "The composition does not add up to 100%")


def _repeated_rows(frame: pd.DataFrame) -> Iterator[Finding]:
    repeats = frame.index[frame.duplicated()].tolist()
    if repeats:
        yield Finding(
            f"Kept {count(len(repeats), 'exact repeat')} of an earlier row: {rows_text(repeats)}.",
            rows=tuple(repeats),
        )


def _piled_up(name: str, values: pd.Series) -> Iterator[Finding]:
    shares = values.value_counts(normalize=True)
    piles = shares[(shares >= 0.1) & (shares >= 8 * shares.median())].head(3)
    if len(shares) >= 8 and piles.sum() >= 0.25:
        rows = values.index[values.isin(piles.index)].tolist()
        text = (
            f"{name} is exactly {' or '.join(f'{value:g}' for value in piles.index)} in {len(rows):,} of "
            f"{count(len(values), 'row')}. Those may be set points or limits, not measurements."
        )
        yield Finding(text, (name,), tuple(rows), warning=True)


def _given_away(
    layout: Layout, frame: pd.DataFrame, targets: Sequence[str], inputs: Sequence[str]
) -> Iterator[Finding]:
    """An input that may be a cause, yet looks like a reading of a target."""
    suspects = [
        name
        for name in inputs
        if (column := layout.find(name)).kind == "number" and column.role in ("other", "property", "label")
    ]
    for name, reading in restatements(frame, suspects, targets, READ_AGAIN).items():
        text = (
            f"{name} may give {reading} away, since the two rank the rows alike. "
            "If it is measured and not set, list it under dataset.ignore."
        )
        yield Finding(text, (name,), warning=True)
