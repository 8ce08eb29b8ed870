"""Which of the draws sound most like the list."""

import re
from collections import deque
from collections.abc import Callable

import numpy as np

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.filters import Sieve
from bigram_tui.engine.scoring import Scores
from bigram_tui.naming.english import are_fictional, given_names, is_name, openings
from bigram_tui.naming.form import sounds

RIVALS = 300  # the latest draws, among which a word is ranked


def triples(word: str) -> list[str]:
    marked = f"\n{word.casefold()}\n"
    return [marked[i : i + 3] for i in range(len(marked) - 2)]


def is_curt(word: str) -> bool:
    """Of one syllable."""
    return not re.search("VC+V", sounds(word.lower().removesuffix("e")))


def is_full_name(word: str) -> bool:
    return " " in word and word.split(" ")[0].lower() in given_names()


def oddness_as_a_full_name(word: str) -> float:
    """The pairing is what is new, so it is best of a real first name and a real surname."""
    surname = word.split(" ")[-1].lower()
    cost = 0.0 if is_full_name(word) else 2.0
    if surname in given_names() or not is_name(surname):
        cost += 0.7
    return cost


class Likeness:
    def __init__(self, corpus: Corpus) -> None:
        words = corpus.words
        self._heard = {triple for word in words for triple in triples(word)}
        self._openings = {word[:4].lower() for word in words}
        self._full_names = sum(map(is_full_name, words)) > len(words) / 2
        self._fictional = are_fictional(words)
        self._whole = {word.casefold() for word in words if len(word) > 3}
        self._curt = sum(map(is_curt, words)) > len(words) / 3

    def strangeness(self, words: list[str]) -> list[float]:
        return list(map(self._strangeness, words))

    def _strangeness(self, word: str) -> float:
        """A model that knows spelling also likes words of other kinds. Those hold triples of
        letters that the list lacks, above all at the end; or, among dragons, open like English."""
        lacking, opening = [triple not in self._heard for triple in triples(word)], word[:4].lower()
        cost = 3 * sum(lacking) / len(lacking) + 0.7 * lacking[-1]
        if self._full_names:
            cost += oddness_as_a_full_name(word)
        elif self._fictional and opening in openings() and opening not in self._openings:
            cost += 0.6
        if self._is_patched_together(word.casefold()):
            cost += 1
        if is_curt(word) and not self._curt:
            cost += 1
        return cost

    def _is_patched_together(self, word: str) -> bool:
        """Those score well by triples: dragogon goes in a circle; dracobin is draco and more."""
        pieces = (piece for cut in range(len(word)) for piece in (word[:cut], word[cut:]))
        return bool(re.search(r"(..)\1", word)) or not self._whole.isdisjoint(pieces)


def unlikelihood(run: Run, words: list[str]) -> list[float]:
    """Junk is what the model itself finds unlikely, throughout or for two letters in a row."""
    scores = Scores(run, words)
    nlls = (-scores.of(index) for index in range(len(words)))
    return [nll.mean() + (nll[1:] + nll[:-1]).max() / 8 for nll in nlls]


def cheapest(costs_of: Callable[[list[str]], list[float]], share: float) -> Sieve:
    """It passes this share of the words that reach it."""
    rivals: deque[float] = deque(maxlen=RIVALS)

    def sieve(words: list[str]) -> list[str]:
        if not words:
            return []
        costs = costs_of(words)
        rivals.extend(costs)
        limit = np.quantile(rivals, share, method="higher")
        return [word for word, cost in zip(words, costs, strict=True) if cost <= limit]

    return sieve
