"""The connection to MLflow: making the store, following it when it moves, and closing killed runs."""

import logging
import os
import re
import sqlite3
import tempfile
import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from filelock import FileLock, Timeout

from alloyflow.record.find import ARTIFACTS, STORE
from alloyflow.record.secrets import without_secrets

# MLflow reads these when it is imported.
ENVIRONMENT = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
}
_DEFAULTS = {
    # Left alone, the client knocks on a dead server for four minutes.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2",
    "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1",
    # No connection is kept open, so a notebook can delete or move the store between runs.
    "MLFLOW_SQLALCHEMYSTORE_POOLCLASS": "NullPool",
}
_OURS = "alloyflow.artifacts_beside_database"
_PATH_COLUMNS = {
    "experiments": "artifact_location",
    "runs": "artifact_uri",
    "logged_models": "artifact_location",
    "model_versions": "storage_location",
}

# Importing MLflow sets these off. That happens in a thread of its own, where a filter would not hold: another
# thread's `catch_warnings` may undo it at any time.
warnings.filterwarnings("ignore", message=r"(?s).*Any type hint is inferred|SOCKS support in urllib3")


class TrackingError(Exception):
    """MLflow refused or could not be reached. The message holds no secret."""


@cache
def import_mlflow() -> Any:
    os.environ.update(_DEFAULTS | dict(os.environ) | ENVIRONMENT)
    import mlflow
    import mlflow.pyfunc

    for name in ("mlflow", "alembic", "urllib3.connectionpool"):
        logging.getLogger(name).setLevel(logging.ERROR)
    return mlflow


@contextmanager
def tracking_errors() -> Iterator[None]:
    """MLflow's errors quote the address, password and all, so they are replaced and not chained."""
    mlflow = import_mlflow()
    from sqlalchemy.exc import SQLAlchemyError

    try:
        yield
    except (mlflow.MlflowException, SQLAlchemyError, sqlite3.Error, OSError, ImportError) as error:
        raise TrackingError(without_secrets(_root_cause(error))) from None


def _root_cause(error: BaseException) -> str:
    """Such as `Connection refused`, which the client wraps in four layers of text."""
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, OSError) and cause.strerror:
            return f"{cause.strerror}{f': {cause.filename}' if cause.filename else ''}"
        cause = cause.__cause__ or cause.__context__
    return " ".join(str(error).split())[:500]


