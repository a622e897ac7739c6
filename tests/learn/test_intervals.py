import numpy as np
import pytest
from scipy.stats import lognorm, norm

from alloyflow.learn.intervals import Forecast, Guess, calibrate


def guess_of(predicted, distance=0.0):
    predicted = np.asarray(predicted, float)
    return Guess(predicted, distance + np.zeros_like(predicted), np.zeros_like(predicted))


def forecast_of(guess, calibration, signed=True):
    return Forecast(guess, guess.distance, calibration, signed)


def test_the_half_width_is_the_conformal_rank_of_the_errors():
    # With 24 alloys the 90% interval reaches the ceil(0.9 × 25) = 23rd smallest error.
    calibration = calibrate(guess_of(np.zeros(24)), np.arange(1.0, 25), np.arange(24), log=False)
    columns = forecast_of(guess_of([100]), calibration).columns()
    assert (columns["lower"][0], columns["upper"][0]) == pytest.approx((77, 123))


def test_a_much_tested_alloy_weighs_no_more_than_another():
    errors, alloy = np.r_[np.full(500, 1.0), np.arange(2.0, 25)], np.r_[np.zeros(500), np.arange(1, 24)]
    calibration = calibrate(guess_of(np.zeros(len(errors))), errors, alloy, log=False)
    assert forecast_of(guess_of([0]), calibration).columns()["upper"][0] == pytest.approx(23)


def test_coverage_holds_near_and_far_when_errors_grow_with_distance():
    rng = np.random.default_rng(0)
    distance = rng.exponential(size=6000)
    measured = rng.normal(0, 1 + distance)
    calibration = calibrate(
        guess_of(np.zeros(2000), distance[:2000]), measured[:2000], np.arange(2000), log=False
    )
    inside = (
        np.abs(measured) <= forecast_of(guess_of(np.zeros(6000), distance), calibration).columns()["upper"]
    )
    for rows in (distance[2000:] < 0.5, distance[2000:] > 1.5):
        assert inside[2000:][rows].mean() == pytest.approx(0.9, abs=0.035)


@pytest.mark.parametrize("log", [False, True])
def test_quantiles_are_those_of_the_errors(log):
    truth = lognorm(0.2, scale=20) if log else norm(20, 3)
    measured = truth.rvs(3000, random_state=0)
    calibration = calibrate(guess_of(np.full(3000, 20)), measured, np.arange(3000), log=log)
    levels = np.array([0.05, 0.3, 0.9, 0.99])
    np.testing.assert_allclose(
        forecast_of(guess_of([20]), calibration).quantile(levels), truth.ppf(levels), rtol=0.02
    )


def test_a_property_that_cannot_be_negative_has_no_negative_bound():
    calibration = calibrate(guess_of(np.zeros(24)), np.arange(1.0, 25), np.arange(24), log=False)
    assert forecast_of(guess_of([5]), calibration, signed=False).columns()["lower"][0] == 0


def test_an_error_that_grows_with_the_value_gives_small_values_small_intervals():
    rng = np.random.default_rng(0)
    predicted = rng.uniform(0.5, 10, 2000)
    calibration = calibrate(
        guess_of(predicted), predicted * rng.normal(1, 0.1, 2000), np.arange(2000), log=False
    )
    upper = forecast_of(guess_of([0.5, 10]), calibration).columns()["upper"]
    assert upper == pytest.approx(np.array([0.5, 10]) * (1 + 0.1 * 1.645), rel=0.01)
