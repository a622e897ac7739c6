"""From a table of cells to named, typed columns with their roles and the composition that they spell."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from alloyflow.chemistry.composition import Amount, Composition
from alloyflow.errors import UserError, nearest_choice
from alloyflow.formula import Formula
from alloyflow.tables.amounts import (
    are_molar_ratios,
    confirm_amounts,
    describe_composition,
    element_columns,
    ratios_in_percent,
)
from alloyflow.tables.blame import blamed_on
from alloyflow.tables.blanks import fill_balance
from alloyflow.tables.cells import as_text
from alloyflow.tables.company import roles_by_company
from alloyflow.tables.expansion import find_formula_column, with_expansion
from alloyflow.tables.layout import Column, Layout
from alloyflow.tables.names import spelled_elements, split_header
from alloyflow.tables.raw import RawTable
from alloyflow.tables.roles import are_verdicts, can_be_negative, holds_codes, role_of
from alloyflow.tables.spec import DatasetSpec
from alloyflow.tables.table import Finding, Table
from alloyflow.tables.units import PERCENT_IN, known_unit
from alloyflow.tables.values import Cells, read_categories, read_numbers
from alloyflow.wording import quoted, some

T = TypeVar("T")
_MOST_CODES = 12
_MOST_LEVELS = 100
_FEWEST_COUNTED_ROWS = 12


def interpret(raw: RawTable, spec: DatasetSpec, earlier: Sequence[Finding]) -> Table:
    findings = [*(Finding(note.text) for note in raw.notes), *earlier]
    columns = _named_columns(raw, spec, findings)
    implied = roles_by_company(columns, [c.name for c in columns if _is_among(spec.targets, c)])
    implied = {c.name: implied[c.name] for c in columns if c.name in implied and not _setting(spec.roles, c)}
    columns = [c.model_copy(update={"role": implied.get(c.name, c.role)}) for c in columns]
    declared = {column.name for column in columns if _setting(spec.roles, column) == "composition"}
    spelled = _spelled_columns([c for c in columns if c.name not in implied], spec, declared)
    cells = {column.name: Cells.of(raw.columns[column.header]) for column in columns}
    columns = [_typed(column, cells[column.name], column.name in spelled, raw, spec) for column in columns]
    frame = read_columns(cells, columns, spec.cells, spec.below_limit, findings)

    amounts, found = confirm_amounts(frame, columns, spelled, declared)
    frame = fill_balance(frame, amounts)
    bare = [column.name for column in columns if column.name in amounts and column.unit not in PERCENT_IN]
    if molar_ratios := len(bare) == len(amounts) and are_molar_ratios(frame[bare]):
        frame = ratios_in_percent(frame, amounts)
    formula_column = find_formula_column(frame, columns, amounts)
    if formula_column is None:
        findings += found
    else:
        frame, columns, amounts = with_expansion(frame, columns, amounts, formula_column, findings)
    layout = Layout(
        columns=tuple(_settled(column, frame[column.name], amounts, spec) for column in columns),
        composition=describe_composition(frame, amounts, spec.balance),
        formula_column=formula_column.name if formula_column else None,
        molar_ratios=molar_ratios,
        cells=spec.cells,
        sheet=spec.sheet if isinstance(spec.sheet, str) else None,
        header=spec.header if isinstance(spec.header, tuple) else None,
        below_limit=spec.below_limit,
    )
    return Table(layout, frame, tuple(findings))


def read_columns(
    cells: Mapping[str, Cells],
    columns: Sequence[Column],
    given: Mapping[str, float | None],
    below_limit: str,
    findings: list[Finding],
) -> pd.DataFrame:
    """The columns as their kinds say, adding to `findings`."""
    marks = {
        mark for column in columns if column.kind == "number" for mark in cells[column.name].blank_marks()
    }
    if written := sorted(marks - {""}):
        findings.append(Finding(f"Read {some(map(quoted, written))} as blank among numbers."))
    data = {}
    for column in columns:
        if column.kind == "number":
            values, found = read_numbers(cells[column.name], column, given, below_limit)
        else:
            values, found = read_categories(cells[column.name], column, marks)
        data[column.name] = pd.Series(values, dtype=float if column.kind == "number" else "str")
        findings += found
    return pd.DataFrame(data).rename_axis("row")


def _setting(by_column: Mapping[str, T], column: Column) -> T | None:
    short = split_header(column.header).short
    spellings = (column.name, column.header, short, "+".join(spelled_elements(short)))
    return next((by_column[spelling] for spelling in spellings if spelling in by_column), None)


def _is_among(names: Collection[str | None], column: Column) -> bool:
    return bool(_setting({as_text(name): True for name in names if name}, column))


def _named_columns(raw: RawTable, spec: DatasetSpec, findings: list[Finding]) -> list[Column]:
    """Under the names that the config gives. A column that the config derives is recomputed, not read."""
    plain = [Column(name=header, header=header, short=split_header(header).short) for header in raw.columns]
    in_file = Layout(columns=tuple(plain), composition=Composition())
    names: dict[str, str] = {}
    for name, header in spec.columns.items():
        with blamed_on(f"dataset.columns.{name}"):
            column = in_file.find(header)
        if column.header in names or (name in raw.columns and name != column.header):
            raise UserError(
                f"dataset.columns.{name}: that name or the column {quoted(header)} is already in use."
            )
        names[column.header] = name
    columns = []
    for column in plain:
        name = names.get(column.header, column.header)
        if _is_recomputed(name, column, spec):
            findings.append(Finding(f"{name} is computed by dataset.derive, in place of the file's column."))
            continue
        column = column.model_copy(update={"name": name, "short": names.get(column.header, column.short)})
        given = _setting(spec.units, column)
        unit = (given and (known_unit(given) or given)) or split_header(column.header).unit
        if unit in (None, "%"):
            unit = raw.units.get(column.header, unit)
        role = _setting(spec.roles, column) or role_of(name, column.header, unit)
        columns.append(column.model_copy(update={"unit": unit, "role": role}))
    return columns


def _is_recomputed(name: str, column: Column, spec: DatasetSpec) -> bool:
    """As a file's `CE (wt%)` is by a derived CE, but not its `YS (ksi)` by a YS that is derived from it."""
    text = spec.derive.get(name) or (spec.derive.get(column.short) if name == column.header else None)
    return text is not None and not {name, column.header, column.short} & set(Formula(text).names)


