"""Judges imputers by hiding known cells from them, and chooses among them by that."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.impute import SimpleImputer

from alloyflow.learn.imputers.mice import Mice
from alloyflow.learn.imputers.neighbours import NeighbourImputer
from alloyflow.learn.imputers.standardised import Imputer
from alloyflow.learn.outcome import Recovery

_PARTS = 10
# A sample of this many rows ranks imputers as well as a longer table does.
_MOST_ROWS = 1000
# With many columns, a round of chained equations is dear, and those with a weak penalty never settle.
_WIDE, _ROUNDS_IF_WIDE = 50, 10


def candidates(non_negative: Sequence[bool] | None = None, columns: int = 0) -> dict[str, Any]:
    """The imputers on offer for so many columns, by their names in the config, the simplest first."""
    rounds = {"max_iter": _ROUNDS_IF_WIDE} if columns > _WIDE else {}
    return {
        "median": SimpleImputer(strategy="median", keep_empty_features=True),
        "mean": SimpleImputer(strategy="mean", keep_empty_features=True),
        "knn": NeighbourImputer(),
        **{
            f"mice_{kind}": Mice(kind, non_negative=non_negative, **rounds)
            for kind in ("ridge", "lasso", "linear")
        },
    }


def hide_and_recover(
    frame: pd.DataFrame,
    imputers: Mapping[str, Any],
    *,
    groups: Any = None,
    rounds: int = _PARTS,
    seed: int | None = 0,
) -> Recovery:
    """Hides a tenth of each numeric column's known cells in each round, and has every imputer fill them.

    Ten rounds hide each cell once. With `groups`, a column is hidden for whole alloys, as real blanks are.
    Otherwise an imputer could copy a hidden amount from another row of the same alloy.
    """
    random = np.random.default_rng(seed)
    sample = np.sort(random.permutation(len(frame))[:_MOST_ROWS])
    values = frame.to_numpy(float)[sample]
    alloy = sample if groups is None else np.asarray(groups)[sample]
    part = np.column_stack([_parts(column, alloy, random) for column in values.T])
    tables = []
    for name, imputer in imputers.items():
        recovered = values.copy()
        for hidden in (part == number for number in range(rounds)):
            if hidden.any():
                recovered[hidden] = clone(imputer).fit_transform(np.where(hidden, np.nan, values))[hidden]
        columns, rows = np.nonzero(((part >= 0) & (part < rounds)).T)
        found = {"true": values[rows, columns], "recovered": recovered[rows, columns]}
        tables.append(pd.DataFrame({"imputer": name, "column": frame.columns[columns], **found}))
    cells = pd.concat(tables, ignore_index=True)
    return Recovery(cells, _scores(cells, pd.DataFrame(values, columns=frame.columns).mean()))


def _parts(column: np.ndarray, alloy: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The round in which each cell is hidden. It is −1 for blanks, and where there is nothing to recover."""
    known, part = ~np.isnan(column), np.full(len(column), -1)
    alloys, member = np.unique(alloy[known], return_inverse=True)
    if len(alloys) > 1 and np.ptp(column[known]) > 0:
        part[known] = random.permutation(len(alloys))[member] % _PARTS
    return part


def _scores(cells: pd.DataFrame, means: pd.Series) -> pd.DataFrame:
    """Both sums run over the hidden cells, so a lucky sample of them flatters no imputer."""
    guesses = {"press": cells["recovered"], "total": means[cells["column"]].to_numpy()}
    squares = pd.DataFrame({name: (guess - cells["true"]) ** 2 for name, guess in guesses.items()})
    sums = squares.groupby([cells["imputer"], cells["column"]], sort=False).sum()
    return (1 - sums["press"] / sums["total"].clip(lower=1e-300)).reset_index(name="q2")


class AutoImputer(Imputer):
    """Fills with the imputer of the best hide-and-recover Q², each column weighed by its blanks.

    `chosen_` is that imputer, unfitted, `name_` its name, and `scores_` the Q² of each one tried.
    """

    def __init__(
        self, rounds: int = 3, non_negative: Sequence[bool] | None = None, random_state: int | None = 0
    ) -> None:
        self.rounds = rounds
        self.non_negative = non_negative
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        X = self._checked(X, reset=True)
        offered, blanks = candidates(self.non_negative, X.shape[1]), np.isnan(X).sum(axis=0)
        self.scores_: dict[str, float] = {}
        if blanks.any():
            scores = hide_and_recover(
                pd.DataFrame(X), offered, groups=groups, rounds=self.rounds, seed=self.random_state
            ).scores
            for name, own in scores[blanks[scores["column"].to_numpy(int)] > 0].groupby(
                "imputer", sort=False
            ):
                # Q² has no lower limit, and one wild cell should not decide.
                self.scores_[name] = float(np.average(own["q2"].clip(-1), weights=blanks[own["column"]]))
        self.name_ = max(self.scores_, key=self.scores_.__getitem__, default="median")
        self.chosen_ = offered[self.name_]
        self.imputer_ = clone(self.chosen_).fit(X)
        return self

    def transform(self, X: Any) -> np.ndarray:
        X = self._checked(X, reset=False)
        return self.imputer_.transform(X)
