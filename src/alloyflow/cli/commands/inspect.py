"""`alloyflow inspect`: how a table is read, and what in it is doubtful."""

import argparse
from typing import TYPE_CHECKING

from alloyflow.cli.arguments import add_table_argument, dataset_spec
from alloyflow.cli.summary import value_range
from alloyflow.cli.terminal import show, show_notes, show_table
from alloyflow.schema import Note
from alloyflow.wording import CAVEATS, count

if TYPE_CHECKING:
    from alloyflow.tables.survey import ColumnSurvey


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_argument(parser)
    parser.add_argument(
        "overrides", nargs="*", default=[], metavar="KEY=VALUE", help="as for `run`, such as dataset.sheet=2"
    )
    parser.add_argument("--json", action="store_true", help="print JSON, for programs")


def main(args: argparse.Namespace) -> None:
    import pandas as pd

    from alloyflow.tables.survey import survey_table

    survey = survey_table(dataset_spec(args.table, args.overrides))
    if args.json:
        show(survey.model_dump_json(indent=2, ensure_ascii=True))
        return
    sizes = f"{count(survey.rows, 'row')}, {count(len(survey.columns), 'column')}, {count(survey.alloys, 'alloy')}"
    label = "" if survey.label == "user" else f" ({CAVEATS.get(survey.label, survey.label)})"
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
