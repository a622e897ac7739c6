"""Tunes one estimator on the inner folds."""

import math
import time
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.special import stdtr

from alloyflow.errors import UserError
from alloyflow.learn.estimators import build
from alloyflow.learn.inner import InnerFolds
from alloyflow.learn.proposals import Proposer
from alloyflow.learn.scores import loss
from alloyflow.learn.spec import Metric, ModelSpec, SearchSpec

# A trial is pruned once its chance of still beating the leader is below this.
_HOPELESS = 0.15


@dataclass(frozen=True)
class Trial:
    params: dict[str, Any]
    state: Literal["complete", "pruned", "failed"]
    score: float = math.nan
    """The loss on the inner folds. For a pruned trial, an estimate from the folds that it ran."""
    error: str | None = None


@dataclass(frozen=True)
class Tuned:
    model: ModelSpec
    out_of_fold: np.ndarray
    trials: tuple[Trial, ...] = ()


def tune(model: ModelSpec, inner: InnerFolds, search: SearchSpec, metric: Metric, seed: int) -> Tuned:
    space = {name: dimension for name, dimension in model.space.items() if dimension}
    if search.name == "none" or not space:
        return Tuned(model, inner.predict(model))

    deadline = time.monotonic() + (search.timeout or math.inf)
    proposer = Proposer(
        search.name, space, search.budget, seed, first=build(model).get_params() | model.params
    )
    race = _Race(model, inner, metric, prune=search.prune)
    while proposer.left and (not race.trials or time.monotonic() < deadline):
        batch = race.run(proposer.ask())
        proposer.tell([math.inf if trial.state == "failed" else trial.score for trial in batch])
    if race.leader is None:
        raise UserError(
            f"All {len(race.trials)} trials of the search failed. The first: {race.trials[0].error}"
        )
    return Tuned(model.with_params(race.leader.params), race.leader_predictions, tuple(race.trials))


def chance_of_winning(deficits: np.ndarray, units: int) -> float:
    """That the sum of `units` deficits is below 0, given the first few. The rest are drawn like those."""
    seen = len(deficits)
    if seen < 3:
        return 1.0
    spread = deficits.std(ddof=1) * math.sqrt(1 / seen - 1 / units)
    if spread == 0:  # as when two settings of a tree have not differed yet
        return float(deficits.mean() <= 0)
    return float(stdtr(seen - 1, -deficits.mean() / spread))


class _Race:
    """Scores batches of trials fold by fold. Pruning reads only earlier batches, so it repeats exactly."""

    def __init__(self, model: ModelSpec, inner: InnerFolds, metric: Metric, *, prune: bool) -> None:
        self._model, self._inner, self._metric, self._prune = model, inner, metric, prune
        self._alloy = np.unique(inner.rows.alloy, return_inverse=True)[1]
        self.trials: list[Trial] = []
        self.leader: Trial | None = None
        self.leader_predictions = np.empty(0)

    def run(self, batch: list[dict[str, Any]]) -> list[Trial]:
        measured, folds = self._inner.rows.measured, len(self._inner)
        running = {i: np.full(len(measured), np.nan) for i in range(len(batch))}
        ended: dict[int, Trial] = {}
        stride = 1 if self._prune and self.leader else folds
        for start in range(0, folds, stride):
            models = {i: self._model.with_params(batch[i]) for i in running}
            results = self._inner.attempt(list(models.values()), range(start, start + stride))
            for i, result in zip(models, results, strict=True):
                if isinstance(result, str):
                    ended[i] = Trial(batch[i], "failed", error=result)
                    continue
                running[i] = np.where(np.isnan(result), running[i], result)
                if start + stride < folds and self._is_hopeless(running[i]):
                    ended[i] = Trial(batch[i], "pruned", self._estimate(running[i]))
            running = {i: predictions for i, predictions in running.items() if i not in ended}
        for i, predictions in running.items():
            ended[i] = Trial(batch[i], "complete", loss(self._metric, measured, predictions))
            if self.leader is None or ended[i].score < self.leader.score:
                self.leader, self.leader_predictions = ended[i], predictions
        self.trials += [ended[i] for i in range(len(batch))]
        return self.trials[-len(batch) :]

    def _is_hopeless(self, predictions: np.ndarray) -> bool:
        """Compared alloy by alloy with the leader, which takes out most of the luck of a fold."""
        seen, power = ~np.isnan(predictions), 1 if self._metric == "mae" else 2
        own, leading = (
            np.abs(self._inner.rows.measured - each)[seen] ** power
            for each in (predictions, self.leader_predictions)
        )
        deficits = np.bincount(self._alloy[seen], own - leading)[np.unique(self._alloy[seen])]
        return chance_of_winning(deficits, self._alloy.max() + 1) < _HOPELESS

    def _estimate(self, predictions: np.ndarray) -> float:
        assert self.leader
        seen = ~np.isnan(predictions)
        own, leading = (
            loss(self._metric, self._inner.rows.measured[seen], each[seen])
            for each in (predictions, self.leader_predictions)
        )
        return self.leader.score + own - leading
