"""How likely each candidate is to be the very word that a translator would write.

Three log-linear models, for a wrong meaning, wrong grammar and a slip in spelling, were fitted to 270 one-word errors
of the training triples in eight languages, and to their corrections. "None of them" has a logit of 0.
"""

import math
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import OSA, Indel, Postfix, Prefix

from explainable_qe.explanation.fixing.candidates import Candidate
from explainable_qe.explanation.fixing.relatives import LISTED_WORDS
from explainable_qe.explanation.fixing.slots import Slot
from explainable_qe.records import SPELLING

_TYPICAL_COSINE = 0.8
_WEIGHTS = {  # for meaning, grammar and spelling
    "bias": (2.0, 0.03, 1.08),
    "unchanged": (1.49, 2.99, 5.24),
    "fluency": (0.0, 0.284, 0.076),
    "fluency against the best": (0.284, 0.222, 0.166),
    "rarity": (-0.226, 0.0, 0.0),
    "unlisted": (-3.19, -2.84, -1.46),
    "like the old word": (0.77, 1.91, 0.54),
    "one slip from it": (0.0, 0.71, 4.51),
    "same start": (0.0, 0.685, 0.218),
    "same ending": (0.71, 0.0, 0.0),
    "similarity": (6.05, 0.0, 0.0),
    "similarity in context": (17.8, 0.0, 0.0),
    "copied, and no name": (-2.21, 0.0, 0.0),
}


def probabilities(slot: Slot, candidates: Sequence[Candidate]) -> list[float]:
    """One for each candidate. The rest of the probability is that none is right."""
    best_fluency = max((each.fluency for each in candidates), default=0.0)
    model = 0 if slot.is_about_meaning else 2 if slot.category == SPELLING else 1
    rows = (_features(slot, each, best_fluency) for each in candidates)
    logits = np.array([sum(_WEIGHTS[name][model] * value for name, value in row.items()) for row in rows])
    shares: list[float] = np.exp(logits - np.logaddexp.reduce([0.0, *logits])).tolist()
    return shares


def _features(slot: Slot, candidate: Candidate, best_fluency: float) -> dict[str, float]:
    new, old = candidate.text.lower(), slot.text.lower()
    source = slot.pair.source.part(slot.counterpart.start, slot.counterpart.stop).raw
    is_name = candidate.text == source and source[0].isupper() and slot.counterpart.start > 0
    features = {
        "bias": 1,
        "fluency": candidate.fluency,
        "fluency against the best": candidate.fluency - best_fluency,
        "rarity": math.log(candidate.rank + 1),
        "unlisted": candidate.rank == LISTED_WORDS,
        "similarity": candidate.similarity - _TYPICAL_COSINE,
        "similarity in context": candidate.in_context - _TYPICAL_COSINE,
        "copied, and no name": new == source.lower() and not is_name,
    }
    if candidate.text == slot.text:
        return features | {"unchanged": 1}
    return features | {
        "like the old word": Indel.normalized_similarity(new, old),
        "one slip from it": OSA.distance(new, old) == 1,
        "same start": min(Prefix.similarity(new, old), 4),
        "same ending": min(Postfix.similarity(new, old), 2),
    }
