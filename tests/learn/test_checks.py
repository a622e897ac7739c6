import pytest

from alloyflow.errors import UserError

RIDGE = "sklearn.linear_model.Ridge"
DERIVED = {"derive": {"kgf": "YS / 9.81", "twice": "2 * kgf"}, "targets": ["kgf"]}


@pytest.mark.parametrize(
    ("alloys", "settings", "message"),
    [
        (2, {}, "measured for 2 alloys, and a score needs at least 3"),
        (4, {}, "Use validation.folds=4"),
        (9, {"models": {"m": {"estimator": "os.system"}}}, "not an estimator class"),
        (9, {"models": {"m": {"estimator": "fractions.Fraction"}}}, "not an estimator class"),
        (9, {"models": {"m": {"estimator": "sklearn.linear_model.Rigde"}}}, "Did you mean 'Ridge'"),
        (9, {"models": {"m": {"estimator": RIDGE, "params": {"alpah": 1}}}}, "Did you mean 'alpha'"),
        (9, {"models": {"m": {"estimator": RIDGE, "params": {"alpha": -1}}}}, "'alpha' parameter"),
        (
            9,
            {"models": {"m": {"estimator": "xgboost.XGBRegressor", "params": {"max_dept": 1}}}},
            "'max_depth'",
        ),
        (9, {"per_target": {"YS": {"monotonic": {"T": "falls"}}}}, "cannot hold 'YS' to a trend"),
        (9, {"per_target": {"YS": {"features": ["C", "YS"]}}}, "gives away the target"),
        (9, {"per_target": {"YS": {"baseline": "0.9 * YS"}}}, "reads the target"),
        (9, {"per_target": {"Ys2": {}}}, "Did you mean 'YS'"),
        (9, {"imputer": {"name": "none"}}, "'T' has blanks"),
        (9, {"models": {"best": {"estimator": RIDGE}}}, "the scores have a row of that name"),
        (9, {"per_target": {"YS": {"scale": "log", "baseline": "300 - T"}}}, "baseline '300 - T' falls to -"),
        (
            9,
            {"dataset": {"derive": {"heat": "T * C"}}, "per_target": {"YS": {"monotonic": {"T": "falls"}}}},
            "'heat' is derived from 'T', and could undo its trend",
        ),
        (
            9,
            {"descriptors": {"name": "elemental"}, "per_target": {"YS": {"monotonic": {"C": "rises"}}}},
            "descriptors move with 'C'",
        ),
        (
            9,
            {"dataset": DERIVED, "per_target": {"kgf": {"features": ["C", "twice"]}}},
            "gives away the target",
        ),
        (9, {"dataset": DERIVED, "per_target": {"kgf": {"baseline": "twice / 2"}}}, "reads the target"),
    ],
)
def test_a_setting_that_cannot_work_is_refused_with_the_way_out(validated, steels, alloys, settings, message):
    table = steels(alloys=alloys)
    table.loc[0, "T"] = None
    with pytest.raises(UserError, match=message):
        validated(table, validation={"inner_folds": 2}, **settings)


def test_a_log_scale_names_the_row_that_is_not_positive(validated, steels):
    table = steels()
    table.loc[7, "YS"] = 0
    with pytest.raises(UserError, match="is 0 in row 7"):
        validated(table, per_target={"YS": {"scale": "log"}})


def test_a_column_cannot_share_its_name_with_a_descriptor(validated, steels):
    table = steels(alloys=9).rename(columns={"T": "mean_size"})
    descriptors = {"name": "elemental", "extra": {"size": {"Fe": 1.26, "Cr": 1.28}}}
    with pytest.raises(UserError, match=r"dataset\.columns\.own_mean_size=mean_size"):
        validated(table, descriptors=descriptors)
    renamed = {"columns": {"own_mean_size": "mean_size"}}
    models, _ = validated(table, renamed, descriptors=descriptors, validation={"name": "holdout"})
    assert {"own_mean_size", "mean_size"} <= {f.source for f in models.chosen["YS"].preparation.features}
