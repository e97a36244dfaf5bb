"""Each language's common words, spelled as people write them, and an index of them to search by meaning."""

import contextlib
import os
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import regex
import torch
from platformdirs import user_cache_path
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from explainable_qe.explanation.dictionary.embedder import Embedder, Phrase
from explainable_qe.utils.storage import replacing

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_OFTEN_QUOTED = ("en", "de", "es", "fr", "it", "nl", "pt", "sv", "tr")
_FOREIGN_BANDS, _FAR_COMMONER = 500, 130  # centibels: words above 1 in 100,000, and twenty times as common
_SURELY_NATIVE = 10_000  # words
_CAPITAL_HANDICAP = 4  # headings and sentences give common words a capital too
_BLOCK = 1000  # words at once, which bounds the memory
_CENTRE_WORDS = 64
_INDEX_VERSION = 1


def common_words(name: str, size: int) -> list[str]:
    """At most `size` words of a list, commonest first, in lower case."""
    import wordfreq

    def bands(language: str, wordlist: str) -> list[list[str]]:
        """Band i has the words with a frequency of -i centibels. wordfreq's other readers keep all that they load."""
        return list(wordfreq.read_cBpack(wordfreq.available_languages(wordlist)[language]))

    def foreign(languages: Iterable[str]) -> dict[str, int]:
        """The commonest words of other languages, each with its band there."""
        lists = [bands(language, "small")[:_FOREIGN_BANDS] for language in languages if language != name]
        return {word: band for band in reversed(range(_FOREIGN_BANDS)) for each in lists for word in each[band]}

    # Common words may be spelled alike by chance, as "die" is. Rare ones that are far commoner abroad are quotations.
    english, others = foreign(["en"]), foreign(_OFTEN_QUOTED)
    found: list[str] = []
    for band, words in enumerate(bands(name, "best")):
        abroad = english if len(found) < _SURELY_NATIVE else others
        found += [word for word in words if _WORD.fullmatch(word) and band - abroad.get(word, band) < _FAR_COMMONER]
        if len(found) >= size:
            break
    return [regex.sub(r"σ$", "ς", word) for word in found[:size]] if name == "el" else found[:size]


def spell(words: list[str], name: str, embedder: Embedder) -> list[str]:
    """The lists have no capitals and no ß. LaBSE's vocabulary has both, and is ordered by frequency."""
    lower = [words, [word.replace("ss", "ß") for word in words]] if name == "de" else [words]
    handicap = 1 if name == "de" else _CAPITAL_HANDICAP
    variants = [(each, 1) for each in lower] + [([word.capitalize() for word in each], handicap) for each in lower]
    costs = [
        [(len(ids), factor * sum(ids), word) for word, ids in zip(each, embedder.subwords(each), strict=True)]
        for each, factor in variants
    ]
    return [min(spellings)[-1] for spellings in zip(*costs, strict=True)]


class WordIndex(NamedTuple):
    words: list[str]
    vectors: Tensor  # [words, width] in int8: the static vectors, centred
    scales: Tensor  # [words]: what brings each to unit length
    centre: Tensor  # [width]: what the states of all words have in common

    def nearest(self, states: Tensor, count: int) -> tuple[Tensor, Tensor]:
        """For states of [queries, width], the cosines and the indices of their nearest words, as [queries, count]."""
        queries = functional.normalize(states - self.centre, dim=1)
        cosines = torch.cat([queries @ block.float().T for block in self.vectors.split(_BLOCK)], dim=1) * self.scales
        nearest = cosines.topk(count)
        return nearest.values, nearest.indices


def load_index(name: str, size: int, embedder: Embedder) -> WordIndex:
    """The index of a list's `size` commonest words. It takes a second or two to build, and is then kept on disk."""
    folder = Path(os.environ.get("EXPLAINABLE_QE_CACHE") or user_cache_path("explainable-qe", appauthor=False))
    made_from = f"{embedder.encoder.settings.revision[:10]}-{version('wordfreq')}-{_INDEX_VERSION}"
    path = folder / "dictionary" / f"{name}-{size}-{made_from}.safetensors"
    try:
        tensors = load_file(path)
    except (OSError, SafetensorError):
        tensors = _build_index(name, size, embedder)
        with contextlib.suppress(OSError, SafetensorError), replacing(path) as partial:  # the disk may be read-only
            save_file(tensors, partial)
    words = tensors["words"].numpy().tobytes().decode().split("\n")
    sample = embedder.in_context([Phrase(word) for word in words[:: len(words) // _CENTRE_WORDS]])
    return WordIndex(words, tensors["vectors"], tensors["scales"], sample.mean(0))


def _build_index(name: str, size: int, embedder: Embedder) -> dict[str, Tensor]:
    listed, unknown = common_words(name, size), embedder.encoder.tokenizer.unknown
    words, blocks = list[str](), list[Tensor]()
    for first in range(0, len(listed), _BLOCK):
        spelled = spell(listed[first : first + _BLOCK], name, embedder)
        known = {
            word: ids
            for word, ids in zip(spelled, embedder.subwords(spelled), strict=True)
            if ids and unknown not in ids
        }
        words += known
        blocks.append(embedder.static(list(known.values())).half())
    mean = torch.stack([block.float().sum(0) for block in blocks]).sum(0) / len(words)
    for number, block in enumerate(blocks):
        centred = block - mean
        blocks[number] = (127 * centred / centred.abs().amax(1, keepdim=True)).round().to(torch.int8)
    return {
        "words": torch.frombuffer(bytearray("\n".join(words).encode()), dtype=torch.uint8),
        "vectors": torch.cat(blocks),
        "scales": torch.cat([1 / block.float().norm(dim=1) for block in blocks]),
    }
