"""The weights that a round falls back on, if it overfits or diverges."""

import math
from collections.abc import Callable, Iterator
from typing import NoReturn

from torch import Tensor

from bigram_tui.errors import DivergedError
from bigram_tui.text import finite

REVIEWS = 20  # looks at the held-out words in one round
LARGEST_WEIGHT = 1e6  # far beyond any that training finds, and far short of overflow


class Checkpoint:
    """It keeps the weights that did best on the held-out words or, with none, in training."""

    def __init__(
        self,
        weights: dict[str, Tensor],
        held_out_nll: Callable[[], float | None],
        size: int,
        seconds: float | None,
    ) -> None:
        self._weights = {name: weight.detach() for name, weight in weights.items()}
        self._held_out_nll = held_out_nll
        self._ceiling = 10 * (math.log(size) + 1)  # ten times an untrained model's NLL
        self._kept = self._copy()
        self._best_held_out = held_out_nll()
        self._best_loss = math.inf
        self._reviews = 0
        # In a round of a few seconds, that many would take a good part of the time.
        self._planned = min(REVIEWS, max(4, round(seconds or REVIEWS)))

    def guard(self, steps: Iterator[tuple[float, float]]) -> tuple[float, float]:
        """Take the next step, unless it shows that training has diverged."""
        before = self._copy() if self._best_held_out is None else None
        nll, penalty = next(steps)
        self.check_loss(nll)
        if before and nll + penalty < self._best_loss:  # a loss is of the weights before its step
            self._best_loss, self._kept = nll + penalty, before
        if not all(weight.abs().max().item() < LARGEST_WEIGHT for weight in self._weights.values()):
            self._give_up()
        return nll, penalty

    def check_loss(self, nll: float) -> None:
        if not nll < self._ceiling:  # NaN is not
            self._give_up()

    def review(self, step: int, done: float) -> float | None:
        """The held-out NLL when one is due. Step 1 reports where the round started from."""
        if self._best_held_out is None or (step == 1 and done < 1):
            return self._best_held_out
        due = done * self._planned >= self._reviews + 1
        # A long round may peak before its first review, so it gets more at steps 32, 64, 128...
        early = self._reviews == 0 and step >= 32 and step.bit_count() == 1
        if not (due or early):
            return None
        self._reviews = int(done * self._planned)
        return self._judge()

    def best_weights(self) -> dict[str, Tensor]:
        if self._best_held_out is None:
            return self._weights
        if self._reviews < self._planned:  # in mid-round, the latest weights may be the best
            self._judge()
        return self._kept

    def _judge(self) -> float | None:
        nll = finite(self._held_out_nll())
        if nll is not None and self._best_held_out is not None and nll < self._best_held_out:
            self._best_held_out, self._kept = nll, self._copy()
        return nll

    def _copy(self) -> dict[str, Tensor]:
        return {name: weight.clone() for name, weight in self._weights.items()}

    def _give_up(self) -> NoReturn:
        for name, weight in self._weights.items():
            weight.copy_(self._kept[name])
        raise DivergedError("training diverged, and stopped at its best weights: try a lower `lr`")
