"""A file of any format as a grid of cells, or as a frame where the format names its columns."""

import bz2
import gzip
import io
import json
import lzma
import math
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from charset_normalizer import from_bytes

from alloyflow.errors import UserError, nearest_choice
from alloyflow.schema import Note
from alloyflow.tables.delimited import split_text
from alloyflow.tables.limits import MOST_BYTES, check_bytes, check_shape
from alloyflow.wording import quoted, some

_UNPACKERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_WORKBOOKS = (".xls", ".xlsx", ".xlsm", ".xlsb", ".ods")
# A table holds too few words to tell other code pages apart: offered more, the library reads `°C` as Chinese.
_USUAL = ["utf_8", "utf_16", "utf_32", "cp1252"]


@dataclass(frozen=True)
class Grid:
    """Rows of text and floats, with the header somewhere among them."""

    rows: list[list[Any]]
    spaced: bool = False
    """Spaces part the cells, so a short row cannot be padded."""
    notes: list[Note] = field(default_factory=list)


def read_file(
    path: Path, sheet: str | int | None = None, encoding: str | None = None, wanted: Sequence[str] = ()
) -> Grid | pd.DataFrame:
    """With no `sheet`, a workbook gives its first table of numbers that mentions the `wanted` columns."""
    data = _read_bytes(path)
    suffix = Path(path.stem if path.suffix.lower() in _UNPACKERS else path.name).suffix.lower()
    if suffix in _WORKBOOKS:
        return _read_workbook(data, path.name, sheet, wanted, merges=suffix != ".ods")
    if suffix in (".parquet", ".pq"):
        return _read_parquet(data, path.name)
    text = _decode(data, encoding, path.name)
    if suffix in (".json", ".jsonl", ".ndjson"):
        return _read_json(text, path.name, lines=suffix != ".json")
    return Grid(*split_text(text, path.name))


def plain_cell(cell: Any) -> str | float:
    """Whatever a library hands over, as a float or as text."""
    if isinstance(cell, str | float):
        return cell
    if pd.api.types.is_bool(cell):
        return "true" if cell else "false"
    return "" if cell is None or cell is pd.NA or cell is pd.NaT else str(cell)


def _read_bytes(path: Path) -> bytes:
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file, or list several as in dataset.path=[a.csv,b.csv].")
    if not path.exists():
        beside = sorted(file.name for file in path.parent.iterdir()) if path.parent.is_dir() else []
        raise UserError(
            f"There is no file {path}. {nearest_choice(path.name, beside) if beside else ''}".strip()
        )
    check_bytes(path.stat().st_size, path.name)
    try:
        with _UNPACKERS.get(path.suffix.lower(), open)(path, "rb") as file:
            data = file.read(MOST_BYTES + 1)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise UserError(f"{path} cannot be read: {error}.") from None
    check_bytes(len(data), path.name)
    return data


def _decode(data: bytes, encoding: str | None, file: str) -> str:
    # Given one character to judge the language by, the library takes the first encoding that fits every byte.
    offered = [encoding] if encoding else _USUAL
    match = from_bytes(data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=offered).best()
    text = str(match)
    if match is None:
        raise UserError(
            f"{file} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. Save it as CSV UTF-8, or set "
            "dataset.encoding (gbk for Chinese, cp932 for Japanese, cp949 for Korean, cp1251 for Cyrillic). "
            "Any other format needs its own ending, such as .xlsx."
        )
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise UserError(
            f"{file} is not text: line {line} holds a zero byte. Remove it, set dataset.encoding (such as "
            "utf-16-le), or give the file the ending of its format, such as .xlsx."
        )
    return text


