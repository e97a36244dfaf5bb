import gc
import sys

import numpy as np
import psutil
import pytest
import torch
import toy
import transformers

from explainable_qe.modeling.alignment import align
from explainable_qe.modeling.batching import by_tokens, map_sorted
from explainable_qe.modeling.editing.proposer import replace_words
from explainable_qe.modeling.encoders.loading import load_encoder
from explainable_qe.modeling.encoders.matching import match_features
from explainable_qe.modeling.hardware import choose_device, serving_precision
from explainable_qe.modeling.quantization import Int8Linear
from explainable_qe.modeling.settings import EncoderSettings
from explainable_qe.modeling.tokenization import Subwords
from explainable_qe.records import Pair
from explainable_qe.text.words import split_words
from explainable_qe.utils.errors import QEError

CPU = torch.device("cpu")
PAIRS = [
    Pair(split_words("apple bread cloud"), split_words("cloudo appleo")),
    Pair(split_words("drum xyz."), split_words("drumo eagleo fieldo glasso")),
]
needs_int8 = pytest.mark.skipif(serving_precision(CPU) != torch.int8, reason="int8 needs an x86 CPU")


@pytest.mark.parametrize(("name", "opener"), [("masked", 1), ("sentences", 0)])
def test_packed_layers_give_what_transformers_gives_one_pair_at_a_time(lab, monkeypatch, name, opener):
    monkeypatch.setenv("EXPLAINABLE_QE_PRECISION", "fp32")
    encoder = load_encoder(EncoderSettings(name=str(lab / name), shared_layers=1), CPU)
    layout = encoder.tokenizer.lay_out(PAIRS, CPU)
    packed = encoder.upper_layers()(encoder.encode(layout).hidden, layout.lengths)
    reference = transformers.AutoModel.from_pretrained(lab / name)
    for pair, ours in zip(PAIRS, packed.split(layout.lengths), strict=True):
        source, translation = (encoder.tokenizer.split(text).ids for text in pair)
        first, second = [0, *source, 2], [*[2] * opener, *translation, 2]
        types = torch.tensor([[0] * len(first) + [1 - opener] * len(second)])
        theirs = reference(torch.tensor([first + second]), token_type_ids=types).last_hidden_state[0]
        torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-4)


@needs_int8
def test_int8_keeps_the_small_channels_beside_a_huge_one():
    torch.manual_seed(0)
    weight, inputs = torch.randn(64, 256), torch.randn(80, 256)
    inputs[:, 7] += 80  # as in XLM-R large, where no norm's weights give it away
    exact = inputs[40:] @ weight.T
    error = Int8Linear(weight, None, sample=inputs[:40])(inputs[40:]) - exact
    assert error.norm() / (exact - exact.mean(0)).norm() < 0.1


@needs_int8
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists a process's mappings")
def test_int8_layers_let_go_of_the_encoders_file(lab):
    def mappings():
        gc.collect()
        return sum(each.path.endswith("masked/model.safetensors") for each in psutil.Process().memory_maps(False))

    encoder = load_encoder(EncoderSettings(name=str(lab / "masked"), shared_layers=1), CPU)
    before, upper = mappings(), encoder.upper_layers()
    assert mappings() > before
    upper.prepare_for_inference(torch.int8, encoder.sample)
    assert mappings() == before


def test_centred_matches_ignore_what_a_whole_side_has_in_common():
    torch.manual_seed(0)
    hidden, language = torch.randn(9, 16), 5 * torch.randn(16)
    shifted = torch.cat([hidden[:4], hidden[4:] + language])
    centred, plain = ([match_features(each, [4, 5], way) for each in (hidden, shifted)] for way in (True, False))
    torch.testing.assert_close(*centred, atol=1e-3, rtol=1e-3)
    assert not torch.allclose(*plain, atol=1)
    with pytest.raises(ValueError, match="needs `apart`"):
        EncoderSettings(name="any", shared_layers=1, centred=True)


def test_alignment_follows_the_words_not_their_order(lab):
    encoder = load_encoder(EncoderSettings(**toy.encoder_settings(lab, "sentences")), CPU)
    assert align(encoder.encode(encoder.tokenizer.lay_out(PAIRS, CPU)))[0].links == [(0, 1), (2, 0)]


def test_special_tokens_in_text_stay_text_and_invisible_words_keep_a_place(shipped):
    for encoder in (shipped.runner.aligner, shipped.runner.proposer.encoder):
        tokenizer = encoder.tokenizer
        subwords = tokenizer.split(split_words("</s> <mask> [SEP] <s> \u200b end", pretokenized=True))
        assert not set(subwords.ids) & (tokenizer.special - {tokenizer.unknown})
        assert (subwords.ranges[:, 0] < subwords.ranges[:, 1]).tolist() == [True] * 6


def test_a_long_run_of_thai_is_not_one_unknown_word(shipped):
    tokenizer = shipped.runner.aligner.tokenizer
    assert tokenizer.unknown not in tokenizer.split(split_words("แมวกินปลาที่บ้าน" * 10)).ids


def test_replacing_words_keeps_the_other_words_ranges():
    text = Subwords([10, 11, 12, 13, 14, 15], np.array([[0, 1], [1, 4], [4, 6]]))
    replaced = replace_words(text, {1: 7, 2: 8})
    assert (replaced.ids, replaced.ranges.tolist()) == ([10, 7, 8], [[0, 1], [1, 2], [2, 3]])


def test_batches_are_counted_in_tokens():
    assert list(by_tokens([3, 4, 9, 1, 1], lambda size: size, 8)) == [[3, 4], [9], [1, 1]]


def test_a_missing_device_is_a_clear_error():
    with pytest.raises(QEError, match="'cuda:99' is not available"):
        choose_device("cuda:99")


def test_batches_shrink_after_an_out_of_memory_error():
    def work(batch):
        if sum(batch) > 6:
            raise torch.OutOfMemoryError
        return [-each for each in batch]

    assert map_sorted(work, [3, 1, 6, 2, 2], int, 100) == [-3, -1, -6, -2, -2]
    with pytest.raises(QEError, match="no memory left for one pair"):
        map_sorted(work, [3, 7], int, 100)


def test_the_m2m_decoder_reads_both_ways_and_ignores_its_batch_mates(translator):
    encoder = load_encoder(EncoderSettings(name=str(translator), shared_layers=0), CPU)

    def states(*pairs):
        layout = encoder.tokenizer.lay_out([Pair(*map(split_words, pair)) for pair in pairs], CPU)
        return encoder.upper_layers().read(encoder.encode(layout).hidden, layout)[layout.ranges.words[0, 0]]

    first = states(("apple bread", "appleo breado"))
    torch.testing.assert_close(
        first, states(("apple bread", "appleo breado"), ("drum " * 9, "drumo")), atol=1e-4, rtol=0
    )
    assert not torch.allclose(first, states(("apple bread", "appleo zorp")), atol=1e-3)
