"""Kernels that read entities from coded tags, and write them back in each row's own scheme.

A code is a type's number times TYPE_STEP plus a prefix, and 0 is O. Each well-formed row with an
entity shows its own scheme, so a result never depends on other rows.
"""

import numpy as np

from variata.annotations import schemes
from variata.annotations.schemes import BARE, BEGIN, END, INSIDE, LAST, SINGLE, UNIT
from variata.engine.jit import Array, as_int, helper, inlined, kernel

TYPE_STEP = 8
_PREFIX = TYPE_STEP - 1
# The part that a column plays in a row. Entities become spans; all else travels with its token.
ABSENT, VALUES, TEXTS, CHUNKS, ENTITIES = range(5)
# Columns of an entity table. Tokens are numbered through all rows.
FIRST, STOP, TYPE = range(3)
NO_VALUE = -1

# The prefixes of an entity's first, inner, last and only token.
Scheme = tuple[int, int, int, int]
_BIO = (BEGIN, INSIDE, INSIDE, BEGIN)
_IOB1 = (INSIDE, INSIDE, INSIDE, INSIDE)
_BIOES = (BEGIN, INSIDE, END, SINGLE)
_BILUO = (BEGIN, INSIDE, LAST, UNIT)
_IO = (BARE, BARE, BARE, BARE)

_continues = inlined(schemes.continues)


@inlined
def _same_type(one: int, other: int) -> bool:
    return one != 0 and other != 0 and one ^ other < TYPE_STEP


@helper
def _entity_stop(codes: Array, first: int, limit: int) -> int:
    stop = first + 1
    while stop < limit and _same_type(codes[first], codes[stop]):
        if not _continues(codes[stop - 1] & _PREFIX, codes[stop] & _PREFIX):
            break
        stop += 1
    return stop


@kernel
def find_entities(
    codes: Array, roles: Array, firsts: Array, chunk_types: Array, is_main: bool, anchored: Array
) -> Array:
    """The entity table. Updates `roles`, and anchors the tokens that keep entities apart.

    In the main column one O makes a row's other tags entities, with or without prefixes.
    """
    found, count = np.empty((len(codes), 3), np.int64), 0
    for row in range(len(roles)):
        first, limit = firsts[row], firsts[row + 1]
        outside, bare, other_than_chunks = 0, False, False
        for token in range(first, limit):
            code = codes[np.uint64(token)]
            outside += code == 0
            bare |= (code != 0) & (code & _PREFIX == BARE)
            other_than_chunks |= (code != 0) & ~chunk_types[np.uint64(code // TYPE_STEP)]
        if roles[row] == ABSENT or (bare and not (is_main and outside)):
            continue
        is_entities = is_main or other_than_chunks or outside == limit - first
        roles[row] = ENTITIES if is_entities else CHUNKS
        own = count
        while is_entities and outside < firsts[row + 1] - firsts[row] and first < limit:
            stop = first + 1
            if codes[np.uint64(first)]:
                stop = _entity_stop(codes, first, limit)
                found[count, FIRST], found[count, STOP] = first, stop
                found[count, TYPE] = codes[first] & ~_PREFIX
                count += 1
            first = stop
        # Without prefixes, only the word between two entities of a type keeps them apart.
        for entity in range(own, count if bare else own):
            if found[entity, STOP] < found[count - 1, FIRST]:
                anchored[found[entity, STOP]] = True
    return found[:count]


@helper
def _scheme_of(codes: Array, first: int, limit: int) -> Scheme:
    seen, needless_begin, before = 0, False, 0
    for token in range(first, limit):
        code = as_int(codes[token])
        seen |= (code != 0) << (code & _PREFIX)
        needless_begin |= code & _PREFIX == BEGIN and not _same_type(before, code)
        before = code
    if seen & 1 << BARE:
        return _IO
    if seen & (1 << END | 1 << SINGLE):
        return _BIOES
    if seen & (1 << LAST | 1 << UNIT):
        return _BILUO
    return _BIO if needless_begin else _IOB1


@helper
def _spell(new: Array, first: int, stop: int, kind: int, scheme: Scheme, row_first: int) -> None:
    """Write one entity, after those before it in its row."""
    begin, inside, last, single = scheme
    for token in range(first + 1, stop):
        new[token] = kind + (inside if token < stop - 1 else last)
    opening = single if stop - first == 1 else begin
    touches = first > row_first and _same_type(as_int(new[first - 1]), kind + opening)
    new[first] = kind + (BEGIN if opening == INSIDE and touches else opening)


@helper
def _mend(new: Array, row_first: int, limit: int, scheme: Scheme) -> None:
    first = row_first
    while first < limit:
        stop = _entity_stop(new, first, limit)
        if new[first]:
            _spell(new, first, stop, new[first] & ~_PREFIX, scheme, row_first)
        first = stop


@kernel
def mend(codes: Array, like: Array) -> None:
    """Make one row's tags well-formed in the scheme of another's."""
    _mend(codes, 0, len(codes), _scheme_of(like, 0, len(like)))


@kernel
def follow_codes(
    codes: Array, roles: Array, firsts: Array, fillers: Array, donated: Array, moved: Array,
    new_firsts: Array, sources: Array, donors: Array, rearranged: Array,
) -> Array:  # fmt: skip
    """A column's codes for the new tokens.

    `fillers` are for each role, and `donated` for each donor, unless the column takes none. Each
    line of `moved` has an entity's new first and stop and its old ones, in their new order.
    """
    new, entity = np.empty(len(sources), np.int32), 0
    for row in range(len(roles)):
        row_first, limit, filler = new_firsts[row], new_firsts[row + 1], fillers[roles[row]]
        is_retagged = rearranged[row] and roles[row] == ENTITIES
        for token in range(row_first, limit):
            source, donor = sources[np.uint64(token)], donors[np.uint64(token)]
            code = NO_VALUE if is_retagged or source < 0 else codes[np.uint64(source)]
            if donor >= 0 and len(donated) and not is_retagged:
                code = donated[donor]
            new[np.uint64(token)] = filler if code == NO_VALUE else code
        if rearranged[row] and roles[row] == CHUNKS:
            _mend(new, row_first, limit, _scheme_of(codes, firsts[row], firsts[row + 1]))
        while entity < len(moved) and moved[entity, 2] < firsts[row + 1]:
            first, stop = moved[entity, 0], moved[entity, 1]
            old, old_stop = moved[entity, 2], moved[entity, 3]
            entity += 1
            if not is_retagged or stop <= first:
                continue
            apart = first == row_first or new[first - 1] == 0
            apart &= old == firsts[row] or codes[old - 1] == 0
            if apart and stop - first == old_stop - old:
                for step in range(stop - first):
                    new[first + step] = codes[old + step]
                continue
            scheme = _scheme_of(codes, firsts[row], firsts[row + 1])
            if scheme[3] == BEGIN and codes[old] & _PREFIX == INSIDE:
                scheme = _IOB1  # A stray I- is the user's to mend.
            _spell(new, first, stop, codes[old] & ~_PREFIX, scheme, row_first)
    return new
