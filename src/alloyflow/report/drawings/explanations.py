"""What the models have learned."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from alloyflow.report.drawings.sheet import Sheet, log_scale, spans_decades, whole_ticks
from alloyflow.report.drawings.style import (
    BLUE,
    COLUMN,
    FAINT,
    GREY,
    LOW_TO_HIGH,
    MARGIN,
    MUTED,
    PALE_BLUE,
    RED,
    SERIES,
    dots,
)
from alloyflow.report.drawings.text import extent_of
from alloyflow.report.numbers import brief, number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_CATEGORIES = 8


def bars(
    title: str, x_label: str, values: pd.Series, marked: Sequence[bool] = (), key: Sequence[str] = ()
) -> Sheet:
    """A bar for each value, by its label. `key` names the marked bars and the others."""
    sheet = Sheet(title, height=_height(len(values)))
    if key:
        sheet.legend([(key[0], BLUE, "band"), (key[1], GREY, "band")])
    axes = sheet.rows(list(values.index), x_label)
    colors = [BLUE if mark else GREY for mark in marked] or BLUE
    thickness = 72 * min(0.2, 0.62 * (sheet.height - sheet.top - 0.52) / len(values))
    axes.hlines(np.arange(len(values)), 0, values, colors=colors, lw=thickness)
    longest = values.max() or 1
    for row, value in enumerate(values):
        text = brief(value) if key else number(value, 2 if value < 10 else 3)
        axes.text(value + 0.025 * longest, row, text, size=7, color=MUTED, va="center_baseline")
    axes.set_xlim(0, 1.17 * longest)
    return sheet


def _height(rows: int) -> float:
    return max(3.1, 1.0 + 0.16 * rows)


def beeswarm(title: str, x_label: str, values: pd.DataFrame, data: pd.DataFrame) -> Sheet:
    """Columns are labels, in the order to show."""
    sheet = Sheet(title, height=_height(values.shape[1]))
    sheet.colour_key("Value of the input", LOW_TO_HIGH, "low", "high")
    axes = sheet.rows(list(values.columns), x_label)
    effects = values.to_numpy()
    bin_width = np.ptp(effects) / 90 or 1
    heights = np.column_stack([row + _swarm(effect, bin_width) for row, effect in enumerate(effects.T)])
    shades = np.column_stack([_shades(cells)[0] for _, cells in data.items()])
    axes.hlines(
        range(values.shape[1]), 0, 1, colors=FAINT, lw=0.5, transform=axes.get_yaxis_transform(), zorder=0
    )
    axes.axvline(0, color=MUTED, lw=0.6, zorder=1)
    _shaded_dots(axes, effects.ravel(), heights.ravel(), shades.ravel(), size=2.2 if len(values) > 80 else 3)
    return sheet


def _swarm(effect: np.ndarray, bin_width: float) -> np.ndarray:
    """Offsets that stack the points of each bin on both sides of the row's line."""
    bins = pd.Series(np.round(effect / bin_width)).sample(frac=1, random_state=0)
    place = bins.groupby(bins).cumcount().sort_index().to_numpy()
    offsets = np.ceil(place / 2) * np.where(place % 2, 1, -1)
    return np.asarray(offsets * min(0.09, 0.38 / max(np.abs(offsets).max(), 1)))


def _shades(cells: pd.Series) -> tuple[np.ndarray, float, float]:
    """Each cell's place in LOW_TO_HIGH (−1 for a blank or a category), and the values of the two ends."""
    if not pd.api.types.is_numeric_dtype(cells) or cells.isna().all():
        return np.full(len(cells), -1), np.nan, np.nan
    values = cells.to_numpy(float)
    low, high = np.nanquantile(values, [0.05, 0.95], method="nearest")
    if low == high:
        low, high = np.nanmin(values), np.nanmax(values)
    scale = np.log if spans_decades(values) else np.asarray
    share = (scale(values) - scale(low)) / ((scale(high) - scale(low)) or 1)
    shades = np.round(np.clip(share, 0, 1) * (len(LOW_TO_HIGH) - 1))
    return np.nan_to_num(shades, nan=-1).astype(int), low, high


def _shaded_dots(axes: "Axes", x: np.ndarray, y: np.ndarray, shades: np.ndarray, size: float) -> None:
    """One marker stamped many times draws far faster than `scatter`. The extremes lie on top."""
    middle = len(LOW_TO_HIGH) // 2
    for shade in sorted(np.unique(shades), key=lambda shade: abs(shade - middle) if shade >= 0 else -1):
        color = LOW_TO_HIGH[shade] if shade >= 0 else GREY
        axes.plot(x[shades == shade], y[shades == shade], "o", color=color, ms=size, alpha=0.8)


def dependence(
    title: str, y_label: str, effect: np.ndarray, cells: pd.Series, partner: pd.Series | None
) -> Sheet:
    """The series are named by their labels."""
    sheet = Sheet(title)
    shades, colors = np.zeros(len(cells), int), None
    if partner is not None and pd.api.types.is_numeric_dtype(partner):
        shades, low, high = _shades(partner)
        sheet.colour_key(str(partner.name), LOW_TO_HIGH, brief(low), brief(high))
    elif partner is not None:
        shades, names = _commonest(partner, 4)
        colors = SERIES
        sheet.legend([(f"{partner.name}: {n}" if i == 0 else n, colors[i], "o") for i, n in enumerate(names)])
    if pd.api.types.is_numeric_dtype(cells):
        axes = sheet.plot(str(cells.name), y_label)
        axes.axhline(0, color=MUTED, lw=0.6)
        x, y = cells.to_numpy(float), effect
        if spans_decades(x):
            log_scale(axes, "x")
    else:
        codes, names = _commonest(cells, _MOST_CATEGORIES)
        axes = sheet.rows(names, y_label)
        axes.axvline(0, color=MUTED, lw=0.6)
        x, y = effect, codes + np.random.default_rng(0).uniform(-0.25, 0.25, len(codes))
    if colors is None:
        _shaded_dots(axes, x, y, shades, dots(len(x), BLUE)["ms"])
    else:
        for shade in np.unique(shades):
            axes.plot(x[shades == shade], y[shades == shade], **dots(len(x), colors[shade]))
    return sheet


