"""Which hyperparameters each kind of search tries next."""

import math
import warnings
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from alloyflow.learn.spec import Dimension

# TPE's results depend on its batch size, so that must not follow the number of workers.
_BATCH = 3


class Proposer:
    """Asks for a batch of hyperparameters, and is told their losses."""

    def __init__(
        self,
        search: str,
        space: Mapping[str, Dimension],
        trials: int,
        seed: int,
        first: Mapping[str, Any] | None = None,
    ) -> None:
        """A search other than a grid starts with those of the parameters in `first` that its space allows."""
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self._space = space
        self._batch = _BATCH
        self._asked: list[optuna.Trial] = []
        self.left = trials
        sampler: optuna.samplers.BaseSampler = optuna.samplers.RandomSampler(seed)
        if search == "bayes":
            sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=int(np.clip(trials // 4, 3, 12)))
        elif search == "genetic":
            # At Optuna's own population of 50, a small budget would never breed.
            self._batch = int(np.clip(math.isqrt(trials), 4, 30))
            warnings.filterwarnings("ignore", "BLXAlphaCrossover is experimental")
            crossover = optuna.samplers.nsgaii.BLXAlphaCrossover()
            sampler = optuna.samplers.NSGAIISampler(
                population_size=self._batch, crossover=crossover, mutation_prob=0.1, seed=seed
            )
        self._study = optuna.create_study(sampler=sampler)
        if search == "grid":
            points = _grid(space, trials)
            self.left = len(points)
            for point in points:
                self._study.enqueue_trial(point)
        elif first:
            self._study.enqueue_trial(_within(space, first))

    def ask(self) -> list[dict[str, Any]]:
        self._asked = [self._study.ask() for _ in range(min(self._batch, self.left))]
        self.left -= len(self._asked)
        return [{name: _draw(trial, name, d) for name, d in self._space.items()} for trial in self._asked]

    def tell(self, losses: Sequence[float]) -> None:
        """A failed trial has an infinite loss, which steers the search away from it."""
        for trial, loss in zip(self._asked, losses, strict=True):
            self._study.tell(trial, loss)


def _is_whole(dimension: Dimension) -> bool:
    return isinstance(dimension.low, int) and isinstance(dimension.high, int)


def _draw(trial: Any, name: str, dimension: Dimension) -> Any:
    if dimension.choices:
        # By position, since Optuna takes no lists as choices.
        return dimension.choices[trial.suggest_categorical(name, range(len(dimension.choices)))]
    suggest = trial.suggest_int if _is_whole(dimension) else trial.suggest_float
    return suggest(name, dimension.low, dimension.high, log=dimension.log)


def _within(space: Mapping[str, Dimension], params: Mapping[str, Any]) -> dict[str, Any]:
    point: dict[str, Any] = {}
    for name, dimension in space.items():
        value = params.get(name)
        if dimension.choices:
            if name in params and value in dimension.choices:
                point[name] = dimension.choices.index(value)
        elif isinstance(value, int | float) and (dimension.low or 0) <= value <= (dimension.high or 0):
            point[name] = round(value) if _is_whole(dimension) else float(value)
    return point


def _levels(dimension: Dimension, count: int) -> list[Any]:
    if dimension.choices:
        return list(range(min(count, len(dimension.choices))))
    spaced = np.geomspace if dimension.log else np.linspace
    ends = float(dimension.low or 0), float(dimension.high or 0)
    # With one or two levels, the ends of a range would be poor guesses.
    values = spaced(*ends, count) if count > 2 else spaced(*ends, 2 * count + 1)[1::2]
    return list(np.unique(values.round().astype(int) if _is_whole(dimension) else values).tolist())


def _grid(space: Mapping[str, Dimension], trials: int) -> list[dict[str, Any]]:
    """The finest full grid within the budget: dimensions gain a level in turn."""
    levels = {name: _levels(dimension, 1) for name, dimension in space.items()}
    for count in range(2, min(trials, 1000) + 1):
        for name, dimension in space.items():
            finer = levels | {name: _levels(dimension, count)}
            if math.prod(map(len, finer.values())) <= trials:
                levels = finer
    return [dict(zip(levels, point, strict=True)) for point in product(*levels.values())]
