"""Whether a name is its own, and not a known word with a letter changed."""

from bisect import bisect_left
from collections import Counter, deque

import numpy as np

from bigram_tui.corpus.corpus import Corpus

OPENING, RECENT = 4, 200  # of this many latest names, at most two share their first four letters


def gaps(word: str) -> list[tuple[str, str]]:
    """What lies before and after each place where a letter could be changed or put in. Two words
    are within one edit just if they have a gap in common."""
    return [(word[:i], word[i + skip :]) for i in range(len(word) + 1) for skip in (0, 1)]


def one_edit_from(word: str, letters: str) -> list[str]:
    fillings = ("", *letters)
    return [f"{head}{letter}{tail}" for head, tail in gaps(word) for letter in fillings]


def starts_any(text: str, ordered: list[str]) -> bool:
    place = bisect_left(ordered, text)
    return place < len(ordered) and ordered[place].startswith(text)


class Originals:
    """The list's words, in either case. Where they are two or three characters long, nearly any is
    one edit from another. There a name need only be new."""

    def __init__(self, corpus: Corpus) -> None:
        self.by_edits = bool(np.median(corpus.encoded.lengths) > 3)
        self.letters = "".join(sorted(set(corpus.alphabet.chars[1:].casefold())))
        some = [word.casefold() for word in corpus.words[:: len(corpus.words) // 50_000 + 1]]
        self._forwards, self._backwards = sorted(some), sorted(word[::-1] for word in some)
        openings = Counter(word[:OPENING] for word in some)
        self.usual_openings = {text for text, n in openings.items() if n > max(2, len(some) / 20)}

    def start_or_end_with(self, word: str) -> bool:
        return starts_any(word, self._forwards) or starts_any(word[::-1], self._backwards)


class Novelty:
    """For one search: it remembers the names that it has passed."""

    def __init__(self, corpus: Corpus, originals: Originals) -> None:
        self._corpus, self._originals = corpus, originals
        self._by_edits, self._letters = originals.by_edits, originals.letters
        self._taken: set[tuple[str, str]] = set()  # the gaps of those names
        self._recent: deque[str] = deque(maxlen=RECENT)

    def is_no_copy(self, word: str) -> bool:
        """Nor the mere start or end of a word in the list."""
        word = word.casefold()
        if not self._by_edits:
            return True
        if self._originals.start_or_end_with(word):
            return False
        return not self._corpus.knows_any(one_edit_from(word, self._letters))

    def is_no_echo(self, word: str, vary_openings: bool = True) -> bool:
        """Of the names that it has passed so far."""
        word, opening = word.casefold(), word[:OPENING].casefold()
        usual = opening in self._originals.usual_openings
        if vary_openings and not usual and self._recent.count(opening) >= 2:
            return False
        own = gaps(word) if self._by_edits else [(word, "")]
        if not self._taken.isdisjoint(own):
            return False
        self._taken.update(own)
        self._recent.append(opening)
        return True
