"""Distances between rows, by a matrix product."""

import numpy as np


def distance_factors(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two matrices whose product is the squared distance from every row of `a` to every row of `b`."""
    left = np.column_stack([a, np.einsum("ij,ij->i", a, a), np.ones(len(a))])
    right = np.column_stack([-2 * b, np.ones(len(b)), np.einsum("ij,ij->i", b, b)])
    return left, np.ascontiguousarray(right.T)
