"""Describes an alloy by the mean and variance of its elements' properties, weighted by atomic fraction."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from alloyflow.chemistry.composition import Composition
from alloyflow.chemistry.elements import SYMBOLS
from alloyflow.errors import UserError, nearest_choice

OwnProperties = Mapping[str, Mapping[str, float]]

_STATISTICS = ("mean", "variance")
# A property known for fewer of the training alloys' atoms would describe only their additions.
_LEAST_COVERAGE = 0.5


@cache
def _read_data(name: str) -> pd.DataFrame:
    with (files("alloyflow.chemistry") / "data" / name).open("rb") as stream:
        return pd.read_csv(stream, index_col=0)


def property_sources() -> pd.DataFrame:
    """The unit, source and licence of each built-in property. `scripts/element_data.py` writes them."""
    return _read_data("property_sources.csv").fillna("")


def element_properties(
    properties: Sequence[str] | None = None, extra: OwnProperties | None = None
) -> pd.DataFrame:
    """Symbols × properties: those named, or all, and the user's own. A gap is NaN.

    An own property with a built-in name replaces that property's values, element by element.
    """
    table = _read_data("properties.csv")
    own = {}
    for name, values in (extra or {}).items():
        for symbol, value in values.items():
            if symbol not in SYMBOLS:
                choice = nearest_choice(symbol, SYMBOLS)
                raise UserError(f"descriptors.extra.{name}: '{symbol}' is not an element. {choice}")
            if not np.isfinite(value):
                raise UserError(f"descriptors.extra.{name}.{symbol} must be a finite number, not {value}.")
        column = pd.Series(values, dtype=float).reindex(table.index)
        own[name] = column.fillna(table[name]) if name in table else column
    columns = {**dict(table.items()), **own}
    for name in properties or ():
        if name not in columns:
            raise UserError(f"descriptors.properties: '{name}' is unknown. {nearest_choice(name, columns)}")
    chosen = list(columns) if properties is None else [*properties, *own]
    if not chosen:
        raise UserError("descriptors.properties is empty. Name a property, or set it to null for all.")
    return pd.DataFrame({name: columns[name] for name in chosen})


def descriptor_names(properties: Iterable[str]) -> list[str]:
    return [f"{statistic}_{name}" for statistic, name in product(_STATISTICS, properties)]


class ElementalDescriptors(TransformerMixin, BaseEstimator):
    """Turns the columns of a composition into `mean_<property>` and `variance_<property>`.

    An element that lacks a property is left out of it, and the other elements' fractions are rescaled.
    A row in which no element has it gets the value of the training rows' average alloy.
    A property known for under half of the training rows' atoms is dropped, or refused if asked for by name.
    """

    def __init__(
        self,
        composition: Composition | dict[str, Any],
        properties: Sequence[str] | None = None,
        extra: OwnProperties | None = None,
    ) -> None:
        self.composition = composition
        self.properties = properties
        self.extra = extra

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        fractions = self._fractions(X)
        if not fractions.to_numpy().any():
            raise UserError("Descriptors need a composition, and no row has an amount of any element.")
        average = fractions.sum() / fractions.to_numpy().sum()
        table = element_properties(self.properties, self.extra).loc[average.index]
        coverage = average @ table.notna()
        for name in (*(self.properties or ()), *(self.extra or ())):
            if coverage[name] < _LEAST_COVERAGE:
                lacking = average[table[name].isna()].idxmax()
                raise UserError(
                    f"The property '{name}' is known for only {coverage[name]:.0%} of these alloys' atoms. "
                    f"Give its value for {lacking} under descriptors.extra.{name}, or leave it out."
                )
        table = table.loc[:, coverage >= _LEAST_COVERAGE]
        self.properties_ = list(table.columns)
        self.average_ = average.to_numpy(copy=True)
        self.known_ = table.notna().to_numpy(float)
        # Measured from the commonest element's value, a dilute alloy's small variance keeps its digits.
        self.origins_ = table.iloc[np.argsort(-self.average_)].bfill().iloc[0].to_numpy(copy=True)
        self.offsets_ = np.nan_to_num(table.to_numpy() - self.origins_)
        return self

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        check_is_fitted(self)
        fractions = self._fractions(X).to_numpy()
        moments = self._moments(fractions)
        return np.where(np.isnan(moments), self._moments(self.average_[None]), moments)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(descriptor_names(self.properties_), dtype=object)

    def element_shares(self, frame: pd.DataFrame, name: str) -> pd.DataFrame:
        """Each element's share in how far a row's descriptor lies from the average training alloy's.

        Rows add up to 1. The balance gets next to nothing, since it is what the others are measured against.
        """
        statistic, _, of = name.partition("_")
        if statistic not in _STATISTICS or of not in self.properties_:
            raise UserError(
                f"There is no descriptor '{name}'. {nearest_choice(name, self.get_feature_names_out())}"
            )
        position = self.properties_.index(of)
        known, offsets = self.known_[:, position], self.offsets_[:, position]
        fractions = self._fractions(frame)
        usual = _rescaled(self.average_[None] * known, self.average_)[0]
        change = _rescaled(fractions.to_numpy() * known, usual) - usual
        deviation = offsets - usual @ offsets
        effects = change * deviation
        if statistic == "variance":
            shift = effects.sum(axis=1, keepdims=True)
            effects = change * (deviation**2 - usual @ deviation**2) - shift * effects
        return pd.DataFrame(_rescaled(np.abs(effects), usual), index=frame.index, columns=fractions.columns)

    def _fractions(self, frame: pd.DataFrame) -> pd.DataFrame:
        composition = Composition.model_validate(self.composition)
        if missing := [name for name in composition.amounts if name not in frame]:
            raise UserError(f"Descriptors need these columns of the composition: {', '.join(missing)}.")
        return composition.atomic_fraction(frame).fillna(0.0)

    def _moments(self, fractions: np.ndarray) -> np.ndarray:
        # einsum adds in one fixed order, so a design's descriptors do not depend on the rows beside it.
        terms = np.hstack([self.known_, self.offsets_, self.offsets_**2])
        covered, first, second = np.hsplit(
            np.einsum("re,ep->rp", fractions.copy(order="C"), terms.copy(order="C")), 3
        )
        with np.errstate(invalid="ignore"):
            mean = first / covered
            return np.hstack([mean + self.origins_, np.maximum(second / covered - mean**2, 0)])


def _rescaled(weights: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
    """Rows that add up to 1, with `otherwise` for a row of zeros."""
    totals = weights.sum(axis=1, keepdims=True)
    return np.where(totals > 0, weights / np.where(totals > 0, totals, 1), otherwise)
