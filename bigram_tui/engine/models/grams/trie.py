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
    counts: Floats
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


def grow(words: Words) -> Iterator[Level]:
    tokens, size, weights = words.tokens, words.size, words.pair_weights
    if weights is not None:
        weights = weights / weights.min()  # discounts assume that a gram counts at least once
    counts = np.bincount(tokens[1:], weights, size).astype(float)
    level = Level(size, 1, np.arange(size), counts, np.zeros(size, int))
    yield level
    places, grams = np.arange(len(tokens)), tokens.astype(int)  # each gram ends at a place
    extended = places[:-1]  # the boundary opens a word, so it is a context too
    while len(extended):
        places, suffixes = places[extended] + 1, grams[extended + 1]
        keys, grams = unique(grams[extended] * size + tokens[places])
        suffix = np.empty(len(keys), int)
        suffix[grams] = suffixes
        counts = np.bincount(grams, None if weights is None else weights[places - 1])
        level = Level(size, len(level.keys), keys, counts.astype(float), suffix)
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
