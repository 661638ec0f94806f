"""variata.augtxt against augtxt 0.5.1, which needs NumPy 1 and so a Python of its own."""

import importlib
import json
import subprocess
import sys

from common import arguments, best_seconds, print_header, print_row, texts

ROWS = 500
TYPOS = "drop_n_next_twice", "swap_consecutive", "pressed_twice", "drop_char"
ORDERS = "swap_consecutive", "drop_word", "write_twice", "drop_n_next_twice"


def microseconds(package, folder):
    typo, punct, order, augmenters, wordsubs, kbl = (
        importlib.import_module(f"{package}.{name}")
        for name in ("typo", "punct", "order", "augmenters", "wordsubs", "keyboard_layouts")
    )
    rows = texts(folder, "German", ROWS)
    words = [word for row in rows for word in row.split()][: 4 * ROWS]
    # The shares of augtxt's README.
    mixed = {"loc": ["m", "e"], "keep_case": True}
    settings = [
        {"p": 0.02 * weight, "weight": weight, "fn": f"typo.{name}", "args": mixed}
        for name, weight in zip(TYPOS, (2, 2, 1, 1), strict=True)
    ] + [{"p": 0.02, "weight": 1, "fn": "typo.pressed_shiftalt", "args": {"loc": ["b", "m"]}}]
    moves = [{"weight": 1, "fn": f"order.{name}"} for name in ORDERS]
    sections = {
        "typo": {"num_augmentations": 2, "settings": settings},
        "punct": {"num_augmentations": 2},
        "order": {"num_augmentations": 2, "settings": moves},
    }
    synonyms = {word.lower(): ["eins", "zwei", "drei"] for word in words[::40]}
    cases = {
        "wordaug": (words, lambda word: augmenters.wordtypo(word, settings)),
        "sentaug": (rows, lambda row: augmenters.senttypo(row, settings, ["[MASK]"])),
        "sentaugm": (rows[:100], lambda row: augmenters.sentaugm(row, sections)),
        "random_args": (words, lambda _: augmenters.random_args(mixed)),
        "draw_index": (words, lambda word: typo.draw_index(len(word), "m")),
        "find_index": (words, lambda word: kbl.find_index(word[0], kbl.qwertz_de)),
        **{f"typo.{name}": (words, getattr(typo, name)) for name in (*TYPOS, "pressed_shiftalt")},
        "typo.swap_consecutive, fixed position": (words, lambda w: typo.swap_consecutive(w, 1)),
        "remove_syntaxinfo": (rows, punct.remove_syntaxinfo),
        "merge_words": (rows, punct.merge_words),
        **{f"order.{name}": (rows, getattr(order, name)) for name in ORDERS},
        "synonym_replacement": (
            rows, lambda row: wordsubs.synonym_replacement([row.split()], synonyms, 4),
        ),
    }  # fmt: skip
    best = best_seconds({n: lambda c=case: list(map(c[1], c[0])) for n, case in cases.items()})
    return {name: seconds / len(cases[name][0]) * 1e6 for name, seconds in best.items()}


def main():
    parser = arguments(__doc__)
    parser.add_argument("--python", default=sys.executable, help="a Python that has augtxt 0.5.1")
    parser.add_argument("--only", metavar="PACKAGE", help="time one package and print JSON")
    given = parser.parse_args()
    if given.only:
        print(json.dumps(microseconds(given.only, given.data)))
        return
    command = [given.python, "-W", "ignore", __file__, given.data, "--only", "augtxt"]
    theirs = json.loads(subprocess.check_output(command).splitlines()[-1])
    print_header("Microseconds a call", "augtxt", "variata.augtxt", "Times as fast")
    for name, ours in microseconds("variata.augtxt", given.data).items():
        print_row(name, theirs[name], ours, theirs[name] / ours)


if __name__ == "__main__":
    main()
