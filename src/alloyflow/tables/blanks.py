"""What a blank means, column by column. Whatever is not settled here is filled inside each fold."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from alloyflow.chemistry.composition import Amount
from alloyflow.errors import UserError
from alloyflow.tables.amounts import in_percent, row_totals
from alloyflow.tables.cells import as_text
from alloyflow.tables.layout import Column, Layout
from alloyflow.tables.table import Finding
from alloyflow.tables.units import PERCENT_IN
from alloyflow.tables.values import BALANCE
from alloyflow.wording import count, rows_text, some

LEFT_BLANK = ("unknown", "impute")
# Totals of real analyses scatter by this much, in percent, so a smaller amount could hide in them.
_SHOWS_IN_TOTAL = 0.5


def fill_balance(frame: pd.DataFrame, amounts: Mapping[str, Amount]) -> pd.DataFrame:
    """Each `bal.` as what the row's other amounts leave. Two in one row say nothing."""
    is_balance = frame.select_dtypes("number") == BALANCE
    if not is_balance.to_numpy().any():
        return frame
    frame = frame.assign(**{name: frame[name].mask(is_balance[name]) for name in is_balance})
    rest = (100 - row_totals(frame, amounts).fillna(0)).clip(lower=0).where(is_balance.sum(axis=1) == 1)
    for name in amounts.keys() & set(is_balance):
        frame[name] = frame[name].mask(is_balance[name], (rest / PERCENT_IN[amounts[name].unit]).round(10))
    return frame


def with_blank_rules(
    layout: Layout, frame: pd.DataFrame, given: Mapping[str, float | str], targets: Collection[str]
) -> tuple[Column, ...]:
    """The columns, each with the user's rule or else the default one."""
    rules = {layout.find(name).name: rule for name, rule in given.items() if name != "elements"}
    percent = in_percent(frame, layout.composition.amounts)
    usual = percent.where(percent > 0).median().dropna()
    columns = []
    for column in layout.columns:
        is_element = column.name in layout.composition.amounts and column.name not in targets
        rule = rules.get(column.name, given.get("elements") if is_element else None)
        if rule is not None:
            update: dict[str, object] = {"blank": _checked(rule, column, column.name in targets)}
        else:
            update = {"blank": "unknown", "usual": usual.get(column.name)} if is_element else {}
        columns.append(column.model_copy(update=update))
    return tuple(columns)


def _checked(rule: float | str, column: Column, is_target: bool) -> float | str:
    if is_target:
        raise UserError(f"dataset.blanks names the target '{column.name}'. A target is never filled in.")
    if rule in LEFT_BLANK:
        return rule
    if column.kind == "category":
        text = rule if isinstance(rule, str) else f"{rule:g}"
        return column.codes.get(text, text)
    if isinstance(rule, str) or not np.isfinite(rule):
        raise UserError(
            f"dataset.blanks: '{rule}' does not fit '{column.name}'. Give a number, unknown or impute."
        )
    return rule


def fill_blanks(frame: pd.DataFrame, layout: Layout) -> tuple[pd.DataFrame, list[Finding]]:
    """Apply the columns' rules. Each row is filled from its own cells alone."""
    frame, findings = frame.copy(), []
    columns = [column for column in layout.columns if column.name in frame]
    for column in columns:
        if column.blank not in LEFT_BLANK and (blanks := int(frame[column.name].isna().sum())):
            frame[column.name] = frame[column.name].fillna(column.blank)
            value = as_text(column.blank)
            text = f"{column.name}: filled {count(blanks, 'blank')} with {value}, as dataset.blanks says."
            fold = ("Blanks filled as dataset.blanks says", f"{column.name} {blanks:,} with {value}")
            findings.append(Finding(text, (column.name,), fold=fold))
    amounts = layout.composition.amounts
    gap = 100 - row_totals(frame, amounts)
    zeros = {}
    for column in columns:
        blank = frame[column.name].isna()
        if column.usual is None or not blank.any():
            continue
        would_show = (column.usual > _SHOWS_IN_TOTAL) & (
            gap.abs() <= min(_SHOWS_IN_TOTAL, column.usual / 2) + 1e-9
        )
        if (zero := blank & would_show).any():
            frame.loc[zero, column.name], zeros[column.name] = 0.0, int(zero.sum())
        is_base = amounts[column.name].elements == (layout.composition.balance,) and column.usual > 50
        if is_base and (rest := blank & (gap > 50)).any():
            frame.loc[rest, column.name] = (gap / PERCENT_IN[amounts[column.name].unit]).round(10)
            text = f"{column.name} is blank in {rows_text(frame.index[rest])}: read as what the other elements leave."
            findings.append(Finding(text, (column.name,)))
    if zeros:
        counts = some((f"{name} ({blanks:,})" for name, blanks in zeros.items()), 30)
        text = f"Read blanks as 0 where the composition closes without them: {counts}. See dataset.blanks."
        findings.append(Finding(text, tuple(zeros)))
    return frame, findings


def unknown_blanks(frame: pd.DataFrame, layout: Layout, inputs: Collection[str]) -> list[Finding]:
    blanks = frame[list(inputs)].isna().sum()
    counts = [f"{name} ({n:,})" for name, n in blanks.items() if n and layout.find(name).blank == "unknown"]
    text = f"Blanks that mean unknown, which the model is told: {some(counts, 30)}. See dataset.blanks."
    return [Finding(text)] if counts else []
