"""Throughput inside DataLoader, datasets.map, spaCy and Ray Data, and a billion-row estimate."""

import os
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from common import arguments, best_seconds, print_header, print_row, texts
from ray_cluster import loopback_cluster

import variata as va

TYPOS = va.KeyboardTypo(rate=0.1)
CORES = 2
COPIES = 4
BILLION = 10**9


def print_rates(title, rows, jobs, rounds=2):
    print_header(title, "Rows a second")
    for name, seconds in best_seconds(jobs, rounds, time.perf_counter).items():
        print_row(name, f"{rows / seconds:,.0f}")


def loaders(data):
    from torch.utils.data import DataLoader

    from variata.integrations.torch import AugmentedDataset

    rows = texts(data, "English", 50_000)
    noisy = AugmentedDataset(rows, TYPOS, seed=0)
    workers = {"num_workers": CORES, "persistent_workers": True}
    variants = {
        "No augmentation": DataLoader(rows, 64),
        "AugmentedDataset": DataLoader(noisy, 64),
        f"No augmentation, {CORES} workers": DataLoader(rows, 64, **workers),
        f"AugmentedDataset, {CORES} workers": DataLoader(noisy, 64, **workers),
    }
    jobs = {name: lambda loader=loader: list(loader) for name, loader in variants.items()}
    print_rates("DataLoader, batches of 64", len(rows), jobs)


def mapping(data):
    import datasets

    from variata.integrations.datasets import augment_map

    datasets.disable_progress_bars()
    rows = datasets.Dataset.from_dict({"text": texts(data, "English", 200_000)})
    jobs = {
        "map, copying the texts": lambda: rows.map(lambda b: {"text": b["text"]}, batched=True),
        "augment_map": lambda: augment_map(rows, TYPOS, seed=0, originals=False),
    }
    print_rates("Hugging Face datasets, in memory", len(rows), jobs)


def spacy_examples(data):
    import spacy
    from spacy.training import Example
    from spacy.training.converters import conllu_to_docs

    from variata.integrations.spacy import Augmenter

    nlp = spacy.blank("en")
    treebank = (data / "tagging/ud_en_ewt/en_ewt-ud-dev.conllu").read_text(encoding="utf-8")
    part = "\n\n".join(treebank.split("\n\n")[:500])
    for size in (1, 10):
        docs = conllu_to_docs(part, n_sents=size, no_print=True)
        docs = [spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes()) for doc in docs]
        examples = [Example(nlp.make_doc(doc.text), doc) for doc in docs]
        augmenters = {
            "variata, typos in 10% of words": Augmenter(TYPOS, seed=0),
            "variata, deleting 10% of words": Augmenter(va.DeleteWords(rate=0.1), seed=0),
            "variata, swapping 10% of words": Augmenter(va.SwapWords(rate=0.1), seed=0),
        }
        if find_spec("augmenty"):
            import augmenty

            augmenters |= {
                "augmenty, typos in 2.5% of characters": augmenty.load(
                    "keystroke_error_v1", level=0.025, keyboard="en_qwerty_v1"
                ),
                "augmenty, swapping 10% of words": augmenty.load("token_swap_v1", level=0.1),
            }
        jobs = {
            name: lambda run=run, examples=examples: [list(run(nlp, one)) for one in examples]
            for name, run in augmenters.items()
        }
        print_rates(f"spaCy, parsed sentences, {size} to a Doc", 500, jobs, rounds=1)


def folder_bytes(folder):
    return sum(file.stat().st_size for file in folder.iterdir())


def cluster(data, ray, folder):
    import pyarrow as pa
    import pyarrow.parquet as pq

    from variata.integrations.ray import augment, fit

    files, each = 8, 100_000
    rows = texts(data, "English", each)
    (source := folder / "source").mkdir()
    for number in range(files):
        ids = range(number * each, (number + 1) * each)
        # Without a dictionary, which would store the repeated texts only once.
        table = pa.table({"id": ids, "text": rows})
        pq.write_table(table, source / f"{number}.parquet", use_dictionary=False)

    def write(data, name):
        augment(data, TYPOS, COPIES, 0, id_column="id").write_parquet(folder / name)

    write(ray.data.read_parquet(source).limit(2 * each), "warm")  # Starts the workers.
    jobs = {
        "Fitting StopSym": lambda data: fit(data, va.StopSym()),
        f"{COPIES} typo copies and the original": lambda data: write(data, "out"),
    }
    print_header(
        f"Ray Data, Parquet, {CORES} cores",
        "Input rows a second",
        "Core-hours for a billion input rows",
        "Minutes on 64 cores, if it scales linearly",
    )
    for name, job in jobs.items():
        start = time.perf_counter()
        job(ray.data.read_parquet(source))
        rate = files * each / (time.perf_counter() - start)
        core_hours = BILLION / rate * CORES / 3600
        print_row(name, f"{rate:,.0f}", core_hours, core_hours / 64 * 60)
    written = sum(pq.read_metadata(file).num_rows for file in (folder / "out").iterdir())
    assert written == files * each * (COPIES + 1)
    read, wrote = (folder_bytes(f) / (files * each) for f in (source, folder / "out"))
    print(f"\nA billion such rows are {read:.0f} GB of Parquet in and {wrote:.0f} GB out.")


if __name__ == "__main__":
    options = arguments(__doc__).parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    for part in (loaders, mapping, spacy_examples):
        part(options.data)
    with loopback_cluster(CORES) as ray, tempfile.TemporaryDirectory() as folder:
        cluster(options.data, ray, Path(folder))
