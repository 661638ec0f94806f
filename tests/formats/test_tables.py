"""CSV, TSV, workbooks and Parquet."""

import csv
import datetime
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import variata as va
from variata.dataset import Columns
from variata.formats import ReadOptions, augment_file, read_examples

CLEAN = 'text,label\n"Schöne Grüße, café",gut\nit’s fine,schlecht\n'
INSERT = va.InsertWords(["well"], rate=1)


def records(path):
    return [json.loads(line) for line in path.read_text().split("\n")[:-1]]


def cells(path, **dialect):
    return list(csv.reader(io.StringIO(path.read_bytes().decode(), newline=""), **dialect))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        gzip.compress(CLEAN.encode(), mtime=0),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.removesuffix("\n"),
        CLEAN.replace(",label", ", label").replace(",gut", ', "gut"'),
        CLEAN.replace("\n", "\n\n,\n  \n"),
        "Survey of May\n\n" + CLEAN,
        "Survey of May,\nExported:,today\n,\n" + CLEAN,
        "text;label\nSchöne Grüße, café;gut\nit’s fine;schlecht\n",
        "sep=;\ntext;label\nSchöne Grüße, café;gut\nit’s fine;schlecht\n",
        CLEAN.replace("it’s", "text,label\nit’s"),
    ],
)
def test_files_as_people_save_them(run, saved):
    assert records(run("saved.csv", saved, "a.jsonl")) == records(
        run("clean.csv", CLEAN, "b.jsonl")
    )


def test_style_is_kept(run):
    out = run("a.csv", "\ufeff Text ;label;label;\r\nblue, door;x;y;\r\n", copies=0)
    assert out.read_bytes() == "\ufeff Text ;label;label;\r\nblue, door;x;y;\r\n".encode()


def test_values_come_back_exactly(run):
    others = ["007", "NA", "null", "=1+1", "12345678901234567890", "1.10", " a ", ""]
    out = run("a.csv", f"text,a,b,c,d,e,f,g,h\nblue door,{','.join(others)}\n")
    assert [row[1:] for row in cells(out)[1:]] == [others, others]


@given(st.lists(st.text("ab ,;\"'\n\r\t\\é", max_size=6), min_size=1, max_size=6))
def test_any_cell_survives(tmp_path_factory, texts):
    source = tmp_path_factory.mktemp("cells") / "in.csv"
    rows = [["id", "text"], *([str(n), text] for n, text in enumerate(texts))]
    with source.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    augment_file(source, source.with_name("out.csv"), INSERT, copies=0)
    assert cells(source.with_name("out.csv")) == rows


@pytest.mark.parametrize("rest", ['closes here"\tc\n', '"both" sides\td\n', '" opens too\te\n', ""])
def test_unquoted_tsv_loses_no_row(run, rest):
    text = 'text\tlabel\n" opens here\ta\nplain\tb\n' + rest
    assert run("a.tsv", text, copies=0).read_text() == text
    assert records(run("a.tsv", text, "a.jsonl"))[0]["text"] == '" opens here'


def test_quoting_that_starts_late_is_seen(run, small_blocks):
    text = "text\tlabel\n" + "plain\ta\n" * 100 + '"say ""hi""\nthere"\tb\n'
    assert records(run("a.tsv", text, "a.jsonl"))[-2] == {"text": 'say "hi"\nthere', "label": "b"}


def test_data_does_not_choose_the_delimiter(run):
    rows = records(run("a.tsv", "text\tlabel\nphoto, text, sound, film\tx\n", "a.jsonl"))
    assert rows[0] == {"text": "photo, text, sound, film", "label": "x"}


def test_a_single_quoted_column(run):
    assert records(run("a.tsv", 'text\n"say ""hi"""\n', "a.jsonl"))[0] == {"text": 'say "hi"'}


def test_a_single_column_has_no_delimiter_to_guess(run):
    assert records(run("a.csv", "text\nyes; no\n", "a.jsonl"))[0] == {"text": "yes; no"}


def test_a_row_that_says_text_is_no_header(run):
    with pytest.raises(va.VariataError, match="which of the columns"):
        run("a.csv", "first row,mail\nsecond row,text\nthird row,mail\n")


def test_a_nul_is_part_of_its_cell(run):
    assert (
        records(run("a.csv", CLEAN.replace("fine", "fine\0"), "a.jsonl"))[2]["text"]
        == "it’s fine\0"
    )


def test_any_list_beside_tokens_follows_them(run):
    out = run("a.csv", "tokens,lemma,label\n\"['dogs']\",\"['dog']\",[1] good\n", "a.jsonl", INSERT)
    new = records(out)[1]
    assert dict(zip(new["tokens"], new["lemma"], strict=True)) == {"dogs": "dog", "well": "_"}
    assert new["label"] == "[1] good"


