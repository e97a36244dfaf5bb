"""`qe.explain`: LIME on any function that scores translations."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from explainable_qe.explanation.dictionary.lookup import Dictionary
from explainable_qe.explanation.lime.effects import SOURCE, TRANSLATION, Effects, estimate_effects
from explainable_qe.explanation.lime.replacements import Replacer
from explainable_qe.modeling.alignment import embed
from explainable_qe.modeling.editing.proposer import Proposer
from explainable_qe.modeling.encoders.loading import load_encoder
from explainable_qe.modeling.hardware import choose_device
from explainable_qe.modeling.settings import LABSE, XLM_R
from explainable_qe.records import Offsets, Pair, Segment
from explainable_qe.text.chunks import cut
from explainable_qe.text.segments import to_pair
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import Limits
from explainable_qe.utils.progress import track
from explainable_qe.utils.scheduler import InferenceScheduler
from explainable_qe.views.effects import SideEffects, effects_html

Scorer = Callable[[list[tuple[str, str]]], Iterable[float]]

_MAX_WORDS = 500  # a side. The scorer reads the whole pair for every word, so its work grows with the square
_PAIRS_A_CALL = 256  # large, since tools such as COMET are slow to start each call


@dataclass(frozen=True)
class Explanation:
    """What a scorer makes of each word of a pair. In a notebook it draws itself.

    Words are (start, end) offsets. An effect is how much the score rises, in the scorer's units, when the word gives
    way to its replacement: the best of those that were tried. An empty replacement leaves the word out.
    """

    source: str
    translation: str
    score: float
    words: list[Offsets]
    word_effects: list[float]
    word_replacements: list[str]
    source_words: list[Offsets]
    source_effects: list[float]
    source_replacements: list[str]

    def _repr_html_(self) -> str:
        return effects_html(
            self.score,
            SideEffects(self.source, self.source_words, self.source_effects, self.source_replacements),
            SideEffects(self.translation, self.words, self.word_effects, self.word_replacements),
        )


def explain(
    scorer: Scorer, source: str, translation: str, *, pretokenized: bool = False, device: str | None = None
) -> Explanation:
    """Find the words that a scorer holds against a translation. The first call downloads LaBSE and XLM-R base.

    Args:
        scorer: Takes a list of (source, translation) pairs, and gives one number for each. Higher must be better.
        source: The text that was translated.
        translation: Its translation.
        pretokenized: Whether spaces alone separate the words.
        device: For the models that propose replacements, such as "cpu" or "cuda". CUDA is the default if there is one.

    Raises:
        QEError: If there is no source, a side is too long, or the scorer does not give one finite number a pair.
    """
    pair = to_pair(Segment(source, translation), pretokenized, Limits.read().characters)
    if (longest := max(map(len, pair))) > _MAX_WORDS:
        raise QEError(f"One side has {longest:,} words, and the limit is {_MAX_WORDS}. Explain a paragraph at a time.")
    score = partial(_checked_scores, scorer)
    [original] = score([pair])

    def explain_side(side: int, title: str) -> tuple[list[Offsets], list[float], list[str]]:
        found = Effects(np.zeros(0), (), 1.0)
        if len(pair[side]):
            candidates = _candidates(_replacer(device), pair, side)
            *_, found = track(estimate_effects(score, pair, original, side, candidates, _PAIRS_A_CALL), title)
        return list(pair[side].words), found.effects.tolist(), list(found.replacements)

    return Explanation(
        source,
        translation,
        original,
        *explain_side(TRANSLATION, "Explaining the translation"),
        *explain_side(SOURCE, "Explaining the source"),
    )


@cache
def _replacer(device: str | None) -> Replacer:
    aligner, language_model = (load_encoder(settings, choose_device(device)) for settings in (LABSE, XLM_R))
    scheduler = InferenceScheduler()
    return Replacer(Proposer(language_model), aligner, Dictionary.of(aligner, scheduler), scheduler)


def _candidates(replacer: Replacer, pair: Pair, side: int) -> list[list[str]]:
    """Our models read a long pair in chunks. The scorer always gets it whole."""
    aligner, language_model = replacer.aligner, replacer.proposer.encoder
    chunks = cut(pair, partial(embed, aligner), lambda part: aligner.fits(part) and language_model.fits(part))
    parts = (chunk.of(pair) for chunk in chunks)
    return [options for part in parts if len(part[side]) for options in replacer.candidates(part, side)]


def _checked_scores(scorer: Scorer, pairs: list[Pair]) -> list[float]:
    given = scorer([(pair.source.raw, pair.translation.raw) for pair in pairs])
    try:
        scores = [float(each) for each in given]
    except (TypeError, ValueError) as error:
        raise QEError(f"The scorer must return a list with one number for each pair, not {given!r:.80}.") from error
    if len(scores) != len(pairs):
        raise QEError(
            f"The scorer was given {len(pairs)} pairs and returned {len(scores)} scores. Return one for each."
        )
    for pair, score in zip(pairs, scores, strict=True):
        if not np.isfinite(score):
            raise QEError(f"The scorer gave {score} for the translation {pair.translation.raw!r:.80}.")
    return scores
