"""The record's invariants, on any text."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import toy
from hypothesis import given, settings
from hypothesis import strategies as st

from explainable_qe import Failure, QEError, Segment
from explainable_qe.records import Levels
from explainable_qe.views.components import components_html
from explainable_qe.views.matrix import matrix_figure
from explainable_qe.views.verdict import verdict_html

PARTS = [*toy.WORDS[:3], "appleo", "zorp", " ", " ", ". ", "字", "\u200b", "<b>", "12", "{x}", "ﷺ" * 9, "\n"]
TEXT = st.text(max_size=60) | st.lists(st.sampled_from(PARTS), max_size=120).map("".join)


def check_record(record):
    json.dumps(record, allow_nan=False)
    n, m = len(record["words"]), len(record["source_words"])
    for holder in (record, *record["components"].values()):
        assert 0 <= holder["score"] <= 100
        for level, size in (("word", n), ("gap", n + 1), ("source", m)):
            assert len(holder[f"{level}_errors"]) == len(record[f"{level}_tags"]) == size
            assert all(0 <= value <= 1 for value in holder[f"{level}_errors"])
    assert all(0 <= source < m and 0 <= word < n for source, word in record["alignment"])
    for span in record["spans"]:
        assert record[span["side"]][span["start"] : span["end"]] == span["text"]


@settings(max_examples=150)
@given(TEXT, TEXT, st.booleans(), st.booleans())
def test_any_text_gives_a_whole_record_that_can_be_shown(tiny, source, translation, pretokenized, lime):
    assessment = tiny.assess(f"a{source}", translation, pretokenized=pretokenized, lime=lime)
    check_record(assessment.to_dict())
    page = verdict_html(assessment) + components_html(assessment)
    assert page.count("<span") == page.count("</span>")
    assert len(matrix_figure(assessment)["data"][0]["z"][0]) == 2 * len(assessment.pair.translation) + 1


def test_the_record_has_the_documented_fields(tiny):
    record = tiny.assess("apple bread", "appleo zorp", source_language="en-GB").to_dict()
    assert list(record) == [
        *("id", "source", "translation", "source_language", "target_language", "score", "words", "source_words"),
        *("word_errors", "gap_errors", "source_errors", "word_tags", "gap_tags", "source_tags"),
        *("alignment", "spans", "checks", "components", "signature"),
    ]
    assert (record["id"], record["source_language"], record["words"]) == ("1", "en-GB", [[0, 6], [7, 11]])
    assert list(record["components"]) == ["transquest", "divergent", "levenshtein"]
    assert record["components"]["transquest"]["explainer"] == "attention"


def test_tags_follow_their_language_pairs_thresholds_and_marks_do_not(tiny, monkeypatch):
    lenient = {"pair_thresholds": {"ro-en": Levels(words=1.1, gaps=1.1, source=1.1)}}
    monkeypatch.setattr(tiny, "preset", tiny.preset.model_copy(update=lenient))
    pair = "apple bread cloud drum eagle", "appleo breado zorp drumo eagleo"
    other, own = (tiny.assess(*pair, source_language=code, target_language="en") for code in ("fi", "ro"))
    assert (other.tags.words[2], own.tags.words[2]) == (True, False)
    assert own.spans == other.spans
    assert "zorp" in [span.text for span in own.spans]


def test_text_far_beyond_the_window_is_scored_to_its_end(tiny):
    source = toy.WORDS * 20
    record = tiny.assess(" ".join(source), " ".join([*toy.translate(source[:-1]), "zorp"])).to_dict()
    check_record(record)
    assert max(record["word_errors"]) == record["word_errors"][-1]


def test_an_empty_translation_has_the_lowest_score(tiny):
    record = tiny.assess("apple bread", "  ", lime=True).to_dict()
    assert (record["score"], record["gap_tags"], record["source_tags"]) == (0, ["BAD"], ["BAD", "BAD"])
    assert [check["kind"] for check in record["checks"]] == ["empty"]


def test_bad_rows_fail_alone_and_in_their_place(tiny):
    rows = [Segment("apple", "appleo", id=0), Segment(" ", "x"), Segment("a" * 20_001, "x"), Segment("\ud800", "x")]
    results = list(tiny.assess_many([*rows, Segment("apple", None), Segment("drum", "drumo")]))
    assert [(each.id, isinstance(each, Failure)) for each in results] == [
        *[("0", False), ("2", True), ("3", True), ("4", True), ("5", True), ("6", False)]
    ]
    assert results[2].to_dict() == {"id": "3", "line": 3, "error": results[2].error}
    assert "the limit is 20,000" in results[2].error
    with pytest.raises(QEError, match="There is no source"):
        tiny.assess("", "appleo")


def test_results_stream_from_an_endless_input(tiny):
    def endless():
        while True:
            yield Segment("apple bread", "appleo breado")

    assert next(tiny.assess_many(endless())).id == "1"


def test_lime_streams_repeats_exactly_and_leaves_the_verdict_alone(tiny):
    plain = tiny.assess("apple bread cloud drum eagle field", "appleo breado zorp drumo eagleo fieldo")
    steps = list(tiny.explain(plain))
    assert [step.done for step in steps] == sorted(step.done for step in steps)
    assert steps[-1].done == 1
    record = steps[-1].assessment.to_dict()
    assert record == tiny.assess(record["source"], record["translation"], lime=True).to_dict()
    assert record["components"]["transquest"]["explainer"] == "lime"
    assert record | {"components": None} == plain.to_dict() | {"components": None}


def test_threads_get_their_own_results(tiny):
    def record(word):
        return tiny.assess(f"{word} drum", f"{word}o zorp", lime=True).to_dict()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(record, toy.WORDS)) == [record(word) for word in toy.WORDS]
