"""The page's calls to the models. On ZeroGPU each runs in a forked worker, with pickled arguments and results."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from typing import Any

import gradio as gr
import regex
from gradio.context import LocalContext

from explainable_qe.estimator import Estimator, Explained
from explainable_qe.records import Assessment, Failure, Segment
from explainable_qe.review.forecast import Prediction
from explainable_qe.review.scorer import log_fault
from explainable_qe.text.segments import to_pair
from explainable_qe.utils.errors import QEError
from explainable_qe.web.hosting import on_zero_gpu

# Cautious, since no Space was timed. A call that overruns is killed, and only the time that is used is charged.
_WAKING_SECONDS = 15  # a new worker moves the weights to the GPU first
_CHARACTERS_A_SECOND = {"_verdict": 5000, "_rows": 5000, "_details": 500}  # the rules run in the call too
_CPU_ROWS, _GPU_ROWS = 32, 500


def seconds_for(task: str, characters: int, *_: object) -> int:
    """A visitor is refused unless this much of their quota is left."""
    return _WAKING_SECONDS + math.ceil(characters / _CHARACTERS_A_SECOND[task])


class Backend:
    """It exists before the models do. A call that comes early waits for them."""

    def __init__(self, page: gr.Blocks) -> None:
        self.page = page
        self._for_verdicts, self._for_details = Future[Estimator](), Future[Estimator]()

        def work(task: str, characters: int, *arguments: Any) -> Iterator[Any]:
            try:
                yield from getattr(self, task)(*arguments)
            except QEError as error:
                yield error
            except Exception as error:
                yield QEError(_logged(error))

        self._work: Callable[..., Iterator[Any]] = work
        if on_zero_gpu():
            import spaces

            os.environ["TOKENIZERS_PARALLELISM"] = "false"  # its threads do not survive a fork
            self._work = spaces.GPU(duration=seconds_for)(work)

    def use(self, estimator: Estimator) -> None:
        """Verdicts are served from now on, while the models of LIME and of fixes load."""
        if not on_zero_gpu():
            estimator.assess("Hello.", "Hallo.")  # the first call is the slow one
        self._for_verdicts.set_result(estimator)
        # Loaded now: the first visitor should not wait, and what a forked worker loads is lost.
        _ = (
            estimator.can_explain and estimator.lime,
            estimator.can_fix and estimator.fixer,
        )
        self._for_details.set_result(estimator)

    def close(self) -> None:
        for future in (self._for_verdicts, self._for_details):
            if not future.done():
                future.set_exception(QEError("The server stopped before its models were loaded."))

    @property
    def readiness(self) -> dict[str, bool]:
        return {"verdicts": self._for_verdicts.done(), "details": self._for_details.done()}

    @property
    def estimator(self) -> Estimator:
        return self._for_verdicts.result()

    @property
    def rows(self) -> int:
        """How many to score in one call."""
        return _GPU_ROWS if on_zero_gpu() or self.estimator.runner.aligner.device.type != "cpu" else _CPU_ROWS

    @property
    def explains(self) -> bool:
        """Whether LIME would add to a verdict."""
        return self.estimator.can_explain and not self.estimator.preset.lime

    def assess(self, segment: Segment, lime: bool = False, fix: bool = False) -> Assessment:
        to_pair(segment, max_characters=self.estimator.max_characters)  # refused here, it costs no quota
        assessment: Assessment
        [assessment] = self._call("_verdict", [segment], segment)
        if lime or fix:
            *_, (assessment, _) = self.details(assessment, lime, fix)
        return assessment

    def details(self, assessment: Assessment, lime: bool, fix: bool) -> Iterator[Explained]:
        """The fix, and then each step of LIME, in one call."""
        return self._call("_details", [assessment.segment], assessment, lime, fix)

    def score(self, rows: Sequence[Segment | Failure]) -> list[Prediction]:
        [scored] = self._call("_rows", [row for row in rows if isinstance(row, Segment)], rows)
        return list(scored)

    def _call(self, task: str, segments: Sequence[Segment], *arguments: Any) -> Iterator[Any]:
        sizes = (
            min(len(text), self.estimator.max_characters)
            for each in segments
            for text in (each.source, each.translation)
        )
        LocalContext.blocks.set(self.page)  # without it, ZeroGPU's forked worker keeps the server's sockets open
        try:
            for result in self._work(task, sum(sizes), *arguments):
                if isinstance(result, QEError):
                    raise result
                yield result
        except gr.Error as error:  # from ZeroGPU's scheduler
            cause = regex.sub(r"<[^>]*>", "", str(error.message)).strip()
            raise QEError(f"No GPU could be had. {cause.rstrip('.')}. Your text and saved work are kept.") from error

    def _verdict(self, segment: Segment) -> Iterator[Assessment]:
        yield self.estimator.assess(
            segment.source,
            segment.translation,
            source_language=segment.source_language,
            target_language=segment.target_language,
        )

    def _details(self, assessment: Assessment, lime: bool, fix: bool) -> Iterator[Explained]:
        self._for_details.result()
        assessment = self.estimator.with_fix(assessment) if fix else assessment
        yield Explained(assessment, 0.0)
        if lime:
            yield from self.estimator.explain(assessment)

    def _rows(self, rows: Sequence[Segment | Failure]) -> Iterator[list[Prediction]]:
        try:
            results = list(self.estimator.assess_many(rows))
        except QEError:
            raise
        except Exception as error:  # one row must not hold up the rest
            if rows[1:]:
                yield [scored for row in rows for scored in next(self._rows([row]))]
                return
            results = [Failure(str(rows[0].id), rows[0].line or 0, _logged(error))]
        yield [Prediction.of(result) for result in results]


def _logged(error: Exception) -> str:
    log_fault(error)
    return "The models failed on this text. The server's log has the place."
