"""Dev scores of one network during training."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
import torch

from explainable_qe.core.metrics import correlations, explanation_scores
from explainable_qe.core.records import Estimate, Pair
from explainable_qe.neural.batching import map_sorted
from explainable_qe.neural.encoder import Encoded, Encoder
from explainable_qe.neural.network import Output
from explainable_qe.neural.predictions import scores, tagged
from explainable_qe.training.examples import Example, filled


@torch.no_grad()
def dev_scores(
    network: Callable[[Encoded], Output], encoder: Encoder, sets: dict[str, list[Example]], batch_tokens: int
) -> dict[str, float]:
    """Pearson and, for a tagger, AUC: the mean over each corpus's sets, which are named "corpus/part"."""

    def predict(pairs: list[Pair]) -> list[Estimate]:
        layout = encoder.tokenizer.lay_out(pairs, encoder.device)
        output = network(encoder.encode(layout))
        if output.tags:
            return tagged(output, layout)
        return [Estimate(score, filled(pair, np.nan)) for score, pair in zip(scores(output), pairs, strict=True)]

    results = defaultdict(list)
    for name, examples in sets.items():
        corpus = name.split("/")[0]
        estimates = map_sorted(predict, [example.pair for example in examples], encoder.tokenizer.size, batch_tokens)
        pearson = correlations([example.quality for example in examples], [each.score for each in estimates])["pearson"]
        results[f"{corpus} pearson"].append(pearson)
        if estimates[0].major:
            for level, title in enumerate(("word", "gap", "source")):
                gold, values = [each.errors[level] for each in examples], [each.errors[level] for each in estimates]
                if not np.isnan(auc := explanation_scores(gold, values)["auc"]):
                    results[f"{corpus} {title} auc"].append(auc)
    return {name: round(float(np.mean(values)), 4) for name, values in results.items()}
