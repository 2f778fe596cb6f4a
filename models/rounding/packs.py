"""Opens packs and trained files, and makes PyTorch models of them."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import BertConfig, BertModel, DebertaV2Config, DebertaV2ForSequenceClassification, GPT2Config
from transformers import GPT2Model as Gpt2Body

Weights = dict[str, Tensor]

# As `LEVELS` in `models/src/networks/quantize.rs`.
POSITIVE_LEVELS = [0.03, 0.095, 0.166, 0.25, 0.355, 0.49, 0.68, 1.0]
LEVELS = torch.tensor([-level for level in reversed(POSITIVE_LEVELS)] + POSITIVE_LEVELS)


def open_pack(file: Path) -> Weights:
    """Rounded matrices come back as floats."""
    tensors = load_file(file)
    for name in [name for name in tensors if f"{name}.scale" in tensors]:
        values = tensors[name]
        if values.dtype == torch.uint8:
            values = LEVELS[torch.stack([values & 15, values >> 4], -1).flatten(1).long()]
        tensors[name] = values.float() * tensors.pop(f"{name}.scale")[:, None]
    return dict(tensors)


def find(folder: Path, sha256: str) -> Path:
    (file,) = folder.glob(f"*-{sha256[:12]}.safetensors")
    return file


def rounded(weights: Weights) -> Weights:
    """Each matrix becomes bytes, with a factor for each row."""
    result = dict(weights)
    for name, matrix in weights.items():
        if matrix.dim() == 2:
            scales = matrix.abs().amax(1).clamp(min=1e-12) / 127
            result |= {name: (matrix / scales[:, None]).round().to(torch.int8), f"{name}.scale": scales}
    return result


def write_pack(weights: Weights, file: Path) -> None:
    save_file(
        {name: each.detach().contiguous().cpu() for name, each in weights.items()}, file, {"faultfinder_pack": "1"}
    )


def tokenizer_of(pack: Weights) -> Tokenizer:
    tokenizer = Tokenizer.from_str(pack["tokenizer.json"].numpy().tobytes().decode())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def with_adapters(pack: Weights, trained: Weights) -> Weights:
    names = [name.removesuffix(".down") for name in trained if name.endswith(".down")]
    return pack | {
        f"{name}.weight": pack[f"{name}.weight"] + trained[f"{name}.up"].T @ trained[f"{name}.down"] for name in names
    }


def filled(model: nn.Module, weights: Weights) -> nn.Module:
    missing = model.load_state_dict(weights, strict=False).missing_keys
    if missing:
        raise ValueError(f"the pack lacks {', '.join(missing)}")
    return model.eval()


def encoder(weights: Weights) -> nn.Module:
    config = BertConfig(hidden_size=384, num_hidden_layers=6, intermediate_size=1536)
    return filled(BertModel(config, add_pooling_layer=False), weights)


def reader(weights: Weights) -> nn.Module:
    words, width = weights["deberta.embeddings.word_embeddings.weight"].shape
    config = DebertaV2Config(
        vocab_size=words,
        hidden_size=width,
        pooler_hidden_size=width,
        intermediate_size=4 * width,
        num_attention_heads=width // 64,
        num_hidden_layers=12,
        num_labels=3,
        relative_attention=True,
        position_biased_input=False,
        position_buckets=256,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        norm_rel_ebd="layer_norm",
    )
    return filled(DebertaV2ForSequenceClassification(config), weights)


def gpt2(weights: Weights) -> nn.Module:
    """Undoes the rearranging in `models/src/networks/gpt2_pack.rs`."""
    blocks = {name: each.T if each.dim() == 2 else each for name, each in weights.items() if name.startswith("h.")}
    picker = weights["loud.picker"]
    words = weights["word_embeddings.weight"] * (1 - picker.sum(0)) + weights["loud.weight"] @ picker
    return filled(Gpt2Body(GPT2Config(n_layer=6)), weights | blocks | {"wte.weight": words})
