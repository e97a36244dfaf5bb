"""The sets that `evaluate` measures on."""

import random
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from explainable_qe.corpora.contrastive import critical, glosses, triples
from explainable_qe.corpora.examples import Example, sample, sound
from explainable_qe.corpora.held_out import sentence_key
from explainable_qe.corpora.parallel import ntrex
from explainable_qe.corpora.rated import bio_mqm, eval4nlp, mlqe_pe, mqm, refresd, wmt24
from explainable_qe.records import Pair
from explainable_qe.text.words import split_words

Parts = dict[str, list[Any]]
Sets = dict[str, Parts]
_MOST_ROWS = {"bio-mqm": 150, "wmt24": 200}  # of each part: these corpora are large, and their rows long
_CATASTROPHIC_ROWS = 300


def read_sets(data: Path, names: Sequence[str], split: str, rows: int | None) -> Sets:
    """Each set's parts, with a seeded sample of `rows` from each.

    REFreSD and the glosses are never chosen on, so only "test" has them. Both splits read the one set of catastrophic
    errors.
    """

    @cache
    def trained_on() -> set[str]:
        return set(map(sentence_key, mlqe_pe.training_sources(data)))

    def clean(read: Callable[[Path, str, str], list[Example]], pairs: Sequence[str]) -> Parts:
        """Less the rows whose source is a training source of any language pair."""
        return {
            pair: [each for each in read(data, pair, split) if sentence_key(each.pair.source.raw) not in trained_on()]
            for pair in pairs
        }

    def everyday() -> Parts:
        return {"nine languages": [row for kind in triples.read(split) for row in kind]}

    readers: dict[str, Callable[[], Parts]] = {
        "everyday": everyday,
        "length": everyday,
        "reasons": everyday,
        "restorations": everyday,
        "glosses": lambda: {"sixteen languages": glosses.read()} if split == "test" else {},
        "eval4nlp": lambda: clean(eval4nlp.read, eval4nlp.PAIRS[split]),
        "mlqe-pe": lambda: clean(mlqe_pe.read, mlqe_pe.PAIRS),
        "unseen": lambda: clean(mlqe_pe.read_wmt21, mlqe_pe.WMT21_PAIRS),
        "mqm": lambda: {pair: [rated.whole() for rated in mqm.read(data, pair, split)] for pair in mqm.PAIRS},
        "bio-mqm": lambda: {pair: [each.whole() for each in bio_mqm.read(data, pair, split)] for pair in bio_mqm.PAIRS},
        "wmt24": lambda: {pair: wmt24.read(data, pair, split) for pair in wmt24.PAIRS},
        "ntrex": lambda: _sound_translations(data, split),
        "critical": lambda: dict(critical.read(data, split)),
        "mqm-critical": lambda: {"en-de and zh-en": critical.read_mqm(data, split)},
        "catastrophic": lambda: {
            pair: mlqe_pe.read_catastrophic(data, pair)[:_CATASTROPHIC_ROWS] for pair in mlqe_pe.CATASTROPHIC_PAIRS
        },
        "refresd": lambda: {"en-fr": refresd.read(data)} if split == "test" else {},
        "fixes": lambda: {
            "all seven pairs": [row for pair in mlqe_pe.PAIRS for row in mlqe_pe.read(data, pair, split)]
        },
    }
    return {
        name: {
            part: sample(examples, rows or _MOST_ROWS.get(name), random.Random(0))
            for part, examples in readers[name]().items()
        }
        for name in names
    }


def _sound_translations(data: Path, split: str) -> dict[str, list[Example]]:
    """Each line once from English and once into it, the other language taking turns."""
    texts, others = ntrex.read(data, set(ntrex.LANGUAGES), split), ntrex.LANGUAGES[1:]
    sets: dict[str, list[Example]] = {"en-xx": [], "xx-en": []}
    for line in range(len(texts["en"])):
        other = others[line % len(others)]
        for name, languages in (("en-xx", ("en", other)), ("xx-en", (other, "en"))):
            pair = Pair(*(split_words(texts[language][line]) for language in languages))
            sets[name].append(sound(pair, "-".join(languages)))
    return sets
