"""Guards: the kinds of text that steps leave alone unless the user allows them."""

from variata.engine.chars import (
    ALNUM,
    DIGIT,
    DOT,
    EXTEND,
    JOINER,
    LETTER,
    SIGN,
    SPACE,
    UNSPACED,
    kind_at,
)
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

_SCHEME = 256
_LONGEST_PLACEHOLDER = 100
_LONGEST_UNSPACED_NEGATION = 4


@inlined
def is_blocked(blocked: Array, kinds: int, chars: Array, text: Array, start: int, end: int) -> bool:
    """Whether the word is a negation or vulgar, as far as `kinds` asks."""
    value = find_word(blocked, chars, text, start, end)
    return value != ABSENT and value & kinds != 0


@inlined
def is_apostrophe(code: int) -> bool:
    return (code == 0x27) | (code == 0x2019)


@inlined
def _is_negating_apostrophe(chars: Array, text: Array, at: int) -> bool:
    """Whether this joiner is that of English n't or French n'."""
    if not is_apostrophe(text[at]) or text[at - 1] | 32 != 0x6E:
        return False
    english = text[at + 1] | 32 == 0x74 and not kind_at(chars, text, at + 2) & LETTER
    return bool(english or not kind_at(chars, text, at - 2) & LETTER)


@helper
def _has_negating_part(chars: Array, text: Array, start: int, end: int, blocked: Array) -> bool:
    for at in range(start + 1, end + 1):
        if at == end or kind_at(chars, text, at) & JOINER:
            if at > start and is_blocked(blocked, NEGATIONS, chars, text, start, at):
                return True
            if at < end and _is_negating_apostrophe(chars, text, at):
                return True
            start = at + 1
    return False


@inlined
def guard_negation(
    chars: Array, text: Array, start: int, end: int, marks: Array, blocked: Array, joiners: bool
) -> None:
    """Freeze the word if it negates. If its row has `joiners`, any of its parts may do so."""
    if joiners:
        negates = _has_negating_part(chars, text, start, end, blocked)
    else:
        negates = is_blocked(blocked, NEGATIONS, chars, text, start, end)
    if negates:
        freeze(marks, start, end)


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


@inlined
def _sign_of(chars: Array, text: Array, at: int, first: int) -> int:
    """The kind of piece that this symbol shows, in a piece whose first letter is at `first`."""
    code, before, after = text[at], kind_at(chars, text, at - 1), kind_at(chars, text, at + 1)
    if code == 0x2F and text[at - 1] == 0x2F and text[at - 2] == 0x3A:  # ://
        return _SCHEME
    if code == 0x2E and before & ALNUM and after & (LETTER | UNSPACED) == LETTER:
        return URLS
    if code == 0x40 and after & ALNUM:  # @
        return EMAILS if first >= 0 else URLS
    if code == 0x23 and after & LETTER:  # #
        return URLS
    if code == 0x5F or (0x24 <= code <= 0x26 and after & LETTER):  # _, or $ % &
        return PLACEHOLDERS
    return 0


@inlined
def _guard_piece(chars: Array, text: Array, at: int, marks: Array, on: int) -> int:
    """Look at the piece between spaces that starts here, and return its end."""
    first, last, found = -1, -1, 0
    while True:
        kind = kind_at(chars, text, at)
        if kind & SPACE or (kind & UNSPACED and not (found & _SCHEME and kind & (ALNUM | EXTEND))):
            break
        sign = _sign_of(chars, text, at, first) if kind & (SIGN | DOT) else 0
        if on & NUMBERS and (kind & DIGIT or _is_in_number(chars, text, at)):
            freeze(marks, at, at + 1)
        if sign or kind & (ALNUM | EXTEND) or text[at] == 0x2F:
            first, last, found = at if first < 0 else first, at + 1, found | sign
        at += 1
    # The dots of an e-mail address do not make it a URL.
    if on & (URLS if found & _SCHEME else EMAILS if found & EMAILS else found):
        freeze(marks, first, last)
    return at


@inlined
def _is_in_number(chars: Array, text: Array, at: int) -> bool:
    separator = 0x2C <= text[at] <= 0x2F or text[at] == 0x3A  # , - . / :
    return bool(separator and kind_at(chars, text, at - 1) & kind_at(chars, text, at + 1) & DIGIT)


@helper
def guard_pieces(chars: Array, text: Array, begin: int, end: int, marks: Array, on: int) -> None:
    """Freeze numbers, and the pieces between spaces that are addresses or placeholders."""
    at = begin
    while at < end:
        kind = kind_at(chars, text, at)
        if kind & (SIGN | DOT | DIGIT):
            if not kind & UNSPACED:
                while at > begin and not kind_at(chars, text, at - 1) & (SPACE | UNSPACED):
                    at -= 1
                at = _guard_piece(chars, text, at, marks, on) - 1
            elif on & NUMBERS:
                freeze(marks, at, at + 1)
        at += 1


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
