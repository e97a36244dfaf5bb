"""Inspect: one pair, its verdict, and what each component sees."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any

import gradio as gr

from explainable_qe.records import Assessment, Segment
from explainable_qe.text.languages import known_languages
from explainable_qe.utils.errors import QEError
from explainable_qe.views.components import components_html
from explainable_qe.views.fix import fix_html
from explainable_qe.views.matrix import matrix_figure
from explainable_qe.views.text import element
from explainable_qe.views.verdict import verdict_html
from explainable_qe.web.backend import Backend
from explainable_qe.web.examples import EXAMPLES

_DETECT = ""
_SECONDS_BETWEEN_FRAMES = 0.4
_MATRIX_HEADING = (
    '<section class="qe"><h2>Word by word</h2><p class="qe-quiet">Wide cells are words and narrow ones are gaps. '
    "Point at a cell for its exact value; drag to move along a long text.</p></section>"
)


@dataclass
class Visit:
    """One browser tab's state. LIME runs only while its assessment is still the one shown."""

    shown: Assessment | None = None


def build_inspect(backend: Backend) -> None:
    languages = [("Detect the language", _DETECT), *sorted((name, code) for code, name in known_languages().items())]
    boxes, choices = [], []
    with gr.Row(elem_id="qe-inputs"):
        for label, placeholder in (("Source", "The original text"), ("Translation", "Its translation")):
            with gr.Column(min_width=280):
                name = label.lower()
                boxes.append(
                    gr.Textbox(label=label, placeholder=placeholder, lines=2, max_lines=10, elem_id=f"qe-{name}")
                )
                choices.append(
                    gr.Dropdown(
                        languages,
                        value=_DETECT,
                        label=f"{label} language",
                        container=False,
                        elem_id=f"qe-{name}-language",
                    )
                )
    with gr.Row(elem_id="qe-actions"):
        button = gr.Button("Check the translation", variant="primary", scale=0, elem_id="qe-check")
        gr.HTML('<p class="qe qe-quiet"><kbd>Ctrl</kbd> + <kbd>Enter</kbd></p>', elem_id="qe-shortcut")
        gr.HTML('<p class="qe qe-quiet">Or try:</p>', elem_id="qe-try")
        examples = [gr.Button(name, size="sm", elem_classes="qe-example") for name in EXAMPLES]

    verdict = gr.HTML(apply_default_css=False, elem_id="qe-verdict")
    with gr.Column(visible=False, elem_id="qe-details") as details:
        fix = gr.HTML(apply_default_css=False, elem_id="qe-fix")
        components = gr.HTML(apply_default_css=False, elem_id="qe-components")
        gr.HTML(_MATRIX_HEADING, apply_default_css=False)
        matrix = gr.Plot(show_label=False, container=False, elem_id="qe-matrix")

    visit = gr.State(Visit())
    quiet: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}
    starts = [button.click]
    starts += [
        example.click(partial(_example, name), None, [*boxes, *choices], **quiet).then
        for name, example in zip(EXAMPLES, examples, strict=True)
    ]
    for start in starts:
        # Separate queues: a generator holds its slot to the end, and a verdict must not wait for someone's LIME.
        start(
            partial(_judge, backend),
            [visit, *boxes, *choices],
            [verdict, fix, components, matrix, details],
            concurrency_id="verdict",
            concurrency_limit=4,
            trigger_mode="always_last",
            api_visibility="private",
            show_progress="minimal",
            show_progress_on=verdict,
        ).then(
            partial(_explain, backend),
            visit,
            [fix, components, matrix],
            concurrency_id="lime",
            concurrency_limit=4,
            trigger_mode="multiple",
            **quiet,
        )


def _example(name: str) -> tuple[str, ...]:
    return (*EXAMPLES[name], _DETECT, _DETECT)


def _refusal(error: QEError) -> str:
    return element("p", escape(str(error)), class_="qe qe-refusal", role="alert")


def _judge(
    backend: Backend, visit: Visit, source: str, translation: str, source_language: str, target_language: str
) -> tuple[Any, ...]:
    previous, visit.shown = visit.shown, None
    try:
        assessment = backend.assess(Segment(source, translation, "1", source_language, target_language))
    except QEError as error:
        return _refusal(error), "", "", None, gr.Column(visible=False)
    visit.shown = assessment
    edited = previous and previous.pair.source.raw == source and previous.pair.translation.raw != translation
    return (
        verdict_html(assessment, previous.score if previous and edited else None),
        "",
        components_html(assessment, lime_done=0.0 if backend.explains else None),
        matrix_figure(assessment),
        gr.Column(visible=True),
    )


def _explain(backend: Backend, visit: Visit) -> Iterator[tuple[Any, Any, Any]]:
    assessment, drawn, unchanged = visit.shown, time.monotonic(), (gr.skip(), gr.skip(), gr.skip())
    if assessment is None:
        yield unchanged
        return
    latest, fix = assessment, gr.skip()
    try:
        for latest, done in backend.details(assessment, backend.explains, backend.fixes):
            if visit.shown is not assessment:
                yield unchanged
                return
            if not done:
                yield fix_html(latest), gr.skip(), gr.skip()
            elif done < 1 and time.monotonic() - drawn > _SECONDS_BETWEEN_FRAMES:
                yield gr.skip(), components_html(latest, done), gr.skip()
                drawn = time.monotonic()
    except QEError as error:
        fix = _refusal(error)
    yield fix, components_html(latest), matrix_figure(latest)
