"""Pack WordNet 3.0, from Debian's wordnet-base, into the files that lexicons.wordnet reads."""

import lzma
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from variata.lexicons.bundled import DATA

SOURCE = Path("/usr/share/wordnet")
FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
SENSE_KEY_TYPES = {"n": 1, "v": 2, "a": 3, "r": 4, "s": 5}
POSITION_MARK = re.compile(r"\(\w+\)")

Address = tuple[str, str]


class Pointer(NamedTuple):
    symbol: str
    target: Address
    source_word: int  # counted from 1; 0 is the whole synset
    target_word: int


class Record(NamedTuple):
    kind: str
    topic: int
    words: list[str]
    word_ids: list[int]
    pointers: list[Pointer]
    frames: list[str]


def lines(name: str) -> Iterator[list[str]]:
    for line in (SOURCE / name).read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):  # the licence
            yield line.partition("|")[0].split()


def plain(word: str) -> str:
    return POSITION_MARK.sub("", word)


def read_record(fields: list[str]) -> Record:
    words_end = 4 + 2 * int(fields[3], 16)
    pointers_end = words_end + 1 + 4 * int(fields[words_end])
    pointers = []
    for at in range(words_end + 1, pointers_end, 4):
        symbol, offset, pos, ends = fields[at : at + 4]
        target = (pos.replace("s", "a"), offset)
        pointers.append(Pointer(symbol, target, int(ends[:2], 16), int(ends[2:], 16)))
    frames = [
        f"{int(fields[at + 2], 16)}:{int(fields[at + 1])}"
        for at in range(pointers_end + 1, len(fields), 3)
    ]
    word_ids = [int(word_id, 16) for word_id in fields[5:words_end:2]]
    return Record(fields[2], int(fields[1]), fields[4:words_end:2], word_ids, pointers, frames)


def head_of(record: Record) -> Address | None:
    similar = (pointer.target for pointer in record.pointers if pointer.symbol == "&")
    return next(similar) if record.kind == "s" else None


def sense_key(lemma: str, record: Record, records: dict[Address, Record]) -> str:
    word_id = record.word_ids[[plain(word).lower() for word in record.words].index(lemma)]
    key = f"{lemma}%{SENSE_KEY_TYPES[record.kind]}:{record.topic:02}:{word_id:02}"
    if (address := head_of(record)) is None:
        return f"{key}::"
    head = records[address]
    return f"{key}:{plain(head.words[0]).lower()}:{head.word_ids[0]:02}"


def synset_line(record: Record, records: dict[Address, Record], numbers: dict[Address, int]) -> str:
    notes = [f"f{frame}" for frame in record.frames]
    for symbol, target, source_word, target_word in record.pointers:
        if symbol == "!":
            notes.append(f"!{source_word}:{plain(records[target].words[target_word - 1])}")
        elif symbol in (";u", ";r"):
            notes.append(f"{symbol[1]}{source_word}:{plain(records[target].words[0])}")
        elif symbol == "@i":
            notes.append("i0:")
    if head := head_of(record):
        notes.append(f"h0:{numbers[head]}")
    return f"{record.topic}\t{' '.join(record.words)}\t{' '.join(notes)}"


def build() -> dict[str, list[str]]:
    records = {
        (pos, fields[0]): read_record(fields)
        for pos, name in FILES.items()
        for fields in lines(f"data.{name}")
    }
    counts = {plain(key): count for key, _, count in lines("cntlist.rev")}
    entries = sorted(
        (fields[0], pos, fields[-int(fields[2]) :])
        for pos, name in FILES.items()
        for fields in lines(f"index.{name}")
    )
    # Numbering synsets as the sorted index first meets them makes both files compress well.
    numbers: dict[Address, int] = {}
    index = []
    for lemma, pos, offsets in entries:
        senses = []
        for offset in offsets:
            number = numbers.setdefault((pos, offset), len(numbers))
            count = counts.get(sense_key(lemma, records[pos, offset], records))
            senses.append(f"{number}:{count}" if count else f"{number}")
        index.append(f"{lemma} {pos} {' '.join(senses)}")
    exceptions = [
        " ".join([pos, *fields]) for pos, name in FILES.items() for fields in lines(f"{name}.exc")
    ]
    synsets = [synset_line(records[address], records, numbers) for address in numbers]
    return {"index": index, "synsets": synsets, "exceptions": exceptions}


if __name__ == "__main__":
    for name, table in build().items():
        (DATA / f"wordnet-{name}.xz").write_bytes(lzma.compress("\n".join(table).encode()))
