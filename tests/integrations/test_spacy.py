import pytest

import variata as va

spacy = pytest.importorskip("spacy")
from spacy.tokens import Doc, DocBin, Span  # noqa: E402
from spacy.training import Corpus, Example  # noqa: E402

from variata.integrations.spacy import Augmenter, create_augmenter, shuffled_corpus  # noqa: E402
from variata.integrations.spacy_docs import DocRows  # noqa: E402

# Word, blank, tag, morphology, lemma, head, relation, entity.
TABLE = """
Maria 1 PROPN Number=Sing Maria 1 nsubj B-PER
flew 1 VERB Tense=Past fly 1 ROOT O
to 1 ADP _ to 4 case O
San 1 PROPN Number=Sing San 4 compound B-LOC
Remo 1 PROPN Number=Sing Remo 1 obl I-LOC
quickly 0 ADV _ quickly 1 advmod O
. 0 PUNCT _ . 1 punct O
\\n 0 SPACE _ \\n 6 dep O
She 1 PRON Case=Nom she 9 nsubj O
loves 1 VERB Tense=Pres love 9 ROOT O
big 1 ADJ Degree=Pos big 12 amod O
old 1 ADJ Degree=Pos old 12 amod O
Oslo 0 PROPN Number=Sing Oslo 9 obj B-LOC
! 1 PUNCT _ ! 9 punct O
"""
FILLER = va.InsertWords(["zzz"], rate=1)


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("en")


def annotated(nlp, parsed=True):
    rows = [[v.replace("\\n", "\n") for v in line.split()] for line in TABLE.strip().split("\n")]
    words, spaces, tags, morphs, lemmas, heads, deps, ents = map(list, zip(*rows, strict=True))
    tree = {"heads": list(map(int, heads)), "deps": deps}
    doc = Doc(
        nlp.vocab, words, [space == "1" for space in spaces], tags=tags, pos=tags, morphs=morphs,
        lemmas=lemmas, ents=ents,
        **(tree if parsed else {"sent_starts": [i in (0, 8) for i in range(len(words))]}),
    )  # fmt: skip
    doc.spans["sc"] = [Span(doc, 10, 13, "THING", kb_id="Q1"), Span(doc, 3, 5, "TOWN")]
    doc.cats = {"travel": 1.0}
    doc[12].ent_kb_id_ = "Q585"
    return doc


def noisy(nlp, doc, transform, count=1, **options):
    augmenter, example = Augmenter(transform, seed=0, **options), Example(nlp(doc.text), doc)
    return [new.reference for _ in range(count) for new in augmenter(nlp, example)]


def facts(token):
    own = (token.text, token.tag_, token.pos_, token.morph.key, token.lemma_, token.ent_kb_id_)
    return (*own, token.dep_, token.head.text, token.ent_iob_, token.ent_type_)


@pytest.mark.parametrize("parsed", [True, False])
def test_insertion_keeps_every_annotation(nlp, parsed):
    doc = annotated(nlp, parsed)
    before = doc.to_bytes()
    (new,) = noisy(nlp, doc, FILLER)
    added = [token for token in new if token.text == "zzz"]
    assert len(added) > 4
    assert [facts(t) for t in new if t.text != "zzz"] == list(map(facts, doc))
    assert {(t.tag_, t.pos_, t.lemma_, t.has_morph(), t.ent_iob_) for t in added} == {
        ("", "", "", False, "O")
    }
    sentences = [[t.text for t in sentence if t.text != "zzz"] for sentence in new.sents]
    assert sentences == [[t.text for t in sentence] for sentence in doc.sents]
    spans = [(span.text, span.label_, span.kb_id_) for span in new.spans["sc"]]
    assert spans == [("big old Oslo", "THING", "Q1"), ("San Remo", "TOWN", "")]
    assert new.cats == doc.cats
    assert doc.to_bytes() == before


def test_typos_keep_the_tree_and_drop_only_stale_lemmas(nlp, typos):
    doc = annotated(nlp)
    (new,) = noisy(nlp, doc, typos)
    assert new.text != doc.text
    for old, token in zip(doc, new, strict=True):
        assert (token.head.i, token.dep_, token.tag_) == (old.head.i, old.dep_, old.tag_)
        assert (token.morph, token.ent_type_) == (old.morph, old.ent_type_)
        assert token.lemma_ == (old.lemma_ if token.text == old.text else "")


def test_swapped_words_keep_their_heads_and_their_sentence(nlp):
    doc = annotated(nlp)
    docs = noisy(nlp, doc, va.SwapWords(rate=0.5), 20)
    assert len({new.text for new in docs}) > 3
    for new in docs:
        assert [sorted(map(facts, s)) for s in new.sents] == [
            sorted(map(facts, s)) for s in doc.sents
        ]


