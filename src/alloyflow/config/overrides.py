"""What the user sets on the command line or from Python, and the jobs that a sweep stands for."""

import itertools
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import yaml

from alloyflow.config.files import GROUPS, options
from alloyflow.config.keys import Key, dotted, split_key, takes_only_text, takes_text
from alloyflow.config.values import parse_value, split_outside_brackets
from alloyflow.errors import UserError
from alloyflow.wording import significant

MOST_JOBS = 10_000

_ASSIGNMENT = re.compile(r"(~|\+{0,2})((?:`[^`]*`|[^=])+)(?:=(.*))?", re.DOTALL)
_SWEEP_FUNCTION = re.compile(r"(range|choice|glob|sort|shuffle|interval|tag|int|float|str|bool)\(.*\)")


class _Removed:
    def __repr__(self) -> str:
        return "(removed)"


REMOVED: Any = _Removed()


@dataclass(frozen=True)
class Override:
    key: Key
    value: Any
    swept: bool = False

    @property
    def group(self) -> str | None:
        """The group that this override chooses an option of, if it does."""
        chooses = _is_group(self.key) and not isinstance(self.value, dict)
        return self.key[0] if chooses else None

    @property
    def text(self) -> str:
        """The value as one would type it."""
        if isinstance(self.value, str) or self.value is REMOVED:
            return str(self.value)
        flow = yaml.safe_dump([self.value], default_flow_style=True, allow_unicode=True, width=math.inf)
        return flow.strip()[1:-1]


def parse_override(argument: str) -> Override:
    key, text = _split_assignment(argument)
    if text is None:
        return Override(key, REMOVED)
    several = len(split_outside_brackets(text)) > 1 or _SWEEP_FUNCTION.fullmatch(text)
    if several and (_is_group(key) or not takes_text(key) or text.startswith(("[", "{"))):
        raise UserError(
            f"'{argument}' gives several values. Add -m to run one study for each, "
            f"or write a list: '{dotted(key)}=[{text}]'."
        )
    return Override(key, _parse_value(key, text))


def expand_sweep(arguments: Sequence[str]) -> list[list[Override]]:
    """Each job's overrides, the last argument changing fastest."""
    choices = [_alternatives(argument) for argument in arguments]
    if (count := math.prod(map(len, choices))) > MOST_JOBS:
        raise UserError(
            f"This sweep has {count:,} jobs or more, and the limit is {MOST_JOBS:,}. Split it up."
        )
    return [list(job) for job in itertools.product(*choices)]


def overrides_from(settings: Mapping[str, Any]) -> list[Override]:
    """From Python values, under dotted keys or nested."""
    return [Override(_key(name), _plain(value)) for name, value in settings.items()]


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(name): _plain(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if hasattr(value, "tolist"):  # from NumPy or pandas
        return value.tolist()
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _key(text: str) -> Key:
    return ("experiment",) if text == "experiment" else split_key(text)


def _is_group(key: Key) -> bool:
    return len(key) == 1 and key[0] in GROUPS


def _split_assignment(argument: str) -> tuple[Key, str | None]:
    """The key and the value's text, which is None for `~key`. Hydra's `+` is allowed and never needed."""
    match = _ASSIGNMENT.fullmatch(argument)
    if not match or (match[3] is None and match[1] != "~"):
        key = "experiment" if argument.endswith(".yaml") or argument in options("experiment") else None
        key = key or ("dataset.path" if os.path.isfile(argument) else None)  # noqa: PTH113 - never raises
        hint = f"Did you mean {key}={argument}?" if key else "Put quotes around a setting with spaces in it."
        raise UserError(f"'{argument}' is not of the form key=value. {hint}")
    return _key(match[2].strip()), None if match[1] == "~" else match[3].strip()


def _alternatives(argument: str) -> list[Override]:
    key, text = _split_assignment(argument)
    if text is None:
        return [Override(key, REMOVED)]
    if _SWEEP_FUNCTION.fullmatch(text):
        values = list(itertools.islice(_sweep_values(key, text), MOST_JOBS + 1))
        if not values:
            raise UserError(f"'{argument}' stands for no values, so the sweep has no jobs.")
        return [Override(key, value, swept=True) for value in values]
    pieces = split_outside_brackets(text)
    return [Override(key, _parse_value(key, piece), swept=len(pieces) > 1) for piece in pieces]


def _sweep_values(key: Key, text: str) -> Iterator[Any]:
    from hydra.core.override_parser.overrides_parser import OverridesParser
    from hydra.core.override_parser.types import Glob, Transformer
    from hydra.errors import HydraException

    try:
        (parsed,) = OverridesParser.create().parse_overrides([f"key={text}"])
    except HydraException as error:
        raise UserError(f"{dotted(key)}={text} is no sweep: {str(error).splitlines()[0]}") from None
    sweep = parsed.value()
    if isinstance(sweep, Glob) and _is_group(key):
        return iter(sweep.filter(list(options(key[0]))))
    if isinstance(sweep, Glob) or parsed.is_interval_sweep() or not parsed.is_sweep_override():
        raise UserError(f"{dotted(key)}={text} lists no values. Use a,b,c or range(start,stop,step).")
    return (_swept_value(key, value) for value in parsed.sweep_iterator(Transformer.encode))


def _swept_value(key: Key, value: Any) -> Any:
    if isinstance(value, int | float) and not takes_only_text(key):
        return significant(value) if isinstance(value, float) else value
    return _parse_value(key, str(value))


def _parse_value(key: Key, text: str) -> Any:
    return parse_value(text.strip(), is_name=_is_group(key) or takes_only_text(key))
