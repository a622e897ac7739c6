"""A column of strings such as `Al0.5CoCrFeNi` as one column per element."""

from collections.abc import Mapping
from typing import cast

import pandas as pd

from alloyflow.chemistry.composition import Amount, Unit
from alloyflow.tables.formula_strings import elements_spelled, expand
from alloyflow.tables.layout import Column
from alloyflow.tables.names import split_header
from alloyflow.tables.table import Finding
from alloyflow.wording import rows_text, some


def find_formula_column(
    frame: pd.DataFrame, columns: list[Column], amounts: Mapping[str, Amount]
) -> Column | None:
    """The column of composition strings, unless the element columns say as much in the same rows."""
    for column in columns:
        if column.kind != "category" or column.role not in ("label", "other", "composition"):
            continue
        spelled = elements_spelled(frame[column.name])
        rows = frame[column.name].notna()
        listed = {
            s for name, amount in amounts.items() if frame[name][rows].notna().any() for s in amount.elements
        }
        if spelled and sum(spelled[symbol] for symbol in listed) < spelled.total() / 3:
            return column
    return None


def with_expansion(
    frame: pd.DataFrame,
    columns: list[Column],
    amounts: Mapping[str, Amount],
    source: Column,
    findings: list[Finding],
) -> tuple[pd.DataFrame, list[Column], dict[str, Amount]]:
    """A column per element of the strings. Rows with no string may give those elements in columns."""
    stated = split_header(source.header).unit
    expanded, unit = expand(frame[source.name], stated if stated in ("wt%", "at%") else None)
    has_string = frame[source.name].notna()
    beside = {
        amount.elements[0]: name
        for name, amount in amounts.items()
        if frame[name][has_string].isna().all()
        and split_header(name).unit in (None, unit)
        and frame[name].notna().any()
    }
    if beside:
        given = frame[list(beside.values())].set_axis(list(beside), axis=1)
        expanded = expanded.combine_first(given)
        expanded = expanded.fillna(0).where(expanded.notna().any(axis=1))
    frame = frame.drop(columns=list(beside.values()))
    names = {symbol: f"{symbol} ({unit})" if symbol in frame else symbol for symbol in expanded}
    kept = [column for column in columns if column.name in frame]
    kept[kept.index(source)] = source.model_copy(update={"role": "label"})
    added = [Column(name=name, header=name, short=symbol, unit=unit) for symbol, name in names.items()]
    findings.append(Finding(f"Expanded {source.name} into {some(names.values(), 40)}, in {unit}."))
    findings += unread_strings(source.name, has_string & expanded.isna().all(axis=1))
    amounts = {name: Amount(elements=(symbol,), unit=cast(Unit, unit)) for symbol, name in names.items()}
    return pd.concat([frame, expanded.rename(columns=names)], axis=1), kept + added, amounts


def unread_strings(name: str, unread: pd.Series) -> list[Finding]:
    rows = tuple(unread.index[unread])
    text = f"{name} is no composition in {rows_text(rows)}, so every element is unknown there."
    return [Finding(text, rows=rows, warning=True)] if rows else []
