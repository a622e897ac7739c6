"""`alloyflow inspect`: how a table is read, and what in it is doubtful."""

import argparse
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from alloyflow.cli.terminal import DIGITS, show, show_notes, show_table
from alloyflow.schema import Note
from alloyflow.wording import count, figure

if TYPE_CHECKING:
    from alloyflow.tables.spec import DatasetSpec
    from alloyflow.tables.survey import ColumnSurvey

_WIDEST_VALUES = 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_argument(parser)
    parser.add_argument(
        "overrides", nargs="*", default=[], metavar="KEY=VALUE", help="as for `run`, such as dataset.sheet=2"
    )
    parser.add_argument("--json", action="store_true", help="print JSON, for programs")


def add_table_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", metavar="TABLE", help="a file, or a name from `alloyflow list dataset`")


def dataset_spec(table: str, overrides: list[str]) -> "DatasetSpec":
    """The `dataset` settings that `run` would compose for this table."""
    from alloyflow.config.compose import compose
    from alloyflow.config.files import options
    from alloyflow.config.overrides import Override, parse_override

    # A bare word that is nearly a catalogue name gets that name as its hint.
    is_entry = get_close_matches(table, options("dataset"), cutoff=0.8) and not Path(table).suffix
    if Path(table).is_file() or ("=" not in table and not is_entry):
        first = Override(("dataset", "path"), table)
    else:
        first = parse_override(table if "=" in table else f"dataset={table}")
    return compose([first, *map(parse_override, overrides)]).dataset


def main(args: argparse.Namespace) -> None:
    import pandas as pd

    from alloyflow.tables.survey import survey_table

    survey = survey_table(dataset_spec(args.table, args.overrides))
    if args.json:
        show(survey.model_dump_json(indent=2, ensure_ascii=True))
        return
    sizes = f"{count(survey.rows, 'row')}, {count(len(survey.columns), 'column')}, {count(survey.alloys, 'alloy')}"
    label = "" if survey.label == "user" else f" ({survey.label.replace('_', '-')})"
    show_table(pd.DataFrame(map(_line, survey.columns)), f"{survey.name}{label}: {sizes}")
    show()
    show_notes(survey.notes, stdout=True)
    show_notes((Note(text=doubt.text, warning=True) for doubt in survey.doubts), stdout=True)
    show("Rows are counted from 0, below the header." if survey.doubts else "No value looks doubtful.")


def _line(column: "ColumnSurvey") -> dict[str, object]:
    return {
        "column": column.name,
        "short name": "" if column.short == column.name else column.short,
        "role": column.role,
        "unit": column.unit or "",
        "blanks": column.blanks,
        "values": value_range(column),
        "use": column.use if column.use in ("input", "target") else f"left out: {column.use}",
    }


def value_range(column: "ColumnSurvey") -> str:
    if column.min is not None and column.max is not None:
        return " to ".join(dict.fromkeys(figure(end, DIGITS) for end in (column.min, column.max)))
    levels = ", ".join(column.levels or ())
    return (
        levels
        if len(levels) <= _WIDEST_VALUES
        else f"{levels[: _WIDEST_VALUES - 10]}… ({column.distinct} kinds)"
    )
