"""Why the final models predict what they do, in the user's columns and units."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import exprel

from alloyflow.compute.pool import Compute
from alloyflow.learn.fitting import Fitted
from alloyflow.learn.outcome import Equation, Explanation, Models
from alloyflow.learn.predictor import Predictor, blend
from alloyflow.learn.shap.values import shap_values
from alloyflow.tables.dataset import Dataset

_ROWS_EXPLAINED = 200
_BACKGROUND_ROWS = 50
_FEATURES_WITH_PARTNERS = 8


def explain_models(models: Models, dataset: Dataset, compute: Compute) -> tuple[Explanation, ...]:
    named = [
        (name, predictor) for by_name in models.predictors.values() for name, predictor in by_name.items()
    ]
    with compute.stage("Explaining", sum(len(predictor.fitted) for _, predictor in named)):
        return tuple(
            compute.together([partial(explain, p, name, dataset.frame, compute) for name, p in named])
        )


def explain(predictor: Predictor, name: str, frame: pd.DataFrame, compute: Compute) -> Explanation:
    setup, preparation = predictor.blueprint.setup, predictor.preparation
    frame = frame[frame[predictor.target].notna()]
    order = np.random.default_rng(setup.seed).permutation(len(frame))
    sample = frame.iloc[np.sort(order[:_ROWS_EXPLAINED])]
    features = preparation.transform(sample)
    background = preparation.transform(frame.iloc[order[:_BACKGROUND_ROWS]])

    parts = compute.map(
        attribute, [(fitted, features, background, setup.seed) for fitted in predictor.fitted]
    )
    members = predictor.blueprint.members
    by_feature = blend(members, [values for values, _ in parts])
    base = blend(members, [np.array(base) for _, base in parts])

    # A category's levels and a column's blank flag count towards that column.
    sources = np.array([feature.source for feature in preparation.features])
    read = dict.fromkeys(sources[predictor.features_read].tolist())
    values = pd.DataFrame({s: by_feature[:, sources == s].sum(axis=1) for s in read}, index=sample.index)
    described = [f.name for f in preparation.features if f.kind == "descriptor" and f.name in read]
    data = pd.DataFrame(
        {s: features[:, np.argmax(sources == s)] if s in described else sample[s] for s in read},
        index=sample.index,
    )
    return Explanation(
        target=predictor.target,
        model=name,
        values=values,
        base=float(base),
        data=data,
        partners=_partners(values, data),
        elements=_trace_to_elements(predictor, sample, values[described]) if described else None,
        equation=_equation(predictor),
        attention=_attention(predictor, sources),
    )


def attribute(
    fitted: Fitted, features: np.ndarray, background: np.ndarray, seed: int
) -> tuple[np.ndarray, float]:
    """SHAP values per feature in the target's unit, and their base."""
    values, base = (
        np.zeros(features.shape),
        float(np.ravel(fitted.estimator.predict(fitted.inputs(features[:1])))[0]),
    )
    if len(fitted.columns):
        values[:, fitted.columns], base = shap_values(
            fitted.estimator, fitted.inputs(features), fitted.inputs(background), seed
        )
    values, base = values * fitted.target_scale, base * fitted.target_scale + fitted.target_shift
    if fitted.baseline is not None:
        formula_values, formula_base = attribute(fitted.baseline, features, background, seed)
        if fitted.log:
            formula_values /= _chord(np.log(formula_base), np.log(formula_base + formula_values.sum(axis=1)))
            formula_base = np.log(formula_base)
        values, base = values + formula_values, base + formula_base
    if fitted.log:
        return values * _chord(base, base + values.sum(axis=1)), float(np.exp(base))
    if fitted.non_negative:
        # Where a prediction stops at zero, its shares shrink in proportion.
        moved, stopped_base = values.sum(axis=1), max(base, 0.0)
        allowed = np.maximum(base + moved, 0) - stopped_base
        shrink = np.divide(allowed, moved, out=np.ones_like(moved), where=moved != 0)
        return values * shrink[:, None], stopped_base
    return values, base


def _chord(start: float, ends: np.ndarray) -> np.ndarray:
    """The slope of exp from `start` to each end. It carries shares of a logarithm over to the value itself."""
    return np.asarray(np.exp(start) * exprel(ends - start))[:, None]


def _partners(values: pd.DataFrame, data: pd.DataFrame) -> dict[str, str]:
    """Among rows with nearly the same value of a feature, what else its SHAP value follows."""
    if data.shape[1] < 2:
        return {}
    ranks = data.rank(pct=True).fillna(0.5)
    partners = {}
    for name in values.abs().mean().nlargest(_FEATURES_WITH_PARTNERS).index:
        order = np.argsort(ranks[name].to_numpy(), kind="stable")
        strength = np.zeros(ranks.shape[1])
        for rows in np.array_split(order, max(1, min(8, len(order) // 10))):
            others, effect = ranks.to_numpy()[rows], values[name].to_numpy()[rows]
            # The feature's own trend within the slice is no interaction.
            trend = np.column_stack([np.ones(len(rows)), ranks[name].to_numpy()[rows]])
            effect = effect - trend @ np.linalg.lstsq(trend, effect)[0]
            centred = others - others.mean(axis=0)
            strength += np.abs(effect @ centred) / (np.linalg.norm(centred, axis=0) + 1e-12)
        partners[name] = pd.Series(strength, index=ranks.columns).drop(name).idxmax()
    return partners


def _trace_to_elements(predictor: Predictor, sample: pd.DataFrame, values: pd.DataFrame) -> pd.DataFrame:
    preparation = predictor.preparation
    elements = preparation.elements(preparation.transform(sample, keep_blanks=False)).set_axis(sample.index)
    shares = partial(preparation.descriptors.element_shares, elements)
    return pd.DataFrame({name: shares(name).mul(values[name].abs(), axis=0).mean() for name in values})


def _equation(predictor: Predictor) -> Equation | None:
    fitted = predictor.fitted[0]
    estimator = fitted.estimator
    if len(predictor.fitted) > 1 or not hasattr(estimator, "equation_"):
        return None
    baseline = predictor.blueprint.setup.baseline if fitted.baseline else None

    def whole(learned: str) -> str:
        text = f"exp({learned})" if fitted.log else learned
        return f"({baseline}) {'*' if fitted.log else '+'} ({text})" if baseline else text

    front = pd.DataFrame(getattr(estimator, "front_", []), columns=["size", "error", "equation"])
    latex = None if baseline else getattr(estimator, "equation_latex_", None)
    if latex and fitted.log:
        latex = rf"\exp\left({latex}\right)"
    return Equation(whole(estimator.equation_), latex, front.assign(equation=front["equation"].map(whole)))


def _attention(predictor: Predictor, sources: np.ndarray) -> pd.Series | None:
    fitted = predictor.fitted[0]
    if len(predictor.fitted) > 1 or not hasattr(fitted.estimator, "attention_weights_"):
        return None
    weights = pd.Series(fitted.estimator.attention_weights_).groupby(sources[fitted.columns]).sum()
    return weights.sort_values(ascending=False, kind="stable")
