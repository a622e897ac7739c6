"""Every refusal of a design that needs no model, so that it comes before any fitting."""

import numpy as np
import pandas as pd

from alloyflow.design.goals import CHANCE_OF_ALL, Goals, Scope, at_condition, chance_column
from alloyflow.design.neighbours import read_reference
from alloyflow.design.optimizers import optimizer_kind, population_size
from alloyflow.design.plugin import load_proposer
from alloyflow.design.search import given_aspirations
from alloyflow.design.space import Space
from alloyflow.design.space_builder import build_space
from alloyflow.design.spec import DesignSpec, OptimizerSpec
from alloyflow.design.table import UTILITY, input_columns, sort_key
from alloyflow.errors import UserError
from alloyflow.tables.blame import blamed_on
from alloyflow.tables.dataset import Dataset


def check_design(spec: DesignSpec, optimizer: OptimizerSpec, dataset: Dataset) -> None:
    if not spec.has_goals:
        return
    goals = Goals(spec, dataset)
    count = len(goals.objectives)
    population_size(optimizer, count)
    load_proposer(optimizer)
    kind = optimizer_kind(optimizer, count)
    if given_aspirations(optimizer, goals) is not None and kind != "rnsga3":
        raise UserError("optimizer.aspirations are for R-NSGA-III. Add optimizer=rnsga3.")
    if spec.weights and not goals.by_objective("design.weights", spec.weights).any():
        raise UserError("design.weights: at least one weight must be above 0.")
    space = build_space(spec, dataset, goals, dataset.inputs, dataset.inputs)
    read_reference(spec, dataset, goals, space.columns)
    scope = _trial_scope(goals, space)
    _check_objectives(goals, space, scope)
    for key, limits in (("design.constraints", goals.limits), ("design.filters", goals.filters)):
        with blamed_on(key):
            for limit in limits:
                goals.violation(limit, scope)
    if spec.trust == "near_data":
        _refuse_exact_predictions(goals)

    suffixes = ("predicted", "lower", "upper", "in_domain")
    computed = [at_condition(at, f"{target} {suffix}") for at, target in scope.targets for suffix in suffixes]
    computed += [*map(chance_column, goals.uncertain_limits), "score", "nearest_row"]
    computed += [CHANCE_OF_ALL] * (len(goals.uncertain_limits) > 1) + [UTILITY] * (
        kind == "utility" and count > 1
    )
    sort_key(spec, goals, pd.DataFrame(input_columns(goals, scope) | dict.fromkeys(computed, 0.0)), scope)


def _trial_scope(goals: Goals, space: Space) -> Scope:
    """One design with every variable at its highest, and made-up predictions."""
    frame = space.frame(space.values(space.top[None]))
    frames = {name: frame.iloc[[place]] for place, name in enumerate(goals.conditions)}
    return Scope(frames, {(at, target): np.ones(1) for at in goals.conditions for target in goals.targets})


def _check_objectives(goals: Goals, space: Space, scope: Scope) -> None:
    varied = {variable.name for variable in space.variables}
    for objective, formula in zip(goals.objectives, goals.formulas, strict=False):
        with blamed_on(f"design.{objective.sense}"):
            if goals.evaluate(formula, scope).dtype.kind == "O":
                raise UserError(f"'{objective.label}' is text, and an objective must be a number.")
            if not goals.terms(formula) and varied.isdisjoint(goals.sources(formula)):
                raise UserError(
                    f"'{objective.label}' is the same for every design. Vary what it rests on under "
                    "design.variables, or have it predicted by adding it to dataset.targets."
                )


def _refuse_exact_predictions(goals: Goals) -> None:
    for limit in goals.uncertain_limits:
        for part in limit.comparisons():
            if "==" in part.text and not goals.sources(part):
                raise UserError(
                    f'design.constraints: no measurement is sure to give exactly "{part.text}". '
                    "Write a band, as in 340 <= HV <= 360, or aim at the value with design.hit."
                )
