import re
from functools import cache
from pathlib import Path

import pytest
import samples
from exporting import PROSE, export, review_in, reviews_of, rows, texts
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree

from explainable_qe.annotation.marks import Mark, Review

SCHEMAS = Path("/usr/share/php/Symfony/Component/Translation/Resources/schemas")
DONE = Review(marks=(), done=True)
REJECTED = Review(marks=(Mark(translation=(0, 1), severity="major", state="accepted"),), done=True)


def version_1(units, header="", languages='source-language="en" target-language="de"'):
    spaces = 'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" xmlns:mq="MQXliff"'
    return (
        f'<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" {spaces} version="1.2">'
        f'<file original="a" datatype="plaintext" {languages}>{header}<body>{units}</body></file></xliff>'
    )


def version_2(units, languages='srcLang="en" trgLang="de"'):
    namespace = "urn:oasis:names:tc:xliff:document:2.0"
    return f'<xliff xmlns="{namespace}" version="2.1" {languages}><file id="f">{units}</file></xliff>'


def marked(*segments, first=1):
    return " ".join(f'<mrk mtype="seg" mid="{mid}">{text}</mrk>' for mid, text in enumerate(segments, first))


def segmented(sources, target, after=""):
    outline = f"<source>{' '.join(sources)}</source><seg-source>{marked(*sources)}</seg-source>"
    return f'<trans-unit id="u">{outline}{target}{after}</trans-unit>'


def unit(source, target, attributes="", after=""):
    return f'<trans-unit id="u" {attributes}><source>{source}</source><target>{target}</target>{after}</trans-unit>'


@cache
def schema(name):
    if not SCHEMAS.exists():
        pytest.skip("The schemas come from Debian's php-symfony-translation.")
    content = re.sub(rb'schemaLocation="[^"]*xml.xsd"', b'schemaLocation="xml.xsd"', (SCHEMAS / name).read_bytes())
    return etree.XMLSchema(etree.fromstring(content, base_url=str(SCHEMAS / name)))


def validate(content):
    root = etree.fromstring(content)
    schema("xliff-core-1.2-strict.xsd" if root.get("version") == "1.2" else "xliff-core-2.0.xsd").assertValid(root)


def notes(content):
    return [note.text for note in etree.fromstring(content).iter("{*}note")]


@pytest.mark.parametrize(("content", "ids"), [(samples.XLIFF_1, "a b c"), (samples.XLIFF_2, "a/1 a/s2 c")])
def test_ids_languages_and_tagged_texts(write, content, ids):
    found = [row.segment for row in rows(write("in.xml", content))]
    assert [each.id for each in found] == ids.split()
    assert found[0].translation == 'appleo <g id="1">zorp</g> cloudo<x id="2"/>drumo'
    assert (found[2].source, found[2].translation) == ("eagle field", "")
    assert {(each.source_language, each.target_language) for each in found} == {("en-GB", "de")}


def test_external_entities_are_never_loaded(write):
    secret = write("secret", "TOP SECRET")
    content = f'<!DOCTYPE xliff [<!ENTITY x SYSTEM "{secret.as_uri()}">]>' + version_1(unit("&x;", "b"))
    assert texts(write("in.xlf", content)) == [("&x;", "b")]


def test_trados_has_a_row_for_each_segment_however_large_its_embedded_original(write):
    original = (
        f'<header><reference><internal-file form="base64">{"QUJD" * 2_800_000}</internal-file></reference></header>'
    )
    target = f'<target><g id="9">{marked("Eins.", "", "", "Vier.")}</g></target>'
    path = write("in.sdlxliff", version_1(segmented(["One.", "Two.", '<x id="1"/>', "Four."], target), original))
    assert [(row.segment.id, row.segment.translation) for row in rows(path)] == [
        ("u/1", "Eins."),
        ("u/2", ""),
        ("u/4", "Vier."),
    ]
    written = export(path, "xliff", [None, "Zwei."]).decode()
    assert original in written
    assert '<mrk mtype="seg" mid="1">Eins.</mrk> <mrk mtype="seg" mid="2">Zwei.</mrk> <mrk' in written


