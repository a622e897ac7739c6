"""How well the models predict."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from alloyflow.learn.intervals import COVERAGE
from alloyflow.report.drawings.sheet import Sheet, log_scale, spans_decades, whole_ticks
from alloyflow.report.drawings.style import (
    BLUE,
    FAINT,
    GREY,
    INK,
    MOST_STROKES,
    MUTED,
    PALE_BLUE,
    RED,
    SERIES,
    SMALL,
    dots,
)
from alloyflow.report.drawings.text import fitted
from alloyflow.report.numbers import brief, percent, with_unit

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Band:
    """The errors that count as small: up to a share of the value, a factor, or an amount."""

    label: str
    below: float = 1.0
    above: float = 1.0
    amount: float = 0.0

    def around(self, measured: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return measured * self.below - self.amount, measured * self.above + self.amount

    def holds(self, rows: pd.DataFrame) -> float:
        return float(rows["predicted"].between(*self.around(rows["measured"].to_numpy())).mean())


def error_band(held_out: pd.DataFrame, unit: str | None, share: float | None) -> Band:
    """The narrowest round band that holds four rows in five, unless `share` is given."""
    measured, bands = held_out["measured"].to_numpy(), []
    # A share of the value needs a true zero.
    if measured.min() >= 0:
        bands = [
            Band(f"±{100 * s:g}%", 1 - s, 1 + s)
            for s in ([share] if share else (0.02, 0.05, 0.1, 0.2, 0.3, 0.5))
        ]
        if share:
            return bands[0]
    if spans_decades(measured):
        bands += [Band(f"Factor of {factor}", 1 / factor, factor) for factor in (2, 3, 5, 10)]
    amount = _round_up(
        float(np.quantile(np.abs(held_out["predicted"] - measured), 0.8, method="inverted_cdf")) or 1.0
    )
    fixed = Band(f"±{with_unit(brief(amount), unit)}", amount=amount)
    return next((band for band in bands if band.holds(held_out) >= 0.8), fixed)


def _round_up(value: float) -> float:
    decade = 10.0 ** np.floor(np.log10(abs(value)))
    return float(next(step * decade for step in (1, 2, 3, 5, 10) if step * decade >= value))


def parity(
    title: str,
    label: str,
    training: pd.DataFrame,
    held_out: pd.DataFrame,
    test: pd.DataFrame,
    scores: str,
    band: Band,
) -> Sheet:
    """Each frame has `measured` and `predicted`."""
    values = pd.concat([training, held_out, test])[["measured", "predicted"]].to_numpy()
    log = spans_decades(values.ravel())
    ends = _ends(values, log)
    within = f"{band.label} ({percent(band.holds(held_out))} of rows)"

    sheet = Sheet(title, height=3.3)
    tested = [("Test table", RED, "D")] if len(test) else []
    sheet.legend([("Training", GREY, "o"), ("Held out", BLUE, "o"), *tested, (within, FAINT, "band")])
    axes = sheet.plot(f"Measured {label}", f"Predicted {label}")
    axes.fill_between(ends, *band.around(ends), color=FAINT, lw=0)
    axes.plot(ends, ends, color=MUTED, lw=0.6)
    axes.plot(training["measured"], training["predicted"], **dots(len(training), GREY))
    axes.plot(held_out["measured"], held_out["predicted"], **dots(len(held_out), BLUE))
    axes.plot(test["measured"], test["predicted"], **dots(len(test), RED, "D"))
    axes.text(
        s=scores, transform=axes.transAxes, size=8, linespacing=1.4, **_emptier_corner(values, ends, log)
    )
    if log:
        log_scale(axes, "x")
        log_scale(axes, "y")
    else:
        axes.yaxis.set_major_locator(axes.xaxis.get_major_locator())
    axes.set(xlim=ends, ylim=ends)
    return sheet


def _emptier_corner(values: np.ndarray, ends: np.ndarray, log: bool) -> dict[str, Any]:
    low, high = np.log(ends) if log else ends
    x, y = ((np.log(values) if log else values).T - low) / (high - low)
    if np.sum((x < 0.5) & (y > 0.75)) <= np.sum((x > 0.5) & (y < 0.25)):
        return {"x": 0.04, "y": 0.98, "va": "top"}
    return {"x": 0.99, "y": 0.03, "va": "bottom", "ha": "right"}


def _ends(values: np.ndarray, log: bool) -> np.ndarray:
    scaled = np.log(values) if log else values
    low, high = np.nanmin(scaled), np.nanmax(scaled)
    ends = np.array([low, high]) + np.array([-0.05, 0.05]) * ((high - low) or 1)
    return np.exp(ends) if log else ends


def residuals(title: str, label: str, unit: str | None, held_out: pd.DataFrame) -> Sheet:
    sheet, error = Sheet(title, height=3.3), _Error(held_out)
    errors, far = error.against("measured"), ~held_out["in_domain"]
    sheet.legend([("Near the data", BLUE, "o"), ("Far from the data", RED, "^")][: 2 if far.any() else 1])
    axes = sheet.plot(f"Predicted {label}", error.label(unit))
    axes.plot(held_out["predicted"][~far], errors[~far], **dots(len(held_out), BLUE))
    axes.plot(held_out["predicted"][far], errors[far], **dots(len(held_out), RED, "^"))
    if error.is_ratio:
        log_scale(axes, "x")
    error.centre(axes)
    return sheet


def row_errors(title: str, unit: str | None, held_out: pd.DataFrame) -> Sheet:
    """Each row's error, over the errors that its interval allows."""
    sheet, error = Sheet(title, height=3.3), _Error(held_out)
    errors, below, above = (error.against(name) for name in ("measured", "upper", "lower"))
    outside = (held_out["measured"] < held_out["lower"]) | (held_out["measured"] > held_out["upper"])
    if held_out["lower"].notna().any():
        interval = (f"{COVERAGE:.0%} interval", PALE_BLUE, "band")
        sheet.legend([interval, ("Inside it", BLUE, "o"), ("Outside it", RED, "^")])
    axes = sheet.plot("Row of the table", error.label(unit))
    # Rows that were left out leave no gaps.
    rows, x = np.unique(held_out["row"], return_inverse=True)
    ticks = np.unique(np.linspace(0, len(rows) - 1, 5).round().astype(int))
    axes.set_xticks(ticks, [str(row) for row in rows[ticks]])

    # One line with gaps draws many times faster than a line for each row.
    stride, thickness = -(-len(x) // MOST_STROKES), float(np.clip(190 / len(rows), 0.5, 4))
    heights = np.column_stack([below, above, np.full(len(x), np.nan)])[::stride].ravel()
    axes.plot(
        np.repeat(x[::stride], 3), heights, color=PALE_BLUE, lw=thickness, solid_capstyle="butt", zorder=0
    )
    axes.plot(x[~outside], errors[~outside], **dots(len(held_out), BLUE))
    axes.plot(x[outside], errors[outside], **dots(len(held_out), RED, "^"))
    error.centre(axes)
    return sheet


class _Error:
    """A difference, or a ratio where the values span decades and only the greatest would show."""

    def __init__(self, held_out: pd.DataFrame) -> None:
        self._rows = held_out
        self.is_ratio = spans_decades(held_out[["measured", "predicted"]].to_numpy().ravel())

    def against(self, column: str) -> pd.Series:
        predicted, other = self._rows["predicted"], self._rows[column]
        return predicted / other if self.is_ratio else predicted - other

    def label(self, unit: str | None) -> str:
        if self.is_ratio:
            return "Predicted ÷ measured"
        return f"Predicted − measured ({unit})" if unit else "Predicted − measured"

    def centre(self, axes: "Axes") -> None:
        """Shows every error, and the usual interval, on both sides of no error."""
        sizes = pd.DataFrame({name: self.against(name) for name in ("measured", "upper")})
        sizes = (np.log(sizes) if self.is_ratio else sizes).abs()
        reach = 1.08 * max(sizes["measured"].max(), sizes["upper"].fillna(0).median()) or 1
        axes.axhline(1 if self.is_ratio else 0, color=MUTED, lw=0.6)
        if self.is_ratio:
            log_scale(axes, "y", fine=reach < np.log(30))
        axes.set_ylim((np.exp(-reach), np.exp(reach)) if self.is_ratio else (-reach, reach))


def intervals(title: str, x_label: str, rows: pd.DataFrame, goal: float | None = None) -> Sheet:
    """A point with its range for each row: `label, value, low, high, marked`."""
    sheet = Sheet(title, height=1.0 + 0.22 * max(len(rows), 2))
    axes = sheet.rows(list(rows["label"]), x_label)
    at = np.arange(len(rows))
    colors = np.where(rows["marked"], BLUE, MUTED)
    axes.hlines(at, rows["low"], rows["high"], colors=list(np.where(rows["marked"], BLUE, GREY)), lw=1.3)
    axes.scatter(rows["value"], at, c=colors, s=26, lw=0, zorder=3, clip_on=False)
    if goal is None:
        axes.set_xlim(left=0)
    else:
        axes.axvline(goal, color=INK, lw=0.7, ls="--")
        axes.set_xlim(min(70, np.nanmin(rows[["value", "low"]].to_numpy()) - 3), 100)
    return sheet


def convergence(title: str, y_label: str, searches: dict[str, list[pd.DataFrame]]) -> Sheet:
    """By model, the `trial` and `score` of each search. The last is the final model's."""
    sheet = Sheet(title, height=3.3)
    alone = len(searches) == 1
    styles = [(SERIES[i % len(SERIES)], "-" if i < len(SERIES) else "--") for i in range(len(searches))]
    if alone:
        others = [("Other folds", GREY, "-")] if len(next(iter(searches.values()))) > 1 else []
        sheet.legend([("Trial", BLUE, "o"), ("Best so far", BLUE, "-"), *others])
    else:
        sheet.legend([(fitted(name, 1.4, SMALL), *look) for name, look in zip(searches, styles, strict=True)])
    axes = sheet.plot("Trial", y_label)
    bests = []
    for (*folds, final), (color, dashes) in zip(searches.values(), styles, strict=True):
        for trials, look in [(fold, {"color": GREY, "lw": 0.7}) for fold in folds if alone] + [
            (final, {"color": color, "ls": dashes})
        ]:
            bests.append(trials["score"].cummin().ffill())
            axes.step(trials["trial"] + 1, bests[-1], where="post", **look)
        axes.plot(final["trial"] + 1, final["score"], **dots(len(final) * len(searches) ** 2, color))
    # A few hopeless trials would flatten the curves.
    lines = pd.concat(bests)
    usual = pd.concat([trials[-1]["score"] for trials in searches.values()]).quantile(0.8)
    low, high = lines.min(), max(lines.quantile(0.97), usual)
    if high > low:
        axes.set_ylim(low - 0.06 * (high - low), high + 0.06 * (high - low))
    whole_ticks(axes.xaxis)
    return sheet
