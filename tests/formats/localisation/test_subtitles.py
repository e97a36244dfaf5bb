import io
import random

import pytest
from exporting import export, rows, texts
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from explainable_qe.formats.document import Options
from explainable_qe.formats.reading import read_input
from explainable_qe.formats.registry import output_format
from explainable_qe.review.job import Job
from explainable_qe.utils.errors import QEError


def clock(seconds):
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds // 1000:02},{milliseconds % 1000:03}"


def srt(*cues):
    return "".join(f"{n}\n{clock(start)} --> {clock(end)}\n{text}\n\n" for n, (start, end, text) in enumerate(cues, 1))


ENGLISH = srt(
    (1, 3, "{\\an8}<i>I think we should\nleave now.</i>"),
    (4, 8, "The last ferry goes at nine, and I can't swim."),
    (9, 10, "- Ready?\n- Yes."),
    (11, 12, "12"),
    (13, 14, "Wait!"),
)
GERMAN = """WEBVTT - Folge 1
Language: de

NOTE checked twice

STYLE
::cue { color: white }

intro
00:01.100 --> 00:03.000 line:10% align:start
<v Ana><i>Ich denke,
wir sollten jetzt gehen.</i>

NOTE too long for one cue

00:04.000 --> 00:06.000
Die letzte Fee geht um neun,

7
00:06.000 --> 00:08.100
und ich kann <00:07.000>nicht schwimmen.

00:09.000 --> 00:10.000
- Bereit?
- Ja.

00:11.000 --> 00:12.000
12
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_cues_are_paired_by_time_without_numbers_times_or_notes(write, encoding, newline):
    source, translation = (
        write(name, text.replace("\n", newline).encode(encoding))
        for name, text in (("en.txt", ENGLISH), ("de.txt", GERMAN))
    )
    assert texts(translation, source) == [
        ("<i>I think we should leave now.</i>", "<i>Ich denke, wir sollten jetzt gehen.</i>"),
        (
            "The last ferry goes at nine, and I can't swim.",
            "Die letzte Fee geht um neun, und ich kann nicht schwimmen.",
        ),
        ("- Ready?\n- Yes.", "- Bereit?\n- Ja."),
        ("12", "12"),
        ("Wait!", ""),
    ]
    assert [rows(translation, source)[1].cells[name] for name in ("id", "start", "end", "cues")] == [
        "2",
        "00:00:04.000",
        "00:00:08.100",
        "2 3",
    ]


def test_two_speakers_at_once_stay_apart_and_a_cue_without_a_source_fails_alone(write):
    source = write("en.srt", srt((1, 2, "Left!"), (1, 2, "Right!")))
    found = rows(write("ja.srt", srt((1, 2, "左へ\n行け"), (1, 2, "右"), (5, 6, "字幕"))), source)
    assert [row.cells["translation"] for row in found] == ["左へ行け", "右", "字幕"]
    assert found[2].segment.error == "The source has no cue at 00:00:05.000."


def test_a_sign_that_stays_up_does_not_join_the_dialogue_under_it(write):
    cues = [(1, 9, "Exit"), (2, 4, "Run!"), (5, 7, "Where?")]
    later = [(start + 0.1, end, text) for start, end, text in cues]
    assert texts(write("de.srt", srt(*later)), write("en.srt", srt(*cues))) == [(text, text) for *_, text in cues]


def film(seed, count=60):
    rng, time, cues = random.Random(seed), 5.0, []
    for number in range(count):
        cues.append((time, time := time + rng.uniform(1, 5), f"w{number}"))
        time += rng.choice([0.08, 0.08, 0.5, 3])
    return cues


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.integers(0, 999), st.sampled_from([0, 0.1, 2.5, -3, 3600]), st.sampled_from([1, 25 / 23.976]))
def test_every_cue_finds_its_own_through_splits_merges_gaps_and_another_clock(write, seed, delay, rate):
    rng, cues, other = random.Random(seed), film(seed), []
    for start, end, text in cues:
        change = rng.choice(["split", "merge", "drop", *["keep"] * 15])
        if change == "split":
            other += [(start, (start + end) / 2, text), ((start + end) / 2, end, text)]
        elif change == "merge" and other and start - other[-1][1] < 0.2:
            other[-1] = other[-1][0], end, f"{other[-1][2]} {text}"
        elif change != "drop":
            other.append((start + rng.uniform(-0.04, 0.04), end, text))
    other = [(start * rate + delay, end * rate + delay, text) for start, end, text in other]
    pairs = texts(write("de.srt", srt(*other)), write("en.srt", srt(*cues)))
    assert " ".join(source for source, _ in pairs).split() == [text for *_, text in cues]
    assert " ".join(translation for _, translation in pairs).split() == " ".join(text for *_, text in other).split()
    assert all(set(source.split()) == set(translation.split()) for source, translation in pairs if translation)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (srt(*((start + 900, end + 900, text) for start, end, text in film(2))), "do not agree"),
        (srt(*film(3)), "do not agree"),
        ("1\n00:00:01,000 -> 00:00:02,000\nHallo\n", "Line 2 of .* is not a cue's times"),
        ("Hallo\n", "has no cue"),
    ],
)
def test_files_that_cannot_be_paired_are_refused(write, content, cause):
    with pytest.raises(QEError, match=cause):
        rows(write("de.srt", content), write("en.srt", srt(*film(1))))


def test_an_edit_goes_into_its_cues_and_lines_and_nothing_else_changes(write):
    source, translation = write("en.srt", ENGLISH), write("de.vtt", GERMAN)
    assert export(translation, "vtt", sources=source).decode() == GERMAN
    edits = ["<i>Ich glaube, wir sollten los.</i>", "Die letzte Fähre fährt um neun Uhr, und ich kann nicht schwimmen."]
    written = export(translation, "vtt", [*edits, "- Fertig?\n\n- Ja.", None, "Warte!"], source)
    expected = GERMAN.replace("denke", "glaube").replace("jetzt gehen", "los").replace("Bereit", "Fertig")
    expected = expected.replace("Fee geht um neun", "Fähre fährt um neun Uhr").replace("<00:07.000>", "")
    assert written.decode() == expected + "\n00:00:13.000 --> 00:00:14.000\nWarte!\n"


def test_a_missing_cue_is_added_in_its_place_and_srt_is_numbered_again(write):
    cues = [(1, 2, "Eins"), (3, 4, "Zwei"), (5, 6, "Drei")]
    written = export(write("de.srt", srt(*cues[::2])), "srt", [None, "Zwei"], write("en.srt", srt(*cues)))
    assert written.decode("utf-8-sig") == srt(*cues)


def test_a_job_exports_in_the_encoding_that_it_was_read_in(write, tmp_path):
    job = Job.create(tmp_path / "job")
    source, translation = (write(f"job/files/{name}", srt((1, 2, "Þú")).encode("cp861")) for name in ("a.srt", "b.srt"))
    job.fill(read_input([translation], source, Options(encoding="cp861")), False)
    output_format("srt").export(job.export(), out := io.BytesIO())
    assert out.getvalue().decode("utf-8-sig") == srt((1, 2, "Þú"))


@settings(max_examples=50, suppress_health_check=list(HealthCheck))
@given(
    st.lists(
        st.lists(st.sampled_from(["und", "ich", "neun,", "<i>ja</i>", "7", "Tür!"]), min_size=1).map(" ".join),
        min_size=5,
        max_size=5,
    )
)
def test_any_edits_are_read_back_from_the_export(write, edits):
    source = write("en.srt", ENGLISH)
    written = export(write("de.vtt", GERMAN), "vtt", edits, source)
    assert [translation for _, translation in texts(write("out.vtt", written), source)] == edits
