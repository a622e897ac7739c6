"""Exact SHAP values for a weighted sum of RBF kernels.

A kernel is a product of one factor per input: `own` where the explained row gives the input, and `other`
where a background row does. Multiplied out over a chunk of inputs at a time, the sum over all subsets is a
matrix product, which is many times as fast as going subset by subset.

A subset of k among n inputs counts for each input that it holds, and against each of the rest. Adding the
latter weight to both shifts every input's value alike, and leaves one weight, B(k, n − k), for those that it
holds. The shift is found again at the end, since the values must add up.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import beta

from alloyflow.learn.shap.quadrature import Quadrature, chances_and_weights
from alloyflow.learn.shap.subsets import subsets

# Two halves cost 2^inputs, so past this many inputs small chunks are the quicker.
_MOST_IN_HALVES = 15
_INPUTS_PER_CHUNK = 3
# Numbers held at once: few enough to stay in the processor's cache.
_BATCH = 120_000
# A factor below exp(−40) is as good as zero, and this floor keeps a division by it possible.
_LEAST_LOG = -40.0
_TOLERANCE = 1e-11


def rbf_values(X: np.ndarray, background: np.ndarray, centres: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For the model that sums weight · exp(−|x − centre|² / 2)."""
    if X.shape[1] <= _MOST_IN_HALVES:
        return _in_halves(X, background, centres, weights)
    return _in_chunks(X, background, centres, weights, _enough_points(X, background, centres))


def _enough_points(X: np.ndarray, background: np.ndarray, centres: np.ndarray) -> Quadrature:
    """Most factors are near 1, so far fewer points do than the degree asks for. A few rows show how many."""
    apart = np.argsort(((X - background.mean(axis=0)) ** 2).sum(axis=1))
    rows = X[apart[np.linspace(0, len(X) - 1, 4).astype(int)]]
    some = np.vstack([centres[:4], rows])
    exact = chances_and_weights(X.shape[1])
    expected = _in_chunks(rows, background, some, np.ones(len(some)), exact)
    for points in range(4, len(exact[0]), 2):
        fewer = chances_and_weights(2 * points)
        error = _in_chunks(rows, background, some, np.ones(len(some)), fewer) - expected
        if np.abs(error).max() <= _TOLERANCE * np.abs(expected).max():
            return fewer
    return exact


def _shifted(values: np.ndarray, gain: np.ndarray) -> np.ndarray:
    return values + ((gain - values.sum(axis=1)) / values.shape[1])[:, None]


def _in_halves(X: np.ndarray, background: np.ndarray, centres: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The background is summed first."""
    inputs = X.shape[1]
    halves = slice(0, inputs // 2), slice(inputs // 2, inputs)
    present = subsets(inputs // 2), subsets(inputs - inputs // 2)
    held = np.add.outer(present[0].sum(axis=1), present[1].sum(axis=1))
    worth = np.where((held > 0) & (held < inputs), beta(held, inputs - held), 0.0)

    shares, gain = [np.zeros((len(each), len(X))) for each in present], np.zeros(len(X))
    for batch in _batches(len(centres), len(present[1]) * max(len(X), len(background))):
        own, other = ([_products(rows[:, h], centres[batch, h]) for h in halves] for rows in (X, background))
        # In reverse order, each subset stands where its complement did.
        means = (other[0] @ other[1].transpose(0, 2, 1))[:, ::-1, ::-1] / len(background)
        gain += weights[batch] @ (own[0][:, -1] * own[1][:, -1] - means[:, :1, 0])
        means = means * worth * weights[batch, None, None]
        shares[0] += np.einsum("csr,csr->sr", own[0], means @ own[1])
        shares[1] += np.einsum("csr,csr->sr", own[1], means.transpose(0, 2, 1) @ own[0])
    return _shifted(np.hstack([share.T @ each for share, each in zip(shares, present, strict=True)]), gain)


def _in_chunks(
    X: np.ndarray, background: np.ndarray, centres: np.ndarray, weights: np.ndarray, quadrature: Quadrature
) -> np.ndarray:
    """With each input present by chance t, a factor's mean is t · own + (1 − t) · other."""
    inputs, size = X.shape[1], _INPUTS_PER_CHUNK
    present = subsets(size)
    t, w = quadrature
    held = present.sum(axis=1)[:, None]
    chance = t**held * (1 - t) ** (size - held)
    along = np.repeat(w / (t * (1 - t)), len(background)) / len(background)
    # Constant inputs, which change nothing, fill the last chunk.
    X, background, centres = (
        np.pad(rows, ((0, 0), (0, -inputs % size))) for rows in (X, background, centres)
    )
    chunks = X.shape[1] // size

    shares, gain = np.zeros((chunks, 2**size, len(X))), np.zeros(len(X))
    for centre, weight in zip(centres, weights, strict=True):
        own, other = (_of_factors((rows - centre).T.reshape(chunks, size, -1)) for rows in (X, background))
        gain += weight * (own[:, -1].prod(axis=0) - other[:, -1].prod(axis=0).mean())
        mixed = (chance[:, :, None] * other[:, ::-1, None]).reshape(chunks, 2**size, -1)
        back = mixed * (weight * along)
        for rows in _batches(len(X), chunks * len(along), least=16):
            means = own[:, :, rows].transpose(0, 2, 1) @ mixed
            rest = np.divide(means.prod(axis=0), means, out=means)
            shares[:, :, rows] += own[:, :, rows] * (back @ rest.transpose(0, 2, 1))
    return _shifted((present.T @ shares).reshape(-1, len(X))[:inputs].T, gain)


def _products(rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Centre × subset × row."""
    return _of_factors(np.ascontiguousarray(rows.T) - centres[:, :, None])


def _of_factors(offsets: np.ndarray) -> np.ndarray:
    """The product of the kernel's factors over each subset of the places, which run along the middle axis."""
    factors = np.exp(np.maximum(-0.5 * offsets**2, _LEAST_LOG))
    products = np.empty((len(offsets), 2 ** offsets.shape[1], offsets.shape[2]))
    products[:, 0] = 1
    for place in range(offsets.shape[1]):
        known = 2**place
        np.multiply(products[:, :known], factors[:, place, None], out=products[:, known : 2 * known])
    return products


def _batches(count: int, numbers_each: int, least: int = 1) -> Iterator[slice]:
    step = max(least, _BATCH // numbers_each)
    return (slice(start, start + step) for start in range(0, count, step))
