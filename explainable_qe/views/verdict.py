"""The verdict: the score, the marked text, the checks, and the evidence behind each mark."""

from bisect import bisect_right
from collections import Counter, defaultdict
from html import escape
from typing import NamedTuple

import numpy as np

from explainable_qe.core.gaps import expected_gaps
from explainable_qe.core.languages import language_name
from explainable_qe.core.records import Assessment, Span, Text
from explainable_qe.core.spans import GAP_REACH, covered
from explainable_qe.views.text import counterparts, element, heat, running_text, word_id

_READINGS = ((80, "Looks sound"), (60, "Needs light editing"), (35, "Needs editing"), (15, "Needs heavy editing"))


class Mark(NamedTuple):
    """A span with its places, which are words, or the one gap of an omission."""

    span: Span
    level: int  # an index into Levels
    places: range


def reading(assessment: Assessment) -> str:
    """The score in words. A marked error rules out the bands that would deny it."""
    severities = {span.severity for span in assessment.spans}
    bands = _READINGS[2 if "major" in severities else 1 if severities else 0 :]
    words = next((words for least, words in bands if round(assessment.score) >= least), "Needs translating again")
    return "Probably sound" if words == "Needs light editing" and not (severities or assessment.checks) else words


def verdict_html(assessment: Assessment, previous_score: float | None = None) -> str:
    marks = [_locate(assessment, span) for span in assessment.spans]
    ties = _ties(assessment, marks)
    checks = "".join(element("li", escape(check.message)) for check in assessment.checks)
    evidence = "".join(_evidence(assessment, number, marks, ties[number]) for number in range(len(marks)))
    return element(
        "section",
        _headline(assessment, marks, ties, previous_score)
        + element("h3", f"Translation · {escape(language_name(assessment.target_language))}")
        + _marked_text(assessment, marks, ties, in_source=False)
        + element("h3", f"Source · {escape(language_name(assessment.source_language))}")
        + _marked_text(assessment, marks, ties, in_source=True)
        + (element("ul", checks, class_="qe-checks", aria_label="Rule checks") if checks else "")
        + element("div", evidence, aria_live="polite")
        + _footnotes(assessment),
        class_="qe qe-verdict",
        aria_label="Verdict",
    )


def _locate(assessment: Assessment, span: Span) -> Mark:
    text: Text = getattr(assessment.pair, span.side)
    if span.start == span.end:
        gap = bisect_right(text.words, span.start, key=lambda word: word[1])
        return Mark(span, 1, range(gap, gap + 1))
    words = np.flatnonzero(covered(text, span.start, span.end)).tolist()
    return Mark(span, 2 if span.side == "source" else 0, range(words[0], words[-1] + 1))


def _ties(assessment: Assessment, marks: list[Mark]) -> dict[int, list[int]]:
    """Each run of left-out source words goes with the caret nearest to where the alignment expects them."""
    expected, ties = expected_gaps(assessment.pair, assessment.alignment), defaultdict(list)
    carets = {mark.places[0]: number for number, mark in enumerate(marks) if mark.level == 1}
    for number, mark in enumerate(marks):
        gaps = [expected[word] for word in mark.places if word in expected] if mark.level == 2 else []
        if gaps and carets:
            distance, nearest = min((abs(gap - gaps[0]), gap) for gap in carets)
            if distance <= 2 * GAP_REACH:
                ties[number].append(carets[nearest])
                ties[carets[nearest]].append(number)
    return ties


def _headline(
    assessment: Assessment, marks: list[Mark], ties: dict[int, list[int]], previous_score: float | None
) -> str:
    # Left-out words and their caret are one error.
    counts = Counter(mark.span.severity for number, mark in enumerate(marks) if mark.level != 2 or not ties[number])
    found = [f"{counts[kind]} {kind} error{'s' * (counts[kind] > 1)}" for kind in ("major", "minor") if counts[kind]]
    summary = f"{' and '.join(found)} marked" if found else "No errors marked"
    score, change = round(assessment.score), ""
    if previous_score is not None:
        points = score - round(previous_score)
        words = (
            f"{'▲ Up' if points > 0 else '▼ Down'} {abs(points)} from {round(previous_score)}"
            if points
            else "No change"
        )
        change = element("p", words, class_="qe-change")
    return element(
        "header",
        element("p", element("b", str(score)) + " / 100", class_="qe-score")
        + element("div", element("h2", reading(assessment)) + element("p", summary, class_="qe-quiet"))
        + change,
        role="status",
    ) + element("div", element("span", style=f"width: {assessment.score:.1f}%"), class_="qe-meter", aria_hidden="true")


