"""Each format that results are written in."""

import csv
import io
import json
import re
import zipfile

import openpyxl
import pytest
import samples
import toy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import html

from explainable_qe.annotation.marks import Mark, Review, Scored, runs
from explainable_qe.formats.document import Export, Result
from explainable_qe.formats.reading import read_input
from explainable_qe.formats.registry import output_format

TABLE = "Key,Source,MT,Note\n007,apple bread cloud drum,appleo zorp cloudo drumo,=1+1\nb,,x,-5\n"


def export(estimator, path, kind, reviews=()):
    source, out = read_input([path]), io.BytesIO()
    rows = list(source.rows())
    scored = map(Scored.of, estimator.assess_many(row.segment for row in rows))
    results = [
        Result(row, *each, review) for row, each, review in zip(rows, scored, [*reviews, *[None] * 9], strict=False)
    ]
    output_format(kind).export(Export(source.documents, source.columns, results, bool(reviews)), out)
    return out.getvalue()


PARTS = [
    "=",
    "+",
    "-",
    "@",
    "'",
    '"',
    "\t",
    "\n",
    "\r",
    ",",
    ";",
    " ",
    "apple",
    "zorp",
    "<r>",
    "</r>",
    "<b>",
    "&",
    "_x0041_",
    "1",
]
TEXT = st.text(max_size=12) | st.lists(st.sampled_from(PARTS), max_size=7).map("".join)


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx", "jsonl"])
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(TEXT, TEXT, TEXT)
def test_any_text_comes_back_the_same_and_is_never_a_formula(tiny, write, kind, source, translation, note):
    row = {"id": "007", "source": f"{source}a", "translation": translation, "note": note}
    content = export(tiny, write("in.jsonl", json.dumps(row)), kind, [Review(marks=(), post_edit=note)])
    [back] = read_input([write(f"out.{kind}", content)]).rows()
    assert {name: back.cells[name] for name in row} == row
    if kind == "xlsx":
        assert {cell.data_type for cell in openpyxl.load_workbook(io.BytesIO(content)).active[2]} <= {
            "s",
            "n",
            "inlineStr",
        }
    elif kind != "jsonl":
        _, cells = csv.reader(io.StringIO(content.decode(), newline=""), delimiter="," if kind == "csv" else "\t")
        assert not [cell for cell in cells if re.match(r"\s*[=+@-]", cell) and not re.fullmatch(r"[-+]\d+", cell)]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*PARTS[9:], "<script>", "字", "😀"]), max_size=9).map("".join))
def test_the_report_shows_any_text_as_typed(tiny, write, text):
    page = html.fromstring(export(tiny, write("in.jsonl", json.dumps({"src": "apple", "mt": text})), "html").decode())
    assert [each.text_content() for each in page.find_class("qe-translation")] == [text]
    assert not page.xpath("//script | //link | //*[@src or @href]")


def test_tables_keep_the_users_columns_and_failed_rows(score, write, tmp_path):
    assert score(write("in.csv", TABLE), "--out", tmp_path / "out.csv")[0] == 1
    first, second = csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig")))
    assert list(first) == ["Key", "Source", "MT", "Note", "qe_score", "qe_errors", "qe_checks", "qe_problem"]
    assert (first["Key"], first["Note"], first["qe_errors"].endswith(": zorp")) == ("007", "'=1+1", True)
    assert (second["Note"], second["qe_score"], second["qe_problem"][:18]) == ("-5", "", "There is no source")
    score(tmp_path / "out.csv", "--out", tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "out.csv").read_bytes()


def test_a_workbook_marks_errors_as_rich_text(tiny, write):
    sheet = openpyxl.load_workbook(io.BytesIO(export(tiny, write("in.csv", TABLE), "xlsx")), rich_text=True).active
    assert [str(part) for part in sheet["C2"].value if getattr(getattr(part, "font", None), "u", None)] == ["zorp"]
    assert (
        sheet["E2"].value
        == tiny.assess(
            sheet["B2"].value if isinstance(sheet["B2"].value, str) else str(sheet["B2"].value), str(sheet["C2"].value)
        ).score
    )


