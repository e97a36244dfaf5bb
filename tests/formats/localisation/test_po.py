import gettext
import io
import re
import shutil
import subprocess

import pytest
from babel.messages.pofile import read_po
from exporting import PROSE, export, review_in, reviews_of, rows, texts
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from explainable_qe.annotation.marks import Mark, Review
from explainable_qe.utils.errors import QEError

RUSSIAN = "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;"
MESSAGES = """
# Agreed with the client
#. A verb
#: ui/menu.py:12 ui/bar.py:3
#, fuzzy, max-length:12
#| msgid "Opened"
msgctxt "menu"
msgid "Open"
msgstr "Geöffnet"

msgid ""
"The folder is empty, and there is "
"nothing to \\"show\\".\\n"
msgstr ""
"Der Ordner "
"ist leer.\\n"

#, c-format
msgid "One file"
msgid_plural "%d files"
msgstr[0] "Eine Datei"
msgstr[1] "%d Akten"

#~ msgid "Gone"
#~ msgstr "Weg"
"""
REJECTED = Review(marks=(Mark(translation=(0, 3), severity="major", state="added"),))


def catalogue(messages=MESSAGES, language="de_AT", charset="UTF-8", plurals="nplurals=2; plural=n != 1;"):
    fields = [f"Language: {language}", f"Content-Type: text/plain; charset={charset}", f"Plural-Forms: {plurals}"]
    return '# A title\nmsgid ""\nmsgstr ""\n' + "".join(f'"{field}\\n"\n' for field in fields) + messages


def without_our_comments(content):
    return re.sub(r"(?m)^# explainable-qe.*\n", "", content.decode())


def compiled(content):
    if not shutil.which("msgfmt"):
        pytest.skip("msgfmt comes with gettext.")
    done = subprocess.run(["msgfmt", "-o", "-", "-"], input=content, capture_output=True, check=True)
    return gettext.GNUTranslations(io.BytesIO(done.stdout))


