"""Files as people save them."""

import json

import pytest
import samples
from exports import segments, table, texts, workbook
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import explainable_qe as qe
from explainable_qe.formats.document import Options
from explainable_qe.formats.reading import read_input
from explainable_qe.utils.errors import QEError

ROWS = [("007", "Große Brücke, alte Mühle", 'The "big" bridge'), ("8", "NA", "null")]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("header", [("id", "source", "translation"), ("ID ", " Source text", "Target (en-GB)")])
def test_tables_with_a_title_and_empty_rows(write, separator, encoding, header):
    rows = [["Batch 3, with a title"], [], header, ROWS[0], ["", "", ""], ROWS[1], []]
    assert texts(write("in.csv", table(rows, delimiter=separator).encode(encoding))) == ROWS


def test_a_tsvs_quotation_marks_are_text_unless_a_spreadsheet_wrote_them(write):
    bare = [("1", '"Stop', '"Halt'), ("2", 'now."', 'jetzt."'), ("3", '"Yes"', '"Ja", sagte er')]
    assert texts(write("a.tsv", "id\tsrc\tmt\n" + "".join("\t".join(row) + "\n" for row in bare))) == bare
    quoted = [("1", "two\nlines", "a\tb"), ("2", '"Yes"', "Ja")]
    assert texts(write("b.tsv", table([("id", "src", "mt"), *quoted], delimiter="\t"))) == quoted


def test_a_shifted_row_fails_alone_and_an_open_quotation_mark_is_refused(write):
    shifted, sound = segments(write("a.csv", "src,mt\nYes, please,Ja\nNo,Nein\n"))
    assert (shifted.line, "It has 3 cells" in shifted.error, sound.translation) == (2, True, "Nein")
    with pytest.raises(QEError, match="line 3: a quotation mark is not closed"):
        segments(write("b.csv", 'src,mt\na,b\n"c,d\ne,f\n'))


OBJECTS = [dict(zip(("ID", "src", "mt"), row, strict=True)) for row in ROWS]


@pytest.mark.parametrize(
    "content",
    [
        "\n\n".join(map(json.dumps, OBJECTS)),
        json.dumps(OBJECTS),
        json.dumps({"version": 1, "data": OBJECTS}, indent=2),
        json.dumps({name: [each[name] for each in OBJECTS] for name in OBJECTS[0]}),
    ],
)
@pytest.mark.parametrize("name", ["in.json", "in.jsonl", "in.txt"])
def test_json_in_any_usual_shape(write, name, content):
    assert texts(write(name, content)) == ROWS


def test_json_values_stay_text_and_ambiguous_names_are_named(write):
    text = '{"id": 1.50, "source": 1.50, "mt": "x"}\n{"src": "a", "mt": "b", "target": "c"}\n{"src": [], "mt": "b"}'
    number, ambiguous, odd = segments(write("in.jsonl", text))
    assert (number.id, number.source) == ("1.50", "1.50")
    assert 'Both "mt" and "target"' in ambiguous.error
    assert 'Its "src" must be text' in odd.error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_text_as_people_save_it(write, encoding, ending):
    lines = ["Die Brücke über den Fluss ist für Fußgänger gesperrt.", "", "Größere Schäden gab es nicht."]
    path = write("text", (ending.join(lines) + ending * 2).encode(encoding))
    assert [row.source for row in segments(path, sources=path)] == lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_large_files_encoding_may_show_only_late(write, encoding):
    path = write(
        "text", ("plain words\n" * 100_000 + "Größere Schäden gab es für die Brücke nicht.\n" * 30_001).encode(encoding)
    )
    assert segments(path, sources=path)[-1].source.startswith("Größere Schäden")


@pytest.mark.parametrize(
    "text", ["ÀÉÎÕÜ ÀÉÎÕÜ", "¶§± ☃☃", "<meta charset=cp1251> é", "one\u2028two\x85three\x0cfour\rfive"]
)
def test_valid_utf8_is_one_segment_and_never_taken_for_something_else(write, text):
    path = write("text", text)
    assert [row.source for row in segments(path, sources=path)] == [text]


