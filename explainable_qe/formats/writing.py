"""Writing results from Python."""

import warnings
from collections.abc import Iterable
from pathlib import Path

from explainable_qe.annotation.marks import Scored
from explainable_qe.formats.reading import Input
from explainable_qe.formats.registry import output_format
from explainable_qe.formats.reviews import scored_row
from explainable_qe.records import Assessment, Failure
from explainable_qe.utils.storage import protect_inputs, whole_file


def write(path: str | Path, source: Input, results: Iterable[Assessment | Failure], format: str | None = None) -> None:
    """Write results to a file, which appears whole or not at all.

    Args:
        path: The file to write. It may not be one of the inputs.
        source: What `read` returned.
        results: One for each of `source`'s segments, in order, as `assess_many` gives them.
        format: A name that `--format` takes. By default the suffix of `path` decides.
    """
    chosen = output_format(format, Path(path))
    protect_inputs(Path(path), source.paths)
    rows = (scored_row(row, Scored.of(result)) for row, result in zip(source.rows(), results, strict=True))
    if source.has_review and (loss := chosen.review_loss):
        warnings.warn(loss, stacklevel=2)
    with whole_file(Path(path)) as file:
        chosen.export(source.export(rows), file)
