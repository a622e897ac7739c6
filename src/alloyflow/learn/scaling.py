"""Brings inputs to a common scale, and finds the inputs and targets that act by their logarithm."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from alloyflow.learn.preparation import Fold


@dataclass(frozen=True)
class Scaling:
    """Each column is squeezed logarithmically above its `knee` (0 for none), shifted and scaled."""

    knee: np.ndarray
    shift: np.ndarray
    scale: np.ndarray

    @classmethod
    def learn(cls, values: np.ndarray, how: str, knee: np.ndarray) -> Self:
        zeros, ones = np.zeros(values.shape[1]), np.ones(values.shape[1])
        values = cls(knee, zeros, ones).apply(values)
        if how == "standard":
            shift, scale = np.nanmean(values, axis=0), np.nanstd(values, axis=0)
        elif how == "minmax":
            shift = np.nanmin(values, axis=0)
            scale = np.nanmax(values, axis=0) - shift
        else:
            shift, scale = zeros, ones
        return cls(knee, shift, np.where(scale > 0, scale, 1.0))

    def apply(self, values: np.ndarray) -> np.ndarray:
        if self.knee.any():
            values = np.where(
                self.knee > 0, np.arcsinh(values / np.where(self.knee > 0, self.knee, 1)), values
            )
        return (values - self.shift) / self.scale


def _skew(values: np.ndarray) -> float:
    centred = values - values.mean()
    return float(np.mean(centred**3) / (np.mean(centred**2) ** 1.5 or 1.0))


def is_skewed(fold: Fold) -> bool:
    """Whether the target is positive, has a long upper tail, and is far more symmetric as a logarithm."""
    measured = fold.measured
    return bool(measured.min() > 0 and _skew(measured) > max(1, 2 * abs(_skew(np.log(measured)))))


def knees_of(fold: Fold, columns: np.ndarray) -> np.ndarray:
    """Times, doses and concentrations act by their logarithm. They show it by spanning decades."""
    knees = np.zeros(len(columns))
    for position, column in enumerate(columns):
        values = fold.train[:, column]
        positive = values[values > 0]
        is_element = fold.features[column].source in fold.setup.layout.composition.amounts
        if (
            fold.features[column].kind == "number"
            and not is_element
            and np.nanmin(values) >= 0
            and len(positive)
        ):
            low, high = np.quantile(positive, [0.02, 0.98])
            knees[position] = low if high > 30 * low and _skew(positive) > 1 else 0.0
    return knees