REVIEW = Review(
    marks=(
        Mark(translation=(7, 11), severity="major", category="Accuracy/Mistranslation", state="accepted"),
        Mark(translation=(0, 6), severity="minor", state="dismissed"),
        Mark(source=(0, 5), severity="minor", state="added"),
        Mark(translation=(19, 24), severity="minor"),
    ),
    post_edit="appleo breado cloudo drumo eagleo",
)


def test_mqm_tells_the_reviewers_marks_from_the_machines_and_reads_back_as_segments(tiny, write):
    table = "id,src,mt\n" + "".join(f"{key},{src},{mt}\n" for key, (src, mt) in zip("abc", samples.TEXTS, strict=True))
    content = export(tiny, write("in.csv", table), "mqm", [REVIEW, Review(marks=(), done=True)])
    rows = [line.split("\t")[3:9] for line in content.decode().splitlines()[1:5]]
    source, translation = samples.TEXTS[0]
    assert rows == [
        ["a", "reviewer", source, "appleo <v>zorp</v> cloudo drumo", "Accuracy/Mistranslation", "Major"],
        ["a", "reviewer", "<v>apple</v> bread cloud drum", translation, "Accuracy/Omission", "Minor"],
        ["a", "explainable-qe", source, "appleo zorp cloudo <v>drumo</v>", "Other", "Minor"],
        ["b", "reviewer", *samples.TEXTS[1], "No-error", "No-error"],
    ]
    assert [
        (row.segment.source, row.segment.translation) for row in read_input([write("x.tsv", content)]).rows()
    ] == samples.TEXTS


def test_the_shared_tasks_layouts(score, tmp_path):
    row = {"src": "apple bread cloud", "mt": "appleo zorp cloudo", "src_lang": "en", "tgt_lang": "de"}
    path = toy.write_rows(tmp_path / "in.jsonl", [row])
    [record] = score(path)[1]
    assert (
        score(path, "--format", "wmt", "--out", tmp_path / "wmt")[0] == score(path, "--out", tmp_path / "e.zip")[0] == 0
    )
    words, gaps = ((tmp_path / f"wmt/predictions_{name}.txt").read_text().splitlines() for name in ("mt", "gaps"))
    assert int(words[0]) > int(words[1]) > 0
    assert (words[3], gaps[2], len(gaps)) == (
        "en-de\texplainable-qe\tmt\t0\t1\tzorp\tBAD",
        "en-de\texplainable-qe\tgap\t0\t0\tgap\tOK",
        6,
    )
    with zipfile.ZipFile(tmp_path / "e.zip") as archive:
        assert archive.read("metadata.txt").split()[1] == b"unconstrained"
        assert float(archive.read("sentence.submission")) == record["score"]
        assert list(map(float, archive.read("source.submission").split())) == record["source_errors"]


def test_overlapping_marks_print_the_text_once():
    marks = [
        Mark(translation=place, severity=kind)
        for place, kind in (((0, 4), "minor"), ((2, 5), "major"), ((6, 6), "minor"))
    ]
    assert runs("abcdef", marks, "translation") == [
        ("ab", "minor"),
        ("cd", "major"),
        ("e", "major"),
        ("f", None),
        ("", "minor"),
    ]


def test_a_workbook_holds_a_translation_whose_only_mark_is_an_omission(tiny, write):
    review = Review(marks=(Mark(translation=(6, 6), severity="major"),))
    content = export(tiny, write("in.csv", "src,mt\napple bread cloud,appleo cloudo"), "xlsx", [review])
    assert openpyxl.load_workbook(io.BytesIO(content)).active["B2"].value == "appleo cloudo"
