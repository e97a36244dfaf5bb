"""Whether LIME's top word is one that matters, beside what a word drawn at random would achieve."""

import random
import zlib
from collections.abc import Sequence

import numpy as np

from explainable_qe.components.transquest import TransQuest
from explainable_qe.corpora.contrastive.contrast import Contrast
from explainable_qe.evaluation.figures import Figures, shares
from explainable_qe.explanation.lime.effects import TRANSLATION, Score, perturb
from explainable_qe.records import Assessment, Bools, Floats

_ONE_WORD_KINDS = ("antonym", "name")


def top_word(name: str, contrasts: Sequence[Contrast], explained: Sequence[Assessment]) -> Figures:
    """How often the top word of a faulty translation lies in its planted error. An omission has no word to find."""
    ours, chance = [], []
    for contrast, assessment in zip(contrasts, explained, strict=True):
        translation = assessment.pair.translation
        planted = np.zeros(len(translation), bool)
        for start, end in contrast.places:
            planted[translation.overlapping(start, end)] |= start < end
        counts = float(planted.any())
        ours.append((planted[_top(assessment)].mean() if counts else 0, counts))
        chance.append((planted.mean() if counts else 0, counts))
    is_one_word = [contrast.kind in _ONE_WORD_KINDS for contrast in contrasts]
    rows = {"lime_top": ours, "random_top": chance}
    return shares(
        name,
        **rows,
        **{f"{metric}_one_word": np.multiply(each, np.c_[is_one_word]).tolist() for metric, each in rows.items()},
    )


def deletion(name: str, score: Score, explained: Sequence[Assessment]) -> Figures:
    """What the regressor's score gains, out of 1, when the translation's top word is deleted, or a random one."""
    rng, ours, chance = random.Random(zlib.crc32(name.encode())), [], []
    for assessment in explained:
        pair = assessment.pair
        if len(assessment.chunks) == 1 and len(pair.translation) > 1:  # the regressor reads one chunk at a time
            words = rng.choice(np.flatnonzero(_top(assessment)).tolist()), rng.randrange(len(pair.translation))
            original, without_top, without_any = score([pair, *(perturb(pair, TRANSLATION, {w: ""}) for w in words)])
            ours.append((without_top - original, 100))
            chance.append((without_any - original, 100))
    return shares(name, lime_deletion=ours, random_deletion=chance) if ours else {}


def _top(assessment: Assessment) -> Bools:
    """All the words that tie for first place, so that an explanation that says nothing scores as a random one."""
    values: Floats = assessment.components[TransQuest.name].errors.words
    return np.asarray(values == values.max())
