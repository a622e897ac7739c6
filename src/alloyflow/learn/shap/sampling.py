"""SHAP values for any model, from its predictions alone.

A walk turns a background row into the explained row, one input at a time in a random order, and credits each
input with the change that it makes. Every background row starts as many walks, so the values add up exactly.
"""

from collections.abc import Callable, Iterator
from math import comb

import numpy as np

from alloyflow.learn.shap.subsets import subsets

Predict = Callable[[np.ndarray], np.ndarray]

# What to spend on one explained row. A wide table may take twice this, to walk from more of the background.
_PREDICTIONS_PER_ROW = 1000
# With so few inputs that every subset can be tried within this many predictions, the values are exact.
_MOST_FOR_EXACT = 3200
_CELLS_PER_CALL = 2_000_000


def sampled_values(
    predict: Predict, X: np.ndarray, background: np.ndarray, seed: int
) -> tuple[np.ndarray, float]:
    def flat(rows: np.ndarray) -> np.ndarray:
        return np.ravel(predict(rows)).astype(float)

    at_background = flat(background)
    used = np.flatnonzero(np.isfinite(at_background))
    if not len(used):
        return np.full(X.shape, np.nan), np.nan
    used = used[spread_out(at_background[used], 2 * _PREDICTIONS_PER_ROW // X.shape[1])]
    background, at_background = background[used], at_background[used]
    base = float(at_background.mean())
    if 2 ** X.shape[1] * len(background) <= _MOST_FOR_EXACT:
        values = _over_all_subsets(flat, X, background)
        if np.isfinite(values).all():
            return values, base
    return _over_walks(flat, X, background, at_background, np.random.default_rng(seed)), base


def spread_out(predictions: np.ndarray, most: int) -> np.ndarray:
    """The positions of at most this many background rows, though of ten at least, from low to high evenly."""
    count = min(len(predictions), max(most, 10))
    middles = (np.arange(count) + 0.5) * len(predictions) / count
    return np.sort(np.argsort(predictions, kind="stable")[middles.astype(int)])


def _over_all_subsets(predict: Predict, X: np.ndarray, background: np.ndarray) -> np.ndarray:
    inputs = X.shape[1]
    present = subsets(inputs)
    # The weight of joining a subset of each size. The last entry serves the two cases that cannot occur.
    weight = np.array([1 / (inputs * comb(inputs - 1, size)) for size in range(inputs)] + [0.0])
    size = present.sum(axis=1, keepdims=True)
    credit = np.where(present, weight[size - 1], -weight[size])
    values = []
    for rows in _batches(X, present.size * len(background)):
        mixed = np.where(present[:, None], rows[:, None, None], background)
        values.append(predict(mixed.reshape(-1, inputs)).reshape(mixed.shape[:3]).mean(axis=2) @ credit)
    return np.concatenate(values)


def _over_walks(
    predict: Predict,
    X: np.ndarray,
    background: np.ndarray,
    at_background: np.ndarray,
    random: np.random.Generator,
) -> np.ndarray:
    inputs = X.shape[1]
    repeats = max(1, _PREDICTIONS_PER_ROW // background.size)
    repeats += repeats % 2 if repeats > 1 else 0
    starts, at_start = np.repeat(background, repeats, axis=0), np.repeat(at_background, repeats)
    values = []
    for rows in _batches(X, starts.size * inputs):
        # turn[row, walk, input] is the step at which the input changes. Every second walk runs the one before
        # it backwards, which cancels the error from pairs of inputs that act together.
        turn = random.permuted(np.broadcast_to(np.arange(inputs), (len(rows), *starts.shape)), axis=2)
        turn[:, 1::2] = inputs - 1 - turn[:, :-1:2]
        # Alloys have many inputs in common, and a step that changes nothing needs no prediction.
        differs = (rows[:, None] != starts) & ~(np.isnan(rows)[:, None] & np.isnan(starts))
        needed = np.take_along_axis(differs, np.argsort(turn, axis=2), axis=2)
        row, walk, step = np.nonzero(needed)
        path = np.full((len(rows), len(starts), inputs + 1), np.nan)
        path[:, :, 0] = at_start
        if len(row):
            mixed = np.where(turn[row, walk] <= step[:, None], rows[row], starts[walk])
            path[row, walk, step + 1] = predict(mixed)
        values.append(np.take_along_axis(np.diff(_carried_on(path)), turn, axis=2).mean(axis=1))
    return np.concatenate(values)


def _carried_on(path: np.ndarray) -> np.ndarray:
    """Steps with no prediction keep the last one. An equation can be undefined for a mix of two alloys."""
    known = np.where(np.isfinite(path), np.arange(path.shape[2]), 0)
    return np.take_along_axis(path, np.maximum.accumulate(known, axis=2), axis=2)


def _batches(X: np.ndarray, cells_per_row: int) -> Iterator[np.ndarray]:
    step = max(1, _CELLS_PER_CALL // cells_per_row)
    return (X[start : start + step] for start in range(0, len(X), step))
