"""Which of the draws sound most like the list."""

import numpy as np

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.filters import Sieve
from bigram_tui.engine.scoring import Scores

MOST_READ = 5_000  # words of the list
ENOUGH = 1_000  # draws to rank the rest by


def triples(word: str) -> list[str]:
    marked = f"\n{word.casefold()}\n"
    return [marked[i : i + 3] for i in range(len(marked) - 2)]


class Likeness:
    def __init__(self, corpus: Corpus) -> None:
        words = corpus.words[:: len(corpus.words) // MOST_READ + 1]
        self._heard = {triple for word in words for triple in triples(word)}

    def costs(self, run: Run, words: list[str]) -> list[float]:
        """Junk is unlikely to the model, throughout or for two letters in a row. But a model that
        knows spelling also likes words of other kinds: those have triples that the list lacks."""
        scores, costs = Scores(run, words), []
        for index, word in enumerate(words):
            nll, own = -scores.of(index), triples(word)
            worst_two = (nll[1:] + nll[:-1]).max()
            foreign = sum(triple not in self._heard for triple in own) / len(own)
            costs.append(nll.mean() + worst_two / 8 + 3 * foreign)
        return costs

    def best(self, run: Run, share: float) -> Sieve:
        """It passes this share of the words that reach it."""
        so_far: list[float] = []

        def sieve(words: list[str]) -> list[str]:
            if not words:
                return []
            costs = self.costs(run, words)
            if len(so_far) < ENOUGH:
                so_far.extend(costs)
            limit = np.quantile(so_far, share, method="higher")
            return [word for word, cost in zip(words, costs, strict=True) if cost <= limit]

        return sieve
