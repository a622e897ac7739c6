"""Any model of the config, the `auto` blend included, as one scikit-learn estimator."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from alloyflow.compute.pool import Compute
from alloyflow.config.compose import compose
from alloyflow.config.overrides import overrides_from
from alloyflow.errors import UserError
from alloyflow.learn.checks import check_plan
from alloyflow.learn.learning import learn
from alloyflow.learn.setup import plan_targets
from alloyflow.tables.dataset import load_dataset, read_like
from alloyflow.tables.new_rows import foreign_elements

_TARGET, _GROUP = "the target", "the group"


class Regressor(RegressorMixin, BaseEstimator):
    """Learns as a study's final fit does: filling, encoding, scaling, tuning, blending and calibrating.

    `model` is a name from `alloyflow list model`, or a list that competes. `settings` holds further keys of
    the config, such as `{"imputer": "knn", "search": "bayes"}`. Every column of X is an input.
    """

    def __init__(self, model: str | list[str] = "auto", settings: Mapping[str, Any] | None = None) -> None:
        self.model = model
        self.settings = settings

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`groups` names each row's alloy. Without it, rows are grouped by their composition."""
        check_consistent_length(X, y, groups)
        inputs = _named(X)
        table = inputs.assign(**{_TARGET: column_or_1d(y, dtype=float)})
        keys = {"model": self.model, "dataset.targets": [_TARGET], "dataset.features": list(inputs)}
        if groups is not None:
            table[_GROUP], keys["dataset.group"] = np.asarray(groups), _GROUP
        spec = compose(overrides_from({**(self.settings or {}), **keys}), table_given=True)
        dataset = load_dataset(spec.dataset, frame=table)

        [plan] = plan_targets(spec, dataset)
        rows, compute = plan.setup.rows(dataset.frame, dataset.alloy), Compute()
        if len(np.unique(rows.alloy)) < 2:
            raise UserError(
                "All rows are of one alloy, and the inner folds need two. "
                'Pass `groups`, or settings={"validation.grouped": False}.'
            )
        check_plan(plan, rows)
        # Where models compete, the last entry is the winner.
        *_, learned = learn(rows, plan, compute).values()
        self.predictor_ = learned.blueprint.fit(rows, compute)
        self.n_features_in_ = inputs.shape[1]
        return self

    def predict(self, X: Any) -> np.ndarray:
        return np.asarray(self.predict_interval(X)["predicted"])

    def predict_interval(self, X: Any) -> pd.DataFrame:
        """`predicted`, the 90% interval as `lower` and `upper`, and `in_domain`."""
        check_is_fitted(self)
        inputs, layout = _named(X), self.predictor_.blueprint.setup.layout
        rows, _ = read_like(inputs, layout, self.predictor_.inputs, keep_extras=True)
        columns = self.predictor_.forecast(rows).columns()
        columns["in_domain"] &= ~foreign_elements(rows, layout).any(axis=1).to_numpy()
        return pd.DataFrame(columns, index=inputs.index)


def _named(X: Any) -> pd.DataFrame:
    return pd.DataFrame(X).rename(columns=lambda name: name if isinstance(name, str) else f"x{name}")
