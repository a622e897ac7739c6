"""The figures of the scores, the searches and the selectors."""

from collections.abc import Iterator

import pandas as pd

from alloyflow.learn.intervals import COVERAGE
from alloyflow.learn.outcome import BEST
from alloyflow.report.charts.chart import Chart, chart
from alloyflow.report.drawings import explanations, models
from alloyflow.report.names import model_name
from alloyflow.report.numbers import number, score, with_unit
from alloyflow.report.view import TargetView, View

_MOST_SELECTED, _MOST_RIVALS, _MOST_SEARCHES = 24, 6, 6


def model_charts(view: View) -> Iterator[Chart]:
    for target in view.targets:
        yield from (*_of_errors(view, target), *_of_search(view, target), *_of_selection(view, target))
    yield from _of_coverage(view)


def _of_coverage(view: View) -> Iterator[Chart]:
    scores = pd.DataFrame([target.scores for target in view.targets]).dropna(subset="coverage")
    if len(scores):
        rows = 100 * scores[["coverage", "coverage_low", "coverage_high"]].set_axis(
            ["value", "low", "high"], axis=1
        )
        yield chart(
            "coverage",
            models.intervals,
            title=f"How often the {COVERAGE:.0%} interval holds",
            x_label="Held-out rows inside it (%)",
            rows=rows.assign(label=scores["target"].map(view.names.short), marked=True),
            goal=100 * COVERAGE,
        )


def _of_errors(view: View, target: TargetView) -> Iterator[Chart]:
    held_out = target.held_out(target.model)
    shared = {"target": target.name, "unit": target.unit, "held_out": held_out}
    yield _parity(view, target, target.model)
    yield chart(
        "residuals", models.residuals, title=f"{target.short}: residuals", label=target.label, **shared
    )
    yield chart("row_errors", models.row_errors, title=f"{target.short}: error of each row", **shared)
    if target.model == BEST:
        yield from (_parity(view, target, model) for model in target.rivals[:_MOST_RIVALS])
        board = target.leaderboard("cv")
        rows = board[["mae", "mae_low", "mae_high"]].set_axis(["value", "low", "high"], axis=1)
        yield chart(
            "leaderboard",
            models.intervals,
            target=target.name,
            title=f"{target.short}: the models compared",
            x_label=f"Held-out MAE ({target.unit})" if target.unit else "Held-out MAE",
            rows=rows.assign(label=board["model"].map(model_name), marked=board["chosen"]),
        )


def _parity(view: View, target: TargetView, model: str) -> Chart:
    training = view.result.models.training
    scores = target.leaderboard("cv").set_index("model").loc[model]
    chosen = model == target.model
    return chart(
        "parity" if chosen else "parity_of_model",
        models.parity,
        target=target.name,
        detail="" if chosen else model,
        title=f"{target.short}: {'predicted against measured' if chosen else model}",
        label=target.label,
        training=training[(training["target"] == target.name) & (training["model"] == model)],
        held_out=target.held_out(model),
        test=target.held_out(model, "test"),
        scores=f"Held out:\nQ² = {score(scores['q2'])}\nMAE = {with_unit(number(scores['mae']), target.unit)}",
        # One band for all the models of a target, so that they can be compared.
        band=models.error_band(target.held_out(target.model), target.unit, view.result.spec.figures.band),
    )


def _of_search(view: View, target: TargetView) -> Iterator[Chart]:
    trials = view.result.trials
    trials = trials[trials["target"] == target.name]
    # A pruned trial was scored on fewer folds, so its score is not comparable.
    trials = trials.assign(score=trials["score"].where(trials["state"] == "complete"))
    searches = {
        str(model): [fold[["trial", "score"]] for _, fold in tried.groupby("fold")][-_MOST_SEARCHES:]
        for model, tried in trials.groupby("model", sort=False)
    }
    if trials["score"].notna().any():
        metric = "MAE" if view.result.spec.validation.metric == "mae" else "RMSE"
        yield chart(
            "convergence",
            models.convergence,
            target=target.name,
            title=f"{target.short}: {view.result.spec.search.name} search",
            y_label=f"Inner-fold {metric} ({target.unit})" if target.unit else f"Inner-fold {metric}",
            searches=searches,
        )


def _of_selection(view: View, target: TargetView) -> Iterator[Chart]:
    selection = view.result.models.selection
    selection = selection[selection["target"] == target.name]
    offered = len(selection)
    if offered > _MOST_SELECTED:
        selection = selection[selection["kept"] | (selection["kept_share"] > 0)]
    selection = selection.sort_values(["kept", "kept_share"], ascending=False)[:_MOST_SELECTED]
    part = f" ({len(selection)} of {offered})" if offered > len(selection) else ""
    if len(selection):
        yield chart(
            "selection",
            explanations.bars,
            target=target.name,
            title=f"{target.short}: inputs selected{part}",
            x_label="Folds that kept it (%)",
            values=(100 * selection["kept_share"])
            .round()
            .set_axis(selection["feature"].map(view.names.short)),
            marked=list(selection["kept"]),
            key=("In the final model", "Left out of it"),
        )
