"""`load` and `Estimator`: the one way to an Assessment."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from explainable_qe import __version__
from explainable_qe.annotation.spans import apply_thresholds
from explainable_qe.checks.quantities.conversions import with_converted_source
from explainable_qe.checks.terms.glossary import Glossary
from explainable_qe.components.base import ModelLoader
from explainable_qe.components.catalog import Catalog, Models, read_catalog
from explainable_qe.components.ensemble import ENSEMBLE, EVEN_ODDS, ModelOutputs
from explainable_qe.components.levenshtein import Levenshtein
from explainable_qe.components.merging import VariantOutputs
from explainable_qe.components.runner import ComponentRunner
from explainable_qe.components.transquest import TransQuest
from explainable_qe.components.verdict import conclude
from explainable_qe.explanation.dictionary.lookup import Dictionary
from explainable_qe.explanation.fixing.fixer import Fixer
from explainable_qe.explanation.fixing.language_model import LanguageModel
from explainable_qe.explanation.fixing.suggestions import suggest
from explainable_qe.explanation.glosses import Glosser
from explainable_qe.formats.tables.objects import to_segment
from explainable_qe.modeling.batching import ahead, by_tokens
from explainable_qe.modeling.hardware import PRECISIONS, choose_device
from explainable_qe.records import Assessment, Chunk, Failure, Pair, Segment
from explainable_qe.text.markup.variants import Variant, branch_variants, without_markup
from explainable_qe.text.segments import to_pair
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.limits import Limits

if TYPE_CHECKING:
    from explainable_qe.explanation.lime.explainer import LimeExplainer
    from explainable_qe.explanation.lime.reference import ReferenceLime

_CHARACTERS_AHEAD = 32  # for each token of a batch: how much of a stream is sorted by length before results come back
_REMEMBERED_CHUNKS = 4096

SplitSegment = tuple[Segment, Pair]


class Explained(NamedTuple):
    assessment: Assessment
    done: float  # the share of LIME's work so far


def load(
    preset: str = "default",
    models: Models = None,
    device: str | None = None,
    max_characters: int | None = None,
    regressor: str | None = None,
    reference_lime: int | None = None,
) -> "Estimator":
    """Load an estimator. The first call downloads the preset's encoders.

    Args:
        preset: "default", "fast", "umd2021" or "jhu2021".
        models: Folders or Hub repositories of trained models, in place of the shipped ones.
        device: Such as "cpu" or "cuda:1". By default CUDA, when there is one.
        max_characters: The longest side of a segment that is accepted.
        regressor: A sequence classifier with one output, to stand in for transquest.
        reference_lime: Run LIME as the shared task did, with this many samples a side.
    """
    characters = max_characters or Limits.read().characters
    return Estimator(read_catalog(models, regressor), preset, device, characters, reference_lime)


class Estimator:
    """Safe to share between threads."""

    def __init__(
        self, catalog: Catalog, preset: str, device: str | None, max_characters: int, reference_lime: int | None
    ) -> None:
        self.ensemble, self.preset, self.max_characters = catalog.ensemble, catalog.preset(preset), max_characters
        if self.preset.component_thresholds.keys() != self.preset.components.keys():
            raise QEError(
                f"{preset} in {catalog.home / ENSEMBLE} is not fitted to its models. Run `explainable-qe tune`."
            )
        loader = ModelLoader(catalog.folder, choose_device(device))
        self.runner = ComponentRunner(loader, self.preset, self.ensemble.proposer)
        self.dictionary = Dictionary.of(self.runner.aligner, self.runner.scheduler)
        self._glosser = Glosser(self.dictionary) if self.dictionary else None
        self._reference_lime = reference_lime
        precision = next(name for name, kind in PRECISIONS.items() if kind == self.runner.aligner.precision)
        weights = self.runner.fingerprint()
        self.signature = f"explainable-qe:{__version__}|preset:{preset}|weights:{weights}|precision:{precision}" + (
            f"|lime:reference-{reference_lime}" if reference_lime else ""
        )

    @property
    def can_explain(self) -> bool:
        """Whether the preset has a component for LIME to explain."""
        return self.runner.find(TransQuest) is not None

    @property
    def can_fix(self) -> bool:
        """Whether the preset has a component that suggests fixes."""
        return self.runner.find(Levenshtein) is not None

    def assess(
        self,
        source: str,
        translation: str,
        *,
        lime: bool = False,
        fix: bool = False,
        source_language: str | None = None,
        target_language: str | None = None,
        pretokenized: bool = False,
        glossary: Glossary | None = None,
    ) -> Assessment:
        """Assess one pair. Raises QEError if it has no source or is over the limit.

        Args:
            source: The original text.
            translation: The text to judge.
            lime: Whether to explain the score with LIME.
            fix: Whether to suggest an edit of the marked words.
            source_language: A code such as "en". By default it is detected.
            target_language: The language that the translation should be in. By default it is detected.
            pretokenized: Whether the words are the whitespace-separated tokens.
            glossary: Approved terms, from `read_glossary`.
        """
        segment = Segment(source, translation, "1", source_language, target_language)
        with self.runner.scheduler.priority():
            pair = to_pair(segment, pretokenized, self.max_characters)
            segment = glossary.apply(segment) if glossary else segment
            [assessment] = self.with_glosses(self.assess_pairs([(segment, pair)]))
        return self._extend(assessment, lime, fix, pretokenized)

    def assess_many(
        self,
        segments: Iterable[Segment | Failure | tuple[str, str] | Mapping[str, Any]],
        *,
        lime: bool = False,
        fix: bool = False,
        pretokenized: bool = False,
        glossary: Glossary | None = None,
    ) -> Iterator[Assessment | Failure]:
        """Assess a stream of any length, in order. A row that cannot be scored gives a Failure, and the rest go on.

        Args:
            segments: Each a Segment, a (source, translation) pair, or a dict with keys such as "src" and "mt".
            lime: Whether to explain each score with LIME.
            fix: Whether to suggest an edit of the marked words.
            pretokenized: Whether the words are the whitespace-separated tokens.
            glossary: Approved terms, from `read_glossary`.
        """

        def size(row: tuple[int, Segment | Failure]) -> int:
            return 32 + sum(len(str(getattr(row[1], side, ""))) for side in ("source", "translation"))

        def prepare(block: list[tuple[int, Segment | Failure]]) -> list[SplitSegment | Failure]:
            return [self._split(number, row, pretokenized, glossary) for number, row in block]

        # LIME is slow enough that results should not wait for a block of it.
        budget = 1 if self.preset.lime else _CHARACTERS_AHEAD * self.runner.aligner.batch_tokens
        known: dict[Pair, ModelOutputs] = {}
        numbered = ((number, to_segment(each, number)) for number, each in enumerate(segments, 1))
        for rows in ahead(prepare, by_tokens(numbered, size, budget)):
            valid = [row for row in rows if not isinstance(row, Failure)]
            assessments = iter(self.with_glosses(self.assess_pairs(valid, known)))
            for row in rows:
                yield row if isinstance(row, Failure) else self._extend(next(assessments), lime, fix, pretokenized)
            for oldest in list(known)[:-_REMEMBERED_CHUNKS]:
                del known[oldest]

    def assess_pairs(
        self, rows: Sequence[SplitSegment], known: dict[Pair, ModelOutputs] | None = None
    ) -> list[Assessment]:
        """Assess segments that are already split into words. A chunk is read once, and then kept in `known`."""
        known = {} if known is None else known
        cuts = [self._cut(segment, pair) for segment, pair in rows]
        parts = (chunk.of(variant.pair) for _, variants in cuts for variant, chunks in variants for chunk in chunks)
        fresh = list(dict.fromkeys(part for part in parts if all(part) and part not in known))
        for part, outputs in zip(fresh, self.runner.map(self.runner.read, fresh), strict=True):
            known[part] = self._with_lime_values(part, outputs) if self.preset.lime else outputs
        return [
            conclude(
                segment,
                pair,
                given,
                [
                    VariantOutputs(variant, [(chunk, known.get(chunk.of(variant.pair))) for chunk in chunks])
                    for variant, chunks in variants
                ],
                self.preset,
                self.ensemble.measured_pairs,
                self.signature,
            )
            for (segment, pair), (given, variants) in zip(rows, cuts, strict=True)
        ]

    def with_glosses(self, assessments: list[Assessment]) -> list[Assessment]:
        """The assessments, with reasons that say what mistranslated words mean, where the dictionary is sure."""
        return self._glosser.add_glosses(assessments) if self._glosser else assessments

    def _cut(self, segment: Segment, pair: Pair) -> tuple[tuple[Chunk, ...], list[tuple[Variant, list[Chunk]]]]:
        """The chunks of the pair as given, and the plain variants that the models read, each with its own chunks."""
        pair = with_converted_source(segment, pair)
        whole = without_markup(pair)
        chunks = self.runner.cut(whole.pair)
        branches = branch_variants(pair, segment.source_language, segment.target_language)
        variants = [(each, self.runner.cut(each.pair)) for each in branches] or [(whole, chunks)]
        return whole.spread_chunks(chunks, pair), variants

    def explain(self, assessment: Assessment) -> Iterator[Explained]:
        """The assessment with transquest's values from LIME, sharper at each step. The verdict does not change."""
        from explainable_qe.explanation.lime.variants import explain_variants  # slow to import

        if self.preset.lime:  # its verdict already holds them
            return
        transquest, pair = self._transquest, assessment.pair
        score = assessment.components[TransQuest.name].score
        _, variants = self._cut(assessment.segment, pair)
        for step in explain_variants(self.lime.explain, pair, variants):
            estimate = transquest.from_lime(pair, score, step.words, step.source, assessment.alignment)
            tags = apply_thresholds(estimate.errors, EVEN_ODDS)  # the tuned ones are for attention
            latest = replace(
                assessment,
                components=assessment.components | {TransQuest.name: estimate},
                component_tags=assessment.component_tags | {TransQuest.name: tags},
            )
            yield Explained(latest, step.done)

    def with_lime(self, assessment: Assessment) -> Assessment:
        """The last step of `explain`."""
        last = deque(self.explain(assessment), maxlen=1)
        return last[0].assessment if last else assessment

    def with_fix(self, assessment: Assessment, pretokenized: bool = False) -> Assessment:
        """The assessment with an edit for each error that one mends, and the translation that they give."""

        def rescore(texts: Sequence[tuple[str, str]]) -> list[Assessment]:
            segments = [replace(assessment.segment, source=source, translation=text) for source, text in texts]
            return self.assess_pairs([(each, to_pair(each, pretokenized)) for each in segments])

        return suggest(assessment, self.fixer.rewrites, rescore, pretokenized)

    @cached_property
    def lime(self) -> "LimeExplainer | ReferenceLime":
        from explainable_qe.explanation.lime.explainer import LimeExplainer  # slow to import
        from explainable_qe.explanation.lime.reference import ReferenceLime
        from explainable_qe.explanation.lime.replacements import Replacer

        score = partial(self.runner.map, lambda batch: self._transquest.regressor.scores(batch))
        if self._reference_lime:
            return ReferenceLime(score, self._reference_lime)
        runner = self.runner
        return LimeExplainer(score, Replacer(runner.proposer, runner.aligner, self.dictionary, runner.scheduler))

    @cached_property
    def fixer(self) -> Fixer:
        levenshtein = self.runner.find(Levenshtein)
        if not levenshtein:
            raise QEError("Fixes come from levenshtein, which this preset does not include. Use the default preset.")
        proposer = levenshtein.own_proposer() or self.runner.proposer
        return Fixer(LanguageModel(levenshtein.editor, proposer, self.runner.scheduler), self.dictionary)

    @property
    def _transquest(self) -> TransQuest:
        transquest = self.runner.find(TransQuest)
        if not transquest:
            raise QEError("LIME explains transquest, which this preset does not include. Use the default preset.")
        return transquest

    def _extend(self, assessment: Assessment, lime: bool, fix: bool, pretokenized: bool) -> Assessment:
        assessment = self.with_fix(assessment, pretokenized) if fix else assessment
        return self.with_lime(assessment) if lime else assessment

    def _with_lime_values(self, pair: Pair, outputs: ModelOutputs) -> ModelOutputs:
        *_, step = self.lime.explain(pair)
        score = outputs.estimates[TransQuest.name].score
        estimate = self._transquest.from_lime(pair, score, step.words, step.source, outputs.links)
        return outputs._replace(estimates=outputs.estimates | {TransQuest.name: estimate})

    def _split(
        self, number: int, row: Segment | Failure, pretokenized: bool, glossary: Glossary | None
    ) -> SplitSegment | Failure:
        if isinstance(row, Failure):
            return row
        segment = replace(row, id=number) if row.id is None else row
        try:
            pair = to_pair(segment, pretokenized, self.max_characters)
        except QEError as error:
            return Failure(str(segment.id), segment.line or number, str(error))
        self.runner.fits(pair)  # tokenises it now, while the device is busy with the block before
        return glossary.apply(segment) if glossary else segment, pair
