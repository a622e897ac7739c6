"""Decimal commas and thousands separators. `1,234` is settled by the cells around it, or refused."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from alloyflow.errors import UserError
from alloyflow.schema import Note
from alloyflow.tables.cells import read_cell
from alloyflow.wording import quoted, some

_GAP = "[ '’\u00a0\u202f\u2009]"
_DIGITS = re.compile(rf"[0-9]+(?:[.,][0-9]+|{_GAP}[0-9]{{3}}(?![0-9]))*")
_NEEDS_WORK = re.compile(rf"[0-9](?:,[0-9]|{_GAP}[0-9]{{3}}|\.[0-9]{{3}}\.[0-9]{{3}})")
# How a number may be written under each decimal mark. Indian grouping puts commas every two digits.
_WRITTEN = {
    ".": re.compile(rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:(?:,[0-9]{{2}})*(?:,|{_GAP})[0-9]{{3}})+)(?:\.[0-9]+)?"),
    ",": re.compile(rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:(?:\.|{_GAP})[0-9]{{3}})+)(?:,[0-9]+)?"),
}
_MARKED = re.compile(rf"[0-9](?:[.,]|{_GAP})[0-9]")
_ONE_MARK = re.compile(r"-?[0-9]+([.,])[0-9]+")
_SHAPE = str.maketrans("23456789", "11111111")
_LONGEST_CELL = 80


def with_decimal_points(
    columns: dict[str, np.ndarray], decimal: str | None, file: str
) -> tuple[dict[str, np.ndarray], list[Note]]:
    """The columns with every number written the plain way, as in 1234.5."""
    texts = {name: _texts(cells) for name, cells in columns.items()}
    if decimal != "," and not any(_NEEDS_WORK.search("\n".join(cells)) for cells in texts.values()):
        return columns, []
    numbers = {name: _numbers(cells) for name, cells in texts.items()}
    shown = {name: _marks_shown(cells) for name, cells in numbers.items()}
    in_table = set().union(*shown.values())
    result, findings = dict(columns), []
    for name, cells in numbers.items():
        marks = {decimal} if decimal else shown[name] or in_table
        where = f"Column {quoted(name)} of {file}"
        plain = {cell: text for cell in cells if (text := _rewrite(cell, marks, where)) != cell}
        if plain:
            result[name] = np.array([plain.get(cell, cell) for cell in columns[name]], dtype=object)
            # A lost separator is the change most worth showing.
            example = max(plain, key=lambda cell: len(cell) - len(plain[cell]))
            findings.append(f"{example} as {plain[example]} in {name}")
    text = f"Read decimal commas or thousands separators (see dataset.decimal): {some(findings, 6)}."
    return result, [Note(text=text)] if findings else []


def looks_like_number(cell: object) -> bool:
    """Whether a cell would be a number under either decimal mark."""
    if isinstance(cell, str) and len(cell) <= _LONGEST_CELL:
        cell = _DIGITS.sub(_stand_in, cell)
    return read_cell(cell).kind in ("number", "below", "above", "range", "scatter")


def _stand_in(digits: re.Match[str]) -> str:
    return "1" if _marks_that_fit(digits[0]) else digits[0]


def _texts(cells: np.ndarray) -> list[str]:
    return [cell for cell in pd.unique(cells) if isinstance(cell, str)] if cells.dtype == object else []


def _numbers(texts: list[str]) -> list[str]:
    """The cells that hold a mark and are numbers, unlike `0,31%C - plain carbon steel`."""
    return [
        text
        for text in texts
        if _ONE_MARK.fullmatch(text) or (_MARKED.search(text) and looks_like_number(text))
    ]


def _marks_that_fit(digits: str) -> list[str]:
    return [mark for mark, written in _WRITTEN.items() if written.fullmatch(digits)]


def _marks_shown(cells: Iterable[str]) -> set[str]:
    """The decimal marks of the numbers that can be read in one way only, such as 0,25."""
    fits = (_marks_that_fit(digits) for digits in set(_DIGITS.findall("\n".join(cells).translate(_SHAPE))))
    return {marks[0] for marks in fits if len(marks) == 1}


def _rewrite(cell: str, marks: set[str], where: str) -> str:
    if (simple := _ONE_MARK.fullmatch(cell)) and {simple[1]} == marks:
        return cell.replace(",", ".")

    def plain(match: re.Match[str]) -> str:
        fit = _marks_that_fit(match[0])
        if len(fit) == 2 and len(marks) != 1 and "," in match[0]:
            raise UserError(
                f"{where} holds {quoted(cell)}, where the comma may mark decimals or thousands. "
                "Set dataset.decimal to ',' for a decimal comma, or to '.' if it separates thousands."
            )
        mark = fit[0] if len(fit) == 1 else "," if marks == {","} else "."
        return re.sub(f"[^0-9{mark}]", "", match[0]).replace(",", ".") if fit else match[0]

    return _DIGITS.sub(plain, cell)
