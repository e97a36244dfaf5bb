"""What every model says about the dev sets, before anything that tuning chooses."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from explainable_qe.components.base import Batch
from explainable_qe.components.levenshtein import Levenshtein
from explainable_qe.components.runner import ComponentRunner
from explainable_qe.components.transquest import TransQuest
from explainable_qe.corpora.examples import Example
from explainable_qe.modeling.alignment import Alignment
from explainable_qe.training.datasets import Sources
from explainable_qe.training.recipe import TuningRecipe
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.progress import track

_CHUNK = 128


class DevRow(NamedTuple):
    """`outputs` has transquest's attention, levenshtein's estimates by model, and any other component's estimate."""

    example: Example
    corpus: str
    part: str
    outputs: dict[str, Any]
    alignment: Alignment


def read_dev(sources: Sources, recipe: TuningRecipe) -> list[tuple[Example, str, str]]:
    return [
        (example, settings.corpus, part)
        for settings in recipe.data
        for part, dev in sources.dev(settings).items()
        for example in dev
    ]


def observe(runner: ComponentRunner, dev: list[tuple[Example, str, str]]) -> list[DevRow]:
    def outputs(batch: Batch) -> Iterator[tuple[dict[str, Any], Alignment]]:
        columns: dict[str, Sequence[Any]] = {}
        for name, component in runner.components.items():
            if isinstance(component, TransQuest):
                columns[name] = component.regressor.attention(batch)
            elif isinstance(component, Levenshtein):
                models = component.settings.models
                columns[name] = [dict(zip(models, each, strict=True)) for each in component.opinions(batch)]
            else:
                columns[name] = component.estimate(batch)
        for row, alignment in enumerate(batch.alignments):
            yield {name: column[row] for name, column in columns.items()}, alignment

    usable, rows = [each for each in dev if all(each[0].pair) and runner.fits(each[0].pair)], []
    if len(usable) < 2:
        raise QEError("Tuning needs at least two rows that have both sides and fit the models' window.")
    for start in track(range(0, len(usable), _CHUNK), "Reading dev"):
        chunk = usable[start : start + _CHUNK]
        results = runner.map(outputs, [example.pair for example, _, _ in chunk])
        rows += [DevRow(*labels, *result) for labels, result in zip(chunk, results, strict=True)]
    return rows
