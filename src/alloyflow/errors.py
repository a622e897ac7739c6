"""The one error that means "the user can fix this"."""

import difflib
import sys
from collections.abc import Iterable

from alloyflow.wording import some

_MOST_CHOICES_SHOWN = 20


class UserError(ValueError):
    """A mistake in the config, the table or the goals. The message names the cause and the way out."""


def needs_extra(what: str, extra: str) -> UserError:
    """The commands name this very Python, so they work however alloyflow was installed."""
    from importlib.metadata import requires

    lines = [line for line in requires("alloyflow") or () if f"extra == '{extra}'" in line]
    packages = " ".join(f'"{line.partition(";")[0]}"' for line in lines)
    return UserError(
        f"{what} needs the extra '{extra}'. Add it with either of:\n"
        f'  pip --python "{sys.executable}" install {packages}\n'
        f'  uv pip install --python "{sys.executable}" {packages}'
    )


def nearest_choice(name: str, choices: Iterable[str]) -> str:
    """A sentence that offers the closest valid name, or lists the names when none is close."""
    options = list(choices)
    by_lower_case = {option.lower(): option for option in options}
    close = difflib.get_close_matches(name.lower(), by_lower_case, n=1)
    if close:
        return f"Did you mean '{by_lower_case[close[0]]}'?"
    return f"The choices are: {some(options, _MOST_CHOICES_SHOWN) or 'none'}."
