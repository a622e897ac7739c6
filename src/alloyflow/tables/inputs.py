"""Which columns a model may read. A result is never an input."""

import re
from collections.abc import Collection, Sequence

import pandas as pd

from alloyflow.errors import UserError
from alloyflow.formula import Formula
from alloyflow.tables.blame import blamed_on
from alloyflow.tables.companions import accompanies
from alloyflow.tables.layout import Column, Layout
from alloyflow.tables.restatements import COMPUTED, restatements
from alloyflow.tables.roles import IMPACT, WHOLE_CURVE, is_index, words
from alloyflow.tables.spec import DatasetSpec
from alloyflow.tables.units import quantity
from alloyflow.wording import quoted

RESTATES = "ranks the rows as"
_MOST_LEVELS = 50
_MOST_LEVELS_UNRECOGNISED = 12
_LONGEST_LEVEL = 120


def find_columns(layout: Layout, names: Sequence[str], key: str) -> tuple[str, ...]:
    with blamed_on(key):
        return tuple(dict.fromkeys(layout.find(name).name for name in names))


def find_targets(layout: Layout, frame: pd.DataFrame, names: Sequence[str]) -> tuple[str, ...]:
    targets = find_columns(layout, names, "dataset.targets")
    for name in targets:
        values = frame[name].dropna()
        if values.empty:
            raise UserError(f"dataset.targets: '{name}' has no number in any row that is used.")
        if layout.find(name).kind == "category":
            raise UserError(
                f"dataset.targets: '{name}' holds text, such as {quoted(values.iloc[0])}, not numbers."
            )
    return targets


def choose_inputs(
    layout: Layout, frame: pd.DataFrame, targets: Sequence[str], spec: DatasetSpec, fold_column: str | None
) -> tuple[tuple[str, ...], dict[str, str]]:
    """The inputs, and for each other column that is no target, why it is left out."""
    ignored = find_columns(layout, spec.ignore, "dataset.ignore")
    named = find_columns(layout, spec.features, "dataset.features")
    splitting = find_columns(layout, [spec.group] if spec.group else [], "dataset.group")
    splitting += find_columns(layout, [fold_column] if fold_column else [], "validation.column")
    # A role that the user gives is believed.
    given = {column.name for name in spec.roles if (column := layout.get(name))}
    open_to_doubt = [column for column in layout.columns if column.name not in (*given, *targets)]
    behind = _behind_targets(layout, targets) | {
        column.name
        for column in open_to_doubt
        if column.role not in ("property", "label")
        and any(accompanies(column, layout.find(target)) for target in targets)
    }
    restated = {} if named else _restated(layout, frame, open_to_doubt, targets)
    if targets:
        frame = frame[frame[list(targets)].notna().any(axis=1)]
    left_out = {}
    for column in layout.columns:
        sources = {column.name, *_sources(layout, column), *_steps(layout, column)}
        if column.name in named and not sources.isdisjoint(targets):
            raise UserError(
                f"dataset.features: '{column.name}' is a target or rests on one, so it is no input."
            )
        if column.name in targets:
            continue
        if column.name in ignored:
            left_out[column.name] = "ignored"
        elif named:
            left_out[column.name] = "" if column.name in named else "not among the features"
        elif not sources.isdisjoint([*targets, *behind]):
            left_out[column.name] = "tied to a target"
        elif not sources.isdisjoint(splitting):
            left_out[column.name] = "splits the rows"
        elif restating := sorted(sources & restated.keys()):
            left_out[column.name] = f"{RESTATES} {restated[restating[0]]} does"
        else:
            left_out[column.name] = _reason(column, frame[column.name], layout, targets)
    order = named or [column.name for column in layout.columns]
    inputs = tuple(name for name in order if left_out.get(name) == "")
    return inputs, {name: reason for name, reason in left_out.items() if reason}


def inputs_of(target: str, targets: Sequence[str], inputs: Sequence[str], layout: Layout) -> tuple[str, ...]:
    """The run's inputs, less the conditions of a test that only its other targets come from."""
    own, every = [layout.find(target).header], [layout.find(name).header for name in targets]

    def serves_others(column: Column) -> bool:
        return (
            column.role == "condition"
            and _is_of_another_test(column, own)
            and not _is_of_another_test(column, every)
        )

    return tuple(name for name in inputs if not serves_others(layout.find(name)))


