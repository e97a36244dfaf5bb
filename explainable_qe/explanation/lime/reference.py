"""LIME as the Eval4NLP 2021 shared task's baseline ran it."""

from collections.abc import Iterator, Sequence

import numpy as np
from lime.lime_text import LimeTextExplainer

from explainable_qe.explanation.lime.effects import SEED, SOURCE, TRANSLATION, Score
from explainable_qe.explanation.lime.explainer import Step, to_values
from explainable_qe.records import Floats, Pair
from explainable_qe.text.words import split_words


class ReferenceLime:
    """The library's own text explainer, which hides words, on each side with the other fixed."""

    def __init__(self, score: Score, samples: int) -> None:
        self.score, self.samples = score, samples

    def explain(self, pair: Pair) -> Iterator[Step]:
        words = self._values(pair, TRANSLATION)
        yield Step(words, np.zeros(len(pair.source)), 0.5)
        yield Step(words, self._values(pair, SOURCE), 1.0)

    def _values(self, pair: Pair, side: int) -> Floats:
        """By each word's coefficient with its sign flipped. Nearly all are negative, so they count from the lowest."""

        def predict(samples: Sequence[str]) -> Floats:
            texts = [split_words(sample, pretokenized=True) for sample in samples]
            pairs = [Pair(text, pair.translation) if side == SOURCE else Pair(pair.source, text) for text in texts]
            return np.array(self.score(pairs))[:, None]

        tokens = ["".join(token.split()) or "_" for token in pair[side].tokens]
        explainer = LimeTextExplainer(
            bow=False, split_expression=str.split, random_state=SEED, feature_selection="none"
        )
        found = explainer.explain_instance(" ".join(tokens), predict, (0,), None, len(tokens), self.samples)
        coefficients = np.array([weight for _, weight in sorted(found.as_map()[0])])
        return to_values(coefficients.max() - coefficients)
