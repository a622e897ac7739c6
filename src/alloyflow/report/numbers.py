"""Numbers as the page and the figures set them: with a true minus sign, and a dash for a blank."""

import math
from typing import Any

import pandas as pd

from alloyflow import wording

BLANK = "–"


def known(value: Any) -> bool:
    return isinstance(value, str) or (pd.notna(value) and math.isfinite(value))


def number(value: Any, digits: int = 3) -> str:
    """An estimate, whose zeros at the end show its precision."""
    return _minus(wording.figure(value, digits, zeros=True)) if known(value) else BLANK


def brief(value: Any) -> str:
    """A cell of the table or a tick."""
    if isinstance(value, str):
        return value
    return _minus(wording.figure(value, 4)) if known(value) else BLANK


def exact(value: Any) -> str:
    """A setting, such as the amount of an element in a design."""
    if isinstance(value, str):
        return value
    return _minus(wording.exact(value)) if known(value) else BLANK


def score(value: Any) -> str:
    """Q² or R². Two decimals would show 0.996 as perfect."""
    if not known(value):
        return BLANK
    if abs(value) >= 10:
        return number(value)
    return _minus(f"{value:.3f}" if value > 0.985 else f"{round(value, 2) + 0.0:.2f}")


def percent(share: Any) -> str:
    """Never 0% for something, nor 100% for less than everything."""
    if not known(share):
        return BLANK
    if 0 < share <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else _minus(f"{share:.0%}")


def with_unit(text: str, unit: str | None) -> str:
    return f"{text}\u00a0{unit}" if unit and text != BLANK else text


def _minus(text: str) -> str:
    return text.replace("-", "−")
