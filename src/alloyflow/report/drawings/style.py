"""The one style of all figures: sizes, colours and fonts."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

DPI = 300
COLUMN = 3.5
"""The width of one column of a journal, in inches."""
SIZE, SMALL = 8.5, 7.5
MARGIN = 0.08
MOST_STROKES = 2000
"""Twice as many as a plot is wide in pixels."""

INK, MUTED, GREY, FAINT = "#1c2733", "#5a6775", "#aab3bd", "#e2e6ea"
# Okabe and Ito's colours, which stay apart under every common kind of colour blindness.
BLUE, RED, GREEN, ORANGE, PURPLE, SKY = "#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9"
SERIES = (BLUE, RED, GREEN, ORANGE, PURPLE, SKY, INK)
PALE_BLUE = "#d6e7f3"
LOW_TO_HIGH = ("#0b5fa5", "#3479c0", "#6a88c8", "#9b8ab4", "#c98080", "#dd6a40", "#c8430a")

# Journals ask for Arial. The later ones supply the letters that it lacks.
_FONTS = (
    *("Arial", "Liberation Sans", "DejaVu Sans"),
    *("Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "Noto Sans CJK JP", "Malgun Gothic"),
)
_STYLE: dict[Any, Any] = {
    "font.size": SIZE,
    "text.color": INK,
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "mathtext.fontset": "stix",
    "axes.edgecolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titley": 1.0,
    "axes.facecolor": "none",
    "lines.linewidth": 1.3,
    "lines.markersize": 3.6,
    "lines.markeredgewidth": 0.0,
    "pdf.fonttype": 42,
    "svg.hashsalt": "alloyflow",
    **{f"{axis}tick.{key}": value for axis in "xy" for key, value in {
        "color": MUTED, "labelsize": 8, "major.size": 2.5, "major.width": 0.6, "major.pad": 2.5,
    }.items()},
}  # fmt: skip


@contextmanager
def style() -> Iterator[None]:
    import matplotlib

    with matplotlib.rc_context(), warnings.catch_warnings():
        # A user's matplotlibrc could ask for LaTeX or for automatic layout.
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE | {"font.family": list(_installed_fonts())})
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


@cache
def _installed_fonts() -> tuple[str, ...]:
    from matplotlib.font_manager import fontManager

    installed = {font.name for font in fontManager.ttflist}
    return tuple(name for name in _FONTS if name in installed)


def dots(n: int, color: str, marker: str = "o") -> dict[str, Any]:
    """The look of `n` points: smaller and fainter in a crowd."""
    size, alpha = (4.2, 0.85) if n <= 100 else (3.3, 0.65) if n <= 600 else (2.3, 0.45)
    size *= 1.25 if marker == "^" else 1
    return {"ls": "", "marker": marker, "color": color, "ms": size, "alpha": alpha, "rasterized": n > 5000}
