"""Phrases of ordinary words, such as The Rusty Anchor, are put together a word at a time."""

from collections import Counter, defaultdict
from itertools import accumulate
from random import Random

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.naming.english import is_ordinary, kinds, words_by_kind

LINKS = {"a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "the", "to", "with", "&"}
MOST_READ = 5_000  # phrases of the list
BLANK = ""


class Phrasebook:
    """The list's frames, such as "The _ _", and the words that it has in each blank."""

    def __init__(self, corpus: Corpus) -> None:
        stride, weights = len(corpus.words) // MOST_READ + 1, corpus.encoded.weights
        phrases = [text.split() for text in corpus.words[::stride]]
        self._weights = None if weights is None else list(accumulate(weights[::stride].tolist()))
        self._lacks = corpus.alphabet.lacks
        uses = Counter(word for phrase in phrases for word in phrase)
        fixed = {w for w, n in uses.items() if w.lower() in LINKS or n > max(2, len(phrases) / 8)}
        self._frames = [tuple(w if w in fixed else BLANK for w in phrase) for phrase in phrases]
        self._fillers: defaultdict[tuple[tuple[str, ...], int], list[str]] = defaultdict(list)
        for frame, phrase in zip(self._frames, phrases, strict=True):
            for place, word in enumerate(phrase):
                self._fillers[frame, place].append(word)
        free = [word for phrase in phrases for word in phrase if word not in fixed]
        several = sum(frame.count(BLANK) > 1 for frame in self._frames)
        ordinary = sum(map(is_ordinary, free))
        self.suits = several > 0.6 * len(phrases) and ordinary > 0.7 * len(free)

    def draw(self, random: Random, temperature: float) -> str:
        """The warmer, the more often one of its words gives way to another of the same kind."""
        frame = random.choices(self._frames, cum_weights=self._weights)[0]
        words = [random.choice(self._fillers[frame, place]) for place in range(len(frame))]
        blanks = [p for p, word in enumerate(words) if not frame[p] and kinds().get(word.lower())]
        if kinds().get(words[-1].lower()) == "adjective":  # there it is a noun, as Giant is
            blanks = [place for place in blanks if place < len(words) - 1]
        if blanks and random.random() < temperature / (temperature + 0.4):
            place = random.choice(blanks)
            words[place] = self._in_place_of(words[place], random)
        return " ".join(words)

    def _in_place_of(self, word: str, random: Random) -> str:
        other = random.choice(words_by_kind()[kinds()[word.lower()]])
        other = other.upper() if word.isupper() else other.title() if word.istitle() else other
        return word if self._lacks(other) else other
