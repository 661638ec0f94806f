"""Data sets: the layer that adds, balances, filters and splits rows."""

from variata.dataset.augmenting import Augmented, ShortfallWarning, augment, augment_with_report
from variata.dataset.columns import Columns
from variata.dataset.containers import container_of
from variata.dataset.copies import Copier, Piece, Settings, Summary
from variata.dataset.corpus import Corpus, RowBatch
from variata.dataset.labels import TwinLabelWarning
from variata.dataset.shapes import Shape, shape_of
from variata.dataset.splitting import split
from variata.dataset.tables import Lists, Records, Table

__all__ = [
    "Augmented",
    "Columns",
    "Copier",
    "Corpus",
    "Lists",
    "Piece",
    "Records",
    "RowBatch",
    "Settings",
    "Shape",
    "ShortfallWarning",
    "Summary",
    "Table",
    "TwinLabelWarning",
    "augment",
    "augment_with_report",
    "container_of",
    "shape_of",
    "split",
]
