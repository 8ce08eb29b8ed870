"""Characters ↔ tokens. Token 0 is the boundary, which no character of a word can be."""

import sys
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from bigram_tui.corpus.arrays import Ints
from bigram_tui.errors import InputError
from bigram_tui.settings import MAX_ALPHABET

BOUNDARY = "\n"  # how token 0 is spelled inside the program; it is shown as "."
UNKNOWN = -1
CHUNK = 1 << 16  # tokens handled at once, so that temporary arrays stay in the cache


def joined(words: Sequence[str]) -> str:
    """All words in one row, with a boundary before, between and after them."""
    return BOUNDARY + BOUNDARY.join(words) + BOUNDARY if words else BOUNDARY


def code_points(text: str) -> Iterator[tuple[int, Ints]]:
    """A chunk at a time, with where it starts."""
    for low in range(0, len(text), CHUNK):
        data = text[low : low + CHUNK].encode("utf-32-le", "surrogatepass")
        yield low, np.frombuffer(data, np.uint32)


class Alphabet:
    def __init__(self, text: str, extra: str = "") -> None:
        present = np.zeros(sys.maxunicode + 1, bool)
        for _, points in chain(code_points(text), code_points(extra)):
            present[points] = True
        present[ord(BOUNDARY)] = False
        self._points = np.append(ord(BOUNDARY), np.flatnonzero(present)).astype(np.uint32)
        self.size = len(self._points)  # V: the characters and the boundary
        if self.size - 1 > MAX_ALPHABET:
            raise InputError(
                f"the list has {self.size - 1:,} different characters; "
                f"the limit is {MAX_ALPHABET:,}"
            )
        self._tokens = np.full(int(self._points.max()) + 2, UNKNOWN, np.int32)
        self._tokens[self._points] = np.arange(self.size)
        self.chars = self.decode(np.arange(self.size))  # chars[token]
        self._deleting = str.maketrans("", "", self.chars[1:])

    def encode(self, text: str) -> Ints:
        tokens = np.empty(len(text), np.int32)
        for low, points in code_points(text):
            self._tokens.take(points, mode="clip", out=tokens[low : low + CHUNK])
        return tokens

    def decode(self, tokens: Ints) -> str:
        return self._points[tokens].tobytes().decode("utf-32-le", "surrogatepass")

    def lacks(self, text: str) -> str:
        """The characters of the text that have no token."""
        return "".join(dict.fromkeys(text.translate(self._deleting)))
