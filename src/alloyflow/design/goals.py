"""Objectives and limits: formulas over a design's inputs and its predictions, at each test condition."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from alloyflow.chemistry.cost import cost
from alloyflow.design.outcome import Objective
from alloyflow.design.spec import DesignSpec
from alloyflow.errors import UserError, nearest_choice
from alloyflow.formula import Formula, quote
from alloyflow.tables.blame import blamed_on
from alloyflow.tables.dataset import Dataset

UNNAMED = ""  # the one test condition of a design that names none
CHANCE_OF_ALL = "chance of all limits"

Term = tuple[str, str]  # a condition and a target


def at_condition(condition: str, column: str) -> str:
    return f"{condition}.{column}" if condition else column


def chance_column(limit: Formula) -> str:
    return f"chance of {limit.text}"


@dataclass(frozen=True)
class Scope:
    """What formulas read: the same designs at each condition, and their targets' values.

    A target's values may have a leading axis of draws.
    """

    frames: Mapping[str, pd.DataFrame]
    targets: Mapping[Term, np.ndarray]


class Goals:
    def __init__(self, spec: DesignSpec, dataset: Dataset):
        self.layout, self.targets, self.prices = dataset.layout, dataset.targets, spec.prices
        self.conditions = tuple(spec.conditions) or (UNNAMED,)
        with blamed_on("design.conditions"):
            self.set_by_conditions = {
                self.layout.find(name).name for values in spec.conditions.values() for name in values
            }
        self._inputs = dataset.inputs
        self.limits = self._read("design.constraints", spec.constraints, conditions=True)
        self.filters = self._read("design.filters", spec.filters, conditions=True)
        self.uncertain_limits = tuple(limit for limit in self.limits if self.terms(limit))
        self.formulas, self.objectives = self._read_objectives(spec)

    @property
    def predicted(self) -> tuple[str, ...]:
        """The targets that the goals read, or all where they read none."""
        terms = self.terms(*self.formulas, *self.limits, *self.filters)
        return tuple(dict.fromkeys(target for _, target in terms)) or self.targets

    def terms(self, *formulas: Formula) -> tuple[Term, ...]:
        """The predictions that the formulas read."""
        return tuple(read for read in self._reads(formulas) if read[1] in self.targets)

    def sources(self, *formulas: Formula) -> tuple[str, ...]:
        """The underived columns that the formulas read, other than targets."""
        return tuple(dict.fromkeys(name for _, name in self._reads(formulas) if name not in self.targets))

    def evaluate(self, formula: Formula, scope: Scope, condition: str | None = None) -> np.ndarray:
        frame = scope.frames[condition or self.conditions[0]]
        return self.layout.evaluate(formula, frame, self._extra(formula, scope, condition))

    def violation(self, formula: Formula, scope: Scope) -> np.ndarray:
        frame = scope.frames[self.conditions[0]]
        return self.layout.violation(formula, frame, self._extra(formula, scope, None))

    def values(self, scope: Scope) -> np.ndarray:
        """Designs × objectives, with a leading axis of draws if the scope has one."""
        each = [self.evaluate(formula, scope).astype(float) for formula in self.formulas]
        return np.stack(np.broadcast_arrays(*each), axis=-1)

    def losses(self, values: np.ndarray) -> np.ndarray:
        """The objectives' values turned so that lower is better."""
        signs = np.array([-1.0 if objective.sense == "maximize" else 1.0 for objective in self.objectives])
        aims = np.array([objective.value for objective in self.objectives], dtype=float)
        return np.where(np.isnan(aims), signs * values, np.abs(values - aims))

    def cost(self, frame: pd.DataFrame) -> np.ndarray:
        return cost(self.layout.composition.weight_percent(frame), self.prices)

    @property
    def prices_elements(self) -> bool:
        """A table's own `cost` column wins over that of the elements."""
        return self.layout.get("cost") is None and bool(self.layout.composition.amounts)

    def column_of(self, formula: Formula) -> str:
        """The heading of a formula's value in the table of designs."""
        if len(formula.names) != 1:
            return formula.text
        condition, name = self.split(formula.names[0])
        column = self.layout.get(name)
        if column is None or formula.text.strip().replace("`", "") != formula.names[0].replace("`", ""):
            return formula.text
        condition = condition or self.conditions[0]
        if column.name in self.targets:
            return at_condition(condition, f"{column.name} predicted")
        if self.terms(formula):
            return formula.text
        return at_condition(condition, column.name) if self.changes_by_condition(name) else column.name

    def changes_by_condition(self, name: str) -> bool:
        return not self.set_by_conditions.isdisjoint(self.layout.sources(Formula(quote(name))))

    def split(self, name: str, condition: str | None = None) -> tuple[str | None, str]:
        prefix, dot, rest = name.partition(".")
        if not dot or self.layout.get(name):
            return condition, name
        if prefix in self.conditions:
            return prefix, rest
        if self.layout.get(rest):
            choice = nearest_choice(prefix, filter(None, self.conditions))
            raise UserError(f"'{name}' needs a condition '{prefix}' under design.conditions. {choice}")
        return condition, name

    def _reads(self, formulas: tuple[Formula, ...], condition: str | None = None) -> dict[Term, None]:
        found: dict[Term, None] = {}
        for formula in formulas:
            for written in formula.names:
                at, name = self.split(written, condition)
                column = self.layout.get(name)
                if column and column.formula and column.name not in self.targets:
                    found |= self._reads((Formula(column.formula),), at)
                    continue
                for source in [column.name] if column else self.layout.sources(Formula(quote(name))):
                    found[self._condition_of(source, at, name), source] = None
        return found

    def _condition_of(self, source: str, condition: str | None, written: str) -> str:
        depends = source in self.targets or source in self.set_by_conditions
        if condition is None and depends and len(self.conditions) > 1:
            options = " or ".join(f"{each}.{quote(written)}" for each in self.conditions)
            raise UserError(f"'{written}' depends on the test condition. Write {options}.")
        return condition or self.conditions[0]

    def _extra(self, formula: Formula, scope: Scope, condition: str | None) -> dict[str, np.ndarray]:
        extra = {}
        for written in formula.names:
            at, name = self.split(written, condition)
            at = at or self.conditions[0]
            column = self.layout.get(name)
            if column and column.name in self.targets:
                extra[written] = scope.targets[at, column.name]
            elif column and column.formula:
                extra[written] = self.evaluate(Formula(column.formula), scope, at)
            elif name == "cost" and self.prices_elements:
                extra[written] = self.cost(scope.frames[at])
            elif name != written:
                extra[written] = self.layout.evaluate(Formula(quote(name)), scope.frames[at])
        return extra

    def parse(self, text: str) -> Formula:
        """A whole header, such as `UTS (MPa)`, needs no backticks when it stands alone."""
        condition, name = self.split(text)
        if self.layout.get(name):
            return Formula(at_condition(condition or UNNAMED, quote(name)))
        return Formula(text)

    def _read(self, key: str, texts: tuple[str, ...], *, conditions: bool) -> tuple[Formula, ...]:
        with blamed_on(key):
            formulas = tuple(map(self.parse, dict.fromkeys(texts)))
            for formula in formulas:
                if formula.is_condition != conditions:
                    advice = "Write a comparison, as in YS >= 500." if conditions else "It is a constraint."
                    raise UserError(f'"{formula.text}" is {"not " * conditions}true or false. {advice}')
            for source in self.sources(*formulas):
                if self.layout.find(source).role == "property" and source not in self._inputs:
                    raise UserError(f"No model predicts '{source}'. Add it to dataset.targets.")
        return formulas

    def _read_objectives(self, spec: DesignSpec) -> tuple[tuple[Formula, ...], tuple[Objective, ...]]:
        formulas: list[Formula] = []
        objectives: list[Objective] = []
        for sense in ("maximize", "minimize", "hit"):
            texts = tuple(dict.fromkeys(getattr(spec, sense)))
            for text, formula in zip(
                texts, self._read(f"design.{sense}", texts, conditions=False), strict=True
            ):
                column = self.column_of(formula)
                if any(column == other.column for other in objectives):
                    raise UserError(f"design.{sense}: '{text}' is already an objective. Keep one of the two.")
                aim = spec.hit[text] if sense == "hit" else None
                formulas.append(formula)
                objectives.append(Objective(label=text, column=column, sense=sense, value=aim))
        if not objectives:
            if not self.uncertain_limits:
                raise UserError(
                    "The design has nothing to aim for. Add design.maximize, design.minimize or design.hit, "
                    "or a constraint on a target."
                )
            objectives.append(Objective(label=CHANCE_OF_ALL, column=CHANCE_OF_ALL, sense="maximize"))
        return tuple(formulas), tuple(objectives)

    def by_objective(self, key: str, given: Mapping[str, float]) -> np.ndarray:
        """A setting's numbers in the objectives' order. It must name them all."""
        place = {objective.column: index for index, objective in enumerate(self.objectives)}
        labels = [objective.label for objective in self.objectives]
        numbers = np.full(len(place), np.nan)
        with blamed_on(key):
            for name, number in given.items():
                column = self.column_of(self.parse(name))
                if column not in place:
                    raise UserError(f"'{name}' is not an objective. {nearest_choice(name, labels)}")
                numbers[place[column]] = number
            if missing := [label for label, number in zip(labels, numbers, strict=True) if np.isnan(number)]:
                raise UserError(f"give a number for every objective; {', '.join(missing)} has none.")
        return numbers
