"""A sheet on which things are placed in inches, and its axes.

Matplotlib's automatic layout draws a figure several times over. Here text is measured and cut to fit a
place that is fixed beforehand, so each figure is drawn once.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from alloyflow.report.drawings.style import COLUMN, DPI, MARGIN, MUTED, SMALL
from alloyflow.report.drawings.text import all_fitted, fitted, width_of
from alloyflow.report.numbers import brief

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis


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


def spans_decades(values: np.ndarray) -> bool:
    """Whether a linear axis would crowd most of the values into its first tenth."""
    values = values[np.isfinite(values)]
    if len(values) == 0 or values.min() <= 0:
        return False
    return bool(values.max() > 100 * values.min() and np.median(values) < 0.1 * values.max())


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
