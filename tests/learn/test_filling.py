import numpy as np
import pytest

HOLDOUT = {"name": "holdout", "inner_folds": 2}
BY_MEAN = {"imputer": {"name": "mean", "estimator": "sklearn.impute.SimpleImputer"}, "validation": HOLDOUT}


def filled(models, table, column):
    preparation = models.chosen["YS"].preparation
    names = [feature.name for feature in preparation.features]
    features = preparation.transform(table[table[column].isna()])
    assert (features[:, names.index(f"blank({column})")] == 1).all()
    return features[:, names.index(column)]


@pytest.mark.parametrize("reported", [[0.0, 0.02, 0.03, 0.5, 2.25, 9.0], [2.0, 2.1, 2.2, 2.3, 2.4, 2.5]])
def test_an_addition_that_is_not_reported_is_not_invented(validated, steels, reported):
    table = steels(alloys=24, rows=1).assign(Cr=np.r_[reported * 2, np.full(12, np.nan)])
    assert filled(validated(table, **BY_MEAN)[0], table, "Cr").max() < 0.05


def test_the_user_can_leave_an_addition_to_the_imputer(validated, steels):
    table = steels(alloys=24, rows=1).assign(Cr=np.r_[[0.0, 4.0] * 6, np.full(12, np.nan)])
    models, dataset = validated(table, {"blanks": {"Cr": "impute"}}, **BY_MEAN)
    np.testing.assert_allclose(filled(models, dataset.frame, "Cr"), 2.0)


def test_a_rare_blank_among_stainless_steels_stays_stainless(validated, steels):
    table = steels(alloys=24, rows=1).assign(Cr=np.r_[np.linspace(17, 19, 23), np.nan])
    np.testing.assert_allclose(filled(validated(table, **BY_MEAN)[0], table, "Cr"), 18.0)


def test_a_derived_column_follows_its_filled_source(validated, steels):
    table = steels(alloys=24, rows=1)
    table.loc[0, "T"] = np.nan
    models, dataset = validated(table, {"derive": {"heat": "T * C"}}, **BY_MEAN)
    np.testing.assert_allclose(filled(models, dataset.frame, "heat"), table["T"].mean() * table.loc[0, "C"])


def test_a_column_that_is_empty_in_one_fold_keeps_the_names_aligned(validated, steels):
    table = steels(noise=0)
    table.insert(0, "grain size", np.r_[10.0, 12, 14, 16, np.full(len(table) - 4, np.nan)])
    assert (
        validated(table, validation={"folds": 2, "inner_folds": 2})[0].metrics.query("chosen")["mae"].item()
        < 0.5
    )


def test_with_no_imputer_a_blank_that_training_never_met_takes_the_median(validated, steels):
    table = steels(alloys=12)
    predictor = validated(table, imputer={"name": "none"}, validation=HOLDOUT)[0].chosen["YS"]
    forecast = predictor.forecast(table.iloc[[0, 0]].assign(T=[np.nan, table["T"].median()]))
    assert forecast.predicted[0] == pytest.approx(forecast.predicted[1])
    assert not forecast.in_domain[0]


def test_the_run_counts_the_cells_that_the_imputer_fills(validated, steels):
    table = steels(alloys=12)
    table.loc[:2, "T"] = np.nan
    notes = validated(table, **BY_MEAN)[0].notes
    assert any("'mean' fills" in note.text and "3 for YS" in note.text for note in notes)
