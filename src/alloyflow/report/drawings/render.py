"""From a drawing to its files.

Matplotlib loads where a figure is drawn: on the workers, and not at all if the figures are in the cache.
"""

from __future__ import annotations

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from alloyflow.report.drawings.sheet import Sheet
from alloyflow.report.drawings.style import DPI, MARGIN, RED, style

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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
