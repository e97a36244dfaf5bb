"""`score` and `compare`."""

import argparse
import io
import shutil
import sys
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from explainable_qe import scoring
from explainable_qe.annotation.comparison import Entry, compare
from explainable_qe.annotation.marks import Scored
from explainable_qe.cli.options import Commands, add_estimator, load, reference_samples
from explainable_qe.cli.process import unwinding_on_sigterm
from explainable_qe.formats.document import Options, Result
from explainable_qe.formats.jsonl import encode
from explainable_qe.formats.reading import Input, read_input
from explainable_qe.formats.registry import Format, input_titles, output_format, output_formats
from explainable_qe.formats.reviews import review_in
from explainable_qe.records import Failure
from explainable_qe.text.segments import to_pair
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import Limits
from explainable_qe.utils.progress import note
from explainable_qe.utils.settings import validate
from explainable_qe.utils.storage import beside, protect_inputs, sole_writer, whole_file
from explainable_qe.views.comparison import comparison_html
from explainable_qe.views.overview import Tally
from explainable_qe.views.sheet import sheet_start
from explainable_qe.views.terminal import print_comparison, print_summary

SOME_ROWS_FAILED = 1


def add_commands(commands: Commands) -> None:
    score = commands.add_parser("score", help="score a file")
    _add_input(score)
    score.add_argument("--out", type=Path, metavar="PATH", help="default: standard output")
    score.add_argument("--format", choices=output_formats(), help="default: by the suffix of --out, else jsonl")
    score.add_argument("--to_json", type=Path, metavar="PATH", help="as in comet-score: --format comet --out PATH")
    score.add_argument("--lime", action="store_true", help="explain transquest with LIME (slower)")
    score.add_argument("--fix", action="store_true", help="suggest an edit of the marked spans (slower)")
    add_estimator(score)
    score.set_defaults(run=_score)

    comparing = commands.add_parser("compare", help="compare two or more systems on the same sources")
    _add_input(comparing)
    comparing.add_argument("--out", type=Path, metavar="PATH", help="also write it as .html or .json")
    add_estimator(comparing)
    comparing.set_defaults(run=_compare)


def _add_input(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="*", metavar="FILE", help=f"the formats are {input_titles()}")
    parser.add_argument("-s", "--sources", type=Path, help="parallel text: one source on each line")
    parser.add_argument("-t", "--translations", type=Path, nargs="+", action="extend", help="one file for each system")
    parser.add_argument("--source-column", metavar="NAME", help="its name, or its number from 1")
    parser.add_argument("--translation-column", metavar="NAME", action="append", help="repeat it for several systems")
    parser.add_argument("--id-column", metavar="NAME")
    parser.add_argument("--sheet", metavar="NAME", help="of a workbook")
    parser.add_argument("--encoding", help="of the input (default: detected)")
    parser.add_argument("--source-language", metavar="xx", help="for rows that name none (default: detected)")
    parser.add_argument("--target-language", metavar="yy", help="for rows that name none (default: detected)")
    parser.add_argument("--glossary", type=Path, metavar="TERMS", help="approved terms, as CSV, XLSX or TBX")
    parser.add_argument("--pretokenized", action="store_true", help="take whitespace-separated tokens as the words")


@contextmanager
def _input(options: argparse.Namespace) -> Iterator[Input]:
    if bool(options.files) == bool(options.sources or options.translations) or bool(options.sources) != bool(
        options.translations
    ):
        raise QEError("Give either a FILE, or parallel text with both -s and -t.")
    protect_inputs(options.out, [*options.files, options.sources, options.glossary, *(options.translations or ())])
    chosen = {name: getattr(options, name, None) for name in Options.model_fields}
    with unwinding_on_sigterm(), ExitStack() as stack:
        source = read_input(
            [stack.enter_context(_rereadable(path)) for path in options.files or options.translations],
            options.sources and stack.enter_context(_rereadable(options.sources)),
            validate(Options, chosen | {"translation_columns": options.translation_column or ()}, "An option"),
        )
        for guess in source.guesses:
            note(f"{guess} If that is wrong, name its --encoding.")
        yield source.with_glossary(options.glossary) if options.glossary else source


@contextmanager
def _rereadable(path: Path) -> Iterator[Path]:
    """A file is read more than once, which a pipe cannot be."""
    if path.is_file() or path.is_dir():
        yield path
        return
    with path.open("rb") as pipe, tempfile.TemporaryDirectory() as folder:
        copy, is_linux = Path(folder) / path.name, sys.platform == "linux"
        with tempfile.TemporaryFile() if is_linux else copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
            file.flush()
            if is_linux:  # only there can a file without a name be opened again, so that a kill leaves no text behind
                copy.symlink_to(f"/proc/self/fd/{file.fileno()}")
            yield copy


