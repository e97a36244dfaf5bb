"""What `tune` chooses inside a component."""

from functools import singledispatch

import numpy as np
from scipy.special import softmax

from explainable_qe.components.base import Component
from explainable_qe.components.levenshtein import Levenshtein, LevenshteinSettings
from explainable_qe.components.transquest import Attention, Readout, TransQuest, explain, gap_signals, readout_signals
from explainable_qe.records import Floats
from explainable_qe.training.tuning import thresholds
from explainable_qe.training.tuning.fitting import mean_mcc, nelder_mead
from explainable_qe.training.tuning.head_choice import choose_heads
from explainable_qe.training.tuning.observation import DevRow
from explainable_qe.training.tuning.weighting import fit_on_rows
from explainable_qe.utils.settings import Settings


@singledispatch
def fit_settings(component: Component, rows: list[DevRow]) -> Settings:
    """Most components have nothing to choose."""
    settings: Settings = component.settings
    return settings


@fit_settings.register
def _choose_attention_heads(component: TransQuest, rows: list[DevRow]) -> Settings:
    before = component.settings
    rows = [row for row in rows if row.corpus != "unseen"]
    attention: list[Attention] = [row.observation.observed[component.name] for row in rows]

    def readout(side: str) -> Readout:
        old: Readout = getattr(before, side)
        received = [getattr(each, side) for each in attention]
        labels = [getattr(row.example.errors, side) for row in rows]
        heads = choose_heads(received, labels) or old.heads
        signals = [readout_signals(values, heads, each.score) for values, each in zip(received, attention, strict=True)]
        return Readout(heads=heads, scale=fit_on_rows(rows, signals, labels, None) or old.scale)

    settings = before.model_copy(update={"words": readout("words"), "source": readout("source")})
    sources = (
        explain(row.example.pair, each, row.observation.alignment.links, settings).errors.source
        for row, each in zip(rows, attention, strict=True)
    )
    signals = [
        gap_signals(row.example.pair, source, row.observation.alignment.links)
        for row, source in zip(rows, sources, strict=True)
    ]
    gaps = fit_on_rows(rows, signals, [row.example.errors.gaps for row in rows], before.gaps)
    return settings.model_copy(update={"gaps": gaps})


@fit_settings.register
def _weigh_models(component: Levenshtein, rows: list[DevRow]) -> Settings:
    """The poster's method: a linear mix of probabilities for the best MCC. Major errors get a mix of their own."""
    names, rows = list(component.settings.models), [row for row in rows if row.corpus != "unseen"]

    def weigh(kind: str, set_of: thresholds.SetOf) -> dict[str, float]:
        values = [
            np.stack([getattr(each, kind).words for each in row.observation.observed[component.name]]) for row in rows
        ]
        sets = thresholds.gather(rows, [getattr(row.example, kind).words for row in rows], values, set_of)

        def cost(point: Floats) -> float:
            weights, threshold = softmax([0, *point[1:]]), point[0] / 10  # so that one step suits all
            return -mean_mcc([(gold, weights @ found) for gold, found in sets], threshold)

        point = nelder_mead(cost, [4.0] + [0.0] * (len(names) - 1), step=1.0)
        return dict(zip(names, softmax([0, *point[1:]]).round(4).clip(1e-4).tolist(), strict=True))

    if len(names) == 1:
        return component.settings
    return LevenshteinSettings(models=weigh("errors", thresholds.edit_set), major=weigh("major", thresholds.error_set))
