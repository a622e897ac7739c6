"""Which files make up a config, and in what order: Hydra's defaults lists."""

import warnings
from pathlib import Path
from typing import Any

from hydra._internal.config_repository import ConfigRepository
from hydra._internal.defaults_list import create_defaults_list
from hydra.core.override_parser.types import Override, OverrideType, ValueType
from hydra.errors import HydraException, MissingConfigException
from hydra.plugins.config_source import ConfigResult
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from alloyflow.config.files import GROUPS, LISTED_UNDER, find_option, is_built_in, options, root_file
from alloyflow.config.interpolation import refuse_resolvers
from alloyflow.config.layers import Author, Layer, nested
from alloyflow.config.reading import read_config
from alloyflow.errors import UserError, nearest_choice

_ROOT = "config"
_GIVEN_EXPERIMENT = "_given"  # a path may hold dots and slashes, which mean something else to Hydra


class Repository(ConfigRepository):
    """The config files as Hydra sees them. Each is read once, however many jobs a sweep has."""

    def __init__(self) -> None:
        self.sources = []
        self._experiment = Path()
        self._paths: dict[str, Path] = {}
        self._files: dict[Path, tuple[dict[str, Any], Any, str | None]] = {}
        self._composed: dict[Any, list[tuple[str, Layer]]] = {}

    def study(self, choices: dict[str, str]) -> list[tuple[str, Layer]]:
        """The layers for these options, in order, each with its name in Hydra, such as `model/svr`."""
        identity = tuple(choices.items())
        if identity not in self._composed:
            if "experiment" in choices:
                self._experiment = find_option("experiment", choices["experiment"])
                choices = choices | {"experiment": _GIVEN_EXPERIMENT}
            self._composed[identity] = self._layers(_ROOT, choices)
        return self._composed[identity]

    def option(self, group: str, name: str) -> list[Layer]:
        if (group, name) not in self._composed:
            self._composed[group, name] = self._layers(f"{group}/{name}", {})
        return [layer for _, layer in self._composed[group, name]]

    def _layers(self, root: str, choices: dict[str, str]) -> list[tuple[str, Layer]]:
        overrides = [
            Override(OverrideType.CHANGE, group, ValueType.ELEMENT, name, input_line=f"{group}={name}")
            for group, name in choices.items()
        ]
        try:
            with warnings.catch_warnings(action="ignore"):  # advice on moving from older versions of Hydra
                found = create_defaults_list(self, root, overrides, prepend_hydra=False, skip_missing=False)
        except UserError:
            raise
        except MissingConfigException as error:
            self._path(str(error.missing_cfg_file))  # says which names there are
            raise
        except (HydraException, OmegaConfBaseException, ValueError) as error:
            message = str(error).replace(f"experiment/{_GIVEN_EXPERIMENT}", str(self._experiment))
            raise UserError(f"A `defaults` list cannot be followed. {message}") from None
        except RecursionError:
            raise UserError("A config file lists itself under `defaults`, maybe by way of another.") from None
        return [
            (str(one.config_path), self._layer(str(one.config_path), one.package)) for one in found.defaults
        ]

    def _layer(self, name: str, package: str | None) -> Layer:
        path = self._path(name)
        settings = nested(tuple(package.split(".")) if package else (), self._read(name)[0])
        return Layer(settings, Author.BUILT_IN if is_built_in(path) else Author.USER_FILE, str(path))

    def _path(self, name: str) -> Path:
        group, _, option = name.partition("/")
        if name == _ROOT:
            return root_file()
        if option == _GIVEN_EXPERIMENT:
            return self._experiment
        if not self.group_exists(group):
            raise UserError(f"A `defaults` list names the group '{group}'. {nearest_choice(group, GROUPS)}")
        if name not in self._paths:
            self._paths[name] = find_option(group, option)
        return self._paths[name]

    def _read(self, name: str) -> tuple[dict[str, Any], Any, str | None]:
        """A file's settings, defaults list and package."""
        path, group = self._path(name), name.partition("/")[0]
        if path not in self._files:
            settings, package = read_config(path)
            refuse_resolvers(settings, str(path))
            defaults = settings.pop("defaults", None) or []
            if not isinstance(defaults, list):
                raise UserError(f"In {path}, `defaults` must be a list, such as `- override /model: svr`.")
            _check_overridden_groups(defaults, path)
            if group == "experiment":
                package = "_global_"
                settings.pop("format", None)  # so that a run's own config.yaml will serve
                defaults = defaults + _take_choices(settings)
            elif group == "imputer":
                settings.setdefault("name", path.stem)
            elif group in LISTED_UNDER:
                package = f"{LISTED_UNDER[group]}.{path.stem}"
            self._files[path] = (
                settings,
                self._create_defaults_list(name, OmegaConf.create(defaults)),
                package,
            )
        return self._files[path]

    # What Hydra asks of a repository.

    def load_config(self, config_path: str) -> ConfigResult | None:
        if not self.config_exists(config_path):
            return None
        _, defaults, package = self._read(config_path)
        return ConfigResult("alloyflow", config_path, OmegaConf.create(), {"package": package}, defaults)

    def group_exists(self, config_path: str) -> bool:
        return config_path in GROUPS or bool(options(config_path))

    def config_exists(self, config_path: str) -> bool:
        try:
            return self._path(config_path).is_file()
        except UserError:
            return False

    def get_group_options(self, group_name: str, results_filter: Any = None) -> list[str]:
        return list(options(group_name))


def _check_overridden_groups(defaults: list[Any], path: Path) -> None:
    for key in (key for entry in defaults if isinstance(entry, dict) for key in entry):
        group = key.removeprefix("override /")
        if group != key and group.isidentifier() and not options(group):
            raise UserError(f"In {path}: there is no group '{group}'. {nearest_choice(group, GROUPS)}")


def _take_choices(settings: dict[str, Any]) -> list[dict[str, str]]:
    """In an experiment, `search: bayes` is short for `override /search: bayes` under `defaults`."""
    groups = [group for group in GROUPS if group not in ("experiment", *LISTED_UNDER)]
    chosen = [group for group in groups if isinstance(settings.get(group), str)]
    return [{f"override /{group}": settings.pop(group)} for group in chosen]
