"""The one style of all figures, and a sheet on which things are placed in inches.

Matplotlib's automatic layout draws a figure several times over. Here text is measured and cut to fit a
place that is fixed beforehand, so each figure is drawn once.
"""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from os.path import commonprefix
from typing import TYPE_CHECKING, Any

import numpy as np

from alloyflow.report.numbers import brief

# Matplotlib loads where a figure is drawn: on the workers, and not at all if the figures are in the cache.
if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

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
_NO_DATE: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Picture:
    width: float
    height: float
    files: dict[str, bytes]
    """By format. There is always a PNG."""


def render(draw: Callable[..., Sheet], data: dict[str, Any], stamp: str, formats: Sequence[str]) -> Picture:
    """Draws one figure. `stamp` says what the data is, where it is not real."""
    with style():
        sheet = draw(**data)
        if stamp:
            sheet.text(sheet.width - MARGIN, sheet.height - 0.06, stamp, size=6, color=RED, ha="right")
        files = {name: _vector(sheet.figure, name) for name in formats if name != "png"}
        return Picture(sheet.width, sheet.height, files | {"png": _png(sheet.figure)})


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


def _vector(figure: Figure, name: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=name, metadata=_NO_DATE[name])
    return file.getvalue()


def _png(figure: Figure) -> bytes:
    """With a palette of 256 colours the file is a third of the size, and quicker to write."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    image = image.quantize(256, Image.Quantize.FASTOCTREE)
    palette = np.reshape(image.getpalette() or [], (-1, 3))
    # The quantizer averages the paper with the palest edges of the lines.
    palette[np.asarray(image.crop((0, 0, 1, 1)))] = 255
    image.putpalette(palette.ravel().tolist())
    file = io.BytesIO()
    image.save(file, "png", dpi=(DPI, DPI))
    return file.getvalue()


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
    shared = commonprefix(alike).rstrip("0123456789") if len(set(alike)) > 1 else ""  # noqa: RUF071 (no paths)
    return [
        fitted(f"…{text[len(shared) :]}", inches, size) if shared and text.startswith(shared) else cut
        for text, cut in zip(texts, cuts, strict=True)
    ]


def spans_decades(values: np.ndarray) -> bool:
    """Whether a linear axis would crowd most of the values into its first tenth."""
    values = values[np.isfinite(values)]
    if len(values) == 0 or values.min() <= 0:
        return False
    return bool(values.max() > 100 * values.min() and np.median(values) < 0.1 * values.max())


def dots(n: int, color: str, marker: str = "o") -> dict[str, Any]:
    """The look of `n` points: smaller and fainter in a crowd."""
    size, alpha = (4.2, 0.85) if n <= 100 else (3.3, 0.65) if n <= 600 else (2.3, 0.45)
    size *= 1.25 if marker == "^" else 1
    return {"ls": "", "marker": marker, "color": color, "ms": size, "alpha": alpha, "rasterized": n > 5000}


class Sheet:
    """A figure, filled from the top down. Positions are in inches from its top left corner."""

    def __init__(self, title: str, height: float = 3.1, width: float = COLUMN) -> None:
        from matplotlib.figure import Figure

        self.width, self.height = width, height
        self.figure = Figure((width, height), dpi=DPI)
        self.text(MARGIN, 0.13, fitted(title, width - 2 * MARGIN, 9.5, True), size=9.5, weight="bold")
        self.top = 0.3
        """Where the free space begins."""

    def text(self, x: float, y: float, text: str, va: str = "center_baseline", **look: Any) -> None:
        self.figure.text(x / self.width, 1 - y / self.height, text, va=va, **look)

    def box(self, x: float, y: float, width: float, height: float, color: str) -> None:
        from matplotlib.patches import Rectangle

        corner = (x, self.height - y - height)
        inches = self.figure.dpi_scale_trans
        self.figure.add_artist(Rectangle(corner, width, height, color=color, lw=0, transform=inches))

    def legend(self, entries: Sequence[tuple[str, str, str]]) -> None:
        """Rows of (label, colour, mark) under the title. A mark is a marker, a line style or `band`."""
        x, y = MARGIN, self.top + 0.03
        for label, color, mark in entries:
            label = fitted(label, self.width - 2 * MARGIN - 0.2, SMALL)
            indent = 0.19 if mark in ("band", "-", "--", ":") else 0.12
            needed = indent + width_of(label, SMALL)
            if x > MARGIN and x + needed > self.width - MARGIN:
                x, y = MARGIN, y + 0.15
            self._swatch(x, y, color, mark)
            self.text(x + indent, y, label, size=SMALL, color=MUTED)
            x += needed + 0.12
        self.top = y + 0.15

    def _swatch(self, x: float, y: float, color: str, mark: str) -> None:
        from matplotlib.lines import Line2D

        if mark == "band":
            self.box(x, y - 0.045, 0.15, 0.09, color)
            return
        is_line = mark in ("-", "--", ":")
        xs = [x, x + 0.15] if is_line else [x + 0.04]
        look: dict[str, Any] = {"ls": mark} if is_line else {"marker": mark, "ms": 4.5}
        inches = self.figure.dpi_scale_trans
        self.figure.add_artist(Line2D(xs, [self.height - y] * len(xs), color=color, transform=inches, **look))

    def colour_key(self, label: str, colors: Sequence[str], low: str, high: str) -> None:
        """A row under the title: the label, then the colours between their two ends."""
        y, bar = self.top + 0.03, 0.63
        room = self.width - 2 * MARGIN - bar - width_of(low, SMALL) - width_of(high, SMALL) - 0.2
        start = f"{fitted(label, room, SMALL)}:  {low}"
        self.text(MARGIN, y, start, size=SMALL, color=MUTED)
        x = MARGIN + width_of(start, SMALL) + 0.05
        for step, color in enumerate(colors):
            self.box(x + bar * step / len(colors), y - 0.04, bar / len(colors), 0.08, color)
        self.text(x + bar + 0.05, y, high, size=SMALL, color=MUTED)
        self.top = y + 0.15

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        bottom = self.height - top - height
        axes = self.figure.add_axes(
            (left / self.width, bottom / self.height, width / self.width, height / self.height)
        )
        for axis, spaces in ((axes.xaxis, width / 0.46), (axes.yaxis, height / 0.38)):
            # With no place given for the (unused) label, matplotlib lays out every tick to find one.
            axis.set_label_coords(0, 0)
            _tune_ticks(axis, nbins=max(3, round(spaces)), steps=[1, 2, 5, 10], min_n_ticks=3)
            axis.set_major_formatter(_tick)
        return axes

    def plot(self, x_label: str, y_label: str, left: float = 0.66) -> Axes:
        """Axes that fill the free space."""
        width, height = self.width - left - 0.2, self.height - self.top - 0.52
        self.x_label(x_label, left + width / 2)
        self.y_label(y_label, self.top + height / 2)
        return self.axes(left, self.top, width, height)

    def x_label(self, label: str, middle: float) -> None:
        label = fitted(label, self.width - 2 * MARGIN)
        middle = min(middle, self.width - MARGIN - width_of(label) / 2)
        self.text(middle, self.height - 0.21, label, ha="center")

    def y_label(self, label: str, middle: float) -> None:
        room = 2 * min(middle - 0.26, self.height - middle)
        self.text(MARGIN + 0.05, middle, fitted(label, room), rotation=90, ha="center", va="center")

    def rows(self, labels: Sequence[str], x_label: str) -> Axes:
        """Axes that fill the free space, with row i at y = i, from the top down, and its label on the left."""
        labels = all_fitted(labels, 0.5 * self.width, 8)
        left = max(width_of(label, 8) for label in labels) + MARGIN + 0.07
        axes = self.plot(x_label, "", left)
        pitch = (self.height - self.top - 0.52) / len(labels)
        for row, label in enumerate(labels):
            self.text(left - 0.06, self.top + (row + 0.5) * pitch, label, size=8, ha="right")
        axes.set(yticks=[], ylim=(len(labels) - 0.5, -0.5))
        axes.spines["left"].set_visible(False)
        return axes


def log_scale(axes: Axes, which: str, fine: bool = False) -> None:
    axes.set(**{f"{which}scale": "log"})
    axis: Axis = getattr(axes, f"{which}axis")
    _tune_ticks(axis, numticks=10 if fine else 6, subs=(1, 2, 5) if fine else (1,))
    axis.minorticks_off()
    axis.set_major_formatter(_tick)


def whole_ticks(axis: Axis) -> None:
    _tune_ticks(axis, nbins=5, integer=True, min_n_ticks=2)


def _tune_ticks(axis: Axis, **settings: Any) -> None:
    axis.get_major_locator().set_params(**settings)


def _tick(value: float, _: float) -> str:
    plain = f"{value + 0.0:.10g}"
    return plain.replace("-", "−") if len(plain) <= 7 and "e" not in plain else brief(round(value, 15))
