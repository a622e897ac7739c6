"""The reference in docs/config.md against the schema."""

import re
from pathlib import Path

from pydantic_core import PydanticUndefined

from alloyflow.config.keys import all_keys, default_at, split_key
from alloyflow.config.reading import parse_yaml

REFERENCE = (Path(__file__).parents[2] / "docs/config.md").read_text("utf-8").partition("## Keys")[2]
DOCUMENTED = {
    key: default.strip(" `")
    for keys, default in re.findall(r"^\| (`.*?`) \|(.*?)\|", REFERENCE, re.MULTILINE)
    for key in re.findall(r"`(.*?)`", keys)
}


def test_every_key_is_in_the_reference():
    def is_documented(key):
        return any(key == known or key.startswith(f"{known}.") for known in DOCUMENTED)

    assert [key for key in all_keys() if not is_documented(key) and not key.endswith("description")] == []


def test_every_key_in_the_reference_exists_and_has_that_default():
    def plain(default):
        default = list(default) if isinstance(default, tuple) else default
        return None if default is PydanticUndefined or default in ("", [], {}) else default

    stated = {key: parse_yaml(default) for key, default in DOCUMENTED.items()}
    assert stated == {key: plain(default_at(split_key(key))) for key in DOCUMENTED}
