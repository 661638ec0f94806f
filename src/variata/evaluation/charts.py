"""Charts for the report and the study, drawn with Matplotlib but without its global state."""

import io
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from variata.evaluation.scoring import HELPS, HURTS, UNCLEAR, Gain
from variata.extras import require

GREY = "#6b7280"
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7b3294", "#8c510a")
VERDICT_COLOURS = {HELPS: "#00775a", HURTS: "#b4400a", UNCLEAR: GREY}


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def label(text: str, width: int = 44) -> str:
    """A user's text, short, printable and not read as mathematics."""
    text = "".join(char if char.isprintable() else " " for char in text)
    return (text if len(text) <= width else text[: width - 1] + "…").replace("$", r"\$")


def figure(width: float, height: float, rows: int = 1, columns: int = 1) -> tuple[Any, list[Any]]:
    drawing = require("matplotlib.figure", "eval").Figure((width, height), layout="constrained")
    panels = list(drawing.subplots(rows, columns, squeeze=False).flat)
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return drawing, panels


def svg(drawing: Any) -> bytes:
    """Text stays text, so the viewer's fonts show any script."""
    settings = {"svg.fonttype": "none", "svg.hashsalt": "variata"}
    with require("matplotlib", "eval").rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        blank = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        drawing.savefig(out := io.BytesIO(), format="svg", metadata=blank)
    return out.getvalue()


def draw_gains(axes: Any, gains: Sequence[tuple[str, Gain]]) -> None:
    for place, (_, gain) in enumerate(gains):
        shade = VERDICT_COLOURS[gain.verdict]
        axes.plot(gain.interval, [place, place], color=shade, linewidth=2)
        axes.plot(gain.gain, place, "o", color=shade)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_yticks(range(len(gains)), [name for name, _ in gains])
    axes.set_ylim(len(gains) - 0.5, -0.5)
    axes.set_xlabel("points over repeated originals")


def draw_curves(axes: Any, sizes: Sequence[float], curves: Mapping[str, Sequence[float]]) -> None:
    """The first curve is the baseline."""
    for number, values in enumerate(curves.values()):
        shade, style = (colour(number - 1), "o-") if number else ("black", "--")
        axes.plot(sizes, values, style, color=shade, markersize=3, linewidth=1.3)
    axes.set_xscale("log")
    axes.set_xticks(sizes, [f"{size:,g}" for size in sizes])
    axes.minorticks_off()
