"""A word's score: as a product, as arithmetic, and under every model that has been trained."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bigram_tui.engine.bigram import Bigram
from bigram_tui.engine.run import Run
from bigram_tui.engine.scoring import Scores
from bigram_tui.errors import InputError
from bigram_tui.lessons.explain import code_for_P, origin
from bigram_tui.views.page import Bars, Code, Page, Pages, Rows

ACROSS = 4  # models on a page


def explain_word(run: Run, word: str, others: Sequence[Run] = ()) -> Pages:
    if lacking := run.corpus.alphabet.lacks(word):
        raise InputError(f"the list has no '{lacking[0]}', so {run.name} cannot score this word")
    runs = [run, *(other for other in others if not other.corpus.alphabet.lacks(word))]
    groups = (runs[low : low + ACROSS] for low in range(0, len(runs), ACROSS))
    return product(run, word), arithmetic(run, word), *(side_by_side(g, word) for g in groups)


def pairs_of(run: Run, word: str) -> list[str]:
    return [run.corpus.pair(*pair) for pair in pairwise(run.corpus.encode([word]).tokens.tolist())]


def product(run: Run, word: str) -> Page:
    scores = Scores(run, [word])
    total, ps = scores.totals[0], np.exp(scores.of(0))
    bars = [
        (pair, p, f"× {p:<9.4g}= {so_far:<9.3g}")
        for pair, p, so_far in zip(pairs_of(run, word), ps.tolist(), ps.cumprod(), strict=True)
    ]
    return Page(
        f"“{word}” under {run.name}: a product",
        [
            "The word needs every one of its pairs, so their probabilities multiply.",
            Bars(bars, heading="  p          so far"),
            f"log-likelihood = log {math.exp(total):.3g} = {total:.4f}\n"
            f"NLL = {-total:.4f} / {len(bars)} pairs = {scores.means[0]:.4f}",
        ],
    )


def arithmetic(run: Run, word: str) -> Page:
    model, encoded, scores = run.model, run.corpus.encode([word]), Scores(run, [word])
    header, total = ["pair", "p", "log p"], scores.totals[0]
    rows = [
        [pair, f"{math.exp(log_p):.4g}", f"{log_p:.4f}"]
        for pair, log_p in zip(pairs_of(run, word), scores.of(0).tolist(), strict=True)
    ]
    code = f"model.score({word!r}).log_prob"
    if isinstance(model, Bigram):
        xs, ys = encoded.xs(model.order).tolist(), encoded.tokens[1:].tolist()
        header.insert(1, "from")
        for row, x, y in zip(rows, xs, ys, strict=True):
            row.insert(1, origin(model, x, y))
        code = f"{code_for_P(model)}\nxs = {xs}\nys = {ys}\nP[xs, ys].log().sum()"
    rows.append(["sum", *[""] * (len(header) - 2), f"{total:.4f}"])
    return Page(
        f"“{word}” under {run.name}: a sum of logs",
        [
            "A product's log is a sum of logs, which never gets too small to hold.",
            Rows(header, rows, marked=len(rows) - 1),
            Code(f"{code}  # → {total:.4f}"),
        ],
    )


def side_by_side(runs: list[Run], word: str) -> Page:
    tokens = runs[0].corpus.encode([word]).tokens
    symbols = [runs[0].corpus.symbols[token] for token in tokens]
    header, rows, last = ["next"], [[symbol] for symbol in symbols[1:]], ["NLL"]
    for run in runs:
        scores, window = Scores(run, [word]), run.model.window
        header += [run.name, "p"]
        last += ["", f"{scores.means[0]:.3f}"]
        for place, (row, log_p) in enumerate(zip(rows, scores.of(0), strict=True), start=1):
            seen = symbols[0 if window is None else max(0, place - window) : place]
            row += ["".join(["…", *seen[-7:]] if len(seen) > 8 else seen), f"{math.exp(log_p):.3f}"]
    about = "Under each model, the context that it saw, and the p that it gave the next character."
    if len(runs) == 1:
        about += " Any other model that you train joins it here."
    table = Rows(header, [*rows, last], marked=len(rows))
    return Page(f"“{word}” under each trained model", [about, table])