@pytest.mark.parametrize("target", ["", "<target/>", f"<target>{marked('')}</target>"])
def test_an_edit_gets_its_own_marker_where_the_target_has_none(write, target):
    written = export(write("in.xlf", version_1(segmented(["One.", "Two."], target))), "xliff", [None, "Zwei."])
    assert b'<mrk mtype="seg" mid="1"/> <mrk mtype="seg" mid="2">Zwei.</mrk></target>' in written


def test_a_segmented_source_with_an_unsegmented_target_is_one_row(write):
    content = version_1(segmented(["One.", "Two."], "<target>Eins. Zwei.</target>"))
    assert texts(write("in.xlf", content)) == [("One. Two.", "Eins. Zwei.")]


SIZES = 'xmlns:slr="urn:oasis:names:tc:xliff:sizerestriction:2.0"'


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (version_1(unit("a", "b", 'maxwidth="12" size-unit="char"')), 12),
        (version_1(f'<group maxwidth="8">{unit("a", "b")}</group>'), 8),
        (version_1(unit("a", "b", 'maxwidth="120" size-unit="pixel"')), None),
        (version_1(unit("a", "b", 'mq:maxlengthchars="30"')), 30),
        (version_1(unit("a", "b", 'mq:maxlengthchars="-1"')), None),
        (
            version_2(
                f'<slr:profiles {SIZES} generalProfile="xliff:codepoints"/>'
                f'<unit id="u" {SIZES} slr:sizeRestriction="2,25"><segment><source>a</source></segment></unit>'
            ),
            25,
        ),
    ],
)
def test_a_length_limit_in_characters_is_read(write, content, limit):
    assert rows(write("in.xlf", content))[0].segment.max_length == limit


@pytest.mark.parametrize("content", [samples.XLIFF_1, samples.XLIFF_2])
def test_scoring_changes_nothing_but_our_additions(score, write, tmp_path, content):
    score(write("in.xlf", content), "--out", tmp_path / "out.xlf")
    score(tmp_path / "out.xlf", "--out", tmp_path / "again.xlf")
    written = (tmp_path / "out.xlf").read_text()
    assert (tmp_path / "again.xlf").read_text() == written
    assert re.search(r'score">0.00<', written)
    assert "zorp" in " ".join(notes(written.encode()))
    ours = r' (xmlns:its|its:\w+)="[^"]*"|</?notes>|<note \w+="explainable-qe">.*?</note>'
    assert re.sub(ours + r"|<(context-group|mda:metadata) .*?</\2>", "", written) == content


def test_notes_say_all_that_the_reviewer_did(write):
    mark = Mark(
        translation=(4, 8),
        severity="critical",
        category="Accuracy/Mistranslation",
        state="accepted",
        reason="It means dog.",
        replacement="Katze",
        comment="Again!",
    )
    review = Review(marks=(mark,), post_edit='Die Katze<x id="5"/>', done=True, comment="Hm", rater="rater 1", score=20)
    written = export(
        write("in.xlf", version_1(unit("The cat", "Der Hund", after="<note>Pets</note>"))), "xliff", [review]
    )
    assert notes(written) == [
        "Pets",
        "critical Accuracy/Mistranslation: Hund (machine, accepted by the reviewer) | It means dog. | Suggestion: Katze"
        " | Comment: Again!",
        "Edited by the reviewer. The score and errors are those of: Der Hund",
        'The edit could not be written exactly. Check its tags. It was: Die Katze<x id="5"/>',
        "Comment: Hm",
        "The reviewer's score: 20",
        "Reviewed by rater 1.",
    ]


@pytest.mark.parametrize(
    ("review", "states"),
    [
        (None, ["new", "initial", "Draft", "PreTranslated"]),
        (Review(marks=()), ["new", "initial", "Draft", "PreTranslated"]),
        ("c", ["translated", "translated", "Translated", "PartiallyEdited"]),
        (DONE, ["signed-off", "reviewed", "ApprovedTranslation", "Reviewer1Confirmed"]),
        (REJECTED, ["needs-review-translation", "translated", "RejectedTranslation", "PartiallyEdited"]),
    ],
)
def test_states_follow_the_review(write, review, states):
    definitions = '<sdl:seg-defs><sdl:seg id="1" conf="Draft"/></sdl:seg-defs>'
    files = [
        ("state", version_1(unit("a", "b").replace("<target", '<target state="new"'))),
        (
            "state",
            version_2('<unit id="u"><segment state="initial"><source>a</source><target>b</target></segment></unit>'),
        ),
        ("conf", version_1(segmented(["a"], f"<target>{marked('b')}</target>", definitions))),
        ("status", version_1(unit("a", "b", 'mq:status="PreTranslated"'))),
    ]
    written = [(name, export(write("in.xlf", content), "xliff", [review]).decode()) for name, content in files]
    assert [re.search(f'{name}="(.*?)"', content)[1] for name, content in written] == states


