"""Fluent mistranslations: a masked language model refills a word without seeing the other side."""

import random
from collections.abc import Sequence

from torch.nn import functional

from explainable_qe.modeling.editing.proposer import Blank, Proposer
from explainable_qe.records import Text
from explainable_qe.text.words import is_cjk, is_lexical
from explainable_qe.training.corruptions.change import SOURCE, TRANSLATION, Change, Seed
from explainable_qe.training.corruptions.kinds import content_words, names_in

_CANDIDATES = 40
_NAME_SHARE = 0.3


def blind(proposer: Proposer, text: Text, word: int) -> Blank:
    """A hidden word, with nothing on the other side."""
    split = proposer.encoder.tokenizer.split
    return Blank((split(Text("", ())), split(text)), TRANSLATION, [word])


def substitutions(seeds: Sequence[Seed], proposer: Proposer, rng: random.Random) -> list[Change | None]:
    tokenizer, table = proposer.encoder.tokenizer, proposer.encoder.embeddings
    places = {}
    for row, seed in enumerate(seeds):
        side = rng.choice((SOURCE, TRANSLATION, TRANSLATION))
        names = names_in(seed, side) if rng.random() < _NAME_SHARE else []
        if words := names or content_words(seed, side):
            places[row] = side, rng.choice(words)
    blanks = [blind(proposer, seeds[row].pair[side], word) for row, (side, word) in places.items()]

    changes: list[Change | None] = [None] * len(seeds)
    for (row, (side, word)), blank, [pieces] in zip(
        places.items(), blanks, proposer.propose(blanks, _CANDIDATES), strict=True
    ):
        old, subwords = seeds[row].pair[side].tokens[word], blank.pair[1]
        meaning = table[subwords.ids[slice(*subwords.ranges[word])]].mean(0)
        # The likeliest fillers are often synonyms, which are no errors. Keep the half least like the old word.
        # A name has no synonyms, and one of its own kind is the hardest error to see.
        is_name = word in names_in(seeds[row], side)
        order = functional.cosine_similarity(table[pieces], meaning[None]).argsort(descending=is_name).tolist()
        options = [new for index in order if (new := _whole_word(tokenizer.backend.id_to_token(pieces[index]), old))]
        if options:
            changes[row] = Change(side, word, word + 1, [rng.choice(options[: len(options) // 2 + 1])])
    return changes


def _whole_word(piece: str, old: str) -> str | None:
    """The word that a SentencePiece subword spells, if it can stand for `old` and is not another form of it."""
    word = piece.removeprefix("▁")
    stands_alone = (is_cjk(word) and len(word) > 1) if is_cjk(old) else (word != piece and len(word) > 3)
    return word if stands_alone and is_lexical(word) and word.lower()[:4] != old.lower()[:4] else None
