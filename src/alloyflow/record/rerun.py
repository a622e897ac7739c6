"""Repeating a run from its record alone."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from alloyflow.compute.spec import ComputeSpec
from alloyflow.record.manifest import library_versions
from alloyflow.record.stored import StoredRun
from alloyflow.settings import StudySpec, TrackingSpec
from alloyflow.wording import some

_COMPARED = ("metrics", "predictions", "importance", "trials", "designs", "comparison")
# As a share of a column's largest value.
_ROUNDING = 1e-9


def rerun_spec(stored: StoredRun) -> StudySpec:
    """The run's settings, to be run on `stored.dataset`.

    A record may come from anyone, so the servers that it names are not contacted. Cached fits would match
    by construction, so none is used.
    """
    here = {"output": None, "tracking": TrackingSpec(), "compute": ComputeSpec(), "cache": False}
    return stored.spec.model_copy(update=here)


def differences(old: StoredRun, new: StoredRun) -> tuple[str, ...]:
    """A sentence for each table in which two runs differ by more than rounding. None means that they match."""
    found = []
    for name in _COMPARED:
        before, after = old.table(name), new.table(name)
        if before is None or after is None:
            if before is not after:
                found.append(f"Only the {'new' if before is None else 'old'} run has {name}.csv.")
        elif len(before) != len(after):
            found.append(f"{name}.csv had {len(before)} rows and now has {len(after)}.")
        elif changes := list(_changed_columns(before, after)):
            found.append(f"{name}.csv differs in {some(changes, 4)}.")
    return tuple(found)


def changed_libraries(stored: StoredRun) -> tuple[str, ...]:
    """Such as `scikit-learn 1.9.1 → 1.10.0`: the likely cause of any difference."""
    now = library_versions()
    return tuple(
        f"{library} {version} → {now.get(library, 'not installed')}"
        for library, version in stored.manifest.versions.items()
        if now.get(library) != version
    )


def _changed_columns(before: pd.DataFrame, after: pd.DataFrame) -> Iterator[str]:
    """A column that a later release has added is no change in the results."""
    for name, old in before.items():
        if name not in after:
            yield f"'{name}' (gone)"
            continue
        new = after[name]
        changed = (old != new) & ~(old.isna() & new.isna())
        size = ""
        if changed.any() and pd.api.types.is_float_dtype(old) and pd.api.types.is_float_dtype(new):
            gap = (old - new).abs()
            changed &= ~(gap <= _ROUNDING * old[np.isfinite(old)].abs().max())
            size = f", by up to {gap.max():.3g}" if gap.max() > 0 else ""
        if changed.any():
            yield f"'{name}' ({changed.sum()} of {len(old)} rows{size})"
