import json
import random
import shutil

import numpy as np
import pytest
import sentencepiece
import torch
import toy
import transformers

import explainable_qe as qe
from explainable_qe.modeling.classifier import Classifier, predicts_hter
from explainable_qe.records import Pair
from explainable_qe.text.words import split_words

SOURCE = "apple bread cloud drum eagle"
SOUND, FAULTY = "appleo breado cloudo drumo eagleo", "appleo breado zorp drumo eagleo"
SPECIAL = {"bos": "<s>", "eos": "</s>", "unk": "<unk>", "sep": "</s>", "pad": "<pad>", "cls": "<s>", "mask": "<mask>"}


class Checkpoint:
    """A tiny XLM-R regressor in the files that TransQuest 1.1 writes with transformers 4."""

    def __init__(self, folder, label):
        self.folder, words = folder, [*toy.WORDS, *toy.translate(toy.WORDS), *toy.JUNK]
        with (folder / "sentencepiece.bpe.model").open("wb") as file:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=(" ".join(random.Random(row).sample(words, 5)) for row in range(300)),
                model_writer=file, vocab_size=200, hard_vocab_limit=False, minloglevel=2,
            )  # fmt: skip
        self.pieces = sentencepiece.SentencePieceProcessor(str(folder / "sentencepiece.bpe.model"))
        config = {"vocab_size": len(self.pieces) + 2, "hidden_size": 32, "intermediate_size": 64, "type_vocab_size": 1}
        config |= {"num_hidden_layers": 1, "num_attention_heads": 2, "max_position_embeddings": 514}
        config |= {"id2label": {"0": "LABEL_0"}, "label2id": {"LABEL_0": 0}, "pad_token_id": 1, "output_past": True}
        torch.manual_seed(0)
        self.model = transformers.XLMRobertaForSequenceClassification(transformers.XLMRobertaConfig(**config))
        self._train(label)
        unused = {"roberta.pooler.dense.weight": torch.eye(32), "roberta.pooler.dense.bias": torch.zeros(32)}
        unused["roberta.embeddings.position_ids"] = torch.arange(514)[None]
        torch.save(self.model.state_dict() | unused, folder / "pytorch_model.bin")
        special = {f"{role}_token": token for role, token in SPECIAL.items()}
        for name, content in {
            "config": config | {"model_type": "xlm-roberta", "architectures": [type(self.model).__name__]},
            "model_args": {"max_seq_length": 128, "regression": True, "model_type": "xlmroberta"},
            "special_tokens_map": special,
            "tokenizer_config": special | {"do_lower_case": False, "model_max_length": 512},
        }.items():
            (folder / f"{name}.json").write_text(json.dumps(content))
        (folder / "training_args.bin").write_bytes(b"a pickle of TransQuest's own class, which is never read")
        (folder / "eval_results.txt").write_text("eval_loss = 0.01\n")

    def ids(self, source, translation):
        """As TransQuest encodes a pair: XLM-R's ids are SentencePiece's plus one."""
        first, second = ([piece + 1 for piece in self.pieces.encode(text)] for text in (source, translation))
        return torch.tensor([0, *first, 2, 2, *second, 2])

    def _train(self, label):
        rng, optimizer = random.Random(0), torch.optim.AdamW(self.model.eval().parameters(), 3e-3)
        for _ in range(100):
            rows = [toy.faulty(rng) for _ in range(16)]
            ids = [self.ids(" ".join(row[0]), " ".join(row[1])) for row in rows]
            ids = torch.nn.utils.rnn.pad_sequence(ids, batch_first=True, padding_value=1)
            self.model(
                ids, ids != 1, labels=torch.tensor([label(np.mean(row[3])) for row in rows]).float()
            ).loss.backward()
            optimizer.step()
            optimizer.zero_grad()


@pytest.fixture(scope="module", params=["da", "hter"])
def checkpoint(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(f"monotransquest-{request.param}-en_de-wiki", numbered=False)
    return Checkpoint(folder, lambda edited: edited if request.param == "hter" else 1 - edited)


def test_a_published_checkpoint_gives_the_output_that_transquest_would(checkpoint):
    output = checkpoint.model(checkpoint.ids(SOURCE, FAULTY)[None]).logits.item()
    quality = 1 - output if "-hter-" in checkpoint.folder.name else output
    pairs = [Pair(split_words(SOURCE), split_words(text)) for text in (FAULTY, f"{SOUND} {SOUND}")]  # one is padded
    scores = Classifier(str(checkpoint.folder), torch.device("cpu")).scores(pairs)
    assert scores[0] == pytest.approx(100 / (1 + np.exp(2 - 4 * quality)), abs=0.01)


def test_it_stands_in_for_transquest_the_right_way_round(checkpoint, tiny_models, tiny):
    estimator = qe.load(models=tiny_models, regressor=str(checkpoint.folder))
    sound, faulty = (estimator.assess(SOURCE, text, lime=True).components["transquest"] for text in (SOUND, FAULTY))
    assert faulty.score < sound.score - 3
    assert faulty.errors.words.argmax() == 2
    assert estimator.signature != tiny.signature


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("TransQuest/monotransquest-hter-en_any", True),
        ("models/my_HTER_model/", True),
        ("hub/models--TransQuest--monotransquest-hter-en_de-wiki/snapshots/0a1b", True),
        ("TransQuest/monotransquest-da-en_de-wiki", False),
        ("hter-runs/monotransquest-da-any_en", False),
        ("models/lighter", False),
    ],
)
def test_only_the_models_own_name_says_that_it_predicts_hter(name, expected):
    assert predicts_hter(name) is expected


def test_a_model_that_is_no_regressor_is_refused(lab, tmp_path):
    with pytest.raises(qe.QEError, match="has 2 outputs"):
        Classifier(str(lab / "masked"), torch.device("cpu"))
    untrained = shutil.copytree(lab / "masked", tmp_path / "untrained")
    transformers.AutoConfig.from_pretrained(untrained, num_labels=1).save_pretrained(untrained)
    with pytest.raises(qe.QEError, match="has no weights for classifier"):
        Classifier(str(untrained), torch.device("cpu"))
