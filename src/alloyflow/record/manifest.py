"""`run.json`, which is written last: a folder is a finished run only if it has one."""

import json
import platform
from contextlib import suppress
from datetime import datetime
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from pydantic import Field

from alloyflow.errors import UserError
from alloyflow.schema import Note, Spec

FORMAT = 1
MANIFEST = "run.json"

_LIBRARIES = (
    "alloyflow", "numpy", "scipy", "pandas", "scikit-learn", "xgboost", "xgboost-cpu",
    "lightgbm", "gplearn", "torch", "optuna", "pymoo", "skops", "mlflow",
)  # fmt: skip


class Manifest(Spec):
    format: int = FORMAT
    name: str
    finished: datetime
    data: str
    """The table's label: `user`, `paper`, `public`, `stand_in` or `simulated`."""
    table_sha256: str
    seed: int
    versions: dict[str, str]
    run_id: str | None = None
    """None where MLflow could not be reached."""
    child_ids: tuple[str, ...] = ()
    swept: dict[str, str] = Field(default_factory=dict)
    notes: tuple[Note, ...] = ()


def write_manifest(manifest: Manifest, folder: Path) -> None:
    draft = folder / f".{MANIFEST}"
    draft.write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
    draft.replace(folder / MANIFEST)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        content = json.loads(path.read_bytes())
        written_in = content["format"]
        if written_in <= FORMAT:
            return Manifest.model_validate(content)
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is damaged, or is not the record of an alloyflow run.") from error
    raise UserError(
        f"{folder} is a run of format {written_in}, and this alloyflow reads up to {FORMAT}. Upgrade alloyflow."
    )


@cache
def library_versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    return versions
