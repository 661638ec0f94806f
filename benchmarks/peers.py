"""variata beside its peers: one thread, a list in and a list out, equal edit volume.

Libraries read their rates differently, so each one's is searched until it changes a tenth of the
words. variata runs with all its default guards on.
"""

import operator
import warnings

import fast_aug.text as fast
import fasttextaug.augmenter.char as ftc
import fasttextaug.augmenter.word as ftw
import glitchlings
import nlpaug.augmenter.char as nac
import nlpaug.augmenter.word as naw
from common import CORPORA, arguments, best_seconds, print_header, print_row, texts

import variata as va

VOLUME = 0.1
ROWS, SLOW_ROWS = 20_000, 300
RUST = ("fast-aug", "fasttextaug", "glitchlings")
WORDS = ["well", "so", "perhaps", "indeed"]
ONE_CHAR = {"aug_char_max": 1, "aug_word_min": 0, "aug_word_max": 1000, "min_char": 2}
ANY_WORDS = {"aug_min": 0, "aug_max": 1000}


def ours(cls, *given, **options):
    def build(rate):
        step = cls(*given, rate=rate, **options)
        return lambda rows: step(rows, seed=0, threads=1), lambda text: step(text, seed=0)

    return build


def fast_aug(cls, *given):
    def build(rate):
        step = cls(rate, *given)
        return step.augment_batch, step.augment

    return build


def nlpaug_like(cls, rate_name, **options):
    def build(rate):
        step = cls(**{rate_name: rate}, **options)
        return step.augment, step.augment

    return build


def glitchling(cls, **options):
    def build(rate):
        step = glitchlings.Gaggle([cls(rate=rate, **options)], seed=0)
        return step.corrupt_batch, step.corrupt

    return build


def char_peers(name, **options):
    return {
        library: nlpaug_like(getattr(module, name), "aug_word_p", **ONE_CHAR, **options)
        for library, module in (("fasttextaug", ftc), ("nlpaug", nac))
    }


def word_peers(action):
    return {
        "fasttextaug": nlpaug_like(ftw.RandomWordAug, "aug_p", action=action, **ANY_WORDS),
        "nlpaug": nlpaug_like(naw.RandomWordAug, "aug_p", action=action, **ANY_WORDS),
        "glitchlings": glitchling(glitchlings.Rushmore, modes=action),
    }


def operations(layout):
    return {
        "character delete": {
            "variata": ours(va.DeleteChars),
            "fast-aug": fast_aug(fast.CharsRandomDeleteAugmenter, (0.01, 1, 1)),
            **char_peers("RandomCharAug", action="delete"),
        },
        "character swap": {
            "variata": ours(va.SwapChars),
            "fast-aug": fast_aug(fast.CharsRandomSwapAugmenter, (0.01, 2, 2)),
            **char_peers("RandomCharAug", action="swap"),
        },
        "keyboard typo": {
            "variata": ours(va.KeyboardTypo, layout=layout),
            "glitchlings": glitchling(glitchlings.Typogre),
            **char_peers("KeyboardAug", lang="ru" if layout == "ru" else "en"),
        },
        "word delete": {
            "variata": ours(va.DeleteWords),
            "fast-aug": fast_aug(fast.WordsRandomDeleteAugmenter),
            **word_peers("delete"),
        },
        "word swap": {
            "variata": ours(va.SwapWords),
            "fast-aug": fast_aug(fast.WordsRandomSwapAugmenter),
            **word_peers("swap"),
        },
        "word insert": {
            "variata": ours(va.InsertWords, WORDS),
            "fast-aug": fast_aug(fast.WordsRandomInsertAugmenter, WORDS),
        },
    }


def volume(sources, results, operation):
    """The share of words changed. Only letters count, as some peers respace punctuation."""
    changed = total = 0
    for source, result in zip(sources, results, strict=False):
        old, new = (
            "".join(c if c.isalpha() else " " for c in text).split() for text in (source, result)
        )
        total += len(old)
        if operation in ("word delete", "word insert"):
            changed += abs(len(new) - len(old))
        elif operation == "word swap":
            changed += sum(map(operator.ne, old, new))
        else:
            changed += sum(max(0, old.count(word) - new.count(word)) for word in set(old))
    return changed / total


def calibrated(build, sample, operation):
    low, high, tried = 0.001, 0.6, []
    for _ in range(9):
        rate = (low * high) ** 0.5
        calls = build(rate)
        share = volume(sample, calls[0](sample), operation)
        tried.append((abs(share - VOLUME), share, calls))
        low, high = (rate, high) if share < VOLUME else (low, rate)
    return min(tried, key=operator.itemgetter(0))[1:]


def measure(builders, rows, operation):
    """For each library: its volume, and microseconds a row in a batch and one by one."""
    shares, jobs, sizes = {}, {}, {}
    for library, build in builders.items():
        shares[library], (batch, single) = calibrated(build, rows[:200], operation)
        many = rows[:SLOW_ROWS] if library in ("nlpaug", "glitchlings") else rows
        few = many[: len(many) // 4]
        jobs[library, "batch"] = lambda batch=batch, many=many: batch(many)
        jobs[library, "single"] = lambda single=single, few=few: [single(text) for text in few]
        sizes[library, "batch"], sizes[library, "single"] = len(many), len(few)
    return shares, {key: 1e6 * s / sizes[key] for key, s in best_seconds(jobs, 4).items()}


def draw_chart(results, corpus, path):
    import matplotlib.pyplot as plt

    rows = {op: times for (text, op), (_, times) in results.items() if text == corpus}
    colours = dict(zip(("variata", *RUST), ("#1f6fb2", "#777", "#a5a5a5", "#d0d0d0"), strict=True))
    figure, axes = plt.subplots(figsize=(7, 3.2), layout="constrained")
    for place, (library, colour) in enumerate(colours.items()):
        rates = [1 / times.get((library, "batch"), float("inf")) for times in rows.values()]
        lefts = [group + 0.2 * place - 0.3 for group in range(len(rows))]
        axes.bar(lefts, rates, 0.2, label=library, color=colour)
    axes.set_xticks(range(len(rows)), [name.replace(" ", "\n") for name in rows])
    axes.set_ylabel("Million rows a second, one thread")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    figure.savefig(path, dpi=110)


def main():
    parser = arguments(__doc__)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=["English", "German"])
    parser.add_argument("--chart", help="draw the first corpus's batch speeds to this file")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    results = {}
    for corpus in options.corpora:
        rows = texts(options.data, corpus, ROWS)
        layout = {"German": "de", "Russian": "ru", "Hindi": "hindi"}.get(corpus, "us")
        for operation, builders in operations(layout).items():
            results[corpus, operation] = measure(builders, rows, operation)
    if options.chart:
        draw_chart(results, options.corpora[0], options.chart)
    for mode in ("batch", "single"):
        names = ("variata", *RUST, "nlpaug")
        print_header(f"µs a row, {mode}", "Text", *names, "× fastest Rust", "× nlpaug", "Volume")
        for (corpus, operation), (shares, times) in results.items():
            cells = {library: times.get((library, mode), "") for library in names}
            fastest = min(cells[library] for library in RUST if cells[library])
            ratios = [
                f"{t / cells['variata']:.1f}" if t else "" for t in (fastest, cells["nlpaug"])
            ]
            spread = f"{min(shares.values()):.0%} to {max(shares.values()):.0%}"
            print_row(operation, corpus, *cells.values(), *ratios, spread)


if __name__ == "__main__":
    main()