def _read_workbook(
    data: bytes, file: str, sheet: str | int | None, wanted: Sequence[str], merges: bool
) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            check_bytes(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()), file)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        name = _first_table(book, wanted) if sheet is None else _sheet_name(book.sheet_names, sheet, file)
        page = book.get_sheet_by_name(name, load_merged_cells=merges)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise UserError(
            f"{file} cannot be opened as a workbook: {error}. Save it again, or as CSV."
        ) from None
    check_shape(page.total_height, page.total_width + 1, file)
    rows = [[plain_cell(cell) for cell in row] for row in page.to_python(skip_empty_area=False)]
    notes = []
    if sheet is None and len(book.sheet_names) > 1:
        others = some(quoted(other) for other in book.sheet_names if other != name)
        notes.append(
            Note(text=f"Read the sheet {quoted(name)} of {file}. dataset.sheet picks another: {others}.")
        )
    if merges and (merged := _fill_merged(rows, page.merged_cell_ranges or [])):
        notes.append(
            Note(text=f"Cells merged over several rows count for each of them ({merged} in {file}).")
        )
    return Grid(rows, notes=notes)


def _fill_merged(rows: list[list[Any]], ranges: list[Any]) -> int:
    """One analysis is often merged over the rows of its tests."""
    tall = [
        (top, left, bottom)
        for (top, left), (bottom, _) in ranges
        if top < min(bottom, len(rows)) and left < len(rows[top])
    ]
    for top, left, bottom in tall:
        for row in rows[top + 1 : bottom + 1]:
            row[left] = rows[top][left]
    return len(tall)


def _sheet_name(names: list[str], sheet: str | int, file: str) -> str:
    if str(sheet) in names:
        return str(sheet)
    if isinstance(sheet, int) and sheet < len(names):
        return names[sheet]
    raise UserError(
        f"dataset.sheet: {file} has no sheet {quoted(sheet)}. {nearest_choice(str(sheet), names)}"
    )


def _first_table(book: Any, wanted: Sequence[str]) -> str:
    if len(book.sheet_names) == 1:
        return book.sheet_names[0]
    pages = ((name, book.get_sheet_by_name(name, load_merged_cells=False)) for name in book.sheet_names)
    tops = {name: page.to_python(nrows=60) for name, page in pages}
    digits = {name: sum(str(cell)[:1].isdigit() for row in top for cell in row) for name, top in tops.items()}
    tables = [name for name in tops if digits[name] >= max(digits.values()) / 4]
    mentions = [name for name in tables if all(column in str(tops[name]) for column in wanted)]
    return ([name for name in wanted if name in tops] or mentions or tables)[0]


def _read_parquet(data: bytes, file: str) -> pd.DataFrame:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(io.BytesIO(data))
        check_shape(table.metadata.num_rows, table.metadata.num_columns, file)
        return table.read().to_pandas()
    except (pa.ArrowException, OSError) as error:
        raise UserError(f"{file} cannot be read as Parquet: {error}") from None


def _read_json(text: str, file: str, lines: bool) -> Grid | pd.DataFrame:
    try:
        content = (
            [json.loads(line) for line in text.split("\n") if line.strip()] if lines else json.loads(text)
        )
    except (ValueError, RecursionError) as error:
        raise UserError(
            f"{file} is not valid JSON: {error}. A file of one record a line ends in .jsonl."
        ) from None
    if isinstance(content, dict):
        if isinstance(content.get("columns"), list) and _all(content.get("data"), list):
            content = [content["columns"], *content["data"]]
        elif len(records := [value for value in content.values() if _all(value, dict)]) == 1:
            content = records[0]
    if _all(content, list):
        return Grid([[plain_cell(cell) for cell in row] for row in content])
    if _all(content, dict):
        check_shape(len(content), len(set().union(*content)), file)
        return pd.json_normalize(content, sep=" ", max_level=2)
    if isinstance(content, dict) and (frame := _json_columns(content, file)) is not None:
        return frame
    raise UserError(
        f"{file} holds no table. JSON must be a list of records, or an object of equally long columns."
    )


def _json_columns(content: dict[str, Any], file: str) -> pd.DataFrame | None:
    """From an object of columns, or of rows by their numbers."""
    parts = list(content.values())
    if _all(parts, dict):
        inner = len(set().union(*parts))
    elif _all(parts, list) and len(set(map(len, parts))) == 1:
        inner = len(parts[0])
    else:
        return None
    if all(map(str.isdigit, content)):
        check_shape(len(parts), inner, file)
        return pd.DataFrame(parts)
    check_shape(inner, len(parts), file)
    return pd.DataFrame(content).reset_index(drop=True)


def _all(items: Any, kind: type) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(item, kind) for item in items)
