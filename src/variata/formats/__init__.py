"""Files, read and written in the same shape."""

from variata.formats.base import Reader, ReadOptions
from variata.formats.files import FileReport, augment_file, open_reader, read_examples, split_file

__all__ = [
    "FileReport",
    "ReadOptions",
    "Reader",
    "augment_file",
    "open_reader",
    "read_examples",
    "split_file",
]
