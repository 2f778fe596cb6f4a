"""Writes the peer's models into a folder, each as NAME.onnx with a NAME.json of its words and a known result.

Signed or unsigned, per channel or not, the int8 variants run within noise of each other in the browser. Each model has
the one that was fastest, or where that was a tie, the one closest to PyTorch.
"""

import json
import logging
import sys
import warnings
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer
from transformers.models.deberta_v2 import modeling_deberta_v2

from graphs import export, quantize
from networks import Encoder, Generator, Nli
from words import token_ids

SOURCES = {
    "encoder": ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    "nli": ("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24"),
    "larger": ("cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"),
    "generator": ("distilbert/distilgpt2", "2290a62682d06624634c1f46a6ad5be0f47f38aa"),
}


def load(name: str, kind: Any, *text: str) -> tuple[Any, Any, torch.Tensor]:
    repository, revision = SOURCES[name]
    tokenizer = AutoTokenizer.from_pretrained(repository, revision=revision)
    model = kind.from_pretrained(repository, revision=revision, attn_implementation="eager")
    return model, tokenizer, tokenizer.encode(*text, return_tensors="pt")


def describe(file: Path, tokenizer: Any, ids: torch.Tensor, output: torch.Tensor) -> None:
    known = {"ids": ids[0].tolist(), "output": output[0].tolist()}
    marks = {"start": tokenizer.cls_token_id, "separator": tokenizer.sep_token_id}
    file.write_text(json.dumps({"words": token_ids(tokenizer), "known": known, **marks}))


def encoder(folder: Path) -> None:
    model, tokenizer, ids = load("encoder", AutoModel, "My car makes a grinding noise when I brake.")
    network, file = Encoder(model), folder / "encoder.onnx"
    inputs = {"ids": ids, "mask": torch.ones_like(ids), "types": torch.zeros_like(ids)}
    describe(folder / "encoder.json", tokenizer, ids, network(**inputs))
    export(network, inputs, file)
    quantize(file, file, signed=False, per_channel=True)


def reader(folder: Path, name: str) -> None:
    model, tokenizer, ids = load(name, AutoModelForSequenceClassification, "The lamp is off.", "The lamp is on.")
    network, file = Nli(model), folder / f"{name}.onnx"
    inputs = {"ids": ids, "mask": torch.ones_like(ids)}
    describe(folder / f"{name}.json", tokenizer, ids, network(**inputs))
    # In self-attention this function changes nothing, yet it would leave a branch in every layer.
    modeling_deberta_v2.build_rpos = lambda _queries, _keys, positions, *_: positions
    export(network, inputs, file)
    # With one scale for each matrix, the larger model gets even a plain pair wrong.
    quantize(file, file, signed=True, per_channel=name == "larger")


def generator(folder: Path) -> None:
    # Its continuation is so certain that rounding can't change it.
    model, tokenizer, ids = load("generator", AutoModelForCausalLM, "1, 2, 3, 4, 5, 6, 7, 8,")
    continued = model.generate(ids, max_new_tokens=8, do_sample=False)
    describe(folder / "generator.json", tokenizer, ids, continued[:, ids.shape[1] :])
    config, unquantized = model.config, folder / "generator_f32.onnx"
    shape = 2, 1, config.n_head, 1, config.n_embd // config.n_head
    pasts = {f"past{layer}": torch.zeros(shape) for layer in range(config.n_layer)}
    export(Generator(model), {"ids": ids, "positions": torch.ones_like(ids), **pasts}, unquantized)
    quantize(unquantized, folder / "generator.onnx", signed=False, per_channel=True)


if __name__ == "__main__":
    # The tools warn at length about what they can't know. The benchmark checks the graphs' results instead.
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    destination = Path(sys.argv[1])
    destination.mkdir(exist_ok=True)
    encoder(destination)
    reader(destination, "nli")
    reader(destination, "larger")
    generator(destination)
