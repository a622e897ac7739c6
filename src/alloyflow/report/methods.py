"""A methods paragraph for a manuscript, and the command that repeats the run."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from alloyflow.design.outcome import Designs
from alloyflow.learn.intervals import COVERAGE
from alloyflow.learn.outcome import BEST
from alloyflow.record.manifest import library_versions
from alloyflow.report.numbers import exact, known
from alloyflow.report.view import View
from alloyflow.result import Result
from alloyflow.wording import CAVEATS, count, listed

_IMPUTERS = {
    "mean": "the column's mean",
    "median": "the column's median",
    "knn": "nearest neighbours",
    "mice_linear": "chained equations (MICE) with least squares",
    "mice_lasso": "chained equations (MICE) with the lasso",
    "mice_ridge": "chained equations (MICE) with ridge regression",
    "auto": "the imputer that best recovered hidden cells",
}
_SEARCHES = {
    "bayes": "Bayesian optimisation",
    "genetic": "a genetic algorithm",
    "random": "random search",
    "grid": "grid search",
}
_MODELS = {
    "svr": "support vector regression",
    "knn": "k-nearest neighbours",
    "mlp": "a multilayer perceptron",
    "linear": "least squares",
    "ridge": "ridge regression",
    "gaussian_process": "a Gaussian process",
    "random_forest": "a random forest",
    "decision_tree": "a decision tree",
    "xgboost": "XGBoost",
    "lightgbm": "LightGBM",
    "adaboost": "AdaBoost",
    "symbolic": "multigene symbolic regression",
    "gplearn": "symbolic regression (gplearn)",
    "attention": "a transformer with attention pooling",
    "formula": "a given equation",
}
_OPTIMIZERS = {"nsga2": "NSGA-II", "nsga3": "NSGA-III", "rnsga3": "R-NSGA-III"}


def methods_paragraph(view: View) -> str:
    result = view.result
    sentences = [*_data(view), *_preparation(view), *_models(view), *_validation(view)]
    if result.explanations:
        sentences.append("Predictions were attributed to the inputs by SHAP values.")
    if result.design:
        sentences += _design(view, result.design)
    versions = library_versions()
    sentences.append(
        f"The work was done with alloyflow {versions['alloyflow']} (Python {versions['python']}, "
        f"scikit-learn {versions['scikit-learn']}) and the random seed {result.spec.seed}."
    )
    return " ".join(sentences)


def repeat_command(result: Result, folder: Path) -> str:
    """The page is sent to others, so it names no folder above the working one."""
    folder = folder.resolve()
    if folder.is_relative_to(Path.cwd()):
        return f"alloyflow rerun {shlex.quote(folder.relative_to(Path.cwd()).as_posix())}"
    return f"alloyflow rerun {result.run_id or shlex.quote(folder.name)}"


def _data(view: View) -> Iterator[str]:
    dataset = view.result.dataset
    kind = f"{CAVEATS[dataset.label]} table" if dataset.label in CAVEATS else "table"
    yield (
        f"A {kind} of {count(len(dataset.frame), 'row')} from {count(dataset.alloy.nunique(), 'alloy')} "
        f"was used to model {listed((target.label for target in view.targets), most=20)} "
        f"from {count(len(view.inputs), 'input')} ({listed(map(view.names.short, view.inputs), most=25)})."
    )
    if group := view.result.spec.dataset.group:
        yield f"Rows were assigned to alloys by the column “{group}”."


def _preparation(view: View) -> Iterator[str]:
    spec = view.result.spec
    setups = {target.short: view.result.models.chosen[target.name].blueprint.setup for target in view.targets}
    if view.result.missing and spec.imputer.estimator:
        how = _IMPUTERS.get(spec.imputer.name, f"the imputer “{spec.imputer.name}”")
        fillings = [predictor.preparation.filling for predictor in view.result.models.chosen.values()]
        blank = view.result.dataset.frame.isna().any()
        if any(
            blank[name] and known(level)
            for f in fillings
            for name, level in zip(f.columns, f.traces, strict=True)
        ):
            how += ", apart from unreported alloying additions, which were taken as traces"
        yield f"Blank inputs were flagged and filled by {how}. No target was imputed."
    if spec.descriptors.name != "none":
        yield "Compositions were described by the means and variances of element properties, by atomic fraction."
    chain = [
        name
        for name, selector in spec.selectors.items()
        if any(selector in s.selectors for s in setups.values())
    ]
    if chain:
        order = [name for name in spec.selector.chain if name in chain] or chain
        yield f"Inputs were selected by {', then '.join(f'{name} selection' for name in order)}."
    if logged := [name for name, setup in setups.items() if setup.log]:
        yield f"A logarithmic scale was used for {listed(logged)}."


def _models(view: View) -> Iterator[str]:
    spec = view.result.spec
    rivals = list(dict.fromkeys(model for target in view.targets for model in target.rivals))
    described = listed((_model(view, name) for name in rivals), most=30)
    finals = [
        f"{_MODELS.get(final := target.scores['final_model'], final.replace('_', ' '))} for {target.short}"
        for target in view.targets
        if target.model == BEST
    ]
    if finals:
        yield f"The candidate models were {described}; inner cross-validation chose {listed(finals, most=20)}."
    else:
        yield f"The model{'s were' if len(rivals) > 1 else ' was'} {described}."
    if len(trials := view.result.trials):
        most = trials.groupby(["target", "model", "fold"]).size().max()
        metric = {"q2": "Q²"}.get(spec.validation.metric, spec.validation.metric.upper())
        yield (
            f"Hyperparameters were tuned by {_SEARCHES[spec.search.name]}, "
            f"with up to {count(most, 'trial')}, on the {metric} of inner folds."
        )


def _model(view: View, name: str) -> str:
    model = view.result.spec.models.get(name)
    if model and model.members:
        members = listed(_MODELS.get(member, member.replace("_", " ")) for member in model.members)
        return f"a blend ({members}) with weights learned on inner folds"
    return _MODELS.get(name, name.replace("_", " "))


def _validation(view: View) -> Iterator[str]:
    spec, predictions = view.result.spec.validation, view.result.predictions
    held_out = predictions[predictions["split"] == "cv"]
    folds = held_out.groupby("target")["fold"].nunique()
    k = str(folds.max()) if folds.nunique() == 1 else f"{folds.min()}- to {folds.max()}"
    how = {
        "kfold": f"{k}-fold cross-validation",
        "holdout": f"holding out {100 * spec.test_share:g}% of the {'alloys' if spec.grouped else 'rows'}",
        "leave_one_out": f"leaving out one {'alloy' if spec.grouped else 'row'} at a time",
    }[spec.name]
    if spec.column:
        how = f"cross-validation on the folds in the column “{spec.column}”"
    else:
        repeats = held_out["repeat"].nunique()
        how += f", repeated {repeats} times" if repeats > 1 else ""
        how += ", with all rows of an alloy kept together" if spec.grouped else ", with rows split at random"
    yield f"Accuracy was estimated by {how}."
    yield (
        "Every step that learns from data, from filling blanks to calibrating intervals, was repeated "
        "within each training set. Q² (1 − PRESS/TSS), MAE and RMSE were pooled over the held-out rows, "
        "and their 90% ranges come from resampling whole alloys. The final models were fitted to all rows."
    )
    if (test := view.result.dataset.test) is not None:
        yield f"They were also scored on a separate table of {count(len(test), 'row')}."
    if held_out["lower"].notna().any():
        yield f"The {COVERAGE:.0%} prediction intervals are conformal, with each alloy weighing the same."


def _design(view: View, designs: Designs) -> Iterator[str]:
    spec = view.result.spec.design
    verbs = {"maximize": "maximise", "minimize": "minimise", "hit": "bring"}
    aims = [
        f"{verbs[each.sense]} {each.label}" + (f" to {exact(each.value)}" if each.sense == "hit" else "")
        for each in designs.objectives
    ]
    varied = listed((view.names.short(variable.name) for variable in designs.variables), most=25)
    limits = (
        f", subject to {listed((each.text for each in designs.limits), most=20)}" if designs.limits else ""
    )
    method = _OPTIMIZERS.get(designs.optimizer, "A genetic algorithm")
    if plugin := view.result.spec.optimizer.plugin:
        method = f"The optimizer “{plugin}”"
    yield (
        f"{method} varied {varied} over "
        f"{count(len(designs.history), 'generation')} to {listed(aims)}{limits}."
    )
    if spec.trust == "anywhere":
        yield "It used point predictions, with no regard to their distance from the data."
    elif any(limit.column for limit in designs.limits):
        yield (
            "The search was asked to stay near the data, and to meet each limit on a prediction "
            f"with a probability of {spec.confidence:.0%}."
        )
    else:
        yield "The search was asked to stay near the data."
    if designs.failure:
        yield "No design met all the goals."
    elif len(designs.objectives) > 1:
        weights = "given" if spec.weights else "entropy"
        by = "their utility" if designs.optimizer == "utility" else f"TOPSIS with {weights} weights"
        yield f"Designs were scored by {by}" + (f" and sorted by {spec.sort_by}." if spec.sort_by else ".")
