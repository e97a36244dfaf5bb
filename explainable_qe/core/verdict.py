"""Putting the models' readings of a segment's pieces, and the rules, together into an Assessment."""

import math
from collections.abc import Sequence

import numpy as np

from explainable_qe.core.checks import run_checks
from explainable_qe.core.ensemble import Preset, Reading, apply_thresholds
from explainable_qe.core.languages import base_code, detect
from explainable_qe.core.pieces import join
from explainable_qe.core.records import Assessment, Estimate, Floats, Levels, Pair, Piece, Segment
from explainable_qe.core.spans import find_spans, overrule

Readings = Sequence[tuple[Piece, Reading | None]]
"""A piece with an empty side has no reading: it needs no model."""


def unmatched(pair: Pair) -> Estimate:
    """The rule for text with nothing on the other side: the lowest score, and all of it wrong."""
    errors = Levels[Floats](*(np.ones(size) for size in pair.sizes))
    errors.gaps[:] = not pair.translation.words
    return Estimate(0.0, errors, errors)


def conclude(
    segment: Segment, pair: Pair, readings: Readings, preset: Preset, measured_pairs: Sequence[str], signature: str
) -> Assessment:
    mixed = join([preset.mix(reading) if reading else unmatched(piece.of(pair)) for piece, reading in readings])
    components = {
        name: join([reading.estimates[name] if reading else unmatched(piece.of(pair)) for piece, reading in readings])
        for name in preset.component_thresholds
    }
    links = [
        (piece.source[0] + source_word, piece.translation[0] + word)
        for piece, reading in readings
        for source_word, word in (reading.links if reading else ())
    ]
    checks = run_checks(pair, segment.source_language, segment.target_language)
    errors, major = (overrule(pair, values, checks) for values in (mixed.errors, mixed.major or mixed.errors))
    spans = find_spans(pair, errors, major, links, preset.marking)
    source_language = segment.source_language or detect(pair.source.raw)
    target_language = segment.target_language or detect(pair.translation.raw)
    languages = f"{base_code(source_language)}-{base_code(target_language)}"
    tags = apply_thresholds(errors, preset.pair_thresholds.get(languages, preset.thresholds))
    for span in spans:  # a caret may rest on the source's evidence, which its gap's own value lacks
        if span.is_omission:
            tags.gaps[span.places] = True
    return Assessment(
        segment=segment,
        pair=pair,
        pieces=tuple(piece for piece, _ in readings),
        source_language=source_language,
        target_language=target_language,
        verdict=Estimate(mixed.score * math.prod(check.keeps for check in checks), errors, major),
        tags=tags,
        alignment=tuple(links),
        spans=spans,
        checks=checks,
        components=components,
        component_tags={
            name: apply_thresholds(each.errors, preset.component_thresholds[name]) for name, each in components.items()
        },
        measured=languages in measured_pairs,
        signature=signature,
    )
