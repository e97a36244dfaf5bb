"""The submissions that WMT 2021 and Eval4NLP 2021 took: word-level tags, and explanations."""

import shutil
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, BinaryIO

import regex

from explainable_qe.formats.document import Export
from explainable_qe.formats.registry import Format, register
from explainable_qe.utils.errors import QEError

METHOD = "explainable-qe"
_BREAKS = regex.compile(r"[\t\r\n]")


def tsv_line(cells: Sequence[object]) -> bytes:
    """These layouts have no quoting, so tabs and line breaks become spaces."""
    return ("\t".join(_BREAKS.sub(" ", str(cell)) for cell in cells) + "\n").encode(errors="backslashreplace")


def write_wmt(export: Export, out: BinaryIO) -> None:
    def lines(number: int, record: dict[str, Any]) -> list[bytes]:
        languages, files = f"{record['source_language']}-{record['target_language']}", []
        for kind, tags, tokens in (
            ("mt", record["word_tags"], [record["translation"][start:end] for start, end in record["words"]]),
            ("source", record["source_tags"], [record["source"][start:end] for start, end in record["source_words"]]),
            ("gap", record["gap_tags"], ["gap"] * len(record["gap_tags"])),
        ):
            places = enumerate(zip(tokens, tags, strict=True))
            files.append(b"".join(tsv_line([languages, METHOD, kind, number, place, *both]) for place, both in places))
        return files

    header = f"{4 * export.parameters}\n{export.parameters}\n".encode()  # bytes in fp32, and their number
    _write_archive(export, out, {f"predictions_{name}.txt": header for name in ("mt", "src", "gaps")}, lines)


def write_eval4nlp(export: Export, out: BinaryIO) -> None:
    def lines(number: int, record: dict[str, Any]) -> list[bytes]:
        track = "constrained" if "preset:umd2021" in record["signature"] else "unconstrained"  # by word labels
        metadata = b"" if number else f"{METHOD}\n{track}\n{record['signature']}\n".encode()
        values = [record["score"]], record["word_errors"], record["source_errors"]
        return [metadata, *(tsv_line([" ".join(map(str, each))]) for each in values)]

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