def _title(mark: Mark) -> str:
    return f"{mark.span.severity.capitalize()} {('error', 'omission', 'loss from the source')[mark.level]}"


def _marked_text(assessment: Assessment, marks: list[Mark], ties: dict[int, list[int]], in_source: bool) -> str:
    before, after = defaultdict[int, str](str), defaultdict[int, str](str)
    for number, mark in enumerate(marks):
        if (mark.level == 2) != in_source:
            continue
        tied = [marks[other] for other in ties[number]]
        words = mark.span.text or ", ".join(other.span.text for other in tied)
        opening = element(
            "span",
            class_=f"qe-mark qe-{mark.span.severity}" + (" qe-caret" if mark.level == 1 else ""),
            role="button",
            tabindex=0,
            aria_expanded="false",
            aria_controls=f"qe-evidence-{number}",
            aria_label=f"{_title(mark)}: {words}" if words else _title(mark),
            data_word=f"g{mark.places[0]}" if mark.level == 1 else None,
            data_links=" ".join(
                f"g{place}" if in_source else word_id("source", place) for other in tied for place in other.places
            ),
        ).removesuffix("</span>")
        if mark.level == 1:
            after[mark.places[0]] += f"{opening}</span>"
        else:
            before[mark.places[0]] = opening
            after[mark.places[-1] + 1] = "</span>" + after[mark.places[-1] + 1]
    return running_text(assessment, "source" if in_source else "translation", before=before, after=after)


def _evidence(assessment: Assessment, number: int, marks: list[Mark], tied: list[int]) -> str:
    span, level, places = marks[number]
    quoted = span.text or " … ".join(marks[other].span.text for other in tied)
    lines = []
    if level == 0:
        links = counterparts(assessment)
        words = sorted({int(link[1:]) for place in places for link in links[word_id("translation", place)]})
        if words:
            source = " ".join(assessment.pair.source.tokens[word] for word in words)
            lines.append(f"In the source: {element('bdi', escape(source))}")
    lines += [
        f"Rule: {escape(check.message)}"
        for check in assessment.checks
        if check.kind == "empty"
        or any(place.side == span.side and place.start < span.end and place.end > span.start for place in check.places)
    ]
    values = {name: each.errors[level][places].max() for name, each in assessment.components.items()}
    bars = "".join(
        element("dt", escape(name))
        + element("dd", element("span", style=f"width: {value:.0%}; background: {heat(value)}"), aria_hidden="true")
        + element("dd", f"{value:.0%}")
        for name, value in ({"ensemble": span.confidence} | values).items()
    )
    return element(
        "div",
        element("h4", _title(marks[number]) + (f": {element('bdi', escape(quoted))}" if quoted else ""))
        + "".join(element("p", line) for line in lines)
        + element("p", "Chance of an error here", class_="qe-quiet")
        + element("dl", bars),
        class_="qe-evidence",
        id=f"qe-evidence-{number}",
        hidden="",
    )


def _footnotes(assessment: Assessment) -> str:
    notes = []
    if assessment.spans:
        keys = [element("span", kind, class_=f"qe-key qe-{kind}") for kind in ("major", "minor")]
        keys.append(element("span", class_="qe-key qe-caret qe-major") + " left out")
        notes.append(
            element(
                "p",
                "".join(element("span", key) for key in [*keys, "Select a mark to see the evidence."]),
                class_="qe-keys",
            )
        )
    if not assessment.measured and assessment.pair.translation.words:
        source, target = (
            escape(language_name(code)) for code in (assessment.source_language, assessment.target_language)
        )
        notes.append(element("p", f"Accuracy has not been measured from {source} to {target}."))
    return element("footer", "".join(notes), class_="qe-quiet") if notes else ""
