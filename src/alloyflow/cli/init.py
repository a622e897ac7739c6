"""`alloyflow init`: a commented experiment file for a table."""

import argparse
import math
import re
import shlex
import textwrap
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from alloyflow.cli.inspect import add_table_argument, dataset_spec, value_range
from alloyflow.cli.terminal import printable, say, show
from alloyflow.errors import UserError
from alloyflow.wording import figure

if TYPE_CHECKING:
    from alloyflow.tables.spec import DatasetSpec
    from alloyflow.tables.survey import ColumnSurvey, Survey

_MOST_TARGETS = 4
_ALLOYS_FOR_A_SCORE = 10
_SPAN_FOR_A_LOG_SCALE = 1000
_LINE_WIDTH = 108


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_argument(parser)
    parser.add_argument(
        "rest",
        nargs="*",
        default=[],
        metavar="DIR | KEY=VALUE",
        help="the working folder, whose experiments/ gets the file, and settings such as dataset.sheet=2",
    )


def main(args: argparse.Namespace) -> None:
    from alloyflow.tables.survey import survey_table

    overrides = [word for word in args.rest if "=" in word]
    folders = [word for word in args.rest if "=" not in word]
    if len(folders) > 1:
        raise UserError(f"init takes one table and one folder, but got the folders {' and '.join(folders)}.")
    folder = Path(*folders)
    spec = dataset_spec(args.table, overrides)
    survey = survey_table(spec)
    spec = spec.model_copy(update={"targets": spec.targets or _likely_targets(survey)})
    survey = survey_table(spec)
    name = re.sub(r"\W+", "_", survey.name).strip("_") or "table"
    path = (folder if folder.name == "experiments" else folder / "experiments") / f"{name}.yaml"
    is_here = path.resolve().parent.parent == Path.cwd().resolve()
    command = f"alloyflow run {shlex.quote(f'experiment={name if is_here else path}')}"
    _write_new(path, _experiment(spec, survey, command, is_here))
    show(str(path))
    say(f"Check its targets ({', '.join(spec.targets)}), then run: {command}")


def _write_new(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        reason = "it exists already" if path.exists() else error.strerror
        raise UserError(
            f"{path} was not written: {reason}. Name another folder, or move that file."
        ) from None


def _likely_targets(survey: "Survey") -> tuple[str, ...]:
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


def _spelling(column: "ColumnSurvey", survey: "Survey") -> str:
    """The short name, unless another column answers to it."""
    claims = Counter(name for other in survey.columns for name in {other.name, other.short})
    return column.short if claims[column.short] == 1 else column.name


def _experiment(spec: "DatasetSpec", survey: "Survey", command: str, is_here: bool) -> str:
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


def _dataset_advice(survey: "Survey") -> list[str]:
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


def _scale_advice(targets: Sequence["ColumnSurvey"], survey: "Survey") -> list[str]:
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


def _design_advice(targets: Sequence["ColumnSurvey"], survey: "Survey") -> list[str]:
    from alloyflow.formula import quote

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
