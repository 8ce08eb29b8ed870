"""The guided tour: an idea a stop, told with the list in hand."""

import math
from typing import NamedTuple

import numpy as np

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.models.counts import Counts, default_k
from bigram_tui.settings import Training
from bigram_tui.text import number


class Stop(NamedTuple):
    title: str
    text: str
    key: str  # the one that it invites
    invitation: str
    pane: str  # shown beside the matrix
    cursor: tuple[int, int]
    view: str = "counts"
    model: str = "counts"
    word: str = ""
    smoothing: float | None = None
    untrained: bool = False  # whether its text needs the net as it starts


def brief(word: str) -> str:
    return word if len(word) <= 12 else word[:11] + "…"


def oddness(corpus: Corpus, first: int, second: int) -> int:
    """0 where the two characters make a word whose only unseen pair is their own."""
    if not first or not second:  # the boundary is no character
        return 3
    return [corpus.pairs.row(0)[first], corpus.pairs.row(second)[0]].count(0)


def stops(corpus: Corpus) -> list[Stop]:
    N, V, word = corpus.pairs, corpus.alphabet.size, corpus.words[0]
    first, second, count = corpus.top_pairs(1)[0]
    top, pair, k = (first, second), corpus.pair(first, second), default_k(N)
    total = N.row_totals[first]
    nll = Counts(corpus.encoded, Training()).nll(corpus.encoded)
    gap = min(corpus.unseen_pairs(300), key=lambda pair: oddness(corpus, *pair), default=None)
    gap_word = corpus.alphabet.decode(np.array(gap)).strip("\n") if gap else word
    unseen = f"No word here has the pair “{corpus.pair(*gap)}”" if gap else ""
    hole = gap or (0, 0)
    return [
        Stop("Pairs",
             "A bigram model learns which character follows which. With the boundary “.” at both "
             f"ends, “{brief(word)}” is {len(word) + 1} pairs. So each word is many examples.",
             "w", "type a word of your own", "sampler",
             (0, corpus.alphabet.chars.index(word[0])), word=word),
        Stop("Counts",
             f"Count every pair in a {V:,} × {V:,} table: the row is the first character, the "
             f"column the second. None is commoner than “{pair}”, at {number(count)}.",
             "→", "look at the next cell", "corpus", top),
        Stop("Rows as probabilities",
             f"Divide a row by its own sum and it says what comes next. “{pair}” is "
             f"{number(count)} of the {number(total)} in its row, so p = {count / total:.3f}.",
             "x", "see this cell's arithmetic", "corpus", top, "probabilities", smoothing=0),
        Stop("Sampling",
             "Start in the boundary's row and draw a character. Move to that character's row and "
             "draw again, until the boundary comes up. That makes a word.",
             "d", "watch one draw", "sampler", top, "probabilities"),
        Stop("How good is it?",
             "Each pair costs −log p, and the mean cost is the NLL. Guessing evenly costs "
             f"log {V:,} = {math.log(V):.3f}. The counts cost {nll:.3f}, and lower is better.",
             "x", "see the sum", "training", top, "probabilities"),
        Stop("The unseen pair",
             f"{unseen}, so by the counts alone its p is 0 and its cost infinite. One such pair "
             "makes a whole word impossible." if gap else
             "A pair that no word has gets p = 0, and an infinite cost. In this list only “..”, "
             "the empty word, is unseen.",
             "]", "add a little; watch the score", "sampler", hole, "probabilities",
             word=gap_word, smoothing=0),
        Stop("Smoothing",
             f"Add k to every count, here {k:g}, and nothing is impossible. The larger k is, the "
             "closer each row comes to uniform.",
             "]", "raise k; [ lowers it", "sampler", hole, "probabilities", word=gap_word),
        Stop("The same model as a net",
             "Swap the counts for a matrix W, random at first. A one-hot input picks a row of W, "
             "exp makes it positive like counts, and dividing by its sum gives probabilities.",
             "b", "follow one step", "training", top, "weights", "neural", untrained=True),
        Stop("Gradient descent",
             "The gradient says how the loss changes with each weight. Step against it, again and "
             "again, and the net's table comes to look like the counted one.",
             "t", "train it", "training", top, "model", "neural"),
        Stop("L2",
             "The loss also charges for W². That pulls the weights toward 0, where every row is "
             "uniform: the net's own kind of smoothing.",
             "a", "sweep both, side by side", "training", top, "weights", "neural"),
        Stop("Longer contexts",
             f"One character of context needs {V:,} rows, two need {V**2:,}, three {V**3:,}. MLPs, "
             "RNNs and transformers keep the loop and change only the forward pass.",
             "m", "try one", "sampler", top, "probabilities"),
    ]  # fmt: skip
