"""What the user must know about the scores, in sentences."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from alloyflow.learn.intervals import FEWEST_ALLOYS
from alloyflow.learn.outcome import BASELINE_MEAN, BASELINE_NO_COMPOSITION
from alloyflow.learn.spec import LearnSpec
from alloyflow.learn.validation import Validated, ready_made_folds
from alloyflow.schema import Note
from alloyflow.tables.dataset import Dataset
from alloyflow.wording import figure

# Below this cut in error, a model is not clearly better than its baseline.
CLEAR_GAIN = 0.1
LEAST_USEFUL_Q2 = 0.1


def findings(
    spec: LearnSpec, dataset: Dataset, results: list[Validated], metrics: pd.DataFrame
) -> list[Note]:
    notes = [*_about_validation(spec, dataset, results), *_about_blanks(spec.imputer.name, results)]
    for result in results:
        notes += _about_target(result, metrics[metrics["target"] == result.plan.setup.target], dataset)
    return list(dict.fromkeys(notes))


def _about_validation(spec: LearnSpec, dataset: Dataset, results: list[Validated]) -> Iterator[Note]:
    if not spec.validation.grouped and dataset.alloy.duplicated().any():
        yield Note(
            text="validation.grouped=false puts rows of one alloy on both sides of a split. "
            "The scores and intervals are for known alloys, and flatter a new one.",
            warning=True,
        )
    for result in results:
        folds = ready_made_folds(spec.validation, dataset, result.rows)
        if folds is not None and (split := int((folds.groupby(result.rows.alloy).nunique() > 1).sum())):
            yield Note(
                text=f"The folds in '{spec.validation.column}' split the rows of {split} alloys, "
                "so the scores are in part for known alloys.",
                warning=True,
            )


def _about_blanks(imputer: str, results: list[Validated]) -> Iterator[Note]:
    traces: dict[str, float] = {}
    counts = []
    for result in results:
        preparation = next(iter(result.finals.values())).predictor.preparation
        filling = preparation.filling
        if filling.imputer is None:
            continue
        blanks = result.rows.inputs[list(filling.columns)].isna().sum()
        at_trace = pd.Series(filling.traces, index=blanks.index)[blanks > 0].dropna()
        traces |= {name: max(level, traces.get(name, 0)) for name, level in at_trace.items()}
        if imputed := int(blanks.drop(at_trace.index).sum()):
            chosen = f" by {preparation.setup.imputer.name}" if imputer == "auto" else ""
            counts.append(f"{imputed:,} for {result.plan.setup.target}{chosen}")
    if traces:
        levels = ", ".join(f"{name} {figure(level)}" for name, level in traces.items())
        yield Note(
            text=f"An addition that is not reported is flagged and taken as a trace (at most {levels}), so that "
            "filling invents no alloy. `dataset.blanks` with `impute` leaves one to the imputer."
        )
    if counts:
        yield Note(
            text=f"The imputer '{imputer}' fills and flags blank cells anew in each fold: {', '.join(counts)}."
        )


def _about_target(result: Validated, metrics: pd.DataFrame, dataset: Dataset) -> Iterator[Note]:
    plan, target = result.plan, result.plan.setup.target
    scores = metrics[metrics["split"] == "cv"].set_index("model")
    chosen = scores[scores["chosen"]].iloc[0]
    sizes = np.unique(result.rows.alloy, return_counts=True)[1]
    fewest = min(len(np.unique(scored.split.rows.alloy)) for scored in result.folds)
    if fewest < FEWEST_ALLOYS:
        which = "the intervals are" if len(sizes) < FEWEST_ALLOYS else "some held-out intervals are"
        yield Note(
            text=f"A 90% interval needs {FEWEST_ALLOYS} alloys to calibrate on. {target} has {len(sizes)}, "
            f"and its smallest training fold {fewest}, so {which} blank.",
            warning=True,
        )
    if plan.sitting_out:
        yield Note(text=f"Left out for {target}, as unable to keep its trend: {', '.join(plan.sitting_out)}.")
    for name, model in plan.models.items():
        if plan.search.tunes(name) and not any(any(m.space.values()) for m in model.parts):
            yield Note(text=f"The model '{name}' has no search space, so it is not tuned.")

    if chosen["mae"] > (1 - CLEAR_GAIN) * scores.loc[BASELINE_MEAN, "mae"] or chosen["q2"] < LEAST_USEFUL_Q2:
        yield Note(
            text=f"{target} is predicted little better than by the table's mean: Q² is {chosen['q2']:.2f}, "
            f"and MAE {figure(chosen['mae'])} against {figure(scores.loc[BASELINE_MEAN, 'mae'])}.",
            warning=True,
        )
    elif set(dataset.layout.composition.amounts) & set(plan.setup.inputs):
        yield _what_composition_adds(target, chosen, scores.loc[BASELINE_NO_COMPOSITION])

    if (largest := sizes.max() / sizes.sum()) > 0.25 and len(sizes) >= FEWEST_ALLOYS:
        yield Note(
            text=f"One alloy holds {largest:.0%} of the rows of {target}, and weighs that much in its scores."
        )


def _what_composition_adds(target: str, chosen: pd.Series, blind: pd.Series) -> Note:
    gain = 1 - chosen["mae"] / blind["mae"] if blind["mae"] > 0 else 0.0
    comparison = (
        f"without it Q² is {blind['q2']:.2f} and MAE {figure(blind['mae'])}, "
        f"with it {chosen['q2']:.2f} and {figure(chosen['mae'])}"
    )
    if gain < CLEAR_GAIN:
        return Note(
            text=f"Composition adds little or nothing to the prediction of {target}: {comparison}.",
            warning=True,
        )
    if blind["q2"] > 0.75 * chosen["q2"]:
        text = f"Most of the score of {target} is not due to composition, which cuts the error by {gain:.0%}"
        return Note(text=f"{text}: {comparison}.", warning=True)
    return Note(text=f"Composition cuts the error of {target} by {gain:.0%}: {comparison}.")
