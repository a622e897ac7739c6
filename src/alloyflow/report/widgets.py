"""The data of the page's two interactive parts, as plain values for JSON."""

import csv
import io
import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from alloyflow.design.outcome import Designs
from alloyflow.record.model import labelled
from alloyflow.report.drawings.sheet import spans_decades
from alloyflow.report.quantities import Quantity, measured_values
from alloyflow.report.view import TargetView, View
from alloyflow.tables.write import write_table
from alloyflow.wording import listed, significant, some

# Beyond these a browser lags while a limit is dragged.
MOST_DESIGNS, _MOST_MEASURED = 1000, 1500
_MOST_POINTS_ON_A_CURVE = 200


def explorer_data(view: View, designs: Designs) -> dict[str, Any]:
    table = designs.table
    table = table[table["shortlist"] | (table["rank"] <= MOST_DESIGNS)]
    measured = designs.measured.sample(
        min(len(designs.measured), _MOST_MEASURED), random_state=0
    ).sort_index()
    near = table[[column for column in table if column.endswith(" in_domain")]].all(axis=1)
    return {
        "stamp": view.stamp,
        "axes": [_axis(view, designs, quantity, table, measured.index) for quantity in view.quantities],
        "rank": table["rank"].tolist(),
        "score": _plain(table["score"]),
        "shortlist": table["shortlist"].tolist(),
        "near": near.tolist(),
        "nearestRow": table["nearest_row"].tolist(),
        "measuredRow": measured["row"].tolist(),
        "csv": _csv_lines(labelled(table, view.result.dataset.label)),
    }


def _axis(
    view: View, designs: Designs, quantity: Quantity, table: pd.DataFrame, shown: pd.Index
) -> dict[str, Any]:
    values = table[quantity.column]
    measured = measured_values(quantity, designs, view.result.dataset)[shown]
    axis: dict[str, Any] = {
        "label": quantity.label,
        "kind": quantity.kind,
        "goal": quantity.goal,
        "decimals": quantity.decimals,
    }
    if quantity.decimals is None:
        choices = sorted(values.dropna().unique())
        place = {choice: index for index, choice in enumerate(choices)}
        values, measured, axis["choices"] = values.map(place), measured.map(place), choices
    if quantity.end(table, "lower").notna().any():
        axis |= {end: _plain(quantity.end(table, end)) for end in ("lower", "upper")}
    return axis | {
        "values": _plain(values, digits=12 if quantity.kind == "variable" else 6),
        "measured": _plain(measured),
        "log": spans_decades(np.append(values, measured).astype(float)),
    }


def _csv_lines(table: pd.DataFrame) -> list[str]:
    """The header and each row as `designs.csv` has them. A quoted cell may span lines."""
    text = io.StringIO()
    write_table(table, text)
    lines = list(io.StringIO(text.getvalue(), newline=""))
    reader = csv.reader(lines)
    ends = [reader.line_num for _ in reader]
    return ["".join(lines[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def response_data(view: View) -> dict[str, Any]:
    targets = [target for target in view.targets if target.responses]
    return {
        "stamp": view.stamp,
        "targets": [{"label": target.label, "curves": _curves(view, target)} for target in targets],
    }


def _curves(view: View, target: TargetView) -> list[dict[str, Any]]:
    curves = []
    for response in target.responses:
        curve, measured = response.curve, response.measured[:_MOST_POINTS_ON_A_CURVE]
        held = [f"{view.names.label(name)} {text}" for name, text in response.held.items()]
        curves.append(
            {
                "alloy": response.alloy,
                "input": view.names.label(response.varied),
                "held": some(held, 12),
                "displaced": listed(map(view.names.short, response.displaced), most=4),
                "own": _plain([response.own_value])[0],
                "near": curve["in_domain"].tolist(),
                "logX": spans_decades(curve["x"]),
                "logY": spans_decades(
                    np.concatenate([curve[name] for name in ("lower", "predicted", "upper")])
                ),
                "measuredX": _plain(measured[:, 0]),
                "measuredY": _plain(measured[:, 1]),
            }
            | {name: _plain(curve[name], digits=5) for name in ("x", "predicted", "lower", "upper")}
        )
    return curves


def _plain(values: ArrayLike, digits: int = 6) -> list[float | None]:
    """JSON has no NaN."""
    numbers = np.asarray(values, float).tolist()
    return [significant(value, digits) if math.isfinite(value) else None for value in numbers]
