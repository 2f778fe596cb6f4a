"""Measures which errors in a model's matrices change its results."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from texts import Input

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
BATCH = 32
MOST_TOKENS = 128


@dataclass
class Task:
    model: nn.Module
    inputs: list[Input]
    # Takes the model, token ids and their mask. Each result is scaled by how much a change in it matters.
    results: Callable[[nn.Module, Tensor, Tensor], Tensor]


def costs(task: Task, tokenizer: Tokenizer, most_inputs: int) -> dict[str, Tensor]:
    """For each matrix in a block, C such that an error e in one of its rows costs e C e. All traces sum to one."""
    found: dict[str, Tensor] = {}

    def add(name: str, inputs: Tensor, gradients: Tensor) -> None:
        rows, weights = inputs.flatten(0, -2), gradients.flatten(0, -2).square().mean(-1, keepdim=True)
        found[name] = (rows * weights).T @ rows + found.get(name, 0)

    def watch(name: str, _layer: nn.Module, inputs: tuple[Tensor], output: Tensor) -> None:
        output.register_hook(partial(add, f"{name}.weight", inputs[0].detach()))

    for name, layer in task.model.to(DEVICE).named_modules():
        if isinstance(layer, nn.Linear | Conv1D) and (".layer." in name or name.startswith("h.")):
            layer.register_forward_hook(partial(watch, name))

    sample = random.sample(task.inputs, min(most_inputs, len(task.inputs)))
    encoded = sorted((torch.tensor(each.ids[:MOST_TOKENS]) for each in tokenizer.encode_batch(sample)), key=len)
    for first in range(0, len(encoded), BATCH):
        ids = nn.utils.rnn.pad_sequence(encoded[first : first + BATCH], True, -1).to(DEVICE)
        results = task.results(task.model, ids.clamp(min=0), (ids >= 0).long())
        # With random signs, one pass back estimates the squared gradients of all results.
        (results * torch.randn_like(results).sign()).sum().backward()
    total = sum(each.trace() for each in found.values())
    return {name: each / total for name, each in found.items()}


def mean_token(hidden: Tensor, mask: Tensor) -> Tensor:
    return nn.functional.normalize((hidden * mask[..., None]).sum(1))


def embedding(model: nn.Module, ids: Tensor, mask: Tensor) -> Tensor:
    return mean_token(model(ids, mask)[0], mask)


def verdict(model: nn.Module, ids: Tensor, mask: Tensor) -> Tensor:
    return distribution(model(ids, mask)[0])


def intents(head: Tensor, model: nn.Module, ids: Tensor, mask: Tensor) -> Tensor:
    read = mean_token(model.deberta(ids, mask)[0], mask)
    return read @ head[:, : read.shape[1]].T.to(DEVICE)


def next_words(model: nn.Module, ids: Tensor, mask: Tensor) -> Tensor:
    return distribution(model(ids, attention_mask=mask)[0][mask.bool()] @ model.wte.weight.T)


def distribution(logits: Tensor) -> Tensor:
    """The squared change in this is twice the divergence."""
    return logits.log_softmax(-1) * logits.softmax(-1).sqrt().detach()
