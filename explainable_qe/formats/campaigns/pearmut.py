"""A campaign for Pearmut, in which a team of annotators starts from our marks."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, BinaryIO

import regex

from explainable_qe.annotation.marks import CATEGORIES, Mark
from explainable_qe.formats.document import Export, Result
from explainable_qe.formats.jsonl import encode
from explainable_qe.formats.registry import Format, register
from explainable_qe.records import OMISSION, OTHER

_SEGMENTS_ON_A_PAGE = 5
_MEDIA = regex.compile(r"<(audio|video|img|iframe) ")  # Pearmut runs a text that starts so as HTML


def write_pearmut(export: Export, out: BinaryIO) -> None:
    """Systems' translations of one segment are shown side by side. A row that could not be scored has no marks."""
    items, repeats, categories = dict[Any, dict[str, Any]](), Counter[Any](), dict.fromkeys(CATEGORIES)
    models = _model_names(export)
    for result in export.results:
        (source, translation), model = result.texts, models[export.document_of(result).name]
        if not (source or translation):
            continue
        key = result.record["id"], source
        repeats[model, key] += 1
        new = {"item_id": key[0], "src": _shown(source), "tgt": {}, "error_spans": {}, "qe_score": {}}
        item = items.setdefault((key, repeats[model, key]), new)
        item["tgt"][model], item["qe_score"][model] = _shown(translation), result.record.get("score")
        item["error_spans"][model] = spans = _spans(result)
        categories |= dict.fromkeys(span["category"] for span in spans)
    alike = defaultdict(list)  # the segments of a page must have the same systems
    for item in items.values():
        alike[tuple(item["tgt"])].append(item)
    pages = [
        each[start : start + _SEGMENTS_ON_A_PAGE]
        for each in alike.values()
        for start in range(0, len(each), _SEGMENTS_ON_A_PAGE)
    ]
    info = {
        "assignment": "single-stream",
        "users": 5,
        "protocol": "MQM",
        "mqm_categories": _taxonomy(list(categories)),
        "mqm_severities": ["Minor", "Major", "Critical"],
    }
    out.write(b'{\n"campaign_id": ' + encode(_safe(export.documents[0].path.stem)) + b',\n"info": ' + encode(info))
    out.write(b',\n"data": [\n' + b",\n".join(map(encode, pages)) + b"\n]\n}\n")


def _safe(name: str) -> str:
    """Pearmut puts names into HTML and into files' names as they are, and refuses a system that is only digits."""
    name = regex.sub(r"[^\w .()+-]", "_", name).strip(" .")
    return f"_{name}" if name.isdigit() or not name else name


def _model_names(export: Export) -> dict[str, str]:
    names = [_safe(Path(document.name).name) for document in export.documents]
    return {
        document.name: name + f" ({number})" * (names.count(name) > 1)
        for number, (document, name) in enumerate(zip(export.documents, names, strict=True), 1)
    }


def _shown(text: str) -> str:
    """With a word joiner, which is invisible, where Pearmut would not treat it as text."""
    return "\u2060" * bool(_MEDIA.match(text)) + text


def _spans(result: Result) -> list[dict[str, Any]]:
    """Pearmut's spans may not overlap, so the more severe one stays. Its "[missing]" holds one omission."""
    spans: list[dict[str, Any]] = []
    for mark in sorted(result.marks, key=lambda mark: ("critical", "major", "minor").index(mark.severity)):
        start, end = _range(mark, result.texts[1])
        if all(end < each["start_i"] or start > each["end_i"] for each in spans):
            category = regex.sub(r'[<>"]', "_", mark.category) or (OMISSION if mark.is_omission else OTHER)
            spans.append({"start_i": start, "end_i": end, "severity": mark.severity, "category": category})
    return sorted(spans, key=lambda span: span["start_i"])


def _range(mark: Mark, translation: str) -> tuple[int, int]:
    """The first and the last character, in UTF-16 units. "[missing]" is the one after the text."""

    def units(end: int) -> int:
        return (
            len(_shown(translation)[: end + bool(_MEDIA.match(translation))].encode("utf-16-le", "surrogatepass")) // 2
        )

    if mark.is_omission or not mark.translation:
        return units(len(translation)), units(len(translation))
    return units(mark.translation[0]), units(mark.translation[1]) - 1


def _taxonomy(categories: list[str]) -> dict[str, list[str]]:
    taxonomy: dict[str, list[str]] = {}
    for category in categories:
        group, _, name = category.partition("/")
        taxonomy.setdefault(group, []).extend([name] * bool(name))
    return taxonomy


register(
    Format(
        name="pearmut",
        title="Pearmut campaign",
        suffixes=(".pearmut.json",),
        description="An MQM campaign for a team of annotators, with the errors already marked.",
        write=write_pearmut,
    )
)
