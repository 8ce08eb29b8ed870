"""Held-out words, chosen by distinct word so that a repeat is never on both sides."""

import numpy as np

from bigram_tui.corpus.arrays import Ints
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.errors import InputError

MOST_BY_DEFAULT = 1_000


def check_holdout(count: float, distinct: int) -> None:
    if count >= distinct:
        raise InputError(f"`holdout` leaves none of the {distinct:,} distinct words to train on")


def hold_out(corpus: Corpus, holdout: float | None, among: Ints | None = None) -> Ints:
    """Indices of the words to hold out, from `among` or the whole list.

    The choice ignores the training seed, so that runs on one list can be compared.
    """
    if holdout == 0:
        return np.zeros(0, int)
    index = np.arange(len(corpus.words)) if among is None else among
    words = corpus.words if among is None else [corpus.words[i] for i in among.tolist()]
    firsts: dict[str, int] = {}
    # For each word, the index at which it first came.
    first = np.fromiter(map(firsts.setdefault, words, range(len(words))), int, len(words))
    distinct = np.flatnonzero(first == np.arange(len(words)))
    if holdout is None:
        count = min(MOST_BY_DEFAULT, max(1, len(distinct) // 10), len(distinct) - 1)
    else:
        count = int(holdout) if holdout >= 1 else max(1, round(holdout * len(distinct)))
    check_holdout(count, len(distinct))
    shuffled = np.random.RandomState(0).permutation(distinct)
    if corpus.encoded.weights is not None:  # a model should not miss a word that weighs much
        weights = np.bincount(first, corpus.encoded.weights[index])
        heavy = weights[shuffled] > max(0.02 * weights.sum(), 3 * np.median(weights[distinct]))
        shuffled = shuffled[np.argsort(heavy, kind="stable")]
    chosen = shuffled[:count]
    return index[np.isin(first, chosen)]
