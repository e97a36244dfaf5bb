"""Parallel text: a source on each line of one file, and its translation on the same line of another."""

from pathlib import Path

from explainable_qe.core.errors import QEError
from explainable_qe.core.records import Segment
from explainable_qe.formats.text import read_lines


def read_parallel(sources: Path, translations: list[Path], encoding: str | None = None) -> list[list[Segment]]:
    """The segments of each file of translations."""
    source_lines, systems = read_lines(sources, encoding), []
    for path in translations:
        source, target = source_lines, read_lines(path, encoding)
        # Blank lines past the end of the other file are an editor's leftovers, not segments.
        shared = min(len(source), len(target))
        if "".join(source[shared:] + target[shared:]).strip():
            raise QEError(
                f"{sources} has {len(source)} lines but {path} has {len(target)}. Each source needs its translation "
                "on the same line; leave the line empty where there is none."
            )
        rows = list(zip(source, target + [""] * (len(source) - shared), strict=False))
        while rows and not "".join(rows[-1]).strip():
            rows.pop()
        systems.append([Segment(*row, line=line) for line, row in enumerate(rows, 1)])
    return systems
