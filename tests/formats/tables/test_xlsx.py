"""A workbook's export is that workbook with our columns."""

import io
import json
import zipfile
from datetime import date, datetime

import openpyxl
import pytest
from exports import EXAMPLES, export, scored, segments, table, texts, workbook
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font, PatternFill

from explainable_qe.annotation.marks import Mark, Review
from explainable_qe.formats.reading import read_input
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import Limits

PAIR = ["apple bread cloud drum", "appleo zorp cloudo drumo"]
ZORP = Review(marks=(Mark(translation=(7, 11), severity="major"),))


def load(content, **options):
    return openpyxl.load_workbook(io.BytesIO(content), **options)


def edited(path, edits):
    """With bytes replaced in its parts, for what openpyxl cannot write."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            for old, new in edits.items():
                content = content.replace(old, new)
            archive.writestr(name, content)
    return path


def underlined(cell):
    return [str(part) for part in cell.value if getattr(getattr(part, "font", None), "u", None)]


def test_the_sheet_with_a_header_is_found_or_chosen(tmp_path):
    rows = [["A title"], [], [None, "Id", "Source", "MT"], [None, "007", "Haus", "house"], [], [None, 8, "NA", "null"]]
    path = workbook(tmp_path / "a.xlsx", Notes=[["read me"]], Data=rows)
    assert texts(path) == [("007", "Haus", "house"), ("8", "NA", "null")]
    path = workbook(tmp_path / "b.xlsx", One=rows, Two=[["src", "mt"], [1.5, True]])
    with pytest.raises(QEError, match=r"One, Two\. Choose with --sheet"):
        segments(path)
    assert texts(path, sheet="two") == [("1", "1.5", "TRUE")]


def test_a_workbook_that_unpacks_past_the_limit_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(3_000_000))
    with pytest.raises(QEError, match="unpacks to 3 MB, and the limit is 2"):
        read_input([tmp_path / "big.xlsx"], limits=Limits(unpacked_mb=2))


def test_styled_empty_columns_are_no_columns(tiny, tmp_path):
    book = openpyxl.load_workbook(workbook(tmp_path / "in.xlsx", S=[["source", "translation"], PAIR]))
    for row in book["S"]["A1:BZZ2"]:
        for cell in row:
            cell.fill = PatternFill("solid", "FFFF00")
    book.save(tmp_path / "in.xlsx")
    assert read_input([tmp_path / "in.xlsx"]).columns == ["source", "translation"]
    assert load(export(tiny, tmp_path / "in.xlsx", "xlsx"))["S"]["C1"].value == "qe_score"


CELLS = st.sampled_from(
    [
        None,
        True,
        0,
        -3,
        1.5,
        1e-9,
        "007",
        "1.50",
        "a_x0041_",
        " padded ",
        "=A1*2",
        date(2024, 2, 1),
        datetime(2024, 2, 1, 8),
    ]
)
FORMATS = st.sampled_from(["General", "0.00", "0%", "00000", "@", "dd/mm/yyyy", '#,##0 "€"'])


@EXAMPLES
@given(st.lists(st.lists(st.tuples(CELLS, FORMATS), max_size=4), min_size=1, max_size=3), st.booleans(), st.booleans())
def test_every_cell_is_still_there_with_its_type_and_format(tiny, tmp_path, rows, title, two_systems):
    book = openpyxl.Workbook()
    for row in [["A title"], []] * title + [["source", "A", "B", "n"]]:
        book.active.append(row)
    for cells in rows:
        book.active.append([*PAIR, 12])
        for column, (value, number_format) in enumerate(cells, 4):
            book.active.cell(book.active.max_row, column, value).number_format = number_format
    book.create_sheet("Notes").append(["keep", 1])
    book.save(path := tmp_path / "in.xlsx")
    after = load(export(tiny, path, "xlsx", translation_columns=("A", "B")[: 1 + two_systems]))
    for sheet in openpyxl.load_workbook(path):
        for cell in (cell for row in sheet for cell in row if cell.value is not None):
            now = after[sheet.title][cell.coordinate]
            assert (now.value, now.data_type, now.number_format) == (cell.value, cell.data_type, cell.number_format)


def test_charts_links_long_numbers_and_the_values_of_formulas_survive(tiny, tmp_path):
    book = openpyxl.Workbook()
    sheet, chart = book.active, BarChart()
    own = CellRichText("appleo ", TextBlock(InlineFont(i=True), "zorp"))
    for row in (["id", "source", "translation"], [111, *PAIR], [2, '="apple"', own]):
        sheet.append(row)
    sheet["C2"].hyperlink, sheet["C2"].font = "https://example.org/", Font(name="Georgia", size=15)
    chart.add_data(Reference(sheet, 1, 2, 1, 3))
    sheet.add_chart(chart)
    book.save(path := tmp_path / "in.xlsx")
    edits = {b">111<": b">1234567890123456789<", b'<c r="B3">': b'<c r="B3" t="str">'}
    edited(path, edits | dict.fromkeys((b"<v></v>", b"<v/>", b"<v />"), b"<v>apple</v>"))
    content = export(tiny, path, "xlsx", [ZORP, ZORP])
    (tmp_path / "out.xlsx").write_bytes(content)
    assert texts(tmp_path / "out.xlsx") == [("1234567890123456789", *PAIR), ("2", "apple", "appleo zorp")]
    before, after = zipfile.ZipFile(path), zipfile.ZipFile(io.BytesIO(content))
    assert after.read("xl/charts/chart1.xml") == before.read("xl/charts/chart1.xml")
    sheet = load(content, rich_text=True).active
    assert (sheet["B3"].value, sheet["C3"].value, len(sheet._charts)) == ('="apple"', own, 1)
    assert (sheet["C2"].hyperlink.target, underlined(sheet["C2"])) == ("https://example.org/", ["zorp"])
    assert {(part.font.rFont, part.font.sz) for part in sheet["C2"].value} == {("Georgia", 15)}


def test_a_new_workbook_has_numbers_for_numbers_and_marks_errors(tiny, write):
    row = {"src": PAIR[0], "mt": PAIR[1], "n": 12, "long": 1234567890123456789, "ok": True, "code": "12"}
    sheet = load(export(tiny, write("in.jsonl", json.dumps(row)), "xlsx", [ZORP]), rich_text=True).active
    assert [cell.value for cell in sheet[2][2:7]] == [12, "1234567890123456789", True, "12", tiny.assess(*PAIR).score]
    assert (underlined(sheet["B2"]), sheet["A1"].font.b) == (["zorp"], True)


@pytest.mark.parametrize("gap", [0, 6, 13])
def test_a_translation_whose_only_mark_is_an_omission_is_written(tiny, write, gap):
    review = Review(marks=(Mark(translation=(gap, gap), severity="major"),))
    content = export(tiny, write("in.csv", "src,mt\napple bread cloud,appleo cloudo"), "xlsx", [review])
    assert load(content).active["B2"].value == "appleo cloudo"


def test_a_dismissed_mark_leaves_the_cell_in_the_next_export(tiny, write):
    path = write("out.xlsx", export(tiny, write("in.csv", table([["src", "mt"], PAIR])), "xlsx", [ZORP]))
    assert load(export(tiny, path, "xlsx", [Review(marks=())]), rich_text=True).active["B2"].value == PAIR[1]


def test_a_cell_that_is_too_long_is_cut_in_its_own_row_which_says_so(tiny, write):
    rows = [["src", "mt", "note"], [*PAIR, "😀" * 20_000], [*PAIR, "short"]]
    sheet = load(export(tiny, write("in.csv", table(rows)), "xlsx")).active
    assert (sheet["C2"].value, sheet["C3"].value, sheet["G3"].value) == ("😀" * 16_383, "short", None)
    assert sheet["G2"].value.startswith('"note" is too long for a cell')


def test_an_export_of_two_systems_may_be_sorted_before_it_comes_back(tiny, tmp_path):
    path = workbook(
        tmp_path / "in.xlsx", Data=[["source", "A", "B"], ["apple", "appleo", "zorp"], ["drum", "drumo", ""]]
    )
    book = load(export(tiny, path, "xlsx", translation_columns=("A", "B")))
    header, *rows = book["Segments"].values
    path = workbook(tmp_path / "sorted.xlsx", Data=[["source", "mt"], ["a", "b"]], S=[header, *sorted(rows, key=str)])
    results = scored(tiny, path)[1]
    expected = {("A", "1", "appleo"), ("A", "2", "drumo"), ("B", "1", "zorp"), ("B", "2", "")}
    assert {(each.row.system, each.record["id"], each.texts[1]) for each in results} == expected
    assert list(load(export(tiny, path, "xlsx"))["S"].values) == [header, *sorted(rows, key=str)]


def test_a_workbook_with_macros_gives_one_that_excel_opens_as_xlsx(tiny, tmp_path):
    plain = b"openxmlformats-officedocument.spreadsheetml.sheet.main"
    path = edited(workbook(tmp_path / "in.xlsm", S=[["src", "mt"], PAIR]), {plain: b"ms-excel.sheet.macroEnabled.main"})
    assert plain in zipfile.ZipFile(io.BytesIO(export(tiny, path, "xlsx"))).read("[Content_Types].xml")
