"""Finding config files: the user's folders first, then the built-in ones."""

import os
import re
from pathlib import Path

from alloyflow.errors import UserError, nearest_choice

GROUPS = (
    "experiment",
    "dataset",
    "imputer",
    "descriptors",
    "selector",
    "model",
    "search",
    "validation",
    "optimizer",
    "compute",
    "budget",
)
# Several options of these groups can take part in a run, each under a key of its own.
LISTED_UNDER = {"model": "models", "selector": "selectors"}
SUFFIXES = (".yaml", ".yml")

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries conf/ and experiments/ inside the package; a checkout has them at its top.
BUILT_IN = _PACKAGE if (_PACKAGE / "conf").is_dir() else _PACKAGE.parents[1]


def options(group: str) -> dict[str, Path]:
    """The group's files by name. Where names clash, the user's file wins."""
    found: dict[str, Path] = {}
    for root in (BUILT_IN, Path.cwd()):
        folders = [root / "conf" / group] + [root / "experiments"] * (group == "experiment")
        for path in (path for folder in folders if folder.is_dir() for path in folder.iterdir()):
            if path.suffix in SUFFIXES:
                found[path.stem] = path
    return dict(sorted(found.items()))


def find_option(group: str, name: str) -> Path:
    """An option's file. An experiment may also be given by its path."""
    known = options(group)
    if name in known:
        return known[name]
    if group == "experiment":
        for path in (Path(name + suffix).expanduser() for suffix in ("", *SUFFIXES)):
            if path.suffix in SUFFIXES and path.is_file():
                return path.resolve()
    if (stem := re.sub(r"\.ya?ml$", "", name)) in known:
        return known[stem]
    if group == "dataset" and os.path.isfile(name):  # noqa: PTH113 - never raises
        raise UserError(f"dataset takes a catalogue name. For a file, write dataset.path={name}")
    raise UserError(f"There is no {group} '{name}'. {nearest_choice(name, known)}")


def root_file() -> Path:
    own = Path("conf/config.yaml").resolve()
    return own if own.is_file() else BUILT_IN / "conf/config.yaml"


def is_built_in(path: Path) -> bool:
    return path.is_relative_to(BUILT_IN / "conf") or path.is_relative_to(BUILT_IN / "experiments")
