"""A result, arranged by what the page and the figures ask of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from alloyflow.learn.findings import CLEAR_GAIN, LEAST_USEFUL_Q2
from alloyflow.learn.outcome import BASELINE_MEAN, BASELINE_NO_COMPOSITION, BEST, Explanation
from alloyflow.report.names import Names
from alloyflow.report.quantities import Quantity, quantities_of
from alloyflow.report.responses import Response, response_curves
from alloyflow.result import Result
from alloyflow.wording import CAVEATS

_BASELINES = (BASELINE_MEAN, BASELINE_NO_COMPOSITION)
_BINS = 20


class TargetView:
    """One target. `model` and `scores` are those of the chosen model."""

    def __init__(self, result: Result, name: str, names: Names) -> None:
        self._result, self.name = result, name
        self.short, self.unit, self.label = names.short(name), names.unit(name), names.label(name)
        self._metrics = result.metrics[result.metrics["target"] == name]
        self._predictions = result.predictions[result.predictions["target"] == name]
        board = self.leaderboard("cv")
        self.scores = board[board["chosen"]].iloc[0]
        self.model: str = self.scores["model"]
        self.has_skill = self.scores["q2"] > LEAST_USEFUL_Q2
        blind = board.set_index("model").at[BASELINE_NO_COMPOSITION, "mae"]
        elements = set(result.dataset.layout.composition.amounts) & set(result.models.chosen[name].inputs)
        self.ignores_composition = (
            self.has_skill and bool(elements) and self.scores["mae"] > (1 - CLEAR_GAIN) * blind
        )
        self.rivals = [model for model in board["model"] if model not in (BEST, *_BASELINES)]
        self.explanations = [each for each in result.explanations if each.target == name]
        self.explanation: Explanation | None = next(
            (each for each in self.explanations if each.model == self.model and each.values.size), None
        )

    def leaderboard(self, split: str) -> pd.DataFrame:
        """The chosen model first and the baselines last."""
        rows = self._metrics[self._metrics["split"] == split]
        error = "mae" if self._result.spec.validation.metric == "mae" else "rmse"
        return rows.iloc[np.lexsort([rows[error], rows["model"].isin(_BASELINES), ~rows["chosen"]])]

    def held_out(self, model: str, split: str = "cv") -> pd.DataFrame:
        return self._predictions[
            (self._predictions["model"] == model) & (self._predictions["split"] == split)
        ]

    @cached_property
    def responses(self) -> list[Response]:
        return response_curves(self._result, self.explanation) if self.explanation else []


@dataclass(frozen=True)
class View:
    result: Result

    @cached_property
    def names(self) -> Names:
        return Names(self.result.dataset.layout, self.result.design.conditions if self.result.design else ())

    @cached_property
    def targets(self) -> list[TargetView]:
        return [TargetView(self.result, name, self.names) for name in self.result.dataset.targets]

    @property
    def stamp(self) -> str:
        """What every figure must say about the data. Empty for a real table."""
        caveat = CAVEATS.get(self.result.dataset.label)
        return f"{caveat.capitalize()} data" if caveat else ""

    @property
    def imputer(self) -> str:
        """The one in the first target's final model, which `auto` may have chosen."""
        return next(iter(self.result.models.chosen.values())).preparation.setup.imputer.name

    @cached_property
    def inputs(self) -> list[str]:
        """Those of any target: `per_target` may name columns beyond the table's own list."""
        predictors = self.result.models.chosen.values()
        return list(dict.fromkeys(name for predictor in predictors for name in predictor.inputs))

    @cached_property
    def correlations(self) -> pd.DataFrame:
        """Among the targets and the numeric inputs that vary."""
        dataset = self.result.dataset
        numbers = dataset.frame[list(dict.fromkeys([*self.inputs, *dataset.targets]))].select_dtypes("number")
        return numbers.loc[:, numbers.max() > numbers.min()].corr(min_periods=5)

    def leading_numbers(self, most: int) -> list[str]:
        """The numeric inputs that matter most to any target, in the table's order."""
        targets = list(self.result.dataset.targets)
        weight = self.correlations[targets].drop(targets).abs().max(axis=1).fillna(0) / 100
        for target in self.targets:
            if target.explanation and (importance := target.explanation.importance).sum() > 0:
                weight = weight + (importance / importance.sum()).reindex(weight.index, fill_value=0)
        return list(weight.index[weight.index.isin(weight.nlargest(most).index)])

    @cached_property
    def designs(self) -> pd.DataFrame:
        """The table of designs, or the nearest miss where none is feasible."""
        design = self.result.design
        if design is None:
            return pd.DataFrame()
        return design.nearest_miss if design.failure else design.table

    @property
    def varies_composition(self) -> bool:
        design, amounts = self.result.design, self.result.dataset.layout.composition.amounts
        return design is not None and any(variable.name in amounts for variable in design.variables)

    @cached_property
    def quantities(self) -> list[Quantity]:
        return quantities_of(self.result.design, self.designs, self.names) if self.result.design else []


def histogram(cells: pd.Series) -> np.ndarray:
    """Counts in equal bins, or of the commonest categories."""
    if pd.api.types.is_numeric_dtype(cells):
        values = cells.to_numpy(float)
        return np.histogram(values[np.isfinite(values)], _BINS)[0]
    return np.asarray(cells.value_counts().to_numpy()[:_BINS])
