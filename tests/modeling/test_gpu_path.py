"""What a GPU needs, checked without one."""

import random

import pytest
import torch
import toy
from torch.utils._python_dispatch import TorchDispatchMode

import explainable_qe as qe
from explainable_qe.components.base import Batch
from explainable_qe.modeling.encoders import attention
from explainable_qe.modeling.hardware import choose_device
from explainable_qe.records import Pair
from explainable_qe.text.words import split_words


class Operations(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.names = []

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        self.names.append(str(operation))
        return operation(*args, **kwargs or {})


def test_a_larger_batch_takes_no_more_operations_and_gives_the_same_results(tiny_models, monkeypatch):
    monkeypatch.setenv("EXPLAINABLE_QE_PRECISION", "fp32")
    runner, rng = qe.load(models=tiny_models).runner, random.Random(0)
    pairs = [Pair(*(split_words(" ".join(words)) for words in toy.faulty(rng)[:2])) for _ in range(60)]

    def read(batch):
        attention.padding.cache_clear()
        with torch.no_grad(), Operations() as operations:
            return [runner.preset.mix(each).score for each in runner.read(Batch(batch))], operations.names

    on_cpu, _ = read(pairs)
    monkeypatch.setattr(attention, "attend_in_runs", attention.attend_padded)
    (few, for_few), (many, for_many) = read(pairs[:6]), read(pairs)
    assert len(for_many) == len(for_few)
    assert few + many == pytest.approx(on_cpu[:6] + on_cpu, abs=0.01)


def test_a_card_that_torch_has_no_kernels_for_gives_way_to_the_cpu(monkeypatch, capsys):
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_90a", "sm_100", "compute_120"])
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: (6, 1))
    assert choose_device().type == "cpu"
    assert "no kernels for your GPU" in capsys.readouterr().err
