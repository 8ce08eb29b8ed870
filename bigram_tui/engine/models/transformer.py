"""A small GPT: each position gathers from the earlier ones by attention, then thinks alone."""

import math
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.corpus.words import Words
from bigram_tui.engine.model import Memory, Traits
from bigram_tui.engine.models.nets.batches import windows
from bigram_tui.engine.models.nets.net import EMBEDDED, OPTIONS, Net
from bigram_tui.engine.models.nets.recipe import Recipe
from bigram_tui.engine.models.nets.sizes import Sizes
from bigram_tui.errors import InputError
from bigram_tui.settings import Training

HEADS = 2
RECENT = 3  # tokens fed to each position, so that attention need not learn to fetch them
POSITIONS = 64  # with a vector of their own; later ones share the last


class Block(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        H, self.heads = sizes.hidden, sizes.heads
        self.norm, self.drop = nn.LayerNorm(H, elementwise_affine=False), nn.Dropout(sizes.dropout)
        self.qkv, self.mix = nn.Linear(H, 3 * H), nn.Linear(H, H)
        self.up, self.down = nn.Linear(H, 4 * H), nn.Linear(2 * H, H)

    def forward(self, x: Tensor, past: Tensor | None) -> tuple[Tensor, Tensor]:
        """Whole words [B, T, H], or one more token and the keys and values of those before it."""
        q, kv = self.project(x).split([1, 2], dim=1)
        if past is not None:
            kv = torch.cat([past, kv], dim=3)
        k, v = kv.unbind(1)
        gathered = F.scaled_dot_product_attention(q.squeeze(1), k, v, is_causal=past is None)
        x = x + self.drop(self.mix(gathered.transpose(1, 2).flatten(2)))  # [B, T, H]
        gate, wide = self.up(self.norm(x)).chunk(2, dim=2)  # [B, T, 2H] each
        return x + self.drop(self.down(F.silu(gate) * wide)), kv  # SwiGLU

    def project(self, x: Tensor) -> Tensor:
        """Queries, keys and values: [B, 3, heads, T, H / heads]."""
        qkv: Tensor = self.qkv(self.norm(x)).unflatten(2, (3, self.heads, -1))
        return qkv.permute(0, 2, 3, 1, 4)

    def attention(self, x: Tensor) -> Tensor:
        """The weights that `forward` gathers by, which torch does not keep: [B, heads, T, T]."""
        q, k, _ = self.project(x).unbind(1)
        later = torch.ones(x.shape[1], x.shape[1], dtype=torch.bool, device=x.device).triu(1)
        return (q @ k.mT / math.sqrt(q.shape[3])).masked_fill(later, -math.inf).softmax(dim=3)


class TransformerNetwork(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.embedding = nn.Embedding(sizes.alphabet, sizes.embedding)
        self.position = nn.Embedding(POSITIONS, sizes.hidden)
        self.drop_in, self.drop_out = nn.Dropout(sizes.dropout / 2), nn.Dropout(sizes.dropout)
        self.input = nn.Linear(RECENT * sizes.embedding, sizes.hidden)
        self.blocks = nn.ModuleList(Block(sizes) for _ in range(sizes.layers))
        self.norm = nn.LayerNorm(sizes.hidden, elementwise_affine=False)
        self.output = nn.Linear(sizes.hidden, sizes.alphabet)

    def forward(self, tokens: Tensor, memory: Memory) -> tuple[Tensor, Memory]:
        """The memory is the latest tokens, then each block's keys and values."""
        before, *pasts = memory or [None] * (1 + len(self.blocks))
        recent, before = windows(tokens, before, RECENT)  # [B, T, RECENT]
        start = memory[1].shape[3] if memory else 0
        positions = torch.arange(start, start + tokens.shape[1], device=tokens.device)
        x = self.input(self.drop_in(self.embedding(recent).flatten(2)))  # [B, T, H]
        x = x + 0.3 * self.position(positions.clamp(max=POSITIONS - 1))
        kept = []
        for block, past in zip(self.blocks, pasts, strict=True):
            x, keys_and_values = block(x, past)
            kept.append(keys_and_values)
        return self.output(self.drop_out(self.norm(x))), (before, *kept)  # [B, T, V]


class Transformer(Net):
    traits = Traits(
        "the whole prefix, by attention",
        ("heads", *OPTIONS),
        rank=10,
        inside=(*EMBEDDED, "attention"),
    )
    network = TransformerNetwork
    recipe = Recipe(hidden=64, layers=2, embedding=40, dropout=0, steps=1200, lr=0.01, l2=0.2)

    @classmethod
    def defaults(cls, words: Words, asked: Training) -> dict[str, Any]:
        """Whichever of `hidden` and `heads` is left open fits the other."""
        values = super().defaults(words, asked)
        heads = asked.heads or math.gcd(asked.hidden or HEADS, HEADS)
        return values | {"heads": heads, "hidden": heads * math.ceil(values["hidden"] / heads)}

    @classmethod
    def check(cls, words: Words, settings: Training) -> None:
        sizes = Sizes.of(words, settings)
        if sizes.hidden % sizes.heads:
            raise InputError(
                f"`heads={sizes.heads}` must divide `hidden={sizes.hidden}`: "
                "each head takes an equal share"
            )
        super().check(words, settings)

    @torch.no_grad()
    def attention(self, tokens: Ints) -> Floats:
        """For one word's tokens: [layers, heads, T, T]."""
        blocks, inputs = [m for m in self.module.modules() if isinstance(m, Block)], []
        hooks = [
            b.register_forward_pre_hook(lambda _, args: inputs.append(args[0])) for b in blocks
        ]
        self.module(torch.tensor(tokens, dtype=torch.long, device=self.settings.device)[None], ())
        for hook in hooks:
            hook.remove()
        return torch.cat(list(map(Block.attention, blocks, inputs))).cpu().numpy()

    @classmethod
    def remembered(cls, sizes: Sizes) -> int:
        return 2 * sizes.layers * sizes.hidden
