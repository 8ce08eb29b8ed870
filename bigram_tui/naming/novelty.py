"""Whether a name is its own, and not a known word with a letter changed."""

from bisect import bisect_left
from collections import Counter, deque

import numpy as np

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.word_set import WordSet

GAP = "\n"  # which no word holds
MOST_INDEXED = 500_000  # pairs of the list
OPENING, RECENT = 4, 200  # of this many latest names, only two more than is usual open alike


def gaps(word: str) -> list[str]:
    """The word with a gap at each place where a letter could be changed or put in: _cat, _at, c_at…
    Two words are within one edit just if they have one of these in common."""
    return [f"{word[:i]}{GAP}{word[i + skip :]}" for i in range(len(word) + 1) for skip in (0, 1)]


def one_edit_from(word: str, letters: str) -> list[str]:
    fillings = ("", *letters)
    return [gapped.replace(GAP, letter) for gapped in gaps(word) for letter in fillings]


def starts_any(text: str, ordered: list[str]) -> bool:
    place = bisect_left(ordered, text)
    return place < len(ordered) and ordered[place].startswith(text)


class Originals:
    """The list's words, in either case. Where they are two or three characters long, nearly any is
    one edit from another. There a name need only be new."""

    def __init__(self, corpus: Corpus) -> None:
        self.by_edits = bool(np.median(corpus.encoded.lengths) > 3)
        self._known = corpus.known
        self._letters = "".join(sorted(set(corpus.alphabet.chars[1:].casefold())))
        some = [word.casefold() for word in corpus.words[:: len(corpus.words) // 50_000 + 1]]
        self._forwards, self._backwards = sorted(some), sorted(word[::-1] for word in some)
        openings = Counter(word[:OPENING] for word in some)
        usual = max(2, len(some) / 20)
        self.usual_openings = {text: n / len(some) for text, n in openings.items() if n > usual}
        self._gaps: WordSet | None = None
        if self.by_edits and corpus.pair_count <= MOST_INDEXED:
            self._gaps = WordSet(gap for word in corpus.words for gap in gaps(word.casefold()))

    def start_or_end_with(self, word: str) -> bool:
        return starts_any(word, self._forwards) or starts_any(word[::-1], self._backwards)

    def are_one_edit_from(self, word: str) -> bool:
        """A long list's gaps would fill the memory, so there each edit has to be tried."""
        if self._gaps is None:
            return bool(self._known.has(one_edit_from(word, self._letters)).any())
        return bool(self._gaps.has(gaps(word)).any())


class Novelty:
    """For one search: it remembers the names that it has taken."""

    def __init__(self, originals: Originals, vary_openings: bool) -> None:
        self._originals, self._by_edits = originals, originals.by_edits
        self._vary_openings = vary_openings
        self._taken: set[str] = set()  # the gaps of those names
        self._recent: deque[str] = deque(maxlen=RECENT)

    def is_no_copy(self, word: str) -> bool:
        """Nor the mere start or end of a word in the list."""
        word, originals = word.casefold(), self._originals
        if not self._by_edits:
            return True
        return not (originals.start_or_end_with(word) or originals.are_one_edit_from(word))

    def is_no_echo(self, word: str) -> bool:
        """Of the names taken so far."""
        opening = word[:OPENING].casefold()
        usual = self._originals.usual_openings.get(opening, 0) * len(self._recent)
        if self._vary_openings and self._recent.count(opening) >= 2 + usual:
            return False
        return self._taken.isdisjoint(self._gaps(word))

    def take(self, word: str) -> bool:
        """Unless it is an echo."""
        if not self.is_no_echo(word):
            return False
        self._taken.update(self._gaps(word))
        self._recent.append(word[:OPENING].casefold())
        return True

    def _gaps(self, word: str) -> list[str]:
        return gaps(word.casefold()) if self._by_edits else [word.casefold()]
