from itertools import product
from math import factorial

import numpy as np
import pytest
from lightgbm import LGBMRegressor
from sklearn.datasets import make_friedman1
from sklearn.ensemble import (
    AdaBoostRegressor,
    BaggingRegressor,
    ExtraTreesRegressor,
    GradientBoostingRegressor,
    RandomForestRegressor,
)
from sklearn.linear_model import Lasso, Ridge
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBRegressor

from alloyflow.learn.models.boosting import GradientBoosting
from alloyflow.learn.models.formula import FormulaRegressor
from alloyflow.learn.models.gaussian_process import GaussianProcess
from alloyflow.learn.shap import rbf, trees
from alloyflow.learn.shap.quadrature import chances_and_weights
from alloyflow.learn.shap.rbf import rbf_values
from alloyflow.learn.shap.values import shap_values

X, Y = make_friedman1(60, 10, noise=0.5, random_state=0)


def brute_force(worth, inputs):
    """Shapley's definition, from the worth of every subset."""
    worths = {present: worth(np.array(present)) for present in product([False, True], repeat=inputs)}
    values = np.zeros(inputs)
    for present, without in worths.items():
        for j in np.flatnonzero(~np.array(present)):
            weight = factorial(sum(present)) * factorial(inputs - sum(present) - 1) / factorial(inputs)
            values[j] += weight * (worths[(*present[:j], True, *present[j + 1 :])] - without)
    return values


def against_background(model, row, background):
    return brute_force(lambda present: model.predict(np.where(present, row, background)).mean(), len(row))


def tree_worth(tree, row, present, node=0):
    left, right, feature = tree.children_left[node], tree.children_right[node], tree.feature[node]
    if left < 0:
        return tree.value[node, 0, 0]
    if present[feature]:
        x = np.float32(row[feature])
        goes_left = tree.missing_go_to_left[node] if np.isnan(x) else x <= tree.threshold[node]
        return tree_worth(tree, row, present, left if goes_left else right)
    rows = tree.weighted_n_node_samples
    return sum(rows[child] / rows[node] * tree_worth(tree, row, present, child) for child in (left, right))


@pytest.mark.parametrize(
    ("model", "inputs"),
    [
        (Ridge(), 5),
        (Lasso(0.1), 5),
        (SVR(kernel="linear"), 5),
        (SVR(C=30), 1),
        (SVR(C=30), 9),
        (SVR(C=30, gamma=500), 6),
        (SVR(kernel="poly"), 5),
        (GaussianProcess("rbf", trend=True, steps=5), 7),
        (GaussianProcess("matern32", steps=5), 6),
        (AdaBoostRegressor(n_estimators=4, random_state=0), 4),
    ],
)
def test_values_equal_brute_force(model, inputs):
    rows, background = X[:2, :inputs], X[10:17, :inputs]
    values, base = shap_values(model.fit(X[:, :inputs], Y), rows, background)
    np.testing.assert_allclose(values[1], against_background(model, rows[1], background), atol=1e-9)
    assert base == pytest.approx(model.predict(background).mean())


@pytest.mark.parametrize("kernel", ["matern32", "matern52"])
@pytest.mark.parametrize("target", [Y, X[:, 0] * X[:, 1], np.sin(9 * X[:, :3]).sum(axis=1)])
def test_a_matern_process_comes_close_to_brute_force_without_sampling(kernel, target):
    rows, background = X[:, :8], X[10:17, :8]
    model = GaussianProcess(kernel, trend=True).fit(rows, target)
    values, base = shap_values(model, rows, background)
    expected = against_background(model, rows[1], background)
    np.testing.assert_allclose(values[1], expected, atol=4e-3 * np.abs(values).max())
    np.testing.assert_allclose(values.sum(axis=1) + base, model.predict(rows), atol=1e-9)
    np.testing.assert_array_equal(values, shap_values(model, rows, background, seed=1)[0])


def test_many_small_chunks_of_inputs_give_the_same_values_as_two_large_ones(monkeypatch):
    model = SVR(C=30).fit(X, Y)
    in_two, _ = shap_values(model, X, X[:7])
    monkeypatch.setattr(rbf, "_MOST_IN_HALVES", 0)
    monkeypatch.setattr(rbf, "_BATCH", 1)
    np.testing.assert_allclose(shap_values(model, X, X[:7])[0], in_two, atol=1e-9)


@pytest.mark.parametrize("gamma", [0.03, 3.0])
def test_a_wide_svr_that_uses_few_of_its_inputs_equals_brute_force_on_those(gamma):
    wide = np.column_stack([X[:, :9], np.ones((60, 31))])
    model = SVR(C=30, gamma=gamma).fit(wide, Y)
    values, _ = shap_values(model, wide, wide[10:17])
    expected = against_background(SVR(C=30, gamma=gamma).fit(X[:, :9], Y), X[1, :9], X[10:17, :9])
    np.testing.assert_allclose(values[1], np.r_[expected, np.zeros(31)], atol=1e-8)


