"""What the commands that use a finished run share."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from alloyflow.cli.terminal import say
from alloyflow.errors import UserError
from alloyflow.wording import count

if TYPE_CHECKING:
    import pandas as pd

RUN_HELP = "a run's folder, its MLflow id or the start of it, or `latest`"
_OTHER_FORMATS = {".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".json", ".jsonl", ".tsv"}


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
