"""Claiming an output folder, so that no run overwrites, or mixes with, anything else."""

import errno
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from alloyflow.errors import UserError
from alloyflow.wording import some

OUTPUTS = Path("outputs")
UNFINISHED = ".unfinished"
"""Marks a folder as ours until all is written and logged. After a failure it holds the reason."""
_LOCK = ".lock"


def file_name(text: str) -> str:
    """A short name that every file system takes."""
    return re.sub(r"[^\w=.+-]+", "_", text)[:60].strip("_.") or "run"


def output_folder(output: str | None, name: str) -> Path:
    """The user's choice, or else an empty folder under `outputs/` that no other command can have been given."""
    if output:
        return Path(output).expanduser()
    OUTPUTS.mkdir(exist_ok=True)
    stem = f"{datetime.now():%Y-%m-%d_%H%M%S}_{file_name(name)}"
    for number in count(1):
        folder = OUTPUTS / (stem if number == 1 else f"{stem}_{number}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder


@contextmanager
def claimed(folder: Path, may_reuse: Callable[[Path], bool]) -> Iterator[None]:
    """Holds the folder against other commands. It stays marked as unfinished unless the block ends well.

    A folder that is not empty is refused, unless `may_reuse` knows it as what the same command left.
    """
    _refuse_occupied(folder, may_reuse)
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise UserError(f"Another command is writing to {folder}. Give this one another `output`.") from None
    try:
        # Another command may have come and gone since the first look.
        _refuse_occupied(folder, may_reuse)
        (folder / UNFINISHED).write_bytes(b"")
        yield
        (folder / UNFINISHED).unlink()
    finally:
        lock.release()
    (folder / _LOCK).unlink(missing_ok=True)


@contextmanager
def disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        place = f" at {error.filename}" if error.filename else ""
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise UserError(
                f"There is no room to write the run{place}: {error.strerror}. Free some space or change "
                "`output`, then repeat the command. The fits that reached the cache are not made again."
            ) from error
        if error.errno in (errno.EACCES, errno.EROFS, errno.ENOTDIR, errno.EEXIST, errno.ENAMETOOLONG):
            raise UserError(
                f"The run cannot be written{place}: {error.strerror}. Change `output`."
            ) from error
        raise


def contents(folder: Path) -> list[Path]:
    """What a folder holds, apart from the marks of a claim."""
    return sorted(path for path in folder.iterdir() if path.name not in (UNFINISHED, _LOCK))


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _refuse_occupied(folder: Path, may_reuse: Callable[[Path], bool]) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise UserError(f"output names the file {folder}. Name a new or empty folder.")
    held = [path.name for path in contents(folder)]
    if held and not may_reuse(folder):
        shown = some(held, 3)
        raise UserError(
            f"The output folder {folder} already holds {shown}, and alloyflow overwrites nothing. "
            "Name a new or empty folder, or leave `output` out."
        )
