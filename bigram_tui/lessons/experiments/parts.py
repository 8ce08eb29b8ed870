"""Parts of a list that are small enough to experiment on."""

import math

import numpy as np

from bigram_tui.corpus.arrays import Ints
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.split import hold_out
from bigram_tui.text import plural
from bigram_tui.views.page import Block

MOST_CHARACTERS, MOST_WORDS = 100, 100_000


def small(corpus: Corpus) -> tuple[Corpus, list[Block]]:
    """The list, or a part of it on which many nets train in seconds; and a line that says so."""
    if corpus.alphabet.size <= MOST_CHARACTERS + 1 and len(corpus.words) <= MOST_WORDS:
        return corpus, []
    words = corpus.encoded
    rarest = np.maximum.reduceat(np.argsort(corpus.by_frequency)[words.tokens], words.starts)
    index = np.flatnonzero(rarest <= max(MOST_CHARACTERS, rarest.min()))
    index = index[:: math.ceil(len(index) / MOST_WORDS)]
    weights = None if words.weights is None else words.weights[index]
    part = Corpus([corpus.words[i] for i in index.tolist()], corpus.source, weights)
    return part, [
        f"For speed, on {plural(len(index), 'word')} that use {part.alphabet.size - 1} of the "
        f"list's {corpus.alphabet.size - 1:,} characters."
    ]


def few_and_held(corpus: Corpus, most: int) -> tuple[Ints, Ints]:
    """At most this many words to train on, and up to a thousand others to hold out."""
    held = hold_out(corpus, min(1000, corpus.distinct // 4) or int(corpus.distinct > 1))
    rest = np.setdiff1d(np.arange(len(corpus.words)), held)
    return rest[:: math.ceil(len(rest) / most)], held


def best_of(name: str, values: list[float], best: int) -> str:
    """The best of the values tried, and why if it lies at an end."""
    found = f"{name} = {values[best]:g}"
    if best == 0:
        return f"{found}, the least tried: these words hold no surprise to guard against"
    if best == len(values) - 1:
        return f"{found}, the most tried: the training words say little about these"
    return found
