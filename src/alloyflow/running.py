"""One study from its settings to its record: read, check, fit, save, report."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from alloyflow.compute.cache import CACHE_FOLDER
from alloyflow.compute.pool import Compute, open_compute, start_early
from alloyflow.compute.progress import Progress
from alloyflow.errors import UserError
from alloyflow.learn.spec import EstimatorSpec
from alloyflow.schema import Note
from alloyflow.settings import StudySpec

# The stages are imported inside the functions, once the workers are loading them too.
if TYPE_CHECKING:
    import pandas as pd

    from alloyflow.record.sweep import SweepJob
    from alloyflow.result import Result
    from alloyflow.tables.dataset import Dataset

_PRELOAD = ("alloyflow.study",)


def run_alone(
    spec: StudySpec,
    *,
    frame: "pd.DataFrame | None" = None,
    dataset: "Dataset | None" = None,
    progress: Progress | None = None,
    tell: Callable[[Sequence[Note]], None] = lambda notes: None,
) -> "Result":
    """`frame` stands in for the file, and `dataset` for reading at all. `tell` hears the notes."""
    warm_up([spec])
    dataset = dataset or read_dataset(spec, frame)
    tell(dataset.notes)
    from alloyflow.study import check_study

    check_study(spec, dataset)
    with compute_for([spec], progress) as compute:
        result = run_recorded(spec, dataset, compute)
    tell([*(note for note in result.notes if note not in dataset.notes), *compute.notes])
    return result


def read_dataset(spec: StudySpec, frame: "pd.DataFrame | None" = None) -> "Dataset":
    from alloyflow.tables.dataset import load_dataset

    return load_dataset(spec.dataset, frame=frame, fold_column=spec.validation.column)


def run_recorded(
    spec: StudySpec, dataset: "Dataset", compute: Compute, job: "SweepJob | None" = None
) -> "Result":
    from alloyflow.record.recording import recording
    from alloyflow.study import run_study

    with recording(spec, dataset, job) as run:
        result = run.save(run_study(spec, dataset, compute))
        if spec.report:
            from alloyflow.report.page import write_report

            write_report(result, run.folder, compute)
    return result


def raise_if_no_design(result: "Result") -> None:
    if result.design and result.design.failure:
        raise UserError(f"{result.design.failure}\nThe models are saved in {result.folder}.")


def warm_up(specs: Sequence[StudySpec]) -> None:
    start_early(specs[0].compute, preload=_PRELOAD, modules=_named_modules(specs))


def compute_for(
    specs: Sequence[StudySpec], progress: Progress | None = None
) -> AbstractContextManager[Compute]:
    """Workers for studies that agree on `compute` and `cache`."""
    return open_compute(
        specs[0].compute,
        cache=CACHE_FOLDER if specs[0].cache else None,
        progress=progress,
        preload=_PRELOAD,
        modules=_named_modules(specs),
    )


def _named_modules(specs: Sequence[StudySpec]) -> set[str]:
    """The modules that estimators and optimizers come from, of which some may be the user's own."""
    paths = [spec.optimizer.plugin for spec in specs]
    for spec in specs:
        paths += _import_paths([spec.imputer, *spec.selectors.values(), *spec.models.values()])
    return {re.split("[.:]", path)[0] for path in paths if path}


def _import_paths(estimators: Iterable[EstimatorSpec]) -> Iterable[str | None]:
    for estimator in estimators:
        yield estimator.estimator
        yield from _import_paths(getattr(estimator, "members", {}).values())
