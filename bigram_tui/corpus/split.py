"""Which words a model learns from, and which are held out to judge it."""

from dataclasses import replace

import numpy as np

from bigram_tui.corpus.arrays import Ints
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.word_set import hashes
from bigram_tui.corpus.words import Words
from bigram_tui.errors import InputError

MOST_BY_DEFAULT = 1_000


def check_holdout(count: float, distinct: int) -> None:
    if count >= distinct:
        raise InputError(f"`holdout` leaves none of the {distinct:,} distinct words to train on")


def hold_out(corpus: Corpus, holdout: float | None, among: Ints | None = None) -> Ints:
    """Indices of the words to hold out, from `among` or the whole list.

    A repeat is never on both sides. The choice ignores the training seed, so that runs on one list
    can be compared.
    """
    if holdout == 0:
        return np.zeros(0, int)
    index = np.arange(len(corpus.words)) if among is None else among
    words = corpus.words if among is None else map(corpus.words.__getitem__, among.tolist())
    _, firsts, which = np.unique(hashes(words), return_index=True, return_inverse=True)
    first = firsts[which]  # for each word, the index at which it first came
    distinct = np.sort(firsts)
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


def pick_some(words: Words, stride: int, among: Ints | None) -> tuple[Ints, Words]:
    """The indices of about one word in `stride`, and the list with the weights that they need.

    With weights, half of the pick is the heaviest words. Each of those stands only for itself,
    where a light word stands for the many that were passed over.
    """
    index = np.arange(len(words)) if among is None else among
    lots = np.random.RandomState(0).random_sample(len(index))  # the same in every numpy
    if words.weights is None:
        return index[lots < 1 / stride], words
    stride *= 2
    heavy = words.weights > np.quantile(words.weights, 1 - 1 / stride)
    picked = index[heavy[index] | (lots < 1 / stride)]
    return picked, replace(words, weights=np.where(heavy, words.weights / stride, words.weights))
