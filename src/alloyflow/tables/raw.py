"""A grid or a frame as named columns of cells, without the remarks and totals among its rows."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from alloyflow.errors import UserError
from alloyflow.schema import Note
from alloyflow.tables.cells import as_text
from alloyflow.tables.decimals import looks_like_number
from alloyflow.tables.files import Grid, plain_cell
from alloyflow.tables.formula_strings import parse_composition
from alloyflow.tables.header import Header, Line, find_header, is_word, texts
from alloyflow.tables.limits import check_shape
from alloyflow.wording import count, quoted, some

_TOTAL = re.compile(
    r"((grand |sub ?)?totals?( rows)?|sum|mean|stdev|(std|st|standard)\.? ?dev\w*)[.:]?", re.I
)
# These could be a category's values, so they mark a summary only where they occur once.
_STATISTIC = re.compile(r"(average|avg|median|min(imum)?|max(imum)?|count|st?d)[.:]?", re.I)
_SENTENCE = re.compile(r"[#*†].*|.*:( .*)?|\S+ \S+ .*|notes?|end|[-=+:` ]{3,}", re.I)


@dataclass(frozen=True)
class RawTable:
    """Columns by header, each an array of text and floats."""

    columns: dict[str, np.ndarray]
    notes: list[Note] = field(default_factory=list)
    units: dict[str, str] = field(default_factory=dict)
    legends: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values())))


def table_of_frame(frame: pd.DataFrame, file: str) -> RawTable:
    check_shape(len(frame), len(frame.columns), file)
    if frame.empty:
        raise UserError(f"{file} has no rows of data.")
    if any(name is not None for name in frame.index.names) and not set(frame.index.names) & {*frame, "row"}:
        frame = frame.reset_index()
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else name for name in frame.columns]
    columns = [_frame_cells(frame.iloc[:, place]) for place in range(len(names))]
    return RawTable(dict(zip(_distinct([as_text(name) for name in names]), columns, strict=True)))


def table_of_grid(
    grid: Grid, given: int | Sequence[str] | None, known: Collection[str], file: str
) -> RawTable:
    """A first row that holds `known` names is the header, whatever is `given` for the other files."""
    lines = [(place, row) for place, row in enumerate(grid.rows) if any(map(_is_filled, row))]
    if not lines:
        raise UserError(f"{file} is empty.")
    widths = Counter(len(row) for _, row in lines)
    check_shape(len(lines) - 1, max(widths), file)
    if given is not None and len(set(texts(lines[0])) & set(known)) >= 2:
        given = lines[0][0]
    if given is None or isinstance(given, int):
        header = find_header(lines, given, file)
    elif len(given) == (width := widths.most_common(1)[0][0]):
        header = Header(list(given))
    else:
        raise UserError(f"dataset.header gives {count(len(given), 'name')}, but {file} has {width} columns.")
    body, notes = _data_lines(lines[header.lines.stop :], [texts(lines[at]) for at in header.lines], file)
    if header.lines.start:
        place = lines[header.lines.start][0] + 1
        notes.insert(0, Note(text=f"The header of {file} is on line {place}; see dataset.header."))
    names = _fit_names(header.names, body, grid.spaced, file)
    cells = np.array([row[: len(names)] + [""] * (len(names) - len(row)) for _, row in body], dtype=object)
    kept = [place for place, name in enumerate(names) if name or any(map(_is_filled, cells[:, place]))]
    name_at = dict(zip(kept, _distinct([names[place] for place in kept]), strict=True))
    return RawTable(
        columns={name: cells[:, place] for place, name in name_at.items()},
        notes=grid.notes + notes,
        units={name: header.units[at] for at, name in name_at.items() if at in header.units},
        legends={name: header.legends[at] for at, name in name_at.items() if at in header.legends},
    )


def _frame_cells(column: pd.Series) -> np.ndarray:
    if column.dtype == np.float32:
        # Through text, so that 0.1 stays 0.1.
        return column.to_numpy().astype(str).astype(float)
    if column.dtype.kind in "iuf":
        return column.to_numpy(dtype=float, na_value=np.nan)
    return np.array([plain_cell(cell) for cell in column], dtype=object)


def _is_filled(cell: Any) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


def _data_lines(lines: list[Line], header: list[list[str]], file: str) -> tuple[list[Line], list[Note]]:
    """Without repeated headers, remarks and totals."""
    firsts = [next(filter(_is_filled, row)) for _, row in lines]
    times = Counter(firsts)
    starts_with_number = sum(map(looks_like_number, firsts[:50])) > len(firsts[:50]) / 2
    header_starts = {next(filter(None, row), "") for row in header}
    body, skipped = [], []
    for line, first in zip(lines, firsts, strict=True):
        text = first.strip() if isinstance(first, str) else ""
        if text and (
            (text in header_starts and texts(line) in header)
            or (line[1][0] is first and _TOTAL.fullmatch(text))
            or (line[1][0] is first and times[first] == 1 and _STATISTIC.fullmatch(text))
            or ((starts_with_number or _SENTENCE.fullmatch(text[:200])) and _is_remark(line[1], text))
        ):
            skipped.append(f"line {line[0] + 1} ({quoted(text)})")
        else:
            body.append(line)
    if not body:
        raise UserError(f"{file} has a header but no rows of data.")
    note = f"Left out {count(len(skipped), 'line')} of {file} with a heading, remark or total: {some(skipped, 4)}."
    return body, [Note(text=note)] if skipped else []


def _is_remark(row: list[Any], first: str) -> bool:
    """A ruled line, a comment, or a few cells of words. A composition on its own is a row to predict."""
    if first[0].isdigit() and not first[-1].isalpha():
        return False
    # Most rows that start with a sentence are data, and their last cell shows it.
    if len(row) > 2 and looks_like_number(row[-1]):
        return False
    filled = [cell for cell in row if _is_filled(cell)]
    if all(isinstance(cell, str) and len(cell) > 2 and not cell.strip("-=+:` ") for cell in filled):
        return True
    is_short = len(filled) == 1 or (len(filled) == 2 < len(row) and first.endswith(":"))
    is_prose = first.startswith("#") and all(map(is_word, filled))
    return (is_short or is_prose) and is_word(first) and parse_composition(first) is None


def _fit_names(names: list[str], body: list[Line], spaced: bool, file: str) -> list[str]:
    """The names of the rows' cells. A row that does not fit them would put values under the wrong name."""
    widths = {len(row) for _, row in body}
    # NumPy writes its header as a comment, and R gives its row numbers no name.
    if names[0].startswith("# ") and not names[0].startswith("# of"):
        names = [names[0][2:], *names[1:]]
    elif names[0] == "#" and widths == {len(names) - 1}:
        names = names[1:]
    elif widths == {len(names) + 1} and _is_filled(body[0][1][-1]):
        numbers = {as_text(row[0]) for _, row in body}
        if len(numbers) == len(body) and all(map(str.isdigit, numbers)):
            names = ["", *names]
    for place, row in body if widths != {len(names)} else []:
        if any(map(_is_filled, row[len(names) :])) or (spaced and len(row) < len(names)):
            advice = (
                "Where spaces part the cells, a blank needs a mark such as NA, and a name with a space quotes."
                if spaced
                else "Put quotes around a cell that holds the separator, such as a decimal comma."
            )
            raise UserError(
                f"Line {place + 1} of {file} has {len(row)} cells, but the header has {len(names)}. {advice}"
            )
    return names


def _distinct(names: list[str]) -> list[str]:
    """Equal headers are all numbered, so that naming one of them is an error and not a guess."""
    names = [name or f"Unnamed: {place}" for place, name in enumerate(names)]
    times, seen, result = Counter(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        while times[name] > 1 and f"{name} #{seen[name]}" in times:
            seen[name] += 1
        result.append(f"{name} #{seen[name]}" if times[name] > 1 else name)
    return result
