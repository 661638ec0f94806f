"""Rows with spans and tags, beside augmenty and in Arrow tables.

Each library gets its own row objects, ready made.
"""

from functools import partial

import augmenty
import pyarrow as pa
import spacy
from common import arguments, best_seconds, print_header, print_row
from matrix import with_spans
from spacy.tokens import Doc
from spacy.training import Example

import variata as va

ROWS, SLOW_ROWS = 3000, 300


def main():
    folder = arguments(__doc__).parse_args().data
    tagged = va.read_examples(folder / "tagging/wnut17/wnut17train.conll")[:ROWS]
    spanned, plain = [with_spans(row) for row in tagged], [row.text for row in tagged]
    nlp = spacy.blank("en")
    docs = [Doc(nlp.vocab, row.tokens, ents=row.tags) for row in tagged[:SLOW_ROWS]]
    theirs = [Example(doc, doc) for doc in docs]
    mentions = {}
    for entity in (entity for doc in docs for entity in doc.ents):
        mentions.setdefault(entity.label_, []).append([token.text for token in entity])
    pairs = {
        "keyboard typo": (
            va.KeyboardTypo(rate=0.1),
            augmenty.load("keystroke_error_v1", level=0.025, keyboard="en_qwerty_v1"),
        ),
        "word swap": (va.SwapWords(rate=0.1), augmenty.load("token_swap_v1", level=0.05)),
        "mention replacement": (
            va.ReplaceMentions(rate=0.5).fit(tagged),
            augmenty.load("ents_replace_v1", level=0.5, ent_dict=mentions),
        ),
    }
    print_header("µs a row", "Text", "Spans", "Tags", "augmenty", "× for spans", "× for tags")
    for name, (step, peer) in pairs.items():
        jobs = {
            kind: lambda step=step, rows=rows: step(rows, seed=0, threads=1)
            for kind, rows in {"text": plain, "spans": spanned, "tags": tagged}.items()
        }
        jobs["peer"] = lambda peer=peer: [list(peer(nlp, row)) for row in theirs]
        *ours, slow = best_seconds(jobs, rounds=20).values()
        text, spans, tags = (1e6 * seconds / ROWS for seconds in ours)
        slow *= 1e6 / SLOW_ROWS
        print_row(name, text, spans, tags, round(slow), round(slow / spans), round(slow / tags))
    columnar(tagged * 10, spanned * 10)


def columnar(tagged, spanned):
    texts = [row.text for row in tagged]
    spans = [[span._asdict() for span in row.spans] for row in spanned]
    tables = [
        pa.table({"text": texts}),
        pa.table({"text": texts, "spans": spans}),
        pa.table({"tokens": [row.tokens for row in tagged], "tags": [row.tags for row in tagged]}),
    ]
    steps = {
        "keyboard typo": va.KeyboardTypo(rate=0.1),
        "word swap": va.SwapWords(rate=0.1),
        "word delete": va.DeleteWords(rate=0.1),
        "stop-sym": va.StopSym().fit(tagged),
    }
    print_header("µs a row, Arrow", "Text", "Spans", "Tags", "Spans ÷ text", "Tags ÷ text")
    for name, step in steps.items():
        jobs = [partial(va.augment, table, step, seed=0, threads=1) for table in tables]
        seconds = best_seconds(dict(enumerate(jobs)), rounds=20).values()
        text, spans, tags = (1e6 * each / len(texts) for each in seconds)
        print_row(name, text, spans, tags, f"{spans / text:.1f}", f"{tags / text:.1f}")


if __name__ == "__main__":
    main()
