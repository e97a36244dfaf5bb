"""Scoring a file into another: in order, in flat memory, over several processes, and again after a kill."""

import hashlib
import json
import os
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from explainable_qe.annotation.marks import Scored
from explainable_qe.formats.document import InputRow, Result
from explainable_qe.formats.jsonl import encode
from explainable_qe.formats.reading import Input
from explainable_qe.formats.reviews import scored_row
from explainable_qe.records import Failure, Segment
from explainable_qe.utils.progress import note, track

if TYPE_CHECKING:
    from explainable_qe.estimator import Estimator

_ROWS_EACH = 256  # for one process, between two gatherings


def is_main_process() -> bool:
    return os.environ.get("RANK", "0") == "0"


def score(estimator: "Estimator", source: Input, journal: Path | None = None, **options: bool) -> Iterator[Result]:
    """A result for each row, in the main process. The others only help.

    Args:
        estimator: What scores.
        source: The rows.
        journal: A file that keeps each result as it comes. Rows that it already holds are not scored again.
        **options: Those of `Estimator.assess_many`.
    """
    rows, done, kept = source.rows(), 0, None
    with ExitStack() as stack:
        if journal and is_main_process():
            settings = encode([estimator.signature, estimator.max_characters, options])
            kept = _Journal(stack.enter_context(journal.open("a+b")), settings)
            for row in rows:
                if not (earlier := kept.earlier(row)):
                    rows = chain([row], rows)
                    break
                done += 1
                yield scored_row(row, earlier)
            if done:
                note(f"Resuming after {done:,} of {source.count:,} rows.")
        results = _spread(estimator, rows, done, options)
        for row, scored in track(results, "Scoring", source.count, done) if is_main_process() else results:
            if kept:
                kept.add(row, scored)
            yield scored_row(row, scored)


def _spread(
    estimator: "Estimator", rows: Iterator[InputRow], done: int, options: dict[str, Any]
) -> Iterator[tuple[InputRow, Scored]]:
    """The file is read once, so that a result cannot meet another row than the one that was scored."""

    def run(rows: Iterable[InputRow]) -> Iterator[tuple[InputRow, Scored]]:
        waiting = deque[InputRow]()

        def segments() -> Iterator[Segment | Failure]:
            for row in rows:
                waiting.append(row)
                yield row.segment

        return ((waiting.popleft(), Scored.of(each)) for each in estimator.assess_many(segments(), **options))

    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield from run(rows)
        return

    from accelerate import PartialState
    from accelerate.utils import gather_object

    state = PartialState(cpu=estimator.runner.aligner.device.type == "cpu")
    count, remaining = state.num_processes, islice(rows, max(gather_object([done])) - done, None)
    while block := list(islice(remaining, _ROWS_EACH * count)):
        shares = gather_object([list(run(block[state.process_index :: count]))])
        if state.is_main_process:
            yield from (shares[index % count][index // count] for index in range(len(block)))
    state.destroy_process_group()


class _Journal:
    """A line for each result, under a digest of its segment and of all else that it depends on."""

    def __init__(self, file: BinaryIO, settings: bytes) -> None:
        self.file, self.settings = file, settings
        file.seek(0)

    def earlier(self, row: InputRow) -> Scored | None:
        """The next line's result, if it is whole and is this row's. Otherwise the journal is cut off there."""
        start = self.file.tell()
        key, _, values = (line := self.file.readline()).partition(b" ")
        if key == self._key(row) and line.endswith(b"\n"):
            try:
                return Scored.parse(json.loads(values))
            except ValueError:
                pass
        self.file.seek(start)
        self.file.truncate()
        return None

    def add(self, row: InputRow, scored: Scored) -> None:
        self.file.write(self._key(row) + b" " + encode(scored.dump()) + b"\n")
        self.file.flush()

    def _key(self, row: InputRow) -> bytes:
        return hashlib.sha256(self.settings + encode(vars(row.segment))).hexdigest()[:24].encode()
