"""Whatever goes out in a format that keeps reviews comes back the same, and goes out the same again."""

import csv
import io
import json
import re
import zipfile

import openpyxl
import pytest
from exports import EXAMPLES, csv_rows, export, scored, segments, table, workbook, written
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import explainable_qe as qe
from explainable_qe.annotation.marks import Mark, Review
from explainable_qe.formats.registry import output_formats

# The files of translation tools have no place for a table's columns, and have round trips of their own.
KEEPING = [
    name
    for name, each in output_formats().items()
    if each.keeps_review and ".localisation." not in getattr(each.write, "__module__", "")
]
PARTS = [*"=+-@'\"\t\n\r,;| &1\x1f😀字", "apple", "zorp", "<r>", "<v>", "</v>", "<b>", "_x0041_", "_x005F_", "- Hallo"]
TEXT = st.text(max_size=8) | st.lists(st.sampled_from(PARTS), max_size=6).map("".join)


@st.composite
def reviews(draw, source, translation):
    def places(text):
        return st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted).map(tuple)

    marks = st.builds(
        Mark,
        translation=places(translation),
        source=st.none() | places(source),
        severity=st.sampled_from(["minor", "major", "critical"]),
        category=st.sampled_from(["", "Fluency/Grammar"]),
        state=st.sampled_from(["open", "accepted", "dismissed", "added"]),
        reason=TEXT,
        replacement=st.none() | TEXT,
        comment=TEXT,
    )
    work = st.builds(
        Review,
        marks=st.lists(marks, max_size=3).map(tuple),
        post_edit=st.none() | TEXT,
        done=st.booleans(),
        comment=TEXT,
        rater=st.none() | TEXT,
        score=st.none() | st.floats(0, 100),
    )
    return draw(st.none() | work)


def c14n(xml):
    return etree.tostring(etree.fromstring(xml), method="c14n", exclusive=True)


def same(first, second, name):
    if name != "xlsx":
        return first == second
    one, other = (zipfile.ZipFile(io.BytesIO(each)) for each in (first, second))
    canonical = [{part: c14n(each.read(part)) for part in each.namelist()} for each in (one, other)]
    return canonical[0] == canonical[1]


def seen(results):
    return [(each.record["id"], each.texts, each.row.system, each.review) for each in results]


@pytest.mark.parametrize("name", KEEPING)
@EXAMPLES
@given(st.data(), st.lists(st.tuples(TEXT, TEXT, TEXT, TEXT), min_size=1, max_size=3), st.booleans(), st.booleans())
def test_export_import_and_export_again_changes_nothing(tiny, write, name, data, rows, two_systems, language):
    header = ["Nr", "English text", "A", "B", "note"]
    path = write("in.csv", table([header, *([f"00{n}", f"{row[0]}a", *row[1:]] for n, row in enumerate(rows))]))
    options = {"id_column": "Nr", "source_column": "English text", "translation_columns": ("A", "B")[: 1 + two_systems]}
    source, results = scored(tiny, path, **options, target_language="de-CH" if language else None, encoding="utf-8")
    results = [each._replace(review=data.draw(reviews(*each.texts))) for each in results]
    first = written(source, results, name)
    again, back = scored(tiny, write("out" + output_formats()[name].suffixes[0], first))
    assert seen(back) == seen(results)
    assert [each.row.cells["note"] for each in back] == [each.row.cells["note"] for each in results]
    assert {(each.source_language, each.target_language) for each in again} == {(None, "de-CH" if language else None)}
    assert same(written(again, back, name), first, name)


@pytest.mark.parametrize("name", ["csv", "tsv", "xlsx"])
@EXAMPLES
@given(TEXT, TEXT)
def test_no_text_becomes_a_formula(tiny, write, name, translation, note):
    path = write("in.jsonl", json.dumps({"source": "=apple", "translation": translation, note + "!": note}))
    content = export(tiny, path, name, [Review(marks=(), post_edit=note)], translation_columns=("translation",))
    if name == "xlsx":
        assert "f" not in {cell.data_type for row in openpyxl.load_workbook(io.BytesIO(content)).active for cell in row}
    else:
        rows = csv.reader(io.StringIO(content.decode(), newline=""), delimiter=",\t"[name == "tsv"])
        cells = [cell for row in rows for cell in row]
        assert not [cell for cell in cells if re.match(r"\s*[=+@-]", cell) and not re.fullmatch(r"[-+]\d+", cell)]


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=4,
)


