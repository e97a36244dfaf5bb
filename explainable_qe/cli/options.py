"""Options that several commands share."""

import argparse
from typing import TYPE_CHECKING, Any

import explainable_qe as qe

if TYPE_CHECKING:
    from explainable_qe.estimator import Estimator

Commands = Any  # argparse keeps this class private
_REFERENCE_SAMPLES = 5000


def count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", help="such as cpu or cuda:1 (default: CUDA when there is one)")


def add_models(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--models",
        action="append",
        metavar="DIR_OR_HUB_ID",
        help="an ensemble, a trained model or a folder of them; may be repeated (default: the shipped ones)",
    )
    add_device(parser)


def add_estimator(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", default="default", help="default, fast, umd2021 or jhu2021")
    add_models(parser)
    parser.add_argument("--regressor", metavar="DIR_OR_HUB_ID", help="a one-output classifier in transquest's place")
    parser.add_argument("--reference-lime", action="store_true", help="LIME as the shared task ran it (very slow)")
    parser.add_argument("--lime-samples", type=count, metavar="N", help="of the reference LIME, a side (default: 5000)")
    parser.add_argument("--max-characters", type=count, metavar="N", help="for one side of a segment (default: 20000)")


def reference_samples(options: argparse.Namespace) -> int | None:
    return options.lime_samples or (_REFERENCE_SAMPLES if options.reference_lime else None)


def load(options: argparse.Namespace) -> "Estimator":
    return qe.load(
        options.preset,
        options.models,
        options.device,
        options.max_characters,
        options.regressor,
        reference_samples(options),
    )
