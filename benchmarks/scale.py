"""How `score`, a move in the review queue, and each stage around the models grow with a file."""

import argparse
import io
import json
import tempfile
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import explainable_qe as qe
from benchmarks.tools import PROGRAM, Texts, as_tsv, print_row, run, seconds, sentences
from explainable_qe.annotation.marks import Review, Scored
from explainable_qe.checks import run_checks
from explainable_qe.formats.registry import output_formats
from explainable_qe.review import queue, upload
from explainable_qe.review.forecast import Prediction
from explainable_qe.review.job import Job
from explainable_qe.review.store import Store
from explainable_qe.text.languages import detect
from explainable_qe.text.words import split_words
from explainable_qe.utils.limits import Limits
from explainable_qe.views.components import components_html
from explainable_qe.views.matrix import matrix_figure
from explainable_qe.views.verdict import verdict_html

_MOVES = 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--tiny", type=Path, help="small models, with which `score` is run on 10,000 and 100,000 rows")
    options = parser.parse_args()
    texts, estimator = sentences(options.data, 100), qe.load()
    assessments = [estimator.assess(*row) for row in texts]
    print_row("Stage", "Milliseconds a segment")
    for title, stage in {
        "word splitting": lambda each: [split_words(text.raw) for text in each.pair],
        "language detection": lambda each: [detect(text.raw) for text in each.pair],
        "checks": lambda each: run_checks(each.segment, each.pair),
        "the record": Scored.of,
        "verdict and components as HTML": lambda each: verdict_html(each) + components_html(each),
        "the matrix": lambda each: json.dumps(matrix_figure(each)),
    }.items():
        print_row(title, 1000 * median(seconds(stage, each) for each in assessments))

    with tempfile.TemporaryDirectory() as scratch:
        store, scored = Store(Path(scratch), Limits()), list(map(Prediction.of, assessments))
        print_row("Rows", "Upload to first scored rows, s", "Next, ms", "Save, ms", "Overview, ms")
        small, _ = (_review(store, estimator, texts, scored, rows) for rows in (100, 50_000))
        print_row("Export", "Milliseconds a segment")
        for name, kind in output_formats().items():
            if not kind.unsupported_reason(small.export().documents):
                print_row(name, 10 * min(seconds(kind.export, small.export(), io.BytesIO()) for _ in range(2)))
        for rows in (10_000, 100_000) if options.tiny else ():
            path = Path(scratch) / "rows.tsv"
            path.write_bytes(as_tsv([(f"apple {number} bread", f"appleo {number} zorp") for number in range(rows)]))
            took, gigabytes, _ = run(
                [*PROGRAM, "score", path, "--out", path.with_suffix(".csv"), "--models", options.tiny]
            )
            print_row(f"score, {rows:,} rows: seconds and GB", took, gigabytes)


def _review(store: Store, estimator: "qe.Estimator", texts: Texts, scored: list[Prediction], rows: int) -> Job:
    """The first rows are really scored. The rest repeat the same hundred segments' records."""
    job = store.create()

    def begin() -> None:
        upload.place_for(job, "in.tsv").write_bytes(as_tsv(list(islice(cycle(texts), rows))))
        upload.preview(job, upload.Choices(), store.limits)
        job.fill(upload.read(job, upload.Choices(), store.limits))
        first = job.unscored(32)
        job.add_scores(dict(zip(first, map(Prediction.of, estimator.assess_many(first.values())), strict=True)))

    began = seconds(begin)
    job.add_scores({n: scored[(n - 1) % len(scored)] for n in job.unscored(rows)})
    places = [1 + (rows - 1) * step // _MOVES for step in range(_MOVES)]
    timed = (
        [partial(queue.view, job, queue.Filter(), n, 1) for n in places],
        [partial(job.save, n, Review(marks=(), done=True), 0) for n in places],
        [partial(queue.overview, job, queue.Filter(), queue.Window())] * 3,
    )
    print_row(f"{rows:,}", began, *(1000 * median(map(seconds, calls)) for calls in timed))
    return job


if __name__ == "__main__":
    main()
