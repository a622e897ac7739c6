"""A column of cells as numbers or as categories, with an account of every cell that was not plain."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from alloyflow.tables.cells import BLANK_MARKS, Cell, as_text, read_cell
from alloyflow.tables.layout import Column
from alloyflow.tables.table import Finding
from alloyflow.tables.units import convert, plain_text, quantity
from alloyflow.wording import count, quoted, rows_text, some

BALANCE = np.inf
"""Stands for `bal.` until the row's other amounts are known."""

_NOT_PLAIN = re.compile(r"[^-+0-9.eE]")
_NO_VALUE_CODES = (-999.0, -9999.0, -99999.0, -999.25)
_ROOM_CELSIUS = 25.0
_SHARE_OF_LIMIT = {"half": 0.5, "limit": 1.0, "zero": 0.0, "blank": np.nan}

# What was done to a cell, and whether that loses something.
_READINGS = {
    "half": ("as half the limit (dataset.below_limit)", False),
    "limit": ("as the limit", False),
    "zero": ("as 0", False),
    "blank": ("as blank (dataset.below_limit)", False),
    "range": ("as the middle of the range", False),
    "scatter": ("without the ± part", False),
    "annotated": ("as the number alone", False),
    "converted": ("in the column's unit", False),
    "balance": ("as what the other elements leave", False),
    "room": (f"as {_ROOM_CELSIUS:g} °C", False),
    "given": ("as dataset.cells says", False),
    "none": ("as blank", False),
    "code": ("as blank, a code for no value (see dataset.cells)", False),
    "bound": ("as blank, since a limit is no measurement (see dataset.cells)", True),
    "loose": ("as blank, since the limit is far above every measured value (see dataset.cells)", True),
    "text": ("as blank, since that is no number here (see dataset.cells)", True),
}


@dataclass(frozen=True)
class Cells:
    """A column as its distinct cells, so that each is read once."""

    distinct: np.ndarray
    of_row: np.ndarray

    @classmethod
    def of(cls, cells: np.ndarray) -> "Cells":
        of_row, distinct = pd.factorize(cells, use_na_sentinel=False)
        return cls(distinct, of_row)

    @cached_property
    def _reading(self) -> tuple[np.ndarray, dict[int, Cell]]:
        """The plain numbers, and by position the cells that are something else."""
        cells = self.distinct
        if cells.dtype == object:
            plain = [
                type(cell) is float or (cell != "" and not _NOT_PLAIN.search(str(cell))) for cell in cells
            ]
            cells = np.where(plain, cells, np.nan)
        try:
            values = cells.astype(float)
        except ValueError:
            values = np.array([_plain_or_nan(cell) for cell in cells])
        odd = {int(at): read_cell(self.distinct[at]) for at in np.flatnonzero(~np.isfinite(values))}
        for at, cell in odd.items():
            values[at] = cell.value if cell.kind == "number" and not cell.unit else np.nan
        return values, {at: cell for at, cell in odd.items() if np.isnan(values[at])}

    @property
    def plain(self) -> np.ndarray:
        return self._reading[0]

    @property
    def odd(self) -> dict[int, Cell]:
        return self._reading[1]

    @cached_property
    def times(self) -> np.ndarray:
        return np.bincount(self.of_row, minlength=len(self.distinct))

    def rows_of(self, *kinds: str) -> int:
        return int(self.times[[at for at, cell in self.odd.items() if cell.kind in kinds]].sum())

    def own_unit(self) -> str | None:
        """The unit that most cells carry, as in a column of `450 MPa`."""
        units: Counter[str | None] = Counter({None: int(self.times[~np.isnan(self.plain)].sum())})
        for at, cell in self.odd.items():
            units[cell.unit] += int(self.times[at]) * (cell.unit is not None)
        return units.most_common(1)[0][0]

    def are_numbers(self, column: Column, expected: bool) -> bool:
        """Where numbers are `expected`, one is enough. Elsewhere words must not outweigh them."""
        texts = self.rows_of("text", "annotated", "room", "trace")
        numbers = len(self.of_row) - texts - self.rows_of("blank")
        if expected:
            return numbers + self.rows_of("annotated", "room") > 0 or texts == 0
        if column.role == "label":
            return all(cell.kind == "blank" for cell in self.odd.values())
        distinct_texts = sum(cell.kind in ("text", "annotated") for cell in self.odd.values())
        return numbers > texts or texts == 0 or np.isfinite(self.plain).sum() >= max(5, 2 * distinct_texts)

    def blank_marks(self) -> set[str]:
        return {as_text(self.distinct[at]) for at, cell in self.odd.items() if cell.kind == "blank"}


def _plain_or_nan(cell: str | float) -> float:
    try:
        return float(cell)
    except ValueError:
        return np.nan


