"""Scoring a file into another: in order, in flat memory, over several processes, and again after a kill."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explainable_qe.annotation.marks import Scored
from explainable_qe.formats.document import Result
from explainable_qe.formats.jsonl import encode
from explainable_qe.formats.reading import Input
from explainable_qe.records import Failure, Segment
from explainable_qe.utils.progress import note, track

if TYPE_CHECKING:
    from explainable_qe.estimator import Estimator

_ROWS_EACH = 256  # for one process, between two gatherings


def is_main_process() -> bool:
    return os.environ.get("RANK", "0") == "0"


def score(estimator: "Estimator", source: Input, journal: Path | None = None, **options: bool) -> Iterator[Result]:
    """Results for the main process; the others only help. With a `journal`, rows that it holds are not scored again."""
    with _journal(journal if is_main_process() else None, _key(estimator, source, options) if journal else "") as kept:
        rows, done = source.rows(), 0
        for line in kept.earlier():
            done += 1
            yield Result(next(rows), *Scored.parse(line))
        if done:
            note(f"Resuming after {done:,} of {source.count:,} rows.")
        scored = _spread(estimator, source, done, options)
        for each in track(scored, "Scoring", source.count, done) if is_main_process() else scored:
            kept.add(each.dump())
            yield Result(next(rows), *each)


def _spread(estimator: "Estimator", source: Input, done: int, options: dict[str, bool]) -> Iterator[Scored]:
    def run(segments: Iterable[Segment | Failure]) -> Iterator[Scored]:
        return map(Scored.of, estimator.assess_many(segments, **options))

    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield from run(islice(source, done, None))
        return

    from accelerate import PartialState
    from accelerate.utils import gather_object

    state = PartialState(cpu=estimator.runner.aligner.device.type == "cpu")
    count, remaining = state.num_processes, islice(source, max(gather_object([done])), None)
    while block := list(islice(remaining, _ROWS_EACH * count)):
        shares = gather_object([list(run(block[state.process_index :: count]))])
        if state.is_main_process:
            yield from (shares[index % count][index // count] for index in range(len(block)))
    state.destroy_process_group()


def _key(estimator: "Estimator", source: Input, options: dict[str, bool]) -> str:
    """All that the records depend on."""
    digest = hashlib.sha256(encode([estimator.signature, estimator.max_characters, options]))
    for segment in source:
        digest.update(encode(vars(segment)))
    return digest.hexdigest()


class _Journal:
    def __init__(self, file: Any, key: bytes) -> None:
        self.file, self.key = file, key

    def earlier(self) -> Iterator[list[Any]]:
        """Its whole lines, if they are this job's. What follows them is cut off."""
        if not self.file:
            return
        self.file.seek(0)
        end = 0
        if self.file.readline() == self.key:
            end = len(self.key)
            for line in self.file:
                try:
                    values = json.loads(line if line.endswith(b"\n") else b"")
                except ValueError:
                    break
                end += len(line)
                yield values
        self.file.truncate(end)
        self.file.write(b"" if end else self.key)

    def add(self, values: list[Any]) -> None:
        if self.file:
            self.file.write(encode(values) + b"\n")
            self.file.flush()


@contextmanager
def _journal(path: Path | None, key: str) -> Iterator[_Journal]:
    if path is None:
        yield _Journal(None, b"")
        return
    with path.open("a+b") as file:
        yield _Journal(file, f"{key}\n".encode())
