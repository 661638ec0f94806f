import unicodedata
from collections import Counter

import pytest

import variata as va
from variata.lexicons.english import takes_an
from variata.testing import check_transform


def results(step, row, tries=200):
    return set(step([row] * tries, seed=0))


def replaced(mapping, row, **options):
    return va.ReplaceWords(mapping, rate=1, **options)(row, seed=0)


@pytest.mark.parametrize(
    ("mapping", "before", "after"),
    [
        ({"big": "large"}, "BIG Big big, (big) bigger", "LARGE Large large, (large) bigger"),
        ({"weg": "straße"}, "WEG", "STRASSE"),
        ({"NYC": "New York"}, "in NYC", "in New York"),
        ({"Essen": "Mahl", "essen": "speisen"}, "zum Essen essen", "zum Mahl speisen"),
        ({"ice": "frost", "ice cream": "gelato"}, "Ice  cream, ice, cream", "Gelato, frost, cream"),
        ({"ice cream": "gelato"}, "ice\ncream ice\tcream", "ice\ncream ice\tcream"),
        ({"a b c": "x", "b": "y"}, "a b d a b c", "a y d x"),
        ({"it's": "it is"}, "It’s and it's", "It is and it is"),
        ({"café": "bar"}, unicodedata.normalize("NFD", "café") + " café", "bar bar"),
        ({"яблоко": "груша"}, "Яблоко", "Груша"),
        ({"big": "enormous"}, 'A big one, a "big" one', 'An enormous one, an "enormous" one'),
        ({"big": "enormous"}, "A BIG DOG", "AN ENORMOUS DOG"),
        ({"old": "used", "long": "honest"}, "an old, a long", "a used, an honest"),
        ({"works": "operates"}, "plan A works, n/a works", "plan A operates, n/a operates"),
        ({"Bord": "Schiffsdeck"}, "an Bord", "an Schiffsdeck"),
        ({"casa": "hogar", "comer": "almorzar"}, "voy a comer", "voy a almorzar"),
        ({"cat": "dog", "not": "so"}, "not <cat> cat@cat.org cat", "not <cat> cat@cat.org dog"),
    ],
)
def test_replace_words(mapping, before, after):
    assert replaced(mapping, before) == after
    assert replaced(mapping, [before]) == [after]


def test_a_protected_article_keeps_its_word():
    assert replaced({"big": "enormous"}, "half a big cake", protect=["half a"]) == "half a big cake"


def test_nested_spans_resize():
    row = va.Example("fly to Oslo", [va.Span(0, 11, "TRIP"), va.Span(7, 11, "LOC")])
    new = replaced({"Oslo": "San Remo"}, row)
    assert [new.text[s.start : s.end] for s in new.spans] == ["fly to San Remo", "San Remo"]


def test_tags_follow_a_longer_replacement():
    row = va.Example(tokens=["to", "Oslo", "now"], tags=["O", "B-LOC", "O"])
    new = replaced({"Oslo": "San Remo"}, row)
    assert (new.tokens, new.tags) == (["to", "San", "Remo", "now"], ["O", "B-LOC", "I-LOC", "O"])


def test_a_phrase_crosses_no_span_edge():
    row = va.Example("ice cream", [va.Span(0, 3, "X")])
    assert replaced({"ice cream": "gelato"}, row) == row


def test_the_rate_counts_mapped_words_and_choices_are_even():
    outcome = va.ReplaceWords({"red": ["x", "y"]}, rate=0.2).run(["a red hat"] * 10_000, seed=0)
    counts = Counter(outcome.rows)
    assert [counts["a x hat"], counts["a y hat"]] == pytest.approx([1000, 1000], rel=0.1)
    assert (outcome.eligible, outcome.edited) == (10_000, 10_000 - counts["a red hat"])


def test_negations_and_vulgar_words_need_their_switch():
    mapping = {"bad": ["not good", "shitty", "poor"]}
    assert results(va.ReplaceWords(mapping, rate=1), "bad") == {"poor"}
    allowed = va.ReplaceWords(mapping, rate=1, allow=["negations", "vulgar"])
    assert results(allowed, "bad") == set(mapping["bad"])
    with pytest.raises(va.VariataError, match="allow="):
        replaced({"bad": "not good"}, "bad")


@pytest.mark.parametrize("mapping", [{}, {"a": []}, {"a": ""}, {" ": "b"}, {"a": [1]}, ["a"]])
def test_bad_mappings(mapping):
    with pytest.raises(va.VariataError, match="ReplaceWords"):
        va.ReplaceWords(mapping)


def test_takes_an():
    assert all(map(takes_an, ["hour", "honest", "unusual", "unimportant", "umbrella", "FBI"]))
    assert not any(map(takes_an, ["unique", "used", "European", "one", "house", "UFO", "Film"]))


def test_synonyms_keep_inflection_and_case():
    step = va.ReplaceSynonyms(rate=1)
    assert results(step, "she bought two cars") == {"she purchased two automobiles"}
    assert results(step, "A CAR") == {"AN AUTOMOBILE"}
    assert results(step, "Big dogs") == {"Large dogs"}


@pytest.mark.parametrize(
    "row",
    ["it can", "the bus was late", "no big deal", "I need to go", "in the Big Apple", "two men"],
)
def test_words_without_a_safe_synonym_stay(row):
    assert results(va.ReplaceSynonyms(rate=1), row) == {row}


def test_the_word_before_decides_the_part_of_speech():
    step = va.ReplaceSynonyms(rate=1)
    assert results(step, "we help them") == {"we assist them"}
    assert results(step, "your help") == {"your assistance"}


