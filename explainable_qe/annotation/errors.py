"""Grouping marked words, marked gaps and the rules' places into errors, so that each error counts once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from explainable_qe.annotation.categories import categorise
from explainable_qe.annotation.gaps import expected_gaps
from explainable_qe.annotation.reasons import reason_for
from explainable_qe.annotation.spans import Marking, apply_thresholds, consecutive, overrule
from explainable_qe.records import (
    OMISSION,
    Check,
    Estimate,
    Levels,
    Location,
    MarkedError,
    Offsets,
    Pair,
    Severity,
    Side,
)
from explainable_qe.text.words import is_lexical

_REACH = 2  # words: how far from its expected place a source word's counterpart may stand


@dataclass(eq=False)
class _Group:
    """The indices that one error has gathered so far."""

    marked: Levels[list[int]] = field(default_factory=lambda: Levels([], [], []))
    counterpart: list[int] = field(default_factory=list)  # source words, marked or not
    check: Check | None = None


def find_errors(
    pair: Pair, estimate: Estimate, links: Sequence[Offsets], checks: Sequence[Check], marking: Marking
) -> tuple[MarkedError, ...]:
    """The errors of a pair, in the translation's order.

    Args:
        pair: The source and the translation.
        estimate: The models' probabilities, before the rules change them.
        links: The word alignment, as (source word, translation word).
        checks: The rules that fired.
        marking: The thresholds for minor and major errors.
    """
    grouping = _Grouping(pair, estimate, links, marking)
    grouping.add_checks(checks)
    grouping.add_words()
    grouping.add_source()
    grouping.add_gaps()
    errors = grouping.errors(checks)
    return tuple(
        sorted(errors, key=lambda error: (not error.translation, (error.translation or error.marked[0]).offsets))
    )


class _Grouping:
    def __init__(self, pair: Pair, estimate: Estimate, links: Sequence[Offsets], marking: Marking) -> None:
        self.pair, self.estimate = pair, estimate
        self.major = apply_thresholds(estimate.major or estimate.errors, marking.major)
        likely = apply_thresholds(estimate.errors, marking.minor)
        self.marked = Levels(*(np.flatnonzero(a | b).tolist() for a, b in zip(likely, self.major, strict=True)))
        self.sources, self.targets = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
        for source_word, word in links:
            self.sources[word].append(source_word)
            self.targets[source_word].append(word)
        self.expected = expected_gaps(pair, links) if any(self.marked) else {}
        self.groups: list[_Group] = []
        self.owners = Levels[dict[int, _Group]]({}, {}, {})

    def add_checks(self, checks: Sequence[Check]) -> None:
        """A word belongs to one error, so the major rules choose first."""
        for check in sorted(checks, key=lambda check: _severity(check) != "major"):
            if not _severity(check):
                continue
            group = _Group(check=check)
            for side, start, end, severity, _ in check.places:
                words = getattr(self.pair, side).overlapping(start, end)
                if side == "source":
                    group.counterpart += words
                if severity and words and start < end:
                    self._give(group, "source" if side == "source" else "words", words)
                elif severity:  # spaces, or the place where something is missing
                    gap = words.start if side == "translation" else len(self.pair.translation) * bool(words.start)
                    self._give(group, "gaps", [gap])
            for word in group.counterpart:
                self.owners.source.setdefault(word, group)

    def add_words(self) -> None:
        """Neighbouring marked words are one error. A word or two beside a major rule's place only say it again."""
        for run in consecutive(self.marked.words):
            free = [word for word in run if word not in self.owners.words]
            rules = [self.owners.words[word].check for word in run if word in self.owners.words]
            if len(free) <= _REACH and any(rule and _severity(rule) == "major" for rule in rules):
                continue
            for part in consecutive(free):
                linked = [source for word in part for source in self.sources[word]]
                # Two marks on the parts of one source word's translation, such as a separable verb, are one error.
                group = next((self.owners.source[each] for each in linked if each in self.owners.source), None)
                if group and group.check and not group.marked.words and _severity(group.check) == "major":
                    continue
                group = group if group and not group.check else _Group()
                self._give(group, "words", part)
                group.counterpart += linked
                for source in linked:
                    self.owners.source.setdefault(source, group)
        for word, group in self.owners.words.items():
            for source in self.sources[word] if group.check and not group.counterpart else ():
                self.owners.source.setdefault(source, group)

    def add_source(self) -> None:
        """Marked source words were mistranslated if a marked word stands near their place, and otherwise left out."""
        for whole in consecutive(self.marked.source):
            owner = next((self.owners.source[word] for word in whole if word in self.owners.source), None)
            free = [word for word in whole if word not in self.owners.source]
            for run in consecutive(free):
                if owner and len(free) <= _REACH:
                    self._join(owner, [word for word in run if word in self.expected])
                    continue
                places = [self.expected[word] for word in run if word in self.expected]
                linked = [word for source in run for word in self.targets[source]]
                is_lost = 2 * len(places) >= len(run)
                place = places[0] if is_lost else min(linked, default=None)
                if place is None:  # punctuation
                    self._join(_Group(), run)
                elif group := self._nearest(place):
                    self._join(group, run)
                elif is_lost:
                    # Models are surer that words are missing than of where they belong, so take the likeliest gap.
                    near = range(max(place - _REACH, 0), min(place + _REACH + 1, self.pair.sizes.gaps))
                    self._give(group := _Group(), "gaps", [near[int(np.argmax(self.estimate.errors.gaps[near]))]])
                    self._join(group, run)
                else:
                    self._join(_Group(), run)

    def add_gaps(self) -> None:
        """A marked gap is an error of its own only if no other error accounts for it."""
        placed = {
            gap
            for group in self.groups
            for source in group.marked.source
            for gap in self.targets[source] or [self.expected.get(source, -_REACH - 1)]
        }
        for gap in sorted(self.marked.gaps, key=lambda gap: -self.estimate.errors.gaps[gap]):
            near = range(gap - _REACH, gap + _REACH + 1)
            beside_word = gap in self.owners.words or gap - 1 in self.owners.words
            if not (beside_word or any(each in self.owners.gaps or each in placed for each in near)):
                self._give(_Group(), "gaps", [gap])

    def errors(self, checks: Sequence[Check]) -> list[MarkedError]:
        if not self.groups:
            return []
        pair, values = self.pair, overrule(self.pair, self.estimate.errors, checks)
        vocabulary = {token.lower() for token in pair.source.tokens}
        taken = {word for group in self.groups for word in group.counterpart}
        unclaimed = defaultdict[int, list[int]](list)
        for word, gap in self.expected.items():
            unclaimed[gap] += [word] * (word not in taken)

        found = []
        for group in self.groups:
            words, gaps, source = (sorted(level) for level in group.marked)
            marked = [
                *(Location.of_words(pair, "translation", run) for run in consecutive(words)),
                *(Location.of_gap(pair, gap) for gap in gaps),
                *(Location.of_words(pair, "source", run) for run in consecutive(source)),
            ]
            counterpart = group.counterpart or [each for word in words for each in self.sources[word]]
            if words and not counterpart and not group.check:
                near = range(words[0] - 1, words[-1] + _REACH)
                counterpart = [each for gap in near for each in unclaimed.get(gap, ())]
            there = self._main_place("source", counterpart)
            here = marked[0] if words or gaps else None
            if not (here or group.check or any(word in self.expected for word in source)):
                here = self._main_place("translation", [word for each in source for word in self.targets[each]])
            confidence = max(level[each].max(initial=0) for level, each in zip(values, group.marked, strict=True))
            if group.check:
                severity, category, reason = _severity(group.check), group.check.category, group.check.message
            else:
                is_major = any(level[each].any() for level, each in zip(self.major, group.marked, strict=True))
                severity = "major" if is_major or self.major.source[group.counterpart].any() else "minor"
                wrong = words or ([] if not here or here.is_omission else list(here.places))
                category = self._category(wrong, vocabulary, bool(there)) if wrong else OMISSION
                texts = (
                    pair.translation.raw[here.start : here.end] if here else "",
                    pair.source.raw[there.start : there.end] if there else "",
                )
                reason = reason_for(category, *texts)
            assert severity
            found.append(
                MarkedError(
                    tuple(marked), here, there, severity, round(float(confidence), 6), category, reason, group.check
                )
            )
        return found

    def _category(self, words: list[int], vocabulary: set[str], has_counterpart: bool) -> str:
        learned = self.estimate.categories
        if learned is not None:
            learned = self.estimate.errors.words[words] @ learned[words]
        return categorise([self.pair.translation.tokens[word] for word in words], vocabulary, has_counterpart, learned)

    def _main_place(self, side: Side, words: Iterable[int]) -> Location | None:
        """The longest stretch of `words`, allowing for a few others among them."""
        stretches: list[list[int]] = []
        for word in sorted(set(words)):
            if not stretches or word - stretches[-1][-1] > _REACH + 1:
                stretches.append([])
            stretches[-1].append(word)
        if not stretches:
            return None
        tokens = getattr(self.pair, side).tokens
        best = max(stretches, key=lambda stretch: sum(len(tokens[word]) for word in stretch))
        best = [word for word in best if is_lexical(tokens[word])] or best
        return Location.of_words(self.pair, side, range(best[0], best[-1] + 1))

    def _nearest(self, gap: int) -> _Group | None:
        """The error whose marked words or gap lie nearest to a gap, if any is within reach."""
        for distance in range(_REACH + 1):
            words, gaps = (gap + distance, gap - 1 - distance), (gap + distance, gap - distance)
            for group in (*map(self.owners.words.get, words), *map(self.owners.gaps.get, gaps)):
                if group and (not group.check or _severity(group.check) == "major"):
                    return group
        return None

    def _join(self, group: _Group, source_words: Sequence[int]) -> None:
        """Marked source words become part of an error. A rule has already said all that there is to say of its own."""
        if not group.check:
            self._give(group, "source", source_words)
            group.counterpart += source_words

    def _give(self, group: _Group, level: str, indices: Iterable[int]) -> None:
        owners, was_empty = getattr(self.owners, level), not any(group.marked)
        free = [index for index in indices if index not in owners]
        getattr(group.marked, level).extend(free)
        owners.update(dict.fromkeys(free, group))
        if free and was_empty:
            self.groups.append(group)


def _severity(check: Check) -> Severity | None:
    """That of its worst place."""
    return min((place.severity for place in check.places if place.severity), default=None)
