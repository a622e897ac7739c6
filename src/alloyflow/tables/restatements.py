"""Columns whose values say again what a result says, whatever their headers are."""

from collections.abc import Iterator, Sequence
from itertools import combinations, compress
from typing import NamedTuple

import numpy as np
import pandas as pd


class Likeness(NamedTuple):
    correlation: float
    distinct_values: int


# A computed column misses its formula by rounding alone.
COMPUTED = Likeness(0.995, 10)
# Two readings of one test, such as HV and HRC, rank the rows this much alike. So may a cause and its effect.
READ_AGAIN = Likeness(0.98, 5)
_FEWEST_ROWS = 10
_MOST_ROWS = 2000
_MOST_COMBINED = 12


def restatements(
    frame: pd.DataFrame, suspects: Sequence[str], results: Sequence[str], likeness: Likeness
) -> dict[str, str]:
    """Each suspect that ranks the rows as a result, or two of them combined, with which."""
    if not suspects:
        return {}
    frame = frame.sample(min(len(frame), _MOST_ROWS), random_state=0)
    ranks = frame[list(suspects)].rank().to_numpy()
    found: dict[str, str] = {}
    for text, reading, least in _readings(frame, results, likeness):
        reading = reading.where(np.isfinite(reading))
        # Ranks among different rows agree only roughly, so this merely picks the pairs worth ranking anew.
        for name in compress(suspects, np.abs(_correlations(ranks, reading.rank().to_numpy())) > 0.8):
            pair = pd.concat([frame[name], reading], axis=1).dropna()
            is_varied = len(pair) >= _FEWEST_ROWS and pair.nunique().min() >= least.distinct_values
            if is_varied and abs(pair.corr("spearman").iloc[0, 1]) >= least.correlation:
                found.setdefault(name, text)
    return found


def _readings(
    frame: pd.DataFrame, results: Sequence[str], likeness: Likeness
) -> Iterator[tuple[str, pd.Series, Likeness]]:
    names = list(dict.fromkeys(results))
    for name in names:
        yield name, frame[name], likeness
    # Many formulas are tried, so chance needs more room.
    for first, second in combinations(names[:_MOST_COMBINED], 2):
        a, b = frame[first], frame[second]
        for sign, values in {"/": a / b, "×": a * b, "-": a - b, "+": a + b}.items():
            yield f"{first} {sign} {second}", values, COMPUTED


def _correlations(columns: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Of each column with `other`, over the rows that have both."""
    both = ~np.isnan(columns) & ~np.isnan(other)[:, None]
    x, y = np.where(both, columns, 0), np.where(both, other[:, None], 0)
    x, y = (both * (part - part.sum(axis=0) / np.maximum(both.sum(axis=0), 1)) for part in (x, y))
    return np.asarray(
        (x * y).sum(axis=0) / np.maximum(np.sqrt((x**2).sum(axis=0) * (y**2).sum(axis=0)), 1e-12)
    )
