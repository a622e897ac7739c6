"""Saying why no design is feasible."""

import numpy as np
import pandas as pd

from alloyflow.design.appraisal import HAS_VALUE, NEAR_DATA, Appraisal, Standard
from alloyflow.design.goals import at_condition, chance_column
from alloyflow.design.problem import Problem
from alloyflow.design.trust import assignments
from alloyflow.formula import Formula
from alloyflow.wording import figure


def why_infeasible(problem: Problem, standard: Standard, nearest: Appraisal, row: pd.Series) -> str:
    """`nearest` and `row` are the one design that came closest."""
    missed = [text for text, miss in standard.misses(nearest).items() if miss[0] > 0]
    by_text = {limit.text: limit for limit in problem.goals.limits}
    uncertain = [text for text in missed if by_text.get(text) in problem.goals.uncertain_limits]
    if broken := [text for text in missed if text not in (*uncertain, NEAR_DATA)]:
        failing, way_out = broken, "Relax it, or widen design.variables."
        cause = f"No design meets {_quoted(broken)}"
        if blanks := _blank_sources(problem, [by_text[text] for text in broken if text in by_text], broken):
            way_out = (
                f"It rests on {', '.join(blanks)}, blank in the base row: give a value under design.fixed."
            )
    elif NEAR_DATA in missed:
        failing = [
            text for text in by_text if text not in uncertain and not problem.goals.terms(by_text[text])
        ]
        cause = "No design near the measured alloys meets " + (
            _quoted(failing) or "the rules of the design space"
        )
        way_out = "Relax that, or allow extrapolation with design.trust=anywhere."
    else:
        failing, cause = uncertain, f"No design meets {_quoted(uncertain)}"
        way_out = "Relax it, or widen design.variables."
        if standard.confidence:
            cause += f" near the data with a confidence of {standard.confidence:.0%}"
            way_out = (
                "Relax it, widen design.variables, lower design.confidence or set design.trust=anywhere."
            )
    if len(by_text) > len(failing):
        cause += ", together with the other constraints"
    limits = [by_text[text] for text in failing if text in by_text]
    return f"{cause}. {_nearest_miss(problem, limits, row)} {way_out}"


def why_filtered_out(problem: Problem, failing: list[Formula], count: int, row: pd.Series) -> str:
    return (
        f"None of the {count} designs on the front passes the filter {_quoted([f.text for f in failing])}"
        f"{' together with the others' * (len(problem.goals.filters) > len(failing))}. "
        f"{_nearest_miss(problem, failing, row)} "
        "Relax design.filters, or move the filter to design.constraints so that the search aims for it."
    )


def _quoted(texts: list[str]) -> str:
    return " and ".join(f'"{text}"' for text in texts)


def _blank_sources(problem: Problem, limits: list[Formula], broken: list[str]) -> list[str]:
    formulas = [*limits, *(problem.goals.formulas if HAS_VALUE in broken else ())]
    return [name for name in problem.goals.sources(*formulas) if pd.isna(problem.space.held.get(name, 0))]


def _nearest_miss(problem: Problem, limits: list[Formula], row: pd.Series) -> str:
    facts = []
    for at, target in problem.goals.terms(*limits):
        name = at_condition(at, target)
        predicted, lower, upper = (row[f"{name} {suffix}"] for suffix in ("predicted", "lower", "upper"))
        facts.append(
            f"{name} = {figure(predicted, 4)}"
            + f" ({figure(lower, 4)} to {figure(upper, 4)})" * (not np.isnan(lower))
        )
    for limit in limits:
        if pd.notna(chance := row.get(chance_column(limit))):
            facts.append(f'a chance of {chance:.0%} that "{limit.text}"')
    design = assignments({variable.name: row[variable.name] for variable in problem.space.variables})
    return f"The nearest miss is {design}{', with ' * bool(facts)}{' and '.join(facts)}."
