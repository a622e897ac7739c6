"""Columns whose values say again what a result says, whatever their headers are."""

from collections.abc import Iterator, Sequence
from itertools import combinations, compress

import numpy as np
import pandas as pd

# Two readings of one test, such as HV and HRC, rank the rows this much alike.
_READ_AGAIN = 0.98
# A computed column misses its formula by rounding alone. Many formulas are tried, so chance needs more room.
_COMPUTED = 0.995
_FEWEST_VALUES = 10
_MOST_ROWS = 2000
_MOST_COMBINED = 12


def restatements(
    frame: pd.DataFrame, suspects: Sequence[str], targets: Sequence[str], results: Sequence[str] = ()
) -> dict[str, str]:
    """Each suspect that ranks the rows as a target, another result, or two of them combined, with which."""
    if not suspects:
        return {}
    frame = frame.sample(min(len(frame), _MOST_ROWS), random_state=0)
    ranks = frame[list(suspects)].rank().to_numpy()
    found: dict[str, str] = {}
    for text, reading, least in _readings(frame, targets, results):
        reading = reading.where(np.isfinite(reading))
        # Ranks among different rows agree only roughly, so this merely picks the pairs worth ranking anew.
        for name in compress(suspects, np.abs(_correlations(ranks, reading.rank().to_numpy())) > 0.8):
            pair = pd.concat([frame[name], reading], axis=1).dropna()
            if pair.nunique().min() >= _FEWEST_VALUES and abs(pair.corr("spearman").iloc[0, 1]) >= least:
                found.setdefault(name, text)
    return found


def _readings(
    frame: pd.DataFrame, targets: Sequence[str], results: Sequence[str]
) -> Iterator[tuple[str, pd.Series, float]]:
    names = list(dict.fromkeys([*targets, *results]))
    for name in names:
        yield name, frame[name], _READ_AGAIN if name in targets else _COMPUTED
    for first, second in combinations(names[:_MOST_COMBINED], 2):
        a, b = frame[first], frame[second]
        for sign, values in {"/": a / b, "×": a * b, "-": a - b, "+": a + b}.items():
            yield f"{first} {sign} {second}", values, _COMPUTED


def _correlations(columns: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Of each column with `other`, over the rows that have both."""
    both = ~np.isnan(columns) & ~np.isnan(other)[:, None]
    x, y = np.where(both, columns, 0), np.where(both, other[:, None], 0)
    x, y = (both * (part - part.sum(axis=0) / np.maximum(both.sum(axis=0), 1)) for part in (x, y))
    return np.asarray(
        (x * y).sum(axis=0) / np.maximum(np.sqrt((x**2).sum(axis=0) * (y**2).sum(axis=0)), 1e-12)
    )
