"""Evaluation results as Markdown tables, with the published figures under ours."""

import tomllib
from pathlib import Path

from explainable_qe.training.evaluation import Results


def _ranking(level: str, title: str) -> tuple[str, list[str]]:
    return f"{title}: AUC / average precision / recall at top K", [f"{level} auc", f"{level} ap", f"{level} recall"]


def _tagging(level: str, title: str) -> tuple[str, list[str]]:
    return f"{title}: MCC / F1-OK / F1-BAD", [f"{level} mcc", f"{level} f1_ok", f"{level} f1_bad"]


_SENTENCES = "Sentences: Pearson / Spearman", ["pearson", "spearman"]
_TAGS = [
    ("Words and gaps pooled: MCC", ["pooled mcc"]),
    _tagging("words", "Words"),
    _tagging("gaps", "Gaps"),
    _tagging("source", "Source words"),
    _SENTENCES,
]
_SOUND = "Share of words unmarked / share of sentences with no major span / mean score out of 1"
_TABLES = {
    "eval4nlp": ("Eval4NLP 2021", [_ranking("words", "Translation"), _ranking("source", "Source"), _SENTENCES]),
    "mlqe-pe": ("MLQE-PE", _TAGS),
    "unseen": ("Unseen languages (MLQE-PE zero-shot)", _TAGS),
    "mqm": ("Strong modern systems (WMT 2023 MQM)", [_ranking("words", "Translation"), _SENTENCES]),
    "ntrex": ("Human translations (NTREX)", [(_SOUND, ["unmarked", "no major", "score"])]),
}


def format_report(results: Results, split: str, signature: str) -> str:
    published = tomllib.loads((Path(__file__).parent / "published.toml").read_text(encoding="utf-8"))[split]
    lines = [f"Split: {split}. Signature: `{signature}`"]
    for corpus, by_pair in results.items():
        systems = {system: {pair: by_pair[pair][system] for pair in by_pair} for system in next(iter(by_pair.values()))}
        for system, metrics in published.get(corpus, {}).items():
            systems[f"*{system}*"] = {
                pair: {metric: values[pair] for metric, values in metrics.items() if pair in values} for pair in by_pair
            }
        heading, tables = _TABLES[corpus]
        lines += ["", f"## {heading}"]
        for title, metrics in tables:
            rows = [
                [system, *(_cell(figures[pair], metrics) for pair in by_pair)]
                for system, figures in systems.items()
                if any(metric in each for each in figures.values() for metric in metrics)
            ]
            lines += ["", title, "", *_table(["", *by_pair], rows)]
    return "\n".join(lines)


def _cell(figures: dict[str, float], metrics: list[str]) -> str:
    return " / ".join(f"{figures[metric]:.3f}".replace("0.", ".") for metric in metrics if metric in figures)


def _table(header: list[str], rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * width for width in widths]
    return [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in (header, rule, *rows)]
