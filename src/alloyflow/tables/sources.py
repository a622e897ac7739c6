"""Files and frames as one table of cells, with the columns of later files lined up under the first's."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from alloyflow.errors import UserError
from alloyflow.schema import Note
from alloyflow.tables.cells import as_text
from alloyflow.tables.decimals import with_decimal_points
from alloyflow.tables.files import Grid, read_file
from alloyflow.tables.limits import check_shape
from alloyflow.tables.names import qualifier, spelled_elements, split_header
from alloyflow.tables.raw import RawTable, table_of_frame, table_of_grid
from alloyflow.tables.roles import role_of
from alloyflow.tables.spec import DatasetSpec
from alloyflow.tables.units import PERCENT_IN
from alloyflow.tables.values import Cells
from alloyflow.wording import quoted, some

TableSource: TypeAlias = str | PathLike[str] | pd.DataFrame


def source_name(source: TableSource) -> str:
    return "the DataFrame" if isinstance(source, pd.DataFrame) else Path(source).name


def read_raw(
    source: TableSource, spec: DatasetSpec, known: Collection[str] = (), sought: Sequence[str] = ()
) -> RawTable:
    """One file's cells. `known` are the column names that another file has shown.

    Where the spec names no sheet, the one is read that is called, or holds, what is `sought`, or else the targets.
    """
    name = source_name(source)
    wanted = sought or [spec.columns.get(target, target) for target in spec.targets]
    content = (
        source
        if isinstance(source, pd.DataFrame)
        else read_file(Path(source).expanduser(), spec.sheet, spec.encoding, wanted)
    )
    if isinstance(content, Grid):
        named = [*known, *spec.header] if isinstance(spec.header, tuple) else known
        table = table_of_grid(content, spec.header, set(named), name)
    else:
        table = table_of_frame(content, name)
    columns, notes = with_decimal_points(table.columns, spec.decimal, name)
    return replace(table, columns=columns, notes=table.notes + notes)


def read_together(sources: Sequence[TableSource], spec: DatasetSpec) -> RawTable:
    table = read_raw(sources[0], spec)
    for source in sources[1:]:
        name = source_name(source)
        aliases = {alias: as_text(header) for alias, header in spec.columns.items()}
        more = read_raw(source, spec, [*table.columns, *aliases])
        units = {header: table.units.get(header) or split_header(header).unit for header in table.columns}
        more = line_up(more, units, aliases, name)
        table = _stack(table, _without_extras(more, table, spec, name), name)
    return table


def line_up(
    table: RawTable, units: Mapping[str, str | None], aliases: Mapping[str, str], file: str
) -> RawTable:
    """The table under the headers in `units`, where its own are those, their aliases or their short names."""
    by_short: dict[str, list[str]] = {}
    for header in units:
        by_short.setdefault(_stem(header), []).append(header)
    for alias, header in aliases.items():
        if header in units or len(matches := by_short.get(_stem(header), [])) == 1:
            by_short[_stem(alias)] = [header] if header in units else matches
    names: dict[str, str] = {}
    for own in table.columns:
        matches = [own] if own in units else by_short.get(_stem(own), [])
        matches = [match for match in matches if qualifier(own) in ("", qualifier(match))]
        free = len(matches) == 1 and matches[0] not in table.columns and matches[0] not in names.values()
        names[own] = matches[0] if free else own
        unit, expected = table.units.get(own) or split_header(own).unit, units.get(names[own])
        if unit and expected and unit != expected and own not in units and not _are_percent(unit, expected):
            raise UserError(
                f"{file} gives {quoted(own)} in {unit}, but {quoted(names[own])} is in {expected}. "
                f"Convert that column to {expected}."
            )
    return replace(table, columns={names[own]: cells for own, cells in table.columns.items()})


def _stem(header: str) -> str:
    short = split_header(header).short
    return "+".join(spelled_elements(short)) or short


def _are_percent(*units: str) -> bool:
    return "%" in units and all(unit.endswith("%") for unit in units)


def _without_extras(more: RawTable, first: RawTable, spec: DatasetSpec, file: str) -> RawTable:
    """A later file may add an element or a treatment, but not the scores and predictions of a design sheet."""
    named = {*spec.targets, *spec.features, *spec.columns.values(), spec.group}
    extras = []
    for header in more.columns.keys() - first.columns.keys():
        short, unit = split_header(header)
        if header in named or short in named:
            continue
        if spelled_elements(short) and unit in (None, "%", *PERCENT_IN):
            values = pd.Series(Cells.of(more.columns[header]).plain)
            is_extra = values.median() * PERCENT_IN.get(unit or "", 1) > 50 and _has_elements(first)
        else:
            is_extra = short in spec.derive or role_of(header, header, unit) in ("label", "other")
        if is_extra:
            extras.append(header)
    if len(set(more.columns) & set(first.columns)) < min(2, len(first.columns)):
        raise UserError(
            f"{file} shares too few columns with the files before it, which have {some(first.columns)}."
        )
    notes = (
        [Note(text=f"Passed over columns that only {file} has: {some(sorted(extras))}.")] if extras else []
    )
    columns = {header: cells for header, cells in more.columns.items() if header not in extras}
    return replace(more, columns=columns, notes=more.notes + notes)


def _has_elements(table: RawTable) -> bool:
    return sum(bool(spelled_elements(split_header(header).short)) for header in table.columns) >= 2


def _stack(first: RawTable, more: RawTable, file: str) -> RawTable:
    headers = list(first.columns | more.columns)
    check_shape(first.rows + more.rows, len(headers), f"With {file}, the table")
    columns = {
        header: np.concatenate(
            [part.columns.get(header, np.full(part.rows, np.nan)) for part in (first, more)]
        )
        for header in headers
    }
    text = f"Rows {first.rows} to {first.rows + more.rows - 1} come from {file}."
    if absent := [header for header in headers if header not in more.columns]:
        text += f" It lacks {some(absent)}: blank in those rows."
    notes = [*first.notes, *more.notes, Note(text=text)]
    return RawTable(columns, notes, more.units | first.units, more.legends | first.legends)
