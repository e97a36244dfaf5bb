"""`tune`: choose, on dev, everything in ensemble.json that training does not."""

import shutil
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import softmax

from explainable_qe.annotation.spans import Marking
from explainable_qe.components.catalog import Models, read_catalog
from explainable_qe.components.ensemble import (
    ENSEMBLE,
    EVEN_ODDS,
    Components,
    Ensemble,
    Mix,
    ModelOutputs,
    Preset,
    Signals,
    apply_mixes,
    place_signals,
    sentence_signals,
)
from explainable_qe.components.levenshtein import blend
from explainable_qe.components.runner import ComponentRunner, model_outputs
from explainable_qe.components.transquest import (
    Attention,
    Readout,
    TransQuestSettings,
    explain,
    gap_signals,
    readout_signals,
)
from explainable_qe.modeling.hardware import choose_device
from explainable_qe.records import Estimate, Floats, Levels
from explainable_qe.training.datasets import Sources
from explainable_qe.training.recipe import TuningRecipe
from explainable_qe.training.tuning import thresholds
from explainable_qe.training.tuning.fitting import (
    Loss,
    can_learn,
    fit_mix,
    log_loss,
    mean_mcc,
    nelder_mead,
    squared_loss,
)
from explainable_qe.training.tuning.head_choice import choose_heads
from explainable_qe.training.tuning.observation import DevRow, observe, read_dev
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.progress import note
from explainable_qe.utils.storage import write_json

_UNFITTED = Preset(thresholds=EVEN_ODDS, component_thresholds={}, marking=Marking(minor=EVEN_ODDS, major=EVEN_ODDS))
_CORPUS_WEIGHTS = {"unseen": 0.0}  # those rows choose the default thresholds, and fit nothing
# The other corpora's scores come from a rule. These are people's, and the scale is theirs.
_SCORE_WEIGHTS = _CORPUS_WEIGHTS | {"mlqe-pe": 30.0}


def tune(recipe: TuningRecipe, data: Path | None, models: Models, out: Path, device: str | None = None) -> None:
    """Write an ensemble.json into `out`, with a copy of each of its models that is not there yet."""
    catalog, hardware = read_catalog(models), choose_device(device)
    if (out / ENSEMBLE).exists() and not out.samefile(catalog.home):
        raise QEError(f"{out} already holds another ensemble. Choose another --out.")
    dev = read_dev(Sources(data, recipe.helpers, hardware), recipe)
    components = dict(catalog.ensemble.components)
    if "levenshtein" in components:
        components["levenshtein"] = {"models": dict.fromkeys(_taggers(catalog.ensemble), 1)}
    runner = ComponentRunner(catalog, components, hardware)
    ensemble = fit(catalog.ensemble, observe(runner, dev))
    for name, folder in runner.loader.loaded.items():
        if not ((out / name).exists() and (out / name).samefile(folder)):
            shutil.copytree(folder, out / name, dirs_exist_ok=True)
    write_json(out / ENSEMBLE, ensemble.model_dump(mode="json", exclude_none=True))


def _taggers(ensemble: Ensemble) -> list[str]:
    """The levenshtein models that jhu2021 mixes: those that it had, and the default's."""
    jhu = ensemble.presets.get("jhu2021")
    listed = ((jhu and jhu.components) or ensemble.components, ensemble.components)
    return list({name: None for each in listed for name in each["levenshtein"]["models"]})


def fit(ensemble: Ensemble, rows: list[DevRow]) -> Ensemble:
    """Whatever the rows have no labels for stays as it was."""
    components, presets = dict(ensemble.components), dict(ensemble.presets)
    if "transquest" in components:
        note("Choosing transquest's attention heads.")
        components["transquest"] = _fit_transquest(TransQuestSettings(**components["transquest"]), rows)
    if "levenshtein" in components:
        note("Weighing levenshtein's models.")
        components["levenshtein"] = _fit_blend(rows, list(components["levenshtein"]["models"]))
        jhu = {"levenshtein": _fit_blend(rows, _taggers(ensemble))}
        before = presets.get("jhu2021", _UNFITTED).model_copy(update={"components": jhu})
        presets["jhu2021"] = _fit_thresholds(before, rows, outputs_of(jhu, rows))
    if {"transquest", "divergent"} <= components.keys():
        presets["umd2021"] = _umd2021(components)
    note("Fitting the ensemble.")
    found = outputs_of(components, rows)
    presets["default"] = _fit_thresholds(_fit_mixes(presets.get("default", _UNFITTED), rows, found), rows, found)
    return ensemble.model_copy(update={"components": components, "presets": dict(sorted(presets.items()))})


def outputs_of(components: Components, rows: Sequence[DevRow]) -> list[ModelOutputs]:
    transquest = TransQuestSettings(**components.get("transquest", {}))

    def estimate(name: str, row: DevRow) -> Estimate:
        output = row.outputs[name]
        if name == "transquest":
            return explain(row.example.pair, output, row.alignment.links, transquest)
        if name == "levenshtein":
            weights = components[name]["models"]
            return blend([output[model] for model in weights], list(weights.values()))
        assert isinstance(output, Estimate)
        return output

    return [model_outputs({name: estimate(name, row) for name in components}, row.alignment) for row in rows]


