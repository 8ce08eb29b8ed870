"""Counting: the lecture's matrix N."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bigram_tui.corpus.arrays import DENSE_CELLS, Floats, Ints, spans, unique


def count(xs: Ints, ys: Ints, V: int, weights: Floats | None = None) -> Floats:
    """N[i, j]: how often token j follows token i. It is `N[x, y] += 1` for every pair at once."""
    cells = xs * V + ys  # where each pair falls, with the rows of N laid end to end
    N = np.bincount(cells, weights, minlength=V * V).reshape(V, V)
    return N.astype(float)


@dataclass(frozen=True, eq=False)
class Pairs:
    """The cells of N that are not zero, so that a big alphabet costs only the pairs that it has."""

    size: int  # V
    height: int  # the rows of N: V, or V² for a trigram
    first: Ints  # [seen pairs], sorted by (first, second)
    second: Ints
    counts: Floats

    @classmethod
    def of(cls, xs: Ints, ys: Ints, V: int, weights: Floats | None, height: int) -> "Pairs":
        if len(xs) and (height > V or V * V > DENSE_CELLS):
            cells, which = unique(xs * V + ys)
            counts = np.bincount(which, weights).astype(float)
            return cls(V, height, cells // V, cells % V, counts)
        N = count(xs, ys, V, weights)
        first, second = N.nonzero()
        return cls(V, V, first, second, N[first, second])

    @classmethod
    def sum(cls, parts: Iterable["Pairs"]) -> "Pairs":
        whole, *others = parts
        if not others:
            return whole
        xs, ys, counts = (
            np.concatenate(column)
            for column in zip(
                *((p.first, p.second, p.counts) for p in (whole, *others)), strict=True
            )
        )
        return cls.of(xs, ys, whole.size, counts, whole.height)

    @cached_property
    def total(self) -> float:
        return float(self.counts.sum())

    @cached_property
    def row_totals(self) -> Floats:
        return np.bincount(self.first, self.counts, self.height).astype(float)

    @cached_property
    def _row_starts(self) -> Ints:
        return np.searchsorted(self.first, np.arange(self.height + 1))

    def rows(self, tokens: Ints) -> Floats:
        """N[tokens], dense: [len(tokens), V]."""
        starts = self._row_starts[tokens]
        lengths = self._row_starts[tokens + 1] - starts
        seen = spans(starts, lengths)
        rows = np.zeros((len(tokens), self.size))
        rows[np.repeat(np.arange(len(tokens)), lengths), self.second[seen]] = self.counts[seen]
        return rows

    def row(self, token: int) -> Floats:
        return np.asarray(self.rows(np.array([token]))[0])

    def dense(self) -> Floats:
        return self.rows(np.arange(self.height))
