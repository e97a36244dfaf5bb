"""The sentence that says why an error was marked. It claims no more than is known."""

from explainable_qe.records import ADDITION, GRAMMAR, OMISSION, PUNCTUATION, SPELLING, UNTRANSLATED

_LONGEST_QUOTE = 90
_ABOUT_THE_TRANSLATION = {
    ADDITION: "{} is not in the source.",
    UNTRANSLATED: "{} is left as it is in the source.",
    GRAMMAR: "{} does not fit the grammar of the sentence.",
    SPELLING: "{} looks misspelled.",
    PUNCTUATION: "The punctuation {} looks wrong here.",
}


def quoted(text: str) -> str:
    text = " ".join(text.split())
    half = _LONGEST_QUOTE // 2
    return f"“{text}”" if len(text) <= _LONGEST_QUOTE else f"“{text[:half].rstrip()} … {text[-half:].lstrip()}”"


def reason_for(category: str, translation: str, source: str) -> str:
    """`translation` and `source` are the error's words on each side. Either may be empty."""
    if category == OMISSION or not translation:
        return f"{quoted(source)} is not translated." if source else "Something seems to be missing here."
    if category in _ABOUT_THE_TRANSLATION:
        return _ABOUT_THE_TRANSLATION[category].format(quoted(translation))
    if source:
        return f"{quoted(translation)} does not seem to say what {quoted(source)} says in the source."
    return f"{quoted(translation)} does not seem to match the source."


def swapped_reason(first: str, second: str) -> str:
    return f"{quoted(first)} and {quoted(second)} seem to have changed places."


def glossed_reason(translation: str, gloss: str, source: str) -> str:
    """The reason for a mistranslation whose meaning, `gloss`, is known."""
    return f"{quoted(translation)} means {quoted(gloss)}; the source says {quoted(source)}."
