"""ICU messages: their syntax, their plural forms, and the placeholders of each branch."""

from collections.abc import Iterator

from explainable_qe.checks.markup.differences import describe, markup_check
from explainable_qe.checks.markup.placeholders import identity, placeholders_of
from explainable_qe.checks.texts import CheckedText
from explainable_qe.checks.wording import listed
from explainable_qe.records import Check, Place
from explainable_qe.text.languages import language_name, locale_of
from explainable_qe.text.markup import Markup
from explainable_qe.text.markup.messages import MOST_BRANCHES, Branch, Choice

_TYPES = ("plural", "select", "selectordinal")
_PLURAL_FORMS = ("zero", "one", "two", "few", "many", "other")
_EVERYDAY_NUMBERS = range(112)  # French has a form for millions, which few messages need


def check_messages(source: CheckedText, translation: CheckedText) -> Iterator[Check]:
    if not (source.choices or translation.choices):
        return
    if faults := list(_check_syntax(source, translation)):
        yield from faults
        return
    originals = {choice.name: choice for choice in source.choices}
    for choice in translation.choices[:MOST_BRANCHES]:
        yield from _check_selectors(choice, originals.get(choice.name), source, translation)
    yield from _check_placeholders(source, translation)


def _fault(message: str, translation: CheckedText, tokens: list[Markup], *others: Place) -> Check:
    places = (translation.place(token.start, token.end, "major") for token in tokens)
    return markup_check("icu_message", message, *places, *others)


def _check_syntax(source: CheckedText, translation: CheckedText) -> Iterator[Check]:
    if any(not choice.is_closed or choice.type not in _TYPES for choice in source.choices):
        return  # not a message that a program could read
    arguments = {token.name for token in source.markup if token.kind in ("choice", "placeholder")}
    for choice in translation.choices:
        if choice.type not in _TYPES:
            message = f"The message is broken: “{choice.type}” must be plural, select or selectordinal, in English."
            yield _fault(message, translation, [choice.opening])
        elif choice.name not in arguments:
            yield _fault(f"The source has no argument called “{choice.name}”.", translation, [choice.opening])
        elif not choice.is_closed:
            yield _fault("The message is broken: its braces do not match.", translation, [choice.opening])
    stray = [index for index, character in enumerate(translation.prose) if character in "{}"]
    if stray and not {"{", "}"} & set(source.prose) and all(choice.is_closed for choice in translation.choices):
        places = (translation.place(index, index + 1, "major") for index in stray)
        yield markup_check("icu_message", "The message is broken: these braces are not ICU syntax.", *places)


def _check_selectors(
    choice: Choice, original: Choice | None, source: CheckedText, translation: CheckedText
) -> Iterator[Check]:
    counterpart = [source.place(original.opening.start, original.opening.end)] if original else []
    known = (*(original or choice).selectors, "other") if choice.type == "select" else _PLURAL_FORMS
    unknown = [
        each.opening for each in choice.branches if each.opening.name not in known and each.opening.name[0] != "="
    ]
    if unknown:
        message = f"The message's keywords must not be translated, but it has {listed(each.name for each in unknown)}."
        yield _fault(message, translation, unknown, *counterpart)
    elif "other" not in choice.selectors:
        yield _fault("The message is broken: it has no “other” branch.", translation, [choice.opening], *counterpart)
    elif choice.type == "select":
        if missing := [selector for selector in known if selector not in choice.selectors]:
            place = translation.place(choice.opening.start, choice.opening.end, "minor")
            yield markup_check("icu_message", f"The message has no branch for {listed(missing)}.", place, *counterpart)
    elif choice.type == "plural" and (missing := _missing_forms(choice, translation.sure_language)):
        message = f"{language_name(translation.language)} also needs the plural form {listed(missing)}."
        # A message with one branch for every number, such as "Files: #", may well be meant so.
        place = translation.place(choice.opening.start, choice.opening.end, "major" if choice.branches[1:] else "minor")
        yield markup_check("icu_message", message, place, *counterpart)


def _missing_forms(choice: Choice, language: str | None) -> list[str]:
    """Where `other` is only for fractions, as in Russian and Polish, it commonly serves as `many`."""
    if not locale_of(language):
        return []
    forms = {choice.plural_form(each, language) for each in _EVERYDAY_NUMBERS if f"={each}" not in choice.selectors}
    if "other" not in forms:
        forms.discard("many")
    elif "=1" in choice.selectors and choice.plural_form(21, language) != "one":
        forms.discard("one")  # French counts 0 as one too
    return [form for form in _PLURAL_FORMS if form in forms and form not in choice.selectors]


def _check_placeholders(source: CheckedText, translation: CheckedText) -> Iterator[Check]:
    """Each branch must show what its counterpart shows, though one for a single number may spell the number out."""
    ours, theirs = _arguments(source), _arguments(translation)
    counted = {choice.name for choice in (*source.choices, *translation.choices)}

    def key(token: Markup) -> object:
        return token.name if token.name in counted else identity(token)

    known = {*map(key, ours), *counted}
    added = list({key(token): token for token in theirs if key(token) not in known}.values())
    lost: dict[object, Markup] = {}
    branches = [branch for choice in translation.choices for branch in choice.branches][:MOST_BRANCHES]
    for path in [_selectors_down_to(branch) for branch in branches] or [{}]:
        shown = {key(token) for token in _shown(theirs, translation.choices, path)}
        for token in _shown(ours, source.choices, path):
            may_be_spelled = path.get(token.name, "other") not in ("few", "many", "other")
            if key(token) not in shown and not may_be_spelled:
                lost.setdefault(key(token), token)
    yield from describe("placeholder", "placeholder", source, translation, list(lost.values()), added)


def _arguments(side: CheckedText) -> list[Markup]:
    """The placeholders, with each # named after the plural that it stands in."""
    plurals = [
        (branch, choice.name) for choice in side.choices if choice.type != "select" for branch in choice.branches
    ]
    plurals = plurals[:MOST_BRANCHES][::-1]
    named = (
        token._replace(name=next((name for each, name in plurals if each.opening.end <= token.start < each.end), ""))
        if token.text == "#"
        else token
        for token in placeholders_of(side)
    )
    return [token for token in named if token.name]


def _selectors_down_to(branch: Branch | None) -> dict[str, str]:
    return _selectors_down_to(branch.choice.parent) | {branch.choice.name: branch.opening.name} if branch else {}


def _shown(tokens: list[Markup], choices: list[Choice], path: dict[str, str]) -> list[Markup]:
    for choice in choices[:MOST_BRANCHES]:
        selected = choice.select(path.get(choice.name, "other"), None)
        start, end = choice.opening.end, choice.branches[-1].end
        tokens = [
            token
            for token in tokens
            if not start <= token.start < end or selected.opening.end <= token.start < selected.end
        ]
    return tokens
