"""Dependency heads after tokens have been added, removed or moved."""

from collections.abc import Sequence


def follow_heads(heads: Sequence[int], sources: Sequence[int]) -> tuple[list[int], list[int]]:
    """New heads for tokens that stand for `sources` (-1 for a new token), and the extra tokens.

    The first token of each source takes its place in the tree. Further ones hang on that token,
    and new ones on the root; these are the extras.
    """
    numbers: dict[int, int] = {}
    for number, source in enumerate(sources, 1):
        numbers.setdefault(source, number)

    def surviving(head: int) -> int:
        for _ in heads:  # Bounded, in case the input has a cycle.
            if head == 0 or head - 1 in numbers:
                break
            head = heads[head - 1]
        return numbers.get(head - 1, 0) if head else 0

    kept = {n: surviving(heads[source]) for source, n in numbers.items() if source >= 0}
    root = next((number for number, head in kept.items() if head == 0), 0)
    new = [
        kept.get(number, numbers[source] if source >= 0 else root)
        for number, source in enumerate(sources, 1)
    ]
    return new, [position for position in range(len(new)) if position + 1 not in kept]
