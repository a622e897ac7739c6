"""The covariance of the Gaussian process, and its marginal likelihood with an analytic gradient.

Inputs arrive on the unit range. Each is bent by asinh(bend · u), which is straight for a small bend and a
logarithm for a large one, and then stretched by the inverse of its length scale. That gives a `position`,
and the kernel depends on the distance between positions.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack

from alloyflow.learn.distances import distance_factors

# The prior variance of the constant term, for a target of unit variance.
LEVEL_VARIANCE = 0.3

# Each takes squared distances s, which it overwrites, and gives the correlation k. With `slope` it also
# gives −2 dk/ds.
Kernel = Callable[[np.ndarray, bool], tuple[np.ndarray, np.ndarray | None]]


def _rbf(squared: np.ndarray, slope: bool) -> tuple[np.ndarray, np.ndarray | None]:
    squared *= -0.5
    correlation = np.exp(squared, out=squared)
    return correlation, correlation.copy() if slope else None


def _matern32(squared: np.ndarray, slope: bool) -> tuple[np.ndarray, np.ndarray | None]:
    r, decay = _radius_and_decay(squared, 3.0)
    r += 1
    r *= decay
    return r, 3 * decay if slope else None


def _matern52(squared: np.ndarray, slope: bool) -> tuple[np.ndarray, np.ndarray | None]:
    r, decay = _radius_and_decay(squared, 5.0)
    return (1 + r * (1 + r / 3)) * decay, 5 / 3 * (1 + r) * decay if slope else None


def _radius_and_decay(squared: np.ndarray, factor: float) -> tuple[np.ndarray, np.ndarray]:
    squared *= factor
    r = np.sqrt(np.abs(squared, out=squared), out=squared)  # rounding can leave a zero distance negative
    decay = np.negative(r)
    return r, np.exp(decay, out=decay)


KERNELS: dict[str, Kernel] = {"matern32": _matern32, "matern52": _matern52, "rbf": _rbf}


def positions(unit: np.ndarray, stretch: np.ndarray, bend: np.ndarray) -> np.ndarray:
    return stretch * (np.arcsinh(unit * bend) / np.arcsinh(bend) - 0.5)


@dataclass(frozen=True)
class Covariance:
    """One setting of the hyperparameters. The last four are variances."""

    kernel: str
    stretch: np.ndarray
    bend: np.ndarray
    signal: float
    trend: float
    alloy: float
    noise: float

    @classmethod
    def from_vector(cls, kernel: str, values: np.ndarray) -> "Covariance":
        """From the hyperparameters in the order of the fields, which is also the order of the gradient."""
        stretch, bend = np.split(values[:-4], 2)
        return cls(kernel, stretch, bend, *map(float, values[-4:]))

    def between(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Of the noise-free property at two sets of positions."""
        return self._scaled(KERNELS[self.kernel](np.matmul(*distance_factors(a, b)), False)[0], a, b)

    def variance(self, z: np.ndarray) -> np.ndarray:
        """The diagonal of `between(z, z)`."""
        return self.signal + LEVEL_VARIANCE + self.trend * np.einsum("ij,ij->i", z, z)

    def _scaled(self, correlation: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        covariance = self.signal * correlation
        covariance += LEVEL_VARIANCE
        if self.trend:
            covariance += self.trend * a @ b.T
        return covariance

    def likelihood(
        self, unit: np.ndarray, y: np.ndarray, alloy: np.ndarray, extra_noise: np.ndarray
    ) -> "Likelihood":
        """The evidence from these rows, where `extra_noise` is a further variance for each."""
        z = positions(unit, self.stretch, self.bend)
        correlation, slope = KERNELS[self.kernel](np.matmul(*distance_factors(z, z)), True)
        same_alloy = np.flatnonzero(alloy[:, None] == alloy)
        matrix = self._scaled(correlation, z, z)
        matrix.ravel()[same_alloy] += self.alloy
        matrix.ravel()[:: len(y) + 1] += self.noise + extra_noise

        # The transpose of a symmetric matrix is the same matrix in LAPACK's memory order.
        factor = cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)
        weights = cho_solve((factor, True), y, check_finite=False)
        value = -0.5 * y @ weights - np.log(factor.diagonal()).sum() - 0.5 * len(y) * np.log(2 * np.pi)
        half_inverse = lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
        precision = half_inverse.diagonal().copy()

        # Twice the derivative by the matrix. Chaining it through the positions, which are only rows × inputs,
        # avoids a rows × rows × inputs array.
        pull = np.outer(weights, weights)
        pull -= half_inverse
        pull -= half_inverse.T
        pull.ravel()[:: len(y) + 1] += precision
        slope *= pull
        along_trend = self.trend * (pull @ z) if self.trend else np.zeros_like(z)
        by_position = self.signal * (slope @ z - slope.sum(axis=1)[:, None] * z) + along_trend
        by_variances = [
            self.signal * np.vdot(pull, correlation),
            np.vdot(along_trend, z),
            self.alloy * pull.ravel()[same_alloy].sum(),
            self.noise * pull.trace(),
        ]
        gradient = np.concatenate(
            [
                (by_position * z).sum(axis=0),
                (by_position * self._position_by_bend(unit)).sum(axis=0),
                0.5 * np.array(by_variances),
            ]
        )
        return Likelihood(float(value), gradient, weights / precision, 1 / precision - extra_noise)

    def _position_by_bend(self, unit: np.ndarray) -> np.ndarray:
        bent, top = unit * self.bend, np.arcsinh(self.bend)
        top_slope = self.bend / np.sqrt(1 + self.bend**2)
        return self.stretch / top * (bent / np.sqrt(1 + bent**2) - np.arcsinh(bent) * top_slope / top)


@dataclass(frozen=True)
class Likelihood:
    """The log marginal likelihood, and its gradient by the logarithms of the hyperparameters.

    `miss` is each row's error when predicted from the other rows, and `expected` the variance that this
    error should have without the row's extra noise.
    """

    value: float
    gradient: np.ndarray
    miss: np.ndarray
    expected: np.ndarray
