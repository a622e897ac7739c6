"""The base of every spec and stored fact.

Modules named `spec` import nothing heavier than this one, so a config error answers at once.
"""

from os import PathLike
from typing import Any

from pydantic import BaseModel, ConfigDict


def as_several(given: Any) -> Any:
    """Where a list is asked for, one name stands for a list of one, and `null` for none."""
    if given is None:
        return ()
    return (given,) if isinstance(given, str | PathLike) else given


class Spec(BaseModel):
    """Plain, frozen data that refuses unknown keys, so a typo is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, ser_json_inf_nan="constants")


class Note(Spec):
    """Something that a stage did or found, in a sentence for the user.

    A warning bears on how far the results can be trusted; other notes say what was done.
    """

    text: str
    warning: bool = False
