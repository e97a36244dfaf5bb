"""The kinds of error. Each looks for a place in a seed and proposes a Change there, or gives None."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import wordfreq

from explainable_qe.records import GRAMMAR, MISTRANSLATION, SPELLING, UNTRANSLATED, Text
from explainable_qe.text.words import is_cjk, is_lexical
from explainable_qe.training.corruptions.change import SOURCE, TRANSLATION, Change, Seed

# The first of each is the one that gets inserted.
_NEGATORS = {
    "en": "not never no", "de": "nicht nie kein keine keinen", "fr": "pas jamais", "es": "no nunca", "it": "non",
    "pt": "não nunca", "nl": "niet geen nooit", "ro": "nu", "et": "ei mitte", "pl": "nie", "ru": "не", "uk": "не",
    "zh": "不 没有 没 未", "ko": "안", "vi": "không", "th": "ไม่", "hi": "नहीं", "tr": "değil",
    "ar": "لا لم لن", "he": "לא", "sv": "inte aldrig", "da": "ikke aldrig", "id": "tidak bukan", "hu": "nem",
    "bg": "не", "el": "δεν",
}  # fmt: skip
# The words between two commas stand for each other, and are wrong there.
_AGREEING = {
    "de": "der die das dem den, ein eine einen einem, ist sind, hat haben, wird werden, wurde wurden, kann können",
    "en": "is are, was were, has have, does do, a an, this these",
    "es": "el la los las, un una, es son, está están, ha han, este esta estos",
    "fr": "le la les, un une, est sont, a ont, ce cette ces, du des, au aux",
    "it": "il la le gli, un una, è sono, ha hanno, del della delle, questo questa",
    "nl": "de het, is zijn, heeft hebben, wordt worden, deze dit",
    "pl": "jest są, ten ta te, był była było, może mogą",
    "pt": "o os as, um uma, é são, está estão, do da dos, foi foram",
    "ru": "был была было были, этот эта эти, может могут, который которая которые, должен должна должны",
}
_ADDRESSING = {
    "de": "du Sie, dir Ihnen, dein Ihr, deine Ihre, deinen Ihren, deinem Ihrem, deiner Ihrer",
    "fr": "tu vous, ton votre, tes vos",
    "nl": "jij u, jouw uw",
    "ru": "ты вы, тебе вам, тебя вас, твой ваш, твоя ваша, твои ваши",
}
_INFLECTING = ("cs", "de", "es", "fr", "it", "nl", "pl", "pt", "ro", "ru", "sv", "tr", "uk")
_COMMON_WORDS, _SHORTEST_STEM = 40_000, 5
_AUXILIARIES = (
    "is", "are", "was", "were", "has", "have", "had", "does", "did",
    "will", "would", "can", "could", "should", "must", "may", "might",
)  # fmt: skip


def _read_contrasts() -> dict[str, list[str]]:
    contrasts: dict[str, list[str]] = defaultdict(list)
    for line in (Path(__file__).parent / "contrasts.txt").read_text(encoding="utf-8").splitlines()[1:]:
        for word in line.split():
            contrasts[word.lower()] += [other for other in line.split() if other != word]
    return contrasts


@cache
def _forms_by_stem(language: str) -> dict[str, list[str]]:
    """A language's common words, commonest first, under what is left of them without one or two last letters."""
    forms = defaultdict(list)
    for word in wordfreq.top_n_list(language, _COMMON_WORDS) if language in _INFLECTING else ():
        for stem in (word[:-1], word[:-2]):
            if len(stem) >= _SHORTEST_STEM and word.isalpha():
                forms[stem].append(word)
    return forms


def content_words(seed: Seed, side: int) -> list[int]:
    """Linked words that are long enough to carry meaning, on both sides of the link."""

    def is_long(word: str) -> bool:
        return is_lexical(word) and len(word) >= (2 if is_cjk(word) or "가" <= word[0] <= "힣" else 4)

    source, translation = (text.tokens for text in seed.pair)
    return sorted({link[side] for link in seed.links if is_long(source[link[0]]) and is_long(translation[link[1]])})


