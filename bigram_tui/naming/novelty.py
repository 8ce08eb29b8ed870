"""Whether a name is its own, and not a known word with a letter changed."""

from collections import Counter, deque
from collections.abc import Iterator

import numpy as np

from bigram_tui.corpus.alphabet import joined
from bigram_tui.corpus.corpus import Corpus

OPENING, RECENT = 4, 200  # of this many latest names, at most two share their first four letters


def one_edit_from(word: str, letters: str) -> Iterator[str]:
    for i in range(len(word) + 1):
        head, tail = word[:i], word[i:]
        yield head + tail[1:]
        yield from [head + letter + rest for letter in letters for rest in (tail, tail[1:])]


class Novelty:
    """Where words are two or three characters long, nearly any is one edit from another. There a
    name need only be new."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._by_edits = bool(np.median(corpus.encoded.lengths) > 3)
        self._letters = "".join(sorted(set(corpus.alphabet.chars[1:].casefold())))
        some = corpus.words[:: len(corpus.words) // 200_000 + 1]
        self._text = joined(some).casefold()
        openings = Counter(word[:OPENING].casefold() for word in some)
        self._habits = {text for text, n in openings.items() if n > max(2, len(some) / 20)}
        self._given: set[str] = set()
        self._recent: deque[str] = deque(maxlen=RECENT)

    def is_no_copy(self, word: str) -> bool:
        """Nor the mere start or end of a word in the list."""
        word = word.casefold()
        if not self._by_edits:
            return True
        if self._corpus.knows_any(one_edit_from(word, self._letters)):
            return False
        return f"\n{word}" not in self._text and f"{word}\n" not in self._text

    def is_no_echo(self, word: str, vary_openings: bool = True) -> bool:
        """Of the names that it has passed so far."""
        word, opening = word.casefold(), word[:OPENING].casefold()
        if vary_openings and opening not in self._habits and self._recent.count(opening) >= 2:
            return False
        if self._by_edits and not self._given.isdisjoint(one_edit_from(word, self._letters)):
            return False
        if word in self._given:
            return False
        self._given.add(word)
        self._recent.append(opening)
        return True
