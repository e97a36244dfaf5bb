"""Grouping marked words, marked gaps and the rules' places, so that each error counts once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

import numpy as np

from explainable_qe.annotation.counterparts import REACH, Links, is_content
from explainable_qe.annotation.spans import consecutive
from explainable_qe.records import Bools, Check, Floats, Levels, Severity

_SURE, _OWN_FAULT, _UNSURE, _SUSPECT = 0.9, 0.75, 0.55, 0.35  # probabilities of an error
_CLAUSE = 5  # words


@dataclass(eq=False)
class Group:
    """The indices that belong to one error."""

    check: Check | None = None
    marked: Levels[list[int]] = field(default_factory=lambda: Levels[list[int]]([], [], []))
    counterpart: list[int] = field(default_factory=list)  # source words, marked or not
    targets: list[int] = field(default_factory=list)  # if only source words are marked: the words linked to them
    is_swap: bool = False  # its two places hold each other's words

    @property
    def severity(self) -> Severity | None:
        """That of its rule's worst place."""
        return (
            min((place.severity for place in self.check.places if place.severity), default=None) if self.check else None
        )


def group_marks(links: Links, errors: Levels[Floats], marked: Levels[Bools], checks: Sequence[Check]) -> list[Group]:
    """One group for each error. No word or gap is marked in two."""
    grouping = _Grouping(links, errors)
    words, gaps, source = (np.flatnonzero(level).tolist() for level in marked)
    for group in sorted(map(Group, checks), key=lambda group: group.severity != "major"):  # the major ones choose first
        if group.severity:
            grouping.add_check(group)
    for run in consecutive([word for word in source if errors.source[word] >= _SURE]):
        if near := grouping.add_lost_words(run, gaps):
            words, gaps = ([each for each in level if each not in near] for level in (words, gaps))
    for run in consecutive(words):
        grouping.add_words(run)
    grouping.claim_counterparts()
    for run in consecutive(source):
        grouping.add_source(run)
    grouping.add_gaps(gaps)
    grouping.guess_counterparts()
    grouping.join_swaps()
    return grouping.groups


