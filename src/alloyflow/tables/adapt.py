"""Settings that were written for one file, fitted to the user's own copy of such a table."""

from collections.abc import Collection
from typing import Any

from alloyflow.chemistry.elements import SYMBOLS
from alloyflow.chemistry.indices import INDICES
from alloyflow.errors import UserError
from alloyflow.formula import Formula
from alloyflow.tables.blame import blamed_on
from alloyflow.tables.cells import as_text
from alloyflow.tables.names import spelled_elements, split_header
from alloyflow.tables.spec import DatasetSpec
from alloyflow.tables.table import Finding
from alloyflow.tables.units import known_unit
from alloyflow.wording import quoted, some


def adapt(spec: DatasetSpec, headers: Collection[str], own_file: bool) -> tuple[DatasetSpec, list[Finding]]:
    """Without what the table has no columns for, if the settings are `reusable` and the file is the user's."""
    lenient = spec.reusable and own_file
    header_of = _spellings(headers)
    update: dict[str, Any] = {"columns": {}, "derive": {}}
    passed_over, findings = [], []
    for name, given in spec.columns.items():
        header = (
            header_of.get(as_text(given)) or header_of.get(name) or header_of.get(split_header(given).short)
        )
        if header is None and lenient:
            passed_over.append(name)
            continue
        is_exact = header is None or as_text(given) in header_of
        update["columns"][name] = given if is_exact else _in_unit(str(header), split_header(given).unit)
        header_of[name] = header or given
    for name, text in spec.derive.items():
        with blamed_on(f"dataset.derive.{name}"):
            lacking = [source for source in Formula(text).names if not _is_known(source, header_of)]
        if lacking and name in header_of:
            findings.append(
                Finding(f"{name} is read from the file, which lacks {some(lacking)} to derive it.")
            )
        elif lacking and lenient:
            passed_over.append(name)
        else:
            update["derive"][name] = text
            header_of.setdefault(name, name)
    if lenient:
        for key in ("units", "roles", "categories", "blanks"):
            settings = getattr(spec, key)
            update[key] = {
                name: settings[name] for name in settings if name in header_of or name == "elements"
            }
            passed_over += [name for name in settings if name not in update[key]]
        update["ignore"] = tuple(name for name in spec.ignore if name in header_of)
        passed_over += [name for name in spec.ignore if name not in header_of]
        update["units"] = _units_that_fit(update["units"], header_of)
    if passed_over:
        names = some(dict.fromkeys(passed_over), 30)
        findings.append(Finding(f"Passed over the settings for columns that this table lacks: {names}."))
    return spec.model_copy(update=update), findings


def _spellings(headers: Collection[str]) -> dict[str, str]:
    shorts = {split_header(header).short: header for header in headers}
    symbols = {
        "+".join(found): header for short, header in shorts.items() if (found := spelled_elements(short))
    }
    return symbols | shorts | {header: header for header in headers}


def _is_known(name: str, header_of: dict[str, str]) -> bool:
    """A table with no element columns may yet get some from its formula strings."""
    if name in header_of or as_text(name) in header_of or name in INDICES or name == "cost":
        return True
    return name in SYMBOLS and (name == "Fe" or len(header_of.keys() & set(SYMBOLS)) < 2)


def _in_unit(header: str, expected: str | None) -> str:
    """Bounds, fixed values and formulas that go with the settings are all in the expected unit."""
    unit = split_header(header).unit
    if unit and expected and unit != expected and "%" not in (unit, expected):
        raise UserError(
            f"The settings expect {quoted(header)} in {expected}, not {unit}. Convert that column, "
            "or run the file without the catalogue entry or experiment."
        )
    return header


def _units_that_fit(units: dict[str, str], header_of: dict[str, str]) -> dict[str, str]:
    """An element keeps the unit in its header, since formulas convert it. Other columns must agree."""
    kept = {}
    for name, unit in units.items():
        header = header_of.get(name, name)
        if name not in SYMBOLS:
            _in_unit(header, known_unit(unit))
        if split_header(header).unit is None or name not in SYMBOLS:
            kept[name] = unit
    return kept
