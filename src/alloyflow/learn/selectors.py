"""Selectors: which inputs a model gets to see.

They run inside every inner fold, so each must be cheap. None drops a column in `keep`.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from alloyflow.errors import UserError
from alloyflow.learn.models.arguments import alloy_ids, check_least
from alloyflow.learn.models.attention import AttentionRegressor
from alloyflow.learn.rows import deal

# A forward selection judges some hundreds of sets, and a sample of this size ranks them as all rows would.
_MOST_ROWS_JUDGED = 2000


class QuickKernelRidge(RegressorMixin, BaseEstimator):
    """The selectors' default judge: a linear plus a radial kernel, spanned by a few of the rows.

    It sees curvature and interactions, and fits in under a millisecond where a small forest takes thirty.
    """

    def __init__(self, landmarks: int = 64, alpha: float = 0.1) -> None:
        self.landmarks = landmarks
        self.alpha = alpha

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.mean_, self.intercept_ = X.mean(axis=0), y.mean()
        self.scale_ = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1.0) * np.sqrt(X.shape[1])
        chosen = np.linspace(0, len(X) - 1, min(self.landmarks, len(X))).astype(int)
        self.landmarks_ = (X[chosen] - self.mean_) / self.scale_
        kernel = self._kernel(X)
        system = kernel.T @ kernel + self.alpha * kernel[chosen]
        system[np.diag_indices_from(system)] *= 1 + 1e-9  # repeated rows make it singular
        self.weights_ = np.linalg.solve(system, kernel.T @ (y - self.intercept_))
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._kernel(X) @ self.weights_ + self.intercept_

    def _kernel(self, X: np.ndarray) -> np.ndarray:
        scaled = (X - self.mean_) / self.scale_
        return scaled @ self.landmarks_.T + np.exp(-0.5 * cdist(scaled, self.landmarks_, "sqeuclidean"))


class _Judge:
    """Scores sets of columns by Q² on held-out alloys, always on the same folds."""

    def __init__(self, selector: Any, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None) -> None:
        check_least(selector, folds=2)
        sample = np.sort(np.random.default_rng(selector.random_state).permutation(len(y))[:_MOST_ROWS_JUDGED])
        fold = deal(alloy_ids(groups, len(y))[sample], selector.folds, selector.random_state)
        self.held_out = [fold == number for number in np.unique(fold)]
        self.estimator = QuickKernelRidge() if selector.estimator is None else clone(selector.estimator)
        self.X, self.y = X[sample], y[sample]

    def q2(self, columns: np.ndarray) -> float:
        X, y = self.X[:, columns], self.y
        press = 0.0
        for held in self.held_out:
            predicted = self.estimator.fit(X[~held], y[~held]).predict(X[held])
            press += float(np.sum((y[held] - predicted) ** 2))
        return 1 - press / (len(y) * float(y.var()) or 1.0)


class _Selector(SelectorMixin, BaseEstimator):
    keep: Sequence[int]
    support_: np.ndarray

    def _start(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        """Checks the rows, and selects the columns in `keep`."""
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2)
        self.support_ = np.zeros(X.shape[1], dtype=bool)
        self.support_[list(self.keep)] = True
        return X, y

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.support_


class CorrelationSelector(_Selector):
    """Of each pair of inputs with |r| above `threshold`, drops one.

    The survivor is the higher in `ranking` or, without one, the input with which `estimator` does better on
    held-out alloys once its twins are gone. An input is dropped only in favour of a twin that stays.
    """

    def __init__(
        self,
        threshold: float = 0.95,
        keep: Sequence[int] = (),
        ranking: Sequence[float] | None = None,
        estimator: Any = None,
        folds: int = 5,
        random_state: int = 0,
    ) -> None:
        self.threshold = threshold
        self.keep = keep
        self.ranking = ranking
        self.estimator = estimator
        self.folds = folds
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: np.ndarray | None = None) -> Self:
        _check_threshold(self)
        X, y = self._start(X, y)
        twins = _absolute_correlation(X) > self.threshold
        self.support_ |= ~twins.any(axis=1)
        contested = np.flatnonzero(~self.support_)
        if self.ranking is None:
            judge = _Judge(self, X, y, groups)
            merit = np.array([judge.q2(~twins[column]) for column in contested])
        else:
            merit = np.asarray(self.ranking, dtype=float)[contested]
        # Exact copies tie but for rounding error, and then the earlier column should stay.
        for column in contested[np.argsort(-merit.round(7), kind="stable")]:
            self.support_[column] = not (twins[column] & self.support_).any()
        return self


def _check_threshold(selector: Any) -> None:
    check_least(selector, threshold=0.0)
    if selector.threshold > 1:
        raise UserError(f"A selector's threshold lies between 0 and 1, not at {selector.threshold}.")


def _absolute_correlation(X: np.ndarray) -> np.ndarray:
    """Pearson's |r| between different columns; 0 on the diagonal and for constant columns."""
    centred = X - X.mean(axis=0)
    unit = centred / np.where(np.ptp(X, axis=0) > 0, np.linalg.norm(centred, axis=0), np.inf)
    correlation = np.minimum(np.abs(unit.T @ unit), 1.0)
    np.fill_diagonal(correlation, 0.0)
    return correlation


