"""Extra copies that top up the smaller classes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable
from itertools import chain
from typing import Any

import numpy as np

from variata.annotations.example import Example
from variata.annotations.schemes import entities, is_entity_tags
from variata.dataset.corpus import Corpus, RowBatch
from variata.dataset.labels import label_classes, warn_of_twins
from variata.dataset.tables import Indices, to_list
from variata.errors import VariataError

# The classes that a row counts towards, an entity type once for each mention.
Classes = tuple[Hashable, ...]


def _unmasked(found: Collection[Classes]) -> dict[Classes, Classes]:
    """If every row has a 0 or 1 for each class, the places of its 1s. Else [0, 1] names two."""
    lengths = set(map(len, found)) - {0}
    if len(lengths) != 1 or lengths == {1} or not set(chain(*found)) <= {0, 1}:
        return {classes: classes for classes in found}
    return {mask: tuple(place for place, value in enumerate(mask) if value) for mask in found}


def _entity_types(row: Any) -> list[Any]:
    if not isinstance(row, Example):
        return []
    if row.tags and is_entity_tags(row.tags):
        return sorted(kind for _, _, kind in entities(row.tags))
    return sorted((span.label for span in row.spans if span.label is not None), key=repr)


def classes_of(batch: RowBatch) -> list[Classes]:
    """Each row's classes: its label if it has one, or else the types of its entities."""
    rows = zip(batch.labels(), to_list(batch.fields[0]), strict=True)
    has_labels = batch.shape.label is not None
    found = (label_classes(v) if has_labels or v is not None else _entity_types(r) for v, r in rows)
    return list(map(tuple, found))


class Balancer:
    """Shares out extra copies evenly among rows with the same classes.

    It keeps counts, not rows, so memory does not grow with the data.
    """

    def __init__(self, corpus: Corpus, target: int | None, copies: int, originals: bool) -> None:
        self.rows = Counter(classes for batch in corpus for classes in classes_of(batch))
        self.extra: Counter[Classes] = Counter()
        self.seen: Counter[Classes] = Counter()
        sizes: Counter[Hashable] = Counter()
        holders, names = defaultdict(list), _unmasked(self.rows)
        for classes, count in self.rows.items():
            for name, mentions in Counter(names[classes]).items():
                sizes[name] += count * mentions
                holders[name].append((classes, mentions))
        if self.rows and not sizes:
            raise VariataError(
                "balancing needs labels or entities; "
                "name their column with --label-column (label_column= in Python)"
            )
        warn_of_twins(sizes)
        # Copies alone are balanced as if they were to join their originals.
        each = copies + (originals or not copies)
        totals = Counter({name: size * each for name, size in sizes.items()})
        target = target or max(totals.values(), default=0)
        # Rarest first, since its rows also bring mentions of the commoner classes.
        for name, left in sorted(sizes.items(), key=lambda item: item[1]):
            for classes, mentions in holders[name]:
                count = self.rows[classes]
                extra = max(0, -((totals[name] - target) * count // left))
                left -= count * mentions
                self.extra[classes] += extra
                for other in names[classes]:
                    totals[other] += extra

    def extra_copies(self, batch: RowBatch) -> Indices:
        """Call once for each batch, in order."""
        counts = []
        for classes in classes_of(batch):
            extra, rows, seen = self.extra[classes], self.rows[classes], self.seen[classes]
            counts.append((seen + 1) * extra // rows - seen * extra // rows)
            self.seen[classes] = seen + 1
        return np.array(counts, np.int64)
