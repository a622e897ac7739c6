"""The sums that a design must keep: its mixtures, its whole composition, and its number of additions."""

import math
from dataclasses import dataclass

import numpy as np

from alloyflow.chemistry.composition import WHOLE
from alloyflow.design.outcome import Variable
from alloyflow.design.spec import DesignSpec
from alloyflow.design.sums import AtMost, Remainder, Total
from alloyflow.design.variables import (
    Value,
    bounds,
    decimals,
    settable,
)
from alloyflow.errors import UserError
from alloyflow.tables.dataset import Dataset


@dataclass
class Parts:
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


def mixture_totals(
    spec: DesignSpec, dataset: Dataset, mixtures: list[list[str]], parts: Parts, balance: str | None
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


def _as_balance(dataset: Dataset, name: str, parts: Parts) -> Variable:
    """Takes the major element out of what is searched or held. Without bounds it may be any amount."""
    parts.held.pop(name, None)
    whole = WHOLE[dataset.layout.composition.amounts[name].unit]
    return parts.searched.pop(name, Variable(name=name, low=0, high=whole, step=whole / 10_000))


def closure(
    dataset: Dataset, parts: Parts, balance: str | None, fixed: set[str], mixed: set[str]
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


def limit_additions(count: int, members: list[str], parts: Parts) -> AtMost:
    always = [name for name in members if parts.bounds(name)[0] > 0]
    if len(always) > count:
        raise UserError(
            f"design.at_most: {', '.join(always)} cannot be zero, which is more than {count}. "
            "Give each optional addition a range from 0 under design.variables."
        )
    return AtMost(f"at most {count} of {', '.join(members)}", count, members)


def no_more_additions_than_measured(dataset: Dataset, varied: list[str]) -> list[AtMost]:
    """A table of many families has many elements, and a little of each would still pass as near the data."""
    elements = [name for name in varied if name in dataset.layout.composition.amounts]
    count = int((dataset.frame[elements] > 0).sum(axis=1).max())
    text = f"at most {count} of the varied elements, as in the measured alloys"
    return [AtMost(text, count, elements)] if count < len(elements) else []
