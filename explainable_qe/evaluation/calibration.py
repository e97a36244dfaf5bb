"""What probabilities, score bands and severities have meant in practice."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from explainable_qe.corpora.examples import Example
from explainable_qe.evaluation.figures import marked_words
from explainable_qe.records import Assessment, Bools, Floats
from explainable_qe.views.verdict import BANDS

Judged = Sequence[tuple[Example, Assessment]]
_BINS, _FEWEST = 10, 30
_COLOURS = ("#1d5fd1", "#b53c00", "#5f5954")


def reliability(rows: Judged) -> list[tuple[float, float]]:
    """For each tenth of the scale that holds enough words: their mean value, and the share that was wrong."""
    values = np.hstack([each.verdict.errors.words for _, each in rows])
    gold = np.hstack([example.errors.words for example, _ in rows])
    bins = [np.minimum(values * _BINS, _BINS - 1).astype(int) == each for each in range(_BINS)]
    return [(float(values[inside].mean()), float(gold[inside].mean())) for inside in bins if inside.sum() >= _FEWEST]


def _mean(values: Sequence[float] | Floats | Bools) -> float | None:
    return float(np.mean(values)) if len(values) >= _FEWEST and not np.isnan(values).any() else None


def bands(rows: Judged) -> dict[str, dict[str, Any]]:
    edges, table = [101, *(least for least, _ in BANDS), 0], {}
    for high, low in pairwise(edges):
        inside = [example for example, each in rows if low <= round(each.score) < high]
        table[f"{low} to {min(high - 1, 100)}"] = {
            "share": len(inside) / len(rows),
            "quality": _mean([each.quality for each in inside]),
            "hter": _mean([each.hter for each in inside]),
            "majors": _mean([each.majors for each in inside]),
        }
    return table


def severities(rows: Judged) -> dict[str, dict[str, Any]]:
    """Of the words shown each way: their share of all words, and the share that anyone changed or marked."""
    shown = {kind: np.hstack([marked_words(each, kind) for _, each in rows]) for kind in ("major", "minor")}
    shown["unmarked"] = ~(shown["major"] | shown["minor"])
    wrong, major = (
        np.hstack([getattr(example, kind).words for example, _ in rows]) > 0 for kind in ("errors", "major")
    )
    return {
        kind: {"share": float(words.mean()), "wrong": _mean(wrong[words]), "major": _mean(major[words])}
        for kind, words in shown.items()
    }


def reliability_svg(curves: dict[str, list[tuple[float, float]]]) -> str:
    def at(x: float, y: float) -> str:
        return f"{50 + 300 * x:.0f},{320 - 300 * y:.0f}"

    def label(x: float, y: float, text: str, extra: str = "") -> str:
        return f'<text transform="translate({at(x, y)}){extra}" text-anchor="middle">{text}</text>'

    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 380 370" width="380" style="font: 12px Arial">',
        '<title>Reliability of word probabilities</title><rect width="380" height="370" fill="#fff"/>',
        f'<path d="M{at(0, 1)} L{at(0, 0)} L{at(1, 0)}" fill="none" stroke="#1c1917"/>',
        f'<path d="M{at(0, 0)} L{at(1, 1)}" stroke="#ccc"/>',
        label(0.5, -0.13, "Our chance that a word is wrong"),
        label(-0.12, 0.5, "Share of those words that were wrong", " rotate(-90)"),
        *(label(tick, -0.06, f"{tick:g}") + label(-0.05, tick - 0.01, f"{tick:g}") for tick in (0, 0.5, 1)),
    ]
    for index, ((name, points), colour) in enumerate(zip(curves.items(), _COLOURS, strict=False)):
        style = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{("none", "7 3", "2 3")[index]}"'
        height = 0.96 - 0.06 * index
        parts.append(f'<polyline points="{" ".join(at(*point) for point in points)}" {style}/>')
        parts.append(f'<path d="M{at(0.04, height)} L{at(0.12, height)}" {style}/>')
        parts.append(f'<text transform="translate({at(0.14, height - 0.013)})">{name}</text>')
    return "\n".join([*parts, "</svg>\n"])
