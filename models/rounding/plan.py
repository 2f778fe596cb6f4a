"""Writes the plans by which `models/src/networks/compact.rs` rounds the packs.

Usage: python plan.py MODELS_FOLDER OUT_FOLDER [NAME...]
"""

import json
import random
import sys
from functools import partial
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor

import packs
import sensitivity
import texts
from packs import Weights
from sensitivity import Task

# The bits that a weight in a block takes once compressed, and how much coarser a rare word is rounded.
BUDGETS = {"encoder": (4.85, 2.6), "nli": (4.55, 2.6), "larger": (4.68, 2.6), "generator": (4.3, 4.4)}
INPUTS_OF_A_TASK = 8000
DIRECTIONS = 24
# Each input costs at least this share of the mean, since other texts may use it more than the examples do.
LEAST_COST = 0.05
# Vocabularies list their pieces roughly by falling frequency.
COMMON_PIECES = 4000


def tasks(name: str, pack: Weights) -> list[Task]:
    def trained(file: str) -> Weights:
        return packs.open_pack(texts.MODELS / "trained" / f"{file}.safetensors")

    def adapted(file: str) -> Weights:
        return packs.with_adapters(pack, trained(file))

    if name == "encoder":
        return [
            Task(packs.encoder(each), texts.messages(), sensitivity.embedding) for each in (pack, adapted("router"))
        ]
    if name == "nli":
        intents = partial(sensitivity.intents, trained("intents")["head"])
        return [
            Task(packs.reader(adapted("reader")), texts.pairs(shows_question=False), sensitivity.verdict),
            Task(packs.reader(adapted("intents")), texts.with_intents(), intents),
        ]
    if name == "larger":
        return [Task(packs.reader(adapted("larger")), texts.pairs(shows_question=True), sensitivity.verdict)]
    return [Task(packs.gpt2(adapted("wording")), texts.wordings(), sensitivity.next_words)]


def factored(cost: Tensor) -> tuple[Tensor, Tensor]:
    """The cost as each input's own part, and a few directions in which the inputs' errors add up."""
    whole = cost.diag() + LEAST_COST * cost.diag().mean()
    own = whole
    for _ in range(4):
        size = own.sqrt()
        values, vectors = torch.linalg.eigh((cost + (whole - cost.diag()).diag()) / size / size[:, None])
        directions = size[:, None] * vectors[:, -DIRECTIONS:] * (values[-DIRECTIONS:] - 1).clamp(min=0).sqrt()
        own = torch.maximum(whole - directions.square().sum(1), whole * LEAST_COST)
    return own, directions


def bits(matrices: Weights, steps: dict[str, float]) -> float:
    """The mean entropy of a weight."""
    total = 0.0
    for name, step in steps.items():
        counts = (matrices[name] / step).round().unique(return_counts=True)[1]
        total -= float((counts * (counts / counts.sum()).log2()).sum())
    return total / sum(int(matrices[name].numel()) for name in steps)


def block_plans(pack: Weights, costs: Weights, budget: float) -> Weights:
    """The steps make the last bit of every weight worth the same."""
    plan, steps = {}, {}
    for name, cost in costs.items():
        own, directions = factored(cost / cost.diag().mean())
        plan[f"{name}.own"], plan[f"{name}.shared"] = own, directions
        steps[name] = float((own.mean() * cost.diag().mean()).rsqrt())
    matrices = {name: pack[name].to(sensitivity.DEVICE) for name in steps}
    factor = min(float(matrices[name].std()) / step for name, step in steps.items())
    for _ in range(8):
        factor *= 2 ** (bits(matrices, {name: factor * step for name, step in steps.items()}) - budget)
    return plan | {f"{name}.step": torch.tensor([factor * step]) for name, step in steps.items()}


def word_plan(pack: Weights, tokenizer: Tokenizer, coarseness: float) -> Weights:
    name = next(name for name in pack if name.endswith("word_embeddings.weight"))
    plan = torch.full([len(pack[name])], coarseness)
    plan[:COMMON_PIECES] = 1
    plan[sorted({piece for each in tokenizer.encode_batch(texts.all_texts()) for piece in each.ids})] = 1
    return {f"{name}.coarseness": plan}


def main(models: Path, out: Path, names: list[str]) -> None:
    sources = json.loads((texts.MODELS / "sources.json").read_text())
    for name in names or BUDGETS:
        random.seed(1)
        torch.manual_seed(1)
        pack, (budget, coarseness) = packs.open_pack(packs.find(models, sources[name]["pack_sha256"])), BUDGETS[name]
        tokenizer = packs.tokenizer_of(pack)
        by_task = [sensitivity.costs(task, tokenizer, INPUTS_OF_A_TASK) for task in tasks(name, pack)]
        costs = {matrix: sum(each[matrix] for each in by_task) for matrix in by_task[0]}
        plan = block_plans(pack, costs, budget) | word_plan(pack, tokenizer, coarseness)
        packs.write_pack(packs.rounded(plan), out / f"{name}.safetensors")


if __name__ == "__main__":
    if len(sys.argv) < 3 or not set(sys.argv[3:]) <= BUDGETS.keys():
        sys.exit(f"{__doc__}A NAME is one of {', '.join(BUDGETS)}.")
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
