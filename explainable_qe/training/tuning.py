"""`tune`: choose, on dev, everything in ensemble.json that training does not."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax

from explainable_qe.components.base import Batch
from explainable_qe.components.levenshtein import Levenshtein, LevenshteinSettings, blend
from explainable_qe.components.panel import Panel, reading
from explainable_qe.components.transquest import (
    Attention,
    Readout,
    TransQuest,
    TransQuestSettings,
    explain,
    gap_signals,
    readout_signals,
)
from explainable_qe.core.ensemble import (
    ENSEMBLE,
    Ensemble,
    Marking,
    Preset,
    Reading,
    apply_mixes,
    place_signals,
    read_ensemble,
    sentence_signals,
)
from explainable_qe.core.progress import note, track
from explainable_qe.core.records import Estimate, Floats, Levels
from explainable_qe.core.storage import write_json
from explainable_qe.neural.alignment import Alignment
from explainable_qe.neural.hardware import choose_device
from explainable_qe.training.datasets import Sources
from explainable_qe.training.examples import Example
from explainable_qe.training.fitting import fit_mix, fit_threshold, mean_mcc, nelder_mead, squared_loss
from explainable_qe.training.head_choice import choose_heads
from explainable_qe.training.recipe import TuningRecipe

_CHUNK = 128
# The share of human translations that may get a mark. Readers stop trusting a tool that marks sound text.
_MINOR_ALARMS, _MAJOR_ALARMS = Levels(words=0.25, gaps=0.03, source=0.06), Levels(words=0.1, gaps=0.01, source=0.03)


class Row(NamedTuple):
    """A dev example, with each component's output before anything that tuning chooses."""

    example: Example
    corpus: str
    part: str
    outputs: dict[str, Any]
    alignment: Alignment


SetOf = Callable[[Row], str | None]


def tune(recipe: TuningRecipe, data: Path, folder: Path, device: str | None = None) -> None:
    ensemble, hardware = read_ensemble(folder), choose_device(device)
    rows = observe(Panel(folder, ensemble, hardware), Sources(data, recipe.helpers, hardware), recipe)
    write_json(folder / ENSEMBLE, fit(ensemble, rows).model_dump(mode="json"))


def observe(panel: Panel, sources: Sources, recipe: TuningRecipe) -> list[Row]:
    """Run the models over dev, once."""

    def outputs(batch: Batch) -> Iterator[tuple[dict[str, Any], Alignment]]:
        columns: dict[str, Sequence[Any]] = {}
        for name, component in panel.components.items():
            if isinstance(component, TransQuest):
                columns[name] = component.attention(batch)
            else:
                columns[name] = (
                    component.opinions(batch) if isinstance(component, Levenshtein) else component.estimate(batch)
                )
        for row, alignment in enumerate(batch.alignments):
            yield {name: column[row] for name, column in columns.items()}, alignment

    examples = [
        (example, settings.corpus, part)
        for settings in recipe.data
        for part, dev in sources.dev(settings).items()
        for example in dev
        if all(example.pair) and panel.fits(example.pair)
    ]
    rows = []
    for start in track(range(0, len(examples), _CHUNK), "Reading dev"):
        chunk = examples[start : start + _CHUNK]
        results = panel.map(outputs, [example.pair for example, _, _ in chunk])
        rows += [Row(*labels, *result) for labels, result in zip(chunk, results, strict=True)]
    return rows


def fit(ensemble: Ensemble, rows: list[Row]) -> Ensemble:
    components = dict(ensemble.components)
    estimates: dict[str, list[Estimate]] = {name: [row.outputs[name] for row in rows] for name in components}
    if "transquest" in components:
        note("Choosing transquest's attention heads.")
        readouts = _fit_transquest(components["transquest"]["model"], rows)
        components["transquest"] = readouts.model_dump(mode="json")
        estimates["transquest"] = [
            explain(row.example.pair, row.outputs["transquest"], row.alignment.links, readouts) for row in rows
        ]
    if "levenshtein" in components:
        note("Weighing levenshtein's models.")
        names = list(components["levenshtein"]["models"])
        weights = _fit_blend(rows, len(names))
        components["levenshtein"] = LevenshteinSettings(models=dict(zip(names, weights, strict=True))).model_dump()
        estimates["levenshtein"] = [blend(row.outputs["levenshtein"], weights) for row in rows]
    note("Fitting the ensemble.")
    readings = [
        reading({name: each[index] for name, each in estimates.items()}, row.alignment)
        for index, row in enumerate(rows)
    ]
    return ensemble.model_copy(update={"components": components, "presets": {"default": _fit_preset(rows, readings)}})


def _shares(rows: Sequence[Row]) -> list[float]:
    """Every corpus counts the same, and so does every language pair within it."""
    sizes = Counter((row.corpus, row.part) for row in rows)
    parts = Counter(corpus for corpus, _ in sizes)
    return [1 / sizes[row.corpus, row.part] / parts[row.corpus] for row in rows]


def _edit_set(row: Row) -> str | None:
    """Tags say what a post-editor would change, so they are chosen on each language pair that has edit tags."""
    return row.part if row.corpus == "mlqe-pe" else None


