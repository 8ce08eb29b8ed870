"""Words as tokens: what models train on and score."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from bigram_tui.corpus.arrays import Floats, Ints, blocks, spans
from bigram_tui.corpus.pairs import Pairs

PIECE = 2_000_000  # pairs


@dataclass(frozen=True, eq=False)
class Words:
    tokens: Ints  # [pairs + 1]: 0 e m m a 0 a v a 0, so pair i is tokens[i], tokens[i + 1]
    size: int  # V
    weights: Floats | None = None  # [words]: how many times each counts
    unit: float = 1.0  # to an n-gram, a word that weighs more than this has been seen repeatedly
    chars: str = ""  # each token's character, for a model that knows letters

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def starts(self) -> Ints:
        """[words]: the index of each word's first pair."""
        return np.flatnonzero(self.tokens == 0)[:-1]

    @cached_property
    def lengths(self) -> Ints:
        """[words]: characters in each word. It has one pair more."""
        return np.diff(self.starts, append=len(self.tokens) - 1) - 1

    @property
    def pair_weights(self) -> Floats | None:
        return None if self.weights is None else np.repeat(self.weights, self.lengths + 1)

    @cached_property
    def pairs(self) -> Pairs:
        return self._count(2)

    @cached_property
    def triples(self) -> Pairs:
        return self._count(3)

    def _count(self, order: int) -> Pairs:
        """A piece at a time, since counting takes several times the memory of the tokens."""
        height = self.size ** (order - 1)
        return Pairs.sum(
            Pairs.of(piece.xs(order), piece.tokens[1:], self.size, piece.pair_weights, height)
            for piece in self._pieces()
        )

    def _pieces(self) -> Iterator["Words"]:
        if len(self.tokens) <= PIECE:
            yield self
            return
        firsts = np.searchsorted(self.starts, np.arange(0, self.starts[-1] + 1, PIECE)).tolist()
        for low, high in pairwise([*firsts, len(self)]):
            tokens = self.tokens[
                self.starts[low] : self.starts[high] + 1 if high < len(self) else None
            ]
            weights = None if self.weights is None else self.weights[low:high]
            yield replace(self, tokens=tokens, weights=weights)

    def table(self, order: int) -> Pairs:
        """The bigram's N, or the trigram's."""
        return self.triples if order == 3 else self.pairs

    def xs(self, order: int) -> Ints:
        """Each pair's row of N. A trigram's is V * first + second, and a word opens with two
        boundaries."""
        second = self.tokens[:-1]
        if order == 2:
            return second
        first = np.roll(second, 1)
        return np.where(second == 0, 0, self.size * first + second)

    def take(self, index: Ints) -> "Words":
        places = (spans(self.starts[i], self.lengths[i] + 1) for i in blocks(index, 100_000))
        tokens = np.concatenate([*map(self.tokens.take, places), self.tokens[:1]])  # 0 closes it
        weights = None if self.weights is None else self.weights[index]
        return replace(self, tokens=tokens, weights=weights)

    def __add__(self, other: "Words") -> "Words":
        tokens = np.append(self.tokens, other.tokens[1:])
        if self.weights is None or other.weights is None:
            return replace(self, tokens=tokens, weights=None)
        return replace(self, tokens=tokens, weights=np.append(self.weights, other.weights))

    def thinned(self, most: int) -> "Words":
        """At most this many of the words, evenly spread."""
        stride = math.ceil(len(self) / most)
        return self if stride <= 1 else self.take(np.arange(0, len(self), stride))
