"""Recording a study from its start to its end, in its folder and in MLflow."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from alloyflow.errors import UserError
from alloyflow.record.config_file import CONFIG, config_text, read_config, study_key
from alloyflow.record.entries import model_entries, study_entry, study_findings
from alloyflow.record.files import OWN_NAMES, write_tables
from alloyflow.record.find import remember
from alloyflow.record.folder import UNFINISHED, claimed, contents, disk_errors, output_folder, remove
from alloyflow.record.manifest import MANIFEST, Manifest, library_versions, read_manifest, write_manifest
from alloyflow.record.model import MODEL, write_model
from alloyflow.record.pyfunc import write_mlflow_model
from alloyflow.record.secrets import scrubbed, without_secrets
from alloyflow.record.store import Store, TrackingError, tracking_errors
from alloyflow.record.sweep import SweepJob
from alloyflow.record.table import table_hash
from alloyflow.record.tracking import TrackedRun
from alloyflow.result import Result
from alloyflow.schema import Note
from alloyflow.settings import StudySpec, TrackingSpec
from alloyflow.tables.dataset import Dataset


def record_refusal(spec: StudySpec, job: SweepJob, error: Exception) -> None:
    """Shows in MLflow a job that failed before it had a table to study."""
    entry = study_entry(spec, spec.dataset.name or "table", spec.dataset.label, job.sweep, job.swept)
    # The caller reports the job's own error, which matters more than a store that is down as well.
    with suppress(TrackingError), tracking_errors():
        TrackedRun(Store.at(spec.tracking.uri), spec.tracking.experiment, entry).end("FAILED", _reason(error))


@contextmanager
def recording(spec: StudySpec, dataset: Dataset, job: SweepJob | None = None) -> Iterator["Recording"]:
    """Call `save` inside the block, and write the report there too. Leaving it finishes the run."""
    config, sha256 = config_text(spec), table_hash(dataset)

    def may_reuse(folder: Path) -> bool:
        if any(path.name not in OWN_NAMES for path in contents(folder)):
            return False
        cut_short = (folder / UNFINISHED).exists()
        if not (folder / MANIFEST).exists():
            return cut_short
        # Whole results give way only to the same study, and only if its command did not get to its end.
        if not cut_short and job is None:
            return False
        return (
            study_key(read_config(folder)) == study_key(spec) and read_manifest(folder).table_sha256 == sha256
        )

    with disk_errors():
        folder = job.folder if job else output_folder(spec.output, spec.name or dataset.name)
        with claimed(folder, may_reuse), ThreadPoolExecutor(1, "mlflow") as background:
            for path in (folder / MANIFEST, *contents(folder)):
                remove(path)
            (folder / CONFIG).write_text(config, encoding="utf-8")
            run = Recording(spec, dataset, sha256, job, folder.absolute(), background)
            try:
                yield run
                run.finish()
            except BaseException as error:
                run.fail(error)
                raise


class Recording:
    def __init__(
        self,
        spec: StudySpec,
        dataset: Dataset,
        sha256: str,
        job: SweepJob | None,
        folder: Path,
        background: ThreadPoolExecutor,
    ) -> None:
        self.folder = folder
        self._spec, self._dataset, self._sha256 = spec, dataset, sha256
        self._swept = job.swept if job else {}
        self._entry = study_entry(spec, dataset.name, dataset.label, job.sweep if job else None, self._swept)
        self._store = Store.at(spec.tracking.uri)
        self._saved: tuple[Result, tuple[Note, ...]] | None = None
        self._tracked: TrackedRun | None = None
        # Importing MLflow and making a store take seconds, which pass while the models are fitted.
        self._opening = background.submit(self._open)

    def save(self, result: Result) -> Result:
        """Writes the tables and the models. Returns the result with its folder and its MLflow id."""
        write_tables(result, self.folder)
        notes = write_model(result.dataset, result.models, self.folder / MODEL)
        with suppress(TrackingError):
            self._opening.result()
        run_id = self._tracked.run_id if self._tracked else None
        write_mlflow_model(result.dataset, result.models.chosen, run_id, self.folder / MODEL)
        # The result goes on to the report and to notebooks, which people share.
        tracking = TrackingSpec.model_validate(scrubbed(result.spec.tracking.model_dump()))
        spec = result.spec.model_copy(update={"tracking": tracking})
        result = replace(result, spec=spec, folder=self.folder, run_id=run_id)
        self._saved = result, notes
        return result

    def finish(self) -> None:
        if self._saved is None:
            raise RuntimeError("the recording ended without a saved result")
        result, notes = self._saved
        manifest = Manifest(
            name=self._spec.name or self._dataset.name,
            finished=datetime.now(UTC),
            data=self._dataset.label,
            table_sha256=self._sha256,
            seed=self._spec.seed,
            versions=library_versions(),
            run_id=result.run_id,
            swept=self._swept,
            notes=(*result.notes, *notes),
        )
        write_manifest(manifest, self.folder)
        remember(self.folder)
        try:
            self._log(self._opening.result(), result, manifest)
        except TrackingError as error:
            raise UserError(
                f"The run is finished and its results are in {self.folder}, but MLflow at {self._store} did not "
                f"take it: {error}. Mend that or change tracking.uri, then repeat the command: "
                "the fits are in the cache."
            ) from None

    def fail(self, error: BaseException) -> None:
        reason = _reason(error)
        with suppress(OSError):
            (self.folder / UNFINISHED).write_text(reason, encoding="utf-8", errors="replace")
        self._opening.exception()
        if self._tracked is not None:
            try:
                with tracking_errors():
                    self._tracked.end("FAILED" if isinstance(error, Exception) else "KILLED", reason)
            except TrackingError:
                self._tracked.abandon()

    def _open(self) -> TrackedRun:
        table = self._spec.dataset
        source = ", ".join(table.path) or (table.source.url if table.source else self._dataset.name)
        with tracking_errors():
            self._tracked = TrackedRun(self._store, self._spec.tracking.experiment, self._entry)
            self._tracked.log_dataset(self._dataset, self._sha256, source)
        return self._tracked

    def _log(self, tracked: TrackedRun, result: Result, manifest: Manifest) -> None:
        with tracking_errors():
            tracked.log(study_findings(result))
            children = tuple(tracked.log_child(entry) for entry in model_entries(result, self._entry))
            write_manifest(manifest.model_copy(update={"child_ids": children}), self.folder)
            tracked.log_model(self.folder / MODEL, self._dataset.label)
            tracked.log_folder(self.folder)
            tracked.end("FINISHED")


def _reason(error: BaseException) -> str:
    if not isinstance(error, Exception):
        return "It was interrupted."
    return without_secrets(str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}")
