"""Expected improvement on the measured alloys, for one objective or several."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from alloyflow.design.appraisal import DRAWS, Appraisal
from alloyflow.design.goals import Goals
from alloyflow.design.hypervolume import rays, reach
from alloyflow.design.optimizers import optimizer_kind
from alloyflow.design.problem import Problem
from alloyflow.design.spec import OptimizerSpec

_RAYS = 32
_DRAWS_ALONG_RAYS = 128
# Where no draw improves on the best, the designs that come closest still lead.
_TIE_BREAK = 1e-9


@dataclass(frozen=True)
class Improvement:
    """The hypervolume that an experiment is expected to add, counting a draw that misses a limit as nothing.

    With one objective, that is the expected improvement in its own unit.
    """

    goals: Goals
    gains: Callable[
        [np.ndarray], np.ndarray
    ]  # from the objectives' values to the lead over a reference point
    directions: np.ndarray
    best: np.ndarray  # the farthest reach so far along each direction

    @classmethod
    def over_measured(cls, problem: Problem, optimizer: OptimizerSpec, start: np.ndarray) -> "Improvement":
        goals, measured = problem.goals, problem.measured
        yardstick = problem.yardstick(start)
        utility = problem.utility(optimizer, yardstick)
        count = len(goals.objectives)
        joins = count > 1 and optimizer_kind(optimizer, count) == "utility"
        span = np.where(np.ptp(yardstick, axis=0) > 0, np.ptp(yardstick, axis=0), 1.0)
        reference = yardstick.max(axis=0) + 0.1 * span

        def gains(values: np.ndarray) -> np.ndarray:
            losses = goals.losses(values)
            lead = utility(losses)[..., None] if joins else (reference - losses) / (span if count > 1 else 1)
            return np.nan_to_num(lead)

        directions = np.ones((1, 1)) if joins or count == 1 else rays(count, _RAYS)
        known = gains(measured.values[measured.complete & measured.meets_limits])
        return cls(goals, gains, directions, reach(known, directions).max(axis=0, initial=0))

    def expected(self, appraisal: Appraisal) -> np.ndarray:
        if not self.goals.formulas:
            return appraisal.values[:, 0]
        draws = DRAWS if len(self.directions) == 1 else _DRAWS_ALONG_RAYS
        values = self.goals.values(appraisal.draw(self.goals.terms(*self.goals.formulas)))
        volumes = reach(self.gains(values[:draws] if values.ndim == 3 else values[None]), self.directions)
        added = (np.maximum(volumes - self.best, 0) + _TIE_BREAK * volumes).mean(axis=2)
        return np.asarray((added * appraisal.meets_all()[:draws]).mean(axis=0))

    def after(self, values: np.ndarray) -> "Improvement":
        """As if an experiment had come out as predicted, so that the next one looks elsewhere."""
        return replace(self, best=np.maximum(self.best, reach(self.gains(values), self.directions)))
