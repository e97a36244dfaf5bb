"""The Plotly matrix: the ensemble and the components, lined up over the translation's words and gaps."""

from html import escape
from typing import Any

import numpy as np

from explainable_qe.records import Assessment
from explainable_qe.views.text import direction, heat

_GAP_WIDTH = 0.28
_LONGEST_LABEL = 16


def matrix_figure(assessment: Assessment) -> dict[str, Any]:
    """A figure as Plotly's JSON. Its x axis counts words, and the page narrows it to as many as fit."""
    translation = assessment.pair.translation
    rows = {"ensemble": (assessment.verdict, assessment.tags)}
    rows |= {name: (estimate, assessment.component_tags[name]) for name, estimate in assessment.components.items()}

    def interleave(gaps: list[Any], words: list[Any]) -> list[Any]:
        return [*(cell for both in zip(gaps, words, strict=False) for cell in both), gaps[-1]]

    # Plotly reads its labels as a kind of HTML.
    words = [escape(token, quote=False) for token in translation.tokens]
    places = interleave(["the gap at the start", *(f"the gap after {word}" for word in words)], words)
    edges = interleave([*range(len(words) + 1)], [index + _GAP_WIDTH for index in range(len(words))])
    extent = [0, len(words) + _GAP_WIDTH]
    labels = [
        token if len(token) <= _LONGEST_LABEL else f"{token[: _LONGEST_LABEL - 1]}…" for token in translation.tokens
    ]
    cells = {
        "type": "heatmap",
        "x": [*edges, len(words) + _GAP_WIDTH],
        "y": list(rows),
        "z": [
            interleave(*(np.round(level, 6).tolist() for level in (each.errors.gaps, each.errors.words)))
            for each, _ in rows.values()
        ],
        "text": [
            [
                f"{place}: {'BAD' if bad else 'OK'}"
                for place, bad in zip(places, interleave(list(tags.gaps), list(tags.words)), strict=True)
            ]
            for _, tags in rows.values()
        ],
        "hovertemplate": "%{text}<br>%{y} %{z:.3f}<extra></extra>",
        "colorscale": [[0, heat(0.03)], [1, heat(1)]],
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "showscale": False,
    }
    return {
        "data": [cells],
        "layout": {
            "height": 250,
            "margin": {"l": 90, "r": 0, "t": 4, "b": 0},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "font": {"family": "system-ui, sans-serif", "size": 13},
            "dragmode": False,
            "xaxis": {
                "tickvals": [index + (1 + _GAP_WIDTH) / 2 for index in range(len(words))],
                "ticktext": [escape(label, quote=False) for label in labels],
                "range": extent[::-1] if direction(translation.raw) == "rtl" else extent,
                "fixedrange": True,
                "automargin": True,
                "showgrid": False,
                "zeroline": False,
                "ticks": "",
            },
            "yaxis": {
                "autorange": "reversed",
                "fixedrange": True,
                "automargin": True,
                "showgrid": False,
                "ticks": "",
                "ticksuffix": " ",
            },
        },
    }
