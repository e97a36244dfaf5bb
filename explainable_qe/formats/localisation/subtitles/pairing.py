"""Which cues of two files are on the screen together."""

from bisect import bisect_left
from collections import defaultdict, deque

from scipy.cluster.hierarchy import DisjointSet

from explainable_qe.formats.localisation.subtitles.cues import Cue

Group = tuple[list[Cue], list[Cue]]
"""Cues of the source and of the translation. Either list may be empty."""

_RATES = (1, 25 / 23.976, 23.976 / 25, 25 / 24, 24 / 25)  # between releases for cinema and for PAL television
_ANCHORS, _SAMPLE = 8, 200  # the first cues, which propose a delay and vote on it
_TOLERANCE = 150  # milliseconds
_NEIGHBOURS = 10  # on each side of a cue's start, among which its partners are sought
_LEAST_OVERLAP = 0.4  # of the shorter cue
_SAME_START, _SAME_TIME, _LEAST_ALIKE = 400, 0.8, 0.55  # milliseconds, a share of the time, a share of the groups


def synchronised(sources: list[Cue], translations: list[Cue]) -> list[Cue]:
    """The sources on the translations' clock, if a constant delay or frame rate plainly sets the two files apart."""
    own, other = (sorted(cues, key=lambda cue: cue.start)[:_SAMPLE] for cues in (sources, translations))
    edges = [sorted(cue.start for cue in other), sorted(cue.end for cue in other)]

    def votes(clock: tuple[float, float]) -> int:
        return sum(
            all(
                _has_near(times, time * clock[0] + clock[1])
                for times, time in zip(edges, (cue.start, cue.end), strict=True)
            )
            for cue in own
        )

    unmoved, enough = votes((1, 0)), max(min(len(own), len(other)) / 2, 2)
    if unmoved > enough:
        return sources
    clocks = [(rate, b.start - a.start * rate) for rate in _RATES for a in own[:_ANCHORS] for b in other[:_ANCHORS]]
    rate, delay = max(clocks, key=votes)
    if votes((rate, delay)) <= max(enough, 2 * unmoved):
        return sources
    return [cue._replace(start=round(cue.start * rate + delay), end=round(cue.end * rate + delay)) for cue in sources]


def _has_near(times: list[int], time: float) -> bool:
    return bisect_left(times, time - _TOLERANCE) != bisect_left(times, time + _TOLERANCE)


def pair_cues(sources: list[Cue], translations: list[Cue]) -> list[Group]:
    """Every cue in one group, in the order of time. Cues that overlap enough are in the same one."""
    groups: list[Group] = []
    waiting = defaultdict[tuple[int, int], deque[Cue]](deque)
    for cue in translations:
        waiting[cue.start, cue.end].append(cue)
    unpaired = []
    for cue in sources:  # equal times first, and in order, so that two speakers at once stay apart
        if twins := waiting[cue.start, cue.end]:
            groups.append(([cue], [twins.popleft()]))
        else:
            unpaired.append(cue)
    sides = [sorted(cues, key=_order) for cues in (unpaired, [cue for cues in waiting.values() for cue in cues])]
    partners = {(side, cue): _overlapping(cue, sides[1 - side]) for side in (0, 1) for cue in sides[side]}
    # A cue with a close match takes no other, or a sign that stays up would join a whole scene into one group.
    matched = {key for key, found in partners.items() if found and _shared_time(([key[1]], found[:1])) >= _SAME_TIME}
    links = DisjointSet(partners)
    for (side, cue), found in partners.items():
        for partner in found:
            if partner == found[0] or not {(side, cue), (1 - side, partner)} & matched:
                links.merge((side, cue), (1 - side, partner))
    for linked in links.subsets():
        own, other = (sorted((cue for each, cue in linked if each == side), key=_order) for side in (0, 1))
        groups.append((own, other))
    return sorted(groups, key=lambda group: _order((group[0] or group[1])[0]))


def _order(cue: Cue) -> tuple[int, int]:
    return cue.start, cue.number


def _overlapping(cue: Cue, others: list[Cue]) -> list[Cue]:
    """The one with the most similar times comes first."""
    at = bisect_left(others, _order(cue), key=_order)
    near = [
        other
        for other in others[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]
        if min(cue.end, other.end) - max(cue.start, other.start)
        > _LEAST_OVERLAP * min(cue.end - cue.start, other.end - other.start)
    ]
    return sorted(near, key=lambda other: -_shared_time(([cue], [other])))


def _shared_time(group: Group) -> float:
    """The share of a group's time in which both sides are on the screen."""
    if not all(group):
        return 0
    starts, ends = [cues[0].start for cues in group], [cues[-1].end for cues in group]
    return (min(ends) - max(starts) + 1) / max(max(ends) - min(starts) + 1, 1)


def times_agree(groups: list[Group]) -> bool:
    """Whether most translations are spotted like their sources. In dense dialogue, even unrelated cues overlap."""
    translated = [group for group in groups if group[1]]
    alike = sum(
        abs(own[0].start - other[0].start) <= _SAME_START or _shared_time((own, other)) >= _SAME_TIME
        for own, other in translated
        if own
    )
    return alike > len(translated) * _LEAST_ALIKE