def test_no_header(run):
    options = {"columns": Columns(text=2), "read": ReadOptions(header=False)}
    rows = cells(run("a.csv", "x,blue door\n", **options))
    assert rows == [["x", "blue door"], ["x", va.DoubleChars(rate=1)("blue door", seed=0)]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('text,label\n"two\nlines",a\none, too many,b\n', "a.csv, line 4: the row has 3 cells"),
        ("text,label\nfine,a\nshort\n", "line 3: the row has 1 cell,"),
        ('text,label\nfine,a\n"never closed,b\nnext,c\n', "line 3: a quotation mark"),
        ("text,label\n", "no rows"),
        ("", "no rows"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "cut short"),
        ('text,spans\nfine,[]\nab,"[[0, 9, ""X""]]"\n', "line 3: .*outside its text"),
    ],
)
def test_faults_name_their_line_and_leave_no_file(run, tmp_path, content, message):
    with pytest.raises(va.VariataError, match=message):
        run("a.csv", content)
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_a_wrong_encoding_names_its_line(run):
    with pytest.raises(va.VariataError, match="line 2 is not utf-8"):
        run("a.csv", CLEAN.encode("cp1252"), read=ReadOptions(encoding="utf-8"))


def test_an_edit_never_makes_a_formula(run):
    out = run("a.csv", "text\ntotal =SUM(A) plus\n", transform=va.DeleteWords(rate=0.5), copies=40)
    texts = {row[0] for row in cells(out)[1:]}
    assert len(texts) > 1
    assert not any(text.lstrip().startswith("=") for text in texts)
    inserted = run("b.csv", "text\none two\n", transform=va.InsertWords(["=A1"], rate=1), copies=20)
    assert all(row[0].startswith("one") for row in cells(inserted)[1:])


def test_lists_in_cells_follow_the_text(run):
    out = run("a.csv", "tokens,tags\n\"['to', 'Oslo']\",\"['O', 'B-LOC']\"\n", transform=INSERT)
    _, original, new = cells(out)
    assert original == ["['to', 'Oslo']", "['O', 'B-LOC']"]
    pairs = list(zip(*map(json.loads, new), strict=True))
    assert set(pairs) == {("to", "O"), ("well", "O"), ("Oslo", "B-LOC")}


@pytest.mark.parametrize("name", ["a.csv", "a.tsv.gz", "a.jsonl", "a.json", "a.parquet", "a.xlsx"])
def test_every_format_gives_the_rows_of_a_list(run, small_blocks, name):
    pytest.importorskip({"a.parquet": "pyarrow", "a.xlsx": "openpyxl"}.get(name, "json"))
    texts = [f'row "{n}", with | some;\r\n more\twords' for n in range(30)]
    rows = "".join(json.dumps({"text": text, "label": "x"}) + "\n" for text in texts)
    converted = run("rows.jsonl", rows, name, copies=0)
    out = read_examples(run(converted.name, None, copies=2))
    assert [row.text for row in out] == va.augment(texts, va.DoubleChars(rate=1), copies=2, seed=0)
    assert {row.label for row in out} == {"x"}


def test_parquet_keeps_its_schema(run, tmp_path):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    columns = {
        "n": pa.array([1, None], pa.int8()),
        "text": ["blue door", None],
        "day": [datetime.date(2024, 2, 1)] * 2,
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    out = pq.read_table(run("a.parquet", None))
    assert out.schema == pa.table(columns).schema
    assert out["n"].to_pylist() == [1, 1, None, None]
    assert records(run("a.parquet", None, "a.jsonl"))[3] == {
        "n": None,
        "text": None,
        "day": "2024-02-01",
    }
    with pytest.raises(va.VariataError, match="not a whole Parquet file"):
        run("b.parquet", (tmp_path / "a.parquet").read_bytes()[:-20])


def test_workbook_values_and_text_stay_what_they_are(run, tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Data")
    day = datetime.datetime(2024, 2, 1)
    for row in (["A title"], [], ["Text", "code", "day"], ["blue door", "007", day], [42, 7]):
        sheet.append(row)
    sheet["B5"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    out = openpyxl.load_workbook(run("a.xlsx", None))["Data"]
    new = va.DoubleChars(rate=1)("blue door", seed=0)
    assert list(out.values)[1:] == [
        ("blue door", "007", day),
        (new, "007", day),
        *[(42, 7, None)] * 2,
    ]
    assert out["B5"].number_format == "000"


def test_text_in_a_workbook_is_never_a_formula(run):
    openpyxl = pytest.importorskip("openpyxl")
    row = {"text": "=1+1", "a": "#N/A", "id": 12345678901234567890}
    sheet = openpyxl.load_workbook(run("a.jsonl", json.dumps(row), "a.xlsx")).active
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [
        (str(v), "s") for v in row.values()
    ]
    with pytest.raises(va.VariataError, match="32,767 characters"):
        run("b.jsonl", json.dumps({"text": "a " * 20_000}), "b.xlsx")


def test_a_formula_without_a_result_is_not_read_as_empty(run, tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    book.active.append(["text", "label"])
    book.active.append(["blue door", "=1+1"])
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(va.VariataError, match="row 2: the formula in B2"):
        run("a.xlsx", None)
