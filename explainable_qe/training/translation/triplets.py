"""`synthesize`: a source, a machine translation and a pseudo post-edit, by the JHU-Microsoft paper's five recipes."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from explainable_qe.formats.document import Options
from explainable_qe.formats.jsonl import encode
from explainable_qe.formats.parallel import open_parallel
from explainable_qe.modeling.hardware import choose_device
from explainable_qe.training.translation.translators import DEFAULT_TRANSLATOR, Translator
from explainable_qe.utils.errors import QEError
from explainable_qe.utils.progress import note
from explainable_qe.utils.storage import replacing

_CHUNK = 512
_LONGEST = 1000  # characters: translation models are trained on sentences


class Synthesis(NamedTuple):
    """`back` translates into the source's language, and `weak` is the worse system of src-mt1-mt2."""

    recipe: str
    languages: tuple[str, str]
    translator: str | None = None
    back: str | None = None
    weak: str | None = None
    source_weight: float = 0.5


def synthesize(job: Synthesis, sources: Path | None, targets: Path | None, out: Path, device: str | None) -> None:
    needed = {"src-mt-ref": ["-s", "-t"], "bt-rt-tgt": ["-t"]}.get(job.recipe, ["-s"])
    if needed != [flag for flag, path in (("-s", sources), ("-t", targets)) if path]:
        raise QEError(f"{job.recipe} reads {' and '.join(needed)}, and no other text.")
    if job.recipe == "src-mt1-mt2" and not job.weak:
        raise QEError("src-mt1-mt2 needs a second, weaker system. Give it with --weak.")
    paths = [path for path in (sources, targets) if path]
    rows = (row.cells for row in open_parallel(paths[0], paths[-1], Options()).rows())
    lines = ((cells["source"], cells["translation"]) for cells in rows)
    maker, written, skipped = _Maker(job, device), 0, 0
    with replacing(out) as partial, partial.open("wb") as file:
        while chunk := list(islice(lines, _CHUNK)):
            usable = [both for both in chunk if all(0 < len(text.strip()) <= _LONGEST for text in both)]
            triplets = [
                each for each in maker.make([first for first, _ in usable], [last for _, last in usable]) if all(each)
            ]
            for triplet in triplets:
                names = ("source", "translation", "post_edit", "source_language", "target_language")
                file.write(encode(dict(zip(names, (*triplet, *job.languages), strict=True))) + b"\n")
            written, skipped = written + len(triplets), skipped + len(chunk) - len(triplets)
    note(f"Wrote {written:,} triplets to {out}. Left out {skipped:,} lines: empty, or over {_LONGEST:,} characters.")


class _Maker:
    def __init__(self, job: Synthesis, device: str | None) -> None:
        load = cache(lambda name: Translator(name, choose_device(device)))
        self.job, self.main = job, load(job.translator or DEFAULT_TRANSLATOR)
        self.back, self.weak = (load(name) if name else self.main for name in (job.back, job.weak))
        self.main.check(*job.languages)
        if job.recipe in ("bt-rt-tgt", "src-rt-ft"):
            if not (job.back or self.main.multilingual):
                raise QEError(
                    f"{job.recipe} translates back too, which {self.main.name} cannot. Give a model with --back."
                )
            self.back.check(*reversed(job.languages))
        if job.recipe == "mvppe" and not self.main.multilingual:
            raise QEError(f"mvppe needs one multilingual model, such as {DEFAULT_TRANSLATOR}.")

    def make(self, sources: list[str], targets: list[str]) -> Iterator[tuple[str, str, str]]:
        recipe, languages = self.job.recipe, self.job.languages

        def forward(texts: list[str]) -> list[str]:
            return self.main.translate(texts, *languages)

        def backward(texts: list[str]) -> list[str]:
            return self.back.translate(texts, *reversed(languages))

        if recipe == "bt-rt-tgt":
            sources = backward(targets)
        translations = forward(sources)
        if recipe == "src-rt-ft":
            translations, targets = forward(backward(translations)), translations
        elif recipe == "src-mt1-mt2":
            translations, targets = self.weak.translate(sources, *languages), translations
        elif recipe == "mvppe":
            targets = self.main.decode_mixed(sources, translations, languages, self.job.source_weight)
        return zip(sources, translations, targets, strict=True)
