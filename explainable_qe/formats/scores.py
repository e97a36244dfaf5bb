"""Scores alone, for filtering and reranking."""

from typing import BinaryIO

from explainable_qe.formats.document import Export
from explainable_qe.formats.registry import Format, register


def write_scores(export: Export, out: BinaryIO) -> None:
    """A row that could not be scored keeps its line, so that the lines stay beside their segments."""
    for result in export.results:
        out.write(b"nan\n" if result.failed else f"{result.record['score']:.6f}\n".encode())
        out.flush()


register(
    Format(
        name="scores",
        title="Scores only",
        suffixes=(".scores",),
        description="One score on each line, in the input's order, and `nan` for a row that could not be scored.",
        write=write_scores,
    )
)
