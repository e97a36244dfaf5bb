"""Word and sentence alignment, read from the shared layers of an encoder that keeps the two sides apart."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from explainable_qe.modeling.batching import map_sorted
from explainable_qe.modeling.encoders.attention import padding
from explainable_qe.modeling.encoders.base import Encoded, Encoder
from explainable_qe.modeling.tokenization import pool
from explainable_qe.records import Floats, Offsets, Pair, Text

_WEAKEST_LINK = 0.45
_EMBEDDED_WORDS = 60


class Alignment(NamedTuple):
    links: list[Offsets]  # (source word, translation word)
    cosines: Floats  # [source words, translation words]


def align(encoded: Encoded) -> list[Alignment]:
    layout = encoded.layout
    sources, translations = (
        functional.normalize(pool(encoded.hidden, ranges), dim=1)[padding(tuple(sizes), ranges.device).tokens]
        for ranges, sizes in ((layout.ranges.source, layout.sizes.source), (layout.ranges.words, layout.sizes.words))
    )
    padded = zip((sources @ translations.mT).cpu().numpy(), layout.sizes.source, layout.sizes.words, strict=True)
    matrices = (cosines[:rows, :columns].copy() for cosines, rows, columns in padded)
    return [Alignment(link(cosines), cosines) for cosines in matrices]


def similarities(encoded: Encoded) -> list[float]:
    """For each pair, the cosine between the mean vectors of its two sides."""
    means = torch.stack([half.mean(0) for half in encoded.hidden.split(encoded.layout.half_lengths)])
    return functional.cosine_similarity(means[::2], means[1::2]).tolist()


def link(cosines: Floats) -> list[Offsets]:
    """Words that are each other's best match, then left-over neighbours that match the same word, as in a compound."""
    if not cosines.size:
        return []
    best_for_source = cosines >= np.maximum(cosines.max(1, keepdims=True), _WEAKEST_LINK)
    best_for_translation = cosines >= np.maximum(cosines.max(0, keepdims=True), _WEAKEST_LINK)
    mutual = best_for_source & best_for_translation
    padded = np.pad(mutual, 1)
    links = (
        mutual
        | (best_for_source & ~mutual.any(1, keepdims=True) & (padded[:-2, 1:-1] | padded[2:, 1:-1]))
        | (best_for_translation & ~mutual.any(0, keepdims=True) & (padded[1:-1, :-2] | padded[1:-1, 2:]))
    )
    return [(source, translation) for source, translation in np.argwhere(links).tolist()]


def embed(
    encoder: Encoder, texts: list[Text], turn: Callable[[], AbstractContextManager[None]] = nullcontext
) -> Floats:
    """For each text, the sum of its subwords' unit vectors. Its first words are enough to tell which sentence it is."""
    pairs = []
    for text in texts:
        words = _EMBEDDED_WORDS
        while not encoder.fits(pair := Pair(text.part(0, words), Text("", ()))):
            words //= 2
        pairs.append(pair)

    def work(batch: list[Pair]) -> list[torch.Tensor]:
        with turn():
            encoded = encoder.encode(encoder.tokenizer.lay_out(batch, encoder.device))
        states = functional.normalize(encoded.hidden, dim=1).split(encoded.layout.lengths)
        return [state[1 : half[0]].sum(0) for state, half in zip(states, encoded.layout.halves, strict=True)]

    return torch.stack(map_sorted(work, pairs, encoder.tokenizer.size, encoder.batch_tokens)).cpu().numpy()
