"""The JHU-Microsoft paper's choices, one at a time, in short and equal runs. All figures are on dev."""

import argparse
import random
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.tools import print_row
from explainable_qe.components.base import Batch, Model
from explainable_qe.corpora.examples import Example, from_post_edit
from explainable_qe.corpora.parallel import ntrex
from explainable_qe.corpora.rated import mlqe_pe
from explainable_qe.evaluation.metrics import explanation_scores
from explainable_qe.modeling.batching import map_sorted
from explainable_qe.modeling.encoders.loading import load_encoder
from explainable_qe.modeling.settings import LABSE, XLM_R
from explainable_qe.modeling.storage.weights import load_network, read_config
from explainable_qe.modeling.subword_labels import to_word_tags
from explainable_qe.training.labels import labels_of
from explainable_qe.training.loop import train
from explainable_qe.training.recipe import Recipe
from explainable_qe.training.translation.triplets import Synthesis, synthesize
from explainable_qe.training.tuning.fitting import fit_threshold, mean_mcc

_CPU = torch.device("cpu")
_ROWS, _SYNTHETIC_ROWS, _DEV_ROWS = 1190, 500, 600


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    _labels([example for pair in mlqe_pe.PAIRS for example in mlqe_pe.read(data, pair, "dev")])
    dev, encoder = mlqe_pe.read(data, "en-de", "dev")[:_DEV_ROWS], load_encoder(LABSE, _CPU)
    german = {"corpus": "mlqe-pe", "pairs": ["en-de"], "rows": _ROWS, "dev_rows": 200}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def learn(
            name: str, corpus: dict[str, Any], start: Path | None = None, subwords: str = "heuristic", mu: int = 1
        ) -> Path:
            model = {"component": "levenshtein", "encoder": LABSE, "depth": 8, "subwords": subwords}
            training = {"batch_tokens": 512, "bad_weight": mu, "dev_checks": 1}
            train(
                Recipe.model_validate({"model": model, "training": training, "data": [corpus]}),
                data,
                folder / name,
                start,
            )
            if not read_config(folder / name).runs[-1]["step"]:
                raise SystemExit(f"{name} was no better on dev than its start, so its weights were not kept.")
            return folder / name

        texts = ntrex.read(data, {"en", "de"}, "train")
        lines = random.Random(0).sample([n for n, line in enumerate(texts["en"]) if len(line) < 130], _SYNTHETIC_ROWS)
        for language, every_line in texts.items():
            (folder / language).write_text("".join(every_line[n] + "\n" for n in lines), encoding="utf-8")
        job = Synthesis("src-mt-ref", ("en", "de"), "google-t5/t5-small")
        synthesize(job, folder / "en", folder / "de", folder / "triplets.jsonl", "cpu")
        synthetic = learn("synthetic", {"corpus": "file", "path": folder / "triplets.jsonl"})
        runs = {
            "en-de, heuristic labels, mu 1": learn("base", german),
            "mu 3": learn("mu", german, mu=3),
            "naive labels": learn("naive", german, subwords="naive"),
            "a synthetic stage alone": synthetic,
            "after a synthetic stage": learn("staged", german, synthetic),
            "seven language pairs": learn("all", {"corpus": "mlqe-pe", "rows": _ROWS // 7, "dev_rows": 5}),
        }
        print_row("Run", "Word AUC", "Word MCC at .5", "Word MCC, best", "Gap MCC, best")
        for title, path in runs.items():
            model = Model(encoder, load_network(path, read_config(path).model, encoder))
            print_row(title, *_figures(model, dev))


def _figures(model: Model, dev: list[Example]) -> list[float]:
    with torch.no_grad():
        pairs, size = [example.pair for example in dev], model.encoder.tokenizer.size
        found = map_sorted(lambda batch: Batch(batch).estimates(model), pairs, size, 640)
    words, gaps = (
        [(np.hstack([each.errors[level] for each in dev]), np.hstack([each.errors[level] for each in found]))]
        for level in (0, 1)
    )
    auc = explanation_scores([each.errors.words for each in dev], [each.errors.words for each in found])["auc"]
    return [auc, mean_mcc(words, 0.5), mean_mcc(words, fit_threshold(words)), mean_mcc(gaps, fit_threshold(gaps))]


def _labels(dev: list[Example]) -> None:
    """How well our tags agree with the corpus's, and what each way to subwords and back loses."""
    ours = [from_post_edit(each.pair, "", each.post_edit) for each in dev if each.post_edit]
    same = [all(map(np.array_equal, a.errors[:2], b.errors[:2])) for a, b in zip(ours, dev, strict=True)]
    print_row("Rows whose tags we reproduce", f"{sum(same):,} of {len(same):,}")
    tokenizer = load_encoder(XLM_R, _CPU).tokenizer
    for subwords in ("naive", "heuristic"):
        lost = [
            to_word_tags(
                labels_of(each, tokenizer, subwords).errors[:2], tokenizer.split(each.pair.translation).ranges
            )[0]
            != each.errors.words
            for each in dev
        ]
        by_pair = [
            np.hstack([row for row, each in zip(lost, dev, strict=True) if (each.languages == "en-zh") == chinese])
            for chinese in (False, True)
        ]
        print_row(
            f"Word tags that {subwords} labels lose: with spaces, in Chinese",
            *(f"{each.mean():.2%}" for each in by_pair),
        )


if __name__ == "__main__":
    main()
