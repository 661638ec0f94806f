"""Throughput and memory of files, and the cost of containers. Prints Markdown tables.

    python benchmarks/files.py [--scale 0.1] [--only throughput|memory|containers]

Rows are 10 to 28 words drawn at random from the shipped examples, so that none repeats and
Parquet cannot shrink them to a dictionary. The step is KeyboardTypo at a rate of 0.1.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import datasets
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

import variata as va
from variata.formats import augment_file, read_examples

EXAMPLES = Path(__file__).parent.parent / "examples"
STEP = va.KeyboardTypo(rate=0.1)
BLOCK = 50_000
# Input rows, and the target in output rows a second.
THROUGHPUT = {
    "parquet": (1_000_000, 1_000_000),
    "csv": (400_000, 250_000),
    "jsonl": (300_000, 250_000),
    "conll": (50_000, 50_000),
}


def make_rows(count):
    draw = random.Random(0)
    words = [word for row in read_examples(EXAMPLES / "reviews.csv") for word in row.text.split()]
    texts = [" ".join(draw.choices(words, k=draw.randint(10, 28))) for _ in range(count)]
    return {"text": texts, "label": draw.choices(["positive", "negative"], k=count)}


def write_file(path, block, count):
    """`count` rows, as repeats of one block that is larger than any batch."""
    repeats = max(1, count // len(block["text"]))
    rows = list(zip(*block.values(), strict=True))
    if path.suffix == ".parquet":
        table = pa.table(block)
        with pq.ParquetWriter(path, table.schema, use_dictionary=["label"]) as writer:
            for _ in range(repeats):
                writer.write_table(table)
        return
    with path.open("w", newline="", encoding="utf-8") as file:
        if path.suffix == ".csv":
            csv.writer(file, lineterminator="\n").writerows([block, *rows])
            file.flush()
            text, repeats = path.read_text("utf-8").partition("\n")[2], repeats - 1
        elif path.suffix == ".jsonl":
            text = "".join(json.dumps(dict(zip(block, row, strict=True))) + "\n" for row in rows)
        else:
            text = "".join(map(as_conll, block["text"]))
        file.writelines([text] * repeats)


def as_conll(text):
    return "".join(f"{w}\t{'B-NAME' if w.istitle() else 'O'}\n" for w in text.split()) + "\n"


def best_time(work, runs=2):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def throughput(folder, block, scale):
    print("| File to file | Output rows a second, 1 copy | 4 copies | Target |\n|---|--:|--:|--:|")
    for name, (count, target) in THROUGHPUT.items():
        source, output = folder / f"in.{name}", folder / f"out.{name}"
        speeds = []
        for copies in (1, 4):
            write_file(source, block, int(count * scale * 2 / (copies + 1)))
            # The better of two runs leaves out the loading of kernels.
            seconds, report = best_time(
                lambda s=source, o=output, c=copies: augment_file(s, o, STEP, copies=c, seed=0)
            )
            speeds.append(report.summary.rows_out / seconds)
        print(f"| {name} | {speeds[0]:,.0f} | {speeds[1]:,.0f} | {target:,} |", flush=True)


def peak_megabytes(source):
    """Of the whole command. A small parent starts it, as a child's peak begins at its parent's."""
    command = [sys.executable, "-m", "variata", "augment", str(source), "-o", os.devnull, "-q"]
    command += ["-t", "keyboard-typo:rate=0.1", "--no-originals"]
    parent = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", parent, *command]))
    return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def memory(folder, block, scale):
    counts = [int(count * scale) for count in (1_000_000, 10_000_000)]
    print(f"| Peak memory, MB | {counts[0]:,} rows | {counts[1]:,} rows | Target |")
    print("|---|--:|--:|--:|")
    for name in ("parquet", "csv"):
        source, peaks = folder / f"in.{name}", []
        for count in counts:
            write_file(source, block, count)
            peaks.append(peak_megabytes(source))
        source.unlink()
        print(f"| {name} | {peaks[0]:.0f} | {peaks[1]:.0f} | under 500 |", flush=True)


def containers(folder, block, scale):
    columns = {name: values * 4 for name, values in block.items()}
    kinds = {
        "list": columns["text"],
        "dictionary of lists": columns,
        "pandas": pd.DataFrame(columns),
        "pandas, object columns": pd.DataFrame(columns, dtype=object),
        "Polars": pl.DataFrame(columns),
        "Arrow": pa.table(columns),
        "Hugging Face": datasets.Dataset.from_dict(columns),
    }
    print("| Container, one thread | Microseconds a copy | Times a list | Target |")
    print("|---|--:|--:|--:|")
    costs = {}
    for name, data in kinds.items():
        seconds, _ = best_time(lambda d=data: va.augment(d, STEP, seed=0, threads=1), runs=3)
        costs[name] = seconds / len(columns["text"]) * 1e6
        print(
            f"| {name} | {costs[name]:.2f} | {costs[name] / costs['list']:.2f} | 1.5 |", flush=True
        )


def main():
    parts = {part.__name__: part for part in (throughput, memory, containers)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--scale", type=float, default=1.0, help="share of the usual rows")
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    block = make_rows(int(BLOCK * min(arguments.scale, 1)))
    with tempfile.TemporaryDirectory() as folder:
        for name, part in parts.items():
            if arguments.only in (None, name):
                part(Path(folder), block, arguments.scale)
                print()


if __name__ == "__main__":
    main()
