"""Growth with the size of the input, two threads against one, and the time to start."""

import os
import random
import string
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow as pa
from common import arguments, best_seconds, print_header, print_row, texts

import variata as va


def made_up_words(count):
    rng = random.Random(0)
    return ["".join(rng.choices(string.ascii_lowercase, k=8)) for _ in range(count)]


def growth(rows):
    """For each thing that grows: a function from a factor to a job of that size."""
    noise = va.Compose([va.KeyboardTypo(), va.SwapWords(), va.DeleteWords()])
    words = made_up_words(100_000)

    def on(data, build=lambda: noise):
        return lambda: build()(data, seed=0, threads=1)

    def tagged(count):
        return [va.Example(tokens=words[:count], tags=["B-X", "O", "O", "O"] * (count // 4))]

    return {
        "Rows": lambda n: on(rows[: 20_000 * n]),
        "Row length (to 1 MB)": lambda n: on([" ".join(rows[: 1000 * n])]),
        "Row length, one word": lambda n: on(["ab" * 50_000 * n], lambda: va.SwapChars(rate=1)),
        "Row length, tagged": lambda n: on(tagged(10_000 * n)),
        "Vocabulary": lambda n: on(
            rows[:2000], lambda: va.ReplaceWords(dict.fromkeys(words[: 10_000 * n], "word"))
        ),
        "Protected phrases": lambda n: on(
            rows[:2000], lambda: noise.replace(protect=words[: 10_000 * n])
        ),
    }


def start_seconds(command, cache, rounds):
    environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        subprocess.run(command, env=environment, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    rows = texts(arguments(__doc__).parse_args().data, "English", 1_000_000)
    print_header("Ten times the", "Times the time")
    for name, job in growth(rows).items():
        seconds = best_seconds({1: job(1), 10: job(10)}, rounds=3)
        print_row(name, f"{seconds[10] / seconds[1]:.1f}")

    column, step = pa.chunked_array([rows]), va.KeyboardTypo()
    jobs = {n: lambda n=n: step(column, seed=0, threads=n) for n in (1, 2)}
    seconds = best_seconds(jobs, clock=time.perf_counter)
    print_header("Arrow, a million rows", "One thread, s", "Two threads, s", "Ratio")
    print_row("keyboard-typo", seconds[1], seconds[2], seconds[1] / seconds[2])

    print_header("Start", "Seconds")
    python, command = [sys.executable, "-c"], [sys.executable, "-m", "variata"]
    example = Path(__file__).parent.parent / "examples/reviews.csv"
    firsts = {
        "First list of typos": [*python, "import variata; variata.KeyboardTypo()(['a text'])"],
        "First string": [*python, "import variata; variata.KeyboardTypo()('a text')"],
        "The README's command": [*command, "augment", example, "-t", "stop-sym", "--copies", "4"],
    }
    for name, run in firsts.items():
        with tempfile.TemporaryDirectory() as cache:
            print_row(f"{name}, no cache", start_seconds(run, cache, 1))
            print_row(f"{name}, warm cache", start_seconds(run, cache, 3))
    print_row("`import variata`", start_seconds([*python, "import variata"], "", 5))
    print_row("`variata --help`", start_seconds([*command, "--help"], "", 5))


if __name__ == "__main__":
    main()
