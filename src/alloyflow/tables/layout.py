"""What each column of a table is: all that is needed to read new rows and to evaluate formulas."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from alloyflow.chemistry import hardness
from alloyflow.chemistry.composition import Composition
from alloyflow.chemistry.cost import cost
from alloyflow.chemistry.indices import INDICES
from alloyflow.errors import UserError, nearest_choice
from alloyflow.formula import Formula
from alloyflow.schema import Spec
from alloyflow.tables.names import qualifier, split_header
from alloyflow.tables.roles import ELONGATION, IMPACT, TENSILE, YIELD, words
from alloyflow.tables.spec import Role
from alloyflow.tables.units import WEIGHT_PERCENT_IN


class Column(Spec):
    """One column of a table."""

    name: str
    """The key in every frame and output: the header, or the name under `columns` or `derive`."""
    header: str
    short: str
    unit: str | None = None
    role: Role = "other"
    kind: Literal["number", "category"] = "number"
    formula: str | None = None
    signed: bool = True
    """False for what cannot be negative."""
    blank: float | str = "impute"
    """`unknown` and `impute` stay NaN, to be filled inside each fold. Any other value is already filled in."""
    codes: dict[str, str] = Field(default_factory=dict)
    """For a category that the file holds as numbers: the name of each code."""
    levels: tuple[str, ...] = ()
    """For a category: its values as the table spells them, so that `Water` in new rows is its `water`."""
    usual: float | None = None
    """For an element whose blanks may be zeros: its usual amount, in percent of the whole."""

    @property
    def label(self) -> str:
        """The name with its unit, for axes."""
        if self.name == self.header and qualifier(self.header):
            return self.name
        stem = self.short if self.name == self.header else self.name
        return f"{stem} ({self.unit})" if self.unit and self.unit not in stem.split() else stem


class Layout(Spec):
    """The columns of a table and the composition that they spell."""

    columns: tuple[Column, ...]
    composition: Composition
    formula_column: str | None = None
    """The column of strings such as `Al0.5CoCrFeNi` from which the element columns were expanded."""
    molar_ratios: bool = False
    """Whether the file's element columns hold ratios such as 0.5, 1, 1, 1, which frames hold as at%."""
    cells: dict[str, float | None] = Field(default_factory=dict)
    sheet: str | None = None
    header: tuple[str, ...] | None = None
    below_limit: str = "half"
    """As in the dataset's config, so that new rows are read alike."""

    def changed(self, **fields: Any) -> "Layout":
        """A copy with other fields. `model_copy` would carry the old look-up tables along."""
        return Layout(**{name: getattr(self, name) for name in Layout.model_fields} | fields)

    @cached_property
    def _by_name(self) -> dict[str, list[Column]]:
        """Names come before headers, headers before short names, and those before element symbols."""
        amounts = self.composition.amounts
        spellings: list[Callable[[Column], str]] = [
            lambda column: "+".join(amounts[column.name].elements) if column.name in amounts else column.name,
            lambda column: split_header(column.header).short,
            lambda column: column.short,
            lambda column: column.header,
            lambda column: column.name,
        ]
        found: dict[str, list[Column]] = {}
        for spell in spellings:
            level: dict[str, list[Column]] = {}
            for column in self.columns:
                level.setdefault(spell(column), []).append(column)
            found |= level
        return found

    def get(self, name: str) -> Column | None:
        """The column with this name, header or short name, if there is one."""
        matches = self._by_name.get(name) or self._by_name.get(" ".join(name.split()), [])
        if len(matches) > 1:
            headers = " or ".join(f"'{column.name}'" for column in matches)
            raise UserError(f"'{name}' could be the column {headers}. Write the whole header.")
        return matches[0] if matches else None

    def find(self, name: str) -> Column:
        """As `get`, for a column that must exist."""
        column = self.get(name)
        if column is None:
            raise UserError(f"The table has no column '{name}'. {self._way_out(name)}")
        return column

    def _way_out(self, name: str, others: Iterable[str] = ()) -> str:
        if "," in name and all(part.strip() in self._by_name for part in name.split(",")):
            return f"Write a list in brackets, as [{name}]."
        shorts = (column.short for column in self.columns)
        if whole := next((short for short in shorts if short.startswith(f"{name},")), None):
            return f'In a list, a name with a comma needs quotes of its own, as ["{whole}"].'
        for quantity in (YIELD, TENSILE, IMPACT, ELONGATION):
            alike = [
                c.short for c in self.columns if c.role == "property" and re.search(quantity, words(c.short))
            ]
            if alike and re.search(quantity, words(name)):
                return f"Did you mean {' or '.join(map(repr, alike))}?"
        choice = nearest_choice(name, [*self._by_name, *others])
        return (
            choice
            if name.isascii()
            else f"{choice} If the headers look garbled, set dataset.encoding, as to gbk."
        )

    def evaluate(
        self, formula: Formula, frame: pd.DataFrame, extra: Mapping[str, np.ndarray] = {}
    ) -> np.ndarray:
        """One value per row. A name is sought in `extra`, then the columns, then the indices and `cost`."""
        return _per_row(formula.evaluate(*self._scope(formula, frame, extra)), frame)

    def violation(
        self, formula: Formula, frame: pd.DataFrame, extra: Mapping[str, np.ndarray] = {}
    ) -> np.ndarray:
        """How far each row is from meeting a condition: at most 0 exactly where it does."""
        return _per_row(formula.violation(*self._scope(formula, frame, extra)), frame)

    def sources(self, formula: Formula) -> tuple[str, ...]:
        """The underived columns that a formula rests on. Names that the table does not know are passed over."""
        return self._sources(formula, self._derived)

    def _sources(self, formula: Formula, derived: Mapping[str, tuple[str, ...]]) -> tuple[str, ...]:
        found: list[str] = []
        for name in formula.names:
            column = self.get(name)
            if column is None:
                found += self._amounts_behind(name)
            elif column.formula:
                if column.name not in derived:
                    raise UserError(
                        f'"{formula.text}" reads {name}, which is derived by it or after it. '
                        "Give that column a name of its own, or move it up."
                    )
                found += derived[column.name]
            elif name in formula.converted and column.name in self.composition.amounts:
                found += self._amounts_of(self.composition.amounts[column.name].elements)
            else:
                found.append(column.name)
        return tuple(dict.fromkeys(found))

    def derive(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The frame with every derived column recomputed whose sources it holds."""
        for name, sources in self._derived.items():
            if all(source in frame for source in sources):
                values = self.evaluate(Formula(str(self.find(name).formula)), frame)
                frame = frame.assign(**{name: as_column(values, frame.index)})
        return frame

    @cached_property
    def _derived(self) -> dict[str, tuple[str, ...]]:
        """The sources of each derived column, in the order of their definition."""
        derived: dict[str, tuple[str, ...]] = {}
        for column in self.columns:
            if column.formula:
                derived[column.name] = self._sources(Formula(column.formula), derived)
        return derived

    def _amounts_behind(self, name: str) -> list[str]:
        if name in INDICES:
            return self._amounts_of(Formula(INDICES[name].formula).names)
        return list(self.composition.amounts) if name in ("cost", self.composition.balance) else []

    def _amounts_of(self, symbols: Iterable[str]) -> list[str]:
        """The columns that fix these elements' wt%: all of them, if the table counts atoms."""
        wanted, amounts = set(symbols), self.composition.amounts
        by_weight = all(amount.unit in WEIGHT_PERCENT_IN for amount in amounts.values())
        return [name for name, amount in amounts.items() if not by_weight or wanted & set(amount.elements)]

    def _scope(
        self, formula: Formula, frame: pd.DataFrame, extra: Mapping[str, np.ndarray]
    ) -> tuple[Callable[[str], Any], dict[str, Callable[[Any], Any]]]:
        self._refuse_mixed_units(formula)
        weights = cache(lambda: self.composition.weight_percent(frame))

        def value_of(name: str) -> Any:
            if name in extra:
                return extra[name]
            column = self.get(name)
            if column is None:
                return self._chemistry_value(name, weights, frame, extra)
            return self._column_value(column, formula, frame)

        def weight_percent(name: str) -> Any:
            column = self.get(name)
            if column is None:
                return value_of(name)
            amount = self.composition.amounts.get(column.name)
            if amount is None:
                raise UserError(f"wt() takes an element, and '{name}' is not read as one.")
            if amount.unit in WEIGHT_PERCENT_IN:
                return np.asarray(value_of(name)) * WEIGHT_PERCENT_IN[amount.unit]
            return weights()[list(amount.elements)].to_numpy().sum(axis=1)

        return value_of, {**hardness.FUNCTIONS, "wt": weight_percent}

    def _column_value(self, column: Column, formula: Formula, frame: pd.DataFrame) -> np.ndarray:
        if column.name not in frame:
            if column.formula:
                return self.evaluate(Formula(column.formula), frame)
            raise UserError(f"The formula \"{formula.text}\" needs '{column.name}', which is not known here.")
        if column.codes and not {"'", '"'} & set(formula.text):
            # With no text to compare it to, a coded category means the file's own numbers.
            codes = {name: code for code, name in column.codes.items()}
            return pd.to_numeric(frame[column.name].map(codes), errors="coerce").to_numpy(float)
        return frame[column.name].to_numpy()

    def _chemistry_value(
        self, name: str, weights: Callable[[], pd.DataFrame], frame: pd.DataFrame, extra: Iterable[str]
    ) -> Any:
        if self.composition.amounts:
            if name in INDICES:
                values = Formula(INDICES[name].formula).evaluate(lambda symbol: weights().get(symbol, 0.0))
                return _per_row(values, weights())
            if name == "cost":
                return cost(weights())
            if name == self.composition.balance:
                return weights()[name].to_numpy()
        chemistry = [*INDICES, "cost"] if self.composition.amounts else []
        is_value = frame.select_dtypes(exclude="number").isin([name]).to_numpy().any()
        quoting = f"Text needs quotes, as '{name}'. In a shell, put double quotes around the whole setting."
        choice = quoting if is_value else self._way_out(name, [*extra, *chemistry])
        raise UserError(f"The table has no column '{name}'. {choice}")

    def _refuse_mixed_units(self, formula: Formula) -> None:
        for part in formula.comparisons():
            named_in = {"wt%": f"wt({part.converted[0]})"} if part.converted else {}
            for name in part.unconverted:
                column = self.get(name)
                if column and column.name in self.composition.amounts:
                    named_in[self.composition.amounts[column.name].unit] = name
            if len(named_in) > 1:
                mixed = " with ".join(f"{name} in {unit}" for unit, name in named_in.items())
                odd = next(name for unit, name in named_in.items() if unit != "wt%")
                raise UserError(f'The formula "{formula.text}" mixes {mixed}. Write wt({odd}) to get wt%.')


def as_column(values: np.ndarray, index: pd.Index) -> pd.Series:
    """A formula's result as frames hold it: text, or numbers with 1 and 0 for true and false."""
    return pd.Series(values, index=index, dtype="str" if values.dtype.kind == "O" else float)


def _per_row(values: np.ndarray, frame: pd.DataFrame) -> np.ndarray:
    return values if values.ndim else np.full(len(frame), values, dtype=values.dtype)
