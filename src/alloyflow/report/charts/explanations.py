"""The figures of what the models have learned."""

from collections.abc import Iterator, Sequence

import pandas as pd

from alloyflow.learn.outcome import BEST, Explanation
from alloyflow.report.charts.chart import Chart, chart
from alloyflow.report.drawings import data, explanations
from alloyflow.report.names import Names
from alloyflow.report.responses import Response
from alloyflow.report.view import TargetView, View

MOST_ROWS = 12
# The fonts for mathematics end before Chinese, Japanese and Korean. Such an equation is given as text alone.
_FIRST_LETTER_NOT_TYPESET = "\u2e80"
_MOST_DEPENDENCE, _MOST_WEIGHTS, _MOST_DESCRIPTORS = 3, 15, 4


def explanation_charts(view: View) -> Iterator[Chart]:
    for target in view.targets:
        if target.explanation:
            yield from _of_shap(view, target, target.explanation)
            yield from _of_response(view.names, target.responses[:1])
        for explanation in target.explanations:
            yield from _of_readable(view, target, explanation)


def _of_shap(view: View, target: TargetView, explanation: Explanation) -> Iterator[Chart]:
    names, importance = view.names, explanation.importance[:MOST_ROWS]
    unit = f" ({target.unit})" if target.unit else ""
    values, cells = explanation.values, explanation.data
    yield chart(
        "shap_importance",
        explanations.bars,
        target=target.name,
        title=f"{target.short}: importance of inputs",
        x_label=f"Mean |SHAP value|{unit}",
        values=importance.rename(names.short),
    )
    yield chart(
        "shap_beeswarm",
        explanations.beeswarm,
        target=target.name,
        title=f"{target.short}: effect in each row",
        x_label=f"SHAP value{unit}",
        values=values[importance.index].rename(columns=names.short),
        data=cells[importance.index],
    )
    for name in importance.index[importance > 0][:_MOST_DEPENDENCE]:
        partner = explanation.partners.get(name)
        yield chart(
            "shap_dependence",
            explanations.dependence,
            target=target.name,
            detail=names.short(name),
            title=f"{target.short}: effect of {names.short(name)}",
            y_label=f"SHAP value{unit}",
            effect=values[name].to_numpy(),
            cells=cells[name].rename(names.label(name)),
            partner=cells[partner].rename(names.label(partner)) if partner else None,
        )
    rivals = {each.model: each.importance for each in target.explanations if each.model != BEST}
    if len(rivals) > 1:
        table = pd.DataFrame(rivals).fillna(0)
        table = table.loc[table.mean(axis=1).nlargest(MOST_ROWS).index].rename(index=names.short)
        yield chart(
            "shap_by_model",
            data.heat_map,
            target=target.name,
            title=f"{target.short}: importance in each model",
            key=f"Mean |SHAP|{unit}",
            table=table,
            ends=(0, table.max().max()),
            shares=False,
        )
    if explanation.elements is not None:
        yield _elements(target, explanation.elements, unit)


def _elements(target: TargetView, traced: pd.DataFrame, unit: str) -> Chart:
    totals = traced.sum(axis=1)
    traced = traced.loc[totals[totals > 0].nlargest(MOST_ROWS).index]
    parts = traced[traced.sum().nlargest(_MOST_DESCRIPTORS).index]
    if traced.shape[1] > parts.shape[1]:
        parts = parts.assign(**{"other descriptors": traced.sum(axis=1) - parts.sum(axis=1)})
    return chart(
        "elements",
        explanations.stacked_bars,
        target=target.name,
        title=f"{target.short}: contribution of elements",
        x_label=f"Mean |SHAP value| of descriptors{unit}",
        parts=parts,
    )


def _of_response(names: Names, responses: Sequence[Response]) -> Iterator[Chart]:
    for response in responses:
        yield chart(
            "response",
            explanations.response,
            target=response.target,
            detail=names.short(response.varied),
            title=f"{names.short(response.target)}: response of one alloy",
            x_label=names.label(response.varied),
            y_label=names.label(response.target),
            alloy=response.alloy,
            curve=pd.DataFrame(response.curve),
            measured=pd.DataFrame(response.measured, columns=["x", "y"]),
        )


def _of_readable(view: View, target: TargetView, explanation: Explanation) -> Iterator[Chart]:
    """`best` repeats one of the models, which has its own equation or weights."""
    if explanation.model == BEST:
        return
    shared = {"target": target.name, "detail": explanation.model}
    equation = explanation.equation
    logged = equation and view.result.models.predictors[target.name][explanation.model].fitted[0].log
    if equation and equation.latex and max(equation.latex) < _FIRST_LETTER_NOT_TYPESET:
        # Inside exp( ) the terms could not be spread over several lines.
        latex = (
            equation.latex.removeprefix(r"\exp\left(").removesuffix(r"\right)") if logged else equation.latex
        )
        title = f"{'ln of ' if logged else ''}{target.label}, by the model “{explanation.model}”"
        yield chart("equation", explanations.equation, title=title, latex=latex, **shared)
    if equation and len(equation.front) > 1:
        yield chart(
            "equation_front",
            explanations.equation_front,
            title=f"{target.short}: accuracy against size",
            y_label="Training RMSE"
            + (" of the logarithm" if logged else f" ({target.unit})" if target.unit else ""),
            front=equation.front,
            chosen=equation.text,
            **shared,
        )
    if explanation.attention is not None:
        yield chart(
            "attention",
            explanations.bars,
            title=f"{target.short}: attention weights",
            x_label="Mean attention weight",
            values=explanation.attention.nlargest(_MOST_WEIGHTS).rename(view.names.short),
            **shared,
        )
