"""Values as they are typed on the command line: Hydra's syntax, with less quoting."""

import re
from typing import Any

from alloyflow.config.reading import parse_yaml
from alloyflow.errors import UserError

_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
# The apostrophe in Young's modulus opens no quotation.
_TOKEN = re.compile(rf"(?<!\w)(?:{_QUOTED.pattern}|`[^`]*`)|\\.|.", re.DOTALL)
_ESCAPED = re.compile(r"\\([][(){}:=, ])")
_LITERAL = re.compile(r"true|false|[-+]?[0-9.][0-9.e+-]*", re.IGNORECASE)
_DEEPEST = 20


def parse_value(text: str, *, is_name: bool = False, depth: int = 0) -> Any:
    """With `is_name`, 2024 and true stay text."""
    if _QUOTED.fullmatch(text):
        return text[1:-1]
    # A file may be called `[2024] heats.csv`.
    if text.startswith(("[", "{")) and not (is_name and re.fullmatch(r"\[[^][]*\][^][]+", text)):
        return _parse_collection(text, is_name, depth + 1)
    if text == "null" or (not is_name and _LITERAL.fullmatch(text)):
        return parse_yaml(text)
    return _ESCAPED.sub(r"\1", text) if depth else text.replace("\\,", ",")


def split_outside_brackets(text: str, separator: str = ",") -> list[str]:
    pieces, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token == separator and depth == 0:
            pieces.append("")
        else:
            pieces[-1] += token
    return pieces


def _parse_collection(text: str, is_name: bool, depth: int) -> list[Any] | dict[str, Any]:
    items = [item.strip() for item in split_outside_brackets(text[1:-1]) if item.strip()]
    entries = [split_outside_brackets(item, ":") for item in items]
    if depth <= _DEEPEST and text[0] + text[-1] == "[]":
        return [parse_value(item, is_name=is_name, depth=depth) for item in items]
    if depth <= _DEEPEST and text[0] + text[-1] == "{}" and all(len(entry) > 1 for entry in entries):
        return {
            str(parse_value(name.strip(), is_name=True, depth=depth)): parse_value(
                ":".join(rest).strip(), depth=depth
            )
            for name, *rest in entries
        }
    raise UserError(
        f"'{text}' cannot be read. Write a list as [a,b] and a mapping as {{a: 1}}, "
        "and put the whole setting in quotes so that the shell leaves it alone."
    )
