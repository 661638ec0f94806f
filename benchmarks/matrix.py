"""Every transform that needs no model, through each way of calling it. Microseconds a row."""

import random

import pandas as pd
import pyarrow as pa
from common import arguments, best_seconds, print_header, print_row, texts

import variata as va
from variata.annotations.schemes import entities
from variata.transforms.registry import registry

ROWS, FEW = 3000, 300


def with_spans(example):
    offsets = example.token_offsets()
    found = entities(example.tags)
    return va.Example(example.text, [(offsets[a][0], offsets[b - 1][1], k) for a, b, k in found])


def inputs(folder):
    tagged = va.read_examples(folder / "tagging/wnut17/wnut17train.conll")[:ROWS]
    tweets = [example.text for example in tagged]
    reviews = texts(folder, "Reviews", ROWS)
    random.Random(0).shuffle(reviews)
    return {
        "Tweets": tweets,
        "Arrow": pa.array(tweets),
        "pandas": pd.DataFrame({"text": tweets, "label": 1}),
        "Spans": [with_spans(example) for example in tagged],
        "Tags": tagged,
        "Reviews": reviews,
        "Russian": texts(folder, "Russian", ROWS),
        "Hindi": texts(folder, "Hindi", ROWS),
        "Long rows": [" ".join(tweets[at : at + 500]) for at in range(0, ROWS, 500)],
    }


def jobs_of(unfitted, step, data):
    def call(rows):
        if isinstance(rows, pd.DataFrame):
            return lambda: va.augment(rows, step, seed=0, originals=False, threads=1)
        return lambda: step(rows, seed=0, threads=1)

    jobs = {name: call(rows) for name, rows in data.items()}
    jobs["One string"] = lambda: [step(row, seed=0) for row in data["Tweets"][:FEW]]
    held = step.replace(protect=["you", "Justin Bieber"])
    jobs["One, protected"] = lambda: [held(row, seed=0) for row in data["Tweets"][:FEW]]
    jobs["One Example"] = lambda: [step(row, seed=0) for row in data["Tags"][:FEW]]
    if unfitted.needs_fit:
        jobs["fit"] = lambda: unfitted.fit(data["Tags"])
    return jobs


def main():
    parser = arguments(__doc__)
    parser.add_argument("--steps", nargs="+", help="only these")
    options = parser.parse_args()
    data = inputs(options.data)
    columns = [*data, "One string", "One, protected", "One Example", "fit"]
    print_header("Step", *columns)
    for name, cls in sorted(registry().items()):
        if cls.recorded_demo is None and name in (options.steps or [name]):
            unfitted = cls(**cls.demo_options)
            step = unfitted.fit(data["Tags"]) if unfitted.needs_fit else unfitted
            seconds = best_seconds(jobs_of(unfitted, step, data), rounds=2)
            per_row = {key: 1e6 * s / (FEW if "One" in key else ROWS) for key, s in seconds.items()}
            print_row(name, *(f"{per_row[key]:.1f}" if key in per_row else "" for key in columns))


if __name__ == "__main__":
    main()
