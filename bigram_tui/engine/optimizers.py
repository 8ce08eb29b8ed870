"""The update: ways to turn gradients into better weights."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adamw import adamw


def update(W: Tensor, lr: float) -> None:
    """Gradient descent: each weight takes a small step against its gradient."""
    assert W.grad is not None  # loss.backward() has filled it
    W.data -= lr * W.grad


class Optimizer(ABC):
    """Used as torch.optim's classes are. Building one of those imports torch's compiler, which
    takes longer than most runs here."""

    lr = 0.0

    def __init__(self, weights: Iterable[Tensor]) -> None:
        self.weights = list(weights)

    def zero_grad(self) -> None:
        for weight in self.weights:
            weight.grad = None

    @abstractmethod
    def step(self) -> None: ...


class Descent(Optimizer):
    def step(self) -> None:
        for weight in self.weights:
            update(weight, self.lr)


class Adam(Optimizer):
    """torch's own AdamW, through its functional form."""

    def __init__(
        self,
        weights: Iterable[Tensor],
        betas: tuple[float, float] = (0.9, 0.99),
        eps: float = 1e-8,
        decay: float = 0.0,
    ) -> None:
        super().__init__(weights)
        self.betas, self.eps, self.decay = betas, eps, decay
        self._means = [torch.zeros_like(weight) for weight in self.weights]
        self._squares = [torch.zeros_like(weight) for weight in self.weights]
        self._steps = [torch.zeros((), device=weight.device) for weight in self.weights]

    def step(self) -> None:
        adamw(
            [weight.detach() for weight in self.weights],
            [weight.grad for weight in self.weights],  # type: ignore[misc]
            self._means,
            self._squares,
            [],
            self._steps,
            fused=True,
            amsgrad=False,
            beta1=self.betas[0],
            beta2=self.betas[1],
            lr=self.lr,
            weight_decay=self.decay,
            eps=self.eps,
            maximize=False,
        )
