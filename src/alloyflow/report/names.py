"""What the page and the figures call columns and models."""

from collections import Counter
from collections.abc import Iterable

from alloyflow.learn.outcome import BASELINE_MEAN, BASELINE_NO_COMPOSITION
from alloyflow.tables.layout import Column, Layout
from alloyflow.tables.names import qualifier, split_header

_MODEL_NAMES = {BASELINE_MEAN: "mean of the table", BASELINE_NO_COMPOSITION: "without composition"}


def model_name(model: str) -> str:
    return _MODEL_NAMES.get(model, model)


def _can_shorten(column: Column) -> bool:
    """Only by cutting the header, never by rewriting it, and not where the label needs all of it."""
    return (
        column.name == column.header
        and column.short.casefold() in column.header.casefold()
        and not qualifier(column.header)
    )


class Names:
    """Labels for columns, for `<condition>.<column>`, and for what is no column, such as a descriptor."""

    def __init__(self, layout: Layout, conditions: Iterable[str] = ()) -> None:
        self._columns = {column.name: column for column in layout.columns}
        self._conditions = tuple(conditions)
        repeats = Counter(column.short for column in layout.columns)
        self._short = {c.name: c.short for c in layout.columns if repeats[c.short] == 1 and _can_shorten(c)}

    def short(self, name: str) -> str:
        condition, rest = self._split(name)
        stem = self._short.get(rest, rest)
        return f"{condition} {stem}" if condition else stem

    def unit(self, name: str) -> str | None:
        column = self._columns.get(self._split(name)[1])
        if column is None:
            return "USD/kg" if name == "cost" else None
        return column.unit

    def label(self, name: str) -> str:
        column, unit = self._split(name)[1], self.unit(name)
        is_stated = unit == self.short(column) or (column not in self._short and split_header(column).unit)
        return f"{self.short(name)} ({unit})" if unit and not is_stated else self.short(name)

    def _split(self, name: str) -> tuple[str, str]:
        if name not in self._columns:
            for condition in self._conditions:
                if name.startswith(f"{condition}."):
                    return condition, name[len(condition) + 1 :]
        return "", name