def _spelled_columns(
    columns: list[Column], spec: DatasetSpec, declared: set[str]
) -> dict[str, tuple[str, ...]]:
    """A target called Y is not yttrium, and a column that was given another role is no element."""
    free = [
        column
        for column in columns
        if _setting(spec.roles, column) in (None, "composition")
        and (column.unit in PERCENT_IN or not _is_among([*spec.targets, spec.group], column))
    ]
    return element_columns(free, declared)


def _typed(column: Column, cells: Cells, is_element: bool, raw: RawTable, spec: DatasetSpec) -> Column:
    update: dict[str, Any] = {"unit": column.unit or cells.own_unit()}
    is_target = _is_among(spec.targets, column)
    if is_element:
        update["role"] = "composition"
        if "elements" in spec.units and update["unit"] not in PERCENT_IN:
            update["unit"] = _element_unit(spec.units["elements"])
    elif is_target:
        update["role"] = "property"
    codes = _setting(spec.categories, column)
    if codes is None and not is_element and not is_target:
        codes = raw.legends.get(column.header, {} if _looks_coded(column, cells) else None)
    if codes is not None:
        # Every code that is a number is listed, so that formulas can compare by number too.
        numbers = {as_text(code): as_text(code) for code in np.sort(cells.plain).tolist() if code == code}
        update |= {"kind": "category", "codes": numbers | codes}
    elif not cells.are_numbers(
        column, is_element or is_target or bool(column.unit) or column.role == "property"
    ):
        update |= {"kind": "category", "unit": None, "role": column.role}
    return column.model_copy(update=update)


def _element_unit(text: str) -> str:
    unit = text if text in PERCENT_IN else known_unit(text)
    if unit not in PERCENT_IN:
        raise UserError(
            f"dataset.units.elements: '{text}' is no unit of amount. {nearest_choice(text, PERCENT_IN)}"
        )
    return str(unit)


def _looks_coded(column: Column, cells: Cells) -> bool:
    codes = cells.plain[~np.isnan(cells.plain)]
    if column.unit or column.role in ("label", "property") or not holds_codes(column.short):
        return False
    return 2 < len(codes) <= _MOST_CODES and bool(np.isin(codes, range(100)).all())


def _settled(column: Column, values: pd.Series, amounts: Mapping[str, Amount], spec: DatasetSpec) -> Column:
    """With the role and sign that the values confirm."""
    role, unit = column.role, column.unit
    if column.name in amounts:
        return column.model_copy(
            update={"role": "composition", "unit": amounts[column.name].unit, "signed": False}
        )
    if _setting(spec.roles, column) is None:
        role = role_of(column.name, column.header, unit) if role == "composition" else role
        if role == "other" and column.kind == "number" and _counts_rows(values):
            role = "label"
        elif role != "label" and column.kind == "category" and are_verdicts(values.dropna().unique()):
            role = "property"
    if column.kind == "category":
        levels = sorted(values.dropna().unique()) if role != "label" else []
        return column.model_copy(
            update={"role": role, "levels": tuple(levels) if len(levels) <= _MOST_LEVELS else ()}
        )
    signed = can_be_negative(column.short, role, unit) or (values < 0).mean() > 0.02
    return column.model_copy(update={"role": role, "signed": bool(signed)})


def _counts_rows(values: pd.Series) -> bool:
    """Whole numbers that run from 0 or 1 with hardly a gap or a repeat, in whatever order."""
    values = values.dropna()
    if len(values) < _FEWEST_COUNTED_ROWS or not (values % 1 == 0).all():
        return False
    in_order = (values.diff() == 1).mean() >= 0.9
    return bool(
        in_order or (values.is_unique and values.min() in (0, 1) and values.max() <= 1.05 * len(values))
    )