def test_a_wide_kernel_needs_fewer_points_than_its_degree():
    t, w = chances_and_weights(130)
    assert len(t) < 65
    assert w @ (1 - t) ** 129 == pytest.approx(1 / 130, rel=1e-12)
    # By symmetry, each of 130 equal inputs has an equal share.
    values = rbf_values(np.zeros((1, 131)), np.r_[np.ones(130), 0][None], np.zeros((1, 131)), np.ones(1))
    np.testing.assert_allclose(values[0], np.r_[np.full(130, 1 / 130), 0], atol=1e-12)


@pytest.mark.parametrize(
    ("model", "blanks"),
    [
        (DecisionTreeRegressor(), True),
        (RandomForestRegressor(3), True),
        (ExtraTreesRegressor(3), False),
        (BaggingRegressor(n_estimators=3, max_features=0.8, bootstrap_features=True), False),
        (GradientBoostingRegressor(n_estimators=4), False),
        (GradientBoosting(4, subsample=0.7), False),
    ],
)
def test_tree_values_equal_brute_force(model, blanks):
    table = np.where(blanks & (X[:, 5:] < 0.25), np.nan, X[:, :5])
    model.set_params(random_state=0).fit(table, Y)
    members = getattr(model, "trees_", None) or [
        m.tree_ for m in np.ravel(getattr(model, "estimators_", model))
    ]
    seen = getattr(model, "estimators_features_", [slice(None)] * len(members))
    weight = getattr(model, "learning_rate", 1 / len(members))
    values, base = shap_values(model, table[:4], table)
    for row, found in zip(table[:4], values, strict=True):

        def worth(present, row=row):
            return weight * sum(tree_worth(t, row[c], present[c]) for t, c in zip(members, seen, strict=True))

        np.testing.assert_allclose(found, brute_force(worth, 5), atol=1e-9)
    np.testing.assert_allclose(values.sum(axis=1) + base, model.predict(table[:4]))


def test_a_large_forest_in_single_precision_and_batches_gives_the_same_values(monkeypatch):
    model = ExtraTreesRegressor(5, random_state=0).fit(X, 100 * Y + 1000)
    exact, _ = shap_values(model, X, X)
    monkeypatch.setattr(trees, "_BATCH", 1000)
    values, base = shap_values(model, X, X)
    np.testing.assert_allclose(values, exact, atol=1e-3)
    np.testing.assert_allclose(values.sum(axis=1) + base, model.predict(X), rtol=1e-12)


@pytest.mark.parametrize(
    "model", [DecisionTreeRegressor(), SVR(), GradientBoosting(2), GaussianProcess("rbf")]
)
def test_a_constant_model_credits_nothing(model):
    values, base = shap_values(model.fit(X, np.full(60, 7.0)), X[:3], X)
    assert not values.any() and base == pytest.approx(7)


@pytest.mark.parametrize(
    "model",
    [
        XGBRegressor(n_estimators=20, n_jobs=1),
        LGBMRegressor(n_estimators=20, min_child_samples=3, n_jobs=1, verbose=-1),
        XGBRegressor(n_estimators=20, n_jobs=1, objective="count:poisson"),
        LGBMRegressor(n_estimators=20, min_child_samples=3, n_jobs=1, verbose=-1, objective="gamma"),
    ],
)
def test_boosters_add_up_in_the_targets_unit_whatever_their_link(model):
    table = np.column_stack([X[:, :5], np.ones(60)])
    values, base = shap_values(model.fit(table, Y), table[:8], table[:20])
    np.testing.assert_allclose(values.sum(axis=1) + base, model.predict(table[:8]), rtol=1e-6)
    assert np.abs(values[:, 5]).max() < 1e-12 and np.corrcoef(values[:, 3], table[:8, 3])[0, 1] > 0.7


def test_sampling_comes_close_adds_up_and_repeats():
    model, background = GaussianProcess(steps=10).fit(X, Y), X[10:35]
    values, base = shap_values(model, X[:3], background, seed=1)
    exact = against_background(model, X[0], background)
    assert 0 < np.abs(values[0] - exact).max() < 0.03 * np.abs(exact).max()
    np.testing.assert_allclose(values.sum(axis=1) + base, model.predict(X[:3]))
    np.testing.assert_array_equal(values, shap_values(model, X[:3], background, seed=1)[0])


@pytest.mark.parametrize("inputs", [2, 10])
def test_an_equation_that_is_undefined_for_mixed_rows_still_adds_up(inputs):
    table = X[:, :inputs].copy()
    table[:, 1] = table[:, 0] + 0.1 * table[:, 1]
    model = FormulaRegressor("sqrt(x1 - x0)").fit(table, Y)
    values, base = shap_values(model, table[:5], table[:20])
    np.testing.assert_allclose(values.sum(axis=1) + base, model.predict(table[:5]))
    assert np.abs(values[:, 2:]).sum() == 0