class _Grouping:
    def __init__(self, links: Links, errors: Levels[Floats]) -> None:
        self.pair, self.links, self.errors = links.pair, links, errors
        self.groups: list[Group] = []
        self.owners = Levels[dict[int, Group]]({}, {}, {})
        self._wanted: dict[int, Group] = {}  # unlinked source words, and an error with no counterpart that is near

    def add_check(self, group: Group) -> None:
        assert group.check
        for place in group.check.places:
            words = getattr(self.pair, place.side).overlapping(place.start, place.end)
            if place.side == "source":
                group.counterpart += words
            if place.severity and words and place.start < place.end:
                self._give(group, "source" if place.side == "source" else "words", words)
            elif place.severity:  # spaces, or the place where something is missing
                gap = words.start if place.side == "translation" else len(self.pair.translation) * bool(words.start)
                self._give(group, "gaps", [gap])
        self._claim(group, group.counterpart)

    def add_lost_words(self, run: range, gaps: Sequence[int]) -> range | None:
        """Source words that are surely wrong, where no translated word is and a gap is marked, were left out.

        The alignment links a lost "not" to its verb, and the doubt spreads over the clause. That stretch is returned.
        """
        places = [place for word in run for place in self.links.targets[word] or [self.links.expected.get(word, 0)]]
        near = range(max(min(places) - _CLAUSE, 0), min(max(places) + _CLAUSE + 1, self.pair.sizes.gaps))
        marked = [gap for gap in gaps if gap in near]
        is_taken = any(word in self.owners.source for word in run) or any(gap in self.owners.gaps for gap in near)
        if is_taken or not marked or self.errors.words[near.start : near.stop].max(initial=0) >= _UNSURE:
            return None
        self._give(group := Group(), "gaps", [max(marked, key=lambda gap: self.errors.gaps[gap])])
        self._join(group, run)
        return near

    def add_words(self, run: range) -> None:
        """Neighbouring marked words are one error. Doubt about a word or two beside a major rule only says it again."""
        free = [word for word in run if word not in self.owners.words]
        tokens = self.pair.translation.tokens
        has_own_fault = any(
            self.errors.words[word] >= _OWN_FAULT and is_content(tokens[word]) and tokens[word].isalpha()
            for word in free
        )
        if (
            not has_own_fault
            and len(free) <= REACH
            and any(self.owners.words[word].severity == "major" for word in run if word not in free)
        ):
            return
        for part in consecutive(free):
            linked = [source for word in part for source in self.links.sources[word]]
            # Two marks on the parts of one source word's translation, such as a separable verb, are one error.
            group = next((self.owners.source[each] for each in linked if each in self.owners.source), Group())
            if group.severity == "major" and not group.marked.words:
                continue
            group = Group() if group.check else group
            self._give(group, "words", part)
            group.counterpart += linked
            self._claim(group, linked)

    def claim_counterparts(self) -> None:
        for group in self.groups:
            if group.marked.words and not group.counterpart:
                if group.check:
                    group.counterpart += [each for word in group.marked.words for each in self.links.sources[word]]
                    self._claim(group, group.counterpart)
                else:
                    self._wanted |= dict.fromkeys(self.links.unlinked_near(group.marked.words), group)

    def add_source(self, whole: range) -> None:
        """Marked source words were mistranslated if a marked word stands near their place, and otherwise left out."""
        expected, free = self.links.expected, [word for word in whole if word not in self.owners.source]
        owner = next((self.owners.source[word] for word in whole if word in self.owners.source), None)
        if owner and len(free) <= REACH:
            self._join(owner, [word for word in free if word in expected])
            return
        for run in consecutive(free):
            gaps = [expected[word] for word in run if word in expected]
            linked = [word for source in run for word in self.links.targets[source]]
            is_lost = 2 * len(gaps) >= len(run)
            place = gaps[0] if is_lost else min(linked, default=None)
            group = next((self._wanted[word] for word in run if word in self._wanted), None)
            group = group or (None if place is None else self._nearest(place))
            if not group:
                group = Group(targets=[] if is_lost else linked)
                if is_lost:
                    # Models are surer that words are missing than of where they belong, so take the likeliest gap.
                    near = range(max(gaps[0] - REACH, 0), min(gaps[0] + REACH + 1, self.pair.sizes.gaps))
                    self._give(group, "gaps", [near[int(np.argmax(self.errors.gaps[near]))]])
            self._join(group, run)

    def add_gaps(self, gaps: Sequence[int]) -> None:
        """A marked gap is an error of its own only if no other error accounts for it."""
        sources = [source for group in self.groups for source in group.marked.source]
        placed = {self.links.expected.get(source) for source in sources}
        placed.update(word for source in sources for word in self.links.targets[source])
        for gap in sorted(gaps, key=lambda gap: -self.errors.gaps[gap]):
            near = range(gap - REACH, gap + REACH + 1)
            beside_word = gap in self.owners.words or gap - 1 in self.owners.words
            if not (beside_word or any(each in self.owners.gaps or each in placed for each in near)):
                self._give(Group(), "gaps", [gap])

    def guess_counterparts(self) -> None:
        """For wrong words that are linked to nothing, or only to an article or the like."""
        tokens, errors = self.pair.source.tokens, self.errors.source
        for group in self.groups:
            if group.check or group.marked.source or any(is_content(tokens[word]) for word in group.counterpart):
                continue
            words = sorted(group.marked.words)
            guess = self.links.likeliest_counterpart(words, errors, self.owners.source) if words else []
            if guess and errors[guess].max() >= errors[group.counterpart].max(initial=0):
                group.counterpart = guess
                self._claim(group, guess)

    def join_swaps(self) -> None:
        """Two wrong words, each with a suspect counterpart, that stand in the opposite order to those."""
        linked = [
            (group, group.counterpart)
            for group in self.groups
            if not group.check and len(list(consecutive(sorted(group.marked.words)))) == 1
            if self.errors.source[group.counterpart].max(initial=0) >= _SUSPECT
        ]
        for (first, later), (second, earlier) in pairwise(linked):
            is_near = 1 < min(second.marked.words) - max(first.marked.words) <= 2 * _CLAUSE
            if is_near and max(earlier) < min(later) and first in self.groups:
                for ours, theirs in zip(first.marked, second.marked, strict=True):
                    ours.extend(theirs)
                first.is_swap = True
                self.groups.remove(second)

    def _nearest(self, gap: int) -> Group | None:
        """The error whose marked words or gap lie nearest to a gap, if any is within reach."""
        for distance in range(REACH + 1):
            words, gaps = (gap + distance, gap - 1 - distance), (gap + distance, gap - distance)
            for group in (*map(self.owners.words.get, words), *map(self.owners.gaps.get, gaps)):
                if group and group.severity != "minor":
                    return group
        return None

    def _join(self, group: Group, source_words: Sequence[int]) -> None:
        """Marked source words become part of an error. A rule has already said all that there is to say of its own."""
        if not group.check:
            self._give(group, "source", source_words)
            group.counterpart += source_words

    def _claim(self, group: Group, source_words: Iterable[int]) -> None:
        """Source words belong to an error without being marked."""
        for word in source_words:
            self.owners.source.setdefault(word, group)

    def _give(self, group: Group, level: Literal["words", "gaps", "source"], indices: Iterable[int]) -> None:
        owners, was_empty = getattr(self.owners, level), not any(group.marked)
        free = [index for index in indices if index not in owners]
        getattr(group.marked, level).extend(free)
        owners.update(dict.fromkeys(free, group))
        if free and was_empty:
            self.groups.append(group)
