"""One order's probabilities, laid flat so that any context's row is quick to find."""

import numpy as np

from bigram_tui.corpus.arrays import Floats, Ints, spans
from bigram_tui.corpus.words import Words
from bigram_tui.engine.models.grams import kneser_ney
from bigram_tui.engine.models.grams.trie import Trie


class Estimate:
    """Grams of all lengths share one numbering. Context 0 is empty; gram g is context g + 1."""

    def __init__(self, trie: Trie, discounts: Floats) -> None:
        V = trie.words.size
        self.levels = levels = trie.up_to(len(discounts))
        self.discounts = discounts[: len(levels)]
        self.tallies = kneser_ney.tally(levels)
        discounted = list(zip(self.tallies, self.discounts, strict=True))
        offsets = np.cumsum([0, *(level.contexts for level in levels)])  # of each level's contexts
        placed = list(zip(levels, offsets, strict=False))
        self.contexts = max(int(offsets[-1]), V + 1)

        # [grams]: the last token of each, and the probability that it keeps for itself
        self.token = np.concatenate([level.keys % V for level in levels])
        self.mass = np.concatenate([tally.mass(cut) for tally, cut in discounted])

        # [contexts]: the context one token shorter, and the probability that each hands to it
        self.shorter = np.concatenate([[0], *(level.suffix + offset for level, offset in placed)])
        self.backoff = np.ones(self.contexts)
        self.backoff[: offsets[-1]] = np.concatenate([t.backoff(cut) for t, cut in discounted])

        # [contexts]: how many grams each has, and the number of its first
        owner = np.concatenate([level.context + offset for level, offset in placed])
        self.fan = np.bincount(owner, minlength=self.contexts)
        self.start = np.cumsum(self.fan) - self.fan

        self.unigram = self.mass[:V] + self.backoff[0] / V
        self.backoff[0], self.fan[0] = 1, 0  # the empty context's row is `unigram` already

    def grams(self, contexts: Ints) -> tuple[Ints, Ints]:
        """Every gram of these contexts: its context's place in the batch, and its number."""
        fan = self.fan[contexts]
        return np.repeat(np.arange(len(contexts)), fan), spans(self.start[contexts], fan)

    def score(self, words: Words) -> Floats:
        return kneser_ney.log_probs(self.levels, self.tallies, self.discounts, words)
