"""How likely each candidate is to be the very word that a translator would write.

Two log-linear models, one for a wrong meaning and one for a wrong form, were fitted to 270 one-word errors of the
training triples in eight languages, and to their corrections. "None of them" has a logit of 0.
"""

import math
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import OSA, Indel, Postfix, Prefix

from explainable_qe.explanation.fixing.candidates import Candidate
from explainable_qe.explanation.fixing.relatives import LISTED_WORDS
from explainable_qe.explanation.fixing.slots import Slot

_TYPICAL_COSINE = 0.8


def probabilities(slot: Slot, candidates: Sequence[Candidate]) -> list[float]:
    """One for each candidate. The rest of the probability is that none is right."""
    best_fluency = max((each.fluency for each in candidates), default=0.0)
    logit = _meaning_logit if slot.is_about_meaning else _form_logit
    logits = np.array([logit(slot, each, each.fluency - best_fluency) for each in candidates])
    shares: list[float] = np.exp(logits - np.logaddexp.reduce([0.0, *logits])).tolist()
    return shares


def _meaning_logit(slot: Slot, candidate: Candidate, fluency: float) -> float:
    new, old = candidate.text.lower(), slot.text.lower()
    source = slot.pair.source.part(slot.counterpart.start, slot.counterpart.stop).raw
    is_name = candidate.text == source and source[0].isupper() and slot.counterpart.start > 0
    resemblance = 0.77 * Indel.normalized_similarity(new, old) + 0.71 * min(Postfix.similarity(new, old), 2)
    return (
        2.0
        + (1.49 if candidate.text == slot.text else resemblance)
        + 6.05 * (candidate.similarity - _TYPICAL_COSINE)
        + 17.8 * (candidate.in_context - _TYPICAL_COSINE)
        + 0.284 * fluency
        - 0.226 * math.log(candidate.rank + 1)
        - 3.19 * (candidate.rank == LISTED_WORDS)
        - 2.21 * (new == source.lower() and not is_name)
    )


def _form_logit(slot: Slot, candidate: Candidate, fluency: float) -> float:
    new, old = candidate.text.lower(), slot.text.lower()
    resemblance = (
        1.98 * Indel.normalized_similarity(new, old)
        + 1.53 * (OSA.distance(new, old) == 1)
        + 0.69 * min(Prefix.similarity(new, old), 4)
    )
    return (
        -0.4
        + (4.01 if candidate.text == slot.text else resemblance)
        + 0.246 * fluency
        + 0.168 * candidate.fluency
        - 3.0 * (candidate.rank == LISTED_WORDS)
    )
