"""From what a user calls a run to its folder. Only files are read, so it is quick and needs no server."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path

from alloyflow.errors import UserError, nearest_choice
from alloyflow.record.folder import OUTPUTS, UNFINISHED
from alloyflow.record.manifest import MANIFEST, Manifest, read_manifest
from alloyflow.wording import some

STORE = Path("mlruns")
ARTIFACTS = "artifacts"
_ELSEWHERE = STORE / "folders.jsonl"


def find_run(name: str | PathLike[str]) -> Path:
    """The folder of a finished run, named by its folder, `latest`, or its MLflow id or the start of that."""
    name = str(name)
    if name != "latest":
        for folder in (Path(name), OUTPUTS / name):
            if name and folder.is_dir():
                return require_finished(folder)
    runs = _finished_runs()
    if not runs:
        raise UserError(
            f"There is no run '{name}': no run has finished in {Path.cwd()}. Name a run's folder."
        )
    if name == "latest":
        return runs[-1][0]
    start = name.lower()
    matches = [run for run in runs if (run[1].run_id or "").startswith(start)]
    matches = matches or [run for run in runs if any(child.startswith(start) for child in run[1].child_ids)]
    if len(matches) > 1:
        ids = some(str(manifest.run_id)[:12] for _, manifest in matches)
        raise UserError(f"'{name}' is the start of {len(matches)} runs' ids ({ids}). Give more of the id.")
    if not matches:
        choice = nearest_choice(name, ["latest", *(str(folder) for folder, _ in reversed(runs))])
        raise UserError(
            f"There is no run '{name}': it is neither a folder nor the id of a run here. {choice}"
        )
    return matches[0][0]


def find_runs(names: Sequence[str | PathLike[str]]) -> list[Path]:
    """As `find_run`, and a sweep's folder stands for its runs. No names stand for every run."""
    if not names:
        if runs := _finished_runs():
            return [folder for folder, _ in runs]
        raise UserError(f"No run has finished in {Path.cwd()}. Start one with `alloyflow run`.")
    folders = [folder for name in names for folder in _runs_in(Path(name)) or [find_run(name)]]
    return list({folder.resolve(): folder for folder in folders}.values())


def require_finished(folder: Path) -> Path:
    if (folder / MANIFEST).exists():
        return folder
    if inside := _runs_in(folder):
        raise UserError(f"{folder} holds {len(inside)} runs. Name one of them, such as {inside[0]}.")
    if (folder / UNFINISHED).exists():
        reason = (folder / UNFINISHED).read_text(encoding="utf-8").strip()
        state = f"It failed: {reason}" if reason else "It is still going, or was killed."
        raise UserError(f"The run in {folder} has not finished. {state} The same command takes it up again.")
    raise UserError(f"{folder} is not a run's folder: it has no {MANIFEST}.")


def remember(folder: Path) -> None:
    """Lists a folder outside `outputs/`, so that `latest` and its id find it."""
    folder, here = folder.resolve(), Path.cwd().resolve()
    if OUTPUTS.resolve() in folder.parents[:2]:
        return
    STORE.mkdir(exist_ok=True)
    with _ELSEWHERE.open("a", encoding="utf-8") as listing:
        path = folder.relative_to(here) if folder.is_relative_to(here) else folder
        listing.write(json.dumps(path.as_posix()) + "\n")


def _runs_in(folder: Path) -> list[Path]:
    return (
        [] if (folder / MANIFEST).exists() else sorted(path.parent for path in folder.glob(f"*/{MANIFEST}"))
    )


def _finished_runs() -> list[tuple[Path, Manifest]]:
    """Oldest first. The copy among MLflow's artifacts stands in for a folder that has gone."""
    runs: dict[object, tuple[Path, Manifest]] = {}
    for folder in _likely_folders():
        with suppress(UserError, OSError):
            manifest = read_manifest(folder)
            runs.setdefault(manifest.run_id or manifest.finished, (folder, manifest))
    return sorted(runs.values(), key=lambda run: run[1].finished)


def _likely_folders() -> Iterator[Path]:
    for pattern in (f"*/{MANIFEST}", f"*/*/{MANIFEST}"):
        yield from (path.parent for path in sorted(OUTPUTS.glob(pattern)))
    if _ELSEWHERE.exists():
        for line in _ELSEWHERE.read_text(encoding="utf-8").splitlines():
            with suppress(ValueError):
                yield Path(json.loads(line))
    yield from (path.parent for path in (STORE / ARTIFACTS).glob(f"*/artifacts/{MANIFEST}"))
