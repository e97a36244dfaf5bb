"""MLQE-PE: direct assessments, post-edits and edit tags."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from explainable_qe.corpora.examples import Example, constant_labels, missing_text, unlabelled
from explainable_qe.corpora.files import parse_tags, read_lines, read_table, same_length
from explainable_qe.records import Levels, Pair
from explainable_qe.text.edits import word_edits
from explainable_qe.text.words import split_words

PAIRS = ("en-de", "en-zh", "ro-en", "et-en", "ne-en", "si-en", "ru-en")
WMT21_PAIRS = ("en-cs", "en-ja")
CATASTROPHIC_PAIRS = ("en-cs", "en-de", "en-ja", "en-zh")
_WMT21_DEV_ROWS = 500


def _post_editing(data: Path, languages: str, split: str, suffix: str) -> list[str]:
    return read_lines(data / "mlqe-pe/data/post-editing" / split, languages, f"*.{suffix}")


def sources(data: Path, split: str) -> list[str]:
    """Of every language pair."""
    return [source for languages in PAIRS for source in _post_editing(data, languages, split, "src")]


def training_sources(data: Path) -> list[str]:
    """What `read` gives for "train", of every language pair."""
    return [
        source
        for languages in PAIRS
        for source in {*_post_editing(data, languages, "train", "src")}
        - {*_post_editing(data, languages, "test", "src")}
    ]


def read(data: Path, languages: str, split: str) -> list[Example]:
    """A split: "train", "dev" or "test". Training rows whose source is also a test source are dropped."""
    where = f"MLQE-PE {languages} {split}"
    table = read_table(data / "mlqe-pe/data/direct-assessments" / split, languages, "*.df.short.tsv")
    columns = [_post_editing(data, languages, split, end) for end in ("src", "mt", "pe", "tags", "source_tags", "hter")]
    same_length(where, table, *columns)
    held_out = set(_post_editing(data, languages, "test", "src")) if split == "train" else set()

    # A z-score of 0 is a good en-de translation but a bad ne-en one, so put each pair's back on the raw scale.
    da, raw = (np.array([float(row[key]) for row in table]) for key in ("z_mean", "mean"))
    qualities = np.clip(np.polyval(np.polyfit(da, raw, 1), da), 0, 100)

    examples = []
    for row, (source, translation, post_edit, tags, source_tags, hter) in enumerate(zip(*columns, strict=True)):
        if source in held_out:
            continue
        pair = Pair(split_words(source, pretokenized=True), split_words(translation, pretokenized=True))
        interleaved = parse_tags(tags, 2 * len(pair.translation) + 1, f"{where}, row {row + 1}")
        errors = Levels(
            interleaved[1::2], interleaved[::2], parse_tags(source_tags, len(pair.source), f"{where}, row {row + 1}")
        )
        # The corpus has no severities. An edit is major as far as the raters found the sentence bad.
        gravity = float(np.clip((80 - qualities[row]) / 45, 0, 1))
        edited = split_words(post_edit, pretokenized=True)
        examples.append(
            Example(
                pair,
                languages,
                errors,
                major=Levels(*(level * gravity for level in errors)),
                quality=float(qualities[row]),
                da=float(da[row]),
                hter=min(float(hter), 1.0),
                missing=missing_text(word_edits(pair.translation.tokens, edited.tokens), edited),
                post_edit=edited,
            )
        )
    return examples


def read_catastrophic(data: Path, languages: str) -> list[Example]:
    """WMT 2021's dev set for critical errors. The sentence's label is 1 if most annotators found none."""
    examples = []
    for line in read_lines(data / "mlqe-pe/data/catastrophic_errors", f"{languages.replace('-', '')}_majority_dev"):
        _, source, translation, _, verdict = line.split("\t")
        pair = Pair(split_words(source), split_words(translation))
        examples.append(unlabelled(pair, languages, da=float(verdict == "NOT")))
    return examples


def read_wmt21(data: Path, languages: str, split: str) -> list[Example]:
    """WMT 2021's two pairs that have no training rows. The first 500 rows are "dev", and the rest "test"."""
    folder = data / "mlqe-pe/data/test21_goldlabels/zero-shot"
    columns = [read_lines(folder, languages, f"test21.{suffix}") for suffix in ("tok.src", "tok.mt", "da")]
    same_length(f"MLQE-PE {languages}", *columns)
    tags = Levels[dict[int, str]](defaultdict(str), defaultdict(str), defaultdict(str))
    for level, name in zip(tags, ("mt", "gaps", "src"), strict=True):
        for line in read_lines(folder, languages, f"task2_wordlevel_{name}.tags"):
            fields = line.split("\t")
            level[int(fields[3])] += f" {fields[-1]}"

    examples = []
    for row, (source, translation, da) in enumerate(zip(*columns, strict=True)):
        pair = Pair(split_words(source, pretokenized=True), split_words(translation, pretokenized=True))
        where = f"MLQE-PE {languages}, row {row + 1}"
        errors = Levels(*(parse_tags(level[row], size, where) for level, size in zip(tags, pair.sizes, strict=True)))
        examples.append(Example(pair, languages, errors, constant_labels(pair, np.nan), da=float(da)))
    return examples[:_WMT21_DEV_ROWS] if split == "dev" else examples[_WMT21_DEV_ROWS:]
