"""The text of a config file, as settings."""

import re
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import yaml

from alloyflow.errors import UserError

_MOST_VALUES = 100_000


def read_config(path: Path) -> tuple[dict[str, Any], str | None]:
    """A file's settings, and the package that its `# @package` line names."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        settings = parse_yaml(text)
    except (OSError, UnicodeDecodeError, yaml.YAMLError) as error:
        reason = str(error).replace('in "<unicode string>", ', "at ")
        raise UserError(f"{path} cannot be read as YAML: {reason}") from None
    if not isinstance(settings, dict | None):
        raise UserError(f"{path} must hold `key: value` lines.")
    package = re.search(r"^#\s*@package\s+(\S+)", text, re.MULTILINE)
    return settings or {}, package and package[1]


def describe(path: Path) -> str:
    """A file's `description` on one line. Parsing just that entry keeps `alloyflow list` quick."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    entry = re.search(r"^description:.*(\n[ \t].*)*", text, re.MULTILINE)
    try:
        return " ".join(str(parse_yaml(entry[0])["description"] or "").split()) if entry else ""
    except yaml.YAMLError:
        return "(not valid YAML)"


def parse_yaml(text: str) -> Any:
    value = yaml.load(text, _Loader)
    # Aliases can make a few lines stand for billions of values, or for themselves.
    unseen = [value]
    for _ in range(_MOST_VALUES):
        if not unseen:
            return value
        item = unseen.pop()
        unseen.extend(item.values() if isinstance(item, dict) else item if isinstance(item, list) else ())
    raise yaml.YAMLError(f"it holds more than {_MOST_VALUES:,} values")


class _Loader(yaml.SafeLoader):
    """Reads scalars as YAML 1.2 does: `No` is nobelium, `1e3` is a number and `1:30:00` is text."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(None, None, f"'{key.value}' is given twice", key.start_mark)
                seen.add(key.value)
                if key.value != "<<":
                    key.tag = "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+|\.inf)|\.nan",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"^(?:{_pattern})$"), None)
