"""Finding the numbers in a text, with every value that each could have in some language."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import regex

_GROUPING = " \u00a0\u202f\u2009'’٬"
_PLAIN = rf"\d{{1,3}}(?:[{_GROUPING}]\d{{3}}(?!\d))+(?:[.,٫]\d+)?|\d+(?:[.,٫]\d+)*|(?<!\S)\.\d+"
_POWERS = {"百": 2, "백": 2, "千": 3, "천": 3, "万": 4, "萬": 4, "만": 4, "亿": 8, "億": 8, "억": 8, "兆": 12, "조": 12}
_UNIT = rf"[{''.join(_POWERS)}]+(?![克米瓦分])"  # 千克 is a kilogram
_NUMBER = regex.compile(rf"(?:(?P<digits>{_PLAIN}) *(?P<unit>{_UNIT}) ?)+(?P<rest>\d{{1,4}})?|{_PLAIN}")
# Scale words, by how they start. "mil" and "billion" differ between languages, so any power of a thousand will do.
_SCALES = {
    (3, 6, 9, 12): r"mil|bil|tril|thou|tau?s|t[yi]s|tuh|mio|mrd|ml[dn]|bn|bin\b|[kmb]\b|triệu|tỷ|nghìn|м[иі]л|мл[нр]"
    r"|т[ыи]с|मिलि|बिलि|अरब|हज़?ार|ล้าน|พัน|مل[يا]|ألف|آلاف|מיל|אל[ףפ]",
    (4,): "หมื่น",
    (5,): "lakh|लाख|แสน",
    (7,): "crore|करोड़",
}
_SCALE_PATTERNS = {powers: regex.compile(rf"\W?(?:d[ei] )?(?:{words})", regex.I) for powers, words in _SCALES.items()}
_MINUS = regex.compile(r"(?<=(?:^|[\p{L}:=,] |[(=:])[-−])[\d.]")
_MAYBE_MINUS = regex.compile(r"(?<=[-−–])[\d.]")
_NAMED_ELSEWHERE = regex.compile(r"(?<=tháng )\d+|\d+ ?(?:[月월]|世[纪紀]|세기)")  # months and centuries
_DECADE = regex.compile(r"\d{3}0'?s\b")
_END_OF_YEAR_RANGE = regex.compile(r"(?<=(\d\d)\d\d[-–/])\d\d\b")
_BUDDHIST_YEAR = regex.compile(r"(?<=\p{Thai}\.? ?)2[3-6]\d\d\b")


class Number(NamedTuple):
    text: str
    start: int
    end: int
    values: frozenset[Decimal]  # "1,234" is a thousand and more in English, and just over one in German

    def parts(self) -> list["Number"]:
        """As a date, a time or a list would have them."""
        return [
            Number(part[0], self.start + part.start(), self.start + part.end(), frozenset([Decimal(part[0])]))
            for part in regex.finditer(r"\d+", self.text)
        ]


def find_numbers(text: str, signed: bool) -> Iterator[Number]:
    """Without `signed`, a minus sign may be ignored."""
    for match in _NUMBER.finditer(text):
        start, written = match.start(), match[0].rstrip()
        if _NAMED_ELSEWHERE.match(text, start):
            continue
        values = _compound(match) if match["unit"] else _in_context(text, match)
        if signed and _MINUS.match(text, start):
            start, written, values = start - 1, text[start - 1] + written, {-value for value in values}
        elif _MAYBE_MINUS.match(text, start):
            values |= {-value for value in values}
        number = Number(written, start, start + len(written), frozenset(values))
        yield from [number] if values else number.parts()


def _readings(written: str) -> set[Decimal]:
    """Its value with a decimal point and with a decimal comma, where each makes sense."""
    plain = regex.sub(f"[{_GROUPING}]", "", written).replace("٫", ".")
    return {
        Decimal(plain.replace(group, "").replace(point, "."))
        for group, point in (",.", ".,")
        if regex.fullmatch(rf"(?:\d*|(?!0)\d{{1,3}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}})(?:[{point}]\d+)?", plain)
    }


def _compound(match: regex.Match[str]) -> set[Decimal]:
    """Such as 7万6000. The digits after the last unit may instead begin another number."""
    total = Decimal(0)
    for digits, unit in zip(match.captures("digits"), match.captures("unit"), strict=True):
        total += max(_readings(digits), default=Decimal(0)) * 10 ** sum(_POWERS[character] for character in unit)
    return {total, total + Decimal(match["rest"] or 0)}


def _in_context(text: str, match: regex.Match[str]) -> set[Decimal]:
    values = _readings(match[0])
    powers = [power for each, pattern in _SCALE_PATTERNS.items() if pattern.match(text, match.end()) for power in each]
    others = {value * 10**power for value in values for power in powers}
    if _DECADE.match(text, match.start()):
        others.add(Decimal(match[0][2:]))
    if century := _END_OF_YEAR_RANGE.match(text, match.start()):
        others.add(Decimal(century[1] + century[0]))
    if year := _BUDDHIST_YEAR.match(text, match.start()):
        others.add(Decimal(year[0]) - 543)
    return values | others
