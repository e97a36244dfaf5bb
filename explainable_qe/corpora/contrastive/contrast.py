"""A sound translation, and the same with one error."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explainable_qe.corpora.examples import Group, constant_labels, sound, with_one_error
from explainable_qe.records import MISTRANSLATION, Offsets, Pair, Severity


class Contrast(NamedTuple):
    sound: Pair
    faulty: Pair
    languages: str
    places: tuple[Offsets, ...]  # of the error in the faulty translation; an omission's is empty
    kind: str = ""
    category: str = MISTRANSLATION
    severity: Severity = "major"
    counterparts: tuple[Offsets, ...] | None = None  # in the source, if they are known
    corrections: tuple[str, ...] = ()  # for each place, what the sound translation has there

    def group(self) -> Group:
        source, translation = self.faulty
        errors, missing = constant_labels(self.faulty, 0), []
        for (start, end), correction in zip(self.places, self.corrections, strict=True):
            words = translation.overlapping(start, end)
            errors.words[words] = 1
            if not words:
                errors.gaps[words.start] = 1
                missing.append((words.start, correction))
        if self.counterparts is None:
            errors.source[:] = np.nan
        for start, end in self.counterparts or ():
            errors.source[source.overlapping(start, end)] = 1
        faulty = with_one_error(self.faulty, self.languages, errors, self.severity, self.category)
        return [sound(self.sound, self.languages), replace(faulty, missing=tuple(missing))]
