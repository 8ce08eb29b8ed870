"""The lecture's second model: one-hot input, one matrix W, softmax, gradient descent."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

import numpy as np
import torch
from torch import Tensor

from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.corpus.words import Words
from bigram_tui.engine.bigram import Bigram
from bigram_tui.engine.loss import mean_nll
from bigram_tui.engine.model import Traits
from bigram_tui.engine.optimizers import Adam, Descent, Optimizer
from bigram_tui.engine.training import Learner
from bigram_tui.settings import Training


def forward(W: Tensor, N: Tensor, l2: float) -> tuple[Tensor, Tensor]:
    """The two parts of the loss. One-hot times W picks a row, so W's rows are all the logits."""
    logP = W.log_softmax(dim=1)  # [V, V]: exp, divide each row by its sum, log
    return mean_nll(logP, N), l2 * (W**2).mean()


LARGE_ALPHABET = 128  # past this, rare rows get so little gradient that plain descent crawls


def needs_adam(words: Words, asked: Training) -> bool:
    return words.size > LARGE_ALPHABET and asked.lr is None


class Neural(Learner, Bigram):
    traits = Traits(
        "the last character, by gradient descent",
        ("steps", "seconds", "lr", "l2", "seed", "order", "device"),
        rank=3,
        lecture_table=True,
        has_W=True,
    )

    def __init__(self, words: Words, asked: Training) -> None:
        super().__init__(words, asked)
        generator = torch.Generator().manual_seed(asked.seed)
        W = torch.randn((self.contexts, self.size), generator=generator)
        self.W = W.to(asked.device).requires_grad_()
        self.weights = {"W": self.W}
        self.threads = 1 if self.W.numel() <= 200_000 else 4

    def rows(self, contexts: Ints) -> Floats:
        logits = self.W.detach()[contexts].cpu()  # [B, V]
        return logits.double().softmax(dim=1).numpy()

    def batches(self) -> Iterator[Tensor]:
        """Every step sees every pair, as the counts N."""
        pairs, N = self.N, torch.zeros(self.W.shape)
        scale = 1 if self.words.weights is None else pairs.counts.max()  # to fit float32
        N[pairs.first, pairs.second] = torch.from_numpy(pairs.counts / scale).float()
        return repeat(N.to(self.W.device))

    def loss(self, batch: Tensor) -> tuple[Tensor, Tensor]:
        return forward(self.W, batch, self.settings.l2 or 0)

    @torch.enable_grad()
    def gradient(self) -> Tensor:
        """What `loss.backward()` would put in W.grad now: [V, V]."""
        nll, penalty = self.loss(next(self.batches()))
        return torch.autograd.grad(nll + penalty, self.W)[0]

    def optimizer(self, weights: dict[str, Tensor]) -> Optimizer:
        if needs_adam(self.words, self.asked):
            return Adam(weights.values(), betas=(0.5, 0.9), eps=1e-12)
        return Descent(weights.values())

    def choices(self) -> dict[str, Any]:
        return {"optimizer": "adam" if needs_adam(self.words, self.asked) else "descent"}

    @classmethod
    def count_parameters(cls, words: Words, settings: Training) -> int:
        return int(words.size ** cls.order_of(settings))

    @classmethod
    def defaults(cls, words: Words, asked: Training) -> dict[str, Any]:
        """On the lecture's list, the lecture's: 200 steps at rate 50 with L2 0.01."""
        l2 = 0.01 if asked.l2 is None else asked.l2
        if needs_adam(words, asked):
            return {"steps": 24, "lr": 1.0, "l2": l2}
        N = words.table(cls.order_of(asked))
        # Descent oscillates once the rate is too high for the sharpest bend in the loss. The
        # commonest pair and the penalty make that bend. With 1.6, no list tried has oscillated.
        bend = N.counts.max() / N.total / 1.6 + 2 * l2 / (N.height * N.size)
        lr = min(50.0, float(f"{1 / bend:.2g}"))
        # More rows, or a lower rate, need more steps to get as close to the counts.
        effort = min(words.size, LARGE_ALPHABET) ** 2 / 27**2 * 50 / lr
        return {"steps": 200 * int(np.clip(round(effort), 1, 10)), "lr": lr, "l2": l2}
