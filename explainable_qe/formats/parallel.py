"""Parallel text: a source on each line of one file, and its translation on the same line of another."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from explainable_qe.formats.document import Document, InputRow, Options, segment_row
from explainable_qe.formats.encoding import find_encoding, read_lines, without_ending
from explainable_qe.formats.registry import Format, register
from explainable_qe.records import Segment
from explainable_qe.utils.errors import QEError


def open_parallel(sources: Path, translations: Path, options: Options) -> Document:
    files = [(path, options.encoding or find_encoding(path)) for path in (sources, translations)]
    lines, used = zip(*(_count(*file) for file in files), strict=True)
    # Blank lines past the end of the other file are an editor's leftovers, not segments.
    if max(used) > min(lines):
        raise QEError(
            f"{sources} has {lines[0]} lines but {translations} has {lines[1]}. Each source needs its translation "
            "on the same line; leave the line empty where there is none."
        )

    def rows() -> Iterator[InputRow]:
        both = zip(*(map(without_ending, read_lines(*file)) for file in files), strict=False)
        for line, (source, translation) in enumerate(islice(both, max(used)), 1):
            yield segment_row(Segment(source, translation, line, line=line))

    encoding = max((encoding for _, encoding in files), key=lambda name: not name.startswith("utf"))
    return Document(translations, "parallel text", rows, str(translations), encoding)


def _count(path: Path, encoding: str) -> tuple[int, int]:
    """Its lines, and the number of the last one that is not blank."""
    number = used = 0
    for number, line in enumerate(read_lines(path, encoding), 1):
        used = number if line.strip() else used
    return number, used


register(
    Format(
        name="text",
        title="parallel text",
        suffixes=(),
        description="One segment on each line of two files.",
        read_pair=open_parallel,
    )
)
