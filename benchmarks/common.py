"""What the benchmarks share: texts, timing and tables."""

import argparse
import gc
import time
from pathlib import Path

CORPORA = {
    "English": ("classification/sst2/train.tsv", 0),
    "German": ("multilingual/sib200/deu_Latn/train.tsv", 2),
    "Reviews": ("classification/pc/train.tsv", 0),
    "Russian": ("multilingual/sib200/rus_Cyrl/train.tsv", 2),
    "Hindi": ("multilingual/sib200/hin_Deva/train.tsv", 2),
}


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of data sets (see docs/speed.md)")
    return parser


def texts(folder, corpus, rows):
    """`rows` texts of a corpus, repeated if it has fewer."""
    name, column = CORPORA[corpus]
    lines = (folder / name).read_text(encoding="utf-8").splitlines()[1:]
    return [lines[row % len(lines)].split("\t")[column] for row in range(rows)]


def best_seconds(jobs, rounds=5, clock=time.process_time):
    """The best time of each job, taking turns so that all meet the same machine."""
    best = dict.fromkeys(jobs, float("inf"))
    gc.freeze()  # Or each collection would walk through every imported package.
    for _ in range(rounds + 1):  # One more, as the first may compile.
        for name, job in jobs.items():
            gc.collect()
            start = clock()
            job()
            best[name] = min(best[name], clock() - start)
    return best


def print_row(*cells):
    print("| " + " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells) + " |")


def print_header(*names):
    print()
    print_row(*names)
    print("|---" * len(names) + "|", flush=True)
