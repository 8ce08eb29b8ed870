"""A word list and what is known about it before any model."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from bigram_tui.corpus.alphabet import Alphabet, joined
from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.corpus.word_set import WordSet
from bigram_tui.corpus.words import Words
from bigram_tui.errors import Column, InputError
from bigram_tui.settings import MAX_WORD_LENGTH, Reading
from bigram_tui.text import symbol


class Origin(NamedTuple):
    """Where a list came from, and how it was read."""

    reading: Reading = Reading()
    checksums: tuple[int, ...] = ()  # of its files, to know them again
    paths: tuple[Path, ...] = ()  # which no output may replace
    sources: tuple[str, ...] = ()  # what would fetch them again
    columns: tuple[Column, ...] = ()  # if it came from a table


def unit_of(weights: Floats, shared_out: bool) -> float:
    """The weight of a word seen once: a light word's, but not that of a stray few that are lighter.

    Shares say how much each source counts, and not that its words are repeated.
    """
    if shared_out:
        return float(weights.max())
    place = min((len(weights) - 1) // 2, max(2, len(weights) // 10))
    return float(np.partition(weights, place)[place])


class Corpus:
    def __init__(
        self,
        words: Sequence[str],
        source: str = "",
        weights: Floats | None = None,
        notes: Sequence[str] = (),
        origin: Origin | None = None,
        extra: str = "",
    ) -> None:
        """`words` are not empty and hold no line break; `weights` are above zero."""
        self.words = words
        self.source = source
        self.notes = tuple(notes)  # how the file was read, in a few short phrases
        self.origin = origin or Origin()
        self._narrow: Corpus | None = None
        text = joined(words)
        self.alphabet = Alphabet(text, extra)
        unit = 1.0 if weights is None else unit_of(weights, bool(self.origin.reading.shares))
        self.encoded = Words(
            self.alphabet.encode(text), self.alphabet.size, weights, unit, self.alphabet.chars
        )
        self.shortest = words[int(self.encoded.lengths.argmin())]
        self.longest = words[int(self.encoded.lengths.argmax())]
        if len(self.longest) > MAX_WORD_LENGTH:
            raise InputError(
                f"{source} has a line of {len(self.longest):,} characters; the limit is "
                f"{MAX_WORD_LENGTH}: give one word or phrase per line"
            )
        self.pairs = self.encoded.pairs

    def widened(self, extra: str) -> "Corpus":
        """The same list, in an alphabet with these characters too."""
        wide = Corpus(self.words, self.source, self.encoded.weights, self.notes, self.origin, extra)
        wide._narrow = self
        return wide

    @property
    def as_read(self) -> "Corpus":
        return self._narrow or self

    def prepare(self, word: str) -> str:
        """A typed word, as the list's own words were prepared."""
        word = word.strip()
        return normalize("NFC", word.lower() if self.origin.reading.lower else word)

    def encode(self, words: Sequence[str]) -> Words:
        return Words(self.alphabet.encode(joined(words)), self.alphabet.size)

    @cached_property
    def symbols(self) -> list[str]:
        """Each token as it is shown."""
        return list(map(symbol, self.alphabet.chars))

    def pair(self, first: int, second: int) -> str:
        return self.symbols[first] + self.symbols[second]

    @property
    def pair_count(self) -> int:
        """Each word's pairs, counted once whatever its weight."""
        return len(self.encoded.tokens) - 1

    @cached_property
    def distinct(self) -> int:
        return len(WordSet(self.words))

    @cached_property
    def known(self) -> WordSet:
        """The words, case-folded: a word is new if its own folding is not among them."""
        return WordSet(map(str.casefold, self.words))

    def is_new(self, word: str) -> bool:
        return bool(self.new_among([word]))

    def new_among(self, words: list[str]) -> list[str]:
        return self.known.new_among(words)

    @cached_property
    def by_frequency(self) -> Ints:
        """Tokens: the boundary, then the commonest first."""
        return np.append(0, np.argsort(-self.pairs.row_totals[1:], kind="stable") + 1)

    @cached_property
    def usual_lengths(self) -> tuple[int, int]:
        """The lengths left when the shortest and longest twentieth, by weight, are set aside."""
        words = self.encoded
        shares = np.cumsum(np.bincount(words.lengths, words.weights))
        low, high = np.searchsorted(shares / shares[-1], [0.05, 0.95])
        return int(low), int(high)

    def top_pairs(self, most: int) -> list[tuple[int, int, float]]:
        pairs = self.pairs
        top = np.argsort(-pairs.counts, kind="stable")[:most]
        return [(int(pairs.first[i]), int(pairs.second[i]), float(pairs.counts[i])) for i in top]

    def unseen_pairs(self, most: int) -> list[tuple[int, int]]:
        """Pairs that no word has, those of common first characters first."""
        found: list[tuple[int, int]] = []
        for first in self.by_frequency.tolist():
            unseen = np.flatnonzero(self.pairs.row(first) == 0)[: most + 1]
            found += [(first, second) for second in unseen.tolist() if first or second]
            if len(found) >= most:
                break
        return found[:most]

    @property
    def unseen(self) -> int:
        """How many cells of N are zero, leaving out the empty word's."""
        return self.alphabet.size**2 - len(self.pairs.counts) - 1
