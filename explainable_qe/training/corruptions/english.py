"""What a parser and WordNet know about English sentences. Both are a training extra."""

import io
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import nltk
import spacy
from nltk.corpus.reader.wordnet import WordNetCorpusReader
from spacy.tokens import Doc

from explainable_qe.records import Offsets, Text
from explainable_qe.utils.errors import QEError

_CLASSES = {"NN": "n", "NNS": "n", "VB": "v", "VBP": "v", "JJ": "a", "RB": "r"}  # forms that need no conjugating
_SENSES = 2  # rarer senses would give words that have nothing to do with the sentence


class Parse(NamedTuple):
    tags: tuple[str, ...]  # Penn Treebank's, one for each word
    subtrees: list[Offsets]  # the range of words under each head


class _WordNet(WordNetCorpusReader):  # type: ignore[misc]
    """Reads Debian's wordnet-base too, which lacks two files that we have no use for."""

    def open(self, file: str) -> Any:
        return io.StringIO("".join(f"{n} {n} 0\n" for n in range(45))) if file == "lexnames" else super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        return None


class English:
    def __init__(self, parser: str, wordnet: str) -> None:
        if not (Path(wordnet) / "data.noun").is_file():
            raise QEError(f"There is no WordNet in {wordnet}. Install wordnet-base, or set helpers.wordnet.")
        try:
            self.parser = spacy.load(parser, exclude=["ner", "lemmatizer"])
        except OSError as error:
            raise QEError(f"The parser is not installed. Run: python -m spacy download {parser}") from error
        nltk.data.path.append(wordnet)
        with warnings.catch_warnings(action="ignore"):  # that it has only English
            self.wordnet = _WordNet(wordnet, None)

    def parse(self, texts: Iterable[Text]) -> dict[Text, Parse]:
        unique = list(dict.fromkeys(texts))
        parsed = self.parser.pipe(Doc(self.parser.vocab, words=list(text.tokens)) for text in unique)
        return {
            text: Parse(
                tuple(word.tag_ for word in words), [(word.left_edge.i, word.right_edge.i + 1) for word in words]
            )
            for text, words in zip(unique, parsed, strict=True)
        }

    def related(self, word: str, tag: str, relation: str) -> list[str]:
        """Single words in the same form: "hypernyms", "hyponyms", "antonyms", or "sisters" under one hypernym."""
        if tag not in _CLASSES or not word.islower() or not (base := self.wordnet.morphy(word, _CLASSES[tag])):
            return []
        every_sense = self.wordnet.synsets(base, _CLASSES[tag])
        senses = every_sense[:_SENSES]
        if relation == "antonyms":
            lemmas = [other for sense in senses for lemma in sense.lemmas() for other in lemma.antonyms()]
        elif relation == "sisters":
            lemmas = [each.lemmas()[0] for sense in senses for up in sense.hypernyms() for each in up.hyponyms()]
        else:
            lemmas = [lemma for sense in senses for each in getattr(sense, relation)() for lemma in each.lemmas()]
        synonyms = {name for sense in every_sense for name in sense.lemma_names()}
        names = sorted(name for name in {lemma.name() for lemma in lemmas} - synonyms if name.isalpha())
        return [name + "s" * (tag == "NNS") for name in names if name.islower()]
