"""`model=attention`: a small transformer whose attention ranks the inputs."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType, SimpleNamespace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from alloyflow.errors import UserError, needs_extra
from alloyflow.learn.models.arguments import alloy_ids, check_least
from alloyflow.learn.rows import deal

_WATCH_ONE_IN = 6


class AttentionRegressor(RegressorMixin, BaseEstimator):
    """Each input is a token. Tokens pass through `layers` of self-attention and are pooled by additive attention.

    `attention_weights_` is each input's share of that pooling, averaged over the training rows. `focus` is a
    penalty on the entropy of those shares, which makes the network let go of inputs that it does not need.
    Training stops when a sixth of the alloys, held back whole, have not improved for `patience` steps.
    """

    def __init__(
        self,
        layers: int = 1,
        heads: int = 2,
        head_width: int = 8,
        learning_rate: float = 0.015,
        l2: float = 0.0005,
        dropout: float = 0.1,
        focus: float = 0.005,
        batch_size: int = 32,
        steps: int = 500,
        patience: int = 150,
        device: str = "auto",
        random_state: int | None = 0,
    ) -> None:
        self.layers = layers
        self.heads = heads
        self.head_width = head_width
        self.learning_rate = learning_rate
        self.l2 = l2
        self.dropout = dropout
        self.focus = focus
        self.batch_size = batch_size
        self.steps = steps
        self.patience = patience
        self.device = device
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: np.ndarray | None = None) -> Self:
        network = _network()
        self._check_settings()
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2)
        self.input_mean_, self.target_mean_, self.target_scale_ = X.mean(axis=0), y.mean(), y.std()
        # An input that never varied has taught nothing, so its value is ignored.
        self.input_scale_ = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
        seed = int(np.random.default_rng(self.random_state).integers(2**31))
        watched = deal(alloy_ids(groups, len(y)), _WATCH_ONE_IN, seed) == 0
        inputs, target = self._scaled(X), (y - self.target_mean_) / (self.target_scale_ or 1.0)
        self.weights_, self.steps_ = network.train(inputs, target, watched, self._settings, seed)
        self.attention_weights_ = network.run(self.weights_, inputs, self._settings)[1].mean(axis=0)
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "weights_")
        inputs = self._scaled(validate_data(self, X, dtype=np.float64, reset=False))
        return (
            _network().run(self.weights_, inputs, self._settings)[0] * self.target_scale_ + self.target_mean_
        )

    @property
    def _settings(self) -> SimpleNamespace:
        return SimpleNamespace(**self.get_params())

    def _scaled(self, X: np.ndarray) -> np.ndarray:
        """Standardized, with the tails drawn in: a rare element can lie twenty deviations out."""
        return 2 * np.arcsinh((X - self.input_mean_) / self.input_scale_ / 2)

    def _check_settings(self) -> None:
        check_least(self, layers=0, heads=1, head_width=1, batch_size=1, steps=1, patience=1)
        check_least(self, learning_rate=0.0, l2=0.0, dropout=0.0, focus=0.0)
        if self.dropout >= 1:
            raise UserError(f"dropout is a share, and must be below 1, not {self.dropout}.")


def _network() -> ModuleType:
    if find_spec("torch") is None:
        raise needs_extra("The attention model", "attention")
    return import_module("alloyflow.learn.models.attention_network")
