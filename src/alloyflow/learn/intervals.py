"""Conformal prediction intervals, calibrated on inner folds with each alloy weighing the same."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from alloyflow.learn.scores import alloy_weights, weighted_quantile
from alloyflow.schema import Spec

COVERAGE = 0.9
# A conformal interval needs n / (n + 1) >= COVERAGE.
FEWEST_ALLOYS = 9

_LEVELS = np.concatenate([np.arange(100) / 100, [0.995, 0.999, 0.9999]])
# How fast an interval may widen per typical distance, and per typical disagreement among members.
# The first never reaches 0: the inner folds hold too few remote rows to prove that distance is harmless.
_PER_DISTANCE = (0.15, 0.3, 0.6, 1.2)
_PER_DISAGREEMENT = (0.0, 0.3, 0.6, 1.2)
_POWERS = (0.0, 0.5, 1.0)


@dataclass(frozen=True)
class Guess:
    """Point predictions, with the two signs of how far to trust each."""

    predicted: np.ndarray
    distance: np.ndarray
    disagreement: np.ndarray


class Spread(Spec):
    """How the size of an error varies from row to row. On a log scale it is that of the error's logarithm."""

    log: bool
    per_distance: float = 0.0
    per_disagreement: float = 0.0
    power: float = 0.0
    """Errors grow as the prediction to this power ..."""
    smallest: float = 1.0
    """... down to the smallest measured value."""

    def size(self, guess: Guess) -> np.ndarray:
        return np.maximum(guess.predicted, self.smallest) ** self.power

    def disagreement(self, guess: Guess) -> np.ndarray:
        return guess.disagreement / (guess.predicted if self.log else self.size(guess))

    def at(self, guess: Guess) -> np.ndarray:
        doubt = 1 + self.per_distance * guess.distance + self.per_disagreement * self.disagreement(guess)
        return doubt * self.size(guess)


class Calibration(Spec):
    """An error is the spread times a score, whose quantiles at `levels` are `scores`."""

    spread: Spread
    levels: tuple[float, ...]
    scores: tuple[float, ...]


def _spreads(guess: Guess, measured: np.ndarray, weights: np.ndarray, log: bool) -> Iterator[Spread]:
    def per_typical(values: np.ndarray) -> float:
        typical = float(weights @ values)
        return 1 / typical if typical > 1e-12 else 0.0

    distance_unit = per_typical(guess.distance) or 1.0
    is_amount = not log and measured.min() > 0
    for power in _POWERS if is_amount else (0.0,):
        sized = Spread(log=log, power=power, smallest=measured.min() if is_amount else 1.0)
        disagreement_unit = per_typical(sized.disagreement(guess))
        for a, b in product(_PER_DISTANCE, _PER_DISAGREEMENT):
            yield sized.model_copy(
                update={"per_distance": a * distance_unit, "per_disagreement": b * disagreement_unit}
            )


def calibrate(guess: Guess, measured: np.ndarray, alloy: np.ndarray, *, log: bool) -> Calibration | None:
    """Calibrates on out-of-fold guesses. None where there are too few alloys."""
    n_alloys = len(np.unique(alloy))
    if n_alloys < FEWEST_ALLOYS:
        return None
    weights = alloy_weights(alloy)
    errors = np.abs(np.log(measured / guess.predicted) if log else measured - guess.predicted)

    def laplace_loss(spread: Spread) -> float:
        sizes = spread.at(guess)
        return float(np.log(weights @ (errors / sizes) + 1e-300) + weights @ np.log(sizes))

    spread = min(_spreads(guess, measured, weights, log), key=laplace_loss)
    scores = errors / spread.at(guess)

    # The new alloy is one of n + 1, so n alloys vouch for a coverage of n / (n + 1) at most.
    # An exponential tail continues the scores beyond it.
    reach = n_alloys / (n_alloys + 1)
    quantiles = weighted_quantile(scores, weights, np.minimum(_LEVELS / reach, 1))
    quantiles[0] = 0.0
    tail = float(weights @ scores) * np.maximum(np.log((1 - reach) / (1 - _LEVELS)), 0)
    return Calibration(
        spread=spread,
        levels=tuple(_LEVELS.tolist()),
        scores=tuple((quantiles + tail).tolist()),
    )


@dataclass(frozen=True)
class Forecast:
    """Predictions for some rows with their calibrated distribution, in the target's own unit.

    Without a calibration, quantiles and chances are NaN.
    """

    guess: Guess
    remoteness: np.ndarray
    """0 on a measured row, 1 at the edge of the data, and growing smoothly beyond."""
    calibration: Calibration | None
    signed: bool
    """False for a property that cannot be negative."""

    @property
    def predicted(self) -> np.ndarray:
        return self.guess.predicted

    @property
    def in_domain(self) -> np.ndarray:
        return self.remoteness <= 1

    def quantile(self, level: float | np.ndarray) -> np.ndarray:
        """The value that a measurement stays under with this chance. Levels broadcast against the rows."""
        centred = 2 * np.asarray(level) - 1
        if self.calibration is None:
            return self.predicted * centred * np.nan
        score = np.interp(np.abs(centred), self.calibration.levels, self.calibration.scores)
        error = np.sign(centred) * score * self.calibration.spread.at(self.guess)
        if self.calibration.spread.log:
            return self.predicted * np.exp(np.minimum(error, 300))
        bound = self.predicted + error
        return bound if self.signed else np.maximum(bound, np.minimum(self.predicted, 0))

    def columns(self) -> dict[str, np.ndarray]:
        """`predicted`, the 90% interval as `lower` and `upper`, and `in_domain`."""
        return {
            "predicted": self.predicted,
            "lower": self.quantile((1 - COVERAGE) / 2),
            "upper": self.quantile((1 + COVERAGE) / 2),
            "in_domain": self.in_domain,
        }
