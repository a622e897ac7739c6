"""Further rows, read as an earlier table was."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from alloyflow.errors import UserError, nearest_choice
from alloyflow.formula import Formula, quote
from alloyflow.tables.amounts import element_columns, ratios_in_percent
from alloyflow.tables.blanks import fill_balance, fill_blanks
from alloyflow.tables.cells import as_text
from alloyflow.tables.expansion import unread_strings
from alloyflow.tables.formula_strings import expand
from alloyflow.tables.interpret import read_columns
from alloyflow.tables.layout import Column, Layout
from alloyflow.tables.names import split_header
from alloyflow.tables.raw import RawTable
from alloyflow.tables.sources import line_up
from alloyflow.tables.table import Finding
from alloyflow.tables.values import Cells
from alloyflow.wording import quoted, rows_text, some


def conform(
    raw: RawTable, layout: Layout, needed: Sequence[str], file: str, keep_extras: bool
) -> tuple[pd.DataFrame, list[Finding]]:
    """Every column of the layout. Those that the rows lack are blank, unless they are `needed`."""
    stored = [column for column in layout.columns if not column.formula]
    units = {column.header: column.unit for column in layout.columns}
    raw = line_up(raw, units, {column.name: column.header for column in stored}, file)
    findings = [Finding(note.text) for note in raw.notes]
    present = [column for column in stored if column.header in raw.columns]
    cells = {column.name: Cells.of(raw.columns[column.header]) for column in present}
    frame = read_columns(cells, present, layout.cells, layout.below_limit, findings)
    frame = fill_balance(frame.reindex(pd.RangeIndex(raw.rows, name="row")), layout.composition.amounts)
    if layout.molar_ratios:
        frame = ratios_in_percent(frame, layout.composition.amounts)
    if layout.formula_column in frame:
        frame = _with_elements(frame, layout, file, findings)

    # A derived column, such as a converted hardness, may come ready-made in place of its sources.
    given = {}
    for column in layout.columns:
        lacks_sources = not set(layout.sources(Formula(quote(column.name)))) <= set(frame)
        if column.formula and column.header in raw.columns and lacks_sources:
            given[column.name] = column
    ready = read_columns(
        {name: Cells.of(raw.columns[name]) for name in given}, list(given.values()), {}, "half", []
    )
    _check_needed(frame, layout, [name for name in needed if name not in given], raw, file)

    absent = {
        column.name: pd.Series(np.nan, index=frame.index, dtype=float if column.kind == "number" else "str")
        for column in stored
        if column.name not in frame
    }
    frame, filled = fill_blanks(frame.assign(**absent), layout)
    frame = layout.derive(frame).assign(**{name: ready[name] for name in given})
    extras = {
        header: cells for header, cells in raw.columns.items() if header not in units and header not in frame
    }
    frame = frame[[column.name for column in layout.columns]]
    if keep_extras:
        frame = frame.assign(**{header: _as_given(cells) for header, cells in extras.items()})
    findings += filled
    if foreign := list(foreign_elements(pd.DataFrame(extras), layout)):
        text = f"The models know nothing of {some(foreign)}, so these rows are predicted as if they had none."
        findings.append(Finding(text, warning=True))
    return frame, findings


def _as_given(cells: np.ndarray) -> pd.Series:
    return pd.Series([as_text(cell) or None for cell in cells], dtype="str")


def foreign_elements(rows: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """For each element that the rows add to those of the layout, which rows have some."""
    known = {name for column in layout.columns for name in (column.name, column.header)}
    extras = [header for header in rows if header not in known and layout.composition.amounts]
    columns = [Column(name=header, header=header, **split_header(header)._asdict()) for header in extras]
    has_some = {}
    for name, symbols in element_columns(columns, ()).items():
        cells = Cells.of(rows[name].to_numpy(object, na_value=""))
        if symbols != (layout.composition.balance,) and (cells.plain > 0).any():
            has_some[name] = (cells.plain > 0)[cells.of_row]
    return pd.DataFrame(has_some, index=rows.index)


def _with_elements(frame: pd.DataFrame, layout: Layout, file: str, findings: list[Finding]) -> pd.DataFrame:
    """Element columns come first, since a designed row may carry the string of the alloy that it began from."""
    source, amounts = layout.find(str(layout.formula_column)), layout.composition.amounts
    names = {amount.elements[0]: name for name, amount in amounts.items()}
    strings = frame[source.name].where(frame.reindex(columns=list(amounts)).isna().all(axis=1))
    expanded, _ = expand(strings, source.unit, unit=next(iter(amounts.values())).unit)
    foreign = expanded.drop(columns=list(names), errors="ignore") > 0
    if foreign.to_numpy().any():
        raise UserError(
            f"{file}: {some(foreign.columns[foreign.any()])} in {rows_text(frame.index[foreign.any(axis=1)])} "
            "is in none of the alloys that the models learnt from, so those rows cannot be predicted."
        )
    is_read = expanded.notna().any(axis=1)
    findings += unread_strings(source.name, strings.notna() & ~is_read)
    expanded = (
        expanded.reindex(columns=list(names), fill_value=0.0).rename(columns=names).where(is_read, axis=0)
    )
    return frame.assign(**{name: expanded[name].fillna(frame.get(name, np.nan)) for name in amounts})


def _check_needed(
    frame: pd.DataFrame, layout: Layout, needed: Sequence[str], raw: RawTable, file: str
) -> None:
    sources = dict.fromkeys(source for name in needed for source in layout.sources(Formula(quote(name))))
    if missing := [name for name in sources if name not in frame]:
        unused = [
            header for header in raw.columns if header not in {column.header for column in layout.columns}
        ]
        hint = nearest_choice(missing[0], unused)
        raise UserError(
            f"{file} lacks the column{'s' * (len(missing) > 1)} {some(map(quoted, missing), 30)}. "
            + (f"{hint} " if hint.startswith("Did") else "")
            + "Add each one, with blank cells where the value is not known."
        )
