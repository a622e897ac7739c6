"""A learned model: as plain data, and fitted for predicting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from alloyflow.compute.fingerprint import fingerprint
from alloyflow.compute.pool import Compute
from alloyflow.learn.domain import Domain, Nearness, held_out_nearness
from alloyflow.learn.fitting import Fitted, fit, fit_predict
from alloyflow.learn.intervals import Calibration, Forecast, Guess
from alloyflow.learn.preparation import Fold, Preparation, Setup, prepare
from alloyflow.learn.rows import Rows
from alloyflow.learn.spec import ModelSpec
from alloyflow.schema import Spec


class Member(Spec):
    """One estimator with its final parameters. A plain model is one member of weight 1."""

    name: str
    model: ModelSpec
    weight: float


class Blueprint(Spec):
    """All that was learned for one target and model. With the table, it rebuilds the predictor."""

    model: str
    setup: Setup
    members: tuple[Member, ...]
    calibration: Calibration | None
    edge: float
    """The distance from the training rows at which the domain ends."""

    def forecast(self, by_member: Sequence[np.ndarray], nearness: Nearness) -> Forecast:
        guess = guess_of(self.members, by_member, nearness.distance)
        signed = self.setup.layout.find(self.setup.target).signed
        return Forecast(guess, nearness.remoteness(self.edge), self.calibration, signed)

    def forecast_held_out(self, rows: Rows, compute: Compute) -> Forecast:
        """The forecast for `rows.held_out`. The fitted estimators never leave the workers."""
        [(_, fold)] = compute.map(prepare, [(self.setup, rows)])
        [nearness] = compute.map(held_out_nearness, [(fold,)])
        return self.forecast(compute.map(fit_predict, self._fits(fold)), nearness)

    def fit(self, rows: Rows, compute: Compute) -> "Predictor":
        [(preparation, fold)] = compute.map(prepare, [(self.setup, rows)])
        [domain] = compute.map(Domain.of, [(fold,)])
        return Predictor(self, preparation, tuple(compute.map(fit, self._fits(fold))), domain)

    def refit(self, frame: pd.DataFrame, alloy: pd.Series) -> "Predictor":
        """The predictor again, from the run's table and alloy ids."""
        return self.fit(self.setup.rows(frame, alloy), Compute())

    def _fits(self, fold: Fold) -> list[tuple[Fold, ModelSpec]]:
        return [(fold, member.model) for member in self.members]


def blend(members: Sequence[Member], by_member: Sequence[np.ndarray]) -> np.ndarray:
    # Sums in a fixed order: a matrix product would round differently for batches of different sizes.
    return np.asarray(sum(member.weight * values for member, values in zip(members, by_member, strict=True)))


def guess_of(members: Sequence[Member], by_member: Sequence[np.ndarray], distance: np.ndarray) -> Guess:
    predicted = blend(members, by_member)
    variance = blend(members, [(values - predicted) ** 2 for values in by_member])
    return Guess(predicted, distance, np.sqrt(variance))


@dataclass(frozen=True)
class Predictor:
    """Predicts one target for rows laid out as the run's table, derived columns included."""

    blueprint: Blueprint
    preparation: Preparation
    fitted: tuple[Fitted, ...]
    domain: Domain

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.blueprint, [fitted.fingerprint for fitted in self.fitted])

    @property
    def target(self) -> str:
        return self.blueprint.setup.target

    @property
    def inputs(self) -> tuple[str, ...]:
        """The columns that a frame must hold."""
        return self.blueprint.setup.inputs

    @property
    def features_read(self) -> np.ndarray:
        return np.unique(np.concatenate([fitted.features_read for fitted in self.fitted]))

    @property
    def used_inputs(self) -> tuple[str, ...]:
        """The columns that the selectors left to the model, directly or through descriptors."""
        return self.preparation.inputs_behind(self.features_read)

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        """The point predictions alone, which is cheaper than a forecast."""
        features = self.preparation.transform(frame)
        return blend(self.blueprint.members, [fitted.predict(features) for fitted in self.fitted])

    def forecast(self, frame: pd.DataFrame) -> Forecast:
        features = self.preparation.transform(frame)
        by_member = [fitted.predict(features) for fitted in self.fitted]
        return self.blueprint.forecast(by_member, self.domain.nearness(features))


def prediction_columns(forecasts: Mapping[str, Forecast], index: pd.Index) -> pd.DataFrame:
    """`<target> predicted`, `<target> lower`, `<target> upper` and `<target> in_domain` for each target."""
    columns = {
        f"{target} {suffix}": values
        for target, forecast in forecasts.items()
        for suffix, values in forecast.columns().items()
    }
    return pd.DataFrame(columns, index=index)
