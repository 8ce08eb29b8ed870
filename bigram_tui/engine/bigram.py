"""What the lecture's three models share: the context is the last token and nothing else.

With `order=3` it is the last two, as in the exercise: the table then has V² rows.
"""

import math

import numpy as np

from bigram_tui.corpus.arrays import Floats, Ints, blocks
from bigram_tui.corpus.pairs import Pairs
from bigram_tui.corpus.words import Words
from bigram_tui.engine.loss import mean_nll
from bigram_tui.engine.model import TableModel
from bigram_tui.errors import InputError
from bigram_tui.settings import MAX_PARAMETERS, Training


class Bigram(TableModel):
    first = 0

    @classmethod
    def order_of(cls, asked: Training) -> int:
        order = (asked.order or 2) if "order" in cls.traits.options else 2
        if order not in (2, 3):
            raise InputError(f"{asked.model} has `order` 2 or 3: for {order}, use `model=ngram`")
        return order

    @classmethod
    def check(cls, words: Words, settings: Training) -> None:
        if cls.order_of(settings) == 3 and words.size**3 > MAX_PARAMETERS:
            raise InputError(
                f"a trigram of this list would have {words.size**3:,} cells; the limit is "
                f"{MAX_PARAMETERS:,}: use `model=ngram`"
            )
        super().check(words, settings)

    @classmethod
    def most_pairs(cls, asked: Training) -> float:
        return math.inf  # they need only N

    @property
    def order(self) -> int:
        return self.order_of(self.settings)

    @property
    def window(self) -> int:
        return self.order - 1

    @property
    def N(self) -> Pairs:
        return self.words.table(self.order)

    @property
    def contexts(self) -> int:
        return int(self.size ** (self.order - 1))

    def successors(self, contexts: Ints) -> Ints:
        """The oldest token drops out, and the new one comes in."""
        return np.asarray((contexts[:, None] * self.size + np.arange(self.size)) % self.contexts)

    def last_tokens(self, contexts: Ints) -> Ints:
        return contexts % self.size

    def score(self, words: Words) -> Floats:
        return self.log_probs(words.xs(self.order), words.tokens[1:])

    def nll(self, words: Words) -> float:
        pairs = words.table(self.order)
        return float(mean_nll(self.log_probs(pairs.first, pairs.second), pairs.counts))

    def log_probs(self, xs: Ints, ys: Ints) -> Floats:
        """log P[xs, ys]. A big P is made a block of rows at a time."""
        if self.contexts <= min(self.batch_limit(1), len(xs)):
            with np.errstate(divide="ignore"):  # an unseen pair costs infinity
                return np.asarray(np.log(self.rows(np.arange(self.contexts)))[xs, ys])
        probs = np.empty(len(xs))
        for tokens in blocks(np.flatnonzero(np.bincount(xs)), self.batch_limit(1)):
            inside = (tokens[0] <= xs) & (xs <= tokens[-1])
            row_of = np.zeros(self.contexts, int)
            row_of[tokens] = np.arange(len(tokens))
            probs[inside] = self.rows(tokens)[row_of[xs[inside]], ys[inside]]
        with np.errstate(divide="ignore"):
            return np.log(probs)