class ForwardSelector(_Selector):
    """Starts from `keep` and adds the most useful input, until Q² on held-out alloys gains under `min_gain`.

    `importances_` ranks the chosen inputs by their order of entry.
    """

    def __init__(
        self,
        min_gain: float = 0.005,
        most: int = 15,
        keep: Sequence[int] = (),
        estimator: Any = None,
        folds: int = 5,
        random_state: int = 0,
    ) -> None:
        self.min_gain = min_gain
        self.most = most
        self.keep = keep
        self.estimator = estimator
        self.folds = folds
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: np.ndarray | None = None) -> Self:
        check_least(self, min_gain=0.0, most=1)
        X, y = self._start(X, y)
        judge = _Judge(self, X, y, groups)
        chosen = np.flatnonzero(self.support_).tolist()
        # A model needs an input, so with nothing in `keep` the first is taken whatever it scores.
        score = judge.q2(np.array(chosen)) if chosen else -np.inf
        for _ in range(min(self.most, X.shape[1] - len(chosen))):
            candidates = np.flatnonzero(~self.support_)
            scores = [judge.q2(np.array([*chosen, column])) for column in candidates]
            if max(scores) - score < self.min_gain:
                break
            score = max(scores)
            chosen.append(candidates[np.argmax(scores)])
            self.support_[chosen[-1]] = True
        self.importances_ = np.zeros(X.shape[1])
        self.importances_[chosen] = np.arange(len(chosen), 0, -1)
        return self


class AttentionSelector(_Selector):
    """Keeps, beside `keep`, the `most` inputs that `model=attention` weighs highest, down to `threshold`.

    `network` holds that model's parameters, and `importances_` its weights.
    """

    def __init__(
        self,
        threshold: float = 0.02,
        most: int = 15,
        keep: Sequence[int] = (),
        network: Mapping[str, Any] | None = None,
        random_state: int = 0,
    ) -> None:
        self.threshold = threshold
        self.most = most
        self.keep = keep
        self.network = network
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: np.ndarray | None = None) -> Self:
        _check_threshold(self)
        check_least(self, most=1)
        X, y = self._start(X, y)
        model = AttentionRegressor(random_state=self.random_state).set_params(**(self.network or {}))
        self.importances_ = model.fit(X, y, groups).attention_weights_
        heaviest_first = np.argsort(-self.importances_, kind="stable")
        free = heaviest_first[~self.support_[heaviest_first]]
        # A share of what the kept inputs leave, since a test temperature can draw nearly all the attention.
        heavy = free[self.importances_[free] >= self.threshold * self.importances_[free].sum()]
        # Where the attention never settled, no input reaches the threshold, and the leading ones all stay.
        self.support_[(heavy if len(heavy) else free)[: self.most]] = True
        return self