def test_a_replaced_mention_brings_its_own_link(nlp, tmp_path):
    doc = annotated(nlp)
    doc.spans.clear()
    DocBin(docs=[doc]).to_disk(tmp_path / "train.spacy")
    docs = noisy(nlp, doc, va.ReplaceMentions(rate=1), 10, fit_on=tmp_path / "train.spacy")
    found = {(n, e.text, e.kb_id_, e.root.dep_) for d in docs for n, e in enumerate(d.ents) if n}
    assert {(1, "Oslo", "Q585", "obl"), (2, "San Remo", "", "obj")} <= found
    assert {(text, link) for _, text, link, _ in found} == {("Oslo", "Q585"), ("San Remo", "")}


def test_what_was_unannotated_stays_so(nlp):
    doc = nlp("we fly to Oslo today. then home")
    (new,) = noisy(nlp, doc, FILLER)
    names = ("TAG", "POS", "MORPH", "LEMMA", "DEP", "ENT_IOB", "SENT_START")
    assert not any(map(new.has_annotation, names))
    doc.set_ents([Span(doc, 3, 4, "LOC")], missing=[doc[4:]], default="outside")
    (new,) = noisy(nlp, doc, FILLER)
    marks = {token.text: token.ent_iob_ for token in new}
    assert [marks[word] for word in ("fly", "Oslo", "today", "home")] == ["O", "B", "", ""]


def test_runs_of_blanks_stay_the_tokens_they_were(nlp):
    doc = nlp("  we  fly   home \n\n today  ")
    (new,) = noisy(nlp, doc, va.ReplaceWords({"fly": "go"}, rate=1))
    assert [t.text_with_ws for t in new] == [t.text_with_ws.replace("fly", "go") for t in doc]


def test_a_span_over_two_sentences_survives(nlp):
    doc = annotated(nlp, parsed=False)
    doc.spans["sc"] = [Span(doc, 5, 9, "BRIDGE")]
    (new,) = noisy(nlp, doc, FILLER)
    assert "zzz" in new.text
    assert [new.spans["sc"][0].text, len(list(new.sents))] == [doc[5:9].text, 2]


@pytest.mark.parametrize(
    "kind",
    [
        *(va.DeleteWords, va.SwapWords, va.RepeatWords, va.ShuffleSegments, va.ReplaceTokens),
        *(va.ReplaceMentions, va.RemovePunctuation, va.MergeWords, va.SplitWords, va.DeleteChars),
    ],
)
def test_heavy_edits_leave_a_sound_doc(nlp, kind):
    doc = annotated(nlp)
    transform = kind(rate=0.7).fit(DocRows(doc).rows)
    for new in noisy(nlp, doc, transform, 10):
        assert sorted(e.label_ for e in new.ents) == ["LOC", "LOC", "PER"]
        assert [sum(t.dep_ == "ROOT" for t in sentence) for sentence in new.sents] == [1, 1]
        assert all((t.dep_ == "ROOT") == (t.head == t) for t in new)
        assert len(new.spans["sc"]) == 2


def test_each_read_of_a_corpus_is_fresh_and_a_seed_repeats_it(nlp, texts, typos, tmp_path):
    DocBin(docs=nlp.pipe(texts)).to_disk(path := tmp_path / "train.spacy")
    plain = Corpus(path, augmenter=Augmenter(typos, seed=0))
    shuffled = shuffled_corpus(path, augmenter=Augmenter(typos, seed=0))
    first, second = ([example.text for example in plain(nlp)] for _ in range(2))
    assert len(set(first) & set(second)) < 5
    again = [example.text for example in shuffled(nlp)]
    assert again != first
    assert sorted(again) == sorted(first)


def test_a_config_finds_the_augmenter_and_warns_of_repeated_noise(tmp_path):
    va.InsertWords(["zzz"], rate=1).save(tmp_path / "policy.json")
    block = {"@augmenters": "variata.augmenter.v1", "policy": str(tmp_path / "policy.json")}
    nlp = spacy.blank("en")
    nlp.config["corpora"]["train"]["augmenter"] = block
    augmenter = spacy.registry.resolve({"it": {**block, "originals": True}})["it"]
    with pytest.warns(UserWarning, match="max_epochs = -1"):
        old, new = augmenter(nlp, Example(nlp("fly home"), nlp("fly home")))
    assert old.text == "fly home"
    assert "zzz" in new.text
    assert new.text == new.reference.text


def test_bad_settings(nlp):
    for call, message in [
        (create_augmenter, "either steps or policy"),
        (lambda: create_augmenter([{"rate": 1}]), "a step is like"),
        (lambda: create_augmenter([{"transform": "swap-chars", "rat": 1}]), "rat"),
        (lambda: noisy(nlp, nlp("a b"), va.StopSym()), "fit_on"),
        (lambda: noisy(nlp, nlp("a b"), va.StopSym(), fit_on="absent.spacy"), "does not exist"),
    ]:
        with pytest.raises(va.VariataError, match=message):
            call()
