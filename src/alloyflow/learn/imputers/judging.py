"""How well each imputer would fill this table's blanks."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from alloyflow.compute.pool import Compute
from alloyflow.learn.imputers.recovery import candidates, hide_and_recover
from alloyflow.learn.outcome import Recovery
from alloyflow.learn.spec import LearnSpec
from alloyflow.tables.dataset import Dataset
from alloyflow.tables.layout import Layout

EVERY_CELL = 10
_A_SAMPLE = 2


def judge_imputers(spec: LearnSpec, dataset: Dataset, compute: Compute) -> Recovery | None:
    """For the report alone: no model reads this. None where no numeric input has a blank."""
    numbers = dataset.frame[list(dataset.inputs)].select_dtypes("number").dropna(axis=1, how="all")
    if not numbers.isna().any(axis=None) or numbers.shape[1] < 2:
        return None
    # Someone who fills by a constant needs only a hint of what the others would gain.
    by_constant = spec.imputer.name in ("none", "mean", "median")
    names = ["median", "knn", "mice_ridge"] if by_constant else list(candidates())
    rounds = _A_SAMPLE if by_constant else EVERY_CELL
    with compute.stage("Judging imputers", len(names)):
        return recover(numbers, dataset.layout, names, dataset.alloy.to_numpy(), rounds, spec.seed, compute)


def recover(
    frame: pd.DataFrame,
    layout: Layout,
    imputers: Sequence[str],
    alloy: np.ndarray | None,
    rounds: int,
    seed: int,
    compute: Compute,
) -> Recovery:
    non_negative = [not layout.find(name).signed for name in frame]
    parts = compute.map(_recover, [(frame, name, non_negative, alloy, rounds, seed) for name in imputers])
    cells = pd.concat([part.cells for part in parts], ignore_index=True)
    return Recovery(cells, pd.concat([part.scores for part in parts], ignore_index=True))


def _recover(
    frame: pd.DataFrame, name: str, non_negative: list[bool], alloy: np.ndarray | None, rounds: int, seed: int
) -> Recovery:
    return hide_and_recover(
        frame, {name: candidates(non_negative, frame.shape[1])[name]}, groups=alloy, rounds=rounds, seed=seed
    )
