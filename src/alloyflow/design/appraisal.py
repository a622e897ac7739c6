"""Judging a whole population at once: objectives, the chance of each limit, and nearness to the data."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from alloyflow.design.goals import Goals, Scope, Term
from alloyflow.design.space import Space
from alloyflow.formula import Formula
from alloyflow.learn.intervals import Forecast
from alloyflow.learn.predictor import Predictor

NEAR_DATA = "the design is near the measured alloys"
HAS_VALUE = "every objective has a value"
DRAWS = 512
# The winner's curse. Intervals are calibrated on alloys that nobody picked, but a search picks the design
# on which the model errs most in its favour. So it keeps this many times the margin that the confidence asks.
GUARD = 1.5


@dataclass(frozen=True)
class Appraisal:
    scope: Scope  # with point predictions
    draw: Callable[[Iterable[Term]], Scope]  # with draws × designs from these terms' calibrated distributions
    forecasts: dict[str, Forecast]  # by target, the conditions one after another
    values: np.ndarray  # designs × objectives
    rules: dict[str, np.ndarray]  # how far each rule that needs no model is from holding
    margins: dict[Formula, np.ndarray]  # draws × designs: at most 0 where a limit on a prediction holds
    point_margins: dict[Formula, np.ndarray]  # the same for the point predictions
    remoteness: np.ndarray

    def chance(self, limit: Formula) -> np.ndarray:
        return (self.margins[limit] <= 0).mean(axis=0)

    def meets_all(self) -> np.ndarray:
        """Draws × designs."""
        holds = np.ones((1, len(self.values)), dtype=bool)
        for margin in self.margins.values():
            holds = holds & (margin <= 0)
        return holds


@dataclass(frozen=True)
class Appraiser:
    goals: Goals
    space: Space
    predictors: Mapping[str, Predictor]
    # Where the user has set an input outside the data, nearness is judged with it moved to these bounds.
    pulled_in: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """The predictions that guide the search."""
        goals = self.goals
        everything = tuple((condition, target) for condition in goals.conditions for target in goals.targets)
        return goals.terms(*goals.formulas, *goals.limits, *goals.filters) or everything

    @cached_property
    def uncalibrated(self) -> list[str]:
        targets = dict.fromkeys(target for _, target in self.terms)
        return [target for target in targets if self.predictors[target].blueprint.calibration is None]

    @cached_property
    def _draw_levels(self) -> dict[Term, np.ndarray]:
        """Evenly spread and the same for every design, so a chance depends on the design alone."""
        from scipy.stats import qmc

        points = qmc.Sobol(len(self.terms), rng=0).random(DRAWS)
        levels = (np.floor(points * DRAWS) + 0.5) / DRAWS
        return {term: column[:, None] for term, column in zip(self.terms, levels.T, strict=True)}

    def of_levels(self, levels: np.ndarray, *, all_targets: bool = False) -> Appraisal:
        values = self.space.values(levels)
        return self.of_frame(self.space.frame(values), self.space.violations(values), all_targets=all_targets)

    def of_frame(self, frame: pd.DataFrame, rules: dict[str, np.ndarray], *, all_targets: bool) -> Appraisal:
        """`frame` holds the designs at each condition in turn, so each model is called once."""
        goals = self.goals
        count = len(frame) // len(goals.conditions)
        rows = {name: slice(i * count, (i + 1) * count) for i, name in enumerate(goals.conditions)}
        guiding = list(dict.fromkeys(target for _, target in self.terms))
        targets = goals.targets if all_targets else guiding
        forecasts = {target: self.predictors[target].forecast(frame) for target in targets}
        frames = {name: frame.iloc[part] for name, part in rows.items()}
        points = {(name, t): forecasts[t].predicted[part] for name, part in rows.items() for t in targets}
        scope = Scope(frames, points)

        def draw(terms: Iterable[Term]) -> Scope:
            return Scope(frames, {(c, t): self._draws(forecasts[t], (c, t))[:, rows[c]] for c, t in terms})

        drawn = draw(goals.terms(*goals.uncertain_limits))
        margins = {limit: goals.violation(limit, drawn) for limit in goals.uncertain_limits}
        point_margins = {limit: goals.violation(limit, scope) for limit in goals.uncertain_limits}
        rules = rules | {
            limit.text: goals.violation(limit, scope) for limit in goals.limits if limit not in margins
        }
        if goals.formulas:
            values = goals.values(scope)
        else:
            values = np.all([margin <= 0 for margin in margins.values()], axis=0).mean(axis=0)[:, None]
        rules[HAS_VALUE] = np.isnan(values).any(axis=1).astype(float)

        nearness = forecasts
        if self.pulled_in:
            inside = self._pulled_in(frame)
            nearness = {target: self.predictors[target].forecast(inside) for target in guiding}
        remoteness = np.max([nearness[t].remoteness[rows[c]] for c, t in self.terms], axis=0)
        return Appraisal(scope, draw, forecasts, values, rules, margins, point_margins, remoteness)

    def _pulled_in(self, frame: pd.DataFrame) -> pd.DataFrame:
        frame = frame.assign(**{name: frame[name].clip(*ends) for name, ends in self.pulled_in.items()})
        for total in self.space.totals:
            if total.remainder and total.remainder.name not in self.pulled_in:
                frame[total.remainder.name] = total.rest(
                    {name: frame[name].to_numpy() for name in total.members}
                )
        return self.space.layout.derive(frame)

    def _draws(self, forecast: Forecast, term: Term) -> np.ndarray:
        if forecast.calibration is None:
            return np.broadcast_to(forecast.predicted, (DRAWS, len(forecast.predicted)))
        return forecast.quantile(self._draw_levels[term])


@dataclass(frozen=True)
class Standard:
    """What a design must meet to be feasible."""

    confidence: float | None  # none: limits are met by the point predictions
    farthest: float  # the remoteness allowed
    guarded: bool  # whether the margins are widened by `GUARD`, and the limits must also hold all at once
    scales: Mapping[str, float]  # the spread of each rule's and limit's violation, to compare them

    @classmethod
    def scaled_on(cls, sample: Appraisal, confidence: float | None, farthest: float) -> "Standard":
        spreads = sample.rules | {limit.text: margin for limit, margin in sample.point_margins.items()}
        scales = {
            text: float(np.std(values)) or float(np.abs(values).max()) or 1.0
            for text, values in spreads.items()
        }
        return cls(confidence, farthest, confidence is not None, scales)

    @property
    def strays(self) -> bool:
        """Whether the bounds forced the search beyond the edge of the data."""
        return 1 < self.farthest < np.inf

    def misses(self, appraisal: Appraisal) -> dict[str, np.ndarray]:
        """By rule and limit: 0 where it is met, else how far off."""
        misses = {text: values / self.scales[text] for text, values in appraisal.rules.items()}
        misses[NEAR_DATA] = appraisal.remoteness - self.farthest
        for limit, margin in appraisal.margins.items():
            miss = appraisal.point_margins[limit]
            if self.confidence:
                safety = np.maximum(_at_confidence(margin, self.confidence) - miss, 0)
                miss = miss + safety * (GUARD if self.guarded else 1)
            misses[limit.text] = miss / self.scales[limit.text]
        return {text: np.maximum(values, 0) for text, values in misses.items()}

    def violation(self, appraisal: Appraisal) -> np.ndarray:
        """A design that breaks a rule is always behind one that only misses a limit on a prediction.

        So the nearest miss is an alloy that could be made, and it shows which limit is out of reach.
        """
        misses = self.misses(appraisal)
        uncertain = sum(misses.pop(limit.text) for limit in appraisal.margins)
        if self.confidence and self.guarded and len(appraisal.margins) > 1:
            scaled = [margin / self.scales[limit.text] for limit, margin in appraisal.margins.items()]
            uncertain = uncertain + np.maximum(_at_confidence(np.max(scaled, axis=0), self.confidence), 0)
        remote, broken = misses.pop(NEAR_DATA), sum(misses.values())
        return np.select(
            [broken > 0, remote > 0], [2 + broken + remote / 10, 1 + _squash(remote)], _squash(uncertain)
        )


def _at_confidence(margin: np.ndarray, confidence: float) -> np.ndarray:
    # One draw more than the confidence asks for, so that counting draws never rounds a chance up to it.
    place = int(np.ceil(confidence * DRAWS))
    return np.partition(margin, place, axis=0)[place]


def _squash(miss: np.ndarray | float) -> np.ndarray:
    return np.asarray(miss / (1 + miss))