def _error_set(row: Row) -> str | None:
    """A post-editor changes much that is no error, so marks are chosen on the other corpora."""
    return None if row.corpus == "mlqe-pe" else f"{row.corpus} {row.part}"


def _sets(
    rows: Sequence[Row], labels: Sequence[Floats], values: Sequence[Floats], set_of: SetOf
) -> list[tuple[Floats, Floats]]:
    """Labels and values, gathered by set. If no row has a set, they all make one."""
    members = defaultdict(list)
    for index, row in enumerate(rows):
        members[set_of(row)].append(index)
    chosen = [indices for name, indices in members.items() if name] or [members[None]]
    return [(np.hstack([labels[i] for i in indices]), np.hstack([values[i] for i in indices])) for indices in chosen]


def _thresholds(
    rows: Sequence[Row], labels: Sequence[Levels[Floats]], values: Sequence[Levels[Floats]], set_of: SetOf
) -> Levels[float]:
    levels = zip(zip(*labels, strict=True), zip(*values, strict=True), strict=True)
    return Levels(*(fit_threshold(_sets(rows, *level, set_of)) for level in levels))


def _mark_thresholds(
    rows: Sequence[Row], labels: Sequence[Levels[Floats]], values: Sequence[Levels[Floats]], alarms: Levels[float]
) -> Levels[float]:
    """The best thresholds for MCC, raised until no more than `alarms` of the human translations reach them."""
    best = _thresholds(rows, labels, values, _error_set)
    sound = [each for row, each in zip(rows, values, strict=True) if row.corpus == "ntrex" and not row.example.rank]
    if not sound:
        return best
    peaks = np.array([[level.max() for level in each] for each in sound]).T  # [levels, sentences]
    least = [round(float(np.quantile(level, 1 - share)), 4) for level, share in zip(peaks, alarms, strict=True)]
    return Levels(*map(max, best, least))


def _fit_transquest(model: str, rows: list[Row]) -> TransQuestSettings:
    attention: list[Attention] = [row.outputs["transquest"] for row in rows]

    def readout(side: str) -> Readout:
        received, labels = (
            [getattr(each, side) for each in attention],
            [getattr(row.example.errors, side) for row in rows],
        )
        heads = choose_heads(received, labels)
        signals = [readout_signals(values, heads, each.score) for values, each in zip(received, attention, strict=True)]
        return Readout(heads=heads, scale=fit_mix(signals, labels, _shares(rows)))

    settings = TransQuestSettings(model=model, words=readout("words"), source=readout("source"))
    signals = [
        gap_signals(
            row.example.pair,
            explain(row.example.pair, each, row.alignment.links, settings).errors.source,
            row.alignment.links,
        )
        for row, each in zip(rows, attention, strict=True)
    ]
    return settings.model_copy(
        update={"gaps": fit_mix(signals, [row.example.errors.gaps for row in rows], _shares(rows))}
    )


def _fit_blend(rows: list[Row], count: int) -> list[float]:
    """The poster's method: weights of a linear mix of probabilities, and its threshold, for the best word MCC."""
    labels = [row.example.errors.words for row in rows]
    by_model = [
        _sets(rows, labels, [row.outputs["levenshtein"][model].errors.words for row in rows], _edit_set)
        for model in range(count)
    ]
    sets = [(each[0][0], np.stack([values for _, values in each])) for each in zip(*by_model, strict=True)]

    def cost(point: Floats) -> float:
        weights = softmax([0, *point[1:]])
        return -mean_mcc(
            [(gold, weights @ values) for gold, values in sets], point[0] / 10
        )  # so that one step suits all

    point = nelder_mead(cost, [4.0] + [0.0] * (count - 1), step=1.0)
    return [max(round(weight, 4), 1e-4) for weight in softmax([0, *point[1:]]).tolist()]


def _fit_preset(rows: list[Row], readings: list[Reading]) -> Preset:
    shares, signals = _shares(rows), [place_signals(each) for each in readings]
    error_labels, major_labels = [row.example.errors for row in rows], [row.example.major for row in rows]
    error_mixes, major_mixes = (
        Levels(
            *(
                fit_mix([each[level] for each in signals], [each[level] for each in labels], shares)
                for level in range(3)
            )
        )
        for labels in (error_labels, major_labels)
    )
    errors, major = ([apply_mixes(mixes, each) for each in signals] for mixes in (error_mixes, major_mixes))
    sentences = [sentence_signals(*each) for each in zip(readings, errors, major, strict=True)]
    return Preset(
        errors=error_mixes,
        major=major_mixes,
        score=fit_mix(sentences, [np.array(row.example.quality / 100) for row in rows], shares, squared_loss),
        thresholds=_thresholds(rows, error_labels, errors, _edit_set),
        component_thresholds={
            name: _thresholds(
                rows, error_labels, [each.estimates[name].errors for each in readings], attrgetter("corpus")
            )
            for name in readings[0].estimates
        },
        marking=Marking(
            minor=_mark_thresholds(rows, error_labels, errors, _MINOR_ALARMS),
            major=_mark_thresholds(rows, major_labels, major, _MAJOR_ALARMS),
        ),
    )