def test_mentions_get_no_synonyms():
    row = va.Example(tokens=["big", "apple"], tags=["B-LOC", "I-LOC"])
    for step in (va.ReplaceSynonyms(rate=1), va.InsertSynonyms(rate=1)):
        assert step([row] * 20, seed=0) == [row] * 20


def test_inserted_synonyms_go_anywhere_and_articles_agree():
    assert results(va.InsertSynonyms(rate=1, synonyms={"big": "enormous"}), "a big dog") == {
        "enormous a big dog",
        "an enormous big dog",
        "a big enormous dog",
    }


def test_all_senses_are_wordnets_but_for_the_guards():
    found = results(va.ReplaceSynonyms(rate=1, senses="all"), "cars")
    assert {"gondola", "railway car"} < found
    assert "ass" not in results(va.InsertSynonyms(rate=1, senses="all"), "can", 2000)
    assert "potty can" in results(va.InsertSynonyms(rate=1, senses="all"), "can", 2000)


def test_remembered_tables_do_not_change_results():
    rows = ["big cars", "cars stop", "old films", "big old films"] * 10
    step = va.ReplaceSynonyms(rate=1, senses="all")
    one_by_one = [step(row, seed=0, ids=place) for place, row in enumerate(rows)]
    assert one_by_one == step.replace()(rows, seed=0)


def test_another_language_never_gets_english_synonyms():
    for cls in (va.ReplaceSynonyms, va.InsertSynonyms, va.Eda, va.StopSym):
        with pytest.raises(va.VariataError, match="English only: for 'da'"):
            cls(lang="da")
    danish = va.ReplaceSynonyms(rate=1, lang="da", synonyms={"stor": "enorm"})
    assert danish("en stor hund", seed=0) == "en enorm hund"


@pytest.fixture
def thesaurus(tmp_path):
    path = tmp_path / "openthesaurus.txt"
    lines = [
        "# a comment;with a semicolon",
        "Auto (Hauptform);Wagen;Karre (ugs.);Kraft...",
        "Bank;Geldhaus",
        "Bank;Sitz",
        "Weg;Pfad",
        "aber;indessen;hingegen;Einwand",
        "nicht;Fehlanzeige",
        "schlecht;mies",
    ]
    path.write_text("\r\n".join(lines), encoding="utf-8-sig")
    return path


def test_an_openthesaurus_file(thesaurus):
    step = va.ReplaceSynonyms(rate=1, lang="de", synonyms=thesaurus)
    assert results(step, "aber an Auto, Bank, weg") == {"aber an Wagen, Bank, weg"}
    assert results(step, "schlecht") == {"mies"}
    assert results(step.replace(senses="all"), "die Bank") == {"die Geldhaus", "die Sitz"}
    check_transform(step, ["das Auto am Weg"])


def test_stopsym_in_another_language(thesaurus):
    step = va.StopSym(lang="de", synonyms=thesaurus)
    assert step.fit(["Hingegen nie."]).candidates == ("indessen",)
    published = step.replace(pool="paper").fit(["Hingegen nie."])
    assert set(published.candidates) == {"indessen", "Einwand", "Fehlanzeige", "mies"}
    mapped = va.StopSym(lang="de", synonyms={"hier": ["hierorts", "Berlin"]})
    assert mapped.fit([va.Example(tokens=["ja"], tags=["O"])]).candidates == ("hierorts",)


def test_bad_thesaurus_files(thesaurus):
    with pytest.raises(va.VariataError, match="name the language"):
        va.ReplaceSynonyms(synonyms=thesaurus)
    thesaurus.write_text("no separators")
    with pytest.raises(va.VariataError, match="no OpenThesaurus text file"):
        va.ReplaceSynonyms(lang="de", synonyms=thesaurus)("Auto")
    with pytest.raises(va.VariataError, match=r"cannot read the thesaurus .*absent"):
        va.ReplaceSynonyms(lang="de", synonyms=thesaurus.with_name("absent"))("Auto")


def test_a_wordnet_through_wn(tmp_path, monkeypatch):
    wn = pytest.importorskip("wn")
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    words = {"stor": 1, "enorm": 1, "men": 2, "imidlertid": 2}
    entries = "".join(
        f'<LexicalEntry id="t-{word}"><Lemma writtenForm="{word}" partOfSpeech="a"/>'
        f'<Sense id="t-{word}-1" synset="t-{number}"/></LexicalEntry>'
        for word, number in words.items()
    )
    (tmp_path / "tiny.xml").write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">\n'
        '<LexicalResource><Lexicon id="t" label="" language="da" email="" license="" version="1">'
        f'{entries}<Synset id="t-1" ili="" partOfSpeech="a"/>'
        '<Synset id="t-2" ili="" partOfSpeech="a"/></Lexicon></LexicalResource>'
    )
    wn.add(tmp_path / "tiny.xml", progress_handler=None)
    step = va.ReplaceSynonyms(rate=1, lang="da", synonyms="wn:t:1")
    assert step("men en stor hund", seed=0) == "men en enorm hund"
    assert va.StopSym(lang="da", synonyms="wn:t").fit(["en stor hund"]).candidates == (
        "imidlertid",
    )
    with pytest.raises(va.VariataError, match="is 'da', not 'de'"):
        step.replace(lang="de")("stor")
    with pytest.raises(va.VariataError, match="python -m wn download absent"):
        step.replace(synonyms="wn:absent")("stor")
