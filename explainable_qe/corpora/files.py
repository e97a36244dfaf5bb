"""Finding a corpus's files, packed or not."""

import csv
import gzip
import io
import tarfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatch
from itertools import cycle
from pathlib import Path, PurePath

import numpy as np

from explainable_qe.records import Floats
from explainable_qe.utils.errors import QEError

THREE_ONE_ONE = ("train", "train", "train", "dev", "test")
EIGHT_ONE_ONE = (*["train"] * 8, "dev", "test")
_TAGS = {"OK": 0.0, "BAD": 1.0, "0": 0.0, "1": 1.0}


class MissingCorpus(QEError):
    """The folder of corpora lacks one that was asked for."""


def read_texts(folder: Path, place: str, name: str = "*") -> dict[str, str]:
    """The files called `name` in `place`, by path. Both are globs.

    `place` is a folder, a tar or ZIP archive, or a file itself, gzipped or not. The first that has such files counts.
    """
    for path in sorted(folder.glob(f"{place}*")):
        if found := {file: content.decode("utf-8-sig") for file, content in _contents(path, name)}:
            return dict(sorted(found.items()))
    raise MissingCorpus(
        f"Found no {name} in {folder / place}. docs/training.md says where each corpus goes under --data."
    )


def _contents(path: Path, name: str) -> Iterator[tuple[str, bytes]]:
    if path.is_dir():
        yield from ((file.as_posix(), file.read_bytes()) for file in path.rglob(name) if file.is_file())
    elif ".tar." in path.name:
        with tarfile.open(path) as archive:
            for member in archive:
                if PurePath(member.name).match(name) and (content := archive.extractfile(member)):
                    yield member.name, content.read()
    elif path.suffix == ".zip":
        with zipfile.ZipFile(path) as packed:
            yield from ((file, packed.read(file)) for file in packed.namelist() if PurePath(file).match(name))
    elif fnmatch(path.name.removesuffix(".gz"), name):
        yield path.name, gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def read_text(folder: Path, place: str, name: str = "*") -> str:
    return next(iter(read_texts(folder, place, name).values()))


def split_lines(text: str) -> list[str]:
    return [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")]


def split_by_name(names: Iterable[str], turns: Sequence[str]) -> dict[str, str]:
    """The split of each document: in the order of their names, they take the splits in turn."""
    return dict(zip(sorted(set(names)), cycle(turns)))


def read_lines(folder: Path, place: str, name: str = "*") -> list[str]:
    return split_lines(read_text(folder, place, name))


def read_table(folder: Path, place: str, name: str = "*") -> list[dict[str, str]]:
    """Rows of a TSV file. Its quotation marks are text."""
    return list(csv.DictReader(io.StringIO(read_text(folder, place, name)), delimiter="\t", quoting=csv.QUOTE_NONE))


def parse_tags(line: str, expected: int, where: str) -> Floats:
    tags = line.split()
    if len(tags) != expected or not _TAGS.keys() >= set(tags):
        raise QEError(f"{where}: expected {expected} tags, each OK or BAD, but found {line[:60]!r} ({len(tags)}).")
    return np.array([_TAGS[tag] for tag in tags], dtype=np.float32)


def same_length(where: str, *columns: list[str] | list[dict[str, str]]) -> None:
    if len({len(column) for column in columns}) > 1:
        raise QEError(f"{where}: the files have different numbers of rows ({[len(column) for column in columns]}).")