def _umd2021(components: Components) -> Preset:
    """Nothing of it is fitted: even odds make a tag or a mark."""
    regressor = {key: value for key, value in components["transquest"].items() if key in ("model", "classifier")}
    both = {"transquest": regressor, "divergent": components["divergent"]}
    return _UNFITTED.model_copy(
        update={"components": both, "lime": True, "component_thresholds": dict.fromkeys(both, EVEN_ODDS)}
    )


def _fit_mix(
    rows: Sequence[DevRow],
    signals: Sequence[Signals],
    labels: Sequence[Floats],
    before: Mix | None,
    loss: Loss = log_loss,
    weights: dict[str, float] = _CORPUS_WEIGHTS,
) -> Mix | None:
    """Each corpus counts once, or by its weight, and its language pairs share that equally."""
    sizes = Counter((row.corpus, row.part) for row in rows)
    parts = Counter(corpus for corpus, _ in sizes)
    shares = [weights.get(row.corpus, 1) / sizes[row.corpus, row.part] / parts[row.corpus] for row in rows]
    counted = [each for each, share in zip(labels, shares, strict=True) if share]
    return fit_mix(signals, labels, shares, loss) if can_learn(counted) else before


def _fit_transquest(before: TransQuestSettings, rows: list[DevRow]) -> dict[str, Any]:
    rows = [row for row in rows if row.corpus != "unseen"]
    attention: list[Attention] = [row.outputs["transquest"] for row in rows]

    def readout(side: str) -> Readout:
        old: Readout = getattr(before, side)
        received = [getattr(each, side) for each in attention]
        labels = [getattr(row.example.errors, side) for row in rows]
        heads = choose_heads(received, labels) or old.heads
        signals = [readout_signals(values, heads, each.score) for values, each in zip(received, attention, strict=True)]
        return Readout(heads=heads, scale=_fit_mix(rows, signals, labels, None) or old.scale)

    settings = before.model_copy(update={"words": readout("words"), "source": readout("source")})
    sources = (
        explain(row.example.pair, each, row.alignment.links, settings).errors.source
        for row, each in zip(rows, attention, strict=True)
    )
    signals = [
        gap_signals(row.example.pair, source, row.alignment.links) for row, source in zip(rows, sources, strict=True)
    ]
    gaps = _fit_mix(rows, signals, [row.example.errors.gaps for row in rows], before.gaps)
    return settings.model_copy(update={"gaps": gaps}).model_dump(mode="json", exclude_none=True)


def _fit_blend(rows: list[DevRow], names: list[str]) -> dict[str, Any]:
    """The poster's method: weights of a linear mix of probabilities, and its threshold, for the best word MCC."""
    rows = [row for row in rows if row.corpus != "unseen"]
    values = [np.stack([row.outputs["levenshtein"][name].errors.words for name in names]) for row in rows]
    sets = thresholds.gather(rows, [row.example.errors.words for row in rows], values, thresholds.edit_set)

    def cost(point: Floats) -> float:
        weights, threshold = softmax([0, *point[1:]]), point[0] / 10  # so that one step suits all
        return -mean_mcc([(gold, weights @ found) for gold, found in sets], threshold)

    point = nelder_mead(cost, [4.0] + [0.0] * (len(names) - 1), step=1.0)
    return {
        "models": {
            name: max(round(weight, 4), 1e-4)
            for name, weight in zip(names, softmax([0, *point[1:]]).tolist(), strict=True)
        }
    }


def _fit_mixes(before: Preset, rows: list[DevRow], found: list[ModelOutputs]) -> Preset:
    signals = [place_signals(each) for each in found]

    def fit_levels(kind: str, fallback: Levels[Mix] | None) -> Levels[Mix]:
        mixes = []
        for level in range(len(Levels._fields)):
            labels = [getattr(row.example, kind)[level] for row in rows]
            old = fallback[level] if fallback and fallback[level].weights.keys() <= signals[0][level].keys() else None
            mean = Mix(weights=dict.fromkeys(found[0].estimates, 1 / len(found[0].estimates)))
            mixes.append(_fit_mix(rows, [each[level] for each in signals], labels, old) or mean)
        return Levels(*mixes)

    error_mixes, major_mixes = fit_levels("errors", before.errors), fit_levels("major", before.major)
    sentences = [
        sentence_signals(each, apply_mixes(error_mixes, places), apply_mixes(major_mixes, places))
        for each, places in zip(found, signals, strict=True)
    ]
    qualities = [np.array([row.example.quality / 100]) for row in rows]
    score = _fit_mix(rows, sentences, qualities, before.score, squared_loss, _SCORE_WEIGHTS)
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
