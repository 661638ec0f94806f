"""The finished runs as Markdown tables and as CSV. Nothing is trained here."""

import csv
import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from variata.evaluation.scoring import UNCLEAR, Gain, Pair, gain_of
from variata.evaluation.study.cells import CONTROL, METHODS, ORIGINAL, SETS, TAGGED_SETS, Cell, Part
from variata.evaluation.study.running import Study, with_baselines

PAPER = "stop-sym-paper"
_ROWS_APART = 10**6  # Keeps the test rows of different data sets distinct.
Groups = Mapping[str, Sequence[Cell]]


def grouped(cells: Iterable[Cell], name: Callable[[Cell], str]) -> Groups:
    groups = defaultdict(list)
    for cell in cells:
        groups[name(cell)].append(cell)
    return groups


def pairs_of(study: Study, cells: Sequence[Cell], against: str, test: int = 0) -> list[Pair]:
    """For each cell where both runs have finished."""
    pairs = []
    for cell in cells:
        is_baseline = against in (ORIGINAL, CONTROL)
        other = cell.baseline(against) if is_baseline else replace(cell, arm=against)
        if (ours := study.scores(cell)) and (theirs := study.scores(other)):
            first = (SETS + TAGGED_SETS).index(cell.data) * _ROWS_APART
            rows = first + np.arange(len(ours[test].micro.influence))
            pairs.append(Pair(ours[test].micro, theirs[test].micro, rows, cell.seed))
    return pairs


def gain_in(study: Study, cells: Sequence[Cell], against: str = CONTROL) -> Gain | None:
    pairs = pairs_of(study, cells, against)
    return gain_of(pairs) if len({pair.seed for pair in pairs}) > 1 else None


def _entry(runs: Sequence[Any], planned: int, show: Callable[[Any], str]) -> str:
    if not runs:
        return "not run"
    return show(runs) + (f" ({len(runs)} of {planned} runs)" if len(runs) < planned else "")


def _baseline(study: Study, cells: Sequence[Cell], arm: str, test: int) -> str:
    runs = dict.fromkeys(cell.baseline(arm) for cell in cells)
    values = [scores[test].micro.value for scores in map(study.scores, runs) if scores]
    return _entry(values, len(runs), lambda own: f"{fmean(own):.1f}")


def _gain(pairs: Sequence[Pair]) -> str:
    gain = gain_of(pairs)
    if len({pair.seed for pair in pairs}) < 2:
        return f"{gain.gain:+.1f}"
    return str(gain) if gain.verdict == UNCLEAR else f"**{gain}**"


def _markdown(rows: Sequence[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])


def _arm_name(part: Part) -> Callable[[Cell], str]:
    return lambda cell: f"{cell.copies} copies" if len(part.copies) > 1 else cell.arm


def gains_table(study: Study, part: Part, columns: Groups, test: int = 0) -> str:
    """The baselines' scores, then each arm's gain over the control."""
    by_arm = [grouped(cells, _arm_name(part)) for cells in columns.values()]

    def gains(arm: str) -> list[str]:
        cells = (column[arm] for column in by_arm)
        return [_entry(pairs_of(study, each, CONTROL, test), len(each), _gain) for each in cells]

    baselines = [ORIGINAL] if part.learner.ignores_repeats else [ORIGINAL, CONTROL]
    return _markdown(
        [["", *columns]]
        + [[arm, *(_baseline(study, c, arm, test) for c in columns.values())] for arm in baselines]
        + [[arm, *gains(arm)] for arm in by_arm[0]]
    )


def rivals_table(study: Study, cells: Sequence[Cell]) -> str:
    """The published STOP-SYM against each other arm."""
    ours = [cell for cell in cells if cell.arm == PAPER]
    rivals = [arm for arm in METHODS if arm != PAPER and any(cell.arm == arm for cell in cells)]
    columns = _with_all(grouped(ours, lambda cell: cell.data))
    return _markdown(
        [[f"{PAPER} over", *columns]]
        + [
            [arm, *(_entry(pairs_of(study, c, arm), len(c), _gain) for c in columns.values())]
            for arm in (ORIGINAL, CONTROL, *rivals)
        ]
    )


def _with_all(groups: Groups) -> Groups:
    every = [cell for cells in groups.values() for cell in cells]
    return {**groups, "all": every} if len(groups) > 1 else groups


def tables_of(study: Study, part: Part, seeds: int) -> list[str]:
    cells = list(part.cells(seeds))
    unit = " sentences" if part.sets[0] in TAGGED_SETS else "%"
    by_set = _with_all(grouped(cells, lambda cell: cell.data))
    by_size = _with_all(grouped(cells, lambda cell: f"{cell.size:g}{unit}"))
    if part.sets[0] in TAGGED_SETS:
        return [gains_table(study, part, grouped(cells, lambda c: f"{c.data}, {c.size:g}"))]
    tables = [gains_table(study, part, by_set)] if len(by_set) > 1 or len(by_size) == 1 else []
    tables += [gains_table(study, part, by_size)] if len(by_size) > 1 else []
    if part.on_validation:
        tables += ["Under typing noise:", gains_table(study, part, by_set, test=1)]
    elif "aeda" in part.arms:
        tables.append(rivals_table(study, cells))
    return tables


def scores_csv(study: Study, parts: Mapping[str, Part], seeds: int) -> str:
    """One line for each cell, with its score for each seed."""
    lines: defaultdict[tuple[object, ...], list[str]] = defaultdict(lambda: [""] * seeds)
    for name, part in parts.items():
        for cell in with_baselines(part.cells(seeds)):
            if scores := study.scores(cell):
                line = lines[name, cell.data, f"{cell.size:g}", cell.arm, cell.copies]
                line[cell.seed] = f"{scores[0].micro.value:.2f}"
    writer = csv.writer(out := io.StringIO(), lineterminator="\n")
    writer.writerow(["part", "data", "size", "arm", "copies", *(f"seed{n}" for n in range(seeds))])
    writer.writerows([*key, *values] for key, values in lines.items())
    return out.getvalue()
