import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import variata as va
from variata.dataset import Columns
from variata.formats import read_examples

INSERT = va.InsertWords(["well"], rate=1)
CONLL03 = """\
-DOCSTART- -X- -X- O

Visit VB B-VP O
Lyon NNP B-NP I-LOC

See VB B-VP O
San NNP B-NP I-LOC
Remo NNP I-NP I-LOC

-DOCSTART- -X- -X- O

"""
TREEBANK = """\
# newdoc id = d1
# sent_id = s1
# text = Ann's going zum shop, Bob home.
1-2|Ann's|_|_|_|_|_|_|_|_
1|Ann|Ann|PROPN|NNP|_|3|nsubj|3:nsubj|_
2|'s|be|AUX|VBZ|_|3|aux|3:aux|_
3|going|go|VERB|VBG|VerbForm=Part|0|root|0:root|_
4-5|zum|_|_|_|_|_|_|_|_
4|zu|zu|ADP|IN|_|6|case|6:case|_
5|dem|der|DET|DT|_|6|det|6:det|_
6|shop|shop|NOUN|NN|_|3|obl|3:obl|SpaceAfter=No
7|,|,|PUNCT|,|_|8|punct|8.1:punct|_
8|Bob|Bob|PROPN|NNP|_|3|conj|8.1:nsubj|_
8.1|going|go|VERB|VBG|_|_|_|3:conj|CopyOf=3
9|home|home|ADV|RB|_|8|orphan|8.1:advmod|SpaceAfter=No
10|.|.|PUNCT|.|_|3|punct|3:punct|_

""".replace("|", "\t")


@pytest.mark.parametrize(("name", "text"), [("a.conll", CONLL03), ("a.conllu", TREEBANK)])
def test_originals_come_back_exactly(run, small_blocks, name, text):
    assert run(name, text * 3, copies=0).read_text() == text * 3
    untidy = ("\n" + text * 3).replace("\n\n", "\n \n\n").replace("\n", " \r\n")
    assert run(name, untidy, copies=0).read_text() == text * 3


def test_mentions_bring_their_columns_in_the_files_scheme(run):
    out = run("a.txt", CONLL03, transform=va.ReplaceMentions(rate=1)).read_text()
    assert out.split("\n\n")[2] == "Visit VB B-VP O\nSan NNP B-NP I-LOC\nRemo NNP I-NP I-LOC"
    assert out.count("-DOCSTART-") == 2


def test_document_starts_survive_without_originals(run):
    assert run("a.conll", CONLL03, copies=2, originals=False).read_text().count("-DOCSTART-") == 2


def test_hashtags_are_tokens_and_comments_are_not(run):
    text = "# a comment\n#NFL\tB-ORG\n#\tO\n\t\n# note\n#1\tO\nfan\tO\n"
    rows = read_examples(run("a.conll", text, copies=0))
    assert [row.tokens for row in rows] == [["#NFL", "#"], ["#1", "fan"]]


def test_numbered_tokens_nested_tags_and_comments(run):
    text = (
        "# sent_id = s1\n# text = See Bank of Oslo.\n1\tSee\tO\tO\n2\tBank\tB-ORG\tO\n"
        "3\tof\tI-ORG\tO\n4\tOslo\tI-ORG\tB-LOC\n5\t.\tO\tO\n\n"
    )
    lines = run("a.iob2", text, transform=INSERT).read_text().split("\n\n")[1].split("\n")
    ids, tokens, outer, inner = zip(*(line.split("\t") for line in lines[2:]), strict=True)
    assert lines[0] == "# sent_id = s1-aug1"
    assert lines[1].replace(" ", "") == "#text=" + "".join(tokens)
    assert ids == tuple(str(n + 1) for n in range(len(tokens)))
    assert "well" in tokens
    assert [t for t, tag in zip(tokens, outer, strict=True) if tag != "O"] == ["Bank", "of", "Oslo"]
    assert [t for t, tag in zip(tokens, inner, strict=True) if tag != "O"] == ["Oslo"]


def test_columns_are_found_or_chosen(run, tmp_path):
    (tmp_path / "a.bio").write_text("O\tto\nB-LOC\tOslo\n")
    assert read_examples(tmp_path / "a.bio")[0].tokens == ["to", "Oslo"]
    (tmp_path / "b.conll").write_text(CONLL03)
    assert read_examples(tmp_path / "b.conll", Columns(tags="2"))[0].tags == ["VB", "NNP"]


def test_a_head_column_follows_its_tokens(run):
    out = run("a.conll", "dogs N 2 subj\nbark V 0 root\n", transform=va.SwapWords(rate=1))
    assert out.read_text().split("\n\n")[1] == "bark V 0 root\ndogs N 1 subj"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.conll", "a O\nb O\n\n" * 20 + "\n# c\nc O\nd\ne x O\n", "line 64: expected 2 columns"),
        ("a.conllu", TREEBANK.replace("9\thome", "11\thome"), "line 15: expected token 9"),
        ("a.conllu", TREEBANK.replace("\t8\torphan", "\t80\torphan"), "line 4: heads must"),
    ],
)
def test_faults_name_their_line(run, small_blocks, name, text, message):
    with pytest.raises(va.VariataError, match=message):
        run(name, text)


