"""Bengio's model: the embeddings of the last few tokens, side by side, through hidden layers."""

from typing import Any

import torch.nn.functional as F
from torch import Tensor, nn

from bigram_tui.corpus.words import Words
from bigram_tui.engine.model import Memory, Traits
from bigram_tui.engine.models.nets.batches import windows
from bigram_tui.engine.models.nets.net import EMBEDDED, OPTIONS, Net
from bigram_tui.engine.models.nets.recipe import Recipe
from bigram_tui.engine.models.nets.sizes import Sizes
from bigram_tui.settings import Training


class MlpNetwork(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.context = sizes.context
        inputs = [sizes.context * sizes.embedding] + [sizes.hidden] * (sizes.layers - 1)
        self.embedding = nn.Embedding(sizes.alphabet, sizes.embedding)
        self.drop_in, self.drop_out = nn.Dropout(sizes.dropout / 2), nn.Dropout(sizes.dropout)
        self.layers = nn.ModuleList(nn.Linear(width, sizes.hidden) for width in inputs)
        self.output = nn.Linear(sizes.hidden, sizes.alphabet)

    def forward(self, tokens: Tensor, memory: Memory) -> tuple[Tensor, Memory]:
        """The memory is the tokens that are still in the window."""
        seen, before = windows(tokens, memory[0] if memory else None, self.context)
        x = self.embedding(seen).flatten(2)  # [B, T, context * E]
        for layer in self.layers:
            x = F.silu(layer(self.drop_in(x)))  # [B, T, H]
        return self.output(self.drop_out(x)), (before,)  # [B, T, V]


class Mlp(Net):
    traits = Traits(
        "a fixed window, through hidden layers", ("context", *OPTIONS), rank=6, inside=EMBEDDED
    )
    network = MlpNetwork
    recipe = Recipe(hidden=192, layers=2, embedding=16, dropout=0, steps=1700, lr=0.012, l2=0.15)

    @property
    def window(self) -> int:
        return self.sizes.context

    @classmethod
    def defaults(cls, words: Words, asked: Training) -> dict[str, Any]:
        """The window holds most words whole, unless they are long."""
        context = min(12, 3 + len(words.tokens) // len(words))
        return super().defaults(words, asked) | {"context": context}