@pytest.mark.parametrize(
    ("charset", "encoding"),
    [("UTF-8", "utf-8"), ("UTF-8", "utf-8-sig"), ("ISO-8859-1", "latin-1"), ("CHARSET", "utf-8"), ("CP1252", "utf-8")],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_messages_with_their_plurals_context_and_comments(write, charset, encoding, newline):
    found = rows(write("messages", catalogue(charset=charset).replace("\n", newline).encode(encoding)))
    assert [(row.segment.id, row.segment.source, row.segment.translation) for row in found] == [
        ("1", "Open", "Geöffnet"),
        ("2", 'The folder is empty, and there is nothing to "show".\n', "Der Ordner ist leer.\n"),
        ("3/0", "One file", "Eine Datei"),
        ("3/1", "%d files", "%d Akten"),
    ]
    assert [row.segment.plural_form for row in found] == [None, None, "single", "several"]
    segment, cells, _ = found[0]
    assert (segment.source_language, segment.target_language, segment.max_length) == ("en", "de-AT", 12)
    assert (cells["context"], cells["note"]) == ("menu", "A verb\nAgreed with the client")
    assert cells["locations"] == "ui/menu.py:12 ui/bar.py:3"


@pytest.mark.parametrize(
    ("singular", "plurals", "sources"),
    [
        ("One file", RUSSIAN, ["%d files"] * 3),
        ("%d file", RUSSIAN, ["%d file", "%d files", "%d files"]),
        ("%d file", "nplurals=1; plural=0;", ["%d files"]),
        ("One file", "nplurals=3; plural=n==0 ? 0 : n==1 ? 1 : 2;", ["%d files", "One file", "%d files"]),
        ("One file", "nplurals=INTEGER; plural=EXPRESSION;", ["One file", "%d files"]),
    ],
)
def test_each_plural_form_gets_the_source_that_it_translates(write, singular, plurals, sources):
    forms = "".join(f'msgstr[{index}] "x"\n' for index in range(len(sources)))
    content = catalogue(f'msgid "{singular}"\nmsgid_plural "%d files"\n{forms}', plurals=plurals)
    assert [source for source, _ in texts(write("in.po", content))] == sources


@pytest.mark.parametrize(
    ("message", "cause"),
    [('msgstr "Auf', "line 8 has no closing quotation mark"), ("<<<<<<< HEAD", "Look at line 8")],
)
def test_a_damaged_catalogue_is_refused_with_its_line(write, message, cause):
    with pytest.raises(QEError, match=cause):
        rows(write("in.po", catalogue(f'msgid "Open"\n{message}')))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_scoring_only_adds_comments(score, write, tmp_path, newline):
    content = catalogue().replace("\n", newline)
    score(write("in.po", content), "--out", tmp_path / "out.po")
    written = (tmp_path / "out.po").read_bytes()
    assert without_our_comments(written) == content
    assert len(re.findall(rb"# explainable-qe score( \[\d\])?: \d", written)) == 4


def test_scoring_a_reviewed_catalogue_keeps_the_review(score, write, tmp_path):
    review = Review(marks=(), post_edit="Öffnen", done=True, comment="A verb")
    score(write("in.po", export(write("first.po", catalogue()), "po", [review])), "--out", tmp_path / "out.po")
    assert review_in(rows(tmp_path / "out.po")[0]) == review
    assert 'msgstr "Öffnen"' in (tmp_path / "out.po").read_text(encoding="utf-8")


def test_an_edit_replaces_its_form_and_clears_fuzzy_and_an_unmended_error_sets_it(write):
    path = write("in.po", catalogue(charset="ISO-8859-1").encode("latin-1"))
    written = export(path, "po", ["Öffnen…", REJECTED, None, "%d Dateien"])
    expected = catalogue().replace('fuzzy, max-length:12\n#| msgid "Opened"', "max-length:12")
    expected = expected.replace("Geöffnet", "Öffnen…").replace("Akten", "Dateien")
    assert without_our_comments(written) == expected.replace('\n\nmsgid ""', '\n\n#, fuzzy\nmsgid ""')
    assert "# explainable-qe: major error: Der (reviewer)\n" in written.decode()
    messages = compiled(written)
    assert (messages.pgettext("menu", "Open"), messages.ngettext("One file", "%d files", 2)) == (
        "Öffnen…",
        "%d Dateien",
    )


def test_a_translation_that_was_changed_after_the_export_is_read_anew_and_the_old_notes_stay(write):
    written = export(write("in.po", catalogue()), "po", [REJECTED])
    path = write("out.po", written.replace('msgstr "Geöffnet"'.encode(), b'msgstr "Auf"'))
    assert (texts(path)[0], review_in(rows(path)[0])) == (("Open", "Auf"), None)
    again = export(write("again.po", export(path, "po")), "po").decode()
    assert again.count("# explainable-qe (earlier review): major error: Geö (reviewer)\n") == 1


def test_another_format_becomes_a_new_catalogue(write):
    lines = ['{"id": "a", "src": "Open", "mt": "Offen"}', "[]", '{"id": "a", "src": "Open", "mt": "Auf"}']
    written = export(write("in.jsonl", "\n".join(lines)), "po", ["Öffnen"], target_language="de")
    messages = compiled(written)
    assert [messages.pgettext(context, "Open") for context in ("a", "a (2)")] == ["Öffnen", "Auf"]
    assert (messages.info()["language"], written.count(b"# Row 2 could not be read")) == ("de", 1)
    assert review_in(rows(write("out.po", written))[0]).post_edit == "Öffnen"


def quoted(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", '\\n"\n"').replace("\t", "\\t") + '"'


@st.composite
def catalogues(draw):
    messages = ""
    for number in range(draw(st.integers(1, 3))):
        messages += "".join(
            line for line in ("\n", "# a\n", "#. b\n", "#, fuzzy\n", f'msgctxt "{number}"\n') if draw(st.booleans())
        )
        messages += f"msgid {quoted(f'Word {number}' + draw(PROSE))}\n"
        if draw(st.booleans()):
            messages += 'msgid_plural "Words"\n' + "".join(f"msgstr[{n}] {quoted(draw(PROSE))}\n" for n in (0, 1))
        else:
            messages += f"msgstr {quoted(draw(PROSE))}\n"
    return catalogue(messages).replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(catalogues(), st.data())
def test_any_review_comes_back_and_exports_the_same(write, content, data):
    before = rows(path := write("in.po", content))
    pairs = [(row.segment.source, row.segment.translation) for row in before]
    reviews = [data.draw(st.none() | reviews_of(*pair, PROSE)) for pair in pairs]
    path = write("out.po", written := export(path, "po", reviews))
    assert texts(path) == pairs
    assert [review_in(row) for row in rows(path)] == reviews
    assert [row.cells.get("note") for row in rows(path)] == [row.cells.get("note") for row in before]
    assert export(path, "po") == written
    # Another library reads the post-edits.
    strings = [message.string for message in read_po(io.BytesIO(written), abort_invalid=True) if message.id]
    assert [form for string in strings for form in ([string] if isinstance(string, str) else string)] == [
        review.post_edit if review and review.post_edit is not None else translation
        for (_, translation), review in zip(pairs, reviews, strict=True)
    ]
