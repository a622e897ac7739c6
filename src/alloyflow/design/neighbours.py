"""What a design is most like: its nearest measured alloy, and the reference grade."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from alloyflow.design.base_row import check_row
from alloyflow.design.goals import Goals, Scope, at_condition
from alloyflow.design.measured import conditions_of_test
from alloyflow.design.problem import Problem
from alloyflow.design.spec import DesignSpec
from alloyflow.errors import UserError
from alloyflow.tables.blame import blamed_on
from alloyflow.tables.dataset import Dataset
from alloyflow.wording import exact, figure

# The nearest alloy is the nearest in composition. Its treatment and test only choose among its rows.
_WEIGHT_OF_TREATMENT = 0.1
_WEIGHT_OF_TEST = 0.01


def nearest_rows(problem: Problem, designs: pd.DataFrame) -> np.ndarray:
    from scipy.spatial import KDTree

    frame, layout = problem.dataset.frame, problem.space.layout
    tested = {name for values in conditions_of_test(problem.space).values() for name in values}
    known, wanted = [], []
    for name in problem.space.columns:
        weight = _WEIGHT_OF_TEST if name in tested else _WEIGHT_OF_TREATMENT
        both = pd.concat([frame[name], designs[name]])
        if layout.find(name).kind == "category":
            scaled = np.column_stack([both == choice for choice in designs[name].unique()]) * weight
        else:
            # A blank element is most often absent, and any other blank is taken as usual.
            is_element = name in layout.composition.amounts
            both = both.fillna(0 if is_element else frame[name].median()).fillna(0)
            span = frame[name].max() - frame[name].min()
            scaled = both.to_numpy()[:, None] * ((1 if is_element else weight) / span if span > 0 else 0)
        known.append(scaled[: len(frame)])
        wanted.append(scaled[len(frame) :])
    return frame.index.to_numpy()[KDTree(np.hstack(known)).query(np.hstack(wanted))[1]]


@dataclass(frozen=True)
class Reference:
    name: str
    scope: Scope  # one row, blank where the grade gives no value
    cost: float | None  # if the user gave one


def read_reference(spec: DesignSpec, dataset: Dataset, goals: Goals, columns: list[str]) -> Reference | None:
    """A target given with no condition counts at the first one."""
    if spec.reference is None:
        return None
    if isinstance(spec.reference, int):
        row = dataset.frame.loc[check_row(dataset, "design.reference", spec.reference)]
        given = {name: row[name] for name in (*columns, *dataset.targets)} | {"name": f"row {spec.reference}"}
    else:
        given = dict(spec.reference)
    name = str(given.pop("name", "reference"))
    cost = given.pop("cost", None) if goals.prices_elements else None
    targets = {(at, target): np.full(1, np.nan) for at in goals.conditions for target in goals.targets}
    inputs: dict[str, float | str] = dict.fromkeys(columns, np.nan)
    with blamed_on("design.reference"):
        for written, value in given.items():
            at, bare = goals.split(written)
            column = goals.layout.find(bare)
            if column.kind == "number" and isinstance(value, str):
                raise UserError(f"'{written}' needs a number, and '{value}' is not one.")
            if column.name in goals.targets:
                targets[at or goals.conditions[0], column.name] = np.array([value])
            else:
                inputs[column.name] = value if column.kind == "number" or pd.isna(value) else str(value)
        if isinstance(cost, str):
            raise UserError(f"'cost' needs a number, and '{cost}' is not one.")
    frame = pd.DataFrame([inputs])
    frame = frame.astype({name: "str" for name in inputs if goals.layout.find(name).kind == "category"})
    return Reference(name, Scope(dict.fromkeys(goals.conditions, frame), targets), cost)


def differences(problem: Problem, shortlist: pd.DataFrame, reference: Reference | None) -> pd.DataFrame:
    goals, frame = problem.goals, problem.dataset.frame
    inputs = [name for name in problem.space.columns if name not in goals.set_by_conditions]
    treatment = pd.util.hash_pandas_object(frame[inputs], index=False)
    grade = reference.scope if reference else None
    lines = []
    for design in shortlist.to_dict("records"):
        row = design["nearest_row"]
        found = []
        for name in inputs:
            graded = grade.frames[goals.conditions[0]].at[0, name] if grade else np.nan
            cells = [exact(value) for value in (design[name], frame.at[row, name], graded)]
            if cells[1] != cells[0] or cells[2] not in ("", cells[0]):
                found.append((name, *cells))
        alike = treatment == treatment[row]
        for (at, target), near in problem.near.items():
            measured = frame[target][near & alike].mean()
            graded = grade.targets[at, target][0] if grade else np.nan
            values = (design[at_condition(at, f"{target} predicted")], measured, graded)
            found.append((at_condition(at, target), *(figure(value, 4) for value in values)))
        lines += [(design["rank"], row, *line) for line in found]
    return pd.DataFrame(lines, columns=["rank", "nearest_row", "column", "design", "nearest", "reference"])
