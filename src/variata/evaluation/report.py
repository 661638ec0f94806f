"""The HTML report: one file, without scripts or links."""

import base64
import os
from collections import Counter
from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np

from variata.atomic import atomic_path
from variata.evaluation import charts
from variata.evaluation.inspecting import Inspection, inspect, map_of
from variata.evaluation.results import Comparison, Evaluation
from variata.evaluation.scoring import Gain
from variata.evaluation.tasks import Task

_HEAD = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Does augmentation help?</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1f2937; background: white;
  max-width: 52rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { margin-top: 2.2rem; border-bottom: 1px solid #d1d5db }
img { max-width: 100% }
.wide { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal }
th, td { padding: .25rem .7rem; text-align: right; border-bottom: 1px solid #e5e7eb }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
.verdict { border-left: 5px solid; padding: .4rem .9rem; background: #f9fafb }
.note { color: #4b5563; font-size: .9rem }
li { white-space: pre-wrap }
ins { background: #bbf7d0; text-decoration: underline } del { background: #fecaca }
</style></head><body><h1>Does augmentation help?</h1>"""
_MARKS = {"kept": "{}", "removed": "<del>{}</del>", "added": "<ins>{}</ins>"}
_MOST_CLASSES = 24


def write_report(result: Evaluation, path: str | os.PathLike[str]) -> None:
    parts = [_HEAD, *_summary(result), *_curves(result)]
    for comparison in result.comparisons.values():
        parts += _details(comparison, result.task)
    with atomic_path(path) as scratch:
        scratch.write_bytes("\n".join([*parts, "</body></html>\n"]).encode(errors="replace"))


def _note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'


def _image(drawing: Any, description: str) -> str:
    data = base64.b64encode(charts.svg(drawing)).decode()
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{data}">'


def _table(rows: Sequence[Sequence[str]]) -> str:
    lines = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        for number, row in enumerate(rows)
        for tag in ["td" if number else "th"]
    )
    return f'<div class="wide"><table><tr>{"</tr><tr>".join(lines)}</tr></table></div>'


def _summary(result: Evaluation) -> list[str]:
    parts: list[str] = []
    gains: list[tuple[str, Gain]] = []
    for each in result.comparisons.values():
        clean, name = each.clean, charts.label(each.name, 32)
        parts.append(
            f'<p class="verdict" style="border-color: {charts.VERDICT_COLOURS[clean.verdict]}">'
            f"{escape(each.name)}: <strong>{clean.verdict}</strong>. "
            f"{clean} points of {result.metric_name} over the originals repeated as often.</p>"
        )
        gains += [(f"{name}, {result.metric_name}", clean), (f"{name}, macro F1", each.macro)]
        gains += [(f"{name}, under noise", each.noisy)] if each.noisy else []
    if caveat := result.caveat:
        parts.append(f"<p><strong>{caveat}</strong></p>")
    if result.overlap:
        parts.append(
            f"<p><strong>{result.overlap:,} test rows also occur in the training data</strong>, "
            "so all scores may be too high.</p>"
        )
    drawing, [axes] = charts.figure(8, 0.9 + 0.32 * len(gains))
    charts.draw_gains(axes, gains)
    method = (
        f"Means of {len(result.original.trials)} paired runs on {result.test_rows:,} test rows. "
        f"Intervals are 95% and cover both the seeds and the choice of test rows. "
        f"Learner: {result.learner}."
    )
    gain_chart = _image(drawing, "Gains with their intervals")
    return [*parts, "<h2>Gain</h2>", gain_chart, _table(result.table()), _note(method)]


def _curves(result: Evaluation) -> list[str]:
    if not result.curve:
        return []
    points = [*result.curve, result]
    curves = {"repeated originals": [point.first.control.score for point in points]}
    curves |= {name: [p[name].policy.score for p in points] for name in result.comparisons}
    if (originals := [point.original.score for point in points]) != curves["repeated originals"]:
        curves["originals"] = originals
    drawing, [axes] = charts.figure(8, 3.4)
    charts.draw_curves(axes, [point.original.rows for point in points], curves)
    axes.set(xlabel="original training rows", ylabel=result.metric_name)
    axes.legend(axes.lines, list(map(charts.label, curves)), frameon=False)
    more = result.first.control.score - points[-2].first.control.score
    note = (
        f"For comparison, going from {points[-2].original.rows:,} to {result.original.rows:,} "
        f"real rows gave {more:+.1f} points."
    )
    return ["<h2>Learning curves</h2>", _image(drawing, "Score by training rows"), _note(note)]


def _details(comparison: Comparison, task: Task) -> list[str]:
    seen = inspect(comparison)
    rate = "unknown" if seen.rate is None else f"{seen.rate:.1%}"
    shares = [
        ["edit rate", "distinct new rows", "new word pairs"],
        [rate, f"{seen.new_rows:.1%}", f"{seen.new_pairs:.1%}"],
    ]
    samples = (
        "".join(_MARKS[kind].format(escape(text)) for text, kind in pieces)
        for pieces in seen.samples
    )
    return [
        f"<h2>{escape(comparison.name)}</h2><h3>What it adds</h3>",
        _table(shares),
        _note(
            "In the first run: edits for each eligible word; added rows that equal no other row; "
            "and neighbouring words in added rows that no original has."
        ),
        "<ul>" + "".join(f'<li dir="auto">{sample}</li>' for sample in samples) + "</ul>",
        *_classes(comparison),
        *_map(seen, task),
    ]


def _classes(comparison: Comparison) -> list[str]:
    changes = sorted(comparison.by_class().items(), key=lambda item: item[1])
    note = "Mean change in each class's F1. Small classes move a lot by chance."
    if len(changes) > _MOST_CLASSES:
        note += f" These are the {_MOST_CLASSES // 2} at each end, of {len(changes)}."
        del changes[_MOST_CLASSES // 2 : -_MOST_CLASSES // 2]
    drawing, [axes] = charts.figure(8, 0.9 + 0.24 * len(changes))
    values = [value for _, value in changes]
    names = [charts.label(name) for name, _ in changes]
    shades = [charts.colour(value < 0) for value in values]
    axes.barh(range(len(values)), values, color=shades, tick_label=names)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set_xlabel("points of F1 over repeated originals")
    return ["<h3>By class</h3>", _image(drawing, "Change in F1 by class"), _note(note)]


def _map(seen: Inspection, task: Task) -> list[str]:
    rows = [*seen.originals, *seen.added]
    if len(rows) < 5:
        return []
    points, is_added = map_of(rows), np.arange(len(rows)) >= len(seen.originals)
    classes = [task.answer(row) if task is Task.CLASSIFICATION else "" for row in rows]
    shown = [name for name, _ in Counter(classes).most_common(len(charts.COLOURS))]
    shades = np.array([charts.colour(shown.index(c)) if c in shown else "#9ca3af" for c in classes])
    drawing, [axes] = charts.figure(8, 5)
    axes.scatter(*points[~is_added].T, s=110, facecolors="none", edgecolors=shades[~is_added])
    axes.scatter(*points[is_added].T, s=7, c=shades[is_added], linewidths=0)
    axes.set_axis_off()
    if task is Task.CLASSIFICATION:
        keys = [axes.plot([], [], "s", color=charts.colour(n))[0] for n in range(len(shown))]
        names = [charts.label(name, 24) for name in shown]
        drawing.legend(keys, names, loc="outside right upper", frameon=False)
    note = (
        f"t-SNE of n-grams. Rings are {len(seen.originals)} originals and dots are added rows. "
        "Dots inside a ring are near copies, which tell a learner little that is new."
    )
    return ["<h3>Map</h3>", _image(drawing, "Map of originals and added rows"), _note(note)]