def _reported(results: Iterator[Result], source: Input, tally: Tally) -> Iterator[Result]:
    for result in results:
        tally.add(result.record, result.marks)
        if result.failed:
            name = result.row.system or source.documents[0].name
            note(f"{name}, line {result.record['line']}: {result.record['error']}")
        yield result


def _score(options: argparse.Namespace) -> int:
    if options.to_json:
        if options.out or options.format:
            raise QEError("--to_json names the output and its format. Leave --out and --format out.")
        options.out, options.format = options.to_json, "comet"
    out, tally, is_main = options.out, Tally(), scoring.is_main_process()
    format = output_format(options.format, out)
    unpacked = format.name == "wmt" and out and out.suffix.lower() != ".zip"
    if out and out.exists() and not (out.is_dir() if unpacked else out.is_file()):
        raise QEError(f"--out {out} is not a {'folder' if unpacked else 'file'}. Choose another name.")
    if not (out or sys.stdout):
        raise QEError("Standard output is closed. Give --out.")
    on_screen = not out and sys.stdout.isatty()
    if on_screen and format.binary:
        raise QEError(f"{format.title} is not text. Give --out.")

    with _input(options) as source, sole_writer(out) if out and is_main else nullcontext():
        _check_output(format, source, options.max_characters or Limits.read().characters)
        journal = out and beside(out, "resume")
        estimator, lime = load(options), options.lime or bool(reference_samples(options))
        scored = scoring.score(
            estimator, source, journal, lime=lime, fix=options.fix, pretokenized=options.pretokenized
        )
        results = _reported(scored, source, tally)
        if not is_main or (on_screen and not options.format):
            for _ in results:
                pass
        else:
            parameters = estimator.runner.parameters() if format.name == "wmt" else 0
            with _folder(out) if unpacked else _file(out) as file:
                format.export(source.export(results, parameters), file)
            if journal:
                journal.unlink()
    if is_main and (on_screen or (out and sys.stderr.isatty())):
        print_summary(tally, sys.stderr)
        note(f"\nWrote {out}." if out else "\nTo keep every record, give --out, or send the output to a file.")
    return SOME_ROWS_FAILED if tally.failed else 0


def _check_output(format: Format, source: Input, max_characters: int) -> None:
    """Say what the format cannot hold, before any model runs."""
    if reason := format.unsupported_reason(source.documents):
        raise QEError(reason)
    if format.needs_every_row:
        _need_every_row(source, max_characters)
    if source.has_review and format.review_loss:
        note(format.review_loss)
    for row in source.rows() if source.has_review else ():
        try:
            review_in(row)
        except QEError as error:
            note(f"{row.system or source.documents[0].name}: {error} Until then, that review is only copied.")


def _need_every_row(source: Input, max_characters: int) -> None:
    for segment in source:
        try:
            if isinstance(segment, Failure):
                raise QEError(segment.error)
            to_pair(segment, True, max_characters)
        except QEError as error:
            raise QEError(f"{source.paths[0]}, line {segment.line}: {error} A submission needs every row.") from error


@contextmanager
def _file(path: Path | None) -> Iterator[BinaryIO]:
    if path is None:
        yield sys.stdout.buffer
        return
    with whole_file(path) as file:
        yield file


@contextmanager
def _folder(path: Path) -> Iterator[BinaryIO]:
    """An archive that is unpacked once it is whole."""
    with tempfile.TemporaryFile() as file:
        yield file
        with zipfile.ZipFile(file) as archive:
            for name in archive.namelist():
                with _file(path / name) as out, archive.open(name) as member:
                    shutil.copyfileobj(member, out)


def _compare(options: argparse.Namespace) -> int:
    suffix = options.out.suffix.lower() if options.out else None
    if suffix not in (None, ".html", ".json"):
        raise QEError(f"Cannot tell a format from the name {options.out}. End it in .html or .json.")
    entries, tally = defaultdict(list), Tally()
    with _input(options) as source:
        source.check_comparable()
        for result in _reported(scoring.score(load(options), source, pretokenized=options.pretokenized), source, tally):
            entries[result.row.system].append(Entry.of(Scored(result.record, result.machine_marks)))
    if not scoring.is_main_process():
        return 0
    comparison = compare(entries)
    if options.out:
        with _file(options.out) as file:
            page = sheet_start("Comparison") + comparison_html(comparison)
            file.write(page.encode() if suffix == ".html" else encode(comparison.to_dict()) + b"\n")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    print_comparison(comparison, sys.stdout)
    return SOME_ROWS_FAILED if tally.failed else 0