def read_numbers(
    cells: Cells, column: Column, given: Mapping[str, float | None], below_limit: str
) -> tuple[np.ndarray, list[Finding]]:
    values = cells.plain.copy()
    readings: dict[int, str] = {}
    if not (values < -300)[~np.isin(values, _NO_VALUE_CODES)].any():
        readings = dict.fromkeys(np.flatnonzero(np.isin(values, _NO_VALUE_CODES)).tolist(), "code")
        values[list(readings)] = np.nan
    largest = np.nanmax(values, initial=0) or np.inf
    for at, cell in cells.odd.items():
        values[at], readings[at] = _read_odd(cell, column, below_limit, largest)
        if cell.kind == "blank" and largest < np.inf and as_text(cells.distinct[at]).lower() == "none":
            readings[at] = "none"
    for at, text in enumerate(map(as_text, cells.distinct) if given else ()):
        if text in given:
            values[at], readings[at] = np.nan if given[text] is None else given[text], "given"
    findings = []
    for reading, (words, warning) in _READINGS.items():
        if chosen := [at for at, its in readings.items() if its == reading]:
            rows = np.flatnonzero(np.isin(cells.of_row, chosen)).tolist()
            examples = some((quoted(as_text(cells.distinct[at])) for at in chosen), 3)
            text = f"{column.name}: read {count(len(rows), 'cell')} {words}: {examples} in {rows_text(rows)}."
            item = f"{column.name} {len(rows):,}, such as {quoted(as_text(cells.distinct[chosen[0]]))}"
            fold = None if warning else (f"Cells read {words}", item)
            findings.append(Finding(text, (column.name,), tuple(rows), warning, fold))
    return values[cells.of_row], findings


def _read_odd(cell: Cell, column: Column, below_limit: str, largest: float) -> tuple[float, str]:
    is_element = column.role == "composition"
    if cell.kind == "blank":
        return np.nan, ""
    if is_element and cell.kind in ("balance", "trace"):
        return (BALANCE, "balance") if cell.kind == "balance" else (0.0, "zero")
    if cell.kind == "room" and quantity(column.unit) == "temperature":
        return convert(_ROOM_CELSIUS, "°C", str(column.unit)) or np.nan, "room"
    unit = column.unit if column.unit not in (None, "%") or not is_element else "wt%"
    value = convert(cell.value, cell.unit, unit or "") if cell.unit else cell.value
    if value is None or np.isnan(value):
        return np.nan, "text"
    if cell.kind not in ("below", "above"):
        return value, cell.kind if cell.kind != "number" else "converted" if cell.unit != unit else ""
    if column.role == "property":
        return np.nan, "bound"
    if cell.kind == "above" or value <= 0 or quantity(unit) == "temperature":
        return value, "limit"
    # Half of `<5` in a column of hundredths would invent an alloy.
    if value > 4 * largest and below_limit != "zero":
        return np.nan, "loose"
    return value * _SHARE_OF_LIMIT[below_limit], below_limit


def read_categories(cells: Cells, column: Column, blank_marks: set[str]) -> tuple[np.ndarray, list[Finding]]:
    """`blank_marks` are those of the table's numbers: `N` is a blank here too, unless it stands beside `Y`."""
    texts = [as_text(cell) for cell in cells.distinct]
    lowered = {text.lower() for text in texts}
    marks = {mark for mark in blank_marks if mark.lower() != "none"} | {"-"}
    marks -= ({"N", "n"} if lowered & {"y", "yes", "j"} else set()) | ({"-"} if "+" in lowered else set())
    usual = {_spelling(level): level for level in ("true", "false", *column.levels)}
    for at in np.argsort(-cells.times, kind="stable"):
        usual.setdefault(_spelling(texts[at]), texts[at])
    # Labels, such as the heats `a1` and `A1`, are kept apart.
    merged = (
        {} if column.role == "label" else {t: usual[_spelling(t)] for t in texts if t != usual[_spelling(t)]}
    )
    names = {name.lower(): name for name in column.codes.values()}
    levels = [
        column.codes.get(text.removesuffix(".0")) or names.get(text.lower())
        or (None if text.lower() in BLANK_MARKS or text in marks else _code(merged.get(text, text), column))
        for text in texts
    ]  # fmt: skip
    findings = []
    if pairs := [f"{quoted(a)} as {quoted(b)}" for a, b in merged.items() if b not in ("true", "false")]:
        fold = ("Spellings read as one category", f"{some(pairs, 1)} in {column.name}")
        findings.append(Finding(f"{column.name}: read {some(pairs, 3)}.", (column.name,), fold=fold))
    return np.array(levels, dtype=object)[cells.of_row], findings


def _spelling(text: str) -> str:
    """The same for `water`, `Water.` and the word in full-width letters."""
    return plain_text(text).lower().removesuffix(".") or text


def _code(text: str, column: Column) -> str:
    return text.removesuffix(".0") if column.codes else text
