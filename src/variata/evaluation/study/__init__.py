"""The STOP-SYM study: its cells, their runs, and tables and plots of what has finished."""

from collections.abc import Mapping
from pathlib import Path

from variata.atomic import atomic_path
from variata.evaluation.learners import Encoder
from variata.evaluation.progress import counting
from variata.evaluation.study import plots
from variata.evaluation.study.cells import SETS, Part
from variata.evaluation.study.running import Study, with_baselines
from variata.evaluation.study.tables import scores_csv, tables_of

_LEGEND = (
    "Baselines are mean scores. Other entries are points over the originals repeated as often, "
    "with 95% intervals; bold ones exclude 0."
)


def run_study(study: Study, parts: Mapping[str, Part], seeds: int) -> None:
    """Run what has not finished yet."""
    for name, part in parts.items():
        waiting = [cell for cell in with_baselines(part.cells(seeds)) if not study.has_run(cell)]
        with counting(name, len(waiting), shown=True) as advance:
            for cell in waiting:
                study.run(cell)
                advance()


def write_results(study: Study, parts: Mapping[str, Part], seeds: int, folder: Path) -> None:
    sections = ["# Study results", _LEGEND]
    for part in parts.values():
        sections += [f"## {part.title}", f"`{part.learner!r}`", *tables_of(study, part, seeds)]
    encoders = {
        name: part
        for name, part in parts.items()
        if isinstance(part.learner, Encoder) and part.sets[0] in SETS and len(part.sizes) == 1
    }
    files = {
        "results.md": "\n\n".join(sections).encode() + b"\n",
        "study-scores.csv": scores_csv(study, parts, seeds).encode(),
        "study-curves.svg": plots.curves(study, parts["grid"], seeds) if "grid" in parts else None,
        "study-encoders.svg": plots.encoder_gains(study, encoders, seeds),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if content:
            with atomic_path(folder / name) as scratch:
                scratch.write_bytes(content)
