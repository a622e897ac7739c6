"""A Gaussian process for tables of alloys."""

from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from alloyflow.learn.distances import distance_factors
from alloyflow.learn.models.gaussian_process_covariance import (
    KERNELS,
    LEVEL_VARIANCE,
    positions,
)
from alloyflow.learn.models.gaussian_process_fit import (
    MOST_EXACT_ROWS,
    choose_centres,
    exact_weights,
    learn_covariance,
    sparse_weights,
)

# Kernel values worked out at once in `predict`: few enough to stay in the processor's cache.
_BATCH = 32_000


class GaussianProcess(RegressorMixin, BaseEstimator):
    """Learns a length scale for each input, and how far to bend that input towards its logarithm.

    Inputs and target need no scaling. Rows with the same `groups` label share part of their error, as the
    tests of one heat do, so that many rows of one alloy do not count as many alloys.

    kernel: `matern32`, `matern52` or `rbf`, from rough to smooth.
    trend: add a linear term, which carries on beyond the data where the kernel alone levels off.
    alpha: the least noise, as a share of the target's variance. The rest of the noise is learned.
    robust: give little weight to a row that the other rows contradict.
    steps: of the search for hyperparameters; more are taken on tables of several hundred rows.
    """

    _parameter_constraints: ClassVar = {
        "kernel": [StrOptions(set(KERNELS))],
        "trend": ["boolean"],
        "alpha": [Interval(Real, 0, None, closed="left")],
        "robust": ["boolean"],
        "steps": [Interval(Integral, 1, None, closed="left")],
    }

    def __init__(
        self,
        kernel: str = "matern32",
        trend: bool = False,
        alpha: float = 1e-4,
        robust: bool = True,
        steps: int = 30,
        random_state: Any = 0,
    ) -> None:
        self.kernel = kernel
        self.trend = trend
        self.alpha = alpha
        self.robust = robust
        self.steps = steps
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        self._validate_params()
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        check_consistent_length(y, groups)
        alloy = np.arange(len(y)) if groups is None else np.unique(groups, return_inverse=True)[1]
        random = check_random_state(self.random_state)

        self.low_, span = X.min(axis=0), np.ptp(X, axis=0)
        self.span_ = np.where(span > 0, span, 1.0)
        level, scale = _level_and_scale(y.astype(np.float64))
        unit, y = (X - self.low_) / self.span_, (y - level) / scale
        covariance, extra_noise = learn_covariance(
            unit,
            y,
            alloy,
            kernel=self.kernel,
            trend=self.trend,
            robust=self.robust,
            floor=max(self.alpha, 1e-8),
            steps=self.steps,
            random=random,
        )
        self.stretch_, self.bend_ = covariance.stretch, covariance.bend

        z, noise = self.position(X), covariance.noise + extra_noise
        if len(y) <= MOST_EXACT_ROWS:
            self.centres_, weights = z, exact_weights(covariance, z, y, alloy, noise)
        else:
            self.centres_ = choose_centres(z, random)
            weights = sparse_weights(covariance, self.centres_, z, y, alloy, noise)
        self.weights_ = scale * covariance.signal * weights
        self.slopes_ = scale * covariance.trend * weights @ self.centres_
        self.intercept_ = float(level + scale * LEVEL_VARIANCE * weights.sum())
        # Standard deviations, in the target's unit.
        self.noise_ = float(scale * np.sqrt(noise.min()))
        self.alloy_noise_ = float(scale * np.sqrt(covariance.alloy))
        return self

    def predict(self, X: Any, *, precision: type[np.floating] = np.float64) -> np.ndarray:
        """In single `precision` it is several times as fast, and good to about four digits."""
        check_is_fitted(self)
        z = self.position(validate_data(self, X, dtype=np.float64, reset=False))
        prediction = self.intercept_ + z @ self.slopes_
        kernel, rows = KERNELS[self.kernel], max(8, _BATCH // len(self.centres_))
        left, right = (factor.astype(precision, copy=False) for factor in distance_factors(z, self.centres_))
        weights = self.weights_.astype(precision, copy=False)
        for start in range(0, len(z), rows):
            correlation, _ = kernel(left[start : start + rows] @ right, False)
            prediction[start : start + rows] += correlation @ weights
        return prediction

    def position(self, X: np.ndarray) -> np.ndarray:
        """The rows in the space of `centres_`, where every length scale is 1."""
        return positions((X - self.low_) / self.span_, self.stretch_, self.bend_)


def _level_and_scale(y: np.ndarray) -> tuple[float, float]:
    """The mean and standard deviation, with a misplaced decimal point or two kept from setting them."""
    low, high = np.quantile(y, [0.1, 0.9])
    tame = np.clip(y, 2 * low - high, 2 * high - low) if high > low else y
    return float(tame.mean()), float(tame.std()) or 1.0
