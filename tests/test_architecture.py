"""Imports point one way, and each heavy library has one home."""

import ast
import pkgutil
import re
from pathlib import Path

import pytest

import alloyflow

PACKAGE = Path(alloyflow.__file__).parent
PAGE = (Path(__file__).parents[1] / "docs/architecture.md").read_text("utf-8")
# From the top down, as the page lists them.
LAYERS = ["__main__", "__init__"] + [
    name for cell in re.findall(r"^\| (`.*?) \|", PAGE, re.M) for name in re.findall(r"`(\w+)", cell)
]
HOMES = {"hydra": "config", "omegaconf": "config", "mlflow": "record", "rich": "cli", "matplotlib": "report"}


def imports():
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module == "alloyflow":
                yield from ((layer, f"alloyflow.{alias.name}") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield layer, node.module
            elif isinstance(node, ast.Import):
                yield from ((layer, alias.name) for alias in node.names)


def test_the_page_names_every_layer_and_real_functions():
    assert {"__init__"} | {module.name for module in pkgutil.iter_modules(alloyflow.__path__)} == set(LAYERS)
    steps = re.findall(r"^\| [^`].*? \| `([\w.]+)` \|", PAGE, re.M)
    assert steps
    assert all(callable(pkgutil.resolve_name(f"alloyflow.{step}")) for step in steps)


def test_imports_point_down():
    upward = {
        (layer, module)
        for layer, module in imports()
        if module.startswith("alloyflow.") and LAYERS.index(module.split(".")[1]) < LAYERS.index(layer)
    }
    assert not upward


@pytest.mark.parametrize(("library", "home"), HOMES.items())
def test_a_library_is_known_in_one_package(library, home):
    assert {layer for layer, module in imports() if module.split(".")[0] == library} <= {home}
