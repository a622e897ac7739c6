"""How much of a table is blank, in what patterns, and whether the blanks fall at random."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc

# Little's test reads this much of a larger table, which bounds its time to a few seconds.
_MOST_ROWS, _MOST_COLUMNS = 2000, 50
_FEWEST_KNOWN = 10
_MOST_ROUNDS, _SETTLED = 200, 1e-5
# Amounts that add up to 100 have a direction with no variance. A variance below this, in standard units, is one.
_NO_VARIANCE = 1e-4


@dataclass(frozen=True)
class MissingData:
    """The three shares run from 0 to 1: of cells that are blank, and of rows and columns that have a blank."""

    cell_share: float
    row_share: float
    column_share: float
    by_column: pd.Series
    """The share of blanks in each column, in the table's order."""
    n_patterns: int
    mcar_statistic: float | None = None
    """Little's chi-square. It and the next two are None where there is nothing to test."""
    mcar_degrees: int | None = None
    mcar_p: float | None = None
    """A small value means that the blanks do not fall completely at random."""


def describe_missing(frame: pd.DataFrame) -> MissingData:
    blank = frame.isna()
    gappy = blank.loc[:, blank.any()]
    _, _, counts = _patterns(gappy.to_numpy(bool))
    tested = _testable(frame)
    statistic, degrees = _little(tested) if np.isnan(tested).any() else (0.0, 0)
    return MissingData(
        cell_share=float(blank.to_numpy().sum() / max(1, blank.size)),
        row_share=float(blank.any(axis=1).sum() / max(1, len(blank))),
        column_share=gappy.shape[1] / max(1, blank.shape[1]),
        by_column=blank.mean(),
        n_patterns=len(counts),
        mcar_statistic=statistic if degrees > 0 else None,
        mcar_degrees=degrees if degrees > 0 else None,
        mcar_p=float(chdtrc(degrees, statistic)) if degrees > 0 else None,
    )


def _patterns(blank: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's pattern number; then each pattern's first row and its count of rows."""
    keys = np.array([row.tobytes() for row in np.packbits(blank, axis=1)], dtype=object)
    _, first, numbers, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    return numbers, first, counts


def _testable(frame: pd.DataFrame) -> np.ndarray:
    """Numeric columns in standard units, with no row that is blank throughout."""
    numbers = frame.select_dtypes("number").astype(float)
    if len(numbers) > _MOST_ROWS:
        numbers = numbers.sample(_MOST_ROWS, random_state=0)
    numbers = numbers.loc[:, (numbers.count() >= _FEWEST_KNOWN) & (numbers.max() > numbers.min())]
    values = ((numbers - numbers.mean()) / numbers.std()).to_numpy(float)
    # Of too many columns, keep half with the most blanks and half with the fewest.
    order = np.argsort(np.isnan(values).sum(axis=0), kind="stable")
    values = np.delete(values, order[_MOST_COLUMNS // 2 : -_MOST_COLUMNS // 2], axis=1)
    return values[~np.isnan(values).all(axis=1)]


def _little(values: np.ndarray) -> tuple[float, int]:
    """How far each pattern's means lie from the table's, and the degrees of freedom of that sum."""
    mean, covariance = _normal_fit(values)
    numbers, first, counts = _patterns(np.isnan(values))
    statistic, degrees = 0.0, -int((np.linalg.eigvalsh(covariance) > _NO_VARIANCE).sum())
    for number, (row, count) in enumerate(zip(first, counts, strict=True)):
        known = ~np.isnan(values[row])
        variances, directions = np.linalg.eigh(covariance[np.ix_(known, known)])
        free = variances > _NO_VARIANCE
        offset = (values[numbers == number].mean(axis=0) - mean)[known] @ directions[:, free]
        statistic += float(count * np.sum(offset**2 / variances[free]))
        degrees += int(free.sum())
    return statistic, degrees


def _normal_fit(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The likeliest mean and covariance of normal data with blanks, by expectation–maximisation."""
    blank, (rows, width) = np.isnan(values), values.shape
    # Rows with equally many blanks have matrices of one size, and are solved together.
    batches = []
    for count in np.setdiff1d(blank.sum(axis=1), [0]):
        members = np.flatnonzero(blank.sum(axis=1) == count)
        places = np.nonzero(blank[members])[1].reshape(-1, count)
        numbers, first, counts = _patterns(blank[members])
        cells = places[first, :, None] * width + places[first, None, :]
        batches.append((members[:, None], places, numbers, counts[:, None, None], cells))

    mean, covariance = np.zeros(width), np.eye(width)
    for _ in range(_MOST_ROUNDS):
        precision = np.linalg.inv(covariance + 1e-8 * np.eye(width))
        centred, doubt = np.where(blank, 0.0, values - mean), np.zeros(width * width)
        pull = centred @ precision
        for members, places, numbers, counts, cells in batches:
            spread = np.linalg.inv(precision.ravel()[cells])
            centred[members, places] = -np.einsum("rij,rj->ri", spread[numbers], pull[members, places])
            doubt += np.bincount(cells.ravel(), (counts * spread).ravel(), minlength=width * width)
        shift, previous = centred.mean(axis=0), covariance
        centred -= shift
        mean, covariance = mean + shift, (centred.T @ centred + doubt.reshape(width, width)) / rows
        if max(np.abs(shift).max(), np.abs(covariance - previous).max()) < _SETTLED:
            break
    return mean, covariance
