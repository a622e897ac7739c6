"""The alloy of each row: by a column that names it, by composition, or by equal inputs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from alloyflow.tables.alloys import group_by_composition, group_by_equality
from alloyflow.tables.amounts import in_percent
from alloyflow.tables.layout import Layout
from alloyflow.tables.spec import DatasetSpec
from alloyflow.tables.table import Finding
from alloyflow.wording import count


def group_rows(
    frame: pd.DataFrame, layout: Layout, spec: DatasetSpec, targets: Sequence[str], inputs: Sequence[str]
) -> tuple[pd.Series, list[Finding]]:
    percent = _analysis(frame, layout, targets)
    if percent.columns.empty:
        ids, basis = (
            group_by_equality(frame[list(inputs)]),
            "identical inputs, since the table shows no composition",
        )
    else:
        ids, basis = group_by_composition(percent, spec.same_alloy), "composition (see dataset.same_alloy)"
    findings = []
    if spec.group:
        name = layout.find(spec.group).name
        named = pd.factorize(frame[name])[0]
        findings += _shared_compositions(name, named, ids)
        # A row with no name joins a named row of its composition, if there is one.
        partner = pd.Series(named).where(named >= 0).groupby(ids).transform("first")
        ids = pd.factorize(np.where(named >= 0, named, partner.fillna(pd.Series(-1 - ids))))[0]
        basis = name + (f", or where that is blank by {basis}" if (named < 0).any() else "")
    elif bare := len(percent.columns) and int(percent.isna().all(axis=1).sum()):
        findings.append(Finding(f"{count(bare, 'row')} with no composition at all count as one alloy."))
    summary = Finding(f"{count(len(frame), 'row')} of {count(ids.max() + 1, 'alloy')}, grouped by {basis}.")
    return pd.Series(ids, index=frame.index, name="alloy"), [summary, *findings]


def group_test_rows(
    test: pd.DataFrame,
    frame: pd.DataFrame,
    alloy: pd.Series,
    layout: Layout,
    spec: DatasetSpec,
    targets: Sequence[str],
    inputs: Sequence[str],
) -> pd.Series:
    """A training alloy's id where it is the same alloy, and else a new one. The training ids stay as they are."""
    together = group_rows(pd.concat([frame, test], ignore_index=True), layout, spec, targets, inputs)[
        0
    ].to_numpy()
    trained, tested = (
        together[: len(frame)],
        pd.Series(together[len(frame) :], index=test.index, name="alloy"),
    )
    ids = tested.map(alloy.groupby(trained).first())
    ids[ids.isna()] = alloy.max() + 1 + pd.factorize(tested[ids.isna()])[0]
    return ids.astype(int)


def _analysis(frame: pd.DataFrame, layout: Layout, targets: Sequence[str]) -> pd.DataFrame:
    """The amounts that tell alloys apart. A major element found by difference only sums the others' scatter."""
    composition = layout.composition
    amounts = {name: amount for name, amount in composition.amounts.items() if name not in targets}
    percent = in_percent(frame, amounts)
    base = [
        name
        for name in amounts
        if amounts[name].elements == (composition.balance,) and percent[name].min() > 50
    ]
    return percent.drop(columns=base) if len(amounts) > len(base) else percent


def _shared_compositions(name: str, named: np.ndarray, by_composition: np.ndarray) -> list[Finding]:
    shared = int((pd.Series(named[named >= 0]).groupby(by_composition[named >= 0]).nunique() > 1).sum())
    text = (
        f"{count(shared, 'composition')} under more than one {name} can lie on both sides of a split: "
        f"the score is for a new {name}, not always for a new composition."
    )
    return [Finding(text)] if shared else []
