"""Measuring text, and cutting it to fit."""

from collections.abc import Sequence
from functools import cache
from itertools import takewhile

from alloyflow.report.drawings.style import SIZE


@cache
def extent_of(text: str, size: float, bold: bool = False, math: bool = False) -> tuple[float, float, float]:
    """Width, whole height, and depth below the baseline, in inches."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(size=size, weight="bold" if bold else "normal")
    width, height, depth = text_to_path.get_text_width_height_descent(text, font, ismath=math)
    return width / 72, height / 72, depth / 72


def width_of(text: str, size: float = SIZE, bold: bool = False) -> float:
    return extent_of(text, size, bold)[0]


def fitted(text: str, inches: float, size: float = SIZE, bold: bool = False) -> str:
    """The text on one line, less its middle if it is too long: the end holds the unit."""
    text = " ".join(text.split())
    cut, kept = text, min(len(text), 200)
    while kept > 2 and (width := width_of(cut[:201], size, bold)) > inches:
        kept = max(2, min(kept - 1, int(kept * inches / width)))
        cut = f"{text[: kept - kept // 3].rstrip()}…{text[len(text) - kept // 3 :].lstrip()}"
    return cut


def all_fitted(texts: Sequence[str], inches: float, size: float) -> list[str]:
    """Where cutting would make some texts alike, the start that they share is dropped first."""
    cuts = [fitted(text, inches, size) for text in texts]
    alike = [text for text, cut in zip(texts, cuts, strict=True) if cuts.count(cut) > 1]
    same = takewhile(lambda letters: len(set(letters)) == 1, zip(*alike, strict=False))
    shared = "".join(letters[0] for letters in same).rstrip("0123456789") if len(set(alike)) > 1 else ""
    return [
        fitted(f"…{text[len(shared) :]}", inches, size) if shared and text.startswith(shared) else cut
        for text, cut in zip(texts, cuts, strict=True)
    ]
