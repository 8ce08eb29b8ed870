"""Normalising: the lecture's first model counts the pairs, and divides each row by its sum."""

from typing import Any

from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.corpus.pairs import Pairs
from bigram_tui.corpus.words import Words
from bigram_tui.engine.bigram import Bigram
from bigram_tui.engine.model import Traits
from bigram_tui.settings import Training


def normalise(N: Floats, k: float) -> Floats:
    """P[i, j]: the probability that token j follows token i."""
    P = N + k  # smoothing: with k above 0, no pair is impossible
    P[P.sum(1) == 0] = 1  # a row with no counts at all prefers nothing
    P /= P.sum(1, keepdims=True)  # [V, V] / [V, 1]
    return P


def default_k(N: Pairs) -> float:
    """The lecture's 1, lowered until it adds at most 1% to the real counts."""
    return min(1.0, float(f"{0.0095 * N.total / (N.height * N.size):.2g}"))


class Counts(Bigram):
    traits = Traits(
        "the last character, by counting pairs",
        ("smoothing", "order"),
        rank=2,
        learns=False,
        lecture_table=True,
        only_counts=True,
    )

    @classmethod
    def defaults(cls, words: Words, asked: Training) -> dict[str, Any]:
        return {"smoothing": default_k(words.table(cls.order_of(asked)))}

    @property
    def parameters(self) -> int:
        return self.contexts * self.size

    def rows(self, contexts: Ints) -> Floats:
        return normalise(self.N.rows(contexts), self.settings.smoothing or 0)
