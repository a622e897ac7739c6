"""What the config does to a table once it is read: blanks, derived columns and `where`."""

from collections.abc import Sequence

import pandas as pd

from alloyflow.errors import UserError
from alloyflow.formula import Formula
from alloyflow.tables.amounts import ASSUMED, describe_composition
from alloyflow.tables.blame import blamed_on
from alloyflow.tables.blanks import fill_blanks, with_blank_rules
from alloyflow.tables.layout import Column, Layout, as_column
from alloyflow.tables.names import split_header
from alloyflow.tables.roles import can_be_negative
from alloyflow.tables.spec import DatasetSpec, Role
from alloyflow.tables.table import Finding, Table
from alloyflow.wording import count, quoted, some


def refine(table: Table, spec: DatasetSpec) -> Table:
    layout, frame = table.layout, table.frame
    targets = [column.name for name in spec.targets if (column := layout.get(name))]
    with blamed_on("dataset.blanks"):
        rules = {name: rule for name, rule in spec.blanks.items() if name not in spec.derive}
        layout = layout.changed(columns=with_blank_rules(layout, frame, rules, targets))
    frame, filled = fill_blanks(frame, layout)
    for name, text in spec.derive.items():
        with blamed_on(f"dataset.derive.{name}"):
            formula = Formula(text)
            values = as_column(layout.evaluate(formula, frame), frame.index)
            layout = layout.changed(columns=(*layout.columns, _derived(name, formula, values, layout, spec)))
            layout.sources(formula)  # refuses a formula that its own name has made circular
        frame = frame.assign(**{name: values})
    _check_names(layout, spec)
    frame, filtered = keep_rows(frame, layout, spec.where)
    layout = layout.changed(composition=describe_composition(frame, layout.composition.amounts, spec.balance))
    return Table(layout, frame, (*table.findings, *filled, *filtered, *_balance_finding(layout, spec)))


def keep_rows(
    frame: pd.DataFrame, layout: Layout, where: Sequence[str]
) -> tuple[pd.DataFrame, list[Finding]]:
    findings = []
    for text in where:
        with blamed_on("dataset.where"):
            formula = Formula(text)
            kept = frame[layout.violation(formula, frame) <= 0]
        if kept.empty:
            held = "; ".join(
                _values_held(frame, column) for name in formula.names if (column := layout.get(name))
            )
            raise UserError(
                f'dataset.where: none of the {count(len(frame), "row")} left meets "{text}". {held}'
            )
        findings.append(Finding(f'"{text}" keeps {len(kept):,} of {count(len(frame), "row")}.'))
        frame = kept
    return frame, findings


def _values_held(frame: pd.DataFrame, column: Column) -> str:
    values = frame[column.name].dropna()
    if column.kind == "category" or values.empty:
        return f"{column.name} holds {some(map(quoted, values.unique())) or 'only blanks'}"
    return f"{column.name} runs from {values.min():g} to {values.max():g}"


def _derived(name: str, formula: Formula, values: pd.Series, layout: Layout, spec: DatasetSpec) -> Column:
    if any(column.name == name for column in layout.columns):
        raise UserError(f"dataset.derive.{name}: the table has a column of that name. Choose another.")
    if name in spec.blanks:
        raise UserError(
            f"dataset.blanks: '{name}' is derived. Say what a blank means in the columns that it reads."
        )
    roles = {layout.find(source).role for source in layout.sources(formula)}
    role: Role = "other" if len(roles) != 1 else next(iter(roles))
    if "property" in roles or name in spec.targets:
        role = "property"
    elif "label" in roles:
        role = "label"
    short, unit = split_header(name)
    role, unit = spec.roles.get(name, role), spec.units.get(name, unit)
    is_number = values.dtype == float
    return Column(
        name=name,
        header=name,
        short=short,
        unit=unit,
        role=role,
        kind="number" if is_number else "category",
        formula=formula.text,
        signed=not is_number
        or role != "property"
        or can_be_negative(short, role, unit)
        or bool((values < 0).any()),
    )


def _check_names(layout: Layout, spec: DatasetSpec) -> None:
    for key in ("units", "roles", "categories"):
        with blamed_on(f"dataset.{key}"):
            for name in getattr(spec, key):
                if (key, name) != ("units", "elements"):
                    layout.find(name)


def _balance_finding(layout: Layout, spec: DatasetSpec) -> list[Finding]:
    composition = layout.composition
    if not composition.amounts or spec.balance:
        return []
    if composition.balance is None:
        return [Finding("The table does not show which element is the balance. dataset.balance names it.")]
    return [
        Finding(
            f"Took {composition.balance} as the balance (see dataset.balance).",
            fold=(ASSUMED, f"{composition.balance} as the balance (see dataset.balance)"),
        )
    ]
