"""Which inputs vary, and on what grid."""

import math
from collections.abc import Collection, Mapping
from decimal import Decimal

import numpy as np
import pandas as pd

from alloyflow.chemistry.composition import WHOLE
from alloyflow.design.outcome import Variable
from alloyflow.design.spec import DesignSpec, VariableSpec
from alloyflow.errors import UserError, nearest_choice
from alloyflow.tables.blame import blamed_on
from alloyflow.tables.dataset import Dataset
from alloyflow.tables.layout import Column

Value = float | str

_RESIDUALS = {"P", "S", "O", "H"}
# Residuals in a steel, but additions in a bronze or a solder.
_TRAMP_ELEMENTS = {"As", "Sb", "Sn", "Pb", "Bi"}
_TRAMP_PERCENT = 0.1
_TRACE_SHARE = 0.05
_MOST_LEVELS = 10**12
_MOST_LEVELS_OF_ELEMENT = 1000

ELEMENTS = "elements"
"""Stands for the default variables among others."""
FEWEST_ALLOYS_WITH_ELEMENT = 3


def settable(dataset: Dataset, name: str) -> Column:
    """The column that a design may set under this name."""
    column = dataset.layout.find(name)
    if column.name in dataset.targets:
        raise UserError(f"'{name}' is a target, which is predicted. Limit it under design.constraints.")
    if column.formula:
        raise UserError(
            f"'{name}' is derived from other columns, so it cannot be set on its own. "
            "Limit it under design.constraints."
        )
    return column


def read_value(dataset: Dataset, column: Column, value: Value) -> Value:
    if column.kind == "category":
        text = value if isinstance(value, str) else f"{value:.15g}"
        known = categories(dataset.frame[column.name])
        if text not in known and column.codes.get(text) not in known:
            raise UserError(f"No row has '{text}' for '{column.name}'. {nearest_choice(text, known)}")
        return text if text in known else column.codes[text]
    if isinstance(value, str):
        raise UserError(f"'{column.name}' holds numbers, and '{value}' is not one.")
    if value < 0 and not column.signed:
        raise UserError(f"'{column.name}' cannot be negative, as {value:g} is.")
    return value


def read_values(dataset: Dataset, key: str, given: Mapping[str, Value]) -> dict[str, Value]:
    with blamed_on(key):
        pairs = [(settable(dataset, name), value) for name, value in given.items()]
        return {column.name: read_value(dataset, column, value) for column, value in pairs}


def categories(values: pd.Series) -> list[str]:
    return sorted(values.dropna().unique())


def default_variables(dataset: Dataset, used: Collection[str], targets: Collection[str]) -> list[str]:
    """The alloying elements among `used` that enough alloys contain to show their effect, if any do.

    A table with no composition varies its other inputs.
    """
    amounts, balance = dataset.layout.composition.amounts, (dataset.layout.composition.balance,)
    columns = [column for column in dataset.layout.columns if column.name in used]
    columns = [column for column in columns if dataset.frame[column.name].nunique() > 1]
    if amounts:
        alloying = [c.name for c in columns if c.name in amounts and not _is_residual(dataset, c.name)]
        common = [
            name for name in alloying if alloys_with(dataset, name, targets) >= FEWEST_ALLOYS_WITH_ELEMENT
        ]
        return common if any(amounts[name].elements != balance for name in common) else alloying
    return [column.name for column in columns if column.role not in ("condition", "property", "label")]


def alloys_with(dataset: Dataset, element: str, targets: Collection[str]) -> int:
    """For the target that has the fewest: a model learns an element only from the rows that measure both."""
    frame = dataset.frame
    return min(dataset.alloy[(frame[element] > 0) & frame[target].notna()].nunique() for target in targets)


def least_additions(dataset: Dataset, variables: list[Variable]) -> dict[str, float]:
    """Of each optional element: the least that a measured alloy has, or a small share of its range if that is less."""
    amounts, frame = dataset.layout.composition.amounts, dataset.frame
    return {
        v.name: float(np.fmin(frame[v.name][frame[v.name] > 0].min(), _TRACE_SHARE * v.high))
        for v in variables
        if v.name in amounts and not v.choices and v.low == 0
    }


def _is_residual(dataset: Dataset, name: str) -> bool:
    amount, values = dataset.layout.composition.amounts[name], dataset.frame[name]
    usual_percent = values[values > 0].median() * 100 / WHOLE[amount.unit]
    residuals = _RESIDUALS | _TRAMP_ELEMENTS if usual_percent < _TRAMP_PERCENT else _RESIDUALS
    return residuals.issuperset(amount.elements)


