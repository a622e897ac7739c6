"""From a dataset spec to the clean table that every later stage reads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from alloyflow.errors import UserError, nearest_choice
from alloyflow.formula import Formula, quote
from alloyflow.schema import Note
from alloyflow.tables.adapt import adapt
from alloyflow.tables.blame import blamed_on
from alloyflow.tables.blanks import unknown_blanks
from alloyflow.tables.catalogue import fetch, is_copy_of
from alloyflow.tables.doubts import find_doubts
from alloyflow.tables.grouping import group_rows, group_test_rows
from alloyflow.tables.inputs import RESTATES, choose_inputs, find_targets
from alloyflow.tables.interpret import interpret
from alloyflow.tables.layout import Layout
from alloyflow.tables.new_rows import conform
from alloyflow.tables.refine import keep_rows, refine
from alloyflow.tables.simulate import simulate, simulate_test
from alloyflow.tables.sources import TableSource, read_raw, read_together, source_name
from alloyflow.tables.spec import DatasetSpec
from alloyflow.tables.table import Finding, Table, notes_about
from alloyflow.wording import count, some

_FILE_KEYS = ("sheet", "header", "encoding", "decimal")


@dataclass(frozen=True)
class Dataset:
    """A clean table. Numbers are float64 with NaN for blanks, and categories are text."""

    name: str
    label: str
    layout: Layout
    frame: pd.DataFrame
    """The rows that pass `where`, indexed by data row from 0."""
    targets: tuple[str, ...]
    inputs: tuple[str, ...]
    alloy: pd.Series
    """A whole number per row, equal for rows of one alloy."""
    test: pd.DataFrame | None = None
    test_alloy: pd.Series | None = None
    notes: tuple[Note, ...] = ()


def load_dataset(
    spec: DatasetSpec, *, frame: pd.DataFrame | None = None, fold_column: str | None = None
) -> Dataset:
    """Read the table that the spec names, or `frame` in its place."""
    spec, table = load_table(spec, frame)
    layout = table.layout
    rows, held_out = _split_off_test(table, spec)
    if not spec.targets:
        results = [column.short for column in layout.columns if column.role == "property"]
        numbers = [column.short for column in layout.columns if column.kind == "number"]
        raise UserError(
            f"dataset.targets is empty. Name the columns to predict, from: {some(results or numbers, 20)}."
        )
    targets = find_targets(layout, rows, spec.targets)
    inputs, left_out = choose_inputs(layout, rows, targets, spec, fold_column)
    if not inputs:
        raise UserError(
            f"No column is left as an input. {_left_out_text(left_out)} dataset.features names inputs."
        )
    alloy, (summary, *grouping) = group_rows(rows, layout, spec, targets, inputs)
    findings = [
        *table.findings,
        replace(summary, text=summary.text + _rows_per_target(rows, targets)),
        *grouping,
        Finding(f"Inputs: {some(inputs, len(inputs))}."),
        Finding(_left_out_text(left_out)),
        *_restating(left_out),
        *([] if spec.features else _unrecognised(layout, inputs)),
        *unknown_blanks(rows, layout, inputs),
        *find_doubts(layout, rows, alloy, targets, inputs),
    ]
    used = [*targets, *inputs, *_sources_of(layout, [*map(quote, targets + inputs), *spec.where])]
    notes = notes_about(findings, used, rows.index)
    if held_out is None:
        test, test_notes = _read_test(spec, layout, inputs, simulated=frame is None and not spec.path)
    else:
        test, test_notes = (
            held_out,
            (Note(text=f"dataset.test_where holds out {count(len(held_out), 'row')}."),),
        )
    if test is not None and test[list(targets)].isna().to_numpy().all():
        raise UserError(
            f"The test table has no measured value of {some(targets)}, so there is nothing to score."
        )
    test_alloy = None if test is None else group_test_rows(test, rows, alloy, layout, spec, targets, inputs)
    if test_alloy is not None and (seen := int(test_alloy.isin(alloy).sum())):
        text = (
            f"The test table has {count(seen, 'row')} of alloys seen in training, which flatters its score."
        )
        test_notes += (Note(text=text, warning=True),)
    name, label = identify(spec, frame)
    return Dataset(name, label, layout, rows, targets, inputs, alloy, test, test_alloy, notes + test_notes)


def load_table(spec: DatasetSpec, frame: pd.DataFrame | None = None) -> tuple[DatasetSpec, Table]:
    """The settings that apply, and the cleaned rows with their layout, before any column is chosen."""
    sources: Sequence[TableSource]
    if frame is not None or spec.path:
        sources = _files(spec) if frame is None else [frame]
    elif spec.simulate:
        sources = [simulate(spec.simulate)]
    elif spec.source:
        sources = [fetch(spec.source)]
    else:
        raise UserError(
            "No table is named. Set dataset.path to a file, or dataset to a name from `alloyflow list`."
        )
    raw = read_together(sources, spec)
    spec, adapted = adapt(spec, raw.columns, own_file=frame is not None or bool(spec.path))
    return spec, refine(interpret(raw, spec, adapted), spec)


def _files(spec: DatasetSpec) -> list[Path]:
    """A catalogue entry's own name stands for its table, so that new rows can follow it."""
    return [
        fetch(spec.source) if spec.source and path == spec.name and not Path(path).is_file() else Path(path)
        for path in spec.path
    ]


def read_table(path: TableSource | Sequence[str | Path], **dataset_keys: Any) -> pd.DataFrame:
    """A table as a run would see it. The keywords are those of the config's `dataset` group."""
    if isinstance(path, pd.DataFrame):
        return load_table(DatasetSpec(**dataset_keys), path)[1].frame
    return load_table(DatasetSpec.model_validate({"path": path, **dataset_keys}))[1].frame


