"""`tune`: choose, on dev, everything in ensemble.json that training does not."""

import shutil
from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path

import numpy as np

from explainable_qe.components.base import ModelLoader
from explainable_qe.components.catalog import Models, read_catalog
from explainable_qe.components.ensemble import (
    ENSEMBLE,
    EVEN_ODDS,
    Mix,
    ModelOutputs,
    Preset,
    apply_mixes,
    place_signals,
    sentence_signals,
)
from explainable_qe.components.runner import ComponentRunner
from explainable_qe.modeling.hardware import choose_device
from explainable_qe.records import Levels
from explainable_qe.training.datasets import Sources
from explainable_qe.training.recipe import TuningRecipe
from explainable_qe.training.tuning import thresholds
from explainable_qe.training.tuning.components import fit_settings
from explainable_qe.training.tuning.fitting import (
    squared_loss,
)
from explainable_qe.training.tuning.observation import DevRow, observe, read_dev
from explainable_qe.training.tuning.weighting import CORPUS_WEIGHTS, USERS_WEIGHTS, fit_on_rows, wanted_score
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.progress import note
from explainable_qe.utils.storage import write_json


def tune(
    recipe: TuningRecipe,
    data: Path | None,
    models: Models,
    out: Path,
    device: str | None = None,
    presets: Sequence[str] | None = None,
) -> None:
    """Write an ensemble.json into `out`, with a copy of each of its models that is not there yet.

    Args:
        recipe: names the dev sets.
        data: the folder of public corpora.
        models: as for `load`.
        out: the folder to write.
        device: by default CUDA, when there is one.
        presets: those to fit, by default all. The others stay as they are.
    """
    catalog, hardware = read_catalog(models), choose_device(device)
    if (out / ENSEMBLE).exists() and not out.samefile(catalog.home):
        raise QEError(f"{out} already holds another ensemble. Choose another --out.")
    chosen = {name: catalog.preset(name) for name in presets or catalog.ensemble.presets}
    dev, loader = read_dev(Sources(data, recipe.helpers, hardware), recipe), ModelLoader(catalog.folder, hardware)
    runners = {
        name: ComponentRunner(loader, preset, catalog.ensemble.proposer)
        for name, preset in chosen.items()
        if preset.fit != "nothing"
    }
    rows = observe(runners, dev) if runners else {}
    tuned = dict(catalog.ensemble.presets)
    for name, preset in chosen.items():
        note(f"Fitting {name}.")
        tuned[name] = fit(runners[name], rows[name]) if name in runners else preset.unfitted()
    for name, folder in catalog.folders().items():
        if not ((out / name).exists() and (out / name).samefile(folder)):
            shutil.copytree(folder, out / name, dirs_exist_ok=True)
    ensemble = catalog.ensemble.model_copy(update={"presets": tuned})
    write_json(out / ENSEMBLE, ensemble.model_dump(mode="json", exclude_none=True))


def fit(runner: ComponentRunner, rows: list[DevRow]) -> Preset:
    """Whatever the rows have no labels for stays as it was."""
    components = {}
    for name, component in runner.components.items():
        component.settings = fit_settings(component, rows)
        components[name] = component.settings.model_dump(mode="json", exclude_none=True)
    preset = runner.preset.model_copy(update={"components": components})
    found = [runner.outputs(row.observation) for row in rows]
    return _fit_thresholds(_fit_mixes(preset, rows, found) if preset.fit == "mix" else preset, rows, found)


def _fit_mixes(before: Preset, rows: list[DevRow], found: list[ModelOutputs]) -> Preset:
    signals = [place_signals(each) for each in found]

    def fit_levels(kind: str, fallback: Levels[Mix] | None, weights: dict[str, float]) -> Levels[Mix]:
        mixes = []
        for level in range(len(Levels._fields)):
            labels = [getattr(row.example, kind)[level] for row in rows]
            old = fallback[level] if fallback and fallback[level].weights.keys() <= signals[0][level].keys() else None
            mean = Mix(weights=dict.fromkeys(found[0].estimates, 1 / len(found[0].estimates)))
            mixes.append(fit_on_rows(rows, [each[level] for each in signals], labels, old, weights=weights) or mean)
        return Levels(*mixes)

    error_mixes = fit_levels("errors", before.errors, USERS_WEIGHTS)
    major_mixes = fit_levels("major", before.major, CORPUS_WEIGHTS)
    sentences = [
        sentence_signals(each, apply_mixes(error_mixes, places), apply_mixes(major_mixes, places))
        for each, places in zip(found, signals, strict=True)
    ]
    qualities = [np.array([wanted_score(row) / 100]) for row in rows]
    score = fit_on_rows(rows, sentences, qualities, before.score, squared_loss, USERS_WEIGHTS)
    if not score:
        raise QEError("The dev rows all have the same score, or none. Give rows that differ in quality.")
    return before.model_copy(update={"errors": error_mixes, "major": major_mixes, "score": score})


def _fit_thresholds(preset: Preset, rows: list[DevRow], found: list[ModelOutputs]) -> Preset:
    verdicts, labels = [preset.mix(each) for each in found], [row.example.errors for row in rows]
    errors, major = [each.errors for each in verdicts], [each.major or each.errors for each in verdicts]
    # Measured pairs have their own, so the default is chosen where it will be used.
    unseen = [index for index, row in enumerate(rows) if row.corpus == "unseen"] or range(len(rows))
    default = thresholds.by_level(
        [rows[i] for i in unseen],
        [labels[i] for i in unseen],
        [errors[i] for i in unseen],
        thresholds.edit_set,
        preset.thresholds,
    )
    tuned = {thresholds.edit_set(row) for row in rows}
    kept = {languages: old for languages, old in preset.pair_thresholds.items() if languages not in tuned}
    own = {
        name: thresholds.by_level(
            rows,
            labels,
            [each.estimates[name].errors for each in found],
            attrgetter("corpus"),
            preset.component_thresholds.get(name, EVEN_ODDS),
        )
        for name in found[0].estimates
    }
    return preset.model_copy(
        update={
            "thresholds": default,
            "pair_thresholds": kept | thresholds.for_each_pair(rows, errors, default),
            "component_thresholds": own,
            "marking": thresholds.for_marks(rows, errors, major, preset.marking),
        }
    )
