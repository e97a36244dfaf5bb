"""Microseconds that one encoder layer spends on a token, in each precision and runtime. Install the runtimes first."""

import copy
import io
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import nncf
import onnxruntime
import openvino
import torch
import transformers
from onnxruntime.quantization import quantize_dynamic
from torchao.quantization import Int8DynamicActivationInt8WeightConfig, quantize_

from benchmarks.tools import print_row, seconds
from explainable_qe.modeling.encoders.layers import Stack
from explainable_qe.modeling.hardware import PRECISIONS

_PAIRS, _LENGTH = 10, 64


class _Dense(torch.nn.Module):
    """Equal lengths need no padding, which is the other runtimes' best case."""

    def __init__(self, layer: torch.nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, hidden: torch.Tensor) -> Any:
        output = self.layer(hidden)
        return output[0] if isinstance(output, tuple) else output


def _runners(hidden: torch.Tensor, folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    config = transformers.BertConfig(num_hidden_layers=1, vocab_size=10)
    layer, threads = transformers.BertModel(config).eval().encoder.layer[0], torch.get_num_threads()
    for name, precision in PRECISIONS.items():
        if name != "bf16" or torch.backends.cpu.get_cpu_capability() == "AVX512":
            stack = Stack([layer]).prepare_for_inference(precision, lambda: hidden[0])
            yield f"ours, {name}", partial(stack, hidden.flatten(0, 1), [_LENGTH] * _PAIRS)

    exported = io.BytesIO()
    export: Any = torch.onnx.export
    export(_Dense(layer).eval(), (hidden,), exported, input_names=["hidden"], dynamo=False)
    (folder / "fp32.onnx").write_bytes(exported.getvalue())
    quantize_dynamic(folder / "fp32.onnx", folder / "int8.onnx")
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(folder / "int8.onnx", settings)
    yield "ONNX Runtime, int8 scaled by batch", partial(session.run, None, {"hidden": hidden.numpy()})

    core = openvino.Core()
    for name, prepare in (("its own choice", lambda model: model), ("int8 weights", nncf.compress_weights)):
        compiled = core.compile_model(
            prepare(core.read_model(folder / "fp32.onnx")), "CPU", {"INFERENCE_NUM_THREADS": threads}
        )
        yield f"OpenVINO, {name}", partial(compiled, hidden.numpy())

    quantized = _Dense(copy.deepcopy(layer))
    quantize_(quantized, Int8DynamicActivationInt8WeightConfig())
    yield "torchao, int8", partial(quantized, hidden)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, torch.no_grad():
        for name, work in _runners(torch.randn(_PAIRS, _LENGTH, 768), Path(folder)):
            print_row(name, min(seconds(work) for _ in range(5)) / _PAIRS / _LENGTH * 1e6)


if __name__ == "__main__":
    main()
