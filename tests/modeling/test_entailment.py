import numpy as np
import pytest
import torch
import toy
import transformers

from explainable_qe.modeling.encoders.attention import RelativePositions, attend_in_runs, attend_padded
from explainable_qe.modeling.encoders.loading import load_encoder
from explainable_qe.modeling.settings import EncoderSettings
from explainable_qe.modeling.storage.weights import load_network, read_config
from explainable_qe.records import MISTRANSLATION, SPELLING, WORD_CATEGORIES, Pair
from explainable_qe.text.words import split_words
from explainable_qe.training import loop
from explainable_qe.training.distillation import entailment_logits
from explainable_qe.training.recipe import Recipe, read_recipe
from explainable_qe.utils.errors import QEError

CPU = torch.device("cpu")
TEXTS = [("apple bread", "breado"), ("drum eagle", "zorp"), ("iron judge knife " * 9, "lemono glasso " * 11)]
PAIRS = [Pair(*map(split_words, texts)) for texts in TEXTS]


@pytest.fixture(scope="module")
def entailment(lab):
    """A tiny DeBERTa v3 classifier, with so few position buckets that a long pair shares them."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(lab / "masked")
    config = transformers.DebertaV2Config(
        vocab_size=len(tokenizer), hidden_size=32, intermediate_size=64, num_hidden_layers=3, num_attention_heads=2,
        pooler_hidden_size=32, max_position_embeddings=toy.WINDOW, relative_attention=True, position_buckets=16,
        pos_att_type=["p2c", "c2p"], share_att_key=True, norm_rel_ebd="layer_norm", position_biased_input=False,
        id2label={0: "entailment", 1: "neutral", 2: "contradiction"}, initializer_range=0.2,
    )  # fmt: skip
    torch.manual_seed(0)
    transformers.DebertaV2ForSequenceClassification(config).half().save_pretrained(lab / "entailment")
    tokenizer.save_pretrained(lab / "entailment")
    return EncoderSettings(**toy.encoder_settings(lab, "entailment"))


@pytest.fixture(autouse=True)
def exact(monkeypatch):
    monkeypatch.setenv("EXPLAINABLE_QE_PRECISION", "fp32")


def test_packed_deberta_gives_what_transformers_gives_in_both_directions(entailment):
    encoder = load_encoder(entailment, CPU)
    reference = transformers.AutoModelForSequenceClassification.from_pretrained(entailment.name, dtype=torch.float32)
    for pair, ours in entailment_logits(encoder, PAIRS).items():
        sides = [encoder.tokenizer.split(text).ids for text in pair]
        ids = torch.tensor([[0, *first, 2, *second, 2] for first, second in (sides, sides[::-1])])
        assert ours == pytest.approx(reference(ids).logits.flatten().tolist(), abs=1e-3)


@pytest.mark.parametrize("reach", [None, 3, 8])
def test_the_gpus_padded_attention_gives_what_the_cpus_packed_one_gives(reach):
    torch.manual_seed(0)
    positions = reach and RelativePositions(*torch.randn(2, 2, 4, 2 * reach + 1))
    projected, lengths, packed, padded = torch.randn(3, 17, 2, 4), [5, 5, 1, 6], [], []
    expected = attend_in_runs(projected, lengths, packed, positions)
    torch.testing.assert_close([attend_padded(projected, lengths, padded, positions), padded], [expected, packed])


def trained(lab, folder, weight):
    text = toy.recipe_text(lab, "levenshtein", "entailment", "ntrex", anchor_weight=weight, epochs=3, dev_checks=1)
    text = text.replace("rank = 4", "rank = 4, anchored = true, categories = true")
    folder.mkdir()
    (folder / "recipe.toml").write_text(text.replace("rows = 400", "rows = 400, anchor = true"))
    loop.train(read_recipe(str(folder / "recipe.toml"), Recipe), lab, folder)
    settings = read_config(folder).model
    encoder = load_encoder(settings.encoder, CPU)
    network = load_network(folder, settings, encoder)
    return lambda pairs: network(encoder.encode(encoder.tokenizer.lay_out(pairs, CPU)))


def test_anchoring_keeps_the_entailment_logits_while_categories_are_learned(lab, entailment, tmp_path):
    pairs = [
        Pair(split_words(" ".join(words)), split_words(" ".join(toy.translate(words)))) for words in [toy.WORDS[:5]]
    ]
    pairs += [Pair(pairs[0].source, split_words(f"appleo breado {word} drumo eagleo")) for word in ("lemono", "cluodo")]
    before = np.array([*entailment_logits(load_encoder(entailment, CPU), pairs).values()])
    held, free = (trained(lab, tmp_path / str(weight), weight)(pairs) for weight in (1.0, 0.0))
    assert np.abs(held.entailment.numpy() - before).mean() < 0.6 * np.abs(free.entailment.numpy() - before).mean()
    wrong_word, typo = (dict(zip(WORD_CATEGORIES, each, strict=True)) for each in free.tags.categories[7::5].softmax(1))
    assert max(wrong_word, key=wrong_word.get) == MISTRANSLATION
    assert typo[SPELLING] > 1.5 * wrong_word[SPELLING]


def test_another_encoder_cannot_be_anchored(lab):
    with pytest.raises(QEError, match="not an entailment model"):
        load_encoder(EncoderSettings(**toy.encoder_settings(lab, "masked")), CPU).entailment_head()