@dataclass(frozen=True, repr=False)
class Store:
    uri: str
    database: Path | None
    """The file, for SQLite."""
    folder: Path
    """For locks, and for artifacts unless a server takes them."""

    @classmethod
    def at(cls, uri: str | None) -> Self:
        """`uri` names a server, a database, or a folder to hold an SQLite store."""
        uri = uri or str(STORE)
        if uri.startswith("sqlite:///"):
            database = Path(unquote(uri.removeprefix("sqlite:///")))
        elif uri.startswith("file:"):
            database = Path(url2pathname(urlsplit(uri).path)) / "mlflow.db"
        elif "://" in uri or uri == "databricks":
            return cls(uri, None, STORE.absolute())
        else:
            database = Path(uri) / "mlflow.db"
        database = database.expanduser().resolve()
        return cls(_sqlite_uri(database), database, database.parent)

    def __str__(self) -> str:
        return str(self.database or without_secrets(self.uri))

    def connect(self) -> Any:
        """A client, with the store made or mended first."""
        mlflow = import_mlflow()
        # Python keeps undecodable bytes as surrogates. MLflow would replace them, and write to another folder.
        if self.database and re.search("[\udc80-\udcff]", str(self.folder)):
            raise TrackingError("its path holds bytes that are no text in this system's encoding")
        with self._alone():
            if self.database and not self.database.exists():
                draft = self.database.with_suffix(".draft")
                draft.write_bytes(_blank_database())
                draft.replace(self.database)
            client = mlflow.MlflowClient(self.uri)
            self._follow_move()
            self._close_killed_runs(client)
        return client

    def experiment_id(self, client: Any, name: str) -> str:
        with self._alone():
            experiment = client.get_experiment_by_name(name)
            if experiment is None:
                experiment = self._create_experiment(client, name)
            if experiment.lifecycle_stage == "deleted":
                raise TrackingError(
                    f"the experiment '{name}' was deleted and still holds its name. Set tracking.experiment, or "
                    f"run `mlflow experiments restore -x {experiment.experiment_id}`"
                )
            return str(experiment.experiment_id)

    def mark_running(self, run_id: str) -> FileLock:
        """A lock that the system lets go when this process dies, which is how a killed run is known."""
        with self._alone():
            lock = FileLock(f"{self._mark(run_id)}.lock", thread_local=False)
            lock.acquire()
            self._mark(run_id).touch()
        return lock

    def mark_ended(self, run_id: str, lock: FileLock) -> None:
        self._mark(run_id).unlink(missing_ok=True)
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)

    @property
    def _running(self) -> Path:
        return self.folder / ".running"

    def _mark(self, run_id: str) -> Path:
        """One project may use several stores, so the name says which the run went to."""
        store = self.database.name if self.database else without_secrets(self.uri)
        return self._running / f"{zlib.crc32(store.encode()):x}.{run_id}"

    def _alone(self) -> FileLock:
        self._running.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / ".store.lock")

    def _create_experiment(self, client: Any, name: str) -> Any:
        tags = {"mlflow.experimentKind": "custom_model_development"}
        location = None
        if urlsplit(self.uri).scheme not in ("http", "https", "databricks", ""):
            location = (self.folder / ARTIFACTS).as_uri()
            tags[_OURS] = "true"
        try:
            return client.get_experiment(client.create_experiment(name, location, tags))
        except import_mlflow().MlflowException as error:
            # On a server, another machine may have been quicker.
            if error.error_code != "RESOURCE_ALREADY_EXISTS":
                raise
            return client.get_experiment_by_name(name)

    def _follow_move(self) -> None:
        """MLflow stores absolute paths, and shows no artifacts once the project folder has moved."""
        if self.database is None:
            return
        new = (self.folder / ARTIFACTS).as_uri()
        with closing(sqlite3.connect(self.database, timeout=60)) as database, database:
            stale = database.execute(
                "SELECT DISTINCT artifact_location FROM experiments JOIN experiment_tags USING (experiment_id) "
                "WHERE key = ? AND artifact_location != ?",
                (_OURS, new),
            ).fetchall()
            for (old,) in stale:
                for table, column in _PATH_COLUMNS.items():
                    database.execute(
                        f"UPDATE {table} SET {column} = :new || substr({column}, length(:old) + 1) "
                        f"WHERE substr({column} || '/', 1, length(:old) + 1) = :old || '/'",
                        {"old": old, "new": new},
                    )

    def _close_killed_runs(self, client: Any) -> None:
        for mark in self._running.glob(self._mark("?" * 32).name):
            run_id, lock = mark.suffix.removeprefix("."), FileLock(f"{mark}.lock", thread_local=False)
            with suppress(Timeout), lock.acquire(blocking=False):
                try:
                    end_with_children(client, client.get_run(run_id), "KILLED")
                except import_mlflow().MlflowException as error:
                    # A run that has since been deleted needs no closing. A server that is down is asked again.
                    if error.error_code == "INTERNAL_ERROR":
                        raise
                self.mark_ended(run_id, lock)


def end_with_children(client: Any, run: Any, status: str) -> None:
    """Ends whichever of a run and its children is still shown as running."""
    running = f"tags.mlflow.parentRunId = '{run.info.run_id}' and attributes.status = 'RUNNING'"
    for one in (*client.search_runs([run.info.experiment_id], running), run):
        if one.info.status == "RUNNING":
            client.set_terminated(one.info.run_id, status)


def _sqlite_uri(database: Path) -> str:
    """Only these two signs mean anything in the address, and not every file name can be escaped as UTF-8."""
    return "sqlite:///" + database.as_posix().replace("%", "%25").replace("?", "%3F")


@cache
def _blank_database() -> bytes:
    """Made aside and moved in whole, because a store whose creation was cut short never opens again."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder) / "mlflow.db"
        import_mlflow().MlflowClient(_sqlite_uri(path))
        return path.read_bytes()
