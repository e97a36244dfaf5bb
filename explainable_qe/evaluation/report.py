"""Evaluation results as a Markdown page, with the published figures under ours."""

from collections.abc import Sequence
from typing import Any

from explainable_qe.evaluation.figures import ENSEMBLE
from explainable_qe.evaluation.summary import headlines, read_toml, with_means

_WORDS = {"mlqe-pe": "MLQE-PE", "mqm": "MQM", "bio-mqm": "Bio-MQM"}


def format_report(
    evaluation: dict[str, Any], split: str, command: str, plot: str | None = None, chart: str | None = None
) -> str:
    """report.toml has the prose, and says which tables each corpus gets. `plot` and `chart` name the two pictures."""
    layout, published = read_toml("report.toml"), read_toml("published.toml")[split]
    summary = [
        [title, _number(ours), _number(useless), "; ".join(f"{name} {_number(value)}" for name, value in peers.items())]
        for title, ours, useless, peers in headlines(evaluation, split)
    ]
    lines = [layout["opening"].strip()]
    lines += ["", *_table(["Measure", "Ours", "A useless model", "Published"], summary)] * bool(summary)
    lines += ["", f"![Our figures beside the published ones]({chart})"] * bool(chart)
    lines += ["", layout["method"].format(split=split, signature=evaluation["signature"], command=command).strip()]
    for corpus, by_part in evaluation["results"].items():
        section = layout["corpora"][corpus]
        lines += ["", f"## {section['title']}", "", f"{evaluation['rows'][corpus]:,} rows. {section['text'].strip()}"]
        for metric in section["metrics"]:
            every_system = metric in section.get("by_component", ())
            if rows := _rows(by_part, metric, every_system, published.get(corpus, {})):
                lines += ["", *_table([layout["metrics"][metric], *by_part], rows)]
        lines += _faithfulness(by_part, layout["faithfulness"])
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
        if metric in figures:
            theirs = with_means(figures[metric], list(by_part))
            gaps = {part: each[ENSEMBLE][metric] - theirs[part] for part, each in by_part.items() if part in theirs}
            rows.append([f"*{system}*", *(_number(theirs.get(part)) for part in by_part)])
            rows.append(["*ours, less that*", *(_number(gaps.get(part), "+") for part in by_part)])
    return rows


def _faithfulness(by_part: dict[str, Any], section: dict[str, Any]) -> list[str]:
    rows = [[title, *row[1:]] for metric, title in section["rows"].items() for row in _rows(by_part, metric, False, {})]
    return ["", section["text"].strip(), "", *_table(["LIME's faithfulness", *by_part], rows)] if rows else []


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
