"""The headline figures of an evaluation, beside the published ones, and a chart of them."""

import tomllib
from html import escape
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from explainable_qe.evaluation.evaluate import MEAN
from explainable_qe.evaluation.figures import ENSEMBLE

_BAR, _LEFT, _SCALE = 18, 210, 420  # pixels


class Headline(NamedTuple):
    title: str
    ours: float
    useless: float | None  # what a model that knows nothing would score
    peers: dict[str, float]


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / name).read_text(encoding="utf-8"))


def with_means(figures: dict[str, float], parts: list[str]) -> dict[str, float]:
    """A peer's figures by part, and each mean over `parts` that it has all the figures for."""
    parts = [part for part in parts if not part.startswith(MEAN)]
    means = {MEAN: parts, f"{MEAN} of six": [part for part in parts if part != "si-en"]}
    return figures | {
        name: fmean(map(figures.__getitem__, each)) for name, each in means.items() if figures.keys() >= {*each}
    }


def headlines(evaluation: dict[str, Any], split: str) -> list[Headline]:
    """Those of report.toml's summary that were measured."""
    found, published = [], read_toml("published.toml")[split]
    for row in read_toml("report.toml")["summary"]:
        by_part, metric = evaluation["results"].get(row["corpus"], {}), row["metric"]
        part = row.get("part") or list(by_part or [MEAN])[-1]
        if metric in by_part.get(part, {}).get(ENSEMBLE, {}):
            theirs = {
                system: with_means(figures.get(metric, {}), list(by_part))
                for system, figures in published.get(row["corpus"], {}).items()
            }
            peers = {system: figures[part] for system, figures in theirs.items() if part in figures}
            found.append(Headline(row["title"], by_part[part][ENSEMBLE][metric], row.get("useless"), peers))
    return found


def peers_svg(rows: list[Headline]) -> str:
    """A group of bars, from 0, for each figure that others have published too."""
    parts, y = [], 0
    for row in (row for row in rows if row.peers):
        y += 2 * _BAR
        parts.append(f'<text x="8" y="{y - 6}" font-weight="bold">{escape(row.title)}</text>')
        for system, value in sorted(({"explainable-qe": row.ours} | row.peers).items(), key=lambda each: -each[1]):
            width, colour = max(round(_SCALE * value), 0), "#a8a29e" if system in row.peers else "#1d5fd1"
            parts += [
                f'<text x="{_LEFT - 6}" y="{y + 12}" text-anchor="end">{escape(system)}</text>',
                f'<rect x="{_LEFT}" y="{y}" width="{width}" height="{_BAR - 3}" fill="{colour}"/>',
                f'<text x="{_LEFT + width + 6}" y="{y + 12}">{value:.3f}</text>',
            ]
            y += _BAR
    size = f'viewBox="0 0 {_LEFT + _SCALE} {y + 8}" width="{_LEFT + _SCALE}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} style="font: 12px Arial"><title>Ours and others</title>'
    return "\n".join([head, '<rect width="100%" height="100%" fill="#fff"/>', *parts, "</svg>\n"])
