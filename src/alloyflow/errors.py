"""The one error that means "the user can fix this"."""

import difflib
from collections.abc import Iterable

from alloyflow.wording import some

_MOST_CHOICES_SHOWN = 20


class UserError(ValueError):
    """A mistake in the config, the table or the goals. The message names the cause and the way out."""


def nearest_choice(name: str, choices: Iterable[str]) -> str:
    """A sentence that offers the closest valid name, or lists the names when none is close."""
    options = list(choices)
    by_lower_case = {option.lower(): option for option in options}
    close = difflib.get_close_matches(name.lower(), by_lower_case, n=1)
    if close:
        return f"Did you mean '{by_lower_case[close[0]]}'?"
    return f"The choices are: {some(options, _MOST_CHOICES_SHOWN) or 'none'}."
