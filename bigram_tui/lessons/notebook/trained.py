"""Judge a W. Training has no single right answer, so it is judged by how well it predicts."""

import math
from contextlib import suppress

import numpy as np

from bigram_tui.corpus.arrays import Floats
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.models.counts import normalise
from bigram_tui.engine.run import Run
from bigram_tui.errors import DivergedError
from bigram_tui.lessons.notebook.counted import Finding, countings, judge_counted
from bigram_tui.lessons.notebook.tables import Table
from bigram_tui.settings import Training

LEARNED = 0.7  # of the way from guessing evenly to the counts, that a trained W has come
MOST_REPLAYED = 20_000  # cells


def softmax(W: Floats) -> Floats:
    exps = np.exp(W - W.max(axis=1, keepdims=True))
    return np.asarray(exps / exps.sum(axis=1, keepdims=True))


def excess(P: Floats, N: Floats) -> Floats:
    """What each row adds to the NLL, over the best that any table can do."""
    return np.asarray(np.where(N > 0, N * np.log(normalise(N, 0) / P), 0).sum(axis=1) / N.sum())


def learned(P: Floats, N: Floats) -> float:
    """0 for guessing evenly, and 1 for the counts."""
    if P.shape != N.shape or not N.sum():
        return -math.inf
    evenly = excess(np.full(N.shape, 1 / N.shape[1]), N).sum()
    return float(np.nan_to_num(1 - excess(P, N).sum() / evenly, nan=-math.inf))


def lecture_step(table: Table, corpus: Corpus, N: Floats, kind: str) -> int | None:
    """After how many steps the lecture's own W, or its softmax, is this table."""
    if table.values.shape != N.shape or N.size > MOST_REPLAYED:
        return None
    for l2 in (0.01, 0):
        run = Run(corpus, Training(order=2 + (len(N) > N.shape[1]), lr=50, l2=l2, steps=1000))
        with suppress(DivergedError):
            for step in run.fit():
                W = run.model.tensors()["W"].numpy()
                if np.allclose(table.values, W if kind == "W" else softmax(W), 1e-3, 2e-4):
                    return step.step
    return None


def as_logs(table: Table, N: Floats) -> Finding | None:
    """If it is the logs of an N or a P that was made by counting."""
    for values in (np.exp(table.values), softmax(table.values)):
        found = judge_counted(Table(values, 1e-9, 2 * table.absolute + 10 * table.relative), N)
        if found and found.mistake != "denominator":
            return found._replace(kind="W", why=found.why or "its softmax is the counted P")
    return None


def judge_trained(table: Table, corpus: Corpus, N: Floats) -> Finding | None:
    W, P = table.values, softmax(table.values)
    if found := as_logs(table, N):
        return found
    if step := lecture_step(table, corpus, N, "W"):
        return Finding("W", "", f"it is the lecture's own W after {step:,} steps")
    own = learned(P, N)
    rivals = [(learned(P, counts), mistake, why) for mistake, why, counts in countings(N)][1:]
    rivals.insert(0, (learned(softmax(W.T), N), *rivals[0][1:]))
    best, mistake, why = max(rivals, key=lambda rival: rival[0])
    if best > 0.5 and 1 - best < 0.6 * (1 - own):
        return Finding("W", mistake, why)
    if own > LEARNED:
        costs = excess(P, N)[N.sum(axis=1) > 0]
        if costs.max() < 0.003 + 8 * np.quantile(costs, 0.75):  # descent leaves no one row behind
            return Finding("W", "", f"it has come {own:.0%} of the way from guessing to the counts")
    if P.shape == N.shape == N.T.shape and own < 0.4 and learned(by_frequency(P, N), N) > 0.5:
        why = "it has learned these words, but with the tokens in another order. Here the boundary "
        return Finding("W", "order", why + "is 0, and the characters follow it, sorted")
    as_drawn = P.shape == N.shape and W.std() < 2  # a W that has diverged is far larger
    if as_drawn and own < 0 and abs(np.corrcoef(P.ravel(), N.ravel())[0, 1]) < 0.1:
        return Finding("W", "untrained", "it predicts no better than guessing. Train it first")
    return None


def by_frequency(P: Floats, N: Floats) -> Floats:
    """P with its tokens put into N's order, as far as can be told from what each row is like."""
    visits = np.linalg.matrix_power(P, 64)[0]
    order = np.argsort(visits)[np.argsort(np.argsort(N.sum(axis=1)))]
    for _ in range(3 if len(N) < 100 else 0):  # tokens that are about as common may be swapped
        common = np.argsort(-N.sum(axis=1))
        for gap in (1, 2, 3):
            for a, b in zip(common, common[gap:], strict=False):
                other = order.copy()
                other[[a, b]] = order[[b, a]]
                if learned(P[other][:, other], N) > learned(P[order][:, order], N):
                    order = other
    return np.asarray(P[order][:, order])
