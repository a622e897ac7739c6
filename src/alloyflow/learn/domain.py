"""How far a row lies from the rows that a model learned from."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.tree import ExtraTreeRegressor

from alloyflow.learn.distances import distance_factors
from alloyflow.learn.estimators import working_unit
from alloyflow.learn.preparation import Fold
from alloyflow.learn.scores import alloy_weights, weighted_quantile

_NEIGHBOURS = 3
_MOST_REFERENCE_ROWS = 3000
# Distances held at once: few enough to stay in the processor's cache.
_BATCH = 100_000
# The share of an input's measured range by which a row may leave it.
_RANGE_MARGIN = 0.25
# In wt%, 1 ppm: ten of boron already change a steel.
_NEXT_TO_NOTHING = 1e-4
_SHARE_INSIDE = 0.9


@dataclass(frozen=True)
class Nearness:
    distance: np.ndarray
    """To the nearest training rows, with each input counting by how much it bears on the target."""
    overreach: np.ndarray
    """How far the worst input leaves its measured range, in margins."""

    def remoteness(self, edge: float) -> np.ndarray:
        return np.maximum(self.distance / edge, self.overreach)


def domain_edge(distance: np.ndarray, alloy: np.ndarray) -> float:
    """The distance within which most held-out alloys lay, so that the scores speak for a row inside it."""
    return max(float(weighted_quantile(distance, alloy_weights(alloy), _SHARE_INSIDE)), 1e-6)


@dataclass(frozen=True)
class Domain:
    columns: np.ndarray
    centre: np.ndarray
    stretch: np.ndarray
    reference: np.ndarray
    low: np.ndarray
    high: np.ndarray
    margin: np.ndarray

    @classmethod
    def of(cls, fold: Fold) -> Self:
        rng = np.random.default_rng(fold.setup.seed)
        low, high = np.nanmin(fold.train, axis=0), np.nanmax(fold.train, axis=0)
        kinds = np.array([feature.kind for feature in fold.features])
        # Inputs that selectors or descriptors hide from the model count too. Two very different alloys can
        # share a few descriptors, and an optimizer would find them.
        columns = np.union1d(fold.offered, np.flatnonzero((kinds == "number") & (high > low)))
        values = fold.train[:, columns]
        centre, deviation = np.nanmean(values, axis=0), np.nanstd(values, axis=0)
        deviation = np.where(deviation > 0, deviation, 1.0)
        standard = np.nan_to_num((values - centre) / deviation)
        weight = np.sqrt(_relevance(standard, fold, rng))
        reference = np.unique(standard, axis=0) * weight
        reference = reference[rng.permutation(len(reference))[:_MOST_REFERENCE_ROWS]]

        # An input that never varied says nothing about another value, rounding aside.
        rounding = np.where(high == 0, _NEXT_TO_NOTHING, 0.02 * np.abs(high))
        margin = np.where(high > low, _RANGE_MARGIN * (high - low), rounding)
        margin[np.setdiff1d(np.flatnonzero(kinds == "descriptor"), columns)] = np.inf
        return cls(columns, centre, weight / deviation, reference, low, high, margin)

    def nearness(self, features: np.ndarray) -> Nearness:
        beyond = np.nan_to_num(np.maximum(self.low - features, features - self.high)).clip(0)
        overreach = (beyond / self.margin).max(axis=1)
        if not len(self.columns):
            return Nearness(np.zeros(len(features)), overreach)
        points = np.nan_to_num((features[:, self.columns] - self.centre) * self.stretch)
        return Nearness(_distance_to_nearest(points, self.reference), overreach)


def _distance_to_nearest(points: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """The mean over a few neighbours. A matrix product finds them quickly, but too roughly to measure them."""
    left, right = distance_factors(points, reference)
    count, step = min(_NEIGHBOURS, len(reference)), max(8, _BATCH // len(reference))
    nearest = np.empty((count, len(points)), dtype=int)
    for start in range(0, len(points), step):
        squares = left[start : start + step] @ right
        for found in nearest[:, start : start + step]:
            found[:] = squares.argmin(axis=1)
            squares[np.arange(len(squares)), found] = np.inf
    return np.sort([np.linalg.norm(points - reference[rows], axis=1) for rows in nearest], axis=0).mean(
        axis=0
    )


def held_out_nearness(fold: Fold) -> Nearness:
    return Domain.of(fold).nearness(fold.held_out)


def _relevance(standard: np.ndarray, fold: Fold, rng: np.random.Generator) -> np.ndarray:
    """Weights that sum to 1. None is 0, since few alloys cannot show that an input does nothing."""
    if standard.shape[1] < 2:
        return np.ones(standard.shape[1])
    sample = rng.permutation(len(standard))[:500]
    inputs = standard[sample].astype(np.float32)
    target = (np.log(fold.measured) if fold.setup.log else fold.measured)[sample]
    target = target / working_unit(target)
    # Trees this small cost less than the forest's bookkeeping around them.
    trees = [ExtraTreeRegressor(min_samples_leaf=2, random_state=fold.setup.seed + i) for i in range(6)]
    importance = np.mean(
        [tree.fit(inputs, target, check_input=False).feature_importances_ for tree in trees], 0
    )
    relevance = np.sqrt(importance) + 0.1 / np.sqrt(len(importance))
    return np.asarray(relevance / relevance.sum())
