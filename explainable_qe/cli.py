"""The command line: options in, one call, results out. Commands import torch only once their input has passed."""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import explainable_qe as qe
from explainable_qe.core.errors import QEError
from explainable_qe.core.progress import note, track
from explainable_qe.core.records import Failure, Segment
from explainable_qe.core.segments import MAX_CHARACTERS
from explainable_qe.core.storage import replacing, write_json
from explainable_qe.formats.jsonl import encode_record, read_jsonl
from explainable_qe.formats.parallel import read_parallel

if TYPE_CHECKING:
    from explainable_qe.estimator import Estimator

SOME_ROWS_FAILED, REFUSED, INTERRUPTED = 1, 2, 130
_TEST_SETS = ("eval4nlp", "mlqe-pe", "unseen", "mqm", "ntrex")


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        return options.run(options) or 0
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except QEError as error:
        note(f"error: {error}")
        return REFUSED
    except OSError as error:
        note(f"error: {error.filename}: {error.strerror}." if error.filename else f"error: {error}")
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("explainable-qe", description=qe.__doc__)
    parser.add_argument("--version", action="version", version=qe.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    device = argparse.ArgumentParser(add_help=False)
    device.add_argument("--device", help="such as cpu or cuda:1 (default: CUDA when there is one)")
    models = argparse.ArgumentParser(add_help=False, parents=[device])
    models.add_argument("--models", metavar="DIR_OR_HUB_ID", help="trained models (default: the shipped ones)")
    models.add_argument("--preset", default="default", help="an ensemble of those models (default: %(default)s)")
    models.add_argument(
        "--max-characters",
        type=_count,
        default=MAX_CHARACTERS,
        metavar="N",
        help="for one side of a segment (default: %(default)s)",
    )
    corpora = argparse.ArgumentParser(add_help=False)
    corpora.add_argument("--data", type=Path, required=True, metavar="DIR", help="the folder that holds the corpora")

    serve = commands.add_parser("serve", parents=[models], help="serve the page and the /assess endpoint")
    serve.add_argument("--host", help="default: 127.0.0.1")
    serve.add_argument("--port", type=int, help="default: the first free one from 7860")
    serve.set_defaults(run=_serve)

    score = commands.add_parser("score", parents=[models], help="score a file")
    score.add_argument(
        "file", type=Path, nargs="?", metavar="FILE", help="JSON Lines, with a source and a translation on each line"
    )
    score.add_argument("-s", "--sources", type=Path, help="parallel text: one source on each line")
    score.add_argument("-t", "--translations", type=Path, nargs="+", action="extend", help="one file for each system")
    score.add_argument("--out", type=Path, metavar="PATH", help="default: standard output")
    score.add_argument("--format", choices=["jsonl"], help="default: by the suffix of --out")
    score.add_argument("--lime", action="store_true", help="explain transquest with LIME (slower)")
    score.add_argument("--pretokenized", action="store_true", help="take whitespace-separated tokens as the words")
    score.add_argument("--source-language", metavar="xx", help="for rows that name none (default: detected)")
    score.add_argument("--target-language", metavar="yy", help="for rows that name none (default: detected)")
    score.add_argument("--encoding", help="of the input (default: detected)")
    score.set_defaults(run=_score)

    evaluate = commands.add_parser(
        "evaluate", parents=[models, corpora], help="measure accuracy, beside the published figures"
    )
    evaluate.add_argument("--split", choices=["dev", "test"], default="dev", help="default: %(default)s")
    evaluate.add_argument("--sets", nargs="+", choices=_TEST_SETS, default=_TEST_SETS, help="default: all")
    evaluate.add_argument(
        "--rows", type=_count, metavar="N", help="a seeded sample of each language pair (default: all)"
    )
    evaluate.add_argument("--lime", action="store_true", help="explain transquest with LIME (slower)")
    evaluate.add_argument("--json", type=Path, metavar="PATH", help="also write every figure to this file")
    evaluate.set_defaults(run=_evaluate)

    train = commands.add_parser("train", parents=[device, corpora], help="train one model; run it again to resume")
    train.add_argument("recipe", help="a TOML file, or the name of a shipped recipe")
    train.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model's folder")
    train.add_argument("--from", type=Path, dest="start", metavar="DIR", help="a trained model to go on from")
    train.set_defaults(run=_train)

    tune = commands.add_parser(
        "tune", parents=[device, corpora], help="fit the ensemble's weights and thresholds on dev"
    )
    tune.add_argument("recipe", nargs="?", default="ensemble", help="a TOML file that names the dev sets")
    tune.add_argument(
        "--models", type=Path, required=True, metavar="DIR", help="the folder whose ensemble.json is rewritten"
    )
    tune.set_defaults(run=_tune)
    return parser


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def _load(options: argparse.Namespace) -> "Estimator":
    return qe.load(options.preset, options.models, options.device, options.max_characters)


def _serve(options: argparse.Namespace) -> None:
    from explainable_qe.web.page import build_page, launch

    launch(build_page(_load(options)), options.host, options.port)


def _read_systems(options: argparse.Namespace) -> list[tuple[Path, Sequence[Segment | Failure]]]:
    if options.file and not (options.sources or options.translations):
        return [(options.file, read_jsonl(options.file, options.encoding))]
    if options.sources and options.translations and not options.file:
        systems = read_parallel(options.sources, options.translations, options.encoding)
        return list(zip(options.translations, systems, strict=True))
    raise QEError("Give either a JSON Lines FILE, or parallel text with both -s and -t.")


def _score(options: argparse.Namespace) -> int:
    systems = _read_systems(options)
    inputs = [options.file] if options.file else [options.sources, *options.translations]

    def with_languages(row: Segment | Failure) -> Segment | Failure:
        if isinstance(row, Failure):
            return row
        source, target = row.source_language or options.source_language, row.target_language or options.target_language
        return replace(row, source_language=source, target_language=target)

    failures = 0
    with _output(options.out, options.format, inputs) as out:
        estimator = _load(options)
        for path, rows in systems:
            results = estimator.assess_many(
                map(with_languages, rows), lime=options.lime, pretokenized=options.pretokenized
            )
            for result in track(results, path.name, len(rows)):
                out.write(encode_record(result.to_dict() | ({"system": str(path)} if len(systems) > 1 else {})))
                out.flush()
                if isinstance(result, Failure):
                    failures += 1
                    note(f"{path}, line {result.line}: {result.error}")
    return SOME_ROWS_FAILED if failures else 0


@contextmanager
def _output(path: Path | None, chosen_format: str | None, inputs: list[Path]) -> Iterator[BinaryIO]:
    if path is None:
        yield sys.stdout.buffer
        return
    if path.exists() and (not path.is_file() or any(path.samefile(each) for each in inputs)):
        raise QEError(f"--out {path} is an input, or is not a file. Choose another name.")
    if not chosen_format and path.suffix.lower() not in (".jsonl", ".ndjson"):
        raise QEError(f"Cannot tell a format from the name {path}. End it in .jsonl, or give --format jsonl.")
    with replacing(path) as partial, partial.open("wb") as out:
        yield out


def _evaluate(options: argparse.Namespace) -> None:
    from explainable_qe.training.evaluation import evaluate, read_sets
    from explainable_qe.training.report import format_report

    sets = read_sets(options.data, options.sets, options.split, options.rows)
    estimator = _load(options)
    results = evaluate(estimator, sets, options.lime)
    print(format_report(results, options.split, estimator.signature))
    if options.json:
        write_json(options.json, {"signature": estimator.signature, "split": options.split, "results": results})


def _train(options: argparse.Namespace) -> None:
    from explainable_qe.training.recipe import Recipe, read_recipe

    recipe = read_recipe(options.recipe, Recipe)
    try:
        from explainable_qe.training.loop import train
    except ModuleNotFoundError as error:
        raise QEError(f"Training needs {error.name}. In the checkout, run: pip install '.[train]'") from error

    train(recipe, options.data, options.out, options.start, options.device)
    note(f"The best checkpoint is in {options.out}. Run `explainable-qe tune` before serving it.")


def _tune(options: argparse.Namespace) -> None:
    from explainable_qe.training.recipe import TuningRecipe, read_recipe
    from explainable_qe.training.tuning import tune

    tune(read_recipe(options.recipe, TuningRecipe), options.data, options.models, options.device)
