"""The verdict: the score, the marked text, the checks, and the evidence behind each mark."""

from collections import Counter, defaultdict
from html import escape

from explainable_qe.annotation.categories import error_title
from explainable_qe.annotation.spans import level_of
from explainable_qe.records import Assessment, Estimate, MarkedError, Side
from explainable_qe.text.languages import language_name
from explainable_qe.views.text import element, heat, reason_item, reason_list, running_text, word_id

BANDS = ((80, "No errors found"), (60, "Needs light editing"), (35, "Needs editing"), (15, "Needs heavy editing"))


def reading(assessment: Assessment) -> str:
    """The score in words. A marked error rules out the bands that would deny it."""
    severities = {error.severity for error in assessment.errors}
    bands = BANDS[2 if "major" in severities else 1 if severities else 0 :]
    words = next((words for least, words in bands if round(assessment.score) >= least), "Needs translating again")
    return BANDS[0][1] if words == BANDS[1][1] and not (severities or assessment.checks) else words


def verdict_html(assessment: Assessment, previous_score: float | None = None) -> str:
    evidence = "".join(_evidence(assessment, number, error) for number, error in enumerate(assessment.errors))
    return element(
        "section",
        _headline(assessment, previous_score)
        + element("h3", f"Translation · {escape(language_name(assessment.target_language))}")
        + _marked_text(assessment, "translation")
        + element("h3", f"Source · {escape(language_name(assessment.source_language))}")
        + _marked_text(assessment, "source")
        + _reasons(assessment)
        + element("div", evidence, aria_live="polite")
        + _footnotes(assessment),
        class_="qe qe-verdict",
        aria_label="Verdict",
    )


def _headline(assessment: Assessment, previous_score: float | None) -> str:
    counts = Counter(error.severity for error in assessment.errors)
    found = [f"{counts[kind]} {kind} error{'s' * (counts[kind] > 1)}" for kind in ("major", "minor") if counts[kind]]
    summary = f"{' and '.join(found)} marked" if found else ""
    if not found and reading(assessment) != BANDS[0][1]:
        summary = "No single word stands out as wrong"
    score, change = round(assessment.score), ""
    if previous_score is not None:
        points = score - round(previous_score)
        words = f"{'▲ Up' if points > 0 else '▼ Down'} {abs(points)} from {round(previous_score)}"
        change = element("p", words if points else "No change", class_="qe-change")
    return element(
        "header",
        element("p", element("b", str(score)) + " / 100", class_="qe-score")
        + element("div", element("h2", reading(assessment)) + (summary and element("p", summary, class_="qe-quiet")))
        + change,
        role="status",
    ) + element("div", element("span", style=f"width: {assessment.score:.1f}%"), class_="qe-meter", aria_hidden="true")


def _reasons(assessment: Assessment) -> str:
    """Every error, and then the rules that fired without marking one."""
    shown = {error.check for error in assessment.errors}
    errors = (
        reason_item(error_title(error.severity, error.category), error.reason, error.severity == "major")
        for error in assessment.errors
    )
    notes = (reason_item("Note", check.message, False) for check in assessment.checks if check not in shown)
    return reason_list([*errors, *notes])


def _title(assessment: Assessment, error: MarkedError) -> tuple[str, str]:
    """What kind of error it is, and the words that it is about."""
    place = next((place for place in error.marked if not place.is_omission), error.source)
    words = getattr(assessment.pair, place.side).raw[place.start : place.end] if place else ""
    return error_title(error.severity, error.category), words


def _marked_text(assessment: Assessment, side: Side) -> str:
    before, after = dict[int, str](), defaultdict[int, str](str)
    for span in assessment.spans:
        if span.side != side:
            continue
        error, first = assessment.errors[span.error], span.places[0]
        other = error.source if side == "translation" else error.translation
        tied = [word_id("gap" if other.is_omission else other.side, place) for place in other.places] if other else []
        mark = element(
            "span",
            class_=f"qe-mark qe-{span.severity}" + " qe-caret" * span.is_omission,
            role="button",
            tabindex=0,
            aria_expanded="false",
            aria_controls=f"qe-evidence-{span.error}",
            aria_label=": ".join(filter(None, _title(assessment, error))),
            data_word=word_id("gap", first) if span.is_omission else None,
            data_links=" ".join(tied),
        )
        if span.is_omission:
            after[first] += mark
        else:
            before[first] = mark.removesuffix("</span>")
            after[span.places.stop] = "</span>" + after[span.places.stop]
    return running_text(assessment, side, before=before, after=after)


def _evidence(assessment: Assessment, number: int, error: MarkedError) -> str:
    def probability(estimate: Estimate) -> float:
        return max(float(estimate.errors[level_of(place)][place.places].max()) for place in error.marked)

    lines = []
    if error.source and error.translation and not error.translation.is_omission:
        source = assessment.pair.source.raw[error.source.start : error.source.end]
        lines.append(f"In the source: {element('bdi', escape(source))}")
    if error.check:
        lines.append(f"Rule: {escape(error.check.message)}")
    values = {"ensemble": error.confidence} | {name: probability(each) for name, each in assessment.components.items()}
    bars = "".join(
        element("dt", escape(name))
        + element("dd", element("span", style=f"width: {value:.0%}; background: {heat(1)}"), aria_hidden="true")
        + element("dd", f"{value:.0%}")
        for name, value in values.items()
    )
    kind, words = _title(assessment, error)
    return element(
        "div",
        element("h4", f"{kind}: {element('bdi', escape(words))}" if words else kind)
        + "".join(element("p", line) for line in lines)
        + element("p", "Chance of an error here", class_="qe-quiet")
        + element("dl", bars),
        class_="qe-evidence",
        id=f"qe-evidence-{number}",
        hidden="",
    )


def _footnotes(assessment: Assessment) -> str:
    notes = []
    if assessment.errors:
        keys = [element("span", kind, class_=f"qe-key qe-{kind}") for kind in ("major", "minor")]
        keys += [element("span", class_="qe-key qe-caret qe-major") + "left out", "Select a mark to see the evidence."]
        notes.append(element("p", "".join(element("span", key) for key in keys), class_="qe-keys"))
    if not assessment.measured and assessment.pair.translation.words:
        source, target = map(language_name, (assessment.source_language, assessment.target_language))
        notes.append(element("p", escape(f"Accuracy has not been measured from {source} to {target}.")))
    return element("footer", "".join(notes), class_="qe-quiet") if notes else ""
