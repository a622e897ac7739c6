"""The next experiments: a varied batch by expected improvement, from the design space or from candidates."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from alloyflow.design import trust
from alloyflow.design.appraisal import Appraisal, Standard
from alloyflow.design.checks import check_design
from alloyflow.design.evolution import Strategy, evolve
from alloyflow.design.failure import why_infeasible
from alloyflow.design.improvement import Improvement
from alloyflow.design.measured import conditions_of_test
from alloyflow.design.problem import Problem
from alloyflow.design.ranking import differs
from alloyflow.design.sheet import experiment_sheet
from alloyflow.design.space_builder import underived
from alloyflow.design.spec import DesignSpec, OptimizerSpec
from alloyflow.design.survival import by_value
from alloyflow.design.table import describe
from alloyflow.errors import UserError
from alloyflow.learn.predictor import Predictor
from alloyflow.schema import Note
from alloyflow.tables.dataset import Dataset, read_like

_MOST_EXPERIMENTS = 100
_POPULATION = 150
_GENERATIONS = 10  # for each experiment, starting from where the last search ended
_CANDIDATES_AT_ONCE = 1000
_NEGLIGIBLE = 0.001  # of the best expected improvement in the batch
# On the scale of `Standard.violation`, where 1 or more is a design that should not be made.
_SAME_ALLOY, _UNFIT, _REPEAT = 0.5, 1.0, 3.0


@dataclass(frozen=True)
class _Batch:
    designs: pd.DataFrame  # their underived columns
    improvements: list[float]
    notes: list[Note]


def suggest(
    spec: DesignSpec,
    optimizer: OptimizerSpec,
    dataset: Dataset,
    predictors: Mapping[str, Predictor],
    n: int,
    seed: int,
    candidates: Path | pd.DataFrame | None = None,
) -> tuple[pd.DataFrame, tuple[Note, ...]]:
    """A sheet of `n` experiments with empty targets, in the headers of the data set's file."""
    if not 1 <= n <= _MOST_EXPERIMENTS:
        raise UserError(f"A batch has from 1 to {_MOST_EXPERIMENTS} experiments, and {n} were asked for.")
    if not spec.has_goals:
        raise UserError(
            "The run has no design goals to suggest experiments for. Run it with some, as in "
            f"\"design.maximize=['{dataset.targets[0]}']\"; the models come from the cache."
        )
    check_design(spec, optimizer, dataset)
    problem = Problem.of(spec, dataset, predictors)
    rng = np.random.default_rng(seed)
    start = problem.first_generation(_POPULATION, rng)
    improvement = Improvement.over_measured(problem, optimizer, start)
    if candidates is None:
        batch = _from_space(problem, improvement, start, n, rng)
    else:
        batch = _from_candidates(problem, improvement, candidates, n)

    notes = batch.notes
    if len(batch.designs) < n:
        notes.append(
            Note(text=f"Only {len(batch.designs)} new experiments meet the constraints.", warning=True)
        )
    notes += _little_to_gain(batch.improvements)
    if problem.appraiser.uncalibrated:
        text = "With too few alloys for intervals, experiments are chosen by their point predictions alone."
        notes.append(Note(text=text, warning=True))
    appraisal = _appraise(problem, batch.designs, all_targets=True)
    if any((margin > 0).any() for margin in appraisal.point_margins.values()):
        text = "Some experiments are predicted to miss a limit: they are the nearest to meeting it."
        notes.append(Note(text=text, warning=True))
    return experiment_sheet(problem, batch.designs, appraisal, batch.improvements), tuple(notes)


def _little_to_gain(improvements: list[float]) -> list[Note]:
    idle = [
        str(place + 1) for place, gain in enumerate(improvements) if gain < _NEGLIGIBLE * max(improvements)
    ]
    text = (
        f"Next to nothing more is expected of experiment{'s' * (len(idle) > 1)} {', '.join(idle)}, if the others "
        "come out as predicted. Make those first, and suggest again."
    )
    return [Note(text=text, warning=True)] if idle else []


