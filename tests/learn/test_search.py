import numpy as np
import pytest

from alloyflow.errors import UserError
from alloyflow.learn.search import chance_of_winning

HOLDOUT = {"name": "holdout", "inner_folds": 3}


def ridge(**space):
    return {"ridge": {"estimator": "sklearn.linear_model.Ridge", "scale_inputs": "standard", "space": space}}


def test_a_search_finds_the_weak_penalty_that_a_linear_law_needs_and_prunes_the_rest(validated, steels):
    models = ridge(alpha={"low": 0.001, "high": 1e4, "log": True})
    result, _ = validated(steels(), models=models, search={"name": "bayes", "trials": 15}, validation=HOLDOUT)
    assert result.chosen["YS"].fitted[0].estimator.alpha < 1
    assert len(result.trials) == 15
    assert set(result.trials["state"]) == {"complete", "pruned"}


def test_one_failing_trial_does_not_end_the_search(validated, steels):
    result, _ = validated(
        steels(), models=ridge(alpha={"choices": [-1, 1]}), search={"name": "grid"}, validation=HOLDOUT
    )
    assert result.trials["state"].tolist() == ["failed", "complete"]
    assert result.chosen["YS"].fitted[0].estimator.alpha == 1


def test_when_all_trials_fail_the_first_real_error_is_shown(validated, steels):
    with pytest.raises(UserError, match=r"All 2 trials.*'alpha' parameter.*Got -1"):
        validated(
            steels(), models=ridge(alpha={"choices": [-1, -2]}), search={"name": "grid"}, validation=HOLDOUT
        )


def test_a_timeout_ends_an_open_budget(validated, steels):
    search = {"name": "random", "timeout": 1e-6}
    result, _ = validated(
        steels(), models=ridge(alpha={"low": 0.1, "high": 1.0}), search=search, validation=HOLDOUT
    )
    assert 1 <= len(result.trials) <= 3


def test_a_parameter_never_overwrites_a_column_of_the_trials(validated, steels):
    # XGBoost takes any keyword.
    model = {"estimator": "xgboost.XGBRegressor", "params": {"n_estimators": 1, "verbosity": 0}}
    model["space"] = {"state": {"choices": [7]}}
    result, _ = validated(steels(alloys=6), models={"m": model}, search={"name": "grid"}, validation=HOLDOUT)
    assert result.trials[["state", "params.state"]].to_numpy().tolist() == [["complete", 7]]


@pytest.mark.parametrize(("params", "untuned"), [({"alpha": 0.5}, 0.5), ({}, 1.0)])
def test_a_search_starts_from_the_untuned_model(validated, steels, params, untuned):
    models = ridge(alpha={"low": 0.001, "high": 1e9})
    models["ridge"]["params"] = params
    result, _ = validated(steels(), models=models, search={"name": "random", "trials": 4}, validation=HOLDOUT)
    assert result.trials["alpha"].iloc[0] == untuned
    assert result.chosen["YS"].fitted[0].estimator.alpha == untuned


def test_the_chance_of_winning_is_calibrated():
    """Of the trials that are given a chance of 10 to 20%, about that many end ahead."""
    rng = np.random.default_rng(0)
    deficits = rng.normal(rng.uniform(-2, 2, (20_000, 1)), 1, (20_000, 25))
    chance = np.array([chance_of_winning(each[:10], 25) for each in deficits])
    wins = deficits.sum(axis=1) < 0
    assert wins[(chance > 0.1) & (chance < 0.2)].mean() == pytest.approx(0.15, abs=0.04)


@pytest.mark.parametrize("deficits", [[5.0, 6.0], [0.0, 0.0, 0.0, 0.0]])
def test_two_alloys_or_a_tie_rule_out_nothing(deficits):
    assert chance_of_winning(np.array(deficits), 20) == 1
