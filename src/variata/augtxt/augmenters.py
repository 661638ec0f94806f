"""Pipelines of typos for words and sentences."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from numpy.random import random_sample

from variata.augtxt import order, punct, typo
from variata.augtxt._draws import below, running_weights, shuffled, weighted, with_replacement
from variata.augtxt._tokens import MASK, Exclude, excluded_strings, tokenise
from variata.errors import VariataError
from variata.transforms.options import suggestion
from variata.transforms.punctuation import MARKS

Entry = Mapping[str, Any]
Functions = dict[str, Callable[..., str]]

# Add your own functions to these.
fn_dict: Functions = {
    "typo.drop_n_next_twice": typo.drop_n_next_twice,
    "typo.swap_consecutive": typo.swap_consecutive,
    "typo.pressed_twice": typo.pressed_twice,
    "typo.drop_char": typo.drop_char,
    "typo.pressed_shiftalt": typo.pressed_shiftalt,
}
fn_dict2: Functions = {
    "order.swap_consecutive": order.swap_consecutive,
    "order.drop_word": order.drop_word,
    "order.write_twice": order.write_twice,
    "order.drop_n_next_twice": order.drop_n_next_twice,
}

_REDRAWS = 20


def _setting(entry: Entry, key: str) -> Any:
    try:
        return entry[key]
    except (KeyError, TypeError):
        raise VariataError(f"the setting {entry!r:.80} needs the key {key!r}") from None


def _function(entry: Entry, functions: Functions) -> Callable[..., str]:
    name = _setting(entry, "fn")
    if name not in functions:
        raise VariataError(f"there is no function {name!r}{suggestion(str(name), functions)}")
    return functions[name]


def random_args(cfg_: Entry) -> dict[str, Any]:
    """A copy in which each list or tuple has become one of its elements."""
    arguments = dict(cfg_)
    for name, value in arguments.items():
        if isinstance(value, (list, tuple)):
            if not value:
                raise VariataError(f"the list for {name!r} is empty")
            arguments[name] = value[below(len(value))]
    return arguments


def _apply(entry: Entry, word: str) -> str:
    return _function(entry, fn_dict)(word, **random_args(entry.get("args", {})))


def wordtypo(original: str, settings: Sequence[Entry]) -> str:
    """Apply each entry with its own chance `p`, in a random order."""
    for place in shuffled(len(settings)):
        if random_sample() <= _setting(settings[place], "p"):
            original = _apply(settings[place], original)
    return original


def _mistype(
    pieces: list[str], places: Sequence[int], settings: Sequence[Entry], sums: Sequence[float]
) -> str:
    edited = pieces.copy()
    for place in places:
        # A token that is drawn again changes again only if its spelling is still there.
        new = _apply(settings[weighted(sums)], pieces[place])
        edited[place] = edited[place].replace(pieces[place], new, 1)
    return "".join(edited)


def _any_change(
    pieces: list[str], free: Sequence[int], settings: Sequence[Entry], hopeless: set[str]
) -> str:
    """Try every entry on every token, for sentences in which few can change."""
    entries = [entry for entry in settings if entry["weight"]] * _REDRAWS
    for place in (free[drawn] for drawn in shuffled(len(free))):
        token = pieces[place]
        for entry in () if token in hopeless else entries:
            if (new := _apply(entry, token)) != token:
                return "".join([*pieces[:place], new, *pieces[place + 1 :]])
        hopeless.add(token)
    return "".join(pieces)


def senttypo(
    original: str,
    settings: Sequence[Entry],
    exclude: Exclude = None,
    num_augmentations: int = 1,
    pmax: float = 0.1,
) -> list[str]:
    """Changed copies, each with typos drawn by `weight` in at most a share `pmax` of the tokens."""
    pieces, free, tokens = tokenise(original, exclude, MARKS, parts=True)
    if not free or num_augmentations < 1:
        return []
    sums = running_weights([_setting(entry, "weight") for entry in settings])
    attempts, hopeless, results = max(1, int(tokens * pmax)), set[str](), []
    for _ in range(num_augmentations):
        for _ in range(_REDRAWS):
            places = [free[drawn] for drawn in with_replacement(len(free), attempts)]
            if (result := _mistype(pieces, places, settings, sums)) != original:
                break
        else:
            result = _any_change(pieces, free, settings, hopeless)
        results.append(result)
    return results


wordaug, sentaug = wordtypo, senttypo


def _round(sentence: str, settings: Mapping[str, Entry], exclude: Exclude) -> list[str]:
    results = []
    if section := settings.get("typo"):
        results += senttypo(sentence, exclude=exclude, **section)
    if (section := settings.get("punct")) and (count := section["num_augmentations"]) > 0:
        shielded = [*excluded_strings(exclude), *MASK]
        results.append(punct.remove_syntaxinfo(sentence, exclude=exclude))
        results += [punct.merge_words(sentence, exclude=shielded) for _ in range(count - 1)]
    if section := settings.get("order"):
        entries = _setting(section, "settings")
        sums = running_weights([_setting(entry, "weight") for entry in entries])
        for entry in [entries[weighted(sums)] for _ in range(section["num_augmentations"])]:
            results.append(_function(entry, fn_dict2)(sentence, exclude=exclude, num_aug=1))
    return results


def sentaugm(sentence: str, settings: Mapping[str, Entry], exclude: Exclude = MASK) -> list[str]:
    """Distinct copies with errors from the sections "typo", "punct" and "order", in that order."""
    wanted = sum(_setting(section, "num_augmentations") for section in settings.values())
    results = dict.fromkeys(_round(sentence, settings, exclude))
    if len(results) < wanted:
        results |= dict.fromkeys(_round(sentence, settings, exclude))
    return list(results)[:wanted]
