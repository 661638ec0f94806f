"""Seeded results, and the generator's state after them, against the real augtxt 0.5.1.

To record seeded.json, run this file with a Python that has augtxt.
"""

import importlib
import json
from pathlib import Path

import numpy as np

RECORD = Path(__file__).with_name("seeded.json")
# No word is part of another or has a doubled letter, so no call meets a defect.
TEXT = "Die Lehrerin [MASK] über McDonald fünf Straßen-Bücher."
TYPOS = "swap_consecutive", "pressed_twice", "drop_char", "drop_n_next_twice"
LOCS = "u", "b", "middle", "e", 0, 3, 99, 0.3


def calls(package):
    typo, punct, order, augmenters, wordsubs, kbl = (
        importlib.import_module(f"{package}.{name}")
        for name in ("typo", "punct", "order", "augmenters", "wordsubs", "keyboard_layouts")
    )
    arguments = {"loc": ["m", "e", "u"], "keep_case": [True, False]}
    settings = [
        {"p": 0.2 * n, "weight": n, "fn": f"typo.{name}", "args": arguments}
        for n, name in enumerate(TYPOS, 1)
    ]
    synonyms = {
        "die": ["eine", "jene", "diese"],
        "über": ["von"],
        "fünf": [],
        "lehrerin": ["a b", "c"],
    }
    for name in TYPOS:
        f = getattr(typo, name)
        yield name, lambda f=f: [f("McDonaß", loc, case) for loc in LOCS for case in (False, True)]
    for name in "swap_consecutive", "drop_word", "write_twice", "drop_n_next_twice":
        yield f"order.{name}", lambda name=name: [getattr(order, name)(TEXT) for _ in range(4)]
    yield "overlapping swaps", lambda: [order.swap_consecutive(TEXT, None, num_aug=4)]
    yield "us", lambda: [typo.pressed_shiftalt("Salz?é") for _ in range(40)]
    yield "de", lambda: [typo.pressed_shiftalt("Wüj<ö", keymap=kbl.qwertz_de) for _ in range(40)]
    yield "merge_words", lambda: [punct.merge_words(TEXT) for _ in range(4)]
    yield "remove_syntaxinfo", lambda: [punct.remove_syntaxinfo(" 3.14,\n12:30… ¿a?! ")]
    yield "wordtypo", lambda: [augmenters.wordtypo("Lehrerin", settings) for _ in range(20)]
    for pmax in 0.1, 0.5, 1:
        yield (
            f"senttypo {pmax}",
            lambda p=pmax: augmenters.senttypo(TEXT, settings, ["[MASK]"], 4, p),
        )
    yield (
        "synonyms",
        lambda: [
            " ".join(variant)
            for variant in wordsubs.synonym_replacement([TEXT.split()], synonyms, 11, 0.3, 3, True)[
                0
            ]
        ],
    )


def results(package):
    found = {}
    for seed, (name, call) in enumerate(calls(package)):
        np.random.seed(seed)
        found[name] = ["|".join(call()), np.random.random_sample()]
    return found


def test_same_as_augtxt():
    assert results("variata.augtxt") == json.loads(RECORD.read_bytes())


if __name__ == "__main__":
    RECORD.write_text(json.dumps(results("augtxt"), ensure_ascii=False, indent=1) + "\n", "utf-8")
