"""Refuses, before any fit, settings that cannot work on this table."""

import numpy as np

from alloyflow.chemistry.descriptors import descriptor_names, element_properties
from alloyflow.errors import UserError, nearest_choice, needs_extra
from alloyflow.formula import Formula, quote
from alloyflow.learn.estimators import build
from alloyflow.learn.outcome import BASELINE_MEAN, BASELINE_NO_COMPOSITION, BEST
from alloyflow.learn.rows import Rows
from alloyflow.learn.setup import Plan, Setup, plan_targets, reads
from alloyflow.learn.spec import EstimatorSpec, LearnSpec, ModelSpec
from alloyflow.learn.splits import check_splits
from alloyflow.learn.validation import ready_made_folds
from alloyflow.tables.dataset import Dataset


def check_learning(spec: LearnSpec, dataset: Dataset) -> None:
    for name in spec.per_target:
        # Settings may stay in place for a property that this run does not model.
        if dataset.layout.find(name).name in dataset.inputs:
            raise UserError(
                f"per_target names '{name}', which is an input. {nearest_choice(name, dataset.targets)}"
            )
    for plan in plan_targets(spec, dataset):
        rows = plan.setup.rows(dataset.frame, dataset.alloy)
        check_splits(
            rows, spec.validation, ready_made_folds(spec.validation, dataset, rows), plan.setup.target
        )
        check_plan(plan, rows)


def check_plan(plan: Plan, rows: Rows) -> None:
    setup = plan.setup
    _check_target(setup, rows)
    _check_inputs(setup)
    for estimator in (setup.imputer, *setup.selectors):
        _check_estimator(estimator)
    for name, model in plan.models.items():
        if name in (BEST, BASELINE_MEAN, BASELINE_NO_COMPOSITION):
            raise UserError(f"models.{name}: the scores have a row of that name. Give the model another.")
        for member in model.parts:
            _check_model(name, member, plan, rows)


def _check_target(setup: Setup, rows: Rows) -> None:
    if np.ptp(rows.measured) == 0:
        raise UserError(
            f"'{setup.target}' is {rows.measured[0]:g} in every row, so there is nothing to learn."
        )
    if setup.log and rows.measured.min() <= 0:
        row = rows.inputs.index[rows.measured.argmin()]
        raise UserError(
            f"'{setup.target}' is {rows.measured.min():g} in row {row}, and a log scale needs values above 0. "
            "Leave such rows out with dataset.where, or use scale: linear."
        )


def _check_inputs(setup: Setup) -> None:
    layout = setup.layout
    numbers = [name for name in setup.inputs if layout.find(name).kind == "number"]
    for name in setup.monotonic:
        if name not in numbers:
            raise UserError(
                f"per_target.monotonic names '{name}', which is no numeric input of '{setup.target}'. "
                f"{nearest_choice(name, numbers)}"
            )
        _check_trend(name, setup)
    if setup.baseline:
        _check_formula(setup.baseline, setup)
    if setup.descriptors.name != "none":
        _check_descriptors(setup)


def _check_descriptors(setup: Setup) -> None:
    if not set(setup.layout.composition.amounts) & set(setup.inputs):
        raise UserError(
            "descriptors=elemental needs a composition, and no input is an element. Use descriptors=none."
        )
    # Importances, selectors and equations know a feature by its name alone.
    for name in descriptor_names(element_properties(setup.descriptors.properties, setup.descriptors.extra)):
        if name in setup.inputs:
            raise UserError(
                f"The column '{name}' has the name of a descriptor. Give it another, as in "
                f"dataset.columns.own_{name}={name}, or list it under dataset.ignore."
            )


def _check_trend(name: str, setup: Setup) -> None:
    """A model could break the trend through any other feature that moves with this input."""
    for other in setup.inputs:
        if other not in setup.monotonic and reads(Formula(quote(other)), name, setup.layout):
            raise UserError(
                f"'{other}' is derived from '{name}', and could undo its trend in '{setup.target}'. "
                f"Give '{other}' a trend too, or leave it out with per_target.features."
            )
    if setup.descriptors.name != "none" and name in setup.layout.composition.amounts:
        raise UserError(
            f"The descriptors move with '{name}', and could undo its trend in '{setup.target}'. "
            "Use descriptors=none, or drop the trend."
        )


def _check_formula(text: str, setup: Setup) -> None:
    if reads(Formula(text), setup.target, setup.layout):
        raise UserError(f"The formula '{text}' reads the target '{setup.target}' itself. Use inputs only.")


def _check_estimator(spec: EstimatorSpec) -> None:
    if extra := spec.missing_extra():
        raise needs_extra(str(spec.estimator), extra)
    if spec.estimator:
        build(spec)


def _check_model(name: str, model: ModelSpec, plan: Plan, rows: Rows) -> None:
    setup = plan.setup
    _check_estimator(
        model.with_params({key: None for key, dimension in model.space.items() if dimension} | model.params)
    )
    if model.named_inputs and isinstance(model.params.get("expression"), str):
        _check_formula(model.params["expression"], setup)
    if setup.monotonic and not model.monotonic_param:
        raise UserError(
            f"The model '{name}' cannot hold '{setup.target}' to a trend. "
            "Use auto, extra_trees, random_forest, xgboost or lightgbm, or drop per_target.monotonic."
        )
    numbers = rows.inputs.select_dtypes("number")
    gappy = numbers.columns[numbers.isna().any() & numbers.notna().any()]
    if not setup.imputer.estimator and not model.takes_blanks and len(gappy):
        raise UserError(
            f"'{gappy[0]}' has blanks, which the model '{name}' cannot take with imputer=none. "
            "Use imputer=median, or a model such as xgboost or lightgbm."
        )
