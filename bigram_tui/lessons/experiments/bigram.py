"""Experiments on the bigram. Every figure in their text is one that they measured."""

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
from bigram_tui.engine.sampling.draw import landing, running_sums
from bigram_tui.engine.sampling.sampler import Sampler
from bigram_tui.errors import DivergedError
from bigram_tui.lessons.experiments.parts import best_of, few_and_held, small
from bigram_tui.settings import Sampling, Training
from bigram_tui.text import number, plural
from bigram_tui.views.matrix import MatrixView, predictions
from bigram_tui.views.page import (
    Bars,
    Code,
    Heat,
    Lesson,
    Pages,
    Pictures,
    Plot,
    Rows,
    Series,
    page,
    pause,
)


def sweeps(corpus: Corpus, seed: int) -> Lesson:
    corpus, note = small(corpus)
    few, held = few_and_held(corpus, 200)
    tried: dict[str, list[tuple[float, float, float]]] = {"smoothing k": [], "L2": []}

    def picture() -> Pages:
        plots, tables, found = [], [], []
        for knob, results in tried.items():
            x, training, held_out = np.array(results).reshape(-1, 3).T
            series = [Series("training", x, training)]
            if len(held) and results:
                best = int(held_out.argmin())
                series.append(Series("held-out", x, held_out, "second", best))
                found.append(best_of(knob, x.tolist(), best))
            plots.append(Plot(series, knob, log_x=True))
            rows = [[f"{one.label} NLL".ljust(12), *(f"{y:.4f}" for y in one.y)] for one in series]
            tables.append(Rows([knob, *(f"{value:g}" for value in x)], rows))
        verdict = f"◆ Best on {plural(len(held), 'held-out word')}: {'; '.join(found)}."
        if len(tried["L2"]) < len(tried["smoothing k"]):
            verdict = "Training a net for each L2…"
        return page(
            "Smoothing and L2",
            "Adding k to the counts and penalising W² both pull each row toward uniform. That "
            f"matters when pairs go unseen, so these learn from only {plural(len(few), 'word')}.",
            Pictures(plots),
            *tables,
            verdict if len(held) else "With a single distinct word, none can be held out.",
            *note,
        )

    def measure(knob: str, value: float, run: Run) -> Pages:
        tried[knob].append((value, run.nll(), run.held_out_nll() or 0))
        return picture()

    for k in (0.001, 0.01, 0.03, 0.1, 0.3, 1, 10):
        pages = measure("smoothing k", k, Run(corpus, Training("counts", smoothing=k), few, held))
    yield pages
    for l2 in (0.0001, 0.001, 0.01, 0.03, 0.1, 0.3, 3):
        run = Run(corpus, Training(l2=l2, seed=seed, steps=600), few, held)
        judges, run.model.held_out = run.model.held_out, None  # keep the last W, not the best
        yield from (None for _ in run.fit())
        run.model.held_out = judges
        yield measure("L2", l2, run)


def rediscovery(corpus: Corpus, seed: int) -> Lesson:
    corpus, note = small(corpus)
    run, N = Run(corpus, Training(l2=0, seed=seed)), corpus.pairs
    shown = 27 if corpus.alphabet.size < 100 else 13  # a large script's characters are wide
    counts, tokens = MatrixView(corpus, "probabilities", 0), np.sort(corpus.by_frequency[:shown])
    counted, labels = normalise(N.dense(), 0), [corpus.symbols[token] for token in tokens]
    points: list[tuple[int, float]] = []

    def heat(title: str, P: Floats) -> Heat:
        return Heat(title, labels, labels, counts.heat(P[tokens][:, tokens] + 1e-9))

    def picture() -> Pages:
        P, steps = predictions(run).P, run.history.steps
        gaps = np.abs(P - counted).sum(axis=1) / 2
        points.append((steps + 1, float(np.average(gaps, weights=N.row_totals))))
        x, y = np.array(points).T
        plot = Plot([Series("", x, y)], y_label="distance", log_x=True, log_y=True)
        return page(
            "The net rediscovers the counts",
            "With no penalty, the best W gives exactly the counted probabilities.",
            Pictures([heat("by counting", counted), heat(f"by the net, step {steps:,}", P), plot]),
            f"Distance is how much probability is misplaced: {y[0]:.1%} at first, and "
            f"{y[-1]:.2%} now.",
            *note,
        )

    yield picture()
    for _ in range(5):
        for step in run.fit():
            if step.step >= 1.3 * points[-1][0] - 1 or step.done == 1:
                yield from pause(0.08)
                yield picture()
            yield None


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
        series.append(Series(f"rate {lr:g}", x, y, role))
        rows.append((name, f"{lr:g}", f"{y[-1]:.4f}", f"{rises} of {len(y) - 1}"))
        yield page(
            "Rates too low, right and too high",
            "From the same W, a low rate crawls and a high one overshoots.",
            Pictures([Plot(list(series), y_label="loss")]),
            Rows(("", "rate", "last loss", "steps where it rose"), list(rows)),
            *note,
        )


