"""A budget shrinks a study, but never a value that the user set."""

from pydantic import Field

from alloyflow.config.keys import Key, default_at
from alloyflow.config.layers import Settings
from alloyflow.config.lists import estimator_keys
from alloyflow.schema import Spec


class BudgetSpec(Spec):
    description: str = ""
    name: str = "full"
    small_models: bool = Field(False, description="Use each estimator's `quick` parameters.")
    caps: dict[str, int] = Field(default_factory=dict, description="The most for each key; `*` is any name.")


def apply_budget(budget: BudgetSpec, settings: Settings) -> None:
    for pattern, cap in budget.caps.items():
        for key in _matching(settings, tuple(pattern.split("."))):
            if not settings.is_explicit(*key):
                _cap(settings, key, cap)
    for key in estimator_keys(settings):
        estimator = settings.mapping(*key)
        if budget.small_models:
            _use_quick_parameters(settings, key)
        estimator.pop("quick", None)


def _matching(settings: Settings, pattern: Key) -> list[Key]:
    keys: list[Key] = [()]
    for part in pattern:
        keys = [(*key, name) for key in keys for name in (settings.mapping(*key) if part == "*" else [part])]
    return keys


def _cap(settings: Settings, key: Key, cap: int) -> None:
    section = settings.mapping(*key[:-1])
    value = section.get(key[-1], default_at(key))
    # Without a size the objectives decide it, and R-NSGA-III allows only special sizes.
    if key == ("optimizer", "population") and (value is None or section.get("kind") == "rnsga3"):
        return
    if value is None or (isinstance(value, int) and value > cap):
        section[key[-1]] = cap


def _use_quick_parameters(settings: Settings, key: Key) -> None:
    def set_by_user(part: str, name: str) -> bool:
        # A file's `quick` is meant to win over the same file's `params`, whoever wrote it.
        is_later = settings.position(*key, part, name) > settings.position(*key, "quick", name)
        return is_later and settings.is_explicit(*key, part, name)

    for name, value in settings.mapping(*key, "quick").items():
        if not set_by_user("params", name):
            settings.mapping(*key)["params"] = settings.mapping(*key, "params") | {name: value}
        if name in settings.mapping(*key, "space") and not set_by_user("space", name):
            settings.mapping(*key, "space")[name] = None
