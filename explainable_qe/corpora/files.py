"""Finding a corpus's files, packed or not."""

import csv
import gzip
import io
import tarfile
from fnmatch import fnmatch
from pathlib import Path, PurePath

import numpy as np

from explainable_qe.records import Floats
from explainable_qe.utils.errors import QEError

_TAGS = {"OK": 0.0, "BAD": 1.0, "0": 0.0, "1": 1.0}


def read_text(folder: Path, place: str, name: str = "*") -> str:
    """The file called `name` in `place`: a folder, a tar archive, or a file itself, gzipped or not. Both are globs."""
    for path in sorted(folder.glob(f"{place}*")):
        if path.is_dir():
            for file in path.rglob(name):
                return file.read_text(encoding="utf-8-sig")
        elif path.name.endswith(".tar.gz"):
            with tarfile.open(path) as archive:
                for member in archive:
                    if fnmatch(PurePath(member.name).name, name) and (content := archive.extractfile(member)):
                        return content.read().decode("utf-8-sig")
        elif fnmatch(path.name.removesuffix(".gz"), name):
            return (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode(
                "utf-8-sig"
            )
    raise QEError(f"Found no {name} in {folder / place}. docs/training.md says where each corpus goes under --data.")


def read_lines(folder: Path, place: str, name: str = "*") -> list[str]:
    return [line.removesuffix("\r") for line in read_text(folder, place, name).removesuffix("\n").split("\n")]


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
