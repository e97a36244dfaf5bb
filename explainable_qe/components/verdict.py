"""Putting the models' readings of a segment's chunks, and the rules, together into an Assessment."""

import math
from collections.abc import Sequence
from functools import partial

from explainable_qe.annotation.errors import find_errors
from explainable_qe.annotation.spans import apply_thresholds, overrule
from explainable_qe.checks import run_checks
from explainable_qe.components.ensemble import ModelOutputs, Preset
from explainable_qe.components.merging import VariantOutputs, merge_estimates, merge_links
from explainable_qe.records import Assessment, Chunk, Estimate, Pair, Segment
from explainable_qe.text.languages import base_code, detect


def conclude(
    segment: Segment,
    pair: Pair,
    chunks: tuple[Chunk, ...],
    outputs: Sequence[VariantOutputs],
    preset: Preset,
    measured_pairs: Sequence[str],
    signature: str,
) -> Assessment:
    mixed, links = merge_estimates(pair, outputs, preset.mix), merge_links(outputs)
    components = {
        name: merge_estimates(pair, outputs, partial(_estimate_of, name)) for name in preset.component_thresholds
    }
    checks = run_checks(segment, pair, links)
    found = find_errors(pair, mixed, links, checks, preset.marking)
    errors = overrule(pair, mixed.errors, checks)
    major = overrule(pair, mixed.major or mixed.errors, checks, major_only=True)
    score = mixed.score * math.prod(check.score_factor for check in checks)
    source_language = segment.source_language or detect(pair.source.raw)
    target_language = segment.target_language or detect(pair.translation.raw)
    languages = f"{base_code(source_language)}-{base_code(target_language)}"
    tags = apply_thresholds(errors, preset.pair_thresholds.get(languages, preset.thresholds))
    for place in (place for error in found for place in error.marked if place.is_omission):
        tags.gaps[place.places] = True  # a caret may rest on the source's evidence, which its gap's own value lacks
    return Assessment(
        segment=segment,
        pair=pair,
        chunks=chunks,
        source_language=source_language,
        target_language=target_language,
        verdict=Estimate(score, errors, major, categories=mixed.categories),
        tags=tags,
        alignment=tuple(links),
        errors=found,
        checks=checks,
        components=components,
        component_tags={
            name: apply_thresholds(each.errors, preset.component_thresholds[name]) for name, each in components.items()
        },
        measured=languages in measured_pairs,
        signature=signature,
    )


def _estimate_of(component: str, outputs: ModelOutputs) -> Estimate:
    return outputs.estimates[component]
