"""A draft job's files, and how they will be read."""

from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import Any

import regex

from explainable_qe.annotation.comparison import MOST_SYSTEMS
from explainable_qe.formats.detection import holds_both_sides
from explainable_qe.formats.document import Options
from explainable_qe.formats.reading import Input, read_input
from explainable_qe.formats.tables.columns import ColumnError, layouts_by_name
from explainable_qe.records import Failure
from explainable_qe.review.database import MissingError
from explainable_qe.review.job import FILES, Job
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import Limits
from explainable_qe.utils.settings import Settings

_MOST_FILES = MOST_SYSTEMS + 2  # with the sources and a glossary
_PREVIEWED, _SNIPPET = 4, 200
_LONGEST_LABEL, _LONGEST_NAME = 255, 60
_SOURCES = regex.compile(r"(?i)(?<!\p{L})(src|sources?|original)(?!\p{L})")


class Choices(Settings):
    """`sources` and `glossary` are among the job's files. With `compare`, the files must hold the same sources."""

    options: Options = Options()
    sources: str | None = None
    glossary: str | None = None
    compare: bool = False
    blind: bool = False


class UndecidedError(QEError):
    """Nothing is wrong with the files, but the user has yet to choose something."""


def files_of(job: Job) -> list[Path]:
    return sorted(path for path in (job.folder / FILES).iterdir() if not path.name.startswith("."))


def place_for(job: Job, name: str) -> Path:
    """Where to write a new file. People go on seeing `name`, with a number if the job has one like it."""
    info = job.info()
    if info.state != "draft" or len(files_of(job)) >= _MOST_FILES:
        raise QEError(f"A job takes the files of up to {MOST_SYSTEMS} systems, their sources and a glossary.")
    name = regex.sub(r"\p{Cc}", "", name)[:_LONGEST_LABEL] or "file"
    safe = regex.sub(r"[^\w .()+-]", "_", name)[-_LONGEST_NAME:].strip(". ") or "file"
    safe = regex.sub(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", "_", safe)
    while (job.folder / FILES / safe).exists():
        safe = f"_{safe}"
    taken = [label for file, label in info.labels.items() if file != safe]
    labels = (f"{name} ({number})" if number > 1 else name for number in count(1))
    job.set_label(safe, next(label for label in labels if label not in taken))
    return job.folder / FILES / safe


def remove(job: Job, file: str) -> None:
    if job.info().state != "draft" or file not in [path.name for path in files_of(job)]:
        raise MissingError
    (job.folder / FILES / file).unlink()
    job.set_label(file, None)


def _inputs_of(job: Job, choices: Choices) -> list[Path]:
    return [path for path in files_of(job) if path.name != choices.glossary]


def _is_parallel(files: list[Path]) -> bool:
    return len(files) > 1 and not any(map(holds_both_sides, files))


def _sources_of(files: list[Path], choices: Choices) -> Path | None:
    """The chosen file, or the only one whose name says that it holds sources. No other is ever taken for them."""
    named = [path for path in files if path.name == choices.sources]
    named = named or [path for path in files if _SOURCES.search(path.name)]
    return named[0] if len(named) == 1 and _is_parallel(files) else None


def read(job: Job, choices: Choices, limits: Limits) -> Input:
    if not (files := _inputs_of(job, choices)):
        raise UndecidedError("Add a file.")
    sources = _sources_of(files, choices)
    if _is_parallel(files) and not sources:
        raise UndecidedError("Which file holds the sources?")
    source = read_input([path for path in files if path != sources], sources, choices.options, limits, limits.rows)
    glossary = next((path for path in files_of(job) if path not in files), None)
    return source.with_glossary(glossary) if glossary else source


def start(job: Job, source: Input, choices: Choices) -> None:
    if choices.compare:
        source.check_comparable()
    sources = _sources_of(_inputs_of(job, choices), choices)
    notes = [f"The sources are those of {sources}."] if sources else []
    notes += [f"Terms are checked against {path}." for path in files_of(job) if path.name == choices.glossary]
    job.fill(source, choices.compare, choices.blind, notes)


def preview(job: Job, choices: Choices, limits: Limits) -> dict[str, Any]:
    """How the files will be read. Otherwise a `question` or an `error`, with whatever would help to choose."""
    files, labels = _inputs_of(job, choices), job.info().labels
    sources = _sources_of(files, choices)
    found: dict[str, Any] = {
        "files": {file: label for file, label in labels.items() if job.folder / FILES / file in files_of(job)},
        "parallel": _is_parallel(files),
        "sources": sources and sources.name,
    }
    try:
        source = read(job, choices, limits)
        found |= _summary(job, source)
        if choices.compare and len(source.documents) < 2:
            raise UndecidedError(
                f"{'Tick another column, or add' if found['columns'] else 'Add'} another system's file."
            )
        if choices.compare:
            source.check_comparable()
    except UndecidedError as undecided:
        return found | {"question": str(undecided)}
    except QEError as error:
        found |= {name: getattr(error, name) for name in ("columns", "sheets") if hasattr(error, name)}
        if isinstance(error, ColumnError) and (question := _column_question(error.columns, choices.options)):
            return found | question
        if isinstance(error, ColumnError) and not error.columns and files[0].stat().st_size and _is_parallel(files * 2):
            return found | {"question": "This file holds one language. Add the file that holds the other."}
        return found | {"error": job.with_labels(str(error))}
    return found


def _summary(job: Job, source: Input) -> dict[str, Any]:
    roles = [document.roles for document in source.documents]
    failures = (row for row in source if isinstance(row, Failure))
    first_failures = [f"Line {row.line}: {row.error}" for row in islice(failures, _PREVIEWED)]
    return {
        "kind": source.documents[0].kind,
        "count": source.count,
        "systems": [job.with_labels(document.name) for document in source.documents],
        "columns": source.columns if roles[0] else [],
        "source_column": roles[0].get("source"),
        "id_column": roles[0].get("id"),
        "translation_columns": list(dict.fromkeys(each["translation"] for each in roles if each)),
        "guesses": [job.with_labels(guess) for guess in source.guesses],
        "unreadable": {"count": len(first_failures) + sum(1 for _ in failures), "first": first_failures},
        "rows": [
            [row.id, "", row.error]
            if isinstance(row, Failure)
            else [row.id, row.source[:_SNIPPET], row.translation[:_SNIPPET]]
            for row in islice(source, _PREVIEWED)
        ],
    }


def _column_question(columns: list[str], options: Options) -> dict[str, Any] | None:
    """What to ask about a table whose columns' names do not say enough. None if they do, or if it is no table."""
    with suppress(ColumnError):
        if not columns or layouts_by_name(tuple(columns), options):
            return None
    # With any column as the translation, the names may still tell which holds the sources.
    for column in reversed(columns):
        with suppress(ColumnError):
            if layouts := layouts_by_name(
                tuple(columns), options.model_copy(update={"translation_columns": (column,)})
            ):
                known = {f"{role}_column": layouts[0].roles.get(role) for role in ("source", "id")}
                return known | {"question": "Which columns hold translations? Tick one for each system."}
    return {"question": "Which column holds the sources?"}