def names_in(seed: Seed, side: int) -> list[int]:
    """Words that are capitalised mid-sentence, or linked to one that is. German capitalises every noun."""
    return sorted(
        {
            link[side]
            for link in seed.links
            for text, language, word in zip(seed.pair, seed.languages, link, strict=True)
            if language != "de" and word and text.tokens[word].istitle() and len(text.tokens[word]) > 2
            if not seed.pair[side].tokens[link[side]].islower()
        }
    )


class Corrupter:
    """Draws replacements from the seeds themselves, so that they are real text of the same language and kind."""

    def __init__(self, seeds: Sequence[Seed], rng: random.Random) -> None:
        self.rng = rng
        self.contrasts = _read_contrasts()
        self.texts: dict[str, list[Text]] = defaultdict(list)
        self.names: dict[str, list[str]] = defaultdict(list)
        self.forms: dict[tuple[str, str], list[str]] = defaultdict(list)
        self.rhymes: dict[tuple[str, str, bool], list[str]] = defaultdict(list)
        for seed in seeds:
            for side, (text, language) in enumerate(zip(seed.pair, seed.languages, strict=True)):
                self.texts[language].append(text)
                self.names[language] += [text.tokens[word] for word in names_in(seed, side)]
                for word in (text.tokens[index] for index in content_words(seed, side)):
                    self.forms[language, word[:5]].append(word)
                    self.rhymes[language, word[-2:], word.istitle()].append(word)

    def _side(self) -> int:
        return TRANSLATION if self.rng.random() < 0.65 else SOURCE

    def _swap(
        self, seed: Seed, side: int, words: Sequence[int], options: Callable[[str], Sequence[str]]
    ) -> Change | None:
        """One of `words` becomes one of its options."""
        if not words:
            return None
        word = self.rng.choice(words)
        choices = options(seed.pair[side].tokens[word])
        return Change(side, word, word + 1, [self.rng.choice(choices)]) if choices else None

    def _span(self, text: Text) -> tuple[int, int]:
        """From two words to half the sentence, short ones more often."""
        size = min(len(text), 2 + int(self.rng.random() ** 2 * max(len(text) // 2 - 1, 1)))
        first = self.rng.randint(0, len(text) - size)
        return first, first + size

    def _phrase(self, language: str) -> Sequence[str]:
        text = self.rng.choice(self.texts[language])
        return [word for word in text.tokens[slice(*self._span(text))] if is_lexical(word)]

    def contrast(self, seed: Seed) -> Change | None:
        """An antonym, the other gender, another day, unit or number word."""
        if (side := seed.english) is None:
            return None
        words = [index for index, word in enumerate(seed.pair[side].tokens) if word.lower() in self.contrasts]
        return self._swap(
            seed,
            side,
            words,
            lambda word: [new.title() if word.istitle() else new for new in self.contrasts[word.lower()]],
        )

    def negation(self, seed: Seed) -> Change | None:
        side = self._side()
        tokens, negators = seed.pair[side].tokens, _NEGATORS.get(seed.languages[side], "").split()
        if present := [index for index, word in enumerate(tokens) if word in negators]:
            word = self.rng.choice(present)
            return Change(side, word, word + 1, [], category=MISTRANSLATION)
        if not negators or (english := seed.english) is None:
            return None
        # English shows where the verbs are: after an auxiliary, or ending in -ed.
        words = seed.pair[english].tokens
        verbs = [
            index for index in range(1, len(words)) if words[index - 1] in _AUXILIARIES or words[index].endswith("ed")
        ]
        if not verbs:
            return None
        verb = self.rng.choice(verbs)
        if side == english:
            return Change(
                side, verb, verb, ["not" if words[verb - 1] in _AUXILIARIES else "never"], category=MISTRANSLATION
            )
        places = seed.counterparts(english, verb, verb + 1)
        return Change(side, places[0], places[0], negators[:1], category=MISTRANSLATION) if places else None

    def number(self, seed: Seed) -> Change | None:
        def others(word: str) -> list[str]:
            digits = [index for index, character in enumerate(word) if character.isdecimal()]
            changed = [word[:index] + digit + word[index + 1 :] for index in digits for digit in "123456789"]
            return [*changed, *[word[: digits[-1] + 1] + "0" + word[digits[-1] + 1 :]] * 3]

        side = self._side()
        return self._swap(
            seed, side, [i for i, word in enumerate(seed.pair[side].tokens) if word[0].isdecimal()], others
        )

    def name(self, seed: Seed) -> Change | None:
        side = self._side()
        return self._swap(seed, side, names_in(seed, side), lambda _: self.names[seed.languages[side]])

    def wrong_word(self, seed: Seed) -> Change | None:
        """Another word with the same ending, which usually keeps the grammar."""
        side = self._side()
        language = seed.languages[side]

        def others(word: str) -> list[str]:
            rhymes = [
                other for other in self.rhymes[language, word[-2:], word.istitle()][:500] if other[:3] != word[:3]
            ]
            return rhymes or [other for other in self._phrase(language) if len(other) > 1]

        return self._swap(seed, side, content_words(seed, side), others)

    def untranslated(self, seed: Seed) -> Change | None:
        source, translation = seed.pair
        names = names_in(seed, TRANSLATION)
        words = [word for word in content_words(seed, TRANSLATION) if word not in names]
        if not words:
            return None
        first = self.rng.choice(words)
        last = min(first + self.rng.choice((1, 1, 1, 2, 3)), len(translation))
        tokens = [source.tokens[word] for word in seed.counterparts(TRANSLATION, first, last)]
        is_cognate = tokens[0].lower()[:4] == translation.tokens[first].lower()[:4]
        return None if is_cognate else Change(TRANSLATION, first, last, tokens, category=UNTRANSLATED)

    def lost_word(self, seed: Seed) -> Change | None:
        side = self._side()
        change = self._swap(seed, side, content_words(seed, side), lambda word: [word])
        return change and change._replace(tokens=[])

    def agreement(self, seed: Seed) -> Change | None:
        """Another form of the same word."""
        language = seed.languages[TRANSLATION]

        def forms(word: str) -> list[str]:
            return [
                other for other in self.forms[language, word[:5]] if other != word and abs(len(other) - len(word)) < 3
            ]

        change = self._swap(seed, TRANSLATION, content_words(seed, TRANSLATION), forms)
        return change and change._replace(severity="minor", category=GRAMMAR)

    def inflection(self, seed: Seed) -> Change | None:
        """Another ending that the language has for the same stem."""
        endings, tokens = _forms_by_stem(seed.languages[TRANSLATION]), seed.pair.translation.tokens

        def forms(word: str) -> list[str]:
            found = [form for stem in (word[:-1], word[:-2], word) for form in endings.get(stem.lower(), ())[:4]]
            return [word[0] + form[1:] for form in found if form != word.lower()]

        names = names_in(seed, TRANSLATION)
        words = [index for index, word in enumerate(tokens) if index not in names and forms(word)]
        change = self._swap(seed, TRANSLATION, words, forms)
        return change and change._replace(severity="minor", category=GRAMMAR)

    def function_word(self, seed: Seed) -> Change | None:
        """An article, auxiliary or preposition that no longer agrees with the words around it."""
        return self._exchange(seed, _AGREEING, least=1)

    def formality(self, seed: Seed) -> Change | None:
        """One of several words for the reader changes between the polite form and the familiar one."""
        return self._exchange(seed, _ADDRESSING, least=2)

    def _exchange(self, seed: Seed, table: dict[str, str], least: int) -> Change | None:
        sets = [each.split() for each in table.get(seed.languages[TRANSLATION], "").split(",")]
        others = {word: [other for other in each if other != word] for each in sets for word in each}
        words = [index for index, word in enumerate(seed.pair.translation.tokens) if word in others]
        change = self._swap(seed, TRANSLATION, words if len(words) >= least else [], others.__getitem__)
        return change and change._replace(severity="minor", category=GRAMMAR)

    def typo(self, seed: Seed) -> Change | None:
        """A letter inside a word is lost, doubled, or exchanged with the next."""

        def slips(word: str) -> list[str]:
            at = self.rng.randrange(1, len(word) - 2)
            head, letter, following, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
            return [head + middle + tail for middle in (following, letter * 2 + following, following + letter)]

        tokens, names = seed.pair.translation.tokens, names_in(seed, TRANSLATION)
        words = [index for index, word in enumerate(tokens) if len(word) > 5 and word.isalpha() and index not in names]
        change = self._swap(seed, TRANSLATION, [word for word in words if not is_cjk(tokens[word])], slips)
        return change and change._replace(severity="minor", category=SPELLING)

    def word_order(self, seed: Seed) -> Change | None:
        first = self.rng.randrange(len(seed.pair.translation))
        tokens = seed.pair.translation.tokens[first : first + 2]
        return (
            Change(TRANSLATION, first, first + len(tokens), tokens[::-1], "minor", GRAMMAR)
            if all(map(is_lexical, tokens))
            else None
        )

    def repeat(self, seed: Seed) -> Change | None:
        last = self.rng.randint(1, len(seed.pair.translation))
        tokens = seed.pair.translation.tokens[max(last - self.rng.randint(1, 3), 0) : last]
        times = self.rng.choice((1, 1, 2, 4))
        return Change(TRANSLATION, last, last, tokens * times, "minor" if times == 1 else "major")

    def phrase_replacement(self, seed: Seed) -> Change | None:
        side = self._side()
        return Change(side, *self._span(seed.pair[side]), self._phrase(seed.languages[side]))

    def phrase_deletion(self, seed: Seed) -> Change | None:
        """An omission if the translation loses the phrase, and a fluent addition if the source does."""
        side = self.rng.choice((SOURCE, TRANSLATION))
        first, last = self._span(seed.pair[side])
        tokens = seed.pair[side].tokens
        # Stopping at punctuation removes whole clauses, and leaves the sentence its full stop.
        stops = [index for index in range(first + 2, min(last + 4, len(tokens))) if not is_lexical(tokens[index])]
        last = stops[-1] if stops else last
        return (
            Change(side, first, last, []) if any(first <= word < last for word in content_words(seed, side)) else None
        )

    def addition(self, seed: Seed) -> Change | None:
        side = self._side()
        place = self.rng.randrange(len(seed.pair[side]))
        return Change(side, place, place, self._phrase(seed.languages[side]))

    def unrelated(self, seed: Seed) -> Change | None:
        other = self.rng.choice(self.texts[seed.languages[TRANSLATION]])
        return Change(TRANSLATION, 0, len(seed.pair.translation), other.tokens)


Kind = Callable[[Corrupter, Seed], Change | None]

# How often each kind is tried. Those that seldom find a place are tried more.
WORD_KINDS: dict[Kind, float] = {
    Corrupter.contrast: 9,
    Corrupter.negation: 3,
    Corrupter.number: 2.5,
    Corrupter.name: 2,
    Corrupter.wrong_word: 1.5,
    Corrupter.untranslated: 1.2,
    Corrupter.lost_word: 1,
    Corrupter.agreement: 1,
    Corrupter.function_word: 1.5,
    Corrupter.formality: 2,
    Corrupter.typo: 1,
    Corrupter.word_order: 0.5,
    Corrupter.repeat: 0.3,
}
FLUENCY_KINDS: dict[Kind, float] = {
    Corrupter.inflection: 5,
    Corrupter.formality: 6,
    Corrupter.function_word: 2,
    Corrupter.typo: 1,
}
PHRASE_KINDS: dict[Kind, float] = {
    Corrupter.phrase_replacement: 2,
    Corrupter.phrase_deletion: 7,
    Corrupter.addition: 1.5,
    Corrupter.unrelated: 0.5,
}
