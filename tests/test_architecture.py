"""Imports point one way, and each heavy library has one home."""

import ast
import re
from pathlib import Path

import pytest

import alloyflow

PACKAGE = Path(alloyflow.__file__).parent
# From the top down.
LAYERS = re.findall(
    r"\w+",
    """__main__ __init__ cli api regressor sweep running config study report record audit result settings paper
    design learn tables chemistry formula formula_parser compute schema errors wording""",
)
HOMES = {"hydra": "config", "omegaconf": "config", "mlflow": "record", "rich": "cli", "matplotlib": "report"}


def imports():
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield layer, node.module
            elif isinstance(node, ast.Import):
                yield from ((layer, alias.name) for alias in node.names)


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