def _sources(layout: Layout, column: Column) -> tuple[str, ...]:
    return layout.sources(Formula(column.formula)) if column.formula else ()


def _steps(layout: Layout, column: Column) -> set[str]:
    """The derived columns that this one is computed through."""
    found: set[str] = set()
    waiting = [column]
    while waiting:
        formula = waiting.pop().formula
        read = [layout.get(name) for name in Formula(formula).names] if formula else []
        waiting += [step for step in read if step and step.formula and step.name not in found]
        found |= {step.name for step in read if step and step.formula}
    return found


def _behind_targets(layout: Layout, targets: Sequence[str]) -> set[str]:
    """What gives a target back: the sources of a derived one, and for an element, the balance by difference."""
    composition = layout.composition
    sources = {source for target in targets for source in _sources(layout, layout.find(target))}
    sources -= composition.amounts.keys()
    if composition.closes and not composition.amounts.keys().isdisjoint(targets):
        sources |= {
            name for name, amount in composition.amounts.items() if composition.balance in amount.elements
        }
    return sources


def _restated(
    layout: Layout, frame: pd.DataFrame, columns: Sequence[Column], targets: Sequence[str]
) -> dict[str, str]:
    """Where no header is recognised as something set, the column that a result follows may well be its cause."""
    if all(column.role in ("other", "property", "label") for column in layout.columns):
        return {}
    measured = {_measure(layout.find(name)) for name in targets}
    suspects = [
        column.name
        for column in columns
        if (column.role, column.kind) == ("other", "number")
        and not (column.formula or is_index(column.short))
        # A spacing in μm may cause a strength in MPa, but is no other way to write it.
        and (None in measured or _measure(column) in (None, *measured))
    ]
    results = [c.name for c in layout.columns if (c.role, c.kind) == ("property", "number")]
    return restatements(frame, suspects, [*targets, *results], COMPUTED)


def _measure(column: Column) -> str | None:
    return "volume" if (column.unit or "").startswith("vol") else quantity(column.unit)


def _reason(column: Column, values: pd.Series, layout: Layout, targets: Collection[str]) -> str:
    """Empty for a column that is an input."""
    if column.role in ("property", "label"):
        return "measured results" if column.role == "property" else "labels"
    headers = [layout.find(target).header for target in targets]
    if column.role == "condition" and targets and _is_of_another_test(column, headers):
        return "conditions of another test"
    levels = values.dropna().unique()
    if len(levels) == 0:
        return "blank throughout"
    # One value and some blanks can be a yes and a no, as in a column of `Pre-cracked`.
    tells_by_blanks = column.kind == "category" or column.blank == "unknown"
    if len(levels) == 1 and (levels[0] == 0 or values.isna().mean() < 0.02 or not tells_by_blanks):
        return "constant"
    if column.kind == "category" and _is_free_text(column, levels, values.count()):
        return "free text"
    return ""


def _is_of_another_test(condition: Column, targets: Sequence[str]) -> bool:
    """A Charpy temperature says nothing of a strength, and tests are run near the transition that they find."""
    own, spelled = words(condition.header), [words(target) for target in targets]
    if re.search("test temp", own) and all(re.search(WHOLE_CURVE, target) for target in spelled):
        return True
    is_erosion = re.search("angle|velocity|speed", own)
    is_charpy = re.search(IMPACT, own) and not is_erosion
    return bool(is_charpy) and not re.search(f"{IMPACT}|toughness|energy", " ; ".join(spelled))


def _is_free_text(column: Column, levels: Sequence[str], rows: int) -> bool:
    most = _MOST_LEVELS_UNRECOGNISED if column.role == "other" and not column.formula else _MOST_LEVELS
    too_long = max(map(len, levels)) > _LONGEST_LEVEL and len(levels) > _MOST_LEVELS_UNRECOGNISED
    return len(levels) > min(most, max(2, rows / 2)) or too_long
