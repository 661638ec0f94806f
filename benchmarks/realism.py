"""How often an augmenter makes a typo that a person really made, within 20 draws for the word.

Every distinct pair counts once. No scored word is in any fitting data, and the model's settings
were chosen on another fifth of the words. Needs `pip install codespell nlpaug`.
"""

import random
import string
import sys
from pathlib import Path

import nlpaug.augmenter.char as nac
from common import arguments, print_header, print_row

import variata as va

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from build_typos import TEST, codespell_pairs, part, twitter_pairs

DRAWS, SEEDS, MOST_PAIRS = 20, 3, 2500
EVERY_WORD = {"rate": 1, "allow": ["negations", "vulgar"]}


def nlpaug_mix(words, seed):
    """One edit a word, at its best: with lower-case letters only, and short words included."""
    random.seed(seed)
    settings = {"aug_char_max": 1, "min_char": 1, "candidates": list(string.ascii_lowercase)}
    actions = [nac.RandomCharAug(action=a, **settings) for a in ("insert", "substitute", "delete")]
    swap = nac.RandomCharAug(action="swap", **settings)  # Raises on a word of one letter.
    return [random.choice(actions + [swap] * (len(w) > 1)).augment(w)[0] for w in words]


def hit_rate(augment, pairs):
    words = [word for _, word in pairs for _ in range(DRAWS)]
    hits = 0
    for seed in range(SEEDS):
        made = augment(words, seed=seed)
        hits += sum(typo in made[n * DRAWS : (n + 1) * DRAWS] for n, (typo, _) in enumerate(pairs))
    return hits / SEEDS / len(pairs)


def main():
    data = arguments(__doc__).parse_args().data
    corpora = {
        "Twitter": twitter_pairs(data / "typos/twitter/typo-corpus-r1.txt"),
        "codespell": codespell_pairs(),
    }
    augmenters = {
        "nlpaug RandomCharAug": nlpaug_mix,
        "MixedTypos": va.MixedTypos(**EVERY_WORD),
        "HumanTypos as bundled": va.HumanTypos(**EVERY_WORD),
    }
    scored = {}
    for name, pairs in corpora.items():
        fitting = [pair for pair in pairs if part(pair[1]) != TEST]
        augmenters[f"HumanTypos fitted on {name}"] = va.HumanTypos(**EVERY_WORD).fit(fitting)
        held_out = [pair for pair in pairs if part(pair[1]) == TEST]
        scored[name] = random.Random(0).sample(held_out, min(len(held_out), MOST_PAIRS))
    print_header("Typos hit", *(f"{name} ({len(pairs)} pairs)" for name, pairs in scored.items()))
    baseline = None
    for name, augment in augmenters.items():
        rates = [hit_rate(augment, pairs) for pairs in scored.values()]
        baseline = baseline or rates
        print_row(name, *(f"{r:.1%} ({r / b:.2f}x)" for r, b in zip(rates, baseline, strict=True)))


if __name__ == "__main__":
    main()
