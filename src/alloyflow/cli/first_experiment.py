"""The text of the commented experiment file that `alloyflow init` writes for a table."""

import math
import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from alloyflow.cli.summary import value_range
from alloyflow.cli.terminal import printable
from alloyflow.errors import UserError
from alloyflow.formula import quote
from alloyflow.tables.spec import DatasetSpec
from alloyflow.tables.survey import ColumnSurvey, Survey
from alloyflow.wording import figure

_MOST_TARGETS = 4
_ALLOYS_FOR_A_SCORE = 10
_SPAN_FOR_A_LOG_SCALE = 1000
_LINE_WIDTH = 108


def likely_targets(survey: Survey) -> tuple[str, ...]:
    """The best-filled measured results, or else the last column of numbers."""
    numbers = [column for column in survey.columns if column.kind == "number" and column.distinct > 1]
    results = [column for column in numbers if column.role == "property"]
    results = results or [column for column in numbers if column.role not in ("label", "composition")][-1:]
    if not results:
        raise UserError("No column looks like a measured result. Name one, as in 'dataset.targets=[YS]'.")
    measured = [
        column for column in results if not re.search(r"(?i)calc|initial|std|\(±\)", column.name)
    ] or results
    fullest = sorted(measured, key=lambda column: column.blanks)[:_MOST_TARGETS]
    chosen = [fullest[0], *(column for column in fullest if column.alloys >= _ALLOYS_FOR_A_SCORE)]
    return tuple(_spelling(column, survey) for column in results if column in chosen)


def _spelling(column: ColumnSurvey, survey: Survey) -> str:
    """The short name, unless another column answers to it."""
    claims = Counter(name for other in survey.columns for name in {other.name, other.short})
    return column.short if claims[column.short] == 1 else column.name


def experiment_text(spec: DatasetSpec, survey: Survey, command: str, is_here: bool) -> str:
    settings = spec.model_dump(mode="json", exclude_defaults=True)
    for key in settings.keys() & {"path", "test"}:
        paths = [path if is_here else Path(path).expanduser().resolve().as_posix() for path in settings[key]]
        settings[key] = paths[0] if len(paths) == 1 else paths
    targets = [column for column in survey.columns if column.use == "target"]
    parts = [
        "# @package _global_",
        _comment(f"{survey.name}: {survey.rows:,} rows of {survey.alloys:,} alloys."),
        f"# Run it with: {printable(command)}".replace("\n", " "),
        "",
        _yaml({"dataset": settings}),
        *_dataset_advice(survey),
        "",
        "# model: [auto, svr, xgboost]   # several compete; `alloyflow list model` shows them all",
        "# search: bayes                 # tunes the models inside each fold",
        "# imputer: mice_ridge           # or knn, mean, auto; median by default",
        "",
        *_scale_advice(targets, survey),
        *_design_advice(targets, survey),
    ]
    return "\n".join(parts) + "\n"


def _dataset_advice(survey: Survey) -> list[str]:
    by_use: dict[str, list[str]] = {}
    for column in survey.columns:
        by_use.setdefault(column.use, []).append(_spelling(column, survey))
    del by_use["target"]
    inputs = by_use.pop("input", [])
    gappy = [
        column
        for column in survey.columns
        if column.use == "input" and column.blanks and column.kind == "number"
    ]
    return [
        "",
        _comment(f"Inputs: {'; '.join(inputs)}.", "  "),
        *(_comment(f"Left out ({why}): {'; '.join(names)}.", "  ") for why, names in by_use.items()),
        *(_comment(f"Check: {doubt.text}", "  ") for doubt in survey.doubts),
        "",
        _example({"features": inputs[:3]}, "only these are inputs"),
        _example({"ignore": inputs[-1:]}, "these are not"),
        *(
            _example(
                {"blanks": {_spelling(one, survey): 0 if one.role == "composition" else one.median}},
                "a value, unknown or impute",
            )
            for one in gappy[:1]
        ),
        *(
            _example({"group": name}, "keeps these rows together, in place of the composition")
            for name in by_use.get("labels", [])[:1]
        ),
    ]


def _scale_advice(targets: Sequence[ColumnSurvey], survey: Survey) -> list[str]:
    wide = {
        _spelling(column, survey): {"scale": "log"}
        for column in targets
        if column.min and column.median and column.max
        and 0 < _SPAN_FOR_A_LOG_SCALE * column.min < column.max and column.max > 10 * column.median
    }  # fmt: skip
    return [
        "# These span decades. They are still reported in their own units.",
        _yaml({"per_target": wide}),
        "",
    ] * bool(wide)


def _design_advice(targets: Sequence[ColumnSurvey], survey: Survey) -> list[str]:
    first, *others = targets
    design: dict[str, Any] = {"maximize": [quote(_spelling(first, survey))]}
    if any(column.role == "composition" for column in survey.columns):
        design["minimize"] = ["cost"]
    if others:
        design["constraints"] = [f"{quote(_spelling(others[0], survey))} >= {figure(others[0].median or 0)}"]
    ranges = "; ".join(
        f"{column.short} {value_range(column)} {column.unit or ''}".strip() for column in targets
    )
    return [
        _comment(f"To design alloys, remove the # signs below and state your goals. Measured: {ranges}."),
        *(f"# {line}" for line in _yaml({"design": design}).splitlines()),
    ]


def _yaml(settings: dict[str, Any]) -> str:
    return yaml.dump(settings, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=math.inf).rstrip()


class _Dumper(yaml.SafeDumper):
    """Lists on one line, mappings as blocks."""


_Dumper.add_representer(
    list, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, True)
)


def _example(setting: dict[str, Any], meaning: str) -> str:
    line = yaml.safe_dump(setting, default_flow_style=True, allow_unicode=True, width=math.inf).strip()[1:-1]
    return f"  # {line}   # {meaning}"


def _comment(text: str, indent: str = "") -> str:
    return textwrap.fill(
        printable(text), _LINE_WIDTH, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}#   "
    )
