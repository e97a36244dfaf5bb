"""Splitting text into words, and spelling those words the one way that models read them."""

import unicodedata
from collections.abc import Iterator, Sequence

import regex
from icu4py.breakers import WordBreaker

from explainable_qe.records import Offsets, Text
from explainable_qe.text.markup.stand_ins import stand_ins

_VISIBLE = regex.compile(r"[^\s\p{Cc}\p{Default_Ignorable_Code_Point}]")
_INVISIBLE = regex.compile(r"[\s\p{Cc}[\p{Default_Ignorable_Code_Point}--[\u200c\u200d]]]", regex.V1)
_CJK = regex.compile(r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uff01-\uff65]")
_SOUTHEAST_ASIAN = regex.compile(r"\p{Line_Break=SA}")
_PLAIN_MARKS = str.maketrans("‘’‚–—", "'''--")
_DENSE, _SYLLABIC = regex.compile(r"\p{Han}"), regex.compile(r"[\p{Hangul}\p{Ethiopic}]")
_LONGEST_WORD = 100
_CLOSING = regex.compile(r"[.,;:!?%)\]}…।؟،]+|'(?:s|t|d|m|re|ve|ll)")
_OPENING = frozenset("([{¿¡„")
_LETTER = regex.compile(r"[\p{L}\p{N}]")


def split_words(raw: str, pretokenized: bool = False) -> Text:
    """Words by Unicode's rules, with ICU's dictionaries for scripts without spaces.

    Each punctuation mark, tag and placeholder counts as a word.
    """
    if pretokenized:
        return Text(raw, tuple(match.span() for match in regex.finditer(r"\S+", raw)))
    words: dict[Offsets, str | None] = {}
    done = 0
    for start, end, stand_in in stand_ins(raw):
        words |= dict.fromkeys(_word_offsets(raw, done, start)) | {(start, end): stand_in}
        done = end
    words |= dict.fromkeys(_word_offsets(raw, done, len(raw)))
    return Text(raw, tuple(words), tuple(words.values()) if done else ())


def _word_offsets(raw: str, start: int, end: int) -> Iterator[Offsets]:
    for part in WordBreaker(raw[start:end], "und"):  # its own offsets are UTF-16, so count the parts instead
        if not is_blank(part):
            # Unicode joins the narrow space of French punctuation to the word beside it.
            yield start + len(part) - len(part.lstrip("\u202f")), start + len(part.rstrip("\u202f"))
        start += len(part)


def is_blank(raw: str) -> bool:
    return _VISIBLE.search(raw) is None


def is_lexical(word: str) -> bool:
    """Whether a word has a letter or digit, unlike punctuation and emoji."""
    return _LETTER.search(word) is not None


def is_cjk(word: str) -> bool:
    return _CJK.match(word) is not None


def respell(text: Text) -> Text:
    """The same words, composed, without invisible characters, with stand-ins for markup, and spaced as in print.

    Corpora are tokenised and users' text is not. Models read both through here, so they see one spelling.
    """
    raw, words, previous_end = "", list[Offsets](), 0
    in_quote = attach = False
    for (start, end), token in zip(text.words, text.readable, strict=True):
        word = unicodedata.normalize("NFC", _INVISIBLE.sub("", token)).translate(_PLAIN_MARKS)
        if len(word) > _LONGEST_WORD:  # no language has such words, and one must not fill the window
            word = word[: _LONGEST_WORD // 2] + word[-_LONGEST_WORD // 2 :]
        attach = attach or (word == '"' and in_quote) or _CLOSING.fullmatch(word) is not None
        spaced = start > previous_end and not (attach or is_cjk(raw[-1:]) or is_cjk(word))
        # WordPiece reads an unbroken run of Thai as one unknown word.
        if raw and word and (spaced or _SOUTHEAST_ASIAN.match(word)):
            raw += " "
        words.append((len(raw), len(raw) + len(word)))
        raw += word
        in_quote ^= word == '"'
        attach = word in _OPENING or (word == '"' and in_quote)
        previous_end = end if word else previous_end
    return Text(raw, tuple(words))


def splice(text: Text, first: int, last: int, tokens: Sequence[str]) -> Text:
    """`text` with `tokens` in place of the words from `first` up to `last`. Other words keep their spacing."""
    spaced = [index > 0 and start > text.words[index - 1][1] for index, (start, _) in enumerate(text.words)]
    if len(tokens) != last - first:
        spaced[first : last + 1] = [True] * (len(tokens) + (last < len(text)))
    raw, words = "", []
    for token, space in zip((*text.tokens[:first], *tokens, *text.tokens[last:]), spaced, strict=True):
        raw += " " if space and raw else ""
        words.append((len(raw), len(raw) + len(token)))
        raw += token
    kept = text.stand_ins
    return Text(raw, tuple(words), kept and (*kept[:first], *[None] * len(tokens), *kept[last:]))


def weighted_length(raw: str) -> int:
    """A length that is comparable across scripts: a Han character says about as much as three letters."""
    return len(raw) + 2 * len(_DENSE.findall(raw)) + len(_SYLLABIC.findall(raw))


def blank(raw: str, spans: Sequence[Offsets]) -> str:
    """`raw` with spaces over the spans, which are in order."""
    parts, done = [], 0
    for start, end in spans:
        parts += [raw[done:start], " " * (end - start)]
        done = end
    return "".join(parts) + raw[done:]
