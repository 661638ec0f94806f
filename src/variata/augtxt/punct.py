"""Errors of punctuation."""

from collections.abc import Iterable

from variata.augtxt._draws import with_replacement
from variata.augtxt._tokens import MASK, Exclude, check_text, covered, excluded_strings
from variata.transforms.punctuation import MARKS, SEPARATORS

_SEPARATORS = list(SEPARATORS)


def remove_syntaxinfo(text: str, *, exclude: Exclude = None) -> str:
    """Turn each run of . ? ! ; : , and whitespace into one space, and trim the ends."""
    check_text(text)
    if exclude and (held := covered(text, excluded_strings(exclude))):
        text = "".join(" " if c in MARKS and at not in held else c for at, c in enumerate(text))
    else:
        for mark in MARKS:
            text = text.replace(mark, " ")
    return " ".join(text.split())


def merge_words(
    text_: str, sep: Iterable[str] = _SEPARATORS, exclude: Exclude | int = MASK, num_aug: int = 1
) -> str:
    """Remove up to `num_aug` separators and put the letter after each in lower case."""
    check_text(text_)
    if exclude is not None and not isinstance(exclude, Iterable):  # The call of 0.3.0.
        return merge_words(text_, sep, MASK, exclude)
    held, separators = covered(text_, excluded_strings(exclude), inside_words=True), set(sep)
    places = [at for at, char in enumerate(text_) if char in separators]
    if held:
        places = [at for at in places if at - 1 not in held and at + 1 not in held]
    if len(places) > 1:
        places = sorted({places[drawn] for drawn in with_replacement(len(places), num_aug)})
    for at in reversed(places):
        if at + 1 < len(text_):
            text_ = text_[:at] + text_[at + 1].lower() + text_[at + 2 :]
    return text_