def test_to_json_and_back(run):
    rows = run("a.conll", "to\tO\nOslo\tB-LOC\n\n", "a.jsonl", copies=0)
    assert json.loads(rows.read_text()) == {"tokens": ["to", "Oslo"], "tags": ["O", "B-LOC"]}
    assert run(rows.name, None, "b.conll", copies=0).read_text() == "to\tO\nOslo\tB-LOC\n\n"


def surface(sentence):
    text, covered = "", 0
    for token in sentence:
        number = token["id"]
        is_range = isinstance(number, tuple) and number[1] == "-"
        if is_range or (isinstance(number, int) and number > covered):
            covered = number[2] if is_range else number
            text += token["form"] + ("" if "SpaceAfter" in (token["misc"] or {}) else " ")
    return text.strip()


def check_treebank(path):
    sentences = pytest.importorskip("conllu").parse(path.read_text())
    assert len({s.metadata["sent_id"] for s in sentences}) == len(sentences)
    for sentence in sentences:
        words = [token for token in sentence if isinstance(token["id"], int)]
        assert [word["id"] for word in words] == list(range(1, len(words) + 1))
        assert surface(sentence) == sentence.metadata["text"].replace("\xa0", " ")
        assert [word["head"] for word in words].count(0) == 1
        reached, nodes = 0, [sentence.to_tree()]
        while nodes:
            reached += 1
            nodes += nodes.pop().children
        assert reached == len(words)
        known = {0, *(token["id"] for token in sentence)}
        assert all(head in known for word in words for _, head in word["deps"])
    return sentences


EDITS = [INSERT, va.DeleteWords(rate=0.3), va.SwapWords(rate=0.3), va.DoubleChars(rate=0.5)]


@pytest.mark.parametrize("transform", [*EDITS, va.Compose(EDITS)], ids=lambda t: type(t).__name__)
def test_treebank_copies_are_valid_and_keep_their_heads(run, transform):
    sentences = check_treebank(run("a.conllu", TREEBANK, transform=transform, copies=30))
    assert sum("newdoc id" in sentence.metadata for sentence in sentences) == 1
    assert len({sentence.metadata["text"] for sentence in sentences}) > 1
    for sentence in sentences:
        nodes = {token["id"]: token for token in sentence}
        for word in sentence.filter(deprel="case"):
            assert nodes[word["head"]]["upos"] == nodes[word["deps"][0][1]]["upos"] == "NOUN"
        for word in sentence.filter(deprel="orphan"):
            assert nodes[word["deps"][0][1]]["lemma"] == "go"


def test_a_real_treebank(run, shared_data):
    text = (shared_data / "tagging/ud_en_ewt/en_ewt-ud-dev.conllu").read_text()
    part = "\n\n".join(text.split("\n\n")[:300])
    mixed = va.Compose([*EDITS, va.ReplaceTokens(rate=0.2)])
    assert len(check_treebank(run("a.conllu", part, transform=mixed))) == 600


@pytest.mark.parametrize(
    "name",
    [
        "classification/subj/train.tsv",
        "intent/banking77/train.csv",
        "formats/eda/sst2_train_500.txt",
        "formats/prodigy/fashion_brands_eval.jsonl",
        "tagging/mit_restaurant/test.txt",
        "tagging/sec_filings_conll2003_iob1/FIN3.txt",
        "tagging/ud_en_ewt/en_ewt-ud-test.conllu",
        "tagging/uner_de_pud/de_pud-ud-test.iob2",
        "tagging/wnut17/emerging.test.annotated",
    ],
)
def test_real_files_come_back_exactly(run, shared_data, name):
    content = (shared_data / name).read_bytes()
    assert run(name.rpartition("/")[2], content, copies=0).read_bytes().rstrip() == content.rstrip()


@pytest.mark.parametrize(("clean", "saved"), [("-DOCSTART-", " -DOCSTART-"), ("\n\n-D", "\n-D")])
def test_a_document_marker_is_no_token_wherever_it_stands(run, clean, saved):
    expected = run("a.conll", CONLL03).read_text()
    assert run("b.conll", CONLL03.replace(clean, saved)).read_text() == expected


SCRAPS = ["", "\t", " ", "\n", "\n\n", "#", "_", "0", "9", "-", ".", "O", "B-", "1-9", "é", "\0"]
STEPS = va.Compose([va.DeleteWords(rate=0.3), va.SwapWords(rate=0.3), INSERT, va.DoubleChars()])


@pytest.mark.parametrize("name", ["conll", "conllu"])
@settings(max_examples=200)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3), st.sampled_from(SCRAPS)), max_size=3))
def test_a_damaged_file_is_refused_or_gives_one_that_reads_back(tmp_path, name, damage):
    text = CONLL03 if name == "conll" else TREEBANK
    for share, length, scrap in damage:
        at = int(share * len(text))
        text = text[:at] + scrap + text[at + length :]
    source, target = tmp_path / f"in.{name}", tmp_path / f"out.{name}"
    source.write_text(text, encoding="utf-8")
    target.unlink(missing_ok=True)
    try:
        rows = va.augment_file(source, target, STEPS, seed=0).summary.rows_out
    except va.VariataError:
        assert damage
        assert not target.exists()
    else:
        assert len(read_examples(target)) == rows
