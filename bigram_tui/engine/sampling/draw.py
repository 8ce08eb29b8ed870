"""Drawing: start at the boundary, draw from the current row, stop at the boundary."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
import torch

from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.engine.model import Memory, pick


def draw_words(source: "RowSource", count: int, generator: torch.Generator) -> "Draws":
    """The lecture's loop, for `count` words side by side."""
    draws = Draws.blank(count, source.longest)
    going: Ints = np.arange(count)  # the words that have not ended
    memory = source.begin(count)
    for position in range(source.longest + 1):
        u = torch.rand(len(going), generator=generator, dtype=torch.float64).numpy()
        ix, log_weights = source.draw(memory, position, u)
        draws.record(position, going, u, ix, log_weights)
        more = np.flatnonzero(ix != 0)  # token 0 is the boundary
        going = going[more]
        if not len(going) or position == source.longest:
            break
        memory = source.advance(pick(memory, more), ix[more])
    return draws.cut(position + 1)


def running_sums(P: Floats) -> Floats:
    """Each token owns a stretch of the numbers from 0 to 1, as long as its probability."""
    ends = P.cumsum(axis=1)
    ends[ends[:, -1] == 0] = 1  # a row that allows nothing ends the word
    return np.asarray(ends / ends[:, -1:])  # the last end is exactly 1, so that no u lies past it


def landing(ends: Floats, rows: Ints, u: Floats) -> Ints:
    """The token in whose stretch each u lands: `(ends[rows] <= u).sum(1)`, by binary search."""
    V = ends.shape[1]
    cell = rows * V  # counted along the rows laid end to end
    candidates = V
    while candidates > 1:
        half = candidates // 2
        beyond = ends.take(cell + half - 1) <= u
        cell += beyond * half
        candidates -= half
    return np.asarray(cell - rows * V)


class RowSource(ABC):
    """Where a batch of prefixes gets its next rows: from a model, a cache, or under rules."""

    longest: int  # characters in a word
    most: int  # prefixes in one batch
    patience: int  # tokens to spend on a search that finds nothing

    @abstractmethod
    def begin(self, count: int) -> Memory:
        """Prefixes at the start of a word."""

    @abstractmethod
    def rows(self, memory: Memory, position: int) -> Floats:
        """Each next token's chance of being drawn, up to a factor: [B, V]."""

    @abstractmethod
    def advance(self, memory: Memory, tokens: Ints) -> Memory:
        """The prefixes one token later. None of the tokens is the boundary."""

    def draw(self, memory: Memory, position: int, u: Floats) -> tuple[Ints, Floats | None]:
        """A token for each u, and the log of the weight that would correct an inexact draw."""
        return landing(running_sums(self.rows(memory, position)), np.arange(len(u)), u), None


class Draws(NamedTuple):
    tokens: Ints  # [positions, words]: zeros after a word's end
    uniforms: Floats  # [positions, words]: the random number behind each token
    log_weights: Floats  # [words]: 0 for an exact draw, -inf for an empty or unfinished word

    @classmethod
    def blank(cls, count: int, longest: int) -> "Draws":
        shape = longest + 1, count
        return cls(np.zeros(shape, np.int32), np.empty(shape), np.zeros(count))

    def record(
        self, position: int, words: Ints, u: Floats, ix: Ints, log_weights: Floats | None
    ) -> None:
        self.tokens[position][words] = ix
        self.uniforms[position][words] = u
        if log_weights is not None:
            self.log_weights[words] += log_weights

    def cut(self, positions: int) -> "Draws":
        """Without the positions that no word reached."""
        tokens = self.tokens[:positions]
        empty, unfinished = tokens[0] == 0, tokens[-1] != 0
        self.log_weights[empty | unfinished] = -np.inf
        tokens[-1] = 0
        return Draws(tokens, self.uniforms[:positions], self.log_weights)

    def in_a_row(self) -> Ints:
        """The words' tokens, one word after another, each with the boundary that ends it."""
        by_word = np.ascontiguousarray(self.tokens.T)
        kept = np.ones(by_word.shape, bool)
        kept[:, 1:] = by_word[:, :-1] != 0
        return np.asarray(by_word[kept])
