"""A draft job's files, and how they will be read."""

from itertools import islice
from pathlib import Path
from typing import Any

import regex

from explainable_qe.formats.detection import holds_both_sides
from explainable_qe.formats.document import Options
from explainable_qe.formats.reading import Input, read_input
from explainable_qe.records import Failure
from explainable_qe.review.job import FILES, Job
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import Limits
from explainable_qe.utils.settings import Settings

_MOST_FILES = 12
_PREVIEWED, _SNIPPET = 4, 200
_SOURCES = regex.compile(r"(?i)(?<!\p{L})(src|sources?|original)(?!\p{L})")


class Choices(Settings):
    """`sources` is the file of sources in parallel text. With `compare`, the files must hold the same sources."""

    options: Options = Options()
    sources: str | None = None
    compare: bool = False


def files_of(job: Job) -> list[Path]:
    return sorted(path for path in (job.folder / FILES).iterdir() if not path.name.startswith("."))


def place_for(job: Job, name: str) -> Path:
    """Under a name that is safe on any system, and that no other file of the job has."""
    if job.info().state != "draft" or len(files_of(job)) >= _MOST_FILES:
        raise QEError(f"A job takes up to {_MOST_FILES} files, before it starts.")
    safe = regex.sub(r"[^\w .()+-]", "_", name)[-60:].strip(". ") or "file"
    safe = regex.sub(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", "_", safe)
    while (job.folder / FILES / safe).exists():
        safe = f"_{safe}"
    return job.folder / FILES / safe


def sources_of(job: Job, choices: Choices) -> Path | None:
    """Several files of plain text are parallel text."""
    files = files_of(job)
    if len(files) < 2 or any(map(holds_both_sides, files)):
        return None
    named = [path for path in files if path.name == choices.sources] or [
        path for path in files if _SOURCES.search(path.name)
    ]
    return (named or [min(files, key=lambda path: path.stat().st_mtime_ns)])[0]


def read(job: Job, choices: Choices, limits: Limits) -> Input:
    sources = sources_of(job, choices)
    if not (files := [path for path in files_of(job) if path != sources]):
        raise QEError("The job has no file yet.")
    source = read_input(files, sources, choices.options, limits, limits.rows)
    if choices.compare:
        source.check_comparable()
    return source


def preview(job: Job, choices: Choices, limits: Limits) -> dict[str, Any]:
    """If the files cannot be read, still whatever would help to choose."""
    sources = sources_of(job, choices)
    found: dict[str, Any] = {"files": [path.name for path in files_of(job)], "sources": sources and sources.name}
    try:
        source = read(job, choices.model_copy(update={"compare": False}), limits)
        roles = [document.roles for document in source.documents]
        found |= {
            "kind": source.documents[0].kind,
            "count": source.count,
            "columns": source.columns if roles[0] else [],
            "source_column": roles[0].get("source"),
            "id_column": roles[0].get("id"),
            "translation_columns": list(dict.fromkeys(each["translation"] for each in roles if each)),
            "guesses": source.guesses,
            "rows": [
                [row.id, "", row.error]
                if isinstance(row, Failure)
                else [row.id, row.source[:_SNIPPET], row.translation[:_SNIPPET]]
                for row, _, _ in islice(source.rows(), _PREVIEWED)
            ],
        }
        if choices.compare:
            source.check_comparable()
    except QEError as error:
        offered = {name: getattr(error, name) for name in ("columns", "sheets") if hasattr(error, name)}
        return found | offered | {"error": job.plain(str(error))}
    return found
