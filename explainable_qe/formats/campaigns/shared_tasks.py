"""The layouts that WMT and Eval4NLP take: MQM ratings, word-level tags and explanations."""

import shutil
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

import regex

from explainable_qe.annotation.marks import Mark
from explainable_qe.formats.document import Export, Result
from explainable_qe.formats.registry import Format, register
from explainable_qe.formats.tables.delimited import as_text
from explainable_qe.formats.tables.table import SCORE
from explainable_qe.records import OMISSION
from explainable_qe.utils.errors import QEError

_METHOD = "explainable-qe"
_MQM_COLUMNS = ("system", "doc", "doc_id", "seg_id", "rater", "source", "target", "category", "severity", "comment")
_BREAKS = regex.compile(r"[\t\r\n]")


def _line(cells: Sequence[object]) -> bytes:
    return ("\t".join(_BREAKS.sub(" ", str(cell)) for cell in cells) + "\n").encode(errors="backslashreplace")


def write_mqm(export: Export, out: BinaryIO) -> None:
    """A row for each error. The rater is "reviewer" for a person's decision, and otherwise this program."""
    out.write(_line([*_MQM_COLUMNS, SCORE]))
    document = Path(export.documents[0].name).name
    for result in export.results:
        if result.failed:
            continue
        start = Path(result.row.system).name or document, document, 1, result.record["id"]
        rows = [_mqm_row(result, mark) for mark in result.marks]
        rater = "reviewer" if result.review and result.review.done else _METHOD
        for row in rows or [(rater, *result.texts, "No-error", "No-error", "")]:
            out.write(_line([as_text(str(cell)) for cell in (*start, *row, result.record["score"])]))


def _mqm_row(result: Result, mark: Mark) -> tuple[str, ...]:
    texts, in_source = list(result.texts), mark.is_omission and mark.source is not None
    start, end = (mark.source if in_source else mark.translation) or (0, 0)
    text = texts[not in_source]
    texts[not in_source] = f"{text[:start]}<v>{text[start:end]}</v>{text[end:]}"
    category = mark.category or (OMISSION if mark.is_omission else "Other")
    comment = "marked by the machine" if mark.state == "accepted" else ""
    return _METHOD if mark.state == "open" else "reviewer", *texts, category, mark.severity.capitalize(), comment


def write_wmt(export: Export, out: BinaryIO) -> None:
    def lines(number: int, record: dict[str, Any]) -> list[bytes]:
        languages, files = f"{record['source_language']}-{record['target_language']}", []
        for kind, tags, tokens in (
            ("mt", record["word_tags"], [record["translation"][start:end] for start, end in record["words"]]),
            ("source", record["source_tags"], [record["source"][start:end] for start, end in record["source_words"]]),
            ("gap", record["gap_tags"], ["gap"] * len(record["gap_tags"])),
        ):
            places = enumerate(zip(tokens, tags, strict=True))
            files.append(b"".join(_line([languages, _METHOD, kind, number, place, *both]) for place, both in places))
        return files

    header = f"{4 * export.parameters}\n{export.parameters}\n".encode()  # bytes in fp32, and their number
    _write_archive(export, out, {f"predictions_{name}.txt": header for name in ("mt", "src", "gaps")}, lines)


def write_eval4nlp(export: Export, out: BinaryIO) -> None:
    def lines(number: int, record: dict[str, Any]) -> list[bytes]:
        track = "constrained" if "preset:umd2021" in record["signature"] else "unconstrained"  # by word labels
        metadata = b"" if number else f"{_METHOD}\n{track}\n{record['signature']}\n".encode()
        values = [record["score"]], record["word_errors"], record["source_errors"]
        return [metadata, *(_line([" ".join(map(str, each))]) for each in values)]

    names = ("metadata.txt", "sentence.submission", "target.submission", "source.submission")
    _write_archive(export, out, dict.fromkeys(names, b""), lines)


def _write_archive(
    export: Export, out: BinaryIO, starts: dict[str, bytes], lines: Callable[[int, dict[str, Any]], list[bytes]]
) -> None:
    with ExitStack() as stack:
        files = [stack.enter_context(tempfile.TemporaryFile()) for _ in starts]
        for number, result in enumerate(export.results):
            if result.failed:
                raise QEError(f"Line {result.record['line']}: {result.record['error']} A submission needs every row.")
            for file, content in zip(files, lines(number, result.record), strict=True):
                file.write(content)
        archive = stack.enter_context(zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED))
        for file, (name, start) in zip(files, starts.items(), strict=True):
            file.seek(0)
            with archive.open(name, "w") as member:
                member.write(start)
                shutil.copyfileobj(file, member)


register(
    Format(
        name="mqm",
        title="MQM TSV",
        suffixes=(".mqm.tsv",),
        description="A row for each error, as in the MQM ratings of WMT.",
        write=write_mqm,
    )
)
register(
    Format(
        name="wmt",
        title="WMT 2021 word level",
        suffixes=(".wmt.zip",),
        description="The three `predictions_*.txt` files, in an archive or a folder. Use `--pretokenized`.",
        write=write_wmt,
        binary=True,
        one_system=True,
        needs_every_row=True,
    )
)
register(
    Format(
        name="eval4nlp",
        title="Eval4NLP submission",
        suffixes=(".zip",),
        description="The archive that Eval4NLP 2021 took. Use `--pretokenized`.",
        write=write_eval4nlp,
        binary=True,
        one_system=True,
        needs_every_row=True,
    )
)
