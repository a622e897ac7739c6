"""The table of designs: its columns, and the order of its rows."""

import numpy as np
import pandas as pd

from alloyflow.design.appraisal import Appraisal
from alloyflow.design.goals import CHANCE_OF_ALL, Goals, Scope, at_condition, chance_column
from alloyflow.design.neighbours import nearest_rows
from alloyflow.design.problem import Problem
from alloyflow.design.ranking import distinct, entropy_weights, topsis
from alloyflow.design.search import Search
from alloyflow.design.spec import DesignSpec
from alloyflow.tables.blame import blamed_on

UTILITY = "utility"
_SIGN = {"maximize": -1, "minimize": 1}


def input_columns(goals: Goals, scope: Scope) -> dict[str, np.ndarray]:
    """Every input and derived column, then `cost`."""
    first = scope.frames[goals.conditions[0]]
    columns: dict[str, np.ndarray] = {}
    for name in first.columns.difference(goals.targets, sort=False):
        if goals.changes_by_condition(name):
            columns |= {at_condition(at, name): frame[name].to_numpy() for at, frame in scope.frames.items()}
        else:
            columns[name] = first[name].to_numpy()
    if goals.prices_elements:
        columns["cost"] = goals.cost(first)
    return columns


def chance_columns(problem: Problem, appraisal: Appraisal) -> dict[str, np.ndarray]:
    """A chance is blank where it rests on a model with no intervals."""
    goals, blank = problem.goals, np.full(len(appraisal.values), np.nan)
    columns = {}
    for limit in goals.uncertain_limits:
        is_known = not any(target in problem.appraiser.uncalibrated for _, target in goals.terms(limit))
        columns[chance_column(limit)] = appraisal.chance(limit) if is_known else blank
    if len(columns) > 1 or not goals.formulas:
        is_known = not any(values is blank for values in columns.values())
        columns[CHANCE_OF_ALL] = appraisal.meets_all().mean(axis=0) if is_known else blank
    return columns


def describe(problem: Problem, appraisal: Appraisal) -> pd.DataFrame:
    """One row per design, without the ranking."""
    goals, count = problem.goals, len(appraisal.values)
    columns = input_columns(goals, appraisal.scope)
    for place, condition in enumerate(goals.conditions):
        for target, forecast in appraisal.forecasts.items():
            for suffix, values in forecast.columns().items():
                columns[at_condition(condition, f"{target} {suffix}")] = values[place * count :][:count]
    columns |= chance_columns(problem, appraisal)
    for objective, values in zip(goals.objectives, appraisal.values.T, strict=True):
        columns.setdefault(objective.column, values)
    columns["nearest_row"] = nearest_rows(problem, appraisal.scope.frames[goals.conditions[0]])
    return pd.DataFrame(columns)


def rank(
    problem: Problem, found: Search, appraisal: Appraisal, table: pd.DataFrame, passes: np.ndarray
) -> tuple[pd.DataFrame, np.ndarray]:
    """The table in order, and the weights. Designs that fail a filter come last, with no score."""
    losses = problem.goals.losses(appraisal.values)[passes]
    weights = problem.weights()
    score = np.full(len(table), np.nan)
    if found.joins_objectives:
        weights = np.abs(found.utility.powers) / len(found.utility.powers)
        score[passes] = topsis(-found.utility(losses)[:, None], np.ones(1))
    else:
        weights = entropy_weights(losses) if weights is None else weights
        score[passes] = topsis(losses, weights)
    table = table.assign(score=score)
    keys = [-score, sort_key(problem.spec, problem.goals, table, appraisal.scope), ~passes]
    order = np.lexsort(keys)
    table = table.iloc[order].reset_index(drop=True)
    if problem.goals.filters:
        table["passes_filters"] = passes[order]
    picks = distinct(problem.alloy_coordinates(found.front[order[: passes.sum()]]), problem.spec.shortlist)
    ranking = {"rank": table.index + 1, "score": table.pop("score"), "shortlist": table.index.isin(picks)}
    return pd.concat([pd.DataFrame(ranking), table], axis=1), weights


def sort_key(spec: DesignSpec, goals: Goals, table: pd.DataFrame, scope: Scope) -> np.ndarray:
    """Lowest first: the best of an objective, the lowest cost, and the highest of anything else."""
    if spec.sort_by is None:
        return np.zeros(len(table))
    with blamed_on("design.sort_by"):
        if spec.sort_by in table:
            column, values = spec.sort_by, table[spec.sort_by].to_numpy()
        else:
            formula = goals.parse(spec.sort_by)
            goals.terms(formula)
            column, values = goals.column_of(formula), goals.evaluate(formula, scope)
        if values.dtype.kind == "O":
            return pd.factorize(values, sort=True)[0]
    values = values.astype(float)
    for objective in goals.objectives:
        stem = objective.column.removesuffix("predicted")
        if column in (objective.column, f"{stem}lower", f"{stem}upper"):
            return (
                np.abs(values - objective.value)
                if objective.value is not None
                else values * _SIGN[objective.sense]
            )
    return values if column == "cost" else -values
