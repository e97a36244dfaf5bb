"""The components side by side, as heatmaps on one colour scale."""

from html import escape

from explainable_qe.records import Assessment, Bools, Floats
from explainable_qe.views.text import element, heat, running_text, word_id

_REGRESSOR = (
    "Scores the sentence, and never saw a word label. {} Gaps are derived from source words with no counterpart."
)
_METHODS = {
    "attention": _REGRESSOR.format("Words are shaded by the attention that they draw."),
    "lime": _REGRESSOR.format("LIME shades a word by how much replacing it raises this score: 50% is 10 points."),
    "divergent": "Compares the meaning of the two sides. It learned from synthetic errors, with no human label.",
    "levenshtein": "Predicts what a post-editor would delete and insert. It learned from post-edits and error spans.",
}


def components_html(assessment: Assessment, lime_done: float | None = None) -> str:
    """`lime_done` is the share of LIME's samples so far, while it is still running."""
    ramp = element("span", class_="qe-ramp", style=f"background: linear-gradient(to right, {heat(0)}, {heat(1)})")
    keys = (
        f"Chance of an error: 0% {ramp} 100%",
        element("span", "word", class_="qe-bad") + " tagged BAD",
        element("span", class_="qe-gap qe-bad", style=f"background: {heat(0.8)}") + " gap tagged BAD",
    )
    return element(
        "section",
        element("h2", "What each component sees")
        + element("p", "".join(element("span", key) for key in keys), class_="qe-keys qe-quiet")
        + element(
            "div", "".join(_panel(assessment, name, lime_done) for name in assessment.components), class_="qe-panels"
        ),
        class_="qe qe-components",
    )


def _panel(assessment: Assessment, name: str, lime_done: float | None) -> str:
    estimate, tags = assessment.components[name], assessment.component_tags[name]
    gaps = {
        gap: element(
            "span", **style | {"class_": "qe-gap qe-bad" if tags.gaps[gap] else "qe-gap"}, data_word=word_id("gap", gap)
        )
        for gap, style in _styles(estimate.errors.gaps, tags.gaps, "Gap: ").items()
    }
    status = ""
    if estimate.explainer:
        status = "LIME" if estimate.explainer == "lime" else "one pass"
        if lime_done is not None:
            status = f"LIME {lime_done:.0%}"
    return element(
        "article",
        element(
            "header",
            element("h3", escape(name))
            + (element("span", status, class_="qe-status", data_running=lime_done) if status else "")
            + element("p", element("b", str(round(estimate.score))) + " / 100", class_="qe-score"),
        )
        + running_text(assessment, "translation", _styles(estimate.errors.words, tags.words), after=gaps)
        + running_text(assessment, "source", _styles(estimate.errors.source, tags.source))
        + element("p", _METHODS.get(estimate.explainer or name, ""), class_="qe-quiet qe-method"),
        data_component=name,
    )


def _styles(values: Floats, tags: Bools, prefix: str = "") -> dict[int, dict[str, object]]:
    return {
        index: {
            "class_": "qe-bad" if bad else None,
            "style": f"background: {heat(value)}",
            "title": f"{prefix}{value:.0%}, {'BAD' if bad else 'OK'}",
        }
        for index, (value, bad) in enumerate(zip(values.tolist(), tags.tolist(), strict=True))
    }
