"""The design stage: from goals and models to a ranked table of alloys that can be made."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from alloyflow.compute.pool import Compute
from alloyflow.design import charts, trust
from alloyflow.design.evolution import MOST_GENERATIONS
from alloyflow.design.failure import why_filtered_out, why_infeasible
from alloyflow.design.goals import UNNAMED, chance_column
from alloyflow.design.neighbours import differences, read_reference
from alloyflow.design.outcome import Designs, Limit
from alloyflow.design.problem import Problem
from alloyflow.design.search import Search, search
from alloyflow.design.spec import DesignSpec, OptimizerSpec
from alloyflow.design.table import UTILITY, describe, rank
from alloyflow.learn.outcome import BEST, Models
from alloyflow.schema import Note
from alloyflow.tables.dataset import Dataset


def design_alloys(
    spec: DesignSpec, optimizer: OptimizerSpec, dataset: Dataset, models: Models, seed: int, compute: Compute
) -> Designs:
    """`design` as a task, so that the jobs of a sweep design side by side, and a repeat comes from the cache."""
    chosen = replace(models, predictors={target: {BEST: each} for target, each in models.chosen.items()})
    with compute.stage("Designing"):
        [designs] = compute.map(design, [(spec, optimizer, dataset, chosen, seed)])
    return designs


def design(
    spec: DesignSpec, optimizer: OptimizerSpec, dataset: Dataset, models: Models, seed: int
) -> Designs:
    """Goals that no design meets are reported in `failure`, so that the models and scores are kept."""
    problem = Problem.of(spec, dataset, models.chosen)
    found = search(problem, optimizer, seed)
    designs = _without_table(problem, found, models)

    levels = found.front if len(found.front) else found.evolution.last.levels[:1]
    appraisal = problem.appraiser.of_levels(levels, all_targets=True)
    table = describe(problem, appraisal)
    if found.joins_objectives:
        table[UTILITY] = found.utility(problem.goals.losses(appraisal.values))
    if problem.appraiser.pulled_in or found.standard.strays:
        table["outside_data"] = True
    if not len(found.front):
        return _failed(designs, table, why_infeasible(problem, found.standard, appraisal, table.iloc[0]))

    filters = problem.goals.filters
    misses = np.maximum([problem.goals.violation(each, appraisal.scope) for each in filters], 0)
    misses = misses.reshape(len(filters), len(table))
    passes = misses.sum(axis=0) == 0
    if not passes.any():
        nearest = (misses / np.maximum(misses.max(axis=1, keepdims=True), 1e-300)).sum(axis=0).argmin()
        failing = [each for each, miss in zip(filters, misses[:, nearest], strict=True) if miss]
        reason = why_filtered_out(problem, failing, len(table), table.iloc[nearest])
        return _failed(designs, table.iloc[[nearest]], reason)

    table, weights = rank(problem, found, appraisal, table, passes)
    shortlist = table[table["shortlist"]]
    best = problem.space.levels_near(shortlist)
    reference = read_reference(spec, dataset, problem.goals, problem.space.columns)
    pairs, pairs_label = charts.element_pairs(problem, found, best)
    weighted = zip(designs.objectives, weights, strict=True)
    return replace(
        designs,
        table=table,
        objectives=tuple(each.model_copy(update={"weight": float(weight)}) for each, weight in weighted),
        notes=(*designs.notes, *_ranking_notes(problem, optimizer, found, table, weights)),
        differences=differences(problem, shortlist, reference),
        reference_name=reference.name if reference else None,
        pairs=pairs,
        pairs_label=pairs_label,
        radar=charts.radar(problem, found, best, shortlist["rank"].tolist(), reference),
    )


def _without_table(problem: Problem, found: Search, models: Models) -> Designs:
    goals, space, measured = problem.goals, problem.space, problem.measured
    history, label = found.evolution.history, "hypervolume"
    if found.joins_objectives:
        history, label = -history, UTILITY
    elif len(goals.objectives) == 1:
        [objective] = goals.objectives
        history = -history if objective.sense == "maximize" else history
        label = (
            f"distance of {objective.label} from {objective.value:g}"
            if objective.sense == "hit"
            else objective.label
        )
    alloys = pd.DataFrame(measured.values, columns=[objective.column for objective in goals.objectives])
    alloys.insert(0, "row", measured.rows)
    scores = trust.local_scores(problem, models)
    return Designs(
        table=pd.DataFrame(),
        objectives=goals.objectives,
        variables=space.variables,
        limits=tuple(
            Limit(text=limit.text, column=chance_column(limit) if limit in goals.uncertain_limits else None)
            for limit in goals.limits
        ),
        held={name: None if pd.isna(value) else value for name, value in space.held.items()},
        base_row=space.base_row,
        conditions={name: values for name, values in space.conditions.items() if name != UNNAMED},
        optimizer=found.optimizer,
        history=pd.DataFrame({"generation": np.arange(len(history)) + 1, "value": history}),
        history_label=label,
        measured=alloys.assign(meets_limits=measured.meets_limits)[measured.complete].reset_index(drop=True),
        local_scores=scores,
        notes=(
            *trust.space_notes(problem),
            *trust.trust_warnings(problem, found.standard),
            *trust.local_score_notes(problem, scores),
        ),
    )


def _failed(designs: Designs, nearest_miss: pd.DataFrame, reason: str) -> Designs:
    no_rows = nearest_miss.iloc[:0].copy()
    for place, (name, kind) in enumerate({"rank": int, "score": float, "shortlist": bool}.items()):
        no_rows.insert(place, name, pd.Series(dtype=kind))
    return replace(designs, table=no_rows, failure=reason, nearest_miss=nearest_miss.reset_index(drop=True))


def _ranking_notes(
    problem: Problem, optimizer: OptimizerSpec, found: Search, table: pd.DataFrame, weights: np.ndarray
) -> Iterator[Note]:
    spec, objectives = problem.spec, problem.goals.objectives
    generations = len(found.evolution.history)
    tried = sum(len(part.levels) for part in found.evolution.tried)
    ending = ""
    if optimizer.generations is None:
        ending = ", and was still improving" if generations == MOST_GENERATIONS else ", until it converged"
    yield Note(
        text=f"The optimizer {found.optimizer} tried {tried:,} designs in {generations} generations{ending}."
    )
    if found.joins_objectives:
        yield Note(
            text="The utility is the product of what is maximised over the product of the rest. Each is "
            f"scaled from {optimizer.floor:g} to 1 over the measured alloys and never falls below "
            f"{optimizer.floor:g}, so no divisor reaches 0."
        )
    elif len(objectives) > 1:
        shares = ", ".join(
            f"{each.label} {weight:.2f}" for each, weight in zip(objectives, weights, strict=True)
        )
        yield Note(
            text=f"The score is TOPSIS with {'your' if spec.weights else 'entropy'} weights: {shares}."
        )
    if spec.filters:
        yield Note(text=f"{table['passes_filters'].sum()} of {len(table)} designs pass design.filters.")
    if (count := table["shortlist"].sum()) < spec.shortlist:
        yield Note(
            text=f"The shortlist has {count} of {spec.shortlist} places filled: the rest repeat those alloys."
        )
    if found.standard.confidence and not found.standard.guarded:
        yield Note(
            text=f"Each limit holds with a confidence of {spec.confidence:.0%}, but only just: no design has the "
            "usual extra margin against the models' mistakes, or meets all the limits at once that surely.",
            warning=True,
        )