@EXAMPLES
@given(st.lists(VALUES, min_size=1, max_size=3))
def test_json_values_keep_their_types(tiny, write, values):
    columns = {"id": 7} | {f"value {number}": value for number, value in enumerate(values)}
    first = export(tiny, write("in.jsonl", json.dumps({"src": "apple", "mt": "appleo"} | columns)), "jsonl")
    assert json.dumps(json.loads(first)["columns"]) == json.dumps(columns)
    assert export(tiny, write("out.jsonl", first), "jsonl") == first


@pytest.mark.parametrize("name", KEEPING)
def test_a_detected_language_does_not_become_the_intended_one(tiny, write, name):
    text = "The delivery of your parcel was delayed by the weather."
    content = export(tiny, write("in.csv", table([("src", "mt"), (text, text)])), name)
    [back] = segments(write("out" + output_formats()[name].suffixes[0], content))
    assert (back.source_language, back.target_language) == (None, None)


@pytest.mark.parametrize("name", KEEPING)
def test_rows_that_failed_stay_failed_and_keep_their_cells(tiny, write, name):
    path = write("in.csv", "src,mt,note\nYes, please,Ja,\n,orphan,n\napple,appleo,\nbread,breado,\n")
    _, back = scored(tiny, write("out" + output_formats()[name].suffixes[0], export(tiny, path, name)))
    assert [each.failed for each in back] == [True, True, False, False]
    assert {"Yes", " please", "Ja"} <= {*back[0].row.cells.values()}
    assert back[1].texts == ("", "orphan")


def test_every_format_that_loses_a_review_says_so(tiny, write, tmp_path):
    content = export(tiny, write("in.csv", "src,mt\napple,appleo\n"), "csv", [Review(marks=(), done=True)])
    source = qe.read(write("reviewed.csv", content))
    for name, format in output_formats().items():
        if not format.keeps_review and not format.unsupported_reason(source.documents):
            with pytest.warns(UserWarning, match=f"A review cannot be opened again from {format.title}"):
                qe.write(tmp_path / "out", source, tiny.assess_many(source), name)


SHEET = ["source", "translation", "qe_done", "qe_post_edit", "qe_comment", "qe_rater", "qe_rater_score", "qe_review"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_what_is_typed_on_an_untouched_row_is_a_review_with_the_machines_marks(tiny, write, tmp_path, suffix):
    pair = ["apple bread cloud drum", "appleo zorp cloudo drumo"]
    rows = [SHEET, [*pair, "x", "new", "why", "Ana", "72,5"], [*pair, "", "only this"], [*pair, "TRUE"], [*pair, "no"]]
    path = write("in.csv", table(rows)) if suffix == "csv" else workbook(tmp_path / "in.xlsx", S=rows)
    results = scored(tiny, path)[1]
    marks = results[0].machine_marks
    assert marks
    assert [each.review for each in results] == [
        Review(marks=marks, done=True, post_edit="new", comment="why", rater="Ana", score=72.5),
        Review(marks=results[1].machine_marks, post_edit="only this"),
        Review(marks=results[2].machine_marks, done=True),
        None,
    ]


def test_typed_cells_count_for_more_than_the_stored_review_and_an_edited_text_does_not_move_its_marks(
    score, tiny, write
):
    review = Review(marks=(Mark(translation=(0, 6), severity="major", state="added"),), post_edit="old", done=True)
    rows = csv_rows(export(tiny, write("in.csv", "src,mt\napple,appleo\ndrum,drumo x\n"), "csv", [review, review]))
    rows[0] |= {"qe_post_edit": "new", "qe_done": "no"}
    rows[1] |= {"mt": "the drumo x"}
    status, [typed, edited], err = score(write("back.csv", table([rows[0], *(row.values() for row in rows)])))
    assert (status, typed["review"]["post_edit"], typed["review"]["done"]) == (0, "new", False)
    assert typed["review"]["marks"][0]["translation"] == [0, 6]
    assert (edited["review"], edited["columns"]["qe_review"]) == (None, rows[1]["qe_review"])
    assert "Line 3: its text was changed after the review" in err
