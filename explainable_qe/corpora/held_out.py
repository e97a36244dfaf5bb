"""Sentences that no model may learn from, because some corpus tests on them.

MLQE-PE's en-de and en-zh share sources across their splits, and Tatoeba repeats its English across languages.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import regex

from explainable_qe.corpora.contrastive import triples
from explainable_qe.corpora.files import MissingCorpus
from explainable_qe.corpora.parallel import django, ntrex, tatoeba, tico19
from explainable_qe.corpora.rated import bio_mqm, eval4nlp, mlqe_pe, mqm

_NOT_A_LETTER = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
Sources = Callable[[Path, str], Iterable[str]]


def sentence_key(raw: str) -> str:
    """The same for a sentence however it is tokenised, capitalised or punctuated."""
    return _NOT_A_LETTER.sub("", raw).casefold()


_SOURCES: tuple[Sources, ...] = (
    mlqe_pe.sources,
    lambda data, split: (
        each.pair.source.raw for pair in mlqe_pe.WMT21_PAIRS for each in mlqe_pe.read_wmt21(data, pair, split)
    ),
    lambda data, split: (
        each.pair.source.raw for pair in eval4nlp.PAIRS[split] for each in eval4nlp.read(data, pair, split)
    ),
    lambda data, split: (each.pair.source.raw for pair in mqm.PAIRS for each in mqm.read(data, pair, split)),
    lambda data, split: (each.pair.source.raw for pair in bio_mqm.PAIRS for each in bio_mqm.read(data, pair, split)),
    lambda data, split: ntrex.read(data, {"en"}, split)["en"],
    lambda data, split: (each.english for each in tatoeba.read(data, split)),
    lambda data, split: (each.english for each in tico19.read(data, split)),
    lambda data, split: (each.english for each in django.read(data, split)),
)


def held_out(data: Path | None) -> set[str]:
    """The `sentence_key` of each dev and test source, of the everyday sets and every corpus that `data` has."""
    keys = set[str]()
    for split in ("dev", "test"):
        sound, contrasts = triples.read(split)
        keys.update(
            sentence_key(pair.source.raw)
            for pair in (*(each.pair for each in sound), *(each.sound for each in contrasts))
        )
        for sources in _SOURCES:
            with suppress(MissingCorpus):
                keys.update(map(sentence_key, sources(data, split) if data else ()))
    return keys