def keepdim(corpus: Corpus, seed: int) -> Lesson:
    corpus, note = small(corpus)
    k = default_k(corpus.pairs)
    N = torch.from_numpy(corpus.pairs.dense() + k)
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
            f"right = (N + {k:g}) / (N + {k:g}).sum(1, keepdim=True)  # [V, V] / [V, 1]\n"
            f"wrong = (N + {k:g}) / (N + {k:g}).sum(1)  # [V, V] / [1, V]\n"
            f"wrong[0].sum()  # → {sums[0]:.3f}"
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
    for n in range(1, 7):
        # A word is padded with boundaries, so a context is a gram of n tokens that can go on, or
        # a shorter one that opens a word.
        levels, opening, total = trie.up_to(n), np.arange(V) == 0, 1
        for length, level in enumerate(levels[1:], start=2):
            opening, going_on = opening[level.context], level.keys % V != 0
            total += int((going_on & (opening | (length == n))).sum())
        seen.append(total if n > 1 else int((levels[0].counts > 0).sum()))
        rows.append(
            (
                str(n),
                f"{V**n:,}" if V**n < 1e12 else f"{V**n:.2e}",
                f"{seen[-1]:,}",
                f"{100 * seen[-1] / V**n:.2g}%".replace("1e+02", "100"),
            )
        )
        x = np.arange(1.0, n + 1)
        possible = Series("rows needed", x, float(V) ** x, "second")
        filled = Series("rows seen", x, np.array(seen, float))
        yield page(
            "Tables of longer contexts",
            f"A table needs a row for every context. These {number(len(words))} words "
            f"can fill at most {len(words.tokens) - 1:,} rows, so models of long contexts must "
            "share what they learn.",
            Pictures([Plot([possible, filled], "length of context", "rows", log_y=True)]),
            Rows(("length", "rows needed", "rows seen", "share"), list(rows)),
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
        f"One table (counts, smoothing k = {k:g}) and one seed ({seed}), drawn in two ways.",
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


def many_draws(corpus: Corpus, seed: int) -> Lesson:
    first = int(corpus.by_frequency[1])
    P = normalise(corpus.pairs.rows(np.array([first])), default_k(corpus.pairs))  # [1, V]
    shown, name = np.sort(np.argsort(-P[0], kind="stable")[:12]), corpus.symbols[first]
    u = torch.rand(10_000, generator=torch.Generator().manual_seed(seed), dtype=torch.float64)
    drawn = landing(running_sums(P), np.zeros(len(u), int), u.numpy())
    for draws in np.unique(np.geomspace(1, len(u), 24).round().astype(int)).tolist():
        shares = np.bincount(drawn[:draws], minlength=P.shape[1]) / draws
        bars = [(corpus.symbols[t], shares[t], f"{shares[t]:.4f}  {P[0, t]:.4f}") for t in shown]
        yield page(
            "Many draws fill in a row",
            f"What follows “{name}”, drawn {plural(draws, 'time')}. A bar is a character's share "
            "of the draws, and its tick is the p in the table.",
            Bars(bars, heading="drawn   p", goals=P[0, shown].tolist()),
            f"The largest gap is {np.abs(shares - P[0]).max():.4f}. A hundred times the draws "
            "makes it about a tenth as large.",
        )
        yield from pause(0.15)
