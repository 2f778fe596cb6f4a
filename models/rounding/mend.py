"""Trains the readers' adapters and the intent model to do on the compact packs what they did on the fine ones.

Usage: python mend.py MODELS_FOLDER TRAINED_FOLDER OUT_FOLDER [NAME...]
"""

import json
import random
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

import packs
import sensitivity
import texts
from packs import Weights
from sensitivity import DEVICE
from texts import Input

# Each file's model, and its inputs. Those differ from draw to draw.
FILES: dict[str, tuple[str, Callable[[], list[Input]]]] = {
    "reader": ("nli", lambda: texts.pairs(shows_question=False) + texts.chart_pairs(shows_question=False)),
    "larger": ("larger", lambda: texts.pairs(shows_question=True) + texts.chart_pairs(shows_question=True)),
    "intents": ("nli", lambda: texts.with_intents() + texts.in_any_setting(random.sample(texts.messages(), 20_000))),
}
DRAWS = 6
BATCH = 128
# At 4e-4, the steps add more noise than they take away.
RATES = {"reader": 8e-5, "larger": 2e-5, "intents": 4e-5}
HELD_OUT_BATCHES = 20
# As in `models/src/networks/intents.rs`.
INTENT_LENGTHS, PRIOR_LOG_ODDS = (14.0, 6.0), -3.5
RELATIVE_POSITIONS = 512

Tokens = tuple[Tensor, Tensor]


class Model(nn.Module):
    """An NLI model with trained weights, which are all that it learns."""

    def __init__(self, pack: Weights, encoder: Weights, trained: Weights) -> None:
        super().__init__()
        self.reader, self.encoder = packs.reader(pack), packs.encoder(encoder)
        self.requires_grad_(False)
        self.trained = {name: each.to(DEVICE, copy=True).requires_grad_() for name, each in trained.items()}
        for name, layer in self.reader.named_modules():
            if f"{name}.down" in trained:
                layer.register_forward_hook(partial(self.adapt, name))
        self.to(DEVICE)

    def adapt(self, name: str, _layer: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
        # The table of relative positions goes through the same layers, without the adapters.
        if output.shape[-2] == RELATIVE_POSITIONS:
            return output
        return output + inputs[0] @ self.trained[f"{name}.down"].T @ self.trained[f"{name}.up"]

    def forward(self, pairs: Tokens, premises: Tokens) -> Tensor:
        """Log-probabilities, with those of one distribution in the last dimension."""
        if "head" not in self.trained:
            return (self.reader(*pairs)[0] * self.trained["confidence"]).log_softmax(-1)
        parts = sensitivity.embedding(self.reader.deberta, *pairs), sensitivity.embedding(self.encoder, *premises)
        inputs = torch.cat([length * part for length, part in zip(INTENT_LENGTHS, parts, strict=True)], 1)
        odds = inputs @ self.trained["head"].T + PRIOR_LOG_ODDS
        return nn.functional.logsigmoid(torch.stack([odds, -odds], -1))


def tokens(tokenizer: Tokenizer, inputs: list[Input]) -> Tokens:
    rows = [torch.tensor(each.ids[: sensitivity.MOST_TOKENS]) for each in tokenizer.encode_batch(inputs)]
    ids = nn.utils.rnn.pad_sequence(rows, True, -1).to(DEVICE)
    return ids.clamp(min=0), (ids >= 0).long()


def in_batches(inputs: list[Input]) -> list[list[Input]]:
    """Those of like length go together."""
    inputs = sorted(inputs, key=lambda each: len("".join(each)) + 20 * random.random())
    batches = [inputs[first : first + BATCH] for first in range(0, len(inputs), BATCH)]
    return random.sample(batches, len(batches))


def mend(name: str, models: Path, trained: Weights) -> Weights:
    (source, draw), sources = FILES[name], json.loads((texts.MODELS / "sources.json").read_text())
    fine, compact = (
        [packs.open_pack(packs.find(models, sources[each][kind])) for each in (source, "encoder")]
        for kind in ("pack_sha256", "compact_sha256")
    )
    learnt = {key: each for key, each in trained.items() if each.is_floating_point()}
    teacher, student = Model(fine[0], fine[1], learnt), Model(compact[0], compact[1], learnt)
    for_pairs, for_premises = map(packs.tokenizer_of, fine)

    def divergence(batch: list[Input]) -> Tensor:
        inputs = tokens(for_pairs, batch), tokens(for_premises, [pair[0] for pair in batch])
        with torch.no_grad():
            wanted = teacher(*inputs)
        return (wanted.exp() * (wanted - student(*inputs))).sum() / len(batch)

    held_out = in_batches(random.sample(draw(), HELD_OUT_BATCHES * BATCH))
    unseen = {pair[0] for batch in held_out for pair in batch}
    batches = [batch for _ in range(DRAWS) for batch in in_batches([pair for pair in draw() if pair[0] not in unseen])]
    optimizer = torch.optim.Adam(student.trained.values())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATES[name], len(batches), pct_start=0.05)
    for step, batch in enumerate(batches):
        if step in (0, len(batches) // 2, len(batches) - 1):
            with torch.no_grad():
                print(f"{name}, step {step}: divergence {sum(map(divergence, held_out)) / len(held_out):.5f}")
        optimizer.zero_grad()
        divergence(batch).backward()
        optimizer.step()
        schedule.step()
    return trained | student.trained


if __name__ == "__main__":
    if len(sys.argv) < 4 or not set(sys.argv[4:]) <= FILES.keys():
        sys.exit(f"{__doc__}A NAME is one of {', '.join(FILES)}.")
    models, before, after = map(Path, sys.argv[1:4])
    torch.set_float32_matmul_precision("high")
    for name in sys.argv[4:] or FILES:
        random.seed(1)
        mended = mend(name, models, packs.open_pack(before / f"{name}.safetensors"))
        packs.write_pack(packs.rounded(mended), after / f"{name}.safetensors")
