"""Guards: the kinds of text that steps leave alone unless the user allows them."""

from variata.engine.chars import ALNUM, DIGIT, EXTEND, LETTER, SPACE, UNSPACED, kind_at
from variata.engine.index import ABSENT, find_word
from variata.engine.jit import Array, helper, inlined
from variata.engine.marks import freeze

NEGATIONS = 1
VULGAR = 2
NUMBERS = 4
URLS = 8  # Also file names, @handles and #hashtags.
EMAILS = 16
PLACEHOLDERS = 32
ANTONYMS = 64
SPANS = 128  # No word is inserted, deleted or moved inside a labelled span.

GUARDS = {
    "negations": NEGATIONS,
    "vulgar": VULGAR,
    "numbers": NUMBERS,
    "urls": URLS,
    "emails": EMAILS,
    "placeholders": PLACEHOLDERS,
    "antonyms": ANTONYMS,
    "spans": SPANS,
}
ALL_GUARDS = sum(GUARDS.values())

_LONGEST_PLACEHOLDER = 100
_LONGEST_UNSPACED_NEGATION = 4


@inlined
def is_blocked(blocked: Array, kinds: int, chars: Array, text: Array, start: int, end: int) -> bool:
    """Whether the word is a negation or vulgar, as far as `kinds` asks."""
    value = find_word(blocked, chars, text, start, end)
    return value != ABSENT and value & kinds != 0


@inlined
def is_apostrophe(code: int) -> bool:
    return code == 0x27 or code == 0x2019


@inlined
def is_negating_apostrophe(chars: Array, text: Array, at: int) -> bool:
    """Whether this joiner is that of English n't or French n'."""
    if not is_apostrophe(text[at]) or text[at - 1] | 32 != 0x6E:
        return False
    english = text[at + 1] | 32 == 0x74 and not kind_at(chars, text, at + 2) & LETTER
    return bool(english or not kind_at(chars, text, at - 2) & LETTER)


@helper
def guard_brackets(chars: Array, text: Array, begin: int, end: int, marks: Array) -> None:
    """Freeze <city>, [MASK] and {name}. In ASCII each closing bracket is its opening one plus 2."""
    at = begin
    while at < end:
        opener = text[at]
        comparison = opener == 0x3C and kind_at(chars, text, at + 1) & SPACE
        if (opener == 0x3C or opener == 0x5B or opener == 0x7B) and not comparison:
            depth, close = 1, at + 1
            while depth and close < min(end, at + _LONGEST_PLACEHOLDER):
                depth += (1 if text[close] == opener else 0) - (text[close] == opener + 2)
                close += 1
            if depth == 0:
                freeze(marks, at, close)
                at = close - 1
        at += 1


@helper
def guard_pieces(chars: Array, text: Array, begin: int, end: int, marks: Array, on: int) -> None:
    """Freeze numbers, and the pieces between spaces that are addresses or placeholders."""
    first, last, found, has_scheme = -1, -1, 0, False
    for at in range(begin, end + 1):
        code, kind = text[at], kind_at(chars, text, at)
        before = kind_at(chars, text, at - 1)
        after = kind_at(chars, text, at + 1) if at < end else 0
        separator = before & after & DIGIT and (0x2C <= code <= 0x2F or code == 0x3A)
        if on & NUMBERS and (kind & DIGIT or separator):
            freeze(marks, at, at + 1)
        if kind & SPACE or (kind & UNSPACED and not (has_scheme and kind & (ALNUM | EXTEND))):
            if found & on:
                freeze(marks, first, last)
            first, found, has_scheme = -1, 0, False
            continue
        sign = 0
        if not kind & (ALNUM | EXTEND):
            if code == 0x2F and text[at - 1] == 0x2F and text[at - 2] == 0x3A:  # ://
                sign, has_scheme = URLS, True
            elif code == 0x2E and before & ALNUM and after & (LETTER | UNSPACED) == LETTER:
                sign = URLS
            elif code == 0x40 and after & ALNUM:  # @
                sign = EMAILS if first >= 0 else URLS
            elif code == 0x23 and after & LETTER:  # #
                sign = URLS
            elif code == 0x5F or (0x24 <= code <= 0x26 and after & LETTER):  # _, or $ % &
                sign = PLACEHOLDERS
            elif code != 0x2F:
                continue
        # The dots of an e-mail address do not make it a URL.
        found = EMAILS if (found | sign) & EMAILS and not has_scheme else found | sign
        first, last = at if first < 0 else first, at + 1


@helper
def guard_unspaced(
    chars: Array, text: Array, begin: int, end: int, marks: Array, blocked: Array
) -> None:
    """Freeze negations in scripts that do not set words apart."""
    for at in range(begin, end):
        if kind_at(chars, text, at) & UNSPACED:
            for stop in range(at + 1, min(end, at + _LONGEST_UNSPACED_NEGATION) + 1):
                if is_blocked(blocked, NEGATIONS, chars, text, at, stop):
                    freeze(marks, at, stop)
