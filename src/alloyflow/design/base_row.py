"""The real row that gives a design every input that is neither variable nor fixed."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from alloyflow.design.outcome import Variable
from alloyflow.design.variables import Value, bounds
from alloyflow.errors import UserError
from alloyflow.learn.scores import alloy_weights, weighted_quantile
from alloyflow.tables.dataset import Dataset

# Distances are in ranges of a column. What the user set counts for more than being average.
_WEIGHT_OF_SET = 5.0
_COST_OF_BLANK = 2.0
_NEAREST_ALLOYS = 5


def check_row(dataset: Dataset, key: str, row: int) -> int:
    rows = dataset.frame.index
    if row not in rows:
        raise UserError(
            f"{key}: the table has no row {row}, or dataset.where leaves it out. Data rows count from 0, "
            f"and the nearest is {rows[np.abs(rows - row).argmin()]}."
        )
    return row


def typical_row(
    dataset: Dataset,
    held: Collection[str],
    set_values: Mapping[str, Value],
    variables: Sequence[Variable],
    targets: Collection[str],
) -> int:
    """Of the rows nearest to what the user set, the one nearest to the table's middle. Each alloy weighs the same.

    Only rows with the most `targets` measured compete: their test conditions are the ones that apply.
    """
    measured = dataset.frame[list(targets)].notna().sum(axis=1)
    frame = _standard_tests(dataset, dataset.frame[measured == measured.max()], held, set_values)
    off = _off_settings(dataset, frame, set_values, variables)
    # Or a Cr-Mo weld would get the treatment of the many plain ones.
    is_near = off <= off.groupby(dataset.alloy).min().nsmallest(_NEAREST_ALLOYS).max()
    weights = pd.Series(alloy_weights(dataset.alloy[frame.index].to_numpy()), index=frame.index)
    distance = _WEIGHT_OF_SET * off
    for name in held:
        values, column = frame[name], dataset.layout.find(name)
        known = values.dropna()
        if known.empty:
            continue
        if column.kind == "category" or column.role == "condition":  # the standard test, not a middle one
            middle = weights.groupby(known).sum().idxmax()
            distance += _WEIGHT_OF_SET * gap(values, middle, middle)
        elif (
            column.role == "composition"
            and weights[is_near & values.isna()].sum() > weights[is_near].sum() / 2
        ):
            distance += values.notna() / 2  # most leave it out, so the fullest analysis is the odd one
        else:
            middle = float(weighted_quantile(known.to_numpy(), weights[known.index].to_numpy(), 0.5))
            distance += gap(values, middle, middle)
    for variable in variables:
        if dataset.layout.find(variable.name).kind == "number":
            middle = frame[variable.name].median()
            distance += gap(frame[variable.name], middle, middle) / 2
    return int(distance[is_near].idxmin())


def _standard_tests(
    dataset: Dataset, frame: pd.DataFrame, held: Collection[str], set_values: Mapping[str, Value]
) -> pd.DataFrame:
    """The rows at each test condition that the user set, then at the commonest value of the others."""
    for name in [*set_values, *held]:
        column, alloy = dataset.layout.get(name), dataset.alloy[frame.index]
        if column is None or column.role != "condition" or frame[name].isna().all():
            continue
        weights = pd.Series(alloy_weights(alloy.to_numpy()), index=frame.index)
        is_at = frame[name] == set_values.get(name, weights.groupby(frame[name]).sum().idxmax())
        # A value that hardly any alloys share, as of a measured thickness, is no standard.
        if alloy[is_at].nunique() >= min(_NEAREST_ALLOYS, alloy.nunique() / 2):
            frame = frame[is_at]
    return frame


def _off_settings(
    dataset: Dataset, frame: pd.DataFrame, set_values: Mapping[str, Value], variables: Sequence[Variable]
) -> pd.Series:
    off = pd.Series(0.0, index=frame.index)
    for name, value in set_values.items():
        off += gap(frame[name], value, value)
    for variable in variables:
        values, is_category = frame[variable.name], dataset.layout.find(variable.name).kind == "category"
        off += ~values.isin(variable.choices) if is_category else gap(values, *bounds(variable))
    return off


def gap(values: pd.Series, low: Value, high: Value) -> np.ndarray:
    """How far each value lies outside the bounds, in ranges of the column. A blank is far from everything."""
    if isinstance(low, str) or isinstance(high, str):
        return np.where(values.isna(), _COST_OF_BLANK, values != low)
    numbers = values.to_numpy()
    span = np.fmax.reduce(numbers) - np.fmin.reduce(numbers)
    outside = np.maximum(np.maximum(low - numbers, numbers - high), 0) / (span or 1.0)
    return np.nan_to_num(outside, nan=np.fmax.reduce(outside, initial=_COST_OF_BLANK))
