"""`load` and `Estimator`: the one way to an Assessment."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from explainable_qe import __version__
from explainable_qe.components.panel import Panel
from explainable_qe.components.transquest import TransQuest, gap_signals
from explainable_qe.core.ensemble import ENSEMBLE, apply_thresholds, read_ensemble
from explainable_qe.core.errors import QEError
from explainable_qe.core.pieces import join_levels
from explainable_qe.core.records import Assessment, Failure, Levels, Pair, Segment
from explainable_qe.core.segments import MAX_CHARACTERS, to_pair
from explainable_qe.core.verdict import conclude
from explainable_qe.neural.batching import by_tokens
from explainable_qe.neural.hardware import choose_device
from explainable_qe.neural.hub import fetch_models

if TYPE_CHECKING:
    from explainable_qe.components.lime_explainer import LimeExplainer

_BATCHES_AHEAD = 4  # how much of a stream is read, and sorted by length, before results come back


class Explained(NamedTuple):
    assessment: Assessment
    done: float  # the share of LIME's samples so far


def load(
    preset: str = "default",
    models: str | Path | None = None,
    device: str | None = None,
    max_characters: int = MAX_CHARACTERS,
) -> "Estimator":
    """The shipped models, or those of a folder or Hub repository. The first call downloads the encoders."""
    return Estimator(fetch_models(models), preset, device, max_characters)


class Estimator:
    """Safe to share between threads."""

    def __init__(self, folder: Path, preset: str, device: str | None, max_characters: int) -> None:
        self.ensemble = read_ensemble(folder)
        if preset not in self.ensemble.presets:
            known = ", ".join(self.ensemble.presets)
            remedy = f"Choose from: {known}." if known else "Run `explainable-qe tune` on these models first."
            raise QEError(f"{folder / ENSEMBLE} has no preset {preset!r}. {remedy}")
        self.preset, self.max_characters = self.ensemble.presets[preset], max_characters
        if self.preset.component_thresholds.keys() != self.ensemble.components.keys():
            raise QEError(f"The components in {folder / ENSEMBLE} have changed. Run `explainable-qe tune` again.")
        self.panel = Panel(folder, self.ensemble, choose_device(device))
        precision = "bf16" if self.panel.aligner.precision.itemsize == 2 else "fp32"
        self.signature = (
            f"explainable-qe:{__version__}|preset:{preset}|weights:{self.panel.fingerprint()}|precision:{precision}"
        )

    def assess(
        self,
        source: str,
        translation: str,
        *,
        lime: bool = False,
        source_language: str | None = None,
        target_language: str | None = None,
        pretokenized: bool = False,
    ) -> Assessment:
        """Assess one pair. Raises QEError if it has no source or is over the limit."""
        segment = Segment(source, translation, "1", source_language, target_language)
        [assessment] = self.assess_pairs([(segment, to_pair(segment, pretokenized, self.max_characters))])
        return self.with_lime(assessment) if lime else assessment

    def assess_many(
        self, segments: Iterable[Segment | Failure], *, lime: bool = False, pretokenized: bool = False
    ) -> Iterator[Assessment | Failure]:
        """Assess a stream of any length, in order. A row that cannot be scored gives a Failure, and the rest go on."""

        def split(number: int, row: Segment | Failure) -> tuple[Segment, Pair] | Failure:
            if isinstance(row, Failure):
                return row
            segment = replace(row, id=number) if row.id is None else row
            try:
                return segment, to_pair(segment, pretokenized, self.max_characters)
            except QEError as error:
                return Failure(str(segment.id), segment.line or number, str(error))

        def size(row: tuple[Segment, Pair] | Failure) -> int:
            return 4 + (0 if isinstance(row, Failure) else sum(map(len, row[1])))

        rows = (split(number, row) for number, row in enumerate(segments, 1))
        for chunk in by_tokens(rows, size, _BATCHES_AHEAD * self.panel.aligner.batch_tokens):
            assessments = iter(self.assess_pairs([row for row in chunk if not isinstance(row, Failure)]))
            for row in chunk:
                if isinstance(row, Failure):
                    yield row
                else:
                    yield self.with_lime(next(assessments)) if lime else next(assessments)

    def assess_pairs(self, rows: Sequence[tuple[Segment, Pair]]) -> list[Assessment]:
        """Assess segments that are already split into words. A piece that occurs twice is read once."""
        pieces = [[(piece, piece.of(pair)) for piece in self.panel.cut(pair)] for _, pair in rows]
        unique = list(dict.fromkeys(part for row in pieces for _, part in row if all(part)))
        readings = dict(zip(unique, self.panel.map(self.panel.read, unique), strict=True))
        return [
            conclude(
                segment,
                pair,
                [(piece, readings.get(part)) for piece, part in row],
                self.preset,
                self.ensemble.measured_pairs,
                self.signature,
            )
            for (segment, pair), row in zip(rows, pieces, strict=True)
        ]

    def explain(self, assessment: Assessment) -> Iterator[Explained]:
        """The assessment with transquest's values from LIME, sharper at each step. The verdict does not change."""
        pair, one_pass = assessment.pair, assessment.components.get("transquest")
        transquest = self.panel.components.get("transquest")
        if not (one_pass and isinstance(transquest, TransQuest)):
            raise QEError("LIME explains transquest, which these models do not include.")
        with self.panel.turn:  # so that two first requests build it once
            explainer = self._lime
        pieces = self.panel.cut(pair)
        parts = [piece.select(one_pass.errors) for piece in pieces]  # each gives way to LIME's as its turn comes
        for index, piece in enumerate(pieces):
            if not all(piece.of(pair)):
                continue
            for step in explainer.explain(piece.of(pair)):
                parts[index] = parts[index]._replace(words=step.words, source=step.source)
                words, _, source = join_levels(parts)
                errors = Levels(
                    words, transquest.settings.gaps(gap_signals(pair, source, assessment.alignment)), source
                )
                tags = apply_thresholds(errors, self.preset.component_thresholds["transquest"])
                explained = replace(
                    assessment,
                    components=assessment.components
                    | {"transquest": replace(one_pass, errors=errors, explainer="lime")},
                    component_tags=assessment.component_tags | {"transquest": tags},
                )
                yield Explained(explained, (index + step.done) / len(pieces))

    def with_lime(self, assessment: Assessment) -> Assessment:
        """The last step of `explain`."""
        last = deque(self.explain(assessment), maxlen=1)
        return last[0].assessment if last else assessment

    @cached_property
    def _lime(self) -> "LimeExplainer":
        from explainable_qe.components.lime_explainer import LimeExplainer  # scikit-learn is slow to import

        transquest = self.panel.components["transquest"]
        assert isinstance(transquest, TransQuest)
        return LimeExplainer(transquest.model, self.panel.turn)