def test_a_unit_is_signed_off_only_when_all_its_segments_are_and_no_longer_once_one_is_reopened(write):
    path = write("in.xlf", version_1(segmented(["a", "b"], f"<target>{marked('c', 'd')}</target>")))
    assert b"state=" not in export(path, "xliff", [DONE])
    written = export(path, "xliff", [DONE, DONE])
    assert b'state="signed-off"' in written
    assert b'state="translated"' in export(write("out.xlf", written), "xliff", [DONE, Review(marks=())])


def test_the_target_language_is_the_users_or_in_version_2_the_detected_one(write):
    units = '<unit id="u"><segment><source>The bridge is closed.</source></segment></unit>'
    path, edit = write("in.xlf", version_2(units, 'srcLang="en"')), ["Die Brücke ist für Fußgänger gesperrt."]
    assert b"trgLang" not in export(path, "xliff")
    assert b'trgLang="de"' in export(path, "xliff", edit)
    assert b'trgLang="de-CH"' in export(path, "xliff", edit, target_language="de_CH")
    path = write("in.xlf", version_1(unit("a", "b"), languages='source-language="en"'))
    assert b"target-language" not in export(path, "xliff", edit)
    assert b'target-language="de"' in export(path, "xliff", target_language="German")


def test_an_edit_may_have_letters_that_the_files_encoding_lacks(write):
    content = '<?xml version="1.0" encoding="ISO-8859-1"?>' + version_1(unit("a", "<![CDATA[é]]>"))
    written = export(write("in.xlf", content.encode("latin-1")), "xliff", ["5 €"])
    assert etree.fromstring(written).findtext(".//{*}target") == "5 €"


def test_scoring_a_reviewed_export_keeps_the_review(score, write, tmp_path):
    review = REJECTED.model_copy(update={"post_edit": "breado"})
    path = write("out.xlf", export(write("in.xlf", version_1(unit("bread", "zorp"))), "xliff", [review]))
    score(path, "--out", tmp_path / "again.xlf")
    assert review_in(rows(tmp_path / "again.xlf")[0]) == review
    assert ">breado</target>" in (tmp_path / "again.xlf").read_text()


def test_a_target_that_was_changed_after_the_export_is_read_anew_and_the_old_notes_stay(write):
    path = write("in.xlf", version_1(segmented(["a", "b"], f"<target>{marked('cc', 'dd')}</target>")))
    path = write("out.xlf", export(path, "xliff", [REJECTED, REJECTED]).replace(b">cc<", b">ee<"))
    assert [(row.segment.translation, review_in(row)) for row in rows(path)] == [("ee", None), ("dd", REJECTED)]
    written = export(write("again.xlf", export(path, "xliff")), "xliff")
    assert written.count(b'<note from="explainable-qe (earlier review)">Segment 1: ') == 2
    assert len(notes(written)) == 4


def first_release(source, target, *texts):
    after = "".join(f'<note from="explainable-qe">{text}</note>' for text in texts)
    content = version_1(unit(source, target, 'its:locQualityRatingScore="31.00"', after))
    return content.replace("<xliff", '<xliff xmlns:its="http://www.w3.org/2005/11/its" its:version="2.0"')


