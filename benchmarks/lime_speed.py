"""The time that our LIME takes, beside the shared task's reference setting on the same regressor."""

import argparse
import os
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import explainable_qe as qe
from benchmarks.tools import Texts, paragraphs, print_row, seconds, sentences

_PAIRS = 9
_REFERENCE_SAMPLES, _TIMED_SAMPLES = 5000, 20  # a side of each pair


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", action="append")
    options = parser.parse_args()
    print_row("Measure", "Ours", "Reference", "Ratio")
    print_lime_rows(options.data, options.models)


def print_lime_rows(data: Path, models: list[str] | None = None) -> None:
    """The reference runs in fp32, and is extrapolated from a few samples of the same pairs."""
    rows = sentences(data, _PAIRS + 1)
    with patch.dict(os.environ, EXPLAINABLE_QE_PRECISION="fp32"):
        reference = _mean_seconds(qe.load(models=models, reference_lime=_TIMED_SAMPLES), rows)
    reference *= _REFERENCE_SAMPLES / _TIMED_SAMPLES
    estimator = qe.load(models=models)
    ours = _mean_seconds(estimator, rows)
    print_row("Python, LIME on both sides, s", ours, reference, f"{reference / ours:.1f}x")
    paragraph = estimator.assess(*paragraphs(data, 1)[0])
    print_row("Python, LIME on a paragraph, s", seconds(estimator.with_lime, paragraph), "", "")


def _mean_seconds(estimator: qe.Estimator, rows: Texts) -> float:
    """The first row only loads the models."""
    estimator.assess(*rows[0], lime=True)
    return fmean(seconds(estimator.with_lime, estimator.assess(*row)) for row in rows[1:])


if __name__ == "__main__":
    main()
