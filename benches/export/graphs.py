"""Turns a network into the peer's graph: traced, folded, fused and quantized."""

from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnx import TensorProto
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_model

from networks import Wrapper


def export(network: Wrapper, inputs: dict[str, torch.Tensor], file: Path) -> None:
    """Writes the fused f32 graph, for one input of any length."""
    config = network.model.config
    pasts = [name for name in inputs if name.startswith("past")]
    presents = [name.replace("past", "present") for name in pasts]
    axes = {name: {3: "seen"} if name in pasts else {1: "tokens"} for name in inputs}
    kind = "gpt2" if pasts else "bert"
    options = FusionOptions(kind)
    # Symbolic shape inference never ends on DeBERTa's relative positions.
    options.enable_shape_inference = config.model_type != "deberta-v2"
    with TemporaryDirectory() as folder:
        traced = f"{folder}/traced.onnx"
        torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            traced,
            input_names=list(inputs),
            output_names=["output", *presents],
            dynamic_axes=axes | {name: {3: "total"} for name in presents},
            opset_version=17,
            dynamo=False,
        )
        # Level 1 folds constants, such as DeBERTa's projected positions, and assumes nothing about the processor.
        fused = optimize_model(traced, kind, config.num_attention_heads, config.hidden_size, options, opt_level=1)
        fused.save_model_to_file(str(file))


def quantize(source: Path, file: Path, *, signed: bool, per_channel: bool) -> None:
    """Embedding tables stay f32: quantizing them saves bytes, and only time is compared."""
    quantize_dynamic(
        source,
        file,
        op_types_to_quantize=["MatMul", "Attention"],
        per_channel=per_channel,
        weight_type=QuantType.QInt8 if signed else QuantType.QUInt8,
        extra_options={"DefaultTensorType": TensorProto.FLOAT, "MatMulConstBOnly": True},
    )
