import json

import openpyxl
import pytest

import explainable_qe as qe
from explainable_qe.cli import main

TBX_2 = """<martif type="TBX"><text><body><termEntry>
<langSet xml:lang="en"><tig><term>cart</term></tig></langSet>
<langSet xml:lang="de-DE"><ntig><termGrp><term>Körbchen</term></termGrp></ntig>
<tig><term>Wagen</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig></langSet>
</termEntry></body></text></martif>"""
TBX_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2"><text><body><conceptEntry>
<langSec xml:lang="en"><termSec><term>cart</term></termSec></langSec>
<langSec xml:lang="de"><termSec><term>Körbchen</term></termSec></langSec>
</conceptEntry></body></text></tbx>"""
SEGMENT = qe.Segment("Empty the carts.", "Leere die Wagen.", None, "en", "de")
TERMS = (("carts", 10, ("Körbchen",)),)


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.csv", "en,de,note\ncart,Körbchen,not Wagen\nshop,\n", "utf-8-sig"),
        ("a.csv", "Shop terms;;\r\n\r\nID;German;English\r\n1;Körbchen;cart\r\n2;Größe;size\r\n", "cp1252"),
        ("a.csv", 'Source term, Target term\n"cart", "Körbchen"\n', "utf-8"),
        ("a.csv", "Term [en],Term [de]\ncart,Körbchen\n", "utf-8"),
        ("a.csv", "cart,Körbchen,EN,DE\n", "utf-8"),
        ("a.txt", "cart\tKörbchen\n", "utf-16"),
        ("a.tbx", TBX_2, "utf-8"),
        ("a.tbx", TBX_3, "utf-8"),
    ],
)
def test_glossaries_as_people_save_them(tmp_path, name, content, encoding):
    (tmp_path / name).write_bytes(content.encode(encoding))
    assert qe.read_glossary(tmp_path / name).apply(SEGMENT).terms == TERMS


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (["en-US", "fr-FR", "de-DE"], ["cart", "panier", "Körbchen"]):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    assert qe.read_glossary(tmp_path / "a.xlsx").apply(SEGMENT).terms == TERMS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "1,cart,Körbchen\n", "Head its columns"),
        ("a.csv", "", "no term with a translation"),
        ("a.csv", 'en,de\n"cart,Körbchen\n', "quotation mark"),
        ("a.tbx", "<martif>", "not well-formed"),
        ("a.xlsx", "cart", "damaged"),
        ("a.pdf", "cart", "CSV, TSV, XLSX or TBX"),
        ("a.csv", "en,fr\ncart,panier\n", "has terms in en and fr, but the file is in en and de"),
    ],
)
def test_a_glossary_that_cannot_be_used_says_why(tmp_path, name, content, message):
    (tmp_path / name).write_text(content, "utf-8")
    (tmp_path / "rows.csv").write_text("en,de\nThe cart,Der Wagen\n")
    with pytest.raises(qe.QEError, match=message):
        qe.read(tmp_path / "rows.csv", glossary=tmp_path / name)


def test_terms_and_inconsistencies_reach_the_record(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(qe, "load", lambda *_, **__: tiny)
    terms, rows, out = (tmp_path / name for name in ("terms.csv", "rows.csv", "out.jsonl"))
    terms.write_text("source,target\napple,appleo\n")
    rows.write_text("id,source,translation\na,apple,appleo\nb,apple, appleo \nc,apple,drumo\n")
    assert main(["score", str(rows), "--glossary", str(terms), "--out", str(out)]) == 0
    first, second, third = (json.loads(line)["checks"] for line in out.read_text("utf-8").splitlines())
    assert first == second == []
    assert [check["kind"] for check in third] == ["term", "inconsistent"]
    assert third[1]["message"] == "Segment a has the same source, translated as “appleo”."
    glossary = qe.read_glossary(terms)
    [many] = tiny.assess_many([("apple", "drumo")], glossary=glossary)
    assert many.checks == tiny.assess("apple", "drumo", glossary=glossary).checks != ()


def test_two_systems_may_differ(tmp_path):
    for name, text in (("source", "apple\n"), ("one", "appleo\n"), ("two", "drumo\n")):
        (tmp_path / name).write_text(text)
    segments = qe.read(tmp_path / "one", tmp_path / "two", sources=tmp_path / "source")
    assert [segment.earlier for segment in segments] == [None, None]