@pytest.mark.parametrize("translations", ["a\nb\n", "a\nb\n\n\nc\n"])
def test_uneven_files_are_refused_with_both_counts(write, translations):
    with pytest.raises(QEError, match=rf"has 3 lines but .* has {translations.count(chr(10))}"):
        segments(write("t", translations), sources=write("s", "a\nb\nc\n"))


SEEDS = [samples.XLIFF_1, samples.XLIFF_2, samples.TMX, json.dumps(OBJECTS), json.dumps(OBJECTS[0]) + "\n[]"]
SEEDS += [table([("id", "src", "mt"), *ROWS], delimiter=each) for each in ",\t"]
NOISE = st.binary(max_size=4) | st.sampled_from([b'"', b"\n", b"\r", b"\t", b"<x/>", b"{}", b"[", b"\\ud800", b"null"])


@settings(max_examples=600, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.integers(0, len(SEEDS)), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), NOISE), min_size=1, max_size=3)
)
def test_a_damaged_file_is_read_or_refused_but_never_crashes(write, tmp_path, seed, damage):
    content = (
        SEEDS[seed].encode() if SEEDS[seed:] else workbook(tmp_path / "x", S=[["src", "mt"], ["a", "b"]]).read_bytes()
    )
    for share, removed, noise in damage:
        at = int(share * len(content))
        content = content[:at] + noise + content[at + removed :]
    try:
        source = read_input([write("damaged", content)])
    except QEError as error:
        assert "damaged" in str(error) or "--" in str(error)
    else:
        assert len(list(source.rows())) == source.count > 0


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.json", '{"source": "en", "by": [{"n": 1}], "rows": [{"src": "a", "mt": null}]}', [("a", "")]),
        ("b.jsonl", '{"en": "a", "de": "b"}\n{"de": "d", "en": "c"}', [("a", "b"), ("c", "d")]),
        ("c.jsonl", '{"translation": {"en": "a", "de": "b"}}', [("a", "b")]),
        ("d.csv", "en,id\nhouse,rumah", [("house", "rumah")]),
        ("e.tsv", "src\tmt\nHi\rthere\tHallo\n", [("Hi\rthere", "Hallo")]),
        ("f.tsv", "src\tmt\rHi\tHallo\r", [("Hi", "Hallo")]),
        (
            "g.tsv",
            'system\trater\tsource\ttarget\tcategory\tseverity\tqe_score\ns\tr\t"a"\t<v>b</v>\t\t\t1',
            [('"a"', "b")],
        ),
    ],
)
def test_further_shapes(write, name, content, expected):
    assert [row[1:] for row in texts(write(name, content))] == expected


@pytest.mark.parametrize("last", ["No,Nein,\n", "No,Nein,a note\n"])
def test_a_shifted_row_fails_even_if_its_last_cell_is_empty(write, last):
    shifted, sound = segments(write("a.csv", f"src,mt,note\nYes, please,Ja,\n{last}"))
    assert ("It has 4 cells" in shifted.error, sound.translation) == (True, "Nein")


def test_a_separator_at_the_end_of_every_row_shifts_nothing(write):
    assert texts(write("a.csv", "src,mt\nYes,Ja,\nNo,Nein,\n")) == [("1", "Yes", "Ja"), ("2", "No", "Nein")]


def test_the_limit_on_rows_is_for_each_system(write):
    path, options = write("in.csv", "src,A,B\n" + "a,b,c\n" * 3), Options(translation_columns=("A", "B"))
    assert read_input([path], options=options, most_rows=3).count == 6
    with pytest.raises(QEError, match="past its limit of 2 rows"):
        read_input([path], options=options, most_rows=2)


def test_a_misspelt_language_is_refused_with_the_nearest(write):
    path = write("in.csv", "src,mt\na,b")
    with pytest.raises(QEError, match=r'"Germn" is not a language\. Is it "German"'):
        qe.read(path, target_language="Germn")
    assert [len(list(qe.read(path, target_language=each))) for each in ("German", "gsw", "zh-Hant-TW")] == [1, 1, 1]
