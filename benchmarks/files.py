"""Throughput and memory of files, and the cost of containers. Prints Markdown tables.

    python benchmarks/files.py DATA [--scale 0.1] [--only throughput|memory|containers]

Rows are 10 to 28 words drawn at random from SST-2, so that Parquet cannot shrink them to a
dictionary. The step is KeyboardTypo at a rate of 0.1. File times are wall-clock, on all cores.
"""

import csv
import io
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import datasets
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from common import arguments, best_seconds, print_header, print_row, texts

import variata as va

STEP = va.KeyboardTypo(rate=0.1)
BLOCK = 50_000
# Input rows for each extension.
THROUGHPUT = {
    "parquet": 1_000_000,
    "csv": 250_000,
    "tsv": 250_000,
    "txt": 250_000,
    "jsonl": 150_000,
    "json": 100_000,
    "conll": 25_000,
    "conllu": 5_000,
    "xlsx": 10_000,
}


def make_rows(data, count):
    draw = random.Random(0)
    words = " ".join(texts(data, "English", 6920)).split()
    rows = [" ".join(draw.choices(words, k=draw.randint(10, 28))) for _ in range(count)]
    return {"text": rows, "label": draw.choices(["positive", "negative"], k=count)}


def write_file(path, block, count):
    """Write about `count` rows, as repeats of a block larger than a batch. Returns how many."""
    if path.suffix in (".tsv", ".json", ".xlsx"):
        written = write_file(path.with_suffix(".csv"), block, count)
        va.augment_file(path.with_suffix(".csv"), path, STEP, copies=0)
        return written
    block = {name: values[:count] for name, values in block.items()}
    rows = list(zip(*block.values(), strict=True))
    repeats = count // len(rows)
    if path.suffix == ".parquet":
        table = pa.table(block)
        with pq.ParquetWriter(path, table.schema, use_dictionary=["label"]) as writer:
            for _ in range(repeats):
                writer.write_table(table)
        return repeats * len(rows)
    with path.open("w", newline="", encoding="utf-8") as file:
        if path.suffix == ".csv":
            file.write(",".join(block) + "\n")
            csv.writer(buffer := io.StringIO(), lineterminator="\n").writerows(rows)
            text = buffer.getvalue()
        elif path.suffix == ".jsonl":
            text = "".join(json.dumps(dict(zip(block, row, strict=True))) + "\n" for row in rows)
        else:
            spell = {".txt": "{}\n".format, ".conll": as_conll, ".conllu": as_conllu}[path.suffix]
            text = "".join(map(spell, block["text"]))
        file.writelines([text] * repeats)
    return repeats * len(rows)


def tags_of(words):
    return ["B-LONG" if len(word) > 9 else "O" for word in words]


def as_conll(text):
    words = text.split()
    return "".join(map("{}\t{}\n".format, words, tags_of(words))) + "\n"


def as_conllu(text):
    line = "{0}\t{1}\t{1}\tX\t_\t_\t{2}\tdep\t_\t_\n"
    return "".join(line.format(n + 1, word, n) for n, word in enumerate(text.split())) + "\n"


def throughput(folder, block, scale):
    print_header("File to file", "Output rows a second, 1 copy", "4 copies")
    for name, count in THROUGHPUT.items():
        source, output = folder / f"in.{name}", folder / f"out.{name}"
        speeds = []
        for copies in (1, 4):
            rows = write_file(source, block, int(count * scale * 2 / (copies + 1)))
            job = partial(va.augment_file, source, output, STEP, copies=copies, seed=0)
            seconds = best_seconds({name: job}, rounds=1, clock=time.perf_counter)[name]
            speeds.append(f"{rows * (copies + 1) / seconds:,.0f}")
        print_row(name, *speeds)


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
    print_header("Peak memory, MB", *(f"{count:,} rows" for count in counts))
    for name in ("parquet", "csv"):
        source, peaks = folder / f"in.{name}", []
        for count in counts:
            write_file(source, block, count)
            peaks.append(round(peak_megabytes(source)))
        source.unlink()
        print_row(name, *peaks)


def container_costs(rows, columns):
    """Each container's time as a multiple of the plain list's."""
    kinds = {
        "list": rows,
        "dictionary of lists": columns,
        "pandas": pd.DataFrame(columns),
        "Polars": pl.from_arrow(pa.table(columns)),
        "Arrow": pa.table(columns),
        "Hugging Face": datasets.Dataset.from_dict(columns),
    }
    jobs = {name: partial(va.augment, d, STEP, seed=0, threads=1) for name, d in kinds.items()}
    seconds = best_seconds(jobs, rounds=2)
    return {name: cost / seconds["list"] for name, cost in seconds.items()}


def containers(folder, block, scale):
    tokens = [text.split() for text in block["text"][:10_000]]
    tagged = {"tokens": tokens, "tags": list(map(tags_of, tokens))}
    examples = [va.Example(tokens=words, tags=tags_of(words)) for words in tokens]
    plain, with_tags = container_costs(block["text"], block), container_costs(examples, tagged)
    print_header("Container, one thread", "Times a list: texts", "Tokens and tags")
    for name in list(plain)[1:]:
        print_row(name, plain[name], with_tags[name])


def main():
    parts = {part.__name__: part for part in (throughput, memory, containers)}
    parser = arguments(__doc__.partition("\n")[0])
    parser.add_argument("--scale", type=float, default=1.0, help="share of the usual rows")
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    block = make_rows(options.data, int(BLOCK * min(options.scale, 1)))
    with tempfile.TemporaryDirectory() as folder:
        for name, part in parts.items():
            if options.only in (None, name):
                part(Path(folder), block, options.scale)


if __name__ == "__main__":
    main()
