"""Printing. Results go to standard output and everything else to standard error.

Text is never read as markup, since much of it is the user's. Piped output is plain and is never wrapped.
"""

import re
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from alloyflow.record.secrets import without_secrets
from alloyflow.wording import figure

if TYPE_CHECKING:
    import pandas as pd
    from rich.console import Console

    from alloyflow.schema import Note

# An escape sequence in a cell could rewrite the screen.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_UNLIMITED_WIDTH = 100_000
DIGITS = 4


@cache
def console(*, stdout: bool) -> "Console":
    from rich.console import Console

    return Console(stderr=not stdout, markup=False, emoji=False, highlight=False)


def show(text: str = "", style: str | None = None) -> None:
    _write(text, style, stdout=True)


def say(text: str = "", style: str | None = None) -> None:
    _write(text, style, stdout=False)


def show_error(message: str) -> None:
    # Unwrapped, so that a command or a path in it can be copied.
    _write(f"Error: {without_secrets(message)}", "red", stdout=False, wrap=False)


def show_notes(notes: Iterable["Note"], stdout: bool = False) -> None:
    for note in notes:
        label, style = ("Warning", "yellow") if note.warning else ("Note", "dim")
        _write(f"{label}: {note.text}", style, stdout=stdout)


def show_table(frame: "pd.DataFrame", title: str = "") -> None:
    """A table too wide for the terminal goes on below, with its first column repeated."""
    from pandas.api.types import is_bool_dtype, is_numeric_dtype

    columns = [
        _padded([str(name), *map(_cell, cells)], right=is_numeric_dtype(cells) and not is_bool_dtype(cells))
        for name, cells in frame.items()
    ]
    if title:
        show(title, "bold")
    for position, block in enumerate(_blocks(columns)):
        if position:
            show()
        header, *rows = ("  ".join(cells).rstrip() for cells in zip(*block, strict=True))
        show(header, "underline")
        if rows:
            show("\n".join(rows))


def printable(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def _write(text: str, style: str | None, *, stdout: bool, wrap: bool = True) -> None:
    stream = sys.stdout if stdout else sys.stderr
    if stream.isatty():
        console(stdout=stdout).print(printable(text), style=style, soft_wrap=not wrap)
    else:
        stream.write(printable(text) + "\n")
        stream.flush()


def _cell(value: Any) -> str:
    from pandas import isna

    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return figure(value, DIGITS)
    return "" if isna(value) is True else str(value)


def _padded(cells: Sequence[str], *, right: bool) -> list[str]:
    from rich.cells import cell_len

    cells = [printable(" ".join(cell.split())) for cell in cells]
    width = max(map(cell_len, cells))
    gaps = [" " * (width - cell_len(cell)) for cell in cells]
    return [gap + cell if right else cell + gap for cell, gap in zip(cells, gaps, strict=True)]


def _blocks(columns: list[list[str]]) -> list[list[list[str]]]:
    from rich.cells import cell_len

    width = console(stdout=True).width if sys.stdout.isatty() else _UNLIMITED_WIDTH
    blocks = [columns[:1]] if columns else []
    for column in columns[1:]:
        if len(blocks[-1]) > 1 and sum(cell_len(cells[0]) + 2 for cells in [*blocks[-1], column]) - 2 > width:
            blocks.append(columns[:1])
        blocks[-1].append(column)
    return blocks
