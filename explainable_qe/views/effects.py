"""A scorer's LIME effects as HTML for a notebook, which has none of our style sheets."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from explainable_qe.records import Offsets
from explainable_qe.views.text import direction, element, heat

_TEXT = "margin: 0.3em 0; font-size: 1.2em; line-height: 1.7; white-space: pre-wrap; text-align: start"
_NOTE = "margin: 0.3em 0; opacity: 0.75"


class SideEffects(NamedTuple):
    text: str
    words: Sequence[Offsets]
    effects: Sequence[float]
    replacements: Sequence[str]


def effects_html(score: float, source: SideEffects, translation: SideEffects) -> str:
    """Both sides on one scale, on which the largest effect in either direction is the strongest shade."""
    effects = [*source.effects, *translation.effects]
    largest = max(map(abs, effects)) or 1.0
    key = (
        f"A word is shaded if replacing it raises the score, here by up to {max(effects):.3g}."
        if max(effects) > 0
        else "No replacement of a word raises it."
    )
    note = element("p", f"The score is {score:.4g}. {key} Point at a word for its effect.", style=_NOTE)
    return element("div", _side_html(source, largest) + _side_html(translation, largest) + note)


def _side_html(side: SideEffects, largest: float) -> str:
    parts, done = [], 0
    for (start, end), effect, new in zip(side.words, side.effects, side.replacements, strict=True):
        title = f"{effect:+.3g} " + (f"with “{new}”" if new else "without it")
        style = f"background: {heat(max(effect, 0) / largest)}; border-radius: 3px"
        parts += [
            escape(side.text[done:start]),
            element("span", escape(side.text[start:end]), style=style, title=title),
        ]
        done = end
    # Notebooks would set the text between two dollar signs as mathematics.
    content = "".join(parts) + escape(side.text[done:])
    return element("p", content, style=_TEXT, dir=direction(side.text), class_="tex2jax_ignore mathjax_ignore")
