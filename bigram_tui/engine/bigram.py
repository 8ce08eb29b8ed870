"""What the lecture's three models share: the context is the last token and nothing else."""

import numpy as np

from bigram_tui.corpus.arrays import Floats, Ints, blocks
from bigram_tui.corpus.words import Words
from bigram_tui.engine.loss import mean_nll
from bigram_tui.engine.model import TableModel


class Bigram(TableModel):
    first = 0

    @property
    def contexts(self) -> int:
        return self.size

    def successors(self, contexts: Ints) -> Ints:
        return np.broadcast_to(np.arange(self.size), (len(contexts), self.size))

    def last_tokens(self, contexts: Ints) -> Ints:
        return contexts

    def score(self, words: Words) -> Floats:
        return self.log_probs(words.tokens[:-1], words.tokens[1:])

    def nll(self, words: Words) -> float:
        pairs = words.pairs
        return float(mean_nll(self.log_probs(pairs.first, pairs.second), pairs.counts))

    def log_probs(self, xs: Ints, ys: Ints) -> Floats:
        """log P[xs, ys], a block of rows at a time so that a big alphabet fits."""
        probs = np.empty(len(xs))
        for tokens in blocks(np.flatnonzero(np.bincount(xs)), self.batch_limit(1)):
            inside = (tokens[0] <= xs) & (xs <= tokens[-1])
            row_of = np.zeros(self.contexts, int)
            row_of[tokens] = np.arange(len(tokens))
            probs[inside] = self.rows(tokens)[row_of[xs[inside]], ys[inside]]
        with np.errstate(divide="ignore"):  # an unseen pair costs infinity
            return np.log(probs)
