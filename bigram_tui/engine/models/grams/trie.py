"""The n-grams of a list as a trie, a level for each length of context."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from bigram_tui.corpus.arrays import Floats, Ints, unique
from bigram_tui.corpus.words import Words


@dataclass(eq=False)
class Level:
    """Grams of one length. A gram's context is a gram of the level below."""

    size: int
    contexts: int
    keys: Ints  # [grams], sorted: context * V + token
    counts: Floats  # [grams]: the sum of its words' weights
    units: Floats  # [grams]: the weight of a typical one of its sightings
    suffix: Ints  # [grams]: the gram without its first token, in the level below

    @cached_property
    def context(self) -> Ints:
        return self.keys // self.size


class Trie:
    def __init__(self, words: Words) -> None:
        self.words = words
        self.levels: list[Level] = []
        self._growing = grow(words)

    def up_to(self, order: int) -> list[Level]:
        """The first `order` levels, or fewer where the words are too short for more."""
        self.levels += islice(self._growing, max(0, order - len(self.levels)))
        return self.levels[:order]


def weigh(grams: Ints, weights: Floats | None, size: int = 0) -> tuple[Floats, Floats]:
    """Each gram's total weight, and its unit: Kish's, so that their ratio is how many sightings
    the gram effectively has. That keeps at any scale, and a feather-light word adds nothing."""
    counts = np.bincount(grams, weights, size).astype(float)
    if weights is None:
        return counts, np.ones(len(counts))
    squares = np.bincount(grams, weights**2, size)
    return counts, np.divide(squares, counts, out=np.ones(len(counts)), where=counts > 0)


def grow(words: Words) -> Iterator[Level]:
    tokens, size, weights = words.tokens, words.size, words.pair_weights
    if weights is not None:  # their squares must not round to zero
        weights = np.maximum(weights, 1e-100)

    def weighed(grams: Ints, weights: Floats | None, size: int = 0) -> tuple[Floats, Floats]:
        counts, units = weigh(grams, weights, size)
        return counts, np.minimum(units, max(words.unit, 1e-100))

    counts, units = weighed(tokens[1:], weights, size)
    level = Level(size, 1, np.arange(size), counts, units, np.zeros(size, int))
    yield level
    places, grams = np.arange(len(tokens)), tokens.astype(int)  # each gram ends at a place
    extended = places[:-1]  # the boundary opens a word, so it is a context too
    while len(extended):
        places, suffixes = places[extended] + 1, grams[extended + 1]
        keys, grams = unique(grams[extended] * size + tokens[places])
        suffix = np.empty(len(keys), int)
        suffix[grams] = suffixes
        counts, units = weighed(grams, None if weights is None else weights[places - 1])
        level = Level(size, len(level.keys), keys, counts, units, suffix)
        yield level
        extended = np.flatnonzero(tokens[places])


def match(levels: list[Level], words: Words) -> Iterator[tuple[Ints, Ints, Ints]]:
    """For each level: the pairs whose context it has, those contexts, and their grams or -1."""
    before, after = words.tokens[:-1], words.tokens[1:]
    pairs = np.arange(len(after))
    yield pairs, np.zeros(len(pairs), int), after
    contexts: Ints = before.astype(int)
    for level in levels[1:]:
        keys = contexts * level.size + after[pairs]
        grams = np.minimum(np.searchsorted(level.keys, keys), len(level.keys) - 1)
        grams[level.keys[grams] != keys] = -1
        yield pairs, contexts, grams
        extended = (grams >= 0) & (after[pairs] != 0)
        pairs, contexts = pairs[extended] + 1, grams[extended]
