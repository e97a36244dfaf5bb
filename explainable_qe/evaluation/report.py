"""Evaluation results as a Markdown page, with the published figures under ours."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from explainable_qe.evaluation.evaluate import MEAN
from explainable_qe.evaluation.figures import ENSEMBLE

_HERE = Path(__file__).parent
_WORDS = {"mlqe-pe": "MLQE-PE", "mqm": "MQM", "unseen": "Unseen languages"}


def format_report(evaluation: dict[str, Any], split: str, command: str, plot: str | None = None) -> str:
    """report.toml has the prose, and says which tables each corpus gets."""
    layout = tomllib.loads((_HERE / "report.toml").read_text(encoding="utf-8"))
    published = tomllib.loads((_HERE / "published.toml").read_text(encoding="utf-8"))[split]
    lines = [layout["introduction"].format(split=split, signature=evaluation["signature"], command=command).strip()]
    for corpus, by_part in evaluation["results"].items():
        section = layout["corpora"][corpus]
        lines += ["", f"## {section['title']}", "", f"{evaluation['rows'][corpus]:,} rows. {section['text'].strip()}"]
        for metric in section["metrics"]:
            every_system = metric in section.get("by_component", ())
            if rows := _rows(by_part, metric, every_system, published.get(corpus, {})):
                lines += ["", *_table([layout["metrics"][metric], *by_part], rows)]
    if meanings := evaluation["calibration"]:
        lines += ["", "## What the numbers mean", "", layout["calibration"].strip()]
        lines += ["", f"![Our chance that a word is wrong, against the share that were]({plot})"] * bool(plot)
        lines += _meanings(meanings)
    return "\n".join(lines) + "\n"


def curves(evaluation: dict[str, Any]) -> dict[str, list[tuple[float, float]]]:
    return {_WORDS[corpus]: each["reliability"] for corpus, each in evaluation["calibration"].items()}


def _number(value: float | None, sign: str = "") -> str:
    return "" if value is None else f"{value:{sign}.3f}".replace("0.", ".")


def _rows(by_part: dict[str, Any], metric: str, every_system: bool, published: dict[str, Any]) -> list[list[str]]:
    def cell(figures: dict[str, float]) -> str:
        if metric not in figures:
            return ""
        return f"{_number(figures[metric])} ±{_number((figures[f'{metric} high'] - figures[f'{metric} low']) / 2)}"

    systems = list(next(iter(by_part.values()))) if every_system else [ENSEMBLE]
    rows = [[system, *(cell(each[system]) for each in by_part.values())] for system in systems]
    if not any(rows[0][1:]):
        return []
    for system, figures in published.items():
        if theirs := dict(figures.get(metric, {})):
            parts = [part for part in by_part if not part.startswith(MEAN)]
            for name, members in ((MEAN, parts), (f"{MEAN} of six", [part for part in parts if part != "si-en"])):
                if theirs.keys() >= set(members):
                    theirs[name] = fmean(theirs[part] for part in members)
            gaps = {part: each[ENSEMBLE][metric] - theirs[part] for part, each in by_part.items() if part in theirs}
            rows.append([f"*{system}*", *(_number(theirs.get(part)) for part in by_part)])
            rows.append(["*ours, less that*", *(_number(gaps.get(part), "+") for part in by_part)])
    return rows


def _meanings(meanings: dict[str, Any]) -> list[str]:
    def percent(value: float | None) -> str:
        return "" if value is None else f"{value:.0%}"

    def plain(value: float | None, digits: int) -> str:
        return "" if value is None else f"{value:.{digits}f}"

    lines = []
    if edited := meanings.get("mlqe-pe"):
        rows = [
            [band, percent(each["share"]), plain(each["quality"], 0), percent(each["hter"])]
            for band, each in edited["bands"].items()
        ]
        lines += ["", *_table(["Score, MLQE-PE", "Of segments", "Mean human score", "Words edited (HTER)"], rows)]
    if rated := meanings.get("mqm"):
        rows = [[band, percent(each["share"]), plain(each["majors"], 1)] for band, each in rated["bands"].items()]
        lines += ["", *_table(["Score, MQM", "Of segments", "Major errors that a rater found in one"], rows)]
    for corpus, verb in (("mlqe-pe", "Changed by the post-editor"), ("mqm", "Marked by a rater")):
        if corpus in meanings:
            columns = ["share", "wrong"] + ["major"] * (corpus == "mqm")
            rows = [
                [kind, *(percent(each[name]) for name in columns)]
                for kind, each in meanings[corpus]["severities"].items()
            ]
            header = [f"Words shown as, {_WORDS[corpus]}", "Of words", verb, "As major"]
            lines += ["", *_table(header[: len(columns) + 1], rows)]
    return lines


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    return [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
