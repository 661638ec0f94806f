"""The study's plots, as SVG."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from variata.evaluation import charts
from variata.evaluation.study.cells import CONTROL, ORIGINAL, Cell, Part
from variata.evaluation.study.running import Study
from variata.evaluation.study.tables import gain_in, grouped, pairs_of


def _mean(study: Study, cells: Sequence[Cell], of_control: bool = False) -> float:
    pairs = pairs_of(study, cells, CONTROL)
    return fmean([(p.control if of_control else p.policy).value for p in pairs] or [float("nan")])


def curves(study: Study, part: Part, seeds: int) -> bytes:
    """Accuracy by share of the data, with a panel for each data set."""
    drawing, panels = charts.figure(10, 5.6, 2, 3)
    by_set = grouped(part.cells(seeds), lambda cell: cell.data)
    lines: dict[str, list[float]] = {}
    for axes, (name, cells) in zip(panels, by_set.items(), strict=False):
        sized = {
            arm: grouped(own, lambda cell: str(cell.size)).values()
            for arm, own in grouped(cells, lambda cell: cell.arm).items()
        }
        control = [_mean(study, each, of_control=True) for each in sized[part.arms[-1]]]
        lines = {"repeated originals": control}
        lines |= {arm: [_mean(study, each) for each in sizes] for arm, sizes in sized.items()}
        charts.draw_curves(axes, part.sizes, lines)
        axes.set_xticks([1, 5, 10, 20, 40, 100], ["1", "5", "10", "20", "40", "100"])
        axes.set(title=name, xlabel="% of the training data", ylabel="accuracy")
    panels[-1].set_axis_off()
    panels[-1].legend(panels[0].lines, list(lines), loc="center", frameon=False)
    return charts.svg(drawing)


def encoder_gains(study: Study, parts: Mapping[str, Part], seeds: int) -> bytes | None:
    """The same runs against the originals and against the control."""
    groups = {
        f"{part.title}, {name}": cells
        for part in parts.values()
        for name, cells in grouped(part.cells(seeds), lambda c: f"{c.data}, {c.arm}").items()
        if gain_in(study, cells)
    }
    if not groups:
        return None
    drawing, panels = charts.figure(10, 1 + 0.27 * len(groups), 1, 2)
    for axes, against in zip(panels, (ORIGINAL, CONTROL), strict=True):
        gains = [(name, gain_in(study, cells, against)) for name, cells in groups.items()]
        charts.draw_gains(axes, [(name, gain) for name, gain in gains if gain])
    panels[0].set_xlabel("points over the originals")
    panels[1].sharex(panels[0])
    panels[0].autoscale(axis="x")
    panels[1].tick_params(labelleft=False)
    return charts.svg(drawing)
