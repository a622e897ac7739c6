"""The sheet of next experiments, which reads back as part of the data set once its targets are filled in."""

import numpy as np
import pandas as pd

from alloyflow.design.appraisal import Appraisal
from alloyflow.design.problem import Problem
from alloyflow.design.table import chance_columns
from alloyflow.learn.predictor import prediction_columns
from alloyflow.tables.layout import Layout
from alloyflow.wording import exact, significant

# The sheet is read at the furnace. Its inputs stay exact, since it is read back too.
_FORECAST_DIGITS, _OUTLOOK_DIGITS = 5, 3


def experiment_sheet(
    problem: Problem, designs: pd.DataFrame, appraisal: Appraisal, improvements: list[float]
) -> pd.DataFrame:
    """One row for each experiment and test condition: the file's own columns, then the forecasts."""
    dataset, layout, repeats = problem.dataset, problem.dataset.layout, len(problem.goals.conditions)
    tests = pd.concat(appraisal.scope.frames.values(), ignore_index=True)
    design_of = np.tile(np.arange(len(designs)), repeats)
    columns: dict[str, object] = {"experiment": design_of + 1}
    given = designs.iloc[design_of].reset_index(drop=True)
    if "candidate_row" in given:
        columns["candidate_row"] = given["candidate_row"]
    for column in layout.columns:
        name = column.name
        if column.formula or (layout.formula_column and name in layout.composition.amounts):
            continue
        if name == layout.formula_column:
            columns[column.header] = _composition_strings(layout, tests)
        elif name in tests:
            columns[column.header] = tests[name]
        elif name in dataset.targets or column.role == "property":
            columns[column.header] = np.nan
        elif name in given and given[name].notna().any():
            columns[column.header] = given[name]
        elif dataset.frame[name].nunique(dropna=False) == 1:  # what dataset.where screened for
            columns[column.header] = dataset.frame[name].iloc[0]
        else:
            columns[column.header] = np.nan

    outlook = chance_columns(problem, appraisal) | {"expected_improvement": np.array(improvements)}
    parts = [
        pd.DataFrame(columns),
        _rounded(prediction_columns(appraisal.forecasts, tests.index), _FORECAST_DIGITS),
        _rounded(pd.DataFrame(outlook), _OUTLOOK_DIGITS).iloc[design_of].reset_index(drop=True),
    ]
    order = np.argsort(design_of, kind="stable")
    return pd.concat(parts, axis=1).iloc[order].reset_index(drop=True)


def _rounded(frame: pd.DataFrame, digits: int) -> pd.DataFrame:
    return frame.assign(**frame.select_dtypes("float").map(significant, digits=digits))


def _composition_strings(layout: Layout, tests: pd.DataFrame) -> list[str]:
    """For a file that gives each alloy as text, such as `Al0.5CoCrFeNi`, and has no element columns."""
    amounts = layout.composition.amounts
    unit = next(iter(amounts.values())).unit
    return [
        " ".join(f"{amounts[name].elements[0]}{exact(value)}" for name, value in row.items() if value > 0)
        + f" ({unit})"
        for row in tests[list(amounts)].to_dict("records")
    ]
