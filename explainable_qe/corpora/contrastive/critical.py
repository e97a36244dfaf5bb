"""One critical error in an otherwise sound sentence.

critical.tsv lists edits to NTREX's dev and test lines. A language model wrote them one by one, so that they owe
nothing to the corruptions that training uses.
"""

import csv
from collections import defaultdict
from pathlib import Path

from rapidfuzz.distance import Postfix, Prefix

from explainable_qe.corpora.contrastive.contrast import Contrast
from explainable_qe.corpora.parallel import ntrex
from explainable_qe.corpora.rated import mqm
from explainable_qe.records import Pair
from explainable_qe.text.words import split_words
from explainable_qe.utils.errors import QEError


def read(data: Path, split: str) -> dict[str, list[Contrast]]:
    """By kind of error."""
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8", newline="") as file:
        edits = list(csv.DictReader(file, delimiter="\t"))
    texts = ntrex.read(data, {language for edit in edits for language in edit["languages"].split("-")}, split)
    kinds = defaultdict(list)
    for edit in edits:
        line, (source, target) = int(edit["line"]) - 1 - ntrex.LINES[split].start, edit["languages"].split("-")
        if 0 <= line < len(texts[source]):
            sound, old, new = texts[target][line], edit["old"], edit["new"]
            if old not in sound:
                raise QEError(f'NTREX line {edit["line"]} in {target} has no "{old}". Use the published files.')
            start, same = sound.index(old), Prefix.similarity(old, new)
            place = start + same, start + len(new) - Postfix.similarity(old[same:], new[same:])
            pairs = (
                Pair(split_words(texts[source][line]), split_words(each))
                for each in (sound, sound.replace(old, new, 1))
            )
            kinds[edit["kind"]].append(Contrast(next(pairs), next(pairs), edit["languages"], (place,)))
    return dict(sorted(kinds.items()))


def read_mqm(data: Path, split: str) -> list[Contrast]:
    """Real ones: most raters found a major error at one place, and none in another system's translation."""
    contrasts = []
    for languages in mqm.PAIRS:
        by_source = defaultdict(list)
        for rated in mqm.read(data, languages, split):
            by_source[rated.pair.source.raw].append(rated)
        for systems in by_source.values():
            best = min(systems, key=lambda rated: sum(mark.penalty for mark in rated.ratings))
            if any(mark.major for mark in best.ratings):
                continue
            for rated in {each.pair: each for each in systems}.values():
                [words] = (rated.example().major.words > 0.5).nonzero()
                if len(words) and words[-1] - words[0] < len(words) and rated.pair != best.pair:
                    place = rated.pair.translation.words[words[0]][0], rated.pair.translation.words[words[-1]][1]
                    contrasts.append(Contrast(best.pair, rated.pair, languages, (place,)))
    return contrasts
