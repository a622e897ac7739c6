"""Models and selectors: the groups of which a run can have several, each defined under its own name."""

from collections.abc import Iterator
from typing import Any

from alloyflow.config.files import LISTED_UNDER
from alloyflow.config.keys import Key
from alloyflow.config.layers import Author, Layer, Settings, nested

NAMES_KEY: dict[str, Key] = {"model": ("model",), "selector": ("selector", "chain")}


def as_names(value: Any) -> list[str]:
    items = [] if value is None else value if isinstance(value, list) else [value]
    return list(dict.fromkeys(map(str, items)))


def chosen_in_defaults(group: str, files: list[tuple[str, Layer]]) -> Layer:
    """Lists the options that `defaults` lists chose, leaving out any that were read as part of another."""
    section = LISTED_UNDER[group]
    names = [
        name
        for file, layer in files
        for name in Settings([layer]).mapping(section)
        if file == f"{group}/{name}"
    ]
    return Layer(nested(NAMES_KEY[group], as_names(names)))


def taking_part(settings: Settings, group: str) -> list[str]:
    names = as_names(settings.get(*NAMES_KEY[group]))
    for target in settings.mapping("per_target"):
        names += as_names(settings.get("per_target", target, group))
    return as_names(names)


def drop_unused(settings: Settings) -> dict[Key, str]:
    """Leaves only the definitions that take part. Returns a complaint for each setting that is thus lost."""
    complaints: dict[Key, str] = {}
    for group, section in LISTED_UNDER.items():
        wanted = taking_part(settings, group)
        for name in [name for name in settings.mapping(section) if name not in wanted]:
            del settings.mapping(section)[name]
            # `model=ridge` on top of a file that tunes svr is no mistake.
            if settings.is_explicit(section, name) and settings.author(section, name) >= settings.author(
                *NAMES_KEY[group]
            ):
                complaints[section, name] = (
                    f"{section}.{name} is set, but this run has no {group} '{name}', only "
                    f"{', '.join(wanted) or 'none'}. Choose it with {group}={name}."
                )
    if settings.author("model") == Author.OVERRIDE > settings.author("search", "models"):
        tuned = [
            name for name in as_names(settings.get("search", "models")) if name in settings.mapping("models")
        ]
        settings.mapping("search")["models"] = tuned or None
    return complaints


def estimator_keys(settings: Settings) -> Iterator[Key]:
    """Where the imputer, the selectors, the models and their members are set."""
    keys: list[Key] = [("imputer",)]
    keys += [(group, name) for group in ("selectors", "models") for name in settings.mapping(group)]
    while keys:
        key = keys.pop()
        keys += [(*key, "members", name) for name in settings.mapping(*key, "members")]
        yield key


def hold_given_parameters(settings: Settings) -> None:
    """A search must not vary what the user has set, unless they gave its range as well."""
    for key in estimator_keys(settings):
        space = settings.mapping(*key, "space")
        for name in space.keys() & settings.mapping(*key, "params").keys():
            if settings.author(*key, "params", name) > settings.author(*key, "space", name):
                space[name] = None
