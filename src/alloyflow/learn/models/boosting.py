"""Friedman's stochastic gradient boosting, on scikit-learn's compiled tree builder.

`GradientBoostingRegressor` builds and checks a whole estimator for each tree, which on a small table costs
several times as much as growing the tree. This one calls the same builder directly. XGBoost and LightGBM
cannot stand in, because neither has `min_samples_split`.
"""

from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble._gradient_boosting import _random_sample_mask
from sklearn.tree import DecisionTreeRegressor
from sklearn.tree._criterion import MSE
from sklearn.tree._splitter import BestSplitter
from sklearn.tree._tree import DepthFirstTreeBuilder
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted, validate_data


class GradientBoosting(RegressorMixin, BaseEstimator):
    """Least-squares boosting with the parameters, and the results, of `GradientBoostingRegressor`.

    `monotonic_cst` gives -1, 0 or 1 per input, for a prediction that falls, is free, or rises with it.
    """

    _parameter_constraints: ClassVar = {
        "n_estimators": [Interval(Integral, 1, None, closed="left")],
        "learning_rate": [Interval(Real, 0, None, closed="neither")],
        "max_depth": [Interval(Integral, 1, None, closed="left")],
        "subsample": [Interval(Real, 0, 1, closed="right")],
        "min_samples_split": [Interval(Integral, 2, None, closed="left")],
        "min_samples_leaf": [Interval(Integral, 1, None, closed="left")],
    }

    def __init__(
        self,
        n_estimators: int = 100,
        learning_rate: float = 0.1,
        max_depth: int = 3,
        subsample: float = 1.0,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        monotonic_cst: Any = None,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.subsample = subsample
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.monotonic_cst = monotonic_cst
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        self._validate_params()
        X, y = validate_data(self, X, y, dtype=np.float32, order="C", y_numeric=True)
        random = check_random_state(self.random_state)
        builder = self._builder(X, random)
        # The arguments of an empty tree differ between releases, so ask a real one how it would be rebuilt.
        # Fitting it also checks `monotonic_cst`.
        stump = DecisionTreeRegressor(max_depth=1, monotonic_cst=self.monotonic_cst, random_state=0)
        empty_tree, arguments, _ = stump.fit(X, y).tree_.__reduce__()

        self.mean_ = float(np.mean(y))
        target, prediction = y.astype(np.float64).reshape(-1, 1), np.full((len(y), 1), self.mean_)
        in_bag, bag_size = None, max(1, int(self.subsample * len(X)))
        self.trees_ = []
        for _ in range(self.n_estimators):
            if self.subsample < 1:
                in_bag = _random_sample_mask(len(X), bag_size, random).astype(np.float64)
            tree = empty_tree(*arguments)
            builder.build(tree, X, target - prediction, in_bag, None)
            prediction += self.learning_rate * tree.predict(X)
            self.trees_.append(tree)
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float32, order="C", reset=False)
        total = sum((tree.predict(X)[:, 0] for tree in self.trees_), np.zeros(len(X)))
        return self.mean_ + self.learning_rate * total

    def _builder(self, X: np.ndarray, random: np.random.RandomState) -> DepthFirstTreeBuilder:
        rows, inputs = X.shape
        leaf = self.min_samples_leaf
        directions = None if self.monotonic_cst is None else np.asarray(self.monotonic_cst, dtype=np.int8)
        splitter = BestSplitter(MSE(1, rows), inputs, leaf, 0.0, random, directions)
        split = max(self.min_samples_split, 2 * leaf)
        return DepthFirstTreeBuilder(splitter, split, leaf, 0.0, self.max_depth, 0.0)
