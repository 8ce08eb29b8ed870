"""A torch module as a model: its batches, its loss, and how it is sampled and scored.

The module maps tokens [B, T] and its memory of what came before them, which is empty at the start
of a word, to logits [B, T, V] and a new memory. V is the alphabet's size, E the embedding's and H
the hidden one.
"""

import zlib
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.corpus.words import Words
from bigram_tui.engine.model import Memory
from bigram_tui.engine.models.nets.batches import PADDING, Padded, long_and_short, pad, shuffled
from bigram_tui.engine.models.nets.recipe import Recipe
from bigram_tui.engine.models.nets.sizes import Sizes, cost
from bigram_tui.engine.optimizers import Adam, Optimizer
from bigram_tui.engine.torch_state import seeded, threads
from bigram_tui.engine.training import Learner
from bigram_tui.errors import InputError
from bigram_tui.settings import SCHEDULE, Training

OPTIONS = ("hidden", "layers", "embedding", *SCHEDULE, "seed", "device")
EMBEDDED = ("embeddings",)  # the trait of a net whose module has an `embedding` for each token
WARM_UP = 0.02  # the share of a round in which the rate climbs
TRAINING_FLOATS = 750_000_000  # the most that one training batch may keep: 3 GB
READING_FLOATS = 12_000_000  # the most that a sampled or scored batch keeps; copies double it


def initialised(module: nn.Module) -> nn.Module:
    """Each matrix starts at a size that keeps its inputs' variance. torch's start learns slower."""
    for layer in module.modules():
        for weight in layer.parameters(recurse=False):
            if weight.ndim == 2 and not isinstance(layer, nn.Embedding):
                nn.init.kaiming_normal_(weight, nonlinearity="linear")
    return module


class Net(Learner):
    network: ClassVar[Any]  # an nn.Module class, built from a Sizes
    recipe: ClassVar[Recipe] = Recipe()

    def __init__(self, words: Words, asked: Training) -> None:
        self.random = np.random.default_rng(asked.seed)  # its own, so that runs cannot interfere
        self.weights = {}
        super().__init__(words, asked)

    def configure(self, asked: Training) -> None:
        """Dropout is part of the module, so new settings get a new one, with the same weights."""
        super().configure(asked)
        self.sizes = Sizes.of(self.words, self.settings)
        with seeded(asked.seed):
            module = initialised(self.network(self.sizes)).to(asked.device).eval()
        if self.weights:
            module.load_state_dict(self.module.state_dict(keep_vars=True), assign=True)
        self.module: nn.Module = module
        self.weights = dict(self.module.named_parameters())

    # Training

    def batches(self) -> Iterator[list[Padded]]:
        # The weights join the seed, so that a resumed run does not replay its first round.
        some_weights = next(iter(self.weights.values())).detach().cpu().numpy()
        self.random = np.random.default_rng([zlib.crc32(some_weights.data), self.settings.seed])
        for index in shuffled(self.words, self.settings.batch or 1, self.random):
            parts = long_and_short(self.words, index)
            yield [pad(self.words, part, self.settings.device) for part in parts]

    def loss(self, batch: list[Padded]) -> tuple[Tensor, Tensor]:
        """The penalty is zero: a net's `l2` is the optimizer's weight decay."""
        self.module.train()
        with seeded(int(self.random.integers(2**63)), self.settings.device):
            logits = torch.cat([self.module(part.xs, ())[0].flatten(0, 1) for part in batch])
        self.module.eval()
        nll = F.cross_entropy(logits, torch.cat([part.ys.flatten() for part in batch]))
        return nll, nll.new_zeros(())

    def optimizer(self, weights: dict[str, Tensor]) -> Optimizer:
        return Adam(weights.values(), decay=self.settings.l2 or 0)

    def rate(self, done: float) -> float:
        """A short climb to the peak rate, then a straight line down to zero."""
        return (self.settings.lr or 0) * min(0.1 + done / WARM_UP, 1 - done)

    # Predictions

    @property
    def affordable_pairs(self) -> int:
        return 10**11 // max(self.parameters, 100_000)

    def begin(self, batch: int) -> Memory:
        return ()

    @torch.no_grad()
    def predict(self, xs: Tensor, memory: Memory) -> tuple[Tensor, Memory]:
        """A small batch does not repay the waking of another thread."""
        with threads(self.threads if xs.numel() > 48 else 1):
            logits, memory = self.module(xs, memory)
        return logits, memory

    def step(self, memory: Memory, tokens: Ints) -> tuple[Floats, Memory]:
        xs = torch.tensor(tokens, dtype=torch.long, device=self.settings.device)[:, None]
        logits, memory = self.predict(xs, memory)
        return logits[:, 0].cpu().double().log_softmax(dim=1).numpy(), memory

    def score(self, words: Words) -> Floats:
        scores = np.empty(len(words.tokens) - 1)
        waiting = np.argsort(-words.lengths, kind="stable")  # so that a batch needs little padding
        cells = READING_FLOATS // 4 // cost(self.network, self.sizes).activations
        while len(waiting):
            count = max(1, cells // (words.lengths[waiting[0]] + 1))
            xs, ys, pairs = pad(words, waiting[:count], self.settings.device)
            logits, _ = self.predict(xs, ())
            costs = F.cross_entropy(logits.flatten(0, 1), ys.flatten(), reduction="none")
            scores[pairs] = -costs[ys.flatten() != PADDING].cpu().numpy()
            waiting = waiting[count:]
        return scores

    # Sizes

    @classmethod
    def defaults(cls, words: Words, asked: Training) -> dict[str, Any]:
        return cls.recipe.scaled(words, asked)

    @classmethod
    def count_parameters(cls, words: Words, settings: Training) -> int:
        return cost(cls.network, Sizes.of(words, settings)).parameters

    @classmethod
    def remembered(cls, sizes: Sizes) -> int:
        """How many numbers each token adds to the memory."""
        return 0

    @classmethod
    def check(cls, words: Words, settings: Training) -> None:
        super().check(words, settings)
        sizes, batch = Sizes.of(words, settings), settings.batch or 1
        longest = np.sort(words.lengths)[-batch:] + 1  # the pairs of each word in the worst batch
        per_pair = 2 * cost(cls.network, sizes).activations + 3 * cls.remembered(sizes)
        if (floats := batch * longest.mean() * per_pair) > TRAINING_FLOATS:
            raise InputError(
                f"a batch of {batch:,} words could need {4 * floats / 1e9:,.0f} GB to train this "
                f"{settings.model}: choose a smaller `batch`, or smaller sizes"
            )

    def batch_limit(self, length: int) -> int:
        floats = cost(self.network, self.sizes).activations + 2 * self.size
        floats += length * self.remembered(self.sizes)
        return max(1, min(READING_FLOATS // floats, 1024))  # more would outgrow the CPU's cache
