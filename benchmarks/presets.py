"""The presets' scores in docs/presets.md: five paired seeds, the default learners.

Unlabelled text is the rest of the training set without its labels. With --validation, rows held
out from the training set are scored in place of the test set.
"""

import random
import re
import sys
import warnings
from collections import defaultdict
from pathlib import Path

from common import arguments, print_header, print_row

import variata as va
from variata.evaluation.evaluating import OverlapWarning

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from build_typos import TEST, part, twitter_pairs

SETS = {
    "banking77": "intent/banking77/{}.csv",
    "MIT Restaurant": "tagging/mit_restaurant/{}.txt",
    "TREC": "classification/trec/{}.tsv",
    "SST-2": "classification/sst2/{}.tsv",
}
VALIDATION_ROWS = 1000


def load(options, name):
    train = va.read_examples(options.data / SETS[name].format("train"))
    if not options.validation:
        return train, va.read_examples(options.data / SETS[name].format("test"))
    random.Random(0).shuffle(train)
    return train[VALIDATION_ROWS:], train[:VALIDATION_ROWS]


def unlabelled(train, test):
    """Bare texts, none of which is also a test text."""
    scored = {"".join(row.text.casefold().split()) for row in test}
    texts = [row.text for row in train if "".join(row.text.casefold().split()) not in scored]
    return random.Random(0).sample(texts, len(texts))


def gains(name, result):
    for each in result.comparisons.values():
        scores = (f"{arm.score:.1f}" for arm in (each.control, each.policy))
        print_row(name, each.name, f"{each.policy.rows:,}", *scores, each.clean)
    sys.stdout.flush()


def few_shot(options):
    print_header("Five rows a class", "Added", "Rows", "Control", "Accuracy", "Gain")
    for name in ("banking77", "TREC", "SST-2"):
        train, test = load(options, name)
        texts = unlabelled(train, test)[: None if name == "banking77" else 2000]
        policies = {"few-shot, unlabelled": va.preset("few-shot", unlabelled=texts)}
        if name == "banking77":
            policies["few-shot, names alone"] = va.preset("few-shot")
        gains(name, va.evaluate(train, policies, test=test, shots=5, noise=None))


def ner(options):
    print_header("50 sentences", "Added", "Rows", "Control", "F1", "Gain")
    train, test = load(options, "MIT Restaurant")
    texts = unlabelled(train, test)
    policies = {"ner": va.preset("ner", unlabelled=texts), "ReplaceMentions": va.ReplaceMentions()}
    gains("MIT Restaurant", va.evaluate(train, policies, test=test, rows=50, noise=None))


def misspelled(rows, data):
    """Every word that HumanTypos never learned from gets one of its real typos, if it has any."""
    typos, rng = defaultdict(list), random.Random(0)
    for typo, word in twitter_pairs(data / "typos/twitter/typo-corpus-r1.txt"):
        if part(word) == TEST:
            typos[word].append(typo)

    def typed(match):
        return rng.choice(typos.get(match[0].lower()) or [match[0]])

    words = re.compile(r"[A-Za-z]+(?:'[a-z]+)?")
    return [va.Example(words.sub(typed, row.text), label=row.label) for row in rows]


def typos(options):
    print_header("Set", "Clean", "With typos", "Clean gain", "Gain with typos", "Won back")
    for name, shots in (("TREC", None), ("SST-2", None), ("banking77", 20)):
        train, test = load(options, name)
        noisy = misspelled(test, options.data)
        result = va.evaluate(train, va.preset("typos"), test=test, noise=noisy, shots=shots).first
        clean, hurt = result.control.score, result.control.noisy_score
        share = f"{result.noisy.gain / (clean - hurt):.0%}" if clean - hurt >= 1 else "little lost"
        print_row(name, f"{clean:.1f}", f"{hurt:.1f}", result.clean, result.noisy, share)
        sys.stdout.flush()


PARTS = {"few-shot": few_shot, "ner": ner, "typos": typos}

if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=PARTS, help="one preset; each takes some minutes")
    parser.add_argument("--validation", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore", OverlapWarning)
    for name in [options.only] if options.only else PARTS:
        PARTS[name](options)
