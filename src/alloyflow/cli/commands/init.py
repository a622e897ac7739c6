"""`alloyflow init`: a commented experiment file for a table."""

import argparse
import re
import shlex
from pathlib import Path

from alloyflow.cli.arguments import add_table_argument, dataset_spec
from alloyflow.cli.terminal import say, show
from alloyflow.errors import UserError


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
    from alloyflow.cli.first_experiment import experiment_text, likely_targets
    from alloyflow.tables.survey import survey_table

    overrides = [word for word in args.rest if "=" in word]
    folders = [word for word in args.rest if "=" not in word]
    if len(folders) > 1:
        raise UserError(f"init takes one table and one folder, but got the folders {' and '.join(folders)}.")
    folder = Path(*folders)
    spec = dataset_spec(args.table, overrides)
    survey = survey_table(spec)
    spec = spec.model_copy(update={"targets": spec.targets or likely_targets(survey)})
    survey = survey_table(spec)
    name = re.sub(r"\W+", "_", survey.name).strip("_") or "table"
    path = (folder if folder.name == "experiments" else folder / "experiments") / f"{name}.yaml"
    is_here = path.resolve().parent.parent == Path.cwd().resolve()
    command = f"alloyflow run {shlex.quote(f'experiment={name if is_here else path}')}"
    _write_new(path, experiment_text(spec, survey, command, is_here))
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
