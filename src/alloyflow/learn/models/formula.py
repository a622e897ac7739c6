"""An equation that the user writes, as a model."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.optimize import least_squares
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from alloyflow.errors import UserError, nearest_choice
from alloyflow.formula import Formula
from alloyflow.formula.parser import Node, parse
from alloyflow.tables.layout import Layout


class FormulaRegressor(RegressorMixin, BaseEstimator):
    """Predicts by `expression`, after fitting its `constants` by least squares.

    `constants` maps each name to its starting value; a list of names starts each at 1. The other names are
    inputs: the columns of a DataFrame, `feature_names`, or x0, x1 and so on. With a `layout` they may also be
    short names, derived columns and named indices. `equation_` has the fitted numbers written in.
    """

    def __init__(
        self,
        expression: str | None = None,
        constants: Mapping[str, float] | Sequence[str] | None = None,
        feature_names: Sequence[str] | None = None,
        layout: Layout | None = None,
    ) -> None:
        self.expression = expression
        self.constants = constants
        self.feature_names = feature_names
        self.layout = layout

    def fit(self, X: Any, y: Any) -> Self:
        if self.expression is None:
            raise UserError(
                "The model 'formula' needs an equation, such as models.formula.params.expression='90 + 700*C'."
            )
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        names = getattr(self, "feature_names_in_", [f"x{column}" for column in range(X.shape[1])])
        self.names_ = [str(name) for name in (names if self.feature_names is None else self.feature_names)]
        formula, frame = Formula(str(self.expression)), pd.DataFrame(X, columns=self.names_)
        start = self._starting_values(formula)
        undefined = ~np.isfinite(self._evaluate(formula, frame, start))
        if undefined.any():
            raise UserError(
                f'The formula "{formula.text}" has no value for {undefined.sum()} of {len(X)} rows. Look for a '
                "division by zero or the logarithm of zero, and leave such rows out with dataset.where"
                + (", or start the constants elsewhere." if start else ".")
            )
        self.constants_ = self._fit_constants(formula, frame, y, start) if start else {}
        self.equation_ = _written_in(formula.text, self.constants_)
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "equation_")
        frame = pd.DataFrame(validate_data(self, X, dtype=np.float64, reset=False), columns=self.names_)
        return self._evaluate(Formula(self.equation_), frame, {})

    def _starting_values(self, formula: Formula) -> dict[str, float]:
        given = [self.constants] if isinstance(self.constants, str) else self.constants or ()
        start = dict(given) if isinstance(given, Mapping) else dict.fromkeys(given, 1.0)
        for name, value in start.items():
            if name not in formula.names:
                raise UserError(f"The constant '{name}' is not in the formula \"{formula.text}\".")
            if name in self.names_ or (self.layout and self.layout.get(name)):
                raise UserError(f"The constant '{name}' has the name of a column. Give it another.")
            if not isinstance(value, int | float):
                raise UserError(f"The constant '{name}' needs a number to start from, not {value!r}.")
        return start

    def _fit_constants(
        self, formula: Formula, frame: pd.DataFrame, y: np.ndarray, start: dict[str, float]
    ) -> dict[str, float]:
        # In units of their starting values, so that 1e-4 and 1500 are varied alike.
        unit, spread = np.array([value or 1.0 for value in start.values()], dtype=float), np.std(y) or 1.0

        def misses(multiples: np.ndarray) -> np.ndarray:
            trial = dict(zip(start, multiples * unit, strict=True))
            return (self._evaluate(formula, frame, trial) - y) / spread

        found = least_squares(misses, np.array(list(start.values())) / unit, x_scale="jac").x * unit
        return {name: float(f"{value:.8g}") for name, value in zip(start, found, strict=True)}

    def _evaluate(self, formula: Formula, frame: pd.DataFrame, constants: dict[str, float]) -> np.ndarray:
        extra = {name: np.asarray(value) for name, value in constants.items()}
        # Descriptors are inputs that the layout does not list.
        extra |= {
            name: frame[name].to_numpy()
            for name in formula.names
            if name in frame and not (self.layout and self.layout.get(name))
        }
        if self.layout:
            return self.layout.evaluate(formula, frame, extra).astype(float)
        for name in formula.names:
            if name not in extra:
                raise UserError(f"There is no input '{name}'. {nearest_choice(name, self.names_)}")
        return formula.evaluate(extra.__getitem__) + np.zeros(len(frame))


def _written_in(text: str, constants: dict[str, float]) -> str:
    """The formula's text with numbers in place of these names."""

    def places(node: Node) -> list[Node]:
        if node.kind == "name" and node.word in constants:
            return [node]
        return [place for operand in node.operands for place in places(operand)]

    for place in reversed(places(parse(text)) if constants else []):
        value = constants[place.word]
        number = f"({value:.8g})" if value < 0 else f"{value:.8g}"
        text = text[: place.start] + number + text[place.end :]
    return text
