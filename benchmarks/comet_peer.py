"""The peer, in its own environment: unbabel-comet on CometKiwi's shape. Its weights are gated, and random here.

Usage: comet_peer.py FOLDER [TEXTS.json]. Without texts it only writes the checkpoint.
"""

import json
import statistics
import sys
import time
from pathlib import Path
from typing import Any

START = time.perf_counter()


def main(folder: Path, texts: Path | None) -> None:
    import comet
    import pytorch_lightning
    import torch
    import yaml

    checkpoint = folder / "checkpoints/model.ckpt"
    if not checkpoint.exists():
        shape = {"pretrained_model": "FacebookAI/xlm-roberta-large", "input_segments": ["mt", "src"]}
        model = comet.models.UnifiedMetric(**shape, load_pretrained_weights=False)
        checkpoint.parent.mkdir(parents=True)
        (folder / "hparams.yaml").write_text(yaml.dump({"class_identifier": "unified_metric"}))
        saved = {"state_dict": model.state_dict(), "hyper_parameters": dict(model.hparams)}
        torch.save(saved | {"pytorch-lightning_version": pytorch_lightning.__version__}, checkpoint)
    if not texts:
        return
    model, sets = comet.load_from_checkpoint(str(checkpoint)), json.loads(texts.read_text(encoding="utf-8"))

    def predict(rows: Any) -> float:
        start = time.perf_counter()
        model.predict([{"src": source, "mt": mt} for source, mt in rows], gpus=0, progress_bar=False)
        return time.perf_counter() - start

    predict(sets["singles"][:1])
    found = {
        "start": time.perf_counter() - START,
        "single": statistics.median(predict([row]) for row in sets["singles"]),
    }
    print(json.dumps(found | {name: len(sets[name]) / predict(sets[name]) for name in ("sentences", "paragraphs")}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else None)
