"""The columns of the table of designs that a reader compares designs by."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from alloyflow.design.outcome import Designs, Objective
from alloyflow.report.names import Names
from alloyflow.report.numbers import BLANK, brief, known
from alloyflow.tables.dataset import Dataset

_PREDICTED = " predicted"


@dataclass(frozen=True)
class Quantity:
    column: str
    name: str
    unit: str | None
    label: str
    kind: Literal["result", "variable"]
    decimals: int | None
    """None for a category."""
    goal: str = ""
    """For an objective: `higher`, `lower` or `near 40`."""

    @property
    def stem(self) -> str | None:
        """The target, with its condition, if this is a prediction."""
        return self.column.removesuffix(_PREDICTED) if self.column.endswith(_PREDICTED) else None

    def end(self, table: pd.DataFrame, which: str) -> pd.Series:
        """The `lower` or `upper` end of each row's interval: blank where there is none."""
        return table.get(f"{self.stem} {which}", pd.Series(np.nan, table.index))

    def text(self, value: float | str | None) -> str:
        if not known(value):
            return BLANK
        return value if isinstance(value, str) else f"{value:.{self.decimals}f}".replace("-", "−")


def quantities_of(designs: Designs, table: pd.DataFrame, names: Names) -> list[Quantity]:
    """The objectives first, then the other predictions and the cost, then what the search varies."""
    goals = {objective.column: _goal(objective) for objective in designs.objectives}
    results = [*goals, *(column for column in table if column.endswith(_PREDICTED)), "cost", "utility"]
    variables = [variable.name for variable in designs.variables]
    found = []
    for column in dict.fromkeys(column for column in (*results, *variables) if column in table):
        stem, varied = column.removesuffix(_PREDICTED), column in variables
        found.append(
            Quantity(
                column,
                *(names.short(stem), names.unit(stem), names.label(stem)),
                kind="variable" if varied else "result",
                decimals=_decimals(table[column], exactly=varied),
                goal=goals.get(column, ""),
            )
        )
    return found


def _goal(objective: Objective) -> str:
    return {"maximize": "higher", "minimize": "lower", "hit": f"near {brief(objective.value)}"}[
        objective.sense
    ]


def _decimals(values: pd.Series, exactly: bool) -> int | None:
    """A setting is printed in full, because the design is feasible only as it stands."""
    if not pd.api.types.is_numeric_dtype(values):
        return None
    numbers = values.dropna().to_numpy(float)
    if exactly:
        return next((n for n in range(12) if np.allclose(numbers.round(n), numbers, rtol=1e-12, atol=0)), 12)
    sizes = np.abs(numbers[np.isfinite(numbers) & (numbers != 0)])
    return int(np.clip(2 - np.floor(np.log10(np.median(sizes))), 0, 12)) if len(sizes) else 0


def measured_values(quantity: Quantity, designs: Designs, dataset: Dataset) -> pd.Series:
    """The quantity for each measured alloy: blank where it was not measured at the design's conditions."""
    measured, column = designs.measured, quantity.stem or quantity.column
    if quantity.column in measured:
        return measured[quantity.column]
    if column in dataset.frame:
        return dataset.frame[column].loc[measured["row"]].set_axis(measured.index)
    return pd.Series(np.nan, measured.index)
