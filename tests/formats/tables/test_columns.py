"""The right columns are scored, or the doubt is named."""

import json

import pytest
from exports import segments, table, texts, workbook

from explainable_qe.utils.errors import QEError

EN = ["The lift is out of order today.", "Please use the stairs instead."]
DE = ["Der Aufzug ist heute außer Betrieb.", "Bitte benutzen Sie stattdessen die Treppe."]


def saved(kind, rows, write, tmp_path):
    if kind == "jsonl":
        return write("in.jsonl", "\n".join(json.dumps(dict(zip(rows[0], row, strict=True))) for row in rows[1:]))
    return write("in.csv", table(rows)) if kind == "csv" else workbook(tmp_path / "in.xlsx", S=rows)


def filled_in(header, row, count):
    return [*header, *([{"S": EN[n], "T": DE[n]}.get(cell, cell) for cell in row] for n in range(count))]


@pytest.mark.parametrize("kind", ["csv", "xlsx", "jsonl"])
@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize(
    ("header", "row"),
    [
        (["source", "target", "source_text", "target_text"], ["en-GB", "de", "S", "T"]),
        (["src", "tgt", "Source segment", "Target segment"], ["English", "German", "S", "T"]),
        (["source", "sourceText", "translation"], ["news", "S", "T"]),
        (["source", "src", "mt"], ["https://example.org/a/long/address/of/the/page.html", "S", "T"]),
        (["source", "target", "note"], ["S", "T", "Checked by the team on Monday."]),
        (["source", "source_id", "translation", "mt"], ["S", "4", "T", "Der Lift geht heute nicht."]),
    ],
)
def test_codes_and_provenance_are_passed_over(write, tmp_path, kind, count, header, row):
    found = segments(saved(kind, filled_in([header], row, count), write, tmp_path))
    assert [(each.source, each.translation) for each in found] == list(zip(EN, DE, strict=True))[:count]
    assert (found[0].source_language in ("en-GB", "English")) == (header[1] in ("target", "tgt") and row[0] != "S")


@pytest.mark.parametrize("kind", ["csv", "xlsx", "jsonl"])
@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        (
            ["source", "text", "translation"],
            ["wiki", "S", "T"],
            '"source" holds "wiki", so the source may be in "text"',
        ),
        (
            ["source", "target", "before", "after"],
            ["en", "de", "S", "T"],
            '"source" holds "en", so the source may be in',
        ),
        (
            ["source", "target", "output"],
            ["S", "de", "T"],
            '"target" holds "de", so the translation may be in "output"',
        ),
        (
            ["source", "source text", "mt"],
            ["The Daily Example of Springfield", "S", "T"],
            'Both "source" and "source text"',
        ),
    ],
)
def test_a_doubt_is_named_and_an_option_settles_it(write, tmp_path, kind, header, row, message):
    path = saved(kind, filled_in([header], row, 2), write, tmp_path)
    with pytest.raises(QEError, match=message):
        segments(path)
    chosen = {"source_column": header[row.index("S")], "translation_columns": (header[row.index("T")],)}
    assert [each.translation for each in segments(path, **chosen)] == DE


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ([["Key", "Source", "", "Target", ""], ["", "Lang", "Text", "Lang", "Text"]], ["k", "en", "S", "de", "T"]),
        ([["Original", "", "Translation", ""], ["Segment", "Words", "Segment", "Words"]], ["S", 7, "T", 6]),
        ([["Source:", "English", "Target:", "German"], [], ["No", "Source", "Target"]], [1, "S", "T"]),
        ([["English", "German"], ["Project", "Lift"], ["id", "src", "mt"]], [1, "S", "T"]),
        ([["Source", "lift.docx", "Target", "lift.de.docx"], ["id", "n", "x", "src", "mt"]], [1, 2, 3, "S", "T"]),
        ([["Source\n(en)", "Target\r\n(de)", "Reviewer's\nnote"]], ["S", "T", ""]),
        ([["Batch 4"], ["Source\n(en)", "Target\n(de)"]], ["S", "T"]),
    ],
)
def test_titles_merged_headers_and_line_breaks_do_not_shift_the_columns(write, tmp_path, kind, header, row):
    found = segments(saved(kind, filled_in(header, row, 2), write, tmp_path))
    assert [(each.source, each.translation) for each in found] == list(zip(EN, DE, strict=True))


def test_a_header_merged_over_an_empty_column_is_a_doubt(tmp_path):
    rows = filled_in([["Source", "Target", ""]], ["S", "", "T"], 2)
    with pytest.raises(QEError, match='"Target" holds nothing, so the translation may be in "3"'):
        segments(workbook(tmp_path / "in.xlsx", S=rows))


@pytest.mark.parametrize(
    "rows",
    [
        [("No", "Nein"), ("OK", "OK")],
        [("German", "Deutsch")],
        [("12", "12"), ("3.5", "3,5")],
        [("Save", f"Version {number} von Speichern") for number in range(9)],
        [("Source", "Quelle"), ("Target", "Ziel")],
        [("The lift is broken.", ""), ("Use the stairs.", "")],
    ],
)
def test_short_or_odd_segments_are_still_segments(write, rows):
    path = write("in.csv", table([("source", "translation", "domain"), *((*row, "ui") for row in rows)]))
    assert [each[1:] for each in texts(path)] == rows


@pytest.mark.parametrize("source", ["source", "en"])
@pytest.mark.parametrize(("name", "language"), [("HT", None), ("MS", None), ("ht", None), ("de", "de"), ("DE", "de")])
def test_a_system_is_not_taken_for_a_language(write, source, name, language):
    path = write("in.csv", table(filled_in([[source, name]], ["S", "T"], 2)))
    assert segments(path)[0].target_language == language
    assert segments(path, translation_columns=(name,), target_language="nl")[0].target_language == "nl"


def test_a_language_that_is_also_an_abbreviation_is_taken_where_the_cells_are_in_it(write):
    path = write("in.csv", "en,MS\nThe lift is broken.,Lif ini rosak dan tidak boleh digunakan pada hari ini.")
    assert segments(path)[0].target_language == "ms"


def test_columns_named_after_languages(write):
    path = write("in.csv", "No,de-DE,en,fr\n1,Haus,house,maison\n")
    with pytest.raises(QEError, match=r'"en" and "fr" could be the translation.*--translation-column'):
        segments(path)
    [row] = segments(path, target_language="fr")
    assert (row.source, row.translation, row.source_language, row.target_language) == ("Haus", "maison", "de", "fr")
    assert [each.translation for each in segments(path, translation_columns=("EN", "4"))] == ["house", "maison"]


def test_a_table_without_a_header_needs_its_columns_numbers(write):
    path = write("in.tsv", "Haus, Hof\thouse\nBaum\ttree\n")
    with pytest.raises(QEError, match="--source-column 1 --translation-column 2"):
        segments(path)
    expected = [("1", "Haus, Hof", "house"), ("2", "Baum", "tree")]
    assert texts(path, source_column="1", translation_columns=("2",)) == expected


def test_a_row_of_words_that_are_also_language_codes_is_no_header(write):
    path = write("in.csv", "Yes,Ja\nIt,Es\nTree,Baum\n")
    assert len(segments(path, source_column="1", translation_columns=("2",))) == 3
    with pytest.raises(QEError, match="It has no source"):
        segments(path)


def test_the_columns_on_offer_are_the_headers_even_over_a_shifted_row(write):
    with pytest.raises(QEError) as refusal:
        segments(write("in.csv", "Batch 3\nleft,right\nYes, please,Ja\nNo,Nein\n"))
    assert refusal.value.columns == ["left", "right"]
