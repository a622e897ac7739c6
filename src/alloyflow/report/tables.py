"""The rows of the page's tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from alloyflow.design.goals import CHANCE_OF_ALL
from alloyflow.design.outcome import Designs
from alloyflow.report.numbers import BLANK, brief, exact, known, percent, with_unit
from alloyflow.report.quantities import Quantity
from alloyflow.report.view import TargetView, View, histogram
from alloyflow.wording import listed

MOST_SIDE_BY_SIDE = 6
_TWINS = 0.95
# No calibration vouches for a certainty.
_SUREST = 0.999


def column_rows(view: View) -> dict[str, list[dict[str, Any]]]:
    """The table's columns, by what they were used for."""
    dataset = view.result.dataset
    used = {"Targets": list(dataset.targets), "Inputs": view.inputs}
    return {title: [_column_row(view, name) for name in names] for title, names in used.items()}


def _column_row(view: View, name: str) -> dict[str, Any]:
    cells, column = view.result.dataset.frame[name], view.result.dataset.layout.find(name)
    counts = histogram(cells)
    heights = np.ceil(18 * counts / max(counts.max(initial=0), 1))
    if column.kind == "category":
        values = listed((text[:40] for text in cells.value_counts().index), most=4)
    else:
        values = " to ".join(dict.fromkeys([brief(cells.min()), brief(cells.max())]))
    return {
        "label": view.names.label(name),
        "role": f"= {column.formula}" if column.formula else column.role,
        "range": values,
        "median": "" if column.kind == "category" else brief(cells.dropna().median()),
        "blank": percent(cells.isna().mean()) if cells.isna().any() else "",
        "bars": "".join(f"M{5 * i + 2} 18v-{height:.0f}" for i, height in enumerate(heights) if height),
    }


def twins(view: View) -> list[str]:
    """Pairs of inputs so alike that a model cannot tell their effects apart."""
    among = view.correlations.drop(index=list(view.result.dataset.targets))
    pairs = among[among.index].where(np.tri(len(among), k=-1, dtype=bool).T).stack()
    close = pairs[pairs.abs() > _TWINS].sort_values(key=abs, ascending=False)
    return [f"{view.names.short(a)} with {view.names.short(b)}" for a, b in close.index]


def worst_rows(target: TargetView) -> list[dict[str, Any]]:
    held_out = target.held_out(target.model)
    errors = (held_out["predicted"] - held_out["measured"]).abs()
    return records(held_out.loc[errors.sort_values(ascending=False).index].drop_duplicates("row")[:5])


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return [dict(zip(frame.columns, row, strict=True)) for row in frame.itertuples(index=False)]


@dataclass(frozen=True)
class Line:
    """One quantity across the shortlist. A cell is a value and what stands under it."""

    label: str
    cells: list[tuple[str, str]]
    goal: str = ""
    doubtful: tuple[bool, ...] = ()


def shortlist(view: View, designs: Designs) -> tuple[list[str], dict[str, list[Line]], dict[str, Any]]:
    """The headings of the designs, their lines under each title, and what is left to a footnote."""
    table = view.designs if designs.failure else view.designs[view.designs["shortlist"]][:MOST_SIDE_BY_SIDE]
    headings = ["Nearest miss"] if designs.failure else [f"Design {rank}" for rank in table["rank"]]
    amounts = view.result.dataset.layout.composition.amounts
    absent = {
        each.name: 0 for each in designs.variables if each.name in amounts and (table[each.name] == 0).all()
    }
    shown = [quantity for quantity in view.quantities if quantity.column not in absent]
    lines = {
        kind: [_line(each, table) for each in shown if each.kind == kind] for kind in ("variable", "result")
    }
    chances = [
        Line(text, [(percent(chance), "") for chance in table[column].clip(upper=_SUREST)])
        for text, column in [
            *((each.text, each.column) for each in designs.limits),
            ("all at once", CHANCE_OF_ALL),
        ]
        if column in table
    ]
    groups = {
        "Make": [*lines["variable"], *_balance(view, designs, table)],
        "Expect": lines["result"],
        "Chance of meeting": chances,
    }
    return headings, {title: group for title, group in groups.items() if group}, absent | designs.held


def _line(quantity: Quantity, table: pd.DataFrame) -> Line:
    text = quantity.text
    rows = zip(
        table[quantity.column], quantity.end(table, "lower"), quantity.end(table, "upper"), strict=True
    )
    cells = [(text(value), f"{text(low)} to {text(high)}" if known(low) else "") for value, low, high in rows]
    near = table.get(f"{quantity.stem} in_domain", ())
    return Line(quantity.label, cells, quantity.goal, tuple(not each for each in near))


def _balance(view: View, designs: Designs, table: pd.DataFrame) -> Iterator[Line]:
    """Elements that follow from the varied ones."""
    composition = view.result.dataset.layout.composition
    stated = {variable.name for variable in designs.variables} | set(designs.held)
    for name in composition.amounts:
        if name in table and name not in stated and not view.result.dataset.layout.find(name).formula:
            yield Line(view.names.label(name), [(exact(value), "") for value in table[name]])


def beside_nearest(designs: Designs) -> tuple[list[str], dict[str, list[str]]]:
    """Headings and cells by column: each design, then its nearest row, and last the reference grade."""
    lines = designs.differences
    # The table of designs has the inputs in order, and the targets under longer names.
    place = {name: index for index, name in enumerate(designs.table)}
    order = sorted(lines["column"].unique(), key=lambda name: place.get(name, len(place)))
    headings, columns = [], []
    for (rank, row), own in list(lines.groupby(["rank", "nearest_row"], sort=False))[:MOST_SIDE_BY_SIDE]:
        headings += [f"Design {rank}", f"Row {row}"]
        columns.append(own.set_index("column")[["design", "nearest"]])
    if designs.reference_name:
        headings.append(designs.reference_name)
        columns.append(lines.drop_duplicates("column").set_index("column")[["reference"]])
    cells = pd.concat(columns, axis=1).replace("", BLANK).reindex(order).fillna("")
    return headings, dict(zip(order, cells.to_numpy().tolist(), strict=True))


def settings(view: View, values: dict[str, Any]) -> str:
    """`P 0.012 wt%; quench water; no W, Zr`."""
    names, amounts = view.names, view.result.dataset.layout.composition.amounts
    absent = [name for name, value in values.items() if name in amounts and value == 0]
    parts = [
        f"{names.short(name)} {with_unit(exact(value), names.unit(name)) if known(value) else 'not stated'}"
        for name, value in values.items()
        if name not in absent
    ]
    return "; ".join([*parts, f"no {', '.join(map(names.short, absent))}"] if absent else parts)
