"""One trained model: an encoder's upper layers, adapted, under a sentence head and the editing heads."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from explainable_qe.modeling.encoders.base import Encoded, Encoder
from explainable_qe.modeling.encoders.matching import MEASURES
from explainable_qe.modeling.settings import ModelSettings
from explainable_qe.modeling.tokenization import Layout, pool
from explainable_qe.records import WORD_CATEGORIES, Levels

MOST_PLACEHOLDERS = 6
_HEAD_WIDTH = 128


class Tags(NamedTuple):
    """Logits for every place in a batch."""

    errors: Levels[Tensor]  # [places]
    major: Levels[Tensor]  # [places]
    placeholders: Tensor  # [gaps, MOST_PLACEHOLDERS + 1]
    categories: Tensor | None  # [places of the translation, WORD_CATEGORIES]
    by_subword: bool  # whether the places of the translation are its subwords, and not its words


class Output(NamedTuple):
    quality: Tensor  # [pairs], the logit of score / 100
    da: Tensor  # [pairs], the z-score within the language pair
    hter: Tensor  # [pairs]
    entailment: Tensor | None  # [pairs, 6]: three logits from the source to the translation, and three back
    tags: Tags | None
    states: Tensor  # [tokens, width]
    layout: Layout


def _head(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, _HEAD_WIDTH), nn.GELU(), nn.Linear(_HEAD_WIDTH, outputs))


def _silent_head(inputs: int, outputs: int) -> nn.Sequential:
    """One that gives zeros until it is trained."""
    head = _head(inputs, outputs)
    for parameter in head[-1].parameters():
        nn.init.zeros_(parameter)
    return head


class Comparer(nn.Module):
    """Tells each subword its side, and how it differs from its best matches on the other."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mix = _silent_head(2 * width + MEASURES, width)
        self.side = nn.Embedding(2, width)
        nn.init.zeros_(self.side.weight)

    def forward(self, encoded: Encoded) -> Tensor:
        compared: Tensor = encoded.hidden + self.mix(encoded.matches) + self.side(encoded.layout.in_translation)
        return compared


class Tagger(nn.Module):
    """The Levenshtein Transformer's deletion and mask-insertion heads, and one for source words.

    Each has a further output for whether an error there would be major.
    """

    def __init__(self, width: int, by_subword: bool, categories: bool) -> None:
        super().__init__()
        self.by_subword = by_subword
        self.deletion = nn.Linear(width, 2)
        self.insertion = _head(2 * width, MOST_PLACEHOLDERS + 2)
        self.source = nn.Linear(width, 2)
        self.category = _head(width, len(WORD_CATEGORIES)) if categories else None
        with torch.no_grad():  # start near the base rates
            self.deletion.bias.fill_(-1.5)
            self.source.bias.fill_(-1.5)
            self.insertion[-1].get_parameter("bias")[1:] = -4.0

    def forward(self, hidden: Tensor, layout: Layout) -> Tags:
        ranges = (layout.by_subword if self.by_subword else layout).ranges
        words = pool(self.deletion(hidden).float(), ranges.words)
        source = pool(self.source(hidden).float(), ranges.source)
        gaps = self.insertion(hidden[ranges.gaps].flatten(1)).float()
        placeholders = gaps[:, :-1]
        anything_missing = placeholders[:, 1:].logsumexp(1) - placeholders[:, 0]
        return Tags(
            errors=Levels(words[:, 0], anything_missing, source[:, 0]),
            major=Levels(words[:, 1], gaps[:, -1], source[:, 1]),
            placeholders=placeholders,
            categories=self.category(pool(hidden, layout.ranges.words)).float() if self.category else None,
            by_subword=self.by_subword,
        )


class Entailment(nn.Module):
    """Whether each side follows from the other. Training holds both answers to those of the unadapted encoder."""

    def __init__(self, width: int, pretrained: nn.Module) -> None:
        super().__init__()
        self.pretrained = pretrained
        self.backward = _head(2 * width, 3)  # in place of a second pass, with the sides exchanged
        self.quality = nn.Linear(6, 1, bias=False)
        nn.init.zeros_(self.quality.weight)

    def forward(self, first: Tensor, mean: Tensor) -> Tensor:
        return torch.cat([self.pretrained(first), self.backward(torch.cat([first, mean], 1))], 1).float()


class Network(nn.Module):
    def __init__(self, settings: ModelSettings, encoder: Encoder) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.comparer = Comparer(width) if settings.encoder.apart else None
        self.upper = encoder.upper_layers(settings.depth)
        self.sentence = _head(width, 3)
        self.tagger = None if not settings.tags else Tagger(width, settings.subwords != "pooled", settings.categories)
        self.entailment = Entailment(width, encoder.entailment_head()) if settings.anchored else None
        self.filler = _silent_head(width, width) if settings.fills else None

    def forward(self, encoded: Encoded, attention: list[Tensor] | None = None) -> Output:
        layout = encoded.layout
        hidden = self.comparer(encoded) if self.comparer else encoded.hidden
        hidden = self.upper.read(hidden, layout, attention)
        first, mean = hidden[layout.extents[:, 0]], pool(hidden, layout.extents)
        # A regressor reads the first token, as TransQuest does. A tagger's evidence is spread over the words.
        quality, da, hter = self.sentence(mean if self.tagger else first).float().unbind(1)
        entailment = None
        if self.entailment:
            entailment = self.entailment(first, mean)
            quality = quality + self.entailment.quality(entailment)[:, 0]
        tags = self.tagger(hidden, layout) if self.tagger else None
        return Output(quality, da, hter, entailment, tags, hidden, layout)

    def pretrained_state(self) -> dict[str, Tensor]:
        """The weights that come from the encoder, and that a model's file leaves out."""
        return {
            name: tensor
            for name, tensor in self.state_dict().items()
            if name.startswith(("upper.", "entailment.pretrained."))
        }

    def fill_states(self, states: Tensor) -> Tensor:
        """The word-insertion head, up to the encoder's own frozen output layer."""
        assert self.filler, "the model was not trained to fill"
        adjusted: Tensor = states + self.filler(states).float()
        return adjusted
