"""Small experiments on the list in hand. Every figure in their text is one that they measured."""

import math
from collections.abc import Callable
from contextlib import suppress
from itertools import count, islice, zip_longest

import numpy as np
import torch

from bigram_tui.corpus.arrays import Floats
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.history import losses
from bigram_tui.engine.models.counts import default_k, normalise
from bigram_tui.engine.models.grams.trie import Trie
from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.sampler import Sampler
from bigram_tui.errors import DivergedError
from bigram_tui.lessons.page import Block, Code, Lesson, Page, Pages, Plot, Plots, Rows, Series
from bigram_tui.settings import Sampling, Training
from bigram_tui.text import number, plural
from bigram_tui.views.matrix import predictions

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


def page(title: str, *blocks: Block) -> Pages:
    return (Page(title, blocks),)


def sweeps(corpus: Corpus, seed: int) -> Lesson:
    corpus, note = small(corpus)
    holdout = min(1000, corpus.distinct // 10) or int(corpus.distinct > 1)
    held = Run(corpus, Training("counts", holdout=holdout)).held
    tried: dict[str, list[tuple[float, float, float]]] = {"k": [], "L2": []}

    def picture() -> Pages:
        plots, rows, found = [], [], []
        for knob, results in tried.items():
            x, training, held_out = np.array(results).reshape(-1, 3).T
            series = [Series("training", x, training)]
            if holdout and results:
                best = int(held_out.argmin())
                series.append(Series("held-out", x, held_out, "second", best))
                found.append(f"{knob} = {x[best]:g}")
            plots.append(Plot(series, knob, log_x=True))
            cells = [[knob, *(f"{value:g}" for value in x)]]
            cells += [[f" {one.label}", *(f"{nll:.4f}" for nll in one.y)] for one in series]
            rows += [row + [""] * (8 - len(row)) for row in cells]
        verdict = f"◆ Best of these on {plural(len(held), 'held-out word')}: {' and '.join(found)}."
        if len(tried["L2"]) < len(tried["k"]):
            verdict = "Training a net for each L2…"
        return page(
            "Smoothing and L2",
            "Adding k to the counts and penalising W² both pull each row toward uniform.",
            Plots(plots),
            Rows([], rows),
            verdict if holdout else "With a single distinct word, none can be held out.",
            *note,
        )

    def measure(knob: str, value: float, run: Run) -> Pages:
        tried[knob].append((value, run.nll(), run.held_out_nll() or 0))
        return picture()

    for k in (0.001, 0.01, 0.1, 1, 10, 100, 1000):
        pages = measure("k", k, Run(corpus, Training("counts", smoothing=k), held=held))
    yield pages
    for l2 in (0.0001, 0.001, 0.01, 0.1, 0.3, 1, 10):
        run = Run(corpus, Training(l2=l2, seed=seed), held=held)
        judges, run.model.held_out = run.model.held_out, None  # keep the last W, not the best
        yield from (None for _ in run.fit())
        run.model.held_out = judges
        yield measure("L2", l2, run)


def rediscovery(corpus: Corpus, seed: int) -> Lesson:
    corpus, note = small(corpus)
    run, N = Run(corpus, Training(l2=0, seed=seed)), corpus.pairs
    counted = normalise(N.dense(), 0)

    def distance() -> tuple[int, float]:
        gaps = np.abs(predictions(run).P - counted).sum(axis=1) / 2
        return run.history.steps + 1, float(np.average(gaps, weights=N.row_totals))

    points = [distance()]
    for _ in range(5):
        for step in run.fit():
            if step.step >= 1.15 * points[-1][0] - 1 or step.done == 1:
                points.append(distance())
            yield None
        x, y = np.array(points).T
        yield page(
            "The net rediscovers the counts",
            "With no penalty, the best W gives exactly the counted probabilities. The distance is "
            "the share of probability that sits on the wrong token, averaged over the pairs.",
            Plots([Plot([Series("distance to the counts", x, y)], log_x=True, log_y=True)]),
            f"It starts at {y[0]:.1%}, and is {y[-1]:.2%} after {run.history.steps:,} steps.",
            *note,
        )


def rates(corpus: Corpus, seed: int) -> Lesson:
    corpus, note = small(corpus)
    right = Run(corpus, Training()).model.settings.lr or 1
    series, rows = [], []

    def curve(lr: float) -> tuple[Floats, Floats, int]:
        run = Run(corpus, Training(lr=lr, steps=100, seed=seed))
        with suppress(DivergedError):
            run.train()
        x, y = losses(run.history.curve)
        return x, y, int((np.diff(y) > 1e-5).sum())

    high = next(
        lr for lr in (right * 2**n for n in count(2)) if curve(lr)[2] or len(curve(2 * lr)[0]) < 2
    )
    for name, lr, role in (
        ("low", right / 25, "third"),
        ("right", right, "first"),
        ("high", high, "second"),
    ):
        x, y, rises = curve(lr)
        series.append(Series(f"{name} {lr:g}", x, y, role))
        rows.append((name, f"{lr:g}", f"{y[-1]:.4f}", f"{rises} of {len(y) - 1}"))
        yield page(
            "Rates too low, right and too high",
            "From the same W, a low rate crawls and a high one overshoots.",
            Plots([Plot(list(series))]),
            Rows(("", "rate", "last loss", "steps where it rose"), list(rows)),
            *note,
        )


def keepdim(corpus: Corpus, seed: int) -> Lesson:
    corpus, note = small(corpus)
    N = torch.from_numpy(corpus.pairs.dense() + default_k(corpus.pairs))
    right, wrong = N / N.sum(1, keepdim=True), N / N.sum(1)
    common = corpus.by_frequency.tolist()
    columns, shown = common[:3], list(dict.fromkeys(common[:4] + common[-2:]))
    names = [corpus.symbols[token] for token in columns]

    def cells(P: torch.Tensor, row: int) -> list[str]:
        return [*(f"{P[row, column]:.3f}" for column in columns), f"{P[row].sum():.3f}"]

    sums = wrong.sum(1)
    yield page(
        "The keepdim mistake",
        Code(
            "right = N / N.sum(1, keepdim=True)  # [V, V] / [V, 1]\n"
            "wrong = N / N.sum(1)                # [V, V] / [1, V]"
        ),
        "Without keepdim the sums lie along a row, so each cell is divided by its column's total. "
        "The shapes still broadcast, and nothing complains.",
        Rows(
            ["right", *names, "row sum", "   wrong", *names, "row sum"],
            [
                [s, *cells(right, t), s, *cells(wrong, t)]
                for t in shown
                for s in [corpus.symbols[t]]
            ],
        ),
        f"Every right row sums to 1. The wrong ones sum to between {sums.min():.3f} and "
        f"{sums.max():.3f}; it is their columns that sum to 1.",
        *note,
    )


def side_by_side(columns: list[list[str]]) -> list[list[str]]:
    return [list(row) for row in zip_longest(*columns, fillvalue="")]


def samples(corpus: Corpus, seed: int) -> Lesson:
    corpus, note = small(corpus)
    runs = [Run(corpus, Training(name, seed=seed)) for name in ("uniform", "counts", "neural")]
    yield from (None for _ in runs[-1].fit())
    columns = [Sampler(run, Sampling(8, seed)).found()[0] for run in runs]
    same = sum(a == b for a, b in zip(columns[1], columns[2], strict=False))
    yield page(
        "Three models, one seed",
        f"Each model is fed the same random numbers, from seed {seed}. The closer two tables are, "
        "the more often a number lands on the same letter.",
        Rows(
            [f"{run.name} · NLL {run.nll():.3f}" for run in runs],
            side_by_side(columns),
            "<<<",
            examples=True,
        ),
        f"counts and neural agree on {same} of their first {len(columns[1])} words.",
        *note,
    )


def growth(corpus: Corpus, seed: int) -> Lesson:
    words = corpus.encoded.thinned(300_000)
    trie, V = Trie(words), words.size
    rows, seen = [], []
    for k in range(1, 7):
        # A word is padded with boundaries, so a context is a gram of k tokens that can go on, or
        # a shorter one that opens a word.
        levels, opening, total = trie.up_to(k), np.arange(V) == 0, 1
        for length, level in enumerate(levels[1:], start=2):
            opening, going_on = opening[level.context], level.keys % V != 0
            total += int((going_on & (opening | (length == k))).sum())
        seen.append(total if k > 1 else int((levels[0].counts > 0).sum()))
        rows.append(
            (
                str(k),
                f"{V**k:,}" if V**k < 1e12 else f"{V**k:.2e}",
                f"{seen[-1]:,}",
                f"{100 * seen[-1] / V**k:.2g}%".replace("1e+02", "100"),
            )
        )
        x = np.arange(1.0, k + 1)
        possible = Series(f"{V:,}^k", x, float(V) ** x, "second")
        yield page(
            "Tables of longer contexts",
            f"A table needs a row for every context of k tokens. These {number(len(words))} words "
            f"can fill at most {len(words.tokens) - 1:,} rows, so models of long contexts must "
            "share what they learn.",
            Plots([Plot([possible, Series("seen", x, np.array(seen, float))], "k", log_y=True)]),
            Rows(("k", "rows", "seen", "share"), list(rows)),
        )


def multinomial(corpus: Corpus, seed: int) -> Lesson:
    run = Run(corpus, Training("counts"))
    sampler, k = Sampler(run, Sampling(8, seed)), default_k(corpus.pairs)
    generator = torch.Generator().manual_seed(seed)

    def draw() -> str:
        word, token = "", 0
        while len(word) < 10 * sampler.sources[0].longest:
            p = (
                torch.from_numpy(run.model.step(run.model.begin(1), np.array([token]))[0][0])
                .exp()
                .float()
            )
            if not (token := int(torch.multinomial(p, 1, replacement=True, generator=generator))):
                return word
            word += corpus.alphabet.chars[token]
        return word + "…"

    columns = [sampler.found()[0], list(islice(iter(draw, None), 8))]
    yield page(
        "Your notebook's names",
        f"One table (counts, k = {k:g}) and one seed ({seed}), drawn in two ways.",
        Rows(
            ["here, as in the lecture", f"torch.multinomial, torch {torch.__version__}"],
            side_by_side(columns),
            "<<",
            examples=True,
        ),
        "We spend one random number a character, and find it in the row's running sum. Today's "
        "multinomial spends one for every token of the row. Both are fair draws from the same "
        "table, but from one seed they need not give the same words.",
    )


EXPERIMENTS: tuple[Callable[[Corpus, int], Lesson], ...] = (
    sweeps,
    rediscovery,
    rates,
    keepdim,
    samples,
    growth,
    multinomial,
)
