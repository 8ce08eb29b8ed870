"""Drawing: start at the boundary, draw from the current row, stop at the boundary."""

from abc import ABC, abstractmethod

import numpy as np
import torch

from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.engine.model import Memory, pick


def draw_words(source: "RowSource", count: int, generator: torch.Generator) -> "Draws":
    """The lecture's `while ix != 0: ix = multinomial(P[ix])`, for `count` words side by side.

    In place of multinomial, `source.draw` finds where a random u lands in the row's running sums.
    """
    draws = Draws(count)
    going: Ints = np.arange(count)  # the words that have not ended
    memory = source.begin(count)
    for position in range(source.longest + 1):
        u = torch.rand(len(going), generator=generator, dtype=torch.float64).numpy()
        ix, log_weights = source.draw(memory, position, u)
        draws.record(going, u, ix, log_weights)
        more = np.flatnonzero(ix != 0)  # token 0 is the boundary
        going, ix = going[more], ix[more]
        if not len(going) or position == source.longest:
            break
        memory = source.advance(pick(memory, more), ix)
    draws.log_weights[going] = -np.inf  # these are too long
    return draws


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
        beyond = ends.ravel()[half - 1 :].take(cell) <= u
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

    def keep(self, draws: "Draws", generator: torch.Generator) -> Ints:
        """Which of the draws count as words of the model."""
        return np.flatnonzero(np.isfinite(draws.log_weights))


class Draws:
    """The record of a batch of words."""

    def __init__(self, count: int) -> None:
        self.lengths = np.zeros(count, int)
        self.log_weights = np.zeros(count)  # 0 for an exact draw, -inf for one that is no word
        self._positions: list[tuple[Ints, Floats, Ints]] = []

    def record(self, words: Ints, u: Floats, ix: Ints, log_weights: Floats | None) -> None:
        """The next position of these words."""
        self.lengths[words] = len(self._positions)
        self._positions.append((words, u, ix))
        if log_weights is not None:
            self.log_weights[words] += log_weights
        if len(self._positions) == 1:
            self.log_weights[ix == 0] = -np.inf  # these are empty

    def in_a_row(self) -> Ints:
        """The words' tokens, one word after another, each with the boundary that ends it."""
        ends = np.cumsum(self.lengths + 1) - 1
        starts, row = ends - self.lengths, np.empty(ends[-1] + 1, np.int32)
        for position, (words, _, ix) in enumerate(self._positions):
            row[starts[words] + position] = ix
        row[ends] = 0
        return row

    def uniforms(self, word: int) -> list[float]:
        """The random number behind each token of one word."""
        return [float(u[words == word][0]) for words, u, _ in self._positions if word in words]
