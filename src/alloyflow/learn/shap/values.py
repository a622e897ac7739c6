"""Picks the way to explain an estimator."""

import sys
from functools import partial
from typing import Any

import numpy as np
from sklearn import linear_model
from sklearn.ensemble import (
    BaggingRegressor,
    ExtraTreesRegressor,
    GradientBoostingRegressor,
    RandomForestRegressor,
)
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from alloyflow.learn.models.boosting import GradientBoosting
from alloyflow.learn.models.gaussian_process import GaussianProcess
from alloyflow.learn.models.gaussian_process_covariance import KERNELS
from alloyflow.learn.shap.matern import matern_values
from alloyflow.learn.shap.quadrature import chances_and_weights
from alloyflow.learn.shap.rbf import rbf_values
from alloyflow.learn.shap.sampling import sampled_values, spread_out
from alloyflow.learn.shap.trees import Forest, tree_values

_LINEAR = (
    linear_model.LinearRegression,
    linear_model.Ridge,
    linear_model.ElasticNet,  # Lasso is one
    linear_model.BayesianRidge,
    linear_model.HuberRegressor,
)
# Nodes times rows. Past this, sampling is the quicker, since its cost hardly grows with the size of a tree.
_MOST_TREE_WORK = 2e8
_MOST_KERNEL_WORK = 8e9
# With fewer inputs, all subsets can be tried. With more, sampling is the quicker.
_MATERN_INPUTS = range(7, 13)
_ROUNDING = 2e-5
_APPROXIMATION = 1e-2


def shap_values(estimator: Any, X: Any, background: Any, seed: int = 0) -> tuple[np.ndarray, float]:
    """Each input's share of each row's prediction, and the base to which a row's shares add.

    An input that is left out takes its values from the `background` rows, or from an even spread of them
    where the model is very large. Trees use the training rows that passed through their nodes instead.
    """
    X, background = np.asarray(X, dtype=float), np.asarray(background, dtype=float)
    values = _quick_values(estimator, X, background, seed)
    if values is not None:
        predicted = np.ravel(estimator.predict(X)).astype(float)
        rest, size = predicted - values.sum(axis=1), np.abs(values).sum(axis=1)
        # What is left is one base for all rows, unless a link such as Poisson's follows the sum of the trees.
        is_approximate = isinstance(estimator, GaussianProcess) and estimator.kernel != "rbf"
        slack = _APPROXIMATION * size.max() if is_approximate else 0.0
        if np.ptp(rest) <= slack + _ROUNDING * (size.max() + np.abs(predicted).max()):
            base = float(rest.mean())
            # Any crumbs go to each input by its share, so an unused one gets none.
            return values + np.abs(values) * ((rest - base) / np.where(size > 0, size, 1))[:, None], base
    return sampled_values(estimator.predict, X, background, seed)


def _quick_values(estimator: Any, X: np.ndarray, background: np.ndarray, seed: int) -> np.ndarray | None:
    """By a way that suits this kind of model, if there is one."""
    if isinstance(estimator, _LINEAR) or (isinstance(estimator, SVR) and estimator.kernel == "linear"):
        return (X - background.mean(axis=0)) * np.ravel(estimator.coef_)
    if isinstance(estimator, SVR) and estimator.kernel == "rbf":
        # `gamma` may be a word such as "scale"; `_gamma` is the number that it came to.
        stretch = np.sqrt(2 * estimator._gamma)
        centres, others = stretch * estimator.support_vectors_, _affordable(estimator, X, background)
        return rbf_values(stretch * X, stretch * others, centres, estimator.dual_coef_[0])
    if isinstance(estimator, GaussianProcess):
        return _gaussian_process_values(estimator, X, background, seed)
    if _is_from(estimator, "lightgbm", "LGBMRegressor"):
        return estimator.predict(X, pred_contrib=True)[:, :-1]
    if _is_from(estimator, "xgboost", "XGBRegressor"):
        table = sys.modules["xgboost"].DMatrix(X, missing=estimator.missing, nthread=1)
        return estimator.get_booster().predict(table, pred_contribs=True)[:, :-1].astype(float)
    forest = _forest(estimator)
    if forest and forest.knows_its_rows and forest.nodes * len(X) <= _MOST_TREE_WORK:
        return tree_values(forest, X)
    return None


def _gaussian_process_values(
    model: GaussianProcess, X: np.ndarray, background: np.ndarray, seed: int
) -> np.ndarray | None:
    if model.kernel != "rbf" and X.shape[1] < _MATERN_INPUTS.start:
        return None
    if model.kernel != "rbf" and X.shape[1] not in _MATERN_INPUTS:
        return sampled_values(partial(model.predict, precision=np.float32), X, background, seed)[0]
    rows, others = model.position(X), model.position(_affordable(model, X, background))
    trend = (rows - others.mean(axis=0)) * model.slopes_
    if model.kernel == "rbf":
        return trend + rbf_values(rows, others, model.centres_, model.weights_)
    return trend + matern_values(rows, others, model.centres_, model.weights_, KERNELS[model.kernel])


def _affordable(estimator: SVR | GaussianProcess, X: np.ndarray, background: np.ndarray) -> np.ndarray:
    """As much of the background as a kernel model can be explained against in about ten seconds."""
    centres = estimator.centres_ if isinstance(estimator, GaussianProcess) else estimator.support_vectors_
    per_row = max(1, centres.size) * len(X) * len(chances_and_weights(X.shape[1])[0])
    return background[spread_out(estimator.predict(background), int(_MOST_KERNEL_WORK / per_row))]


def _is_from(estimator: Any, library: str, name: str) -> bool:
    """`isinstance`, without loading a library that nothing has used."""
    return library in sys.modules and isinstance(estimator, getattr(sys.modules[library], name))


def _forest(estimator: Any) -> Forest | None:
    """The estimator as a weighted sum of scikit-learn's trees, if it is one."""
    if isinstance(estimator, GradientBoosting):
        return Forest(estimator.trees_, estimator.learning_rate)
    if isinstance(estimator, DecisionTreeRegressor):
        return Forest([estimator.tree_], 1.0)
    if isinstance(estimator, GradientBoostingRegressor) and estimator.init is None:
        return Forest([member.tree_ for member in estimator.estimators_[:, 0]], estimator.learning_rate)
    if isinstance(estimator, RandomForestRegressor | ExtraTreesRegressor | BaggingRegressor):
        members = estimator.estimators_
        if isinstance(members[0], DecisionTreeRegressor):
            columns = getattr(estimator, "estimators_features_", None)
            return Forest([member.tree_ for member in members], 1 / len(members), columns)
    return None
