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
    choices: tuple[str, ...] = ()  # of a guess, which the next stop answers
    right: int = 0


def brief(word: str) -> str:
    return word if len(word) <= 12 else word[:11] + "…"


def oddness(corpus: Corpus, first: int, second: int) -> int:
    """0 where the two characters make a word whose only unseen pair is their own."""
    if not first or not second:  # the boundary is no character
        return 3
    return [corpus.pairs.row(0)[first], corpus.pairs.row(second)[0]].count(0)


def guess(
    question: str, choices: list[str], right: str, cursor: tuple[int, int], model: str = "counts"
) -> Stop:
    """The panes show nothing that would give it away."""
    view = "weights" if model == "neural" else "probabilities"
    return Stop(
        "Take a guess", question, "", "", "sampler", cursor, view, model,
        choices=tuple(choices), right=choices.index(right),
    )  # fmt: skip


def stops(corpus: Corpus) -> list[Stop]:
    N, V, word = corpus.pairs, corpus.alphabet.size, corpus.words[0]
    (first, second, count), *others = corpus.top_pairs(30)
    top, pair, k = (first, second), corpus.pair(first, second), default_k(N)
    rarer = [corpus.pair(a, b) for a, b, n in others if n < count]
    total, counts = N.row_totals[first], Counts(corpus.encoded, Training())
    nll, log_p = counts.nll(corpus.encoded), counts.score(corpus.encode([word])).sum()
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
        guess("Which of these pairs is the commonest in this list? “.” is the start or the end.",
              [f"“{text}”" for text in sorted({pair, *rarer[1:2], *rarer[-1:]})], f"“{pair}”",
              (0, 0)),
        Stop("Counts",
             f"Count every pair in a {V:,} × {V:,} table, N. A row is the character before, and a "
             f"column the one after. None is commoner than “{pair}”, at {number(count)}.",
             "→", "look at the next cell", "corpus", top),
        Stop("Rows as probabilities",
             f"Divide a row by its own sum and it says what comes next. “{pair}” is "
             f"{number(count)} of the {number(total)} in its row, so p = {count / total:.3f}.",
             "x", "see this cell's arithmetic", "corpus", top, "probabilities", smoothing=0),
        Stop("Sampling",
             "Start in the boundary's row and draw a character. Move to that character's row and "
             "draw again, until the boundary comes up. That makes a word.",
             "d", "watch one draw", "sampler", top, "probabilities"),
        Stop("Why take logs?",
             f"A word's probability is the product of its pairs': {math.exp(log_p):.2g} for "
             f"“{brief(word)}”. A whole list's is too small for a computer to hold. A log turns "
             f"the product into a sum: here {log_p:.2f}.",
             "x", "see the product", "sampler", top, "probabilities", word=word),
        Stop("Why negate?",
             "The log of a probability is below 0, but a loss should fall toward 0. So each pair "
             "costs −log p, and the mean is the negative log-likelihood: NLL. Guessing evenly "
             f"costs {math.log(V):.3f}, and the counts {nll:.3f}.",
             "x", "see the sum", "training", top, "probabilities"),
        guess("By the counts alone, what does a pair cost if no word of the list has it?",
              ["nothing", f"{math.log(V):.3f}, as a guess does", "infinity"], "infinity", top),
        Stop("The unseen pair",
             f"{unseen}, so its p is 0 and its cost infinite. One such pair makes a whole word "
             "impossible." if gap else
             "A pair that no word has gets p = 0, and an infinite cost. In this list only “..”, "
             "the empty word, is unseen.",
             "]", "add a little; watch the score", "sampler", hole, "probabilities",
             word=gap_word, smoothing=0),
        Stop("Smoothing",
             f"Add k to every count, here {k:g}, and nothing is impossible. The larger k is, the "
             "closer each row comes to uniform.",
             "]", "raise k; [ lowers it", "sampler", hole, "probabilities", word=gap_word),
        Stop("The same model as a net",
             "Swap the counts for a table of weights, W, random at first. A one-hot input picks a "
             "row of W. Softmax takes exp of each, and divides by their sum, to give "
             "probabilities.",
             "b", "follow one step", "training", top, "weights", "neural", untrained=True),
        guess("The net sees one character, as the counts do. Trained for long, how will it score "
              "on these words?", ["far better", "about the same", "far worse"], "about the same",
              top, "neural"),
        Stop("Gradient descent",
             "The gradient says how the loss changes with each weight. Step against it, again and "
             "again, and the net's table comes to look like the counted one.",
             "t", "train it", "training", top, "model", "neural"),
        Stop("The L2 penalty",
             "The loss also charges for the mean of W². That pulls the weights toward 0, where "
             "every row is uniform: the net's own kind of smoothing.",
             "a", "sweep both: it is experiment 1", "training", top, "weights", "neural"),
        Stop("Longer contexts",
             f"One character of context needs {V:,} rows, two need {V**2:,}, three {V**3:,}. MLPs, "
             "RNNs and transformers keep the loop and change only the forward pass.",
             "m", "try one", "sampler", top, "probabilities"),
    ]  # fmt: skip
