"""The losses. Each label that an example has adds its own term, so corpora mix freely in a batch."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from explainable_qe.corpora.examples import Example, Group
from explainable_qe.modeling.network import MOST_PLACEHOLDERS, Output, Tags
from explainable_qe.records import WORD_CATEGORIES, Levels
from explainable_qe.training.labels import Labels, labels_of
from explainable_qe.training.recipe import Recipe

# Chosen so that no term drowns the others: gaps are rarely BAD, and squared errors on 0 to 1 are small.
_LEVEL_WEIGHTS = Levels(words=1.0, gaps=1.0, source=0.5)
_MAJOR_WEIGHT = 0.5
_QUALITY_WEIGHT, _DA_WEIGHT, _HTER_WEIGHT = 4.0, 0.15, 1.0
_PLACEHOLDER_WEIGHT = 0.02
_RANKING_WEIGHT = 0.2
_CATEGORY_WEIGHT = 0.05


def batch_loss(output: Output, groups: Sequence[Group], recipe: Recipe) -> Tensor:
    settings, examples = recipe.training, [example for group in groups for example in group]
    loss = _sentence_loss(output, examples) + _RANKING_WEIGHT * ranking_loss(output.quality, groups, settings.margin)
    if output.entailment is not None:
        loss = loss + settings.anchor_weight * anchoring_loss(output.entailment, examples)
    if output.tags and output.tags.categories is not None:
        loss = loss + _CATEGORY_WEIGHT * _category_loss(output.tags.categories, examples)
    if output.tags:
        labels = [labels_of(example, output.layout.tokenizer, recipe.model.subwords) for example in examples]
        loss = loss + _tag_loss(output.tags, labels, settings.bad_weight)
        loss = loss + _PLACEHOLDER_WEIGHT * _placeholder_loss(output.tags.placeholders, labels)
    return loss


def ranking_loss(quality: Tensor, groups: Sequence[Group], margin: float) -> Tensor:
    """Each variant of a seed must beat those of the next rank down by the margin."""
    better, worse, start = [], [], 0
    for group in groups:
        for (first, good), (second, bad) in permutations(enumerate(group, start), 2):
            if bad.rank == good.rank + 1:
                better.append(first)
                worse.append(second)
        start += len(group)
    return (margin - quality[better] + quality[worse]).relu().sum() / len(quality)


def tagging_loss(logits: Tensor, labels: Tensor, bad_weight: float = 1.0) -> Tensor:
    """L_OK + mu * L_BAD, averaged over the places of the batch."""
    losses = functional.binary_cross_entropy_with_logits(
        logits, labels.nan_to_num(), pos_weight=logits.new_tensor(bad_weight), reduction="none"
    )
    return (losses * ~labels.isnan()).sum() / max(len(labels), 1)


def anchoring_loss(entailment: Tensor, examples: Sequence[Example]) -> Tensor:
    """The squared distance from the unadapted model's logits, for the examples that have them."""
    known = {row: example.entailment for row, example in enumerate(examples) if example.entailment is not None}
    if not known:
        return entailment.new_zeros(())
    return (entailment[list(known)] - entailment.new_tensor(np.array([*known.values()]))).square().mean(1).sum() / len(
        examples
    )


def _category_loss(logits: Tensor, examples: Sequence[Example]) -> Tensor:
    """Each example's wrong words share one vote, so that a long error does not outweigh a typo."""
    targets, start = np.zeros(logits.shape, np.float32), 0
    for example in examples:
        for word, category in example.categories:
            if category in WORD_CATEGORIES:
                targets[start + word, WORD_CATEGORIES.index(category)] += 1 / len(example.categories)
        start += len(example.pair.translation)
    return functional.cross_entropy(logits, logits.new_tensor(targets), reduction="sum") / len(examples)


def _sentence_loss(output: Output, examples: Sequence[Example]) -> Tensor:
    labels = output.quality.new_tensor([(example.quality / 100, example.da, example.hter) for example in examples])
    errors = torch.stack([output.quality.sigmoid(), output.da, output.hter], 1) - labels.nan_to_num()
    return (
        (errors.square() * ~labels.isnan() * labels.new_tensor([_QUALITY_WEIGHT, _DA_WEIGHT, _HTER_WEIGHT]))
        .sum(1)
        .mean()
    )


def _tag_loss(tags: Tags, examples: Sequence[Labels], bad_weight: float) -> Tensor:
    terms = []
    for level, weight in enumerate(_LEVEL_WEIGHTS):
        errors = tags.errors[level].new_tensor(np.concatenate([example.errors[level] for example in examples]))
        major = errors.new_tensor(np.concatenate([example.major[level] for example in examples]))
        terms.append(weight * tagging_loss(tags.errors[level], errors, bad_weight))
        terms.append(weight * _MAJOR_WEIGHT * tagging_loss(tags.major[level], major))
    return torch.stack(terms).sum()


def _placeholder_loss(placeholders: Tensor, examples: Sequence[Labels]) -> Tensor:
    """How many subwords a BAD gap lacks. The tag loss already covers whether it lacks any."""
    gaps, counts, start = list[int](), list[int](), 0
    for example in examples:
        gaps += [start + gap for gap in example.counts]
        counts += example.counts.values()
        start += len(example.errors.gaps)
    classes = torch.tensor(counts, dtype=torch.long, device=placeholders.device).clamp(1, MOST_PLACEHOLDERS) - 1
    return functional.cross_entropy(placeholders[gaps, 1:], classes, reduction="sum") / len(examples)