def test_the_notes_of_the_first_releases_exports_become_a_review(write):
    texts = ["minor Fluency/Grammar: der (reviewer)", "major omission: red (machine, accepted by the reviewer)"]
    texts += ["Edited by the reviewer. The score and errors are those of: oder der Tür", "Reviewed."]
    path = write("in.xlf", first_release("or the red door", "oder die rote Tür", *texts))
    marks = (
        Mark(translation=(5, 8), severity="minor", category="Fluency/Grammar", state="added"),
        Mark(source=(7, 10), severity="major", category="Accuracy/Omission", state="accepted"),
    )
    assert review_in(rows(path)[0]) == Review(marks=marks, post_edit="oder die rote Tür", done=True)
    written = export(path, "xliff")
    assert notes(written) == texts
    validate(written)


def test_such_notes_are_kept_as_they_are_if_their_place_is_in_doubt(write):
    path = write("in.xlf", first_release("the, the", "der, der", "minor error: der (reviewer)"))
    assert review_in(rows(path)[0]) is None
    assert notes(export(path, "xliff")) == ["minor error: der (reviewer)"]


ELEMENTS = {
    "1.2": [
        '<x id="{0}"/>',
        '<ph id="{0}">%{0}</ph>',
        '<g id="{0}">{1}</g>',
        '<bpt id="{0}" rid="{0}">[{0}</bpt>{1}<ept id="e{0}" rid="{0}">]</ept>',
    ],
    "2.1": [
        '<ph id="{0}"/>',
        '<ph id="{0}" equiv="N{0}"/>',
        '<pc id="{0}">{1}</pc>',
        '<sc id="{0}"/>{1}<ec startRef="{0}"/>',
    ],
}


def escaped(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


@st.composite
def tagged(draw, kinds, forms, escape=escaped):
    """Some of the tags in any order, some inside others."""
    text = ""
    for number in draw(st.permutations(list(kinds)))[: draw(st.integers(0, len(kinds)))]:
        prose, form = escape(draw(PROSE)), forms[kinds[number]]
        text = (
            form.format(number, text) + prose
            if "{1}" in form and draw(st.booleans())
            else text + prose + form.format(number, "w")
        )
    return text + escape(draw(PROSE))


@st.composite
def reviewed_files(draw):
    """A file's content, and for each segment a strategy for post-edits."""
    dialect = draw(st.sampled_from(["1.2", "segmented", "2.1"]))
    forms, sources, targets, edits = ELEMENTS.get(dialect, ELEMENTS["1.2"]), [], [], []
    for first in range(1, draw(st.sampled_from([2, 12])), 10):
        kinds = dict(enumerate(draw(st.lists(st.integers(0, 3), max_size=3)), first))
        sources.append("Word " + "".join(forms[kind].format(number, "w") for number, kind in kinds.items()))
        targets.append(draw(tagged(kinds, forms)))
        edits.append(tagged(kinds, ['<x id="{0}"/>'] * 2 + ['<g id="{0}">{1}</g>'] * 2, str))
    if dialect == "segmented":
        return version_1(segmented(sources, f"<target>{marked(*targets)}</target>")), edits
    pairs = [
        f"<source>{source}</source>" + f"<target>{target}</target>" * bool(target)
        for source, target in zip(sources, targets, strict=True)
    ]
    if dialect == "1.2":
        return version_1("".join(f'<trans-unit id="{n}">{pair}</trans-unit>' for n, pair in enumerate(pairs))), edits
    return version_2('<unit id="u">' + "".join(f"<segment>{pair}</segment>" for pair in pairs) + "</unit>"), edits


@settings(max_examples=100, suppress_health_check=list(HealthCheck))
@given(reviewed_files(), st.data())
def test_any_review_gives_a_valid_file_that_brings_it_back_and_exports_the_same(write, generated, data):
    content, edits = generated
    before = texts(path := write("in.xlf", content))
    reviews = [data.draw(st.none() | reviews_of(*pair, edit)) for pair, edit in zip(before, edits, strict=True)]
    written = export(path, "xliff", reviews)
    path = write("out.xlf", written)
    assert texts(path) == before
    assert [review_in(row) for row in rows(path)] == reviews
    assert export(path, "xliff") == written
    # Other programs know nothing of our data, and see the post-edits.
    bare = write("bare.xlf", written.replace(b"explainable-qe", b"other"))
    assert texts(bare) == [
        (source, review.post_edit if review and review.post_edit is not None else translation)
        for (source, translation), review in zip(before, reviews, strict=True)
    ]
    validate(written)
