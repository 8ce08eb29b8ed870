"""The next lecture's MLP, as it is there: tiny embeddings, one tanh layer and plain descent."""

from typing import Any

from torch import Tensor, nn

from bigram_tui.corpus.words import Words
from bigram_tui.engine.model import Memory, Traits
from bigram_tui.engine.models.nets.batches import windows
from bigram_tui.engine.models.nets.net import EMBEDDED, Net
from bigram_tui.engine.models.nets.sizes import Sizes
from bigram_tui.engine.optimizers import Descent, Optimizer
from bigram_tui.settings import Training


class LectureNetwork(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.context = sizes.context
        self.embedding = nn.Embedding(sizes.alphabet, sizes.embedding)  # the lecture's C
        self.hidden = nn.Linear(sizes.context * sizes.embedding, sizes.hidden)  # W1 and b1
        self.output = nn.Linear(sizes.hidden, sizes.alphabet)  # W2 and b2

    def forward(self, tokens: Tensor, memory: Memory) -> tuple[Tensor, Memory]:
        X, before = windows(tokens, memory[0] if memory else None, self.context)
        emb = self.embedding(X).flatten(2)  # [B, T, context * E]
        h = self.hidden(emb).tanh()  # [B, T, H]
        return self.output(h), (before,)  # [B, T, V]


class LectureMlp(Net):
    traits = Traits(
        "three characters, as in the next lecture",
        ("context", "embedding", "hidden", "steps", "seconds", "lr", "batch", "seed", "device"),
        rank=5,
        inside=EMBEDDED,
        compared=False,  # it is `mlp`, made small enough to look at
    )
    network = LectureNetwork

    @property
    def window(self) -> int:
        return self.sizes.context

    def optimizer(self, weights: dict[str, Tensor]) -> Optimizer:
        return Descent(weights.values())

    def rate(self, done: float) -> float:
        """A tenth of itself for the last stretch."""
        return (self.settings.lr or 0) * (1 if done < 0.8 else 0.1)

    def choices(self) -> dict[str, Any]:
        return {"optimizer": "descent"}

    @classmethod
    def defaults(cls, words: Words, asked: Training) -> dict[str, Any]:
        sizes = {"context": 3, "embedding": 2, "hidden": 100}
        steps = min(4000, max(200, 2 * len(words)))
        return sizes | {"steps": steps, "lr": 0.3, "batch": min(len(words), 16)}
