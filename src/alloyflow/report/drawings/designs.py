"""The designs that were found, and the search for them."""

import numpy as np
import pandas as pd

from alloyflow.report.drawings.sheet import Sheet, log_scale, spans_decades, whole_ticks
from alloyflow.report.drawings.style import BLUE, FAINT, GREY, MUTED, RED, dots
from alloyflow.report.drawings.text import fitted


def front(title: str, x_label: str, y_label: str, designs: pd.DataFrame, measured: pd.DataFrame) -> Sheet:
    """Both frames have `x` and `y`. Designs also have `rank`, `shortlist`, and the ends of their intervals."""
    sheet = Sheet(title, height=3.3)
    entries = [("Designs", BLUE, "o"), ("Shortlist", RED, "D"), ("Measured", GREY, "o")]
    sheet.legend(entries[: 3 if len(measured) else 2])
    axes = sheet.plot(x_label, y_label)
    listed = designs[designs["shortlist"]]
    best = designs.iloc[0]
    axes.plot(measured["x"], measured["y"], **dots(len(measured), GREY))
    axes.plot(designs["x"], designs["y"], **dots(len(designs), BLUE))
    axes.plot([best["x_lower"], best["x_upper"]], [best["y"]] * 2, color=RED, lw=0.8)
    axes.plot([best["x"]] * 2, [best["y_lower"], best["y_upper"]], color=RED, lw=0.8)
    axes.plot(listed["x"], listed["y"], "D", color=RED, ms=5, mec="white", mew=0.5)
    for which in "xy":
        if spans_decades(np.append(designs[which], measured[which])):
            log_scale(axes, which)
    return sheet


def history(title: str, y_label: str, steps: pd.DataFrame) -> Sheet:
    sheet = Sheet(title, height=3.3)
    axes = sheet.plot("Generation", y_label)
    axes.plot(steps["generation"], steps["value"], color=BLUE, marker="o" if len(steps) < 25 else "")
    axes.set_xlim(0, 1.02 * steps["generation"].max())
    whole_ticks(axes.xaxis)
    return sheet


def radar(title: str, scaled: pd.DataFrame, kinds: list[str]) -> Sheet:
    """A row for each series, from 0 for the worst to 1 for the best. `kinds` says what each row is."""
    looks = _radar_looks(kinds)
    sheet = Sheet(title, height=3.3)
    sheet.legend([(str(name), *look) for name, look in zip(scaled.index, looks, strict=True)])
    axes = sheet.axes(0, 0, sheet.width, sheet.height)
    axes.set(xlim=(0, sheet.width), ylim=(sheet.height, 0))
    axes.set_axis_off()
    # Four or eight spokes are turned a little, which keeps their labels off the narrow sides.
    count = scaled.shape[1]
    angles = 2 * np.pi * (np.arange(count + 1) - (count % 4 == 0) / 2) / count
    spokes = np.column_stack([np.sin(angles), -np.cos(angles)])
    up, down = -spokes[:, 1].min(), spokes[:, 1].max()
    radius = min(1.3 if count <= 4 else 0.95, (sheet.height - sheet.top - 0.65) / (up + down))
    hub = np.array([sheet.width / 2, (sheet.top + sheet.height - 0.15 + radius * (up - down)) / 2])

    for ring in (0.25, 0.5, 0.75, 1):
        axes.plot(*(hub + ring * radius * spokes).T, color=FAINT if ring < 1 else GREY, lw=0.6)
    for name, spoke in zip(scaled.columns, spokes, strict=False):
        axes.plot(*np.array([hub, hub + radius * spoke]).T, color=GREY, lw=0.6)
        centred = abs(spoke[0]) < 0.1 or count <= 4
        x, y = hub + radius * spoke + (np.array([0, 0.12 * np.sign(spoke[1])]) if centred else 0.08 * spoke)
        side = "center" if centred else "left" if spoke[0] > 0 else "right"
        room = (2 if centred else 1) * (min(x, sheet.width - x) - 0.05)
        sheet.text(x, y, fitted(name, min(room, 1.6), 8), size=8, ha=side)
    for values, (color, dashes) in zip(scaled.to_numpy(float), looks, strict=True):
        # The worst value lies on the inner ring, since at the hub it could belong to any spoke.
        points = (hub + radius * (0.25 + 0.75 * values[:, None]) * spokes[:-1])[np.isfinite(values)]
        points = np.vstack([points, points[:1]])
        axes.plot(*points.T, color=color, ls=dashes, lw=1.2, marker="o", ms=2.5)
    return sheet


def _radar_looks(kinds: list[str]) -> list[tuple[str, str]]:
    looks = {
        "generation": iter([(GREY, ":"), (GREY, "--"), (MUTED, ":"), (MUTED, "--")]),
        "design": iter([(BLUE, "-")]),
        "reference": iter([(RED, "-")]),
    }
    return [next(looks[kind]) for kind in kinds]
