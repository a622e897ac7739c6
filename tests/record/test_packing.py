import zipfile
from fractions import Fraction

import numpy as np
import pytest
import skops.io
from sklearn.ensemble import (
    AdaBoostRegressor,
    BaggingRegressor,
    ExtraTreesRegressor,
    GradientBoostingRegressor,
)
from sklearn.tree import DecisionTreeRegressor

from alloyflow.learn.models.boosting import GradientBoosting
from alloyflow.record import packing

RNG = np.random.default_rng(0)
X = RNG.normal(size=(150, 4)) * [1, 1e-3, 1e3, 1]
Y = X[:, 0] + 1e3 * X[:, 1] + RNG.normal(size=150)


def stored(value, path):
    packing.save(value, path)
    return packing.load(path)


@pytest.mark.parametrize(
    "estimator",
    [
        DecisionTreeRegressor(),
        DecisionTreeRegressor(min_samples_split=1000),
        ExtraTreesRegressor(10),
        BaggingRegressor(max_features=0.5),
        AdaBoostRegressor(n_estimators=5),
        GradientBoostingRegressor(n_estimators=5),
        GradientBoosting(5),
    ],
    ids=repr,
)
def test_packed_trees_predict_to_the_last_bit(estimator, tmp_path):
    estimator.set_params(random_state=0).fit(X, Y)
    before = estimator.predict(X)
    loaded = stored(estimator, tmp_path / "model")
    new = np.random.default_rng(1).normal(size=(500, 4)) * [1, 1e-3, 1e3, 1]
    np.testing.assert_array_equal(loaded.predict(new), estimator.predict(new))
    np.testing.assert_array_equal(estimator.predict(X), before)


def test_inputs_next_to_a_threshold_fall_on_the_same_side(tmp_path):
    tree = ExtraTreesRegressor(3, random_state=0).fit(X[:, :1], Y)
    at = np.concatenate([one.tree_.threshold for one in tree.estimators_]).astype(np.float32)
    around = np.concatenate([np.nextafter(at, np.float32(-9)), at, np.nextafter(at, np.float32(9))])[:, None]
    np.testing.assert_array_equal(stored(tree, tmp_path / "model").predict(around), tree.predict(around))


def test_blanks_follow_the_same_branches(tmp_path):
    gappy = np.where(np.random.default_rng(2).random(X.shape) < 0.3, np.nan, X)
    forest = ExtraTreesRegressor(5, random_state=0).fit(gappy, Y)
    np.testing.assert_array_equal(stored(forest, tmp_path / "model").predict(gappy), forest.predict(gappy))


def test_a_forest_takes_a_few_bytes_a_node_and_a_few_files(tmp_path):
    forest = ExtraTreesRegressor(200, random_state=0).fit(X, Y)
    packing.save(forest, tmp_path / "model")
    assert (tmp_path / "model").stat().st_size < 7 * sum(tree.tree_.node_count for tree in forest.estimators_)
    assert len(zipfile.ZipFile(tmp_path / "model").namelist()) < 20


@pytest.mark.parametrize(
    "value", [Fraction(1, 2), print, packing.save], ids=["class", "builtin", "our function"]
)
def test_types_outside_the_list_are_not_loaded(value, tmp_path):
    skops.io.dump({"model": value}, tmp_path / "model")
    with pytest.raises(packing.Unloadable, match="does not load from a file"):
        packing.load(tmp_path / "model")


@pytest.mark.parametrize("kind", ["fractions.Fraction", "alloyflow.learn.rows.Rows"])
def test_stored_settings_name_only_our_own_kinds_of_settings(kind, tmp_path):
    skops.io.dump(packing._SpecText(kind, "{}"), tmp_path / "model")
    with pytest.raises(packing.Unloadable, match="does not load from a file"):
        packing.load(tmp_path / "model")


@pytest.mark.parametrize("field", ["to_right", "feature"])
def test_a_tree_that_points_outside_itself_is_not_loaded(field, tmp_path):
    packed = packing._pack(DecisionTreeRegressor(max_depth=2).fit(X, Y).tree_)
    getattr(packed, field)[0] = 200
    skops.io.dump(packed, tmp_path / "model")
    with pytest.raises(packing.Unloadable, match="outside itself"):
        packing.load(tmp_path / "model")
