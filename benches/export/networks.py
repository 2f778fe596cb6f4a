"""The published models, wrapped so that each graph returns what our worker returns."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel


class Wrapper(nn.Module):
    def __init__(self, model: PreTrainedModel) -> None:
        super().__init__()
        self.model = model


class Encoder(Wrapper):
    def forward(self, ids: Tensor, mask: Tensor, types: Tensor) -> Tensor:
        return nn.functional.normalize(self.model(ids, mask, types)[0].mean(1))


class Nli(Wrapper):
    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        return self.model(ids, mask)[0].softmax(-1)


class Attention(torch.autograd.Function):
    """Exports as ONNX Runtime's fused operator, since its optimizer doesn't find GPT-2's attention by itself."""

    @staticmethod
    def forward(_context: Any, hidden: Tensor, weight: Tensor, bias: Tensor, past: Tensor, heads: int) -> Any:
        projected = (hidden @ weight + bias).reshape(1, -1, 3, heads, weight.shape[0] // heads).permute(2, 0, 3, 1, 4)
        present = torch.cat([past, projected[1:]], 3)
        places = torch.arange(present.shape[3])
        visible = places <= places[past.shape[3] :, None]
        mixed = nn.functional.scaled_dot_product_attention(projected[0], present[0], present[1], visible)
        return mixed.transpose(1, 2).flatten(2), present

    @staticmethod
    def symbolic(graph: Any, hidden: Any, weight: Any, bias: Any, past: Any, heads: int) -> Any:
        no_mask = graph.op("prim::Constant").setType(torch.OptionalType.ofTensor())
        inputs = hidden, weight, bias, no_mask, past
        mixed, present = graph.op("com.microsoft::Attention", *inputs, num_heads_i=heads, unidirectional_i=1, outputs=2)
        *outer, _, width = past.type().varyingSizes()
        return mixed.setType(hidden.type()), present.setType(past.type().with_sizes([*outer, None, width]))


class Generator(Wrapper):
    """One greedy step: the next token, then each layer's keys and values."""

    def forward(self, ids: Tensor, positions: Tensor, *pasts: Tensor) -> tuple[Tensor, ...]:
        body = self.model.transformer
        hidden, presents = body.wte(ids) + body.wpe(positions), []
        for block, past in zip(body.h, pasts, strict=True):
            inward, heads = block.attn.c_attn, block.attn.num_heads
            mixed, present = Attention.apply(block.ln_1(hidden), inward.weight, inward.bias, past, heads)
            hidden = hidden + linear(block.attn.c_proj, mixed)
            inner = nn.functional.gelu(linear(block.mlp.c_fc, block.ln_2(hidden)), approximate="tanh")
            hidden = hidden + linear(block.mlp.c_proj, inner)
            presents.append(present)
        return self.model.lm_head(body.ln_f(hidden)[:, -1:]).argmax(-1), *presents


def linear(layer: Any, hidden: Tensor) -> Tensor:
    """GPT-2's own layer reshapes around a Gemm, which would keep its bias from being fused."""
    return hidden @ layer.weight + layer.bias
