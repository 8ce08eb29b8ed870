"""A set of words, kept as their hashes: millions of strings would take ten times the memory."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from bigram_tui.corpus.arrays import Flags, Ints


def hashes(words: Iterable[str]) -> Ints:
    """They have 64 bits, so two words are as good as never taken for one."""
    return np.fromiter(map(hash, words), np.int64)


class WordSet:
    def __init__(self, words: Iterable[str]) -> None:
        self._hashes = np.sort(hashes(words))

    def __len__(self) -> int:
        return 1 + int(np.count_nonzero(np.diff(self._hashes)))

    def has(self, words: Iterable[str]) -> Flags:
        wanted = hashes(words)
        return np.asarray(
            self._hashes.take(self._hashes.searchsorted(wanted), mode="clip") == wanted
        )

    def new_among(self, words: list[str]) -> list[str]:
        """Those whose case-folding it lacks."""
        return list(compress(words, (~self.has(map(str.casefold, words))).tolist()))
