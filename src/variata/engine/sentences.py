"""Finds where sentences end, by punctuation, line breaks and an index of abbreviations."""

import numpy as np

from variata.engine.buffers import encode, is_among
from variata.engine.chars import ALNUM, DIGIT, LOWER, SPACE, UPPER, can_cut, kind_at
from variata.engine.index import ABSENT, find_word
from variata.engine.jit import Array, helper, inlined, kernel
from variata.engine.marks import INNER, SAME_TOKEN, marks_in

_UNSPACED_STOPS, _STOPS = encode("。！？"), encode(".!?…؟।。！？")
_CLOSERS, _UNSPACED_CLOSERS = encode("\"'”“’»«)]」』）"), encode("」』）")
_OPENING, _CLOSING = encode('([„“«»「『（"'), encode(')]“”»«」』）"')  # Pairs, place by place.
_POINT, _LINE_BREAK, _UNDERSCORE = map(ord, ".\n_")
_LONGEST_ABBREVIATION = 12


@helper
def has_ending(text: Array, start: int, end: int) -> bool:
    while end > start + 1 and is_among(_CLOSERS, text[end - 1]):
        end -= 1
    return is_among(_STOPS, text[end - 1])


@inlined
def _is_abbreviated(chars: Array, text: Array, point: int, abbreviations: Array) -> bool:
    start = point
    while point - start < _LONGEST_ABBREVIATION:
        if text[start - 1] == _POINT:
            return True
        if not (kind_at(chars, text, start - 1) & ALNUM or text[start - 1] == _UNDERSCORE):
            break
        start -= 1
    if point - start <= 1:  # An initial.
        return start < point
    digits = kind_at(chars, text, start) & kind_at(chars, text, start + 1) & DIGIT
    is_ordinal = point - start == 2 and digits != 0
    return is_ordinal or find_word(abbreviations, chars, text, start, point) != ABSENT


@inlined
def _past_signs(text: Array, start: int) -> int:
    """The end of a run of stops and what closes after them, or of one bracket or quotation mark."""
    end = start
    while is_among(_STOPS, text[end]):
        end += 1
    if end == start:
        return end + (is_among(_OPENING, text[end]) or is_among(_CLOSING, text[end]))
    while is_among(_CLOSERS, text[end]):
        end += 1
    return end


@inlined
def _follow_pairs(text: Array, start: int, end: int, awaited: Array, depth: int) -> tuple[int, int]:
    """Where these signs open a quotation or bracket, or else `end`; and how many are now open."""
    for at in range(start, end):
        if depth and awaited[depth - 1] == text[at]:
            depth -= 1
            continue
        for pair in range(len(_OPENING)):
            if _OPENING[pair] == text[at]:
                awaited[depth] = _CLOSING[pair]
                return at, depth + 1
    return end, depth


@helper
def _ends_sentence(
    chars: Array, text: Array, signs: int, end: int, after: int, cased: bool, abbreviations: Array
) -> bool:
    """Whether the signs `text[signs:end]`, if any, and the gap up to `after` end a sentence."""
    breaks, goes_on = 0, kind_at(chars, text, after) & LOWER != 0
    for at in range(end, after):
        breaks += text[at] == _LINE_BREAK
    if breaks > goes_on:  # Not a line that only wraps.
        return True
    if signs == end or not is_among(_STOPS, text[signs]):
        return False
    if is_among(_UNSPACED_STOPS, text[signs]):
        return after > end or not is_among(_UNSPACED_CLOSERS, text[end - 1])  # 「…。」と言った
    if after == end or (cased and goes_on):
        return False
    is_point = end == signs + 1 and text[signs] == _POINT
    return not (is_point and _is_abbreviated(chars, text, signs, abbreviations))


@inlined
def _past_gap(chars: Array, text: Array, at: int, limit: int) -> int:
    while at < limit and kind_at(chars, text, at) & SPACE:
        at += 1
    return at


@helper
def scan_sentences(
    chars: Array, text: Array, begin: int, limit: int, marks: Array, abbreviations: Array,
    awaited: Array, bounds: Array,
) -> int:  # fmt: skip
    """Write each sentence's start and end to `bounds`, and return how many there are.

    None ends inside a quotation, a bracket, a span, a token or frozen text. Both scratch arrays
    need two places for each character.
    """
    at = bounds[0] = _past_gap(chars, text, begin, limit)
    while limit > at and kind_at(chars, text, limit - 1) & SPACE:
        limit -= 1
    seen, count, depth = 0, 0, 0
    for position in range(at, limit):
        seen |= kind_at(chars, text, position)
    while at < limit:
        if kind_at(chars, text, at) & ALNUM or text[np.uint64(at)] == 0x20:
            at += 1
            continue
        signs, end = at, _past_signs(text, at)
        at = after = _past_gap(chars, text, end, limit)
        if after == signs:
            at += 1
            continue
        opening, depth = _follow_pairs(text, signs, end, awaited, depth)
        opens = opening < end
        if opens:
            end = after = opening
        if after == limit or depth > opens or (opens and opening == signs):
            continue
        if _ends_sentence(chars, text, signs, end, after, seen & UPPER != 0, abbreviations):
            while kind_at(chars, text, end - 1) & SPACE:  # Blanks before a line break.
                end -= 1
            joined = marks_in(marks, end, after + 1) & (INNER | SAME_TOKEN)
            if not joined and can_cut(chars, text, after):
                bounds[2 * count + 1], bounds[2 * count + 2] = end, after
                count += 1
    bounds[2 * count + 1] = limit
    return count + (1 if bounds[0] < limit else 0)


@kernel
def sentences_in(
    chars: Array, text: Array, begin: int, limit: int, marks: Array, abbreviations: Array
) -> Array:
    """The start and end of each sentence in a range of one row."""
    room = 2 * (limit - begin) + 2
    awaited, bounds = np.empty(room, np.int64), np.empty(room, np.int64)
    count = scan_sentences(chars, text, begin, limit, marks, abbreviations, awaited, bounds)
    return bounds[: 2 * count]
