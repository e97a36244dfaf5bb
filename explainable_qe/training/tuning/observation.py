"""What every model says about the dev sets, before anything that tuning chooses."""

from collections.abc import Iterator
from typing import NamedTuple

from explainable_qe.components.base import Batch
from explainable_qe.components.runner import ComponentRunner, Observation
from explainable_qe.corpora.examples import Example
from explainable_qe.training.datasets import Sources
from explainable_qe.training.recipe import TuningRecipe
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.progress import track

_ROWS_AT_ONCE = 512


class DevRow(NamedTuple):
    example: Example
    corpus: str
    part: str
    observation: Observation


def read_dev(sources: Sources, recipe: TuningRecipe) -> list[tuple[Example, str, str]]:
    return [
        (example, settings.corpus, part)
        for settings in recipe.data
        for part, dev in sources.dev(settings).items()
        for example in dev
    ]


def observe(runners: dict[str, ComponentRunner], dev: list[tuple[Example, str, str]]) -> dict[str, list[DevRow]]:
    """For each preset. The runners share one loader, so a model that several have reads each pair once."""

    def by_all(batch: Batch) -> Iterator[tuple[Observation, ...]]:
        return zip(*(runner.observe(batch) for runner in runners.values()), strict=True)

    first, rows = next(iter(runners.values())), {name: list[DevRow]() for name in runners}
    usable = [each for each in dev if all(each[0].pair) and first.fits(each[0].pair)]
    if len(usable) < 2:
        raise QEError("Tuning needs at least two rows that have both sides and fit the models' window.")
    for start in track(range(0, len(usable), _ROWS_AT_ONCE), "Reading dev"):
        block = usable[start : start + _ROWS_AT_ONCE]
        for labels, observations in zip(block, first.map(by_all, [each[0].pair for each in block]), strict=True):
            for name, observation in zip(runners, observations, strict=True):
                rows[name].append(DevRow(*labels, observation))
    return rows
