"""Labels from other models: a trained tagger's opinions, and what an entailment model knew before it was adapted."""

from dataclasses import replace
from pathlib import Path

import torch

from explainable_qe.corpora.examples import Example, Group
from explainable_qe.modeling.batching import map_sorted
from explainable_qe.modeling.encoders.base import Encoder
from explainable_qe.modeling.encoders.loading import load_encoder
from explainable_qe.modeling.predictions import tagged
from explainable_qe.modeling.storage.weights import load_network, read_config
from explainable_qe.records import Estimate, Floats, Levels, Pair


@torch.inference_mode()
def teacher_estimates(folder: Path, pairs: list[Pair], device: torch.device) -> dict[Pair, Estimate]:
    settings = read_config(folder).model
    encoder = load_encoder(settings.encoder, device)
    network, fitting = load_network(folder, settings, encoder), list(filter(encoder.fits, pairs))

    def estimate(batch: list[Pair]) -> list[Estimate]:
        return tagged(network(encoder.encode(encoder.tokenizer.lay_out(batch, device))))

    return dict(zip(fitting, map_sorted(estimate, fitting, encoder.tokenizer.size, encoder.batch_tokens), strict=True))


def with_teacher(groups: list[Group], folder: Path, device: torch.device) -> list[Group]:
    """Each label moves halfway to the teacher's. One post-editor's choices are noisy, and a larger model's are not."""
    estimates = teacher_estimates(folder, [example.pair for group in groups for example in group], device)

    def halfway(ours: Levels[Floats], theirs: Levels[Floats]) -> Levels[Floats]:
        return Levels(*((first + second) / 2 for first, second in zip(ours, theirs, strict=True)))

    def taught(example: Example) -> Example:
        if not (estimate := estimates.get(example.pair)):
            return example
        return replace(
            example,
            errors=halfway(example.errors, estimate.errors),
            major=halfway(example.major, estimate.major or example.major),
            quality=(example.quality + estimate.score) / 2,
        )

    return [list(map(taught, group)) for group in groups]


@torch.inference_mode()
def entailment_logits(encoder: Encoder, pairs: list[Pair]) -> dict[Pair, Floats]:
    """Three logits from the source to the translation, and three back."""
    head = encoder.entailment_head().to(encoder.device)
    upper = encoder.upper_layers().prepare_for_inference(encoder.precision, encoder.sample).to(encoder.device)

    def classify(batch: list[Pair]) -> list[Floats]:
        both = [each for pair in batch for each in (pair, Pair(pair.translation, pair.source))]
        layout = encoder.tokenizer.lay_out(both, encoder.device)
        first = upper.read(encoder.encode(layout).hidden, layout)[layout.extents[:, 0]]
        return list(head(first).view(len(batch), -1).cpu().numpy())

    return dict(zip(pairs, map_sorted(classify, pairs, encoder.tokenizer.size, encoder.batch_tokens // 2), strict=True))


def with_anchors(groups: list[Group], encoder: Encoder) -> list[Group]:
    """Unless it is held to these, an adapted entailment model forgets near neighbours, such as kidney and liver."""
    logits = entailment_logits(encoder, [each.pair for group in groups for each in group if encoder.fits(each.pair)])
    return [[replace(example, entailment=logits.get(example.pair)) for example in group] for group in groups]
