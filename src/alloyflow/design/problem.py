"""A design problem with its models: all that the search for designs and for next experiments share."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from alloyflow.chemistry.composition import WHOLE
from alloyflow.design.appraisal import Appraiser, Standard
from alloyflow.design.evolution import Strategy, evolve
from alloyflow.design.goals import Goals, Term
from alloyflow.design.measured import Measured, measured_designs, rows_near_conditions
from alloyflow.design.ranking import Utility
from alloyflow.design.space import Space
from alloyflow.design.space_builder import build_space, underived
from alloyflow.design.spec import DesignSpec, OptimizerSpec
from alloyflow.design.survival import by_value
from alloyflow.design.variables import bounds, default_variables
from alloyflow.learn.predictor import Predictor
from alloyflow.tables.dataset import Dataset

# Two designs are different alloys when some element differs by this share of its range ...
_DISTINCT_SHARE = 0.15
# ... and by this share of x + √x, with x in percent, which is about the scatter of an analysis.
_DISTINCT_SCATTER = 0.025


@dataclass(frozen=True)
class Problem:
    spec: DesignSpec
    dataset: Dataset
    goals: Goals
    space: Space
    appraiser: Appraiser
    near: dict[Term, pd.Series]
    measured: Measured

    @classmethod
    def of(cls, spec: DesignSpec, dataset: Dataset, predictors: Mapping[str, Predictor]) -> "Problem":
        goals = Goals(spec, dataset)
        needed = {name for predictor in predictors.values() for name in predictor.inputs}
        used = {name for predictor in predictors.values() for name in predictor.used_inputs}
        if not default_variables(dataset, underived(dataset, used), goals.predicted):
            used = needed  # the models ignore composition, which the run will say; cost may still guide it
        space = build_space(spec, dataset, goals, needed, used)
        appraiser = Appraiser(goals, space, predictors, _outside_the_data(space, dataset))
        near = rows_near_conditions(dataset, space, predictors)
        return cls(
            spec, dataset, goals, space, appraiser, near, measured_designs(dataset, goals, space, near)
        )

    def first_generation(self, size: int, rng: np.random.Generator) -> np.ndarray:
        """Measured alloys, blends of them, and random designs, which alone would seldom be near the data."""
        known = np.unique(self.space.levels_near(self.dataset.frame), axis=0)
        first, second = known[rng.integers(len(known), size=(2, size))]
        share = rng.random((size, 1))
        blends = np.where(self.space.unordered, first, np.rint(first + share * (second - first)))
        anywhere = rng.integers(self.space.top + 1, size=(size, len(self.space.top)))
        levels = np.vstack([rng.permutation(known)[: 3 * size], blends.astype(np.int64), anywhere])
        return self.space.repair(levels)

    def standard(
        self, start: np.ndarray, confidence: float | None, rng: np.random.Generator
    ) -> tuple[Standard, np.ndarray]:
        """What is feasible, and the first generation, with the designs nearest to the data if it had none."""
        sample = self.appraiser.of_levels(start)
        standard = Standard.scaled_on(sample, confidence, np.inf)
        if self.spec.trust == "anywhere":
            return standard, start
        if sample.remoteness.min() > 1:

            def remoteness(levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
                broken = sum(self.space.violations(self.space.values(levels)).values(), np.zeros(len(levels)))
                return self.appraiser.of_levels(levels).remoteness[:, None], broken

            nearest = evolve(remoteness, self.space, start, Strategy(by_value, 100, generations=15), rng).last
            start = np.vstack([nearest.levels, start])
            if (least := float(nearest.losses[0, 0])) > 1:
                # The bounds keep every design from the data. Beyond that, it gets its usual freedom.
                return replace(standard, farthest=float(np.hypot(least, 1))), start
        return replace(standard, farthest=1.0), start

    def weights(self) -> np.ndarray | None:
        if not self.spec.weights:
            return None
        weights = self.goals.by_objective("design.weights", self.spec.weights)
        return weights / weights.sum()

    def yardstick(self, start: np.ndarray) -> np.ndarray:
        """Losses that set the scale of each objective: the measured ones, or else predicted ones."""
        losses = self.goals.losses(self.measured.values[self.measured.complete])
        if len(losses) < 2 or not np.ptp(losses, axis=0).all():
            losses = np.vstack([losses, self.goals.losses(self.appraiser.of_levels(start).values)])
        losses = losses[np.isfinite(losses).all(axis=1)]
        return losses if len(losses) else np.zeros((1, losses.shape[1]))

    def utility(self, optimizer: OptimizerSpec, yardstick: np.ndarray) -> Utility:
        weights = self.weights()
        weights = np.ones(len(self.goals.objectives)) if weights is None else weights
        return Utility.scaled_on(yardstick, self.goals.objectives, weights, optimizer.floor)

    def alloy_coordinates(self, levels: np.ndarray) -> np.ndarray:
        """Scaled so that different alloys are 1 or more apart in some column.

        Where no element varies by that much, treatments are told apart in the same way.
        """
        space, amounts = self.space, self.space.layout.composition.amounts
        apart = np.where(space.unordered, 1, np.maximum(_DISTINCT_SHARE * space.top, 1))
        elements = []
        for place, variable in enumerate(space.searched):
            if variable.name in amounts and not variable.choices:
                per_level = variable.step * 100 / WHOLE[amounts[variable.name].unit]
                percent = variable.low / variable.step * per_level
                scatter = _DISTINCT_SCATTER * (percent + np.sqrt(percent)) / per_level
                if scatter > space.top[place]:
                    continue
                apart[place] = max(apart[place], scatter)
            if variable.name in amounts and space.top[place]:
                elements.append(place)
        return (levels / apart)[:, elements or slice(None)]

    def experiment_coordinates(self, rows: pd.DataFrame) -> np.ndarray:
        """The same for rows off the grid, with every input counting."""
        columns = []
        for name in self.space.columns:
            if self.space.layout.find(name).kind == "category":
                columns.append(pd.factorize(rows[name])[0])
            else:
                both = pd.concat([rows[name], self.dataset.frame[name]])
                columns.append((rows[name] / (_DISTINCT_SHARE * (both.max() - both.min()))).to_numpy())
        return np.nan_to_num(np.column_stack(columns), posinf=0, neginf=0)


def _outside_the_data(space: Space, dataset: Dataset) -> dict[str, tuple[float, float]]:
    """The measured range of each input that the user's settings keep wholly outside it."""
    settings = [(v.name, *bounds(v)) for v in space.variables if space.layout.find(v.name).kind == "number"]
    for values in (space.held, *space.conditions.values()):
        settings += [(name, value, value) for name, value in values.items() if not isinstance(value, str)]
    ranges = {
        name: (float(dataset.frame[name].min()), float(dataset.frame[name].max())) for name, _, _ in settings
    }
    return {
        name: ranges[name] for name, low, high in settings if high < ranges[name][0] or low > ranges[name][1]
    }
