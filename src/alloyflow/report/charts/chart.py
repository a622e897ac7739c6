"""A figure that is still to be drawn."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from alloyflow.report.drawings.sheet import Sheet
from alloyflow.report.names import Names


@dataclass(frozen=True)
class Chart:
    """The page finds a chart by its kind and the target that it is about."""

    kind: str
    target: str
    detail: str
    draw: Callable[..., Sheet]
    data: dict[str, Any]


def chart(kind: str, draw: Callable[..., Sheet], *, target: str = "", detail: str = "", **data: Any) -> Chart:
    return Chart(kind, target, detail, draw, data)


def file_stems(charts: Sequence[Chart], names: Names) -> list[str]:
    """Names that every file system takes, and that differ even where case is ignored."""
    stems: dict[str, str] = {}
    for chart in charts:
        words = [chart.kind, names.short(chart.target), chart.detail]
        stem = plain = "_".join(filter(None, (re.sub(r"\W+", "_", word).strip("_")[:30] for word in words)))
        repeat = 1
        while stem.casefold() in stems:
            repeat += 1
            stem = f"{plain}_{repeat}"
        stems[stem.casefold()] = stem
    return list(stems.values())
