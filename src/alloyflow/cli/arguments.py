"""The arguments that several commands take: RUN, TABLE and --out."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from alloyflow.cli.terminal import say
from alloyflow.errors import UserError
from alloyflow.wording import count

if TYPE_CHECKING:
    import pandas as pd

    from alloyflow.tables.spec import DatasetSpec

RUN_HELP = "a run's folder, its MLflow id or the start of it, or `latest`"
_OTHER_FORMATS = {".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".json", ".jsonl", ".tsv"}


def add_table_argument(parser: ArgumentParser) -> None:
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


def add_out_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="FILE", help="a CSV file; by default standard output")


def check_out(out: Path | None, tables: Iterable[Path] = ()) -> None:
    """`tables` hold the user's measurements."""
    if out is None:
        return
    if out.suffix.lower() in _OTHER_FORMATS:
        raise UserError(f"--out writes CSV, which spreadsheets open. Name it {out.with_suffix('.csv')}.")
    if out.exists() and any(table.exists() and out.samefile(table) for table in tables):
        raise UserError(f"--out {out} is a table that is read. Name another file.")


def write_out(frame: "pd.DataFrame", out: Path | None) -> None:
    from alloyflow.tables.write import write_table

    if out is None:
        write_table(frame, sys.stdout)
        return
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_table(frame, out)
    except OSError as error:
        raise UserError(f"--out {out} cannot be written: {error.strerror}.") from None
    say(f"Wrote {count(len(frame), 'row')} to {out}")
