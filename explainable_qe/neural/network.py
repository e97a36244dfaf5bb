"""One trained model: an encoder's upper layers, adapted, under a sentence head and three tagging heads."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from explainable_qe.core.records import Levels
from explainable_qe.neural.encoder import Encoded, Encoder
from explainable_qe.neural.settings import ModelSettings
from explainable_qe.neural.subwords import Layout, pool

MOST_PLACEHOLDERS = 6
_HEAD_WIDTH = 128
_MATCH_SHARPNESS = 30.0


class Tags(NamedTuple):
    """Logits for every place in a batch."""

    errors: Levels[Tensor]  # [places]
    major: Levels[Tensor]  # [places]
    placeholders: Tensor  # [gaps, MOST_PLACEHOLDERS + 1]


class Output(NamedTuple):
    quality: Tensor  # [pairs], the logit of score / 100
    da: Tensor  # [pairs], the z-score within the language pair
    hter: Tensor  # [pairs]
    tags: Tags | None


def _head(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, _HEAD_WIDTH), nn.GELU(), nn.Linear(_HEAD_WIDTH, outputs))


class Comparer(nn.Module):
    """Tells each subword how it differs from its best matches on the other side.

    A sentence encoder has never read two sentences at once, and would need much more training to find them itself.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mix = _head(2 * width + 3, width)
        self.side = nn.Embedding(2, width)
        for parameter in (*self.mix[-1].parameters(), self.side.weight):
            nn.init.zeros_(parameter)

    def forward(self, hidden: Tensor, layout: Layout) -> Tensor:
        with torch.no_grad(), torch.autocast(hidden.device.type, enabled=False):
            unit = functional.normalize(hidden, dim=1)
            halves = iter(unit.split(layout.half_lengths))
            matches, measures = [], []
            for source, translation in zip(halves, halves, strict=True):
                both = source @ translation.T
                for cosines, other in ((both, translation), (both.T, source)):
                    outgoing, incoming = ((cosines * _MATCH_SHARPNESS).softmax(axis) for axis in (1, 0))
                    matches.append(outgoing @ other)
                    measures.append(
                        torch.stack([cosines.amax(1), (outgoing * incoming).sum(1), incoming.sum(1).tanh()], 1)
                    )
            # Scaled so that each kind of feature has values near one.
            match, scale = torch.cat(matches), unit.shape[1] ** 0.5
            features = torch.cat(
                [(unit - match) * scale, (unit - match).abs() * scale, (torch.cat(measures) - 0.5) * 16], 1
            )
        compared: Tensor = hidden + self.mix(features) + self.side(layout.in_translation)
        return compared


class Tagger(nn.Module):
    """The Levenshtein Transformer's deletion and mask-insertion heads, and one for source words.

    Each has a further output for whether an error there would be major.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.deletion = nn.Linear(width, 2)
        self.insertion = _head(2 * width, MOST_PLACEHOLDERS + 2)
        self.source = nn.Linear(width, 2)
        with torch.no_grad():  # start near the base rates
            self.deletion.bias.fill_(-1.5)
            self.source.bias.fill_(-1.5)
            self.insertion[-1].get_parameter("bias")[1:] = -4.0

    def forward(self, hidden: Tensor, ranges: Levels[Tensor]) -> Tags:
        words = pool(self.deletion(hidden).float(), ranges.words)
        source = pool(self.source(hidden).float(), ranges.source)
        gaps = self.insertion(hidden[ranges.gaps].flatten(1)).float()
        placeholders = gaps[:, :-1]
        anything_missing = placeholders[:, 1:].logsumexp(1) - placeholders[:, 0]
        return Tags(
            errors=Levels(words[:, 0], anything_missing, source[:, 0]),
            major=Levels(words[:, 1], gaps[:, -1], source[:, 1]),
            placeholders=placeholders,
        )


class Network(nn.Module):
    def __init__(self, settings: ModelSettings, encoder: Encoder) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.comparer = Comparer(width) if settings.encoder.apart else None
        self.upper = encoder.upper_layers(settings.depth)
        self.sentence = _head(width, 3)
        self.tagger = None if settings.component == "transquest" else Tagger(width)

    def forward(self, encoded: Encoded, attention: list[Tensor] | None = None) -> Output:
        layout = encoded.layout
        hidden = self.comparer(encoded.hidden, layout) if self.comparer else encoded.hidden
        hidden = self.upper(hidden, layout.lengths, attention)
        # A regressor reads the first token, as TransQuest does. A tagger's evidence is spread over the words.
        summary = torch.stack([pair.mean(0) if self.tagger else pair[0] for pair in hidden.split(layout.lengths)])
        quality, da, hter = self.sentence(summary).float().unbind(1)
        return Output(quality, da, hter, self.tagger(hidden, layout.ranges) if self.tagger else None)