def _commonest(cells: pd.Series, most: int) -> tuple[np.ndarray, list[str]]:
    """Codes and names of categories, the rare ones taken together."""
    cells = cells.fillna("(blank)")
    names = list(cells.value_counts().index)
    if len(names) > most:
        names = [*names[: most - 1], "(others)"]
    codes = cells.map({name: code for code, name in enumerate(names)}).fillna(len(names) - 1)
    return codes.to_numpy(int), names


def response(
    title: str, x_label: str, y_label: str, alloy: str, curve: pd.DataFrame, measured: pd.DataFrame
) -> Sheet:
    """`curve` has `x` and the prediction columns. `measured` has `x` and `y`."""
    sheet = Sheet(title)
    far = ~curve["in_domain"]
    entries = [(alloy, BLUE, "-")]
    entries += [("90% interval", PALE_BLUE, "band")] if curve["lower"].notna().any() else []
    entries += [("Far from the data", BLUE, ":")] if far.any() else []
    entries += [("Measured", RED, "o")] if len(measured) else []
    sheet.legend(entries)
    axes = sheet.plot(x_label, y_label)
    axes.fill_between(curve["x"], curve["lower"], curve["upper"], color=PALE_BLUE, lw=0)
    axes.plot(curve["x"], curve["predicted"], color=BLUE, ls=":")
    axes.plot(curve["x"], curve["predicted"].mask(far), color=BLUE, lw=1.6)
    axes.plot(measured["x"], measured["y"], **dots(len(measured), RED))
    if spans_decades(curve["x"].to_numpy()):
        log_scale(axes, "x")
    if spans_decades(curve[["lower", "predicted", "upper"]].to_numpy().ravel()):
        log_scale(axes, "y")
    return sheet


def equation(title: str, latex: str) -> Sheet:
    """As many terms to a line as fit. The sheet is as wide as the longest needs."""
    size, lines = 11, [""]
    for term in terms_of(f"= {latex}"):
        if lines[-1] and extent_of(f"${lines[-1]} {term}$", size, math=True)[0] > 6.4:
            lines.append(r"\quad")
        lines[-1] += f" {term}"
    widths, heights, depths = np.array([extent_of(f"${line}$", size, math=True) for line in lines]).T
    bottoms = 0.25 + np.cumsum(heights + 0.14)
    sheet = Sheet(title, height=bottoms[-1] + 0.25, width=max(COLUMN, widths.max() + 0.3))
    for line, baseline in zip(lines, bottoms - depths, strict=True):
        sheet.text(MARGIN, baseline, f"${line}$", size=size, parse_math=True, va="baseline")
    return sheet


def terms_of(latex: str) -> list[str]:
    """Cuts a sum before each sign that lies outside all brackets."""
    cuts, depth = [0], 0
    for token in re.finditer(r"\\left|\\right|\\.|[{}]| [+-] ", latex):
        depth += {r"\left": 1, "{": 1, r"\right": -1, "}": -1}.get(token[0], 0)
        if depth == 0 and token[0] in (" + ", " - "):
            cuts.append(token.start() + 1)
    return [latex[start:stop].strip() for start, stop in pairwise([*cuts, len(latex)])]


def equation_front(title: str, y_label: str, front: pd.DataFrame, chosen: str) -> Sheet:
    sheet = Sheet(title)
    used = front[front["equation"] == chosen]
    sheet.legend([("Best of its size", BLUE, "o"), ("Chosen", RED, "D")][: 2 if len(used) else 1])
    axes = sheet.plot("Size of the equation (symbols)", y_label)
    axes.step(front["size"], front["error"], "o-", where="post", color=BLUE, lw=0.9)
    axes.plot(used["size"], used["error"], "D", color=RED, ms=6)
    axes.set_ylim(bottom=0)
    whole_ticks(axes.xaxis)
    return sheet


def stacked_bars(title: str, x_label: str, parts: pd.DataFrame) -> Sheet:
    """A bar for each row, made of its columns. The last column gathers the rest."""
    sheet = Sheet(title, height=_height(len(parts)) + 0.15 * max(parts.shape[1] - 2, 0))
    colors = [*SERIES[: parts.shape[1] - 1], GREY] if parts.shape[1] > 1 else [BLUE]
    sheet.legend([(str(name), color, "band") for name, color in zip(parts, colors, strict=True)])
    axes = sheet.rows(list(parts.index), x_label)
    ends = parts.cumsum(axis=1)
    thickness = 72 * min(0.2, 0.62 * (sheet.height - sheet.top - 0.52) / len(parts))
    for name, color in zip(parts, colors, strict=True):
        axes.hlines(np.arange(len(parts)), ends[name] - parts[name], ends[name], colors=color, lw=thickness)
    axes.set_xlim(left=0)
    return sheet
