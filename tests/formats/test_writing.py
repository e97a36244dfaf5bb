"""Each format that results are written in."""

import csv
import io
import json
import zipfile

import openpyxl
import pytest
import toy
from exports import export, scored, written
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import html

from explainable_qe.annotation.marks import Mark, Review, runs

TABLE = "Key,Source,MT,Note\n007,apple bread cloud drum,appleo zorp cloudo drumo,=1+1\nb,,x,-5\n"


PARTS = [*",; &1字😀", "apple", "zorp", "<b>", "<script>"]


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PARTS), max_size=9).map("".join))
def test_the_report_shows_any_text_as_typed(tiny, write, text):
    page = html.fromstring(export(tiny, write("in.jsonl", json.dumps({"src": "apple", "mt": text})), "html").decode())
    assert [each.text_content() for each in page.find_class("qe-translation")] == [text]
    assert not page.xpath("//script | //link | //*[@src or @href]")


def test_tables_keep_the_users_columns_and_failed_rows(score, write, tmp_path):
    assert score(write("in.csv", TABLE), "--out", tmp_path / "out.csv")[0] == 1
    first, second = csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig")))
    assert list(first) == [
        "Key",
        "Source",
        "MT",
        "Note",
        "qe_score",
        "qe_errors",
        "qe_checks",
        "qe_problem",
        "qe_reasons",
    ]
    assert (first["Key"], first["Note"], first["qe_errors"].endswith(": zorp")) == ("007", "'=1+1", True)
    assert (second["Note"], second["qe_score"], second["qe_problem"][:18]) == ("-5", "", "There is no source")
    score(tmp_path / "out.csv", "--out", tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "out.csv").read_bytes()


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


def text_of(content, name):
    if name == "xlsx":
        return " ".join(str(cell) for row in openpyxl.load_workbook(io.BytesIO(content)).active.values for cell in row)
    return content.decode()


@pytest.mark.parametrize("name", ["csv", "tsv", "xlsx", "html", "jsonl", "comet"])
def test_a_fix_is_exported_even_when_the_first_row_failed(tiny, write, name):
    source, (failed, result) = scored(tiny, write("in.csv", "src,mt\n,x\napple bread,appleo zorp\n"))
    fixed = result._replace(record=result.record | {"fix": {"translation": "appleo breado", "score": 91.0}})
    assert "appleo breado" in text_of(written(source, [failed, fixed], name), name)
    assert "qe_fix" not in text_of(written(source, [failed, result], name), name)


@pytest.mark.parametrize("name", ["csv", "tsv", "xlsx", "html", "jsonl", "comet", "mqm"])
def test_every_export_carries_all_of_a_review(tiny, write, name):
    words = {"category": "Fluency/Grammar", "reason": "Because.", "replacement": "breado", "comment": "Ask them."}
    mark = Mark(translation=(7, 11), severity="critical", state="accepted", **words)
    review = Review(marks=(mark,), post_edit="edited", comment="Hard one.", rater="Noor", score=37.5)
    content = text_of(export(tiny, write("in.csv", "src,mt\napple bread,appleo zorp\n"), name, [review]), name)
    assert [
        each for each in (*words.values(), "critical", "edited", "Hard one.", "Noor", "37.5") if each not in content
    ] == []


def test_scores_alone_keep_a_line_for_each_row(tiny, write):
    source, results = scored(tiny, write("in.csv", TABLE))
    first, second = written(source, results, "scores").decode().splitlines()
    assert (float(first), second) == (results[0].record["score"], "nan")
