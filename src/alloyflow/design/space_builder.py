"""From the user's settings to a design space, refusing one that no design can satisfy."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from alloyflow.chemistry.composition import WHOLE
from alloyflow.design.base_row import check_row, typical_row
from alloyflow.design.goals import UNNAMED, Goals, under_key
from alloyflow.design.outcome import Variable
from alloyflow.design.space import Space
from alloyflow.design.spec import DesignSpec, VariableSpec
from alloyflow.design.sums import AtMost, Remainder, Total
from alloyflow.design.variables import (
    ELEMENTS,
    Value,
    bounds,
    decimals,
    default_variables,
    least_additions,
    make_variable,
    read_steps,
    read_values,
    settable,
)
from alloyflow.errors import UserError
from alloyflow.formula import Formula, quote
from alloyflow.tables.dataset import Dataset


def build_space(
    spec: DesignSpec, dataset: Dataset, goals: Goals, needed: Collection[str], used: Collection[str]
) -> Space:
    """The models need the inputs `needed`, and their predictions depend on those `used`."""
    fixed = read_values(dataset, "design.fixed", spec.fixed)
    conditions = _read_conditions(spec, dataset)
    mixtures = [_members(dataset, "design.mixtures", mixture.of) for mixture in spec.mixtures]
    additions = [_members(dataset, "design.at_most", rule.of) for rule in spec.at_most]
    grouped = [name for members in (*mixtures, *additions) for name in members]
    if shared := [name for name in grouped if name in goals.set_by_conditions]:
        raise UserError(f"design.conditions: '{shared[0]}' is part of the alloy, so no condition can set it.")
    balance = _balance_column(spec, dataset)

    given = _given_variables(spec, dataset, {*fixed, *goals.set_by_conditions})
    by_default = []
    if not spec.variables or _asks_for_elements(spec, dataset):
        named = [*default_variables(dataset, underived(dataset, used), goals.predicted), *grouped]
        taken = {*fixed, *goals.set_by_conditions, *given}
        if not any(balance in members for members in mixtures):
            taken.add(balance or "")
        by_default = [name for name in named if name not in taken]
        given = {name: VariableSpec() for name in by_default} | given
    variables = _make_variables(spec, dataset, given, balance)

    goal_formulas = (*goals.formulas, *goals.limits, *goals.filters)
    carried = {
        *underived(dataset, needed),
        *goals.sources(*goal_formulas),
        *grouped,
        *goals.set_by_conditions,
    }
    carried |= {name for name in dataset.layout.composition.amounts if name not in dataset.targets}
    carried = {name for name in carried if not dataset.layout.find(name).formula} | set(fixed)
    held_names = [c.name for c in dataset.layout.columns if c.name in carried and c.name not in variables]
    set_values = fixed | next(iter(conditions.values()))
    if spec.base is None:
        free = [name for name in held_names if name not in set_values]
        base_row = typical_row(dataset, free, set_values, list(variables.values()), goals.predicted)
    else:
        base_row = check_row(dataset, "design.base", spec.base)
    held = {name: fixed.get(name, dataset.frame.at[base_row, name]) for name in held_names}
    held = {name: value if isinstance(value, str) else float(value) for name, value in held.items()}
    by_condition = {name: held.pop(name) for name in held_names if name in goals.set_by_conditions}

    parts = _Parts(variables, held, [])
    totals = _mixture_totals(spec, dataset, mixtures, parts, balance)
    totals += _closure(dataset, parts, balance, set(fixed), {name for names in mixtures for name in names})
    at_most = [
        _at_most(rule.count, names, parts) for rule, names in zip(spec.at_most, additions, strict=True)
    ]
    if by_default and spec.trust == "near_data":
        at_most += _no_more_additions_than_measured(
            dataset, [name for name in variables if name in by_default]
        )
    if not variables:
        raise UserError("The design has nothing to vary. Name the inputs to vary under design.variables.")
    return Space(
        layout=dataset.layout,
        searched=tuple(variables.values()),
        remainders=tuple(parts.remainders),
        held=held,
        conditions={name: by_condition | values for name, values in conditions.items()},
        totals=tuple(totals),
        at_most=tuple(at_most),
        base_row=base_row,
        least=least_additions(dataset, [v for v in variables.values() if v.name in by_default]),
    )


def underived(dataset: Dataset, names: Iterable[str]) -> set[str]:
    return {source for name in names for source in dataset.layout.sources(Formula(quote(name)))}


def _read_conditions(spec: DesignSpec, dataset: Dataset) -> dict[str, dict[str, Value]]:
    conditions = {}
    for name, values in spec.conditions.items():
        if quote(name) != name or "." in name:
            raise UserError(
                f"design.conditions: name '{name}' with letters, digits and _ only, as in hot_873."
            )
        conditions[name] = read_values(dataset, f"design.conditions.{name}", values)
        if elements := [key for key in conditions[name] if key in dataset.layout.composition.amounts]:
            raise UserError(
                f"design.conditions: '{elements[0]}' is part of the alloy, so no condition can set it."
            )
    return conditions or {UNNAMED: {}}


def _members(dataset: Dataset, key: str, names: Iterable[str]) -> list[str]:
    with under_key(key):
        columns = [settable(dataset, name) for name in names]
        if words := [column.name for column in columns if column.kind == "category"]:
            raise UserError(f"'{words[0]}' holds categories, not amounts.")
    return list(dict.fromkeys(column.name for column in columns))


def _balance_column(spec: DesignSpec, dataset: Dataset) -> str | None:
    composition = dataset.layout.composition
    listed = [
        name for name, amount in composition.amounts.items() if amount.elements == (composition.balance,)
    ]
    if spec.balance is None or (spec.balance == composition.balance and not listed):
        return listed[0] if listed and composition.closes else None
    with under_key("design.balance"):
        if spec.balance not in composition.amounts and dataset.layout.get(spec.balance) is None:
            raise UserError(
                f"'{spec.balance}' is neither a column nor the major element ({composition.balance}). "
                "Name a major element that has no column with dataset.balance."
            )
        name = settable(dataset, spec.balance).name
        if name not in composition.amounts:
            raise UserError(f"'{name}' is not an element. Make other columns add up with design.mixtures.")
    return name


def _asks_for_elements(spec: DesignSpec, dataset: Dataset) -> bool:
    if ELEMENTS not in spec.variables or dataset.layout.get(ELEMENTS):
        return False
    if spec.variables[ELEMENTS] != VariableSpec():
        raise UserError(
            f"design.variables.{ELEMENTS} takes only `data`. Give a range to each element by name."
        )
    return True


def _given_variables(spec: DesignSpec, dataset: Dataset, taken: set[str]) -> dict[str, VariableSpec]:
    given = {}
    with under_key("design.variables"):
        for written, variable in spec.variables.items():
            if written == ELEMENTS and not dataset.layout.get(ELEMENTS):
                continue
            name = settable(dataset, written).name
            if name in taken or name in given:
                raise UserError(f"'{written}' is set twice among variables, fixed and conditions. Keep one.")
            given[name] = variable
    return given


def _make_variables(
    spec: DesignSpec, dataset: Dataset, given: dict[str, VariableSpec], balance: str | None
) -> dict[str, Variable]:
    steps, common = read_steps(spec, dataset)
    variables = {}
    for name, variable in given.items():
        step = variable.step or steps.get(name)
        with under_key(f"design.variables.{dataset.layout.find(name).short}"):
            if name == balance and variable.choices:
                raise UserError("the balance takes what the other elements leave. Give it a range.")
            stepped = variable.model_copy(update={"step": step})
            variables[name] = make_variable(dataset, dataset.layout.find(name), stepped, common)
    return variables


@dataclass
class _Parts:
    """The columns of a space while totals take their remainders out of the search."""

    searched: dict[str, Variable]
    held: dict[str, Value]
    remainders: list[Variable]

    def bounds(self, name: str) -> tuple[float, float]:
        if name in self.held:
            value = float(np.nan_to_num(self.held[name]))
            return value, value
        return bounds(next(v for v in (*self.searched.values(), *self.remainders) if v.name == name))

    def check_reach(self, total: Total) -> Total:
        weights = np.array(list(total.members.values()))
        least, most = weights @ np.array([self.bounds(name) for name in total.members]).reshape(-1, 2)
        if least > total.high + 1e-9 or most < total.low - 1e-9:
            rest = f" beside {total.remainder.name}" if total.remainder else ""
            held = [f"{n} = {self.held[n]:g}" for n in total.members if float(self.held.get(n, 0)) > 0]
            raise UserError(
                f"No design meets the rule that {total.text}: the bounds allow a sum{rest} from {least:g} to "
                f"{most:g}, and it must be from {max(total.low, 0):g} to {total.high:g}. "
                "Widen design.variables" + (f", or change what is held ({', '.join(held)})." if held else ".")
            )
        return total


def _mixture_totals(
    spec: DesignSpec, dataset: Dataset, mixtures: list[list[str]], parts: _Parts, balance: str | None
) -> list[Total]:
    everyone = [name for members in mixtures for name in members]
    if twice := [name for name in everyone if everyone.count(name) > 1]:
        raise UserError(
            f"design.mixtures: '{twice[0]}' is in two mixtures. Write one of them as a constraint."
        )
    optional = {settable(dataset, name).name for rule in spec.at_most for name in rule.of}
    totals = []
    for mixture, members in zip(spec.mixtures, mixtures, strict=True):
        text, total = f"{' + '.join(members)} = {mixture.total:g}", mixture.total
        free = [parts.searched[n] for n in members if n in parts.searched and not parts.searched[n].choices]
        if balance in members and balance in parts.held:
            free.append(_as_balance(dataset, str(balance), parts))
        if not free:
            totals.append(parts.check_reach(Total(text, dict.fromkeys(members, 1.0), total, total, total)))
            continue
        last = min(free, key=lambda v: (v.name != balance, v.step, v.name in optional, v.low - v.high))
        parts.searched.pop(last.name, None)
        parts.remainders.append(last)
        # The remainder keeps to its step unless what is held leaves a sum that the steps cannot make.
        left = total - sum(parts.bounds(name)[0] for name in members if name in parts.held)
        step = last.step if last.name != balance and _can_make(left, [v.step for v in free]) else None
        others = {name: 1.0 for name in members if name != last.name}
        rule = Total(
            text, others, total - last.high, total - last.low, total, Remainder(last.name, 1.0, step)
        )
        totals.append(parts.check_reach(rule))
    return totals


def _can_make(amount: float, steps: list[float]) -> bool:
    unit = 10 ** max(map(decimals, [round(amount, 9), *steps]))
    return round(amount * unit) % math.gcd(*(round(step * unit) for step in steps)) == 0


def _as_balance(dataset: Dataset, name: str, parts: _Parts) -> Variable:
    """Takes the major element out of what is searched or held. Without bounds it may be any amount."""
    parts.held.pop(name, None)
    whole = WHOLE[dataset.layout.composition.amounts[name].unit]
    return parts.searched.pop(name, Variable(name=name, low=0, high=whole, step=whole / 10_000))


def _closure(
    dataset: Dataset, parts: _Parts, balance: str | None, fixed: set[str], mixed: set[str]
) -> list[Total]:
    """The elements add up to the whole with a listed balance, and to no more than it without one."""
    amounts = dataset.layout.composition.amounts
    known = {*parts.searched, *parts.held, *(variable.name for variable in parts.remainders)}
    by_atoms = amounts[balance].by_atoms if balance else any(amount.by_atoms for amount in amounts.values())
    members: dict[str, float] = {}
    counted: set[str] = set()
    for name in sorted(amounts, key=lambda name: (name != balance, len(amounts[name].elements))):
        amount = amounts[name]
        if name in known and amount.by_atoms == by_atoms and counted.isdisjoint(amount.elements):
            members[name] = 100 / WHOLE[amount.unit]
            counted.update(amount.elements)
    if not members:
        return []
    if balance is None:
        return [parts.check_reach(Total("the elements add up to 100% or less", members, -np.inf, 100, 100))]
    text = "the elements add up to 100%"
    if balance in fixed or balance in mixed:
        return [parts.check_reach(Total(text, members, 100, 100, 100))]
    last = _as_balance(dataset, balance, parts)
    parts.remainders.append(last)
    weight = members.pop(balance)
    low, high = 100 - weight * last.high, 100 - weight * last.low
    return [parts.check_reach(Total(text, members, low, high, 100, Remainder(balance, weight)))]


def _at_most(count: int, members: list[str], parts: _Parts) -> AtMost:
    always = [name for name in members if parts.bounds(name)[0] > 0]
    if len(always) > count:
        raise UserError(
            f"design.at_most: {', '.join(always)} cannot be zero, which is more than {count}. "
            "Give each optional addition a range from 0 under design.variables."
        )
    return AtMost(f"at most {count} of {', '.join(members)}", count, members)


def _no_more_additions_than_measured(dataset: Dataset, varied: list[str]) -> list[AtMost]:
    """A table of many families has many elements, and a little of each would still pass as near the data."""
    elements = [name for name in varied if name in dataset.layout.composition.amounts]
    count = int((dataset.frame[elements] > 0).sum(axis=1).max())
    text = f"at most {count} of the varied elements, as in the measured alloys"
    return [AtMost(text, count, elements)] if count < len(elements) else []
