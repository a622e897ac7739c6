"""What the table holds, and tables of numbers as colours."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from alloyflow.report.drawings.sheet import Sheet, log_scale, spans_decades, whole_ticks
from alloyflow.report.drawings.style import BLUE, COLUMN, FAINT, INK, MARGIN, MOST_STROKES, MUTED, dots
from alloyflow.report.drawings.text import all_fitted, fitted, width_of
from alloyflow.report.numbers import brief, number, percent, score
from alloyflow.wording import significant

DIVERGING = (
    "#1a5a9a",
    "#4690c4",
    "#93c2de",
    "#cfe2ee",
    "#ebebe9",
    "#f8d9c4",
    "#f0a582",
    "#d8654b",
    "#a82a25",
)
RISING = ("#e4edf5", "#c6dbec", "#9cc5e0", "#68a7d0", "#3c86bc", "#1a64a2", "#0b4178")
_MOST_CELLS_WITH_NUMBERS = 70


def heat_map(
    title: str, key: str, table: pd.DataFrame, ends: tuple[float, float], shares: bool = True
) -> Sheet:
    """Blank cells stay empty. Colours diverge where `ends` are −1 and 1. `shares` are written as Q² is."""
    from matplotlib.colors import ListedColormap

    colors = DIVERGING if ends == (-1, 1) else RISING
    rows, columns = (all_fitted(list(names), 1.6, 8) for names in table.axes)
    left = max(width_of(name, 8) for name in rows) + MARGIN + 0.07
    numbered = table.count().sum() <= _MOST_CELLS_WITH_NUMBERS
    least = 0.33 if numbered else 0.24 if len(columns) <= 14 else 0.18
    across = min(0.62, max(least, (COLUMN - left - 0.15) / len(columns)))
    down = min(across, max(0.18 if numbered else least, 2.0 / len(rows)))
    widest = max(width_of(name, 8) for name in columns)
    upright = widest < across - 0.04
    height = 0.45 + down * len(rows) + (0.15 if upright else widest) + 0.24
    sheet = Sheet(title, height, width=max(COLUMN, left + across * len(columns) + 0.15))
    sheet.colour_key(key, colors, *(brief(significant(end, 3)) for end in ends))

    axes = sheet.axes(left, sheet.top, across * len(columns), down * len(rows))
    values = table.to_numpy(float)
    axes.pcolormesh(
        values, cmap=ListedColormap(colors), vmin=ends[0], vmax=ends[1], edgecolors="white", lw=0.6
    )
    axes.invert_yaxis()
    axes.set_axis_off()
    for row, name in enumerate(rows):
        sheet.text(left - 0.06, sheet.top + (row + 0.5) * down, name, size=8, ha="right")
    for column, name in enumerate(columns):
        x, y = left + (column + 0.5) * across, sheet.top + down * len(rows) + 0.05
        sheet.text(x, y, name, size=8, ha="center", va="top", rotation=0 if upright else 90)
    for row, column in np.argwhere(np.isfinite(values)) if numbered else ():
        value = values[row, column]
        depth = abs(value) if colors is DIVERGING else (value - ends[0]) / ((ends[1] - ends[0]) or 1)
        x, y = left + (column + 0.5) * across, sheet.top + (row + 0.5) * down
        text = score(value) if shares else number(value, 3 if ends[0] else 2)
        sheet.text(x, y, text, size=6.5, ha="center", color="white" if depth > 0.56 else INK)
    return sheet


def blank_patterns(title: str, blank: pd.DataFrame) -> Sheet:
    """A strip for each column, dark where a row is blank. Rows with one pattern lie together."""
    sheet = Sheet(title, height=max(1.7, 1.0 + 0.16 * blank.shape[1]))
    sheet.legend([("Blank", BLUE, "band"), ("Known", FAINT, "band")])
    axes = sheet.rows(list(blank.columns), "Rows, sorted by their pattern of blanks")
    cells = blank.to_numpy()[np.lexsort(~blank.to_numpy().T[::-1])]
    stride = -(-len(cells) // MOST_STROKES)
    steps = np.diff(cells[::stride].T.astype(int), prepend=0, append=0)
    (strips, starts), (_, stops) = np.nonzero(steps == 1), np.nonzero(steps == -1)
    thickness = 72 * 0.8 * (sheet.height - sheet.top - 0.52) / blank.shape[1]
    axes.hlines(range(blank.shape[1]), 0, len(blank), colors=FAINT, lw=thickness)
    axes.hlines(strips, stride * starts, stride * stops, colors=BLUE, lw=thickness)
    for row, share in enumerate(blank.mean()):
        axes.text(
            1.2 * len(blank), row, percent(share), size=7, color=MUTED, ha="right", va="center_baseline"
        )
    axes.set_xlim(0, 1.16 * len(blank))
    axes.spines["bottom"].set_bounds(0, len(blank))
    whole_ticks(axes.xaxis)
    axes.set_xticks([tick for tick in axes.get_xticks() if 0 <= tick <= len(blank)])
    return sheet


def recovered(title: str, label: str, q2: float, cells: pd.DataFrame) -> Sheet:
    sheet = Sheet(title, height=2.9)
    sheet.legend([(f"Hidden cells, Q² = {score(q2)}", BLUE, "o")])
    axes = sheet.plot(f"True {label}", f"Recovered {label}")
    values = cells[["true", "recovered"]].to_numpy()
    axes.plot([values.min(), values.max()], [values.min(), values.max()], color=MUTED, lw=0.6)
    axes.plot(cells["true"], cells["recovered"], **dots(len(cells), BLUE))
    if spans_decades(values.ravel()):
        log_scale(axes, "x")
        log_scale(axes, "y")
    return sheet


def distributions(title: str, histograms: Sequence[tuple[str, np.ndarray, float, float]]) -> Sheet:
    """Small histograms from (label, counts, least, greatest). They share one axes, which is far quicker."""
    per_line = min(len(histograms), 2 if len(histograms) <= 4 else 5)
    width = COLUMN if per_line <= 2 else 7.2
    pitch = (width - MARGIN) / per_line
    sheet = Sheet(title, 0.45 + 0.9 * -(-len(histograms) // per_line), width)
    axes = sheet.axes(0, 0, sheet.width, sheet.height)
    axes.set(xlim=(0, sheet.width), ylim=(sheet.height, 0))
    axes.set_axis_off()
    for place, (label, counts, least, greatest) in enumerate(histograms):
        x, y, length = MARGIN + pitch * (place % per_line), 0.4 + 0.9 * (place // per_line), pitch - 0.2
        sheet.text(x, y, fitted(label, length + 0.1, 8), size=8)
        middles = x + length * (np.arange(len(counts)) + 0.5) / len(counts)
        heights = np.where(counts > 0, np.maximum(0.42 * counts / counts.max(), 0.015), 0)
        axes.vlines(middles, y + 0.53, y + 0.53 - heights, colors=BLUE, lw=72 * 0.85 * length / len(counts))
        sheet.box(x, y + 0.53, length, 0.008, MUTED)
        sheet.text(x, y + 0.62, brief(least), size=7, color=MUTED)
        sheet.text(x + length, y + 0.62, brief(greatest), size=7, color=MUTED, ha="right")
    return sheet
