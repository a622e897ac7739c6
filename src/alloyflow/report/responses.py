"""Response curves: what is predicted for one alloy as one input changes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from alloyflow.chemistry.composition import WHOLE
from alloyflow.formula import Formula, quote
from alloyflow.learn.outcome import Explanation
from alloyflow.report.drawings.sheet import spans_decades
from alloyflow.report.numbers import brief
from alloyflow.result import Result
from alloyflow.tables.dataset import Dataset
from alloyflow.tables.layout import Layout

_MOST_INPUTS, _MOST_ALLOYS, _MOST_DESIGNS, _POINTS = 6, 5, 2, 21


@dataclass(frozen=True)
class Response:
    target: str
    alloy: str
    varied: str
    curve: dict[str, np.ndarray]
    """`x`, `predicted`, `lower`, `upper` and `in_domain`."""
    measured: np.ndarray
    """x and y of the rows that differ from this one in nothing else."""
    own_value: float
    displaced: list[str]
    """The columns that give way, so that a total is kept."""
    held: dict[str, str]
    """The inputs that stay as they are, the composition aside."""


def response_curves(result: Result, explanation: Explanation) -> list[Response]:
    """For the leading inputs, in order, on a few measured alloys and the best designs."""
    dataset, target = result.dataset, explanation.target
    layout, predictor = dataset.layout, result.models.chosen[target]
    settable = _underived(layout, predictor.inputs)
    rows = dataset.frame[dataset.frame[target].notna()]
    leading = [*_by_importance(explanation, layout), *predictor.used_inputs]
    varied = [
        name
        for name in _underived(layout, leading)
        if name in settable and layout.find(name).kind == "number" and rows[name].nunique() > 2
    ][:_MOST_INPUTS]
    if not varied:
        return []

    alloys, row_of = _alloys(result, rows[settable], varied[0])
    partners = {name: _partners(result, name, settable) for name in varied}
    grid = pd.concat([_sweep(alloys, rows[name], *partners[name]) for name in varied], ignore_index=True)
    forecast = predictor.forecast(layout.derive(grid)).columns()

    points = iter(np.arange(len(grid)).reshape(-1, _POINTS))

    responses = []
    for name in varied:
        curves = forecast | {"x": grid[name].to_numpy()}
        series = _series(rows[settable], name).where(rows[name].notna())
        pairs = rows[[name, target]].to_numpy()
        changing = {name, *layout.composition.amounts, *partners[name][1]}
        for alloy, inputs in alloys.to_dict("index").items():
            own = next(points)
            curve = {key: values[own[np.isfinite(curves["x"][own])]] for key, values in curves.items()}
            alike = series.to_numpy() == series.get(row_of.get(alloy), np.nan)
            held = {other: brief(value) for other, value in inputs.items() if other not in changing}
            responses.append(
                Response(
                    target, alloy, name, curve, pairs[alike], inputs[name], list(partners[name][1]), held
                )
            )
    return responses


def _by_importance(explanation: Explanation, layout: Layout) -> list[str]:
    """The columns that the model leans on, itself or through descriptors, the weightiest first."""
    importance = explanation.importance
    weights = {column.name: importance.get(column.name, 0.0) for column in layout.columns}
    if explanation.elements is not None:
        traced = explanation.elements.sum(axis=1)
        for name, amount in layout.composition.amounts.items():
            weights[name] += traced.get(amount.elements[0], 0.0)
    return sorted((name for name in weights if weights[name] > 0), key=weights.__getitem__, reverse=True)


def _underived(layout: Layout, names: list[str] | tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys(source for name in names for source in layout.sources(Formula(quote(name)))))


def _series(rows: pd.DataFrame, varied: str) -> pd.Series:
    """A number for each row, shared by the rows that differ only in the varied input."""
    others = [rows[name] for name in rows if name != varied]
    return rows.groupby(others or np.zeros(len(rows)), dropna=False, sort=False).ngroup()


def _alloys(result: Result, rows: pd.DataFrame, leading: str) -> tuple[pd.DataFrame, dict[str, int]]:
    """The inputs of each alloy by its name, and the row of those that were measured.

    The alloys with the longest series in the leading input come first: there a curve can be checked by eye.
    """
    dataset = result.dataset
    designs = _designs(result, list(rows.columns))
    series = _series(rows, leading)
    merit = pd.DataFrame(
        {
            "asked": rows.index == result.spec.design.base,
            "points": rows[leading].groupby(series).transform("nunique"),
            "known": rows.count(axis=1),
        }
    )
    order = merit.sort_values(list(merit), ascending=False, kind="stable").index
    picked = dataset.alloy[order].drop_duplicates().index[: _MOST_ALLOYS - len(designs)]
    row_of = {name_of_row(dataset, row): row for row in picked}
    measured = rows.loc[picked].set_axis(list(row_of))
    return pd.concat([measured, *designs]).astype(rows.dtypes), row_of


def _designs(result: Result, inputs: list[str]) -> list[pd.DataFrame]:
    if result.design is None:
        return []
    table, found = result.design.table, []
    first = next(iter(result.design.conditions), "")
    columns = [name if name in table else f"{first}.{name}" for name in inputs]
    for place in table.index[table["shortlist"]][:_MOST_DESIGNS]:
        name = f"Design {table.at[place, 'rank']}" + (f", {first}" if first else "")
        found.append(table.loc[[place]].reindex(columns=columns).set_axis(inputs, axis=1).set_axis([name]))
    return found


def name_of_row(dataset: Dataset, row: int) -> str:
    """`Row 12`, with what the table calls that alloy, if a column of labels tells the alloys apart."""
    for column in dataset.layout.columns:
        if column.role == "label" and column.kind == "category" and column.name in dataset.frame:
            cells = dataset.frame[column.name]
            if isinstance(cells[row], str) and 0.5 <= cells.nunique() / dataset.alloy.nunique() <= 2:
                return f"Row {row} ({cells[row][:40]})"
    return f"Row {row}"


def _partners(result: Result, name: str, inputs: list[str]) -> tuple[float, dict[str, float]]:
    """The columns that give way as one rises, so that a total is kept, each with the size of its whole.

    The first value is the whole of the rising column. An element displaces the balance, or else all the others.
    """
    layout = result.dataset.layout
    for mixture in result.spec.design.mixtures:
        parts = [layout.find(part).name for part in mixture.of]
        if name in parts:
            return 1, {part: 1 for part in parts if part != name and part in inputs}
    amounts = layout.composition.amounts
    if not layout.composition.closes or name not in amounts:
        return 1, {}
    others = [other for other in amounts if other != name and other in inputs]
    balance = [other for other in others if amounts[other].elements == (layout.composition.balance,)]
    # A balance that no model reads gives way unseen.
    if not balance and layout.composition.balance not in (None, *amounts[name].elements):
        return 1, {}
    return WHOLE[amounts[name].unit], {other: WHOLE[amounts[other].unit] for other in balance or others}


def _sweep(alloys: pd.DataFrame, seen: pd.Series, whole: float, partners: dict[str, float]) -> pd.DataFrame:
    """Each alloy at points across the measured range of one input. A point that cannot exist has no value."""
    space = np.geomspace if spans_decades(seen.to_numpy()) else np.linspace
    points = alloys.iloc[np.repeat(np.arange(len(alloys)), _POINTS)].reset_index(drop=True)
    values = np.tile(space(seen.min(), seen.max(), _POINTS), len(alloys))
    if partners:
        pool = (points[list(partners)] / pd.Series(partners)).sum(axis=1)
        left = 1 - (values - points[seen.name].fillna(0)) / whole / pool.where(pool > 0)
        points[list(partners)] = points[list(partners)].mul(left.clip(lower=0).fillna(1), axis=0)
        values = np.where(left < 0, np.nan, values)
    points[seen.name] = values
    return points