def _from_space(
    problem: Problem, improvement: Improvement, start: np.ndarray, n: int, rng: np.random.Generator
) -> _Batch:
    # An experiment is there to find out, so it need only be predicted to meet the limits.
    standard, start = problem.standard(start, None, rng)
    measured = _measured_keys(problem)
    picks, improvements, leaders = start[:0], [], start[:0]

    def evaluate(levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        appraisal = problem.appraiser.of_levels(levels)
        violation = standard.violation(appraisal) + _REPEAT * _is_measured(problem, appraisal, measured)
        coordinates = problem.alloy_coordinates(levels)
        distinct = np.all([differs(coordinates, point) for point in problem.alloy_coordinates(picks)], axis=0)
        picked = (levels[:, None] == picks).all(axis=2).any(axis=1)
        violation += _SAME_ALLOY * ~distinct + _REPEAT * picked
        return -improvement.expected(appraisal)[:, None], violation

    while len(picks) < n:
        strategy = Strategy(by_value, _POPULATION, _GENERATIONS * (1 if len(picks) else 3))
        found = evolve(evaluate, problem.space, np.vstack([leaders, start]), strategy, rng).last
        best = problem.appraiser.of_levels(found.levels[:1], all_targets=True)
        violation = standard.violation(best)[0]
        if violation >= _UNFIT and not len(picks):
            raise UserError(why_infeasible(problem, standard, best, describe(problem, best).iloc[0]))
        if violation >= _UNFIT or found.violation[0] >= _REPEAT:
            break
        picks, leaders = np.vstack([picks, found.levels[:1]]), found.levels
        improvements.append(-float(found.losses[0, 0]))
        improvement = improvement.after(best.values[0])
    if not len(picks):
        raise UserError("Every design that meets the constraints has been measured. Widen design.variables.")
    notes = [*trust.space_notes(problem), *trust.trust_warnings(problem, standard)]
    return _Batch(pd.DataFrame(problem.space.values(picks)), improvements, notes)


def _from_candidates(
    problem: Problem, improvement: Improvement, source: Path | pd.DataFrame, n: int
) -> _Batch:
    """The candidates stand in for the bounds and the nearness to the data. The constraints still hold."""
    designs, notes = _read_candidates(problem, source)
    measured = _measured_keys(problem)
    standard = Standard.scaled_on(_appraise(problem, designs[:_CANDIDATES_AT_ONCE]), None, np.inf)
    violations, expected = [], []
    for first in range(0, len(designs), _CANDIDATES_AT_ONCE):
        appraisal = _appraise(problem, designs[first : first + _CANDIDATES_AT_ONCE])
        violations.append(
            standard.violation(appraisal) + _REPEAT * _is_measured(problem, appraisal, measured)
        )
        expected.append(improvement.expected(appraisal))
    violation = np.concatenate(violations)
    order = np.lexsort([-np.concatenate(expected), violation])
    order = order[violation[order] < _UNFIT]
    if not len(order):
        raise UserError("Every candidate has been measured or breaks a constraint. Add others, or relax it.")
    if left_out := len(designs) - len(order):
        notes.append(Note(text=f"{left_out} of the candidates have been measured or break a constraint."))

    # A pick only lowers what the others add, so the batch comes from those that lead now.
    order = order[:_CANDIDATES_AT_ONCE]
    pool, violation = designs.iloc[order], violation[order]
    appraisal, coordinates = _appraise(problem, pool), problem.experiment_coordinates(pool)
    distinct = np.ones(len(pool), dtype=bool)
    picks: list[int] = []
    improvements = []
    while len(picks) < min(n, len(pool)):
        added = improvement.expected(appraisal)
        picks.append(int(np.lexsort([-added, ~distinct, violation, np.isin(np.arange(len(pool)), picks)])[0]))
        improvements.append(float(added[picks[-1]]))
        improvement = improvement.after(appraisal.values[picks[-1]])
        distinct &= differs(coordinates, coordinates[picks[-1]])
    return _Batch(pool.iloc[picks], improvements, notes)


def _read_candidates(problem: Problem, source: Path | pd.DataFrame) -> tuple[pd.DataFrame, list[Note]]:
    """What the design fixes, and its test conditions, fill the columns that the candidates lack."""
    space, dataset = problem.space, problem.dataset
    stated = next(iter(conditions_of_test(space).values()))
    stated |= {
        name: space.held[name]
        for name in (space.layout.find(key).name for key in problem.spec.fixed)
        if name in space.held
    }
    read = {name for predictor in problem.appraiser.predictors.values() for name in predictor.inputs}
    needed = underived(dataset, read) | set(
        problem.goals.sources(*problem.goals.formulas, *problem.goals.limits)
    )
    frame, notes = read_like(
        source, space.layout, [name for name in space.columns if name in needed - set(stated)]
    )
    if frame.empty:
        raise UserError("The table of candidates has no rows.")
    frame = frame.fillna(stated).drop_duplicates(space.columns)
    return frame.assign(candidate_row=frame.index), list(notes)


def _appraise(problem: Problem, designs: pd.DataFrame, *, all_targets: bool = False) -> Appraisal:
    values = {name: designs[name].to_numpy() for name in problem.space.columns if name in designs}
    rules = {rule.text: rule.violation(values) for rule in problem.space.at_most[: len(problem.spec.at_most)]}
    return problem.appraiser.of_frame(problem.space.frame(values), rules, all_targets=all_targets)


def _measured_keys(problem: Problem) -> np.ndarray:
    frame = problem.dataset.frame
    targets = list({target for _, target in problem.appraiser.terms})
    return _keys(frame.dropna(subset=targets), problem)


def _is_measured(problem: Problem, appraisal: Appraisal, measured: np.ndarray) -> np.ndarray:
    frames = appraisal.scope.frames.values()
    return np.all([np.isin(_keys(frame, problem), measured) for frame in frames], axis=0)


def _keys(frame: pd.DataFrame, problem: Problem) -> np.ndarray:
    return pd.util.hash_pandas_object(frame[problem.space.columns], index=False).to_numpy()
