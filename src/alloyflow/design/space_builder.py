"""From the user's settings to a design space, refusing one that no design can satisfy."""

from collections.abc import Collection, Iterable

from alloyflow.design.base_row import check_row, typical_row
from alloyflow.design.goals import UNNAMED, Goals
from alloyflow.design.outcome import Variable
from alloyflow.design.space import Space
from alloyflow.design.spec import DesignSpec, VariableSpec
from alloyflow.design.sum_builder import (
    Parts,
    closure,
    limit_additions,
    mixture_totals,
    no_more_additions_than_measured,
)
from alloyflow.design.variables import (
    ELEMENTS,
    Value,
    default_variables,
    least_additions,
    make_variable,
    read_steps,
    read_values,
    settable,
)
from alloyflow.errors import UserError
from alloyflow.formula import Formula, quote
from alloyflow.tables.blame import blamed_on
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

    parts = Parts(variables, held, [])
    totals = mixture_totals(spec, dataset, mixtures, parts, balance)
    totals += closure(dataset, parts, balance, set(fixed), {name for names in mixtures for name in names})
    at_most = [
        limit_additions(rule.count, names, parts) for rule, names in zip(spec.at_most, additions, strict=True)
    ]
    if by_default and spec.trust == "near_data":
        at_most += no_more_additions_than_measured(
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
    with blamed_on(key):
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
    with blamed_on("design.balance"):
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
    with blamed_on("design.variables"):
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
        with blamed_on(f"design.variables.{dataset.layout.find(name).short}"):
            if name == balance and variable.choices:
                raise UserError("the balance takes what the other elements leave. Give it a range.")
            stepped = variable.model_copy(update={"step": step})
            variables[name] = make_variable(dataset, dataset.layout.find(name), stepped, common)
    return variables
