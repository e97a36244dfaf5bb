"""Files that appear whole or not at all, and JSON that carries a format version."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path
from typing import Any, BinaryIO, cast

from filelock import FileLock, Timeout

from explainable_qe.utils.errors import QEError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that takes the place of `path` if the block ends well."""
    path = path.resolve()  # write through a link, not over it
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = beside(path, f"{os.getpid()}.partial")
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """For an output that takes long to write. It has no name until it is whole, so a kill leaves nothing behind."""
    path.resolve().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=path.resolve().parent) as scratch:
        yield cast(BinaryIO, scratch)
        scratch.seek(0)
        with replacing(path) as partial, partial.open("wb") as file:
            shutil.copyfileobj(scratch, file)


def beside(path: Path, suffix: str) -> Path:
    """A hidden file that belongs to `path`."""
    return path.resolve().with_name(f".{path.resolve().name}.{suffix}")


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Refuse any other process that would write `path` meanwhile, and remove what a killed one left."""
    lock_file = beside(path, "lock")
    try:
        with FileLock(lock_file, blocking=False):
            for partial in lock_file.parent.glob(f"{escape(beside(path, '').name)}*.partial"):
                if partial.name.removeprefix(beside(path, "").name).removesuffix(".partial").isdecimal():
                    partial.unlink()
            try:
                yield
            finally:
                with suppress(OSError):  # Windows removes it only as the lock is released
                    lock_file.unlink()
    except Timeout as error:
        raise QEError(f"Another run is writing {path}. Wait for it to end, or choose another name.") from error


def protect_inputs(out: Path | None, inputs: Iterable[Path | None]) -> None:
    if out and out.exists() and any(path and path.exists() and out.samefile(path) for path in inputs):
        raise QEError(f"{out} is an input. Choose another name for the output.")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8")


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def read_versioned(path: Path, newest: int) -> Any:
    try:
        values = json.loads(path.read_bytes())
        is_newer = values["format_version"] > newest
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise QEError(f"Cannot read {path} ({error}). Check the folder, or restore the file.") from error
    if is_newer:
        raise QEError(f"{path} has format version {values['format_version']}. Upgrade explainable-qe to open it.")
    return values
