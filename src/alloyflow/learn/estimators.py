"""Turns an import path into an estimator, and nothing else."""

import inspect
from difflib import get_close_matches
from importlib import import_module
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor

from alloyflow.errors import UserError, nearest_choice
from alloyflow.learn.spec import EstimatorSpec


def build(spec: EstimatorSpec, **context: Any) -> Any:
    """The estimator, on one thread. It gets each part of `context` that it takes and the spec leaves open."""
    kind = _estimator_class(spec.estimator or "")
    known = _parameter_names(kind)
    takes_any = any(p.kind is p.VAR_KEYWORD for p in inspect.signature(kind).parameters.values())
    for name in spec.params:
        # XGBoost and LightGBM take any keyword and ignore a misspelt one, so there a near miss is refused.
        doubtful = not takes_any or get_close_matches(name, known, cutoff=0.87)
        if name.partition("__")[0] not in known and doubtful:
            raise UserError(f"{spec.estimator} has no parameter '{name}'. {nearest_choice(name, known)}")
    offered = {name: value for name, value in context.items() if name in known}
    one_thread = {name: 1 for name in ("n_jobs", "thread_count") if name in known}
    return kind(**(offered | spec.params | one_thread))


def fit_with_groups(estimator: Any, inputs: np.ndarray, target: np.ndarray | None, alloy: np.ndarray) -> Any:
    takes_groups = "groups" in inspect.signature(estimator.fit).parameters
    estimator.fit(inputs, target, **({"groups": alloy} if takes_groups else {}))
    return estimator


def working_unit(values: np.ndarray, *, tiny: float = 1e-3) -> np.ndarray:
    """What to divide each column by: its deviation where that is tiny, and otherwise 1.

    Trees have absolute tolerances, and take a creep rate of 1e-9 /s for a constant.
    """
    deviation = np.nanstd(values, axis=0)
    varies = deviation > 1e-12 * np.nanmax(np.abs(values), axis=0)
    return np.where(varies & (deviation < tiny), deviation, 1.0)


def predict(estimator: Any, inputs: np.ndarray) -> np.ndarray:
    if type(estimator) in (ExtraTreesRegressor, RandomForestRegressor):
        # The same sum as the forest's own, whose dispatch costs three times as much as the trees on a small batch.
        rows = np.ascontiguousarray(inputs, dtype=np.float32)
        trees = estimator.estimators_
        return np.ravel(sum(tree.tree_.predict(rows) for tree in trees) / len(trees))
    return np.ravel(estimator.predict(inputs)).astype(float)


def _estimator_class(path: str) -> type:
    module_name, _, class_name = path.rpartition(".")
    parts = path.split(".")
    if len(parts) < 2 or not all(part.isidentifier() and not part.startswith("__") for part in parts):
        raise UserError(f"'{path}' is not the import path of an estimator class, such as sklearn.svm.SVR.")
    try:
        module = import_module(module_name)
    except ImportError as error:
        raise UserError(
            f"Cannot import the estimator '{path}': {error}. "
            "Install its package, or name its folder in PYTHONPATH."
        ) from error
    except OSError as error:
        raise UserError(
            f"'{path}' is installed but does not load: {error}. It may need OpenMP: "
            "`brew install libomp` on macOS, or the package libgomp1 on Linux."
        ) from error
    kind = getattr(module, class_name, None)
    if not (inspect.isclass(kind) and hasattr(kind, "fit") and hasattr(kind, "get_params")):
        classes = [
            name for name, found in vars(module).items() if inspect.isclass(found) and hasattr(found, "fit")
        ]
        raise UserError(f"'{path}' is not an estimator class. {nearest_choice(class_name, classes)}")
    return kind


def _parameter_names(kind: type) -> list[str]:
    """The constructor's parameters, with those that it passes on to its parents as XGBoost's does."""
    names = []
    for parent in kind.__mro__[:-1]:
        # A mixin with no constructor may stand between a class and the parent that takes its keywords.
        if "__init__" not in vars(parent):
            continue
        parameters = inspect.signature(parent).parameters.values()
        names += [p.name for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
        if not any(p.kind is p.VAR_KEYWORD for p in parameters):
            break
    return names
