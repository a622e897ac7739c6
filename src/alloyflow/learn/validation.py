"""Scores the models of one target on rows that they never saw, and fits the final ones."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from alloyflow.compute.pool import Compute
from alloyflow.learn.inner import InnerFolds
from alloyflow.learn.intervals import Forecast
from alloyflow.learn.learning import Learned, learn
from alloyflow.learn.predictor import Blueprint, Predictor, blend
from alloyflow.learn.preparation import prepare
from alloyflow.learn.rows import Rows
from alloyflow.learn.scores import q2
from alloyflow.learn.setup import Plan
from alloyflow.learn.spec import ModelSpec, SearchSpec, ValidationSpec
from alloyflow.learn.splits import Split, outer_splits
from alloyflow.tables.dataset import Dataset


@dataclass(frozen=True)
class Scored:
    """One outer fold."""

    split: Split
    learned: dict[str, Learned]
    forecasts: dict[str, Forecast]
    selected: tuple[str, ...]


@dataclass(frozen=True)
class Final:
    """One model fitted on all rows."""

    learned: Learned
    predictor: Predictor
    fitted_values: np.ndarray
    q2_random_split: float
    selected: tuple[str, ...]


@dataclass(frozen=True)
class Validated:
    plan: Plan
    rows: Rows
    folds: list[Scored]
    finals: dict[str, Final]


def ready_made_folds(spec: ValidationSpec, dataset: Dataset, rows: Rows) -> pd.Series | None:
    return (
        dataset.frame.loc[rows.inputs.index, dataset.layout.find(spec.column).name] if spec.column else None
    )


def splits_of(rows: Rows, plan: Plan, spec: ValidationSpec, dataset: Dataset) -> list[Split]:
    return outer_splits(rows, spec, ready_made_folds(spec, dataset, rows), plan.setup.seed)


def validate(plan: Plan, spec: ValidationSpec, dataset: Dataset, compute: Compute) -> Validated:
    rows = plan.setup.rows(dataset.frame, dataset.alloy)
    jobs = [partial(_score, split, plan, compute) for split in splits_of(rows, plan, spec, dataset)]
    if spec.name == "holdout" and not spec.column:
        folds = compute.together(jobs)
        return Validated(plan, rows, folds, _finish(rows, _pinned(plan, folds[0].learned), compute))
    finals, folds = compute.both(partial(_finish, rows, plan, compute), partial(compute.together, jobs))
    return Validated(plan, rows, folds, finals)


def _score(split: Split, plan: Plan, compute: Compute) -> Scored:
    learned = learn(split.rows, plan, compute)
    jobs = [partial(model.blueprint.forecast_held_out, split.rows, compute) for model in learned.values()]
    forecasts = dict(zip(learned, compute.together(jobs), strict=True))
    return Scored(split, learned, forecasts, _selected(learned, split.rows, compute))


def _selected(learned: dict[str, Learned], rows: Rows, compute: Compute) -> tuple[str, ...]:
    """The inputs that the selectors left, which are the same for every model."""
    setup = next(iter(learned.values())).blueprint.setup
    return compute.map(prepare, [(setup, rows)])[0][1].offered_sources if setup.selectors else ()


def _finish(rows: Rows, plan: Plan, compute: Compute) -> dict[str, Final]:
    learned = learn(rows, plan, compute)
    setup = next(iter(learned.values())).blueprint.setup
    shuffled = InnerFolds(setup, rows.ungrouped().dealt_anew(setup.inner_folds, setup.seed), compute)
    selected = _selected(learned, rows, compute)

    def finish(model: Learned) -> Final:
        predictor, random_split = compute.both(
            partial(model.blueprint.fit, rows, compute),
            partial(_q2_on, shuffled, model.blueprint, compute),
        )
        return Final(model, predictor, predictor.predict(rows.inputs), random_split, selected)

    return dict(zip(learned, compute.together([partial(finish, m) for m in learned.values()]), strict=True))


def _q2_on(folds: InnerFolds, blueprint: Blueprint, compute: Compute) -> float:
    by_member = compute.together([partial(folds.predict, member.model) for member in blueprint.members])
    return q2(folds.rows.measured, blend(blueprint.members, by_member))


def _pinned(plan: Plan, learned: dict[str, Learned]) -> Plan:
    """The plan with the hyperparameters that were found, and no search."""

    def pin(name: str, model: ModelSpec) -> ModelSpec:
        found = [member.model for member in learned[name].blueprint.members]
        return (
            model.model_copy(update={"members": dict(zip(model.members, found, strict=True))})
            if model.members
            else found[0]
        )

    return replace(
        plan, models={name: pin(name, model) for name, model in plan.models.items()}, search=SearchSpec()
    )
