"""The one training loop. Models differ only in their forward pass."""

from abc import abstractmethod
from collections.abc import Generator, Iterator
from typing import Any

import torch
from torch import Tensor

from bigram_tui.engine.checkpoint import Checkpoint
from bigram_tui.engine.model import Clock, LanguageModel, Progress
from bigram_tui.engine.optimizers import Optimizer
from bigram_tui.engine.torch_state import threads


def descend(model: "Learner", optimizer: Optimizer) -> Iterator[tuple[float, float]]:
    """Step after step of gradient descent. Each gives its loss, in two parts."""
    for batch in model.batches():
        nll, penalty = model.loss(batch)  # forward
        loss = nll + penalty
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()  # update
        yield nll.item(), penalty.item()


class Learner(LanguageModel):
    """It learns by autograd. Its `fit` puts a schedule and checkpoints around the loop."""

    weights: dict[str, Tensor]
    threads = 1  # small models run best on one
    _checkpoint: Checkpoint | None = None  # while a round is under way

    @abstractmethod
    def batches(self) -> Iterator[Any]:
        """Endless batches of the training words."""

    @abstractmethod
    def loss(self, batch: Any) -> tuple[Tensor, Tensor]:
        """The batch's mean NLL, and the penalty."""

    @abstractmethod
    def optimizer(self, weights: dict[str, Tensor]) -> Optimizer:
        """A fresh optimizer of these weights."""

    def rate(self, done: float) -> float:
        """The learning rate when this share of the round is over."""
        return self.settings.lr or 0

    def checkpoint_nll(self) -> float | None:
        """What its checkpoints are judged by, if not the training loss."""
        return self.held_out_nll()

    def fit(self, clock: Clock) -> Generator[Progress, None, None]:
        checkpoint = Checkpoint(self.weights, self.checkpoint_nll, self.size, self.asked.seconds)
        self._checkpoint = checkpoint
        step, done, settings = 0, 0.0, None
        try:
            while done < 1:
                if settings is not self.settings:  # at first, and if the user changes them
                    settings, optimizer = self.settings, self.optimizer(self.weights)
                    steps = descend(self, optimizer)
                optimizer.lr = self.rate(done)
                with threads(self.threads), torch.enable_grad():
                    nll, penalty = checkpoint.guard(steps)
                step += 1
                done = self.share_done(step, clock)
                if done == 1:  # no later step will show what the last update did
                    checkpoint.check_loss(self.loss(next(self.batches()))[0].item())
                yield Progress(nll, penalty, checkpoint.review(step, done), done)
        finally:
            self.load(checkpoint.best_weights())
            self._checkpoint = None

    def share_done(self, step: int, clock: Clock) -> float:
        """`seconds` replaces the default number of steps; given both, the first to run out wins."""
        by_steps = step / (self.settings.steps or 1)
        if not self.asked.seconds:
            return min(1.0, by_steps)
        by_time = clock() / self.asked.seconds
        return min(1.0, max(by_steps, by_time) if self.asked.steps else by_time)

    def tensors(self) -> dict[str, Tensor]:
        weights = self._checkpoint.best_weights() if self._checkpoint else self.weights
        return {name: weight.detach().clone() for name, weight in weights.items()}

    def load(self, tensors: dict[str, Tensor]) -> None:
        for name, weight in self.weights.items():
            weight.data.copy_(tensors[name])
