import numpy as np
import pytest
from sklearn.datasets import make_friedman1
from sklearn.ensemble import GradientBoostingRegressor

from alloyflow.learn.models.boosting import GradientBoosting

X, Y = make_friedman1(120, 6, noise=1.0, random_state=0)


@pytest.mark.parametrize(
    ("depth", "subsample", "split", "leaf"), [(2, 0.5, 24, 1), (20, 1.0, 27, 5), (8, 0.73, 20, 8)]
)
def test_it_predicts_as_scikit_learn_does(depth, subsample, split, leaf):
    params = {
        "n_estimators": 40,
        "learning_rate": 0.08,
        "max_depth": depth,
        "subsample": subsample,
        "min_samples_split": split,
        "min_samples_leaf": leaf,
        "random_state": 4,
    }
    ours, theirs = (
        kind(**params).fit(X[:90], Y[:90]) for kind in (GradientBoosting, GradientBoostingRegressor)
    )
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X), rtol=1e-9)


@pytest.mark.parametrize("params", [{"subsample": 1.5}, {"min_samples_leaf": 0}, {"monotonic_cst": [1]}])
def test_bad_parameters_never_reach_the_compiled_builder(params):
    with pytest.raises(ValueError, match=next(iter(params))):
        GradientBoosting(**params).fit(X, Y)
