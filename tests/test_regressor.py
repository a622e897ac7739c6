import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold, cross_val_score

import alloyflow


def test_on_arrays_a_linear_model_predicts_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 3))
    y = X @ [1, -2, 0.5] + rng.normal(size=40)
    predicted = alloyflow.Regressor("linear").fit(X, y).predict(X[:5].tolist())
    np.testing.assert_allclose(predicted, LinearRegression().fit(X, y).predict(X[:5]))


def test_the_default_blend_works_in_cross_validation_with_blanks_and_categories(steels):
    table = steels(alloys=24).assign(quench=lambda t: np.where(t.index % 2, "oil", "water"))
    table.loc[::9, "Mn"] = np.nan
    X, y = table.drop(columns="YS"), table["YS"] + 100 * (table["quench"] == "water")
    blend = alloyflow.Regressor(settings={"budget": "quick"})
    assert cross_val_score(blend, X, y, groups=table.index // 4, cv=GroupKFold(2)).min() > 0.85


def test_intervals_keep_the_index_and_a_bad_name_is_refused(steels):
    table = steels()
    X, y = table.drop(columns="YS"), table["YS"]
    intervals = alloyflow.Regressor("ridge").fit(X, y, groups=table.index // 4).predict_interval(X[50:])
    assert y[50:].between(intervals["lower"], intervals["upper"]).mean() > 0.8
    with pytest.raises(alloyflow.UserError, match="Did you mean 'ridge'"):
        alloyflow.Regressor("rigde").fit(X, y)


def test_rows_of_a_single_alloy_are_refused_with_the_way_out(steels):
    table = steels(alloys=1, rows=12)
    with pytest.raises(alloyflow.UserError, match="All rows are of one alloy"):
        alloyflow.Regressor("ridge").fit(table.drop(columns="YS"), table["YS"])


def test_an_element_that_training_lacked_is_outside_the_domain(steels):
    table = steels()
    X, y = table.drop(columns="YS"), table["YS"]
    intervals = alloyflow.Regressor("ridge").fit(X, y).predict_interval(X.iloc[[0, 0]].assign(Nb=[0, 0.05]))
    assert intervals["in_domain"].tolist() == [True, False]
