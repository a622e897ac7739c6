"""Numbers, counts and lists as messages and tables word them."""

import math
from collections.abc import Iterable
from decimal import Decimal

CAVEATS = {"simulated": "simulated", "stand_in": "stand-in"}
"""The labels of a table that every output must state, as adjectives."""

_LONGEST_QUOTE = 60
_EXACT_DIGITS = 12


def significant(value: float, digits: int = _EXACT_DIGITS) -> float:
    """Rounded to so many significant digits. By default only floating-point noise goes: 0.1 + 0.2 is 0.3."""
    return float(f"{value:.{digits}g}") + 0.0


def figure(value: float, digits: int = 3, *, zeros: bool = False) -> str:
    """An estimate, to so many significant digits. `zeros` keeps those at the end, and a blank gives nothing.

    Whole numbers stay whole, so 1234 is never 1230, and only sizes beyond the everyday have an exponent.
    """
    if value == 0 or not math.isfinite(value):
        return exact(value)
    mantissa, _, power = f"{value:.{digits - 1}e}".partition("e")
    exponent = f"e{int(power)}"
    if -6 < int(power) < 7:
        mantissa, exponent = f"{value:.{max(digits - 1 - int(power), 0)}f}", ""
    return (mantissa if zeros or "." not in mantissa else mantissa.rstrip("0").rstrip(".")) + exponent


def exact(value: float | str) -> str:
    """A setting in full and with no exponent, because a design is feasible only as it stands."""
    if isinstance(value, str):
        return value
    if not math.isfinite(value):
        return "" if math.isnan(value) else str(value)
    return f"{Decimal(repr(significant(value))).normalize():f}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(items: Iterable[object], most: int = 8) -> str:
    """`a, b, c`, or the first few and how many follow."""
    texts = [str(item) for item in items]
    hidden = len(texts) - most
    # Headers such as `C, wt.%` hold commas of their own.
    separator = "; " if any(", " in text for text in texts[:most]) else ", "
    return separator.join(texts[:most]) + (f" and {hidden:,} more" if hidden > 0 else "")


def listed(items: Iterable[str], most: int = 12) -> str:
    """`a, b and c`, for a sentence."""
    texts = list(items)
    if len(texts) > most:
        return some(texts, most - 1)
    return " and ".join(filter(None, [some(texts[:-1], most), *texts[-1:]]))


def rows_text(rows: Iterable[int]) -> str:
    rows = list(rows)
    return f"row{'' if len(rows) == 1 else 's'} {some(rows, 5)}"


def quoted(text: object) -> str:
    text = str(text)
    return f"'{text[:_LONGEST_QUOTE]}…'" if len(text) > _LONGEST_QUOTE else f"'{text}'"