def read_steps(spec: DesignSpec, dataset: Dataset) -> tuple[dict[str, float], float | None]:
    """The steps set for single columns, and the one for all others."""
    if not isinstance(spec.step, dict):
        return {}, spec.step
    with blamed_on("design.step"):
        own = {settable(dataset, name).name: step for name, step in spec.step.items() if name != "default"}
    return own, spec.step.get("default")


def make_variable(
    dataset: Dataset, column: Column, given: VariableSpec, common_step: float | None
) -> Variable:
    measured = dataset.frame[column.name].dropna()
    if given.choices or column.kind == "category":
        choices = given.choices or [bound for bound in (given.low, given.high) if bound is not None]
        values = [read_value(dataset, column, choice) for choice in choices] or categories(measured)
        if not values:
            raise UserError(f"'{column.name}' is blank in every row, so it has no choices.")
        return Variable(name=column.name, choices=tuple(dict.fromkeys(values)))

    low = float(measured.min()) if given.low is None else given.low
    high = float(measured.max()) if given.high is None else given.high
    if not low <= high:
        raise UserError(
            f"The table gives '{column.name}' no range from {low:g} to {high:g}. Give both bounds."
        )
    if given.low is not None:
        read_value(dataset, column, low)
    step = given.step or _default_step(column, measured, low, high, common_step)
    if max(abs(low), abs(high)) / step > _MOST_LEVELS:
        raise UserError(f"A step of {step:g} is too fine for '{column.name}'. Set a larger design.step.")
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    if first > last:
        raise UserError(
            f"No multiple of the step {step:g} lies from {low:g} to {high:g}, the range of '{column.name}'. "
            f"Give it a finer one, as in design.step: {{default: {step:g}, {column.short}: {step / 10:g}}}."
        )
    low, high = on_grid(np.array([first, last]), step)
    return Variable(name=column.name, low=low, high=high, step=step)


def _default_step(
    column: Column, measured: pd.Series, low: float, high: float, common: float | None
) -> float:
    if common:
        step = common
    elif low == high:
        return 10.0 ** -decimals(low)
    else:
        # A power of ten that gives the range 25 levels or more, and the usual amount two digits.
        usual = measured[measured > 0].median()
        step = 10.0 ** math.floor(math.log10(np.fmin((high - low) / 25, usual / 10)) + 1e-9)
        if column.role == "composition":
            # No mill aims at 0.528% Cr, though most rows hold it as a residual.
            step = max(
                step,
                10.0
                ** math.ceil(math.log10(np.fmin((high - low) / _MOST_LEVELS_OF_ELEMENT, usual / 10)) - 1e-9),
            )
        if column.role == "composition" and column.unit in ("wt%", "at%"):
            step = min(step, 0.01)  # as an analysis is reported
    # Counts and flags, such as the number of passes, stay whole. Amounts that happen to be whole do not.
    is_count = column.role not in ("composition", "microstructure") and (measured % 1 == 0).all()
    return 1.0 if is_count and low % 1 == high % 1 == 0 and (1 / step) % 1 == 0 else step


def decimals(number: float) -> int:
    return max(0, -int(Decimal(repr(float(number))).normalize().as_tuple().exponent))


def on_grid(multiples: np.ndarray, step: float) -> np.ndarray:
    """Rounded so that 3 steps of 0.1 are the number that prints as 0.3."""
    return np.round(multiples * step, decimals(step))


def top_level(variable: Variable) -> int:
    return (
        len(variable.choices) - 1
        if variable.choices
        else round((variable.high - variable.low) / variable.step)
    )


def values_at(variable: Variable, levels: np.ndarray) -> np.ndarray:
    if variable.choices:
        return np.array(variable.choices, dtype=object if isinstance(variable.choices[0], str) else float)[
            levels
        ]
    return on_grid(round(variable.low / variable.step) + levels, variable.step)


def nearest_levels(variable: Variable, values: pd.Series) -> np.ndarray:
    """A blank, or a category that is not a choice, gives the usual level."""
    if variable.choices and isinstance(variable.choices[0], str):
        levels = values.map({choice: level for level, choice in enumerate(variable.choices)}).astype(float)
    elif variable.choices:
        levels = pd.Series(np.abs(values.to_numpy()[:, None] - np.array(variable.choices)).argmin(axis=1))
    else:
        levels = (values - variable.low) / variable.step
    levels = levels.fillna(levels.median()).fillna(0)
    return np.clip(np.rint(levels.to_numpy()), 0, top_level(variable)).astype(np.int64)


def bounds(variable: Variable) -> tuple[float, float]:
    """Of a variable that holds numbers."""
    numbers = [float(choice) for choice in variable.choices] or [variable.low, variable.high]
    return min(numbers), max(numbers)
