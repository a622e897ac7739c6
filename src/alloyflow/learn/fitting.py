"""The unit of work: prepared rows and one estimator give predictions."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.dummy import DummyRegressor

from alloyflow.compute.fingerprint import fingerprint
from alloyflow.errors import UserError
from alloyflow.formula import Formula, quote
from alloyflow.learn.estimators import build, fit_with_groups, predict, working_unit
from alloyflow.learn.preparation import Fold
from alloyflow.learn.scaling import Scaling, is_skewed, knees_of
from alloyflow.learn.spec import EstimatorSpec, ModelSpec

_FORMULA_MODEL = "alloyflow.learn.models.formula.FormulaRegressor"
_LARGEST_LOG = 300
_TINY_INPUT = 1e-6


@dataclass(frozen=True)
class Fitted:
    """A fitted estimator with the transformations around it. It reads the `columns` of a fold's features."""

    estimator: Any
    columns: np.ndarray
    scaling: Scaling
    log: bool
    target_shift: float
    target_scale: float
    baseline: "Fitted | None"
    """The formula whose residual the estimator learned."""
    non_negative: bool
    features_read: np.ndarray
    fingerprint: str

    def inputs(self, features: np.ndarray) -> np.ndarray:
        return self.scaling.apply(features[:, self.columns])

    def predict(self, features: np.ndarray) -> np.ndarray:
        output = predict(self.estimator, self.inputs(features))
        output = output * self.target_scale + self.target_shift
        if self.baseline is not None:
            output += _on_scale(self.baseline.predict(features), self.log)
        if self.log:
            return np.exp(np.clip(output, -_LARGEST_LOG, _LARGEST_LOG))
        return np.maximum(output, 0) if self.non_negative else output


def fit(fold: Fold, model: ModelSpec) -> Fitted:
    setup = fold.setup
    baseline = None
    if setup.baseline and not model.named_inputs:
        formula = ModelSpec(
            estimator=_FORMULA_MODEL, params={"expression": setup.baseline}, named_inputs=True
        )
        baseline = fit(fold, formula)
    # A formula states the target itself, whatever scale the other models learn on.
    log = not model.named_inputs and (
        setup.log or (model.even_target and baseline is None and is_skewed(fold))
    )
    target = _on_scale(fold.measured, log)
    if baseline is not None:
        target = target - _baseline_values(baseline, fold, log)
    shift, scale = (float(target.mean()), float(target.std()) or 1.0) if model.scale_target else (0.0, 1.0)

    columns = fold.offered
    if model.named_inputs:
        columns = np.flatnonzero([feature.kind != "unseen" for feature in fold.features])
    values = fold.train[:, columns]
    knee = knees_of(fold, columns) if model.even_inputs else np.zeros(len(columns))
    scaling = Scaling.learn(values, model.scale_inputs, knee)
    estimator = _estimator(fold, model, columns) if len(columns) else DummyRegressor()
    # An estimator that takes names states an equation, which must be in the table's units.
    if not hasattr(estimator, "feature_names"):
        scale *= float(working_unit(target / scale))
        unit = working_unit(scaling.apply(values), tiny=_TINY_INPUT)
        scaling = replace(scaling, scale=scaling.scale * unit)
    try:
        fit_with_groups(estimator, scaling.apply(values), (target - shift) / scale, fold.alloy)
    except (ValueError, TypeError, ArithmeticError, RuntimeError, _library_error(estimator)) as error:
        raise UserError(
            f"{model.estimator} cannot learn '{setup.target}' with {model.params}: {error}"
        ) from error

    read = _named_in(estimator.equation_, fold) if hasattr(estimator, "equation_") else columns
    read = read if baseline is None else np.union1d(read, baseline.features_read)
    # No energy or strength is negative. An equation is left to say what it prints.
    is_amount = not setup.layout.find(setup.target).signed and fold.measured.min() >= 0
    non_negative = bool(is_amount and not hasattr(estimator, "equation_"))
    identity = fingerprint(fold.fingerprint, model)
    return Fitted(estimator, columns, scaling, log, shift, scale, baseline, non_negative, read, identity)


def fit_predict(fold: Fold, model: ModelSpec) -> np.ndarray:
    fitted = fit(fold, model)
    try:
        predicted = fitted.predict(fold.held_out)
    except ValueError as error:
        raise UserError(
            f"{model.estimator} cannot predict '{fold.setup.target}' with {model.params}: {error}"
        ) from error
    defined = np.isfinite(predicted)
    if not defined.any() or (model.named_inputs and not defined.all()):
        raise UserError(
            f"{model.estimator} with {model.params} gives no finite '{fold.setup.target}' for some rows. "
            "Look for a division by zero or the logarithm of zero, and leave such rows out with dataset.where."
        )
    # An evolved equation may be undefined far beyond its data. It is scored there as knowing nothing.
    return np.where(defined, predicted, np.median(fold.measured))


def try_fit_predict(fold: Fold, model: ModelSpec) -> np.ndarray | str:
    """For a search, which outlives a failing trial: the predictions, or what went wrong."""
    try:
        return fit_predict(fold, model)
    except UserError as error:
        return str(error)


def _estimator(fold: Fold, model: ModelSpec, columns: np.ndarray) -> Any:
    setup = fold.setup
    names = [fold.features[i].name for i in columns]
    spec: EstimatorSpec = model
    if setup.monotonic and model.monotonic_param:
        spec = model.with_params(
            {model.monotonic_param: tuple(setup.monotonic.get(name, 0) for name in names)}
        )
    return build(spec, random_state=setup.seed, feature_names=names, layout=setup.layout)


def _baseline_values(baseline: Fitted, fold: Fold, log: bool) -> np.ndarray:
    values = baseline.predict(fold.train)
    if log and values.min() <= 0:
        raise UserError(
            f"The baseline '{fold.setup.baseline}' falls to {values.min():g}, and the log scale of "
            f"'{fold.setup.target}' needs values above 0. Change the formula, or use scale: linear."
        )
    return _on_scale(values, log)


def _library_error(estimator: Any) -> type[Exception]:
    """LightGBM alone reports a bad parameter with an error outside Python's usual kinds."""
    if type(estimator).__module__.startswith("lightgbm"):
        from lightgbm.basic import LightGBMError

        return LightGBMError
    return ValueError


def _on_scale(values: np.ndarray, log: bool) -> np.ndarray:
    return np.log(values) if log else values


def _named_in(equation: str, fold: Fold) -> np.ndarray:
    """The features that an equation reads, by their own names or through short names and indices."""
    names = set(Formula(equation).names)
    others = names - {feature.name for feature in fold.features}
    sources = {source for name in others for source in fold.setup.layout.sources(Formula(quote(name)))}
    return np.flatnonzero(
        [f.name in names or (f.kind == "number" and f.name in sources) for f in fold.features]
    )
