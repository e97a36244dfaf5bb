"""Dev scores of one network during training."""

from collections import defaultdict

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein

from explainable_qe.corpora.examples import Example, constant_labels
from explainable_qe.evaluation.metrics import explanation_scores
from explainable_qe.modeling.batching import map_sorted
from explainable_qe.modeling.editing.editor import Editor
from explainable_qe.modeling.encoders.base import Encoder
from explainable_qe.modeling.network import Network
from explainable_qe.modeling.predictions import scores, tagged
from explainable_qe.records import Estimate, Pair
from explainable_qe.utils.statistics import pearson, pearson_terms, wins


@torch.no_grad()
def dev_scores(
    network: Network, encoder: Encoder, sets: dict[str, list[Example]], batch_tokens: int
) -> dict[str, float]:
    """Pearson, separation and, for a tagger, AUC: the mean over each corpus's sets, which are named "corpus/part"."""

    def predict(pairs: list[Pair]) -> list[Estimate]:
        layout = encoder.tokenizer.lay_out(pairs, encoder.device)
        output = network(encoder.encode(layout))
        if output.tags:
            return tagged(output)
        return [
            Estimate(score, constant_labels(pair, np.nan)) for score, pair in zip(scores(output), pairs, strict=True)
        ]

    results = defaultdict(list)
    for name, every_example in sets.items():
        corpus = name.split("/")[0]
        examples = [example for example in every_example if encoder.fits(example.pair)]
        if not examples:
            continue
        if examples[0].imitate:
            results[f"{corpus} similarity"].append(translation_similarity(Editor(encoder, network), examples))
            continue
        estimates = map_sorted(predict, [example.pair for example in examples], encoder.tokenizer.size, batch_tokens)
        terms = pearson_terms([example.quality for example in examples], [each.score for each in estimates])
        results[f"{corpus} pearson"].append(float(pearson(terms.sum(0))))
        sound, faulty = (
            [
                estimate.score
                for example, estimate in zip(examples, estimates, strict=True)
                if bool(example.rank) == kind
            ]
            for kind in (False, True)
        )
        if sound and faulty:
            results[f"{corpus} separation"].append(float(wins(sound, faulty).mean()))
        if estimates[0].major:
            for level, title in enumerate(("word", "gap", "source")):
                gold, values = [each.errors[level] for each in examples], [each.errors[level] for each in estimates]
                if not np.isnan(auc := explanation_scores(gold, values)["auc"]):
                    results[f"{corpus} {title} auc"].append(auc)
    return {name: round(float(np.mean(values)), 4) for name, values in results.items()}


def translation_similarity(editor: Editor, examples: list[Example]) -> float:
    """One less the subword edit rate between what the model writes from nothing and the reference."""
    split = editor.encoder.tokenizer.split
    written = editor.translate([split(example.pair.source) for example in examples])
    targets = [split(example.pair.translation).ids for example in examples]
    return float(np.mean([Levenshtein.normalized_similarity(*both) for both in zip(written, targets, strict=True)]))