def read_like(
    source: TableSource, layout: Layout, needed: Sequence[str], *, keep_extras: bool = False, **file_keys: Any
) -> tuple[pd.DataFrame, tuple[Note, ...]]:
    """New rows under an earlier table's names, units and rules. They must have the `needed` columns.

    `keep_extras` appends, as text, the columns that the earlier table did not have. `file_keys` are the
    dataset's `sheet`, `header`, `encoding` and `decimal` for this file.
    """
    if unknown := file_keys.keys() - _FILE_KEYS:
        name = min(unknown)
        raise UserError(
            f"New rows are read by the run's own rules, so '{name}' is no key. {nearest_choice(name, _FILE_KEYS)}"
        )
    try:
        spec = DatasetSpec.model_validate({"header": layout.header} | file_keys)
    except ValidationError as error:
        raise UserError(f"{file_keys} cannot be used: {error.errors()[0]['msg']}.") from None
    return _read_like(source, spec, layout, needed, keep_extras)


def identify(spec: DatasetSpec, frame: pd.DataFrame | None = None) -> tuple[str, str]:
    """The table's name and label. A user's own rows do not inherit those of the table that they replace."""
    if frame is None and not spec.path:
        return spec.name or "table", "simulated" if spec.simulate else spec.label
    own_name = "table" if frame is not None else Path(spec.path[0]).stem
    if not spec.source and not spec.simulate:
        return spec.name or own_name, spec.label
    if (
        frame is None
        and spec.source
        and len(spec.path) == 1
        and is_copy_of(spec.source, _files(spec)[0].expanduser())
    ):
        return spec.name or own_name, spec.label
    return own_name, "user"


def _read_like(
    source: TableSource, spec: DatasetSpec, layout: Layout, needed: Sequence[str], keep_extras: bool = False
) -> tuple[pd.DataFrame, tuple[Note, ...]]:
    known = [name for column in layout.columns for name in (column.name, column.header, column.short)]
    sought = [layout.sheet] if layout.sheet else [layout.find(name).header for name in needed]
    frame, findings = conform(
        read_raw(source, spec, known, sought), layout, needed, source_name(source), keep_extras
    )
    return frame, notes_about(
        findings, [*needed, *_sources_of(layout, list(map(quote, needed)))], frame.index
    )


def _split_off_test(table: Table, spec: DatasetSpec) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    if spec.test_where is None:
        return table.frame, None
    with blamed_on("dataset.test_where"):
        if spec.test:
            raise UserError("dataset.test names a test table already. Give one or the other.")
        held = table.layout.violation(Formula(spec.test_where), table.frame) <= 0
        if held.all() or not held.any():
            raise UserError(f'{"every" if held.any() else "no"} row meets "{spec.test_where}".')
    return table.frame[~held], table.frame[held]


def _read_test(
    spec: DatasetSpec, layout: Layout, inputs: Sequence[str], simulated: bool
) -> tuple[pd.DataFrame | None, tuple[Note, ...]]:
    sources: list[TableSource] = list(spec.test)
    if not sources and simulated and spec.simulate and (drawn := simulate_test(spec.simulate)) is not None:
        sources = [drawn]
    if not sources:
        return None, ()
    parts = [_read_like(source, spec, layout, inputs) for source in sources]
    test = pd.concat([part for part, _ in parts], ignore_index=True).rename_axis("row")
    # A test table is often screened already, and then lacks the columns that `where` reads.
    where = [text for text in spec.where if test[_sources_of(layout, [text])].notna().any().all()]
    test, filtered = keep_rows(test, layout, where)
    filtered += [
        Finding(f'"{text}" is not applied, for lack of its columns.')
        for text in spec.where
        if text not in where
    ]
    notes = [*(note for _, notes in parts for note in notes), *notes_about(filtered, (), ())]
    return test, tuple(Note(text=f"dataset.test: {note.text}", warning=note.warning) for note in notes)


def _sources_of(layout: Layout, formulas: Sequence[str]) -> list[str]:
    return [source for text in formulas for source in layout.sources(Formula(text))]


def _rows_per_target(frame: pd.DataFrame, targets: Sequence[str]) -> str:
    have = frame[list(targets)].count()
    partial = [f"{name} {rows:,}" for name, rows in have.items() if rows < len(frame)]
    return f" A target uses the rows that have it: {', '.join(partial)}." if partial else ""


def _unrecognised(layout: Layout, inputs: Sequence[str]) -> list[Finding]:
    names = [name for name in inputs if (column := layout.find(name)).role == "other" and not column.formula]
    text = (
        f"Taken as inputs, though their headers are not recognised: {some(names, 20)}. "
        "List any that is a measured result under dataset.ignore."
    )
    return [Finding(text)] if names else []


def _restating(left_out: dict[str, str]) -> list[Finding]:
    """Values alone cannot tell a result from a perfect cause, so the user has the last word."""
    names = [name for name, why in left_out.items() if why.startswith(RESTATES)]
    text = (
        f"Left out for following a result almost exactly: {some(names, 20)}. "
        "To keep a column that is set and not measured, give it the role processing under dataset.roles."
    )
    return [Finding(text, warning=True)] if names else []


def _left_out_text(left_out: dict[str, str]) -> str:
    reasons = dict.fromkeys(left_out.values())
    lists = [
        f"{some((name for name in left_out if left_out[name] == why), len(left_out))} ({why})"
        for why in reasons
    ]
    return f"Left out: {'; '.join(lists) or 'nothing'}."
