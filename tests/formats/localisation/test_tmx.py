import pytest
import samples
from exporting import rows, texts

from explainable_qe.utils.errors import QEError


def test_several_target_languages_need_one_chosen(write):
    path = write("in.tmx", samples.TMX.replace("UTF-8", "UTF-16").encode("utf-16"))
    with pytest.raises(QEError, match=r"translates into de-DE, fr\. Choose with --target-language"):
        rows(path)
    assert texts(path, target_language="de") == [("apple bread", 'appleo <g id="1">breado</g>')]


def test_tags_are_matched_across_languages_and_notes_are_kept(write):
    content = """<tmx version="1.4"><header srclang="en"/><body><tu><note>Menu</note>
    <tuv xml:lang="en"><seg><bpt i="1" x="1">[</bpt>Open<ept i="1">]</ept> <ph>%s</ph> in <ph>%d</ph></seg></tuv>
    <tuv xml:lang="de"><seg>In <ph>%d</ph> <ph>%s</ph> <bpt i="4" x="1">[</bpt>öffnen<ept i="4">]</ept></seg></tuv>
    </tu></body></tmx>"""
    [row] = rows(write("in.tmx", content))
    assert row.segment.source == '<g id="1">Open</g> <x id="1"/> in <x id="2"/>'
    assert row.segment.translation == 'In <x id="2"/> <x id="1"/> <g id="1">öffnen</g>'
    assert row.cells["note"] == "Menu"
