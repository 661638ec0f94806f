"""The wall-clock time of `variata evaluate`, with its defaults, on 2,000 rows."""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import arguments, print_header, print_row

import variata as va

ROWS = 2000
RUNS = {
    "SST-2": ("classification/sst2/train.tsv", "stop-sym"),
    "banking77": ("intent/banking77/train.csv", "stop-sym"),
    "MIT Restaurant": ("tagging/mit_restaurant/train.txt", "replace-mentions"),
    "WNUT-17": ("tagging/wnut17/wnut17train.conll", "replace-mentions"),
}


def record(row):
    if row.tags:
        return {"tokens": row.tokens, "tags": row.tags}
    return {"text": row.text, "label": row.label}


def main():
    data = arguments(__doc__).parse_args().data
    print_header("2,000 rows of", "Step", "Seconds")
    for name, (file, step) in RUNS.items():
        rows = random.Random(0).sample(va.read_examples(data / file), ROWS)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "rows.jsonl")
            path.write_text("".join(json.dumps(record(row)) + "\n" for row in rows))
            command = [sys.executable, "-m", "variata"]
            subprocess.run([*command, "augment", path, "-t", step], check=True, capture_output=True)
            start = time.perf_counter()  # The kernels are compiled by now.
            subprocess.run(
                [*command, "evaluate", path, "-t", step], check=True, capture_output=True
            )
            print_row(name, step, round(time.perf_counter() - start))


if __name__ == "__main__":
    main()
