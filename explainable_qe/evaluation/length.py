"""Whether length alone moves a score, and whether one error still does in a paragraph."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean

from explainable_qe.corpora.contrastive.contrast import Contrast
from explainable_qe.corpora.examples import Example
from explainable_qe.evaluation.figures import Figures, shares
from explainable_qe.records import Assessment, Pair
from explainable_qe.text.words import is_lexical, split_words

_NEIGHBOURS, _IN_A_ROW = 5, 50
Assess = Callable[[Sequence[tuple[Pair, str]]], list[Assessment]]


def length_figures(name: str, sound: list[Example], contrasts: list[Contrast], assess: Assess) -> Figures:
    """Each figure is a difference in points, over 100. Texts are made of the set's own sentences."""
    sentences = defaultdict[str, list[Pair]](list)
    for pair, languages in [*(each[:3:2] for each in contrasts), *((each.pair, each.languages) for each in sound)]:
        if not any(is_lexical(side.tokens[-1]) for side in pair):  # a label has no end that a reader could see
            sentences[languages].append(pair)

    def scores(texts: Sequence[Sequence[Pair]], languages: str) -> list[float]:
        joined = (
            Pair(*(split_words(" ".join(each.raw for each in side)) for side in zip(*text, strict=True)))
            for text in texts
        )
        return [each.score for each in assess([(pair, languages) for pair in joined])]

    length, alone, inside = [], [], []
    for languages, pairs in sentences.items():
        text = [pairs[index % len(pairs)] for index in range(_IN_A_ROW)]
        whole, *parts = scores([text, *([pair] for pair in text)], languages)
        length.append((fmean(parts) - whole, 100))
        major = [each for each in contrasts if each.sound in pairs and each.severity == "major"]
        for number, contrast in enumerate(major):
            around = [pair for pair in (pairs[number:] + pairs[:number])[::-1] if pair != contrast.sound][:_NEIGHBOURS]
            at = number % (_NEIGHBOURS + 1)
            texts = [[*around[:at], each, *around[at:]] for each in contrast[:2]] + [[each] for each in contrast[:2]]
            found = scores(texts, languages)
            inside.append((found[0] - found[1], 100))
            alone.append((found[2] - found[3], 100))
    return shares(name, cost_of_length=length, cost_alone=alone, cost_in_paragraph=inside) if inside else {}
