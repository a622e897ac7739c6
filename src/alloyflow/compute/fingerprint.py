"""Digests of values and of code, which name tasks, so that a stored result is never stale."""

import hashlib
import importlib.metadata
import importlib.util
import pickle
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from alloyflow.schema import Spec

_NUMERICAL_LIBRARIES = (
    "numpy",
    "scipy",
    "pandas",
    "scikit-learn",
    "lightgbm",
    "xgboost",
    "xgboost-cpu",
    "gplearn",
    "torch",
)


def fingerprint(*values: Any) -> str:
    """A digest that is equal for equal values, in any process and whatever their layout in memory."""
    digest = hashlib.sha256()
    _ContentPickler(SimpleNamespace(write=digest.update)).dump(values)
    return digest.hexdigest()


class _ContentPickler(pickle.Pickler):
    """Writes equal values as equal bytes. The output is only ever hashed."""

    def __init__(self, sink: Any) -> None:
        super().__init__(sink, protocol=5)
        # Without the memo, the bytes do not depend on which equal objects happen to be the same object.
        self.fast = True

    def reducer_override(self, value: Any) -> Any:
        content = NotImplemented if isinstance(value, type) else _content(value)
        return content if content is NotImplemented else (tuple, (type(value).__qualname__, content))


def _content(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        if value.dtype.hasobject:
            return value.shape, value.tolist()
        return str(value.dtype), value.shape, value.tobytes()
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame):
        return _labels(value.index), [
            (name, str(cells.dtype), cells.to_numpy()) for name, cells in value.items()
        ]
    if pandas and isinstance(value, pandas.Series):
        return _labels(value.index), value.name, str(value.dtype), value.to_numpy()
    if pandas and isinstance(value, pandas.Index):
        return _labels(value)
    if isinstance(getattr(value, "fingerprint", None), str):
        return value.fingerprint
    return value.model_dump_json() if isinstance(value, Spec) else NotImplemented


def _labels(index: Any) -> Any:
    return list(index.names), index.to_numpy()


def environment_key(modules: Iterable[str] = ()) -> str:
    """A digest of all the code that a task may run: Python, each installed library, alloyflow and `modules`.

    A library is known by its version. Those of `modules` that are not installed as one, such as a user's own
    estimator, are known by their source.
    """
    libraries = sorted({path.name for folder in sys.path for path in Path(folder).glob("*.dist-info")})
    sources = [_source_key(name) for name in sorted(set(modules)) if _has_no_version(name)]
    return hashlib.sha256(repr((sys.version, libraries, own_source_key(), sources)).encode()).hexdigest()


@cache
def own_source_key() -> str:
    return _source_key("alloyflow")


def _has_no_version(module: str) -> bool:
    if module in ("alloyflow", "__main__") or not module.isidentifier():
        return False
    found = importlib.util.find_spec(module)
    return found is not None and not {"site-packages", "dist-packages"} & set(Path(found.origin or "").parts)


def _source_key(module: str) -> str:
    found = importlib.util.find_spec(module)
    assert found
    folders = [Path(folder) for folder in found.submodule_search_locations or ()]
    files = sorted(path for folder in folders for path in folder.rglob("*.py"))
    if not folders and found.has_location and found.origin:
        files = [Path(found.origin)]
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in files)).hexdigest()


@cache
def numerics_versions() -> dict[str, str]:
    """What must be equal on two machines for a fit to give the same numbers on both."""
    versions = {"alloyflow": own_source_key()[:8]}
    for name in _NUMERICAL_LIBRARIES:
        with suppress(importlib.metadata.PackageNotFoundError):
            versions[name] = importlib.metadata.version(name)
    return versions
