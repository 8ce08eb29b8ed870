"""The arithmetic behind a cell, a loss or a word's score, and the torch that does it."""

import math

import numpy as np

from bigram_tui.corpus.arrays import unique
from bigram_tui.corpus.pairs import Pairs
from bigram_tui.engine.loss import mean_nll
from bigram_tui.engine.models.counts import Counts
from bigram_tui.engine.models.grams.trie import match
from bigram_tui.engine.models.neural import Neural
from bigram_tui.engine.models.ngram import Ngram
from bigram_tui.engine.run import Run
from bigram_tui.engine.scoring import Scores
from bigram_tui.errors import InputError
from bigram_tui.lessons.page import Block, Code, Page, Rows
from bigram_tui.text import number, plural
from bigram_tui.views.matrix import MatrixView

NORMALISE = "P = (N + k) / (N + k).sum(1, keepdim=True)"


def log(p: float) -> float:
    return math.log(p) if p > 0 else -math.inf


def fraction(N: Pairs, first: int, second: int, k: float) -> str:
    count, total = N.row(first)[second], N.row_totals[first]
    if not total + k:
        return f"1 / {N.size:,}"
    return f"({number(count)} + {k:g}) / ({number(total)} + {N.size:,} × {k:g})"


def origin(run: Run, first: int, second: int) -> str:
    """How a bigram model comes by P[first, second]."""
    model = run.model
    if isinstance(model, Neural):
        row = model.W.detach()[first].cpu().double()
        return f"exp({row[second]:.4f}) / {row.exp().sum():.4f}"
    if isinstance(model, Counts):
        return fraction(model.words.pairs, first, second, model.settings.smoothing or 0)
    return f"1 / {model.size:,}" if run.traits.lecture_table else ""


def back_off(model: Ngram, run: Run, text: str, second: int) -> Rows:
    """Kneser-Ney from the shortest context up, for the token after the text."""
    word = run.corpus.encode([text + (run.corpus.alphabet.chars[second] if second else "")])
    table, p, rows = model.estimate, 1 / model.size, []
    shown = [".", *(run.corpus.symbols[token] for token in word.tokens[1 : len(text) + 1])]
    for k, (pairs, contexts, grams) in enumerate(match(table.levels, word)):
        for place in np.flatnonzero(pairs == len(text)):
            tally, cut, gram = table.tallies[k], table.discounts[k], grams[place]
            backoff, own, mass = tally.backoff(cut)[contexts[place]], "0", 0.0
            if gram >= 0 and tally.unit[gram]:
                count, total = tally.share[gram] / tally.unit[gram], 1 / tally.unit[gram]
                own = f"({count:,.6g} − {cut[tally.kind[gram]]:.2f}) / {total:,.7g}"
                mass = tally.mass(cut)[gram]
            formula, p = f"{own} + {backoff:.4f} × {p:.4f}", mass + backoff * p
            rows.append(("".join(shown[len(shown) - k :]) or "nothing", formula, f"{p:.4g}"))
    return Rows(("after", "(count − discount) / total + backoff × the line above", "p"), rows)


def explain_cell(matrix: MatrixView, run: Run, first: int, second: int) -> Page:
    corpus, N = matrix.corpus, matrix.corpus.pairs
    a, b = corpus.symbols[first], corpus.symbols[second]
    count, counted = N.row(first)[second], matrix.counted(np.array([first]))[0, second]
    blocks: list[Block] = [
        f"“{a}” is token {first} and “{b}” is token {second}. Of the "
        f"{number(N.row_totals[first])} pairs that start with “{a}”, {number(count)} go on to "
        f"“{b}”, so N[{first}, {second}] = {number(count)}.",
        f"By the counts, P[{first}, {second}] = {fraction(N, first, second, matrix.k)} "
        f"= {counted:.4g}\nlog {counted:.4g} = {log(counted):.4f}",
    ]
    title = f"The cell {a} → {b} · {matrix.title}"
    if matrix.predicted is None:
        return Page(
            title, [*blocks, Code(f"N.index_put_((xs, ys), ones, accumulate=True)\n{NORMALISE}")]
        )
    p, value = matrix.probability(first, second), matrix.cell(first, second)
    if (before := matrix.start(first)) is not None:
        going_on, starting, _ = corpus.continuing(before, second)
        seen = f"Of {plural(starting, 'word')} that start “.{before}”, {number(going_on)}"
        seen += f" go on to “{b}”."
        blocks = [blocks[1], seen] if matrix.view == "difference" else [seen]
    code = "P = model(prefix).softmax(-1)"
    if isinstance(run.model, Ngram):
        blocks.append(back_off(run.model, run, before or "", second))
        blocks.append("A shorter context counts a gram once for each token ever seen before it.")
        code = "p = (count - discount).clamp(min=0) / total + backoff * p"
    elif run.traits.lecture_table:
        blocks.append(f"{run.name}: p = {origin(run, first, second)} = {p:.4g}")
        code = "P = W.exp() / W.exp().sum(1, keepdim=True)" if run.traits.has_W else code
    else:
        blocks.append(
            f"After “.{before}” the {run.name} gives a logit to each of {N.size:,} tokens. Softmax "
            f"turns the one for “{b}” into p = exp({log(p):.4f}) = {p:.4g}."
        )
    if matrix.view == "difference":
        share = f"{number(N.row_totals[first])} / {number(N.total)}"
        blocks.append(f"difference = ({p:.4g} − {counted:.4g}) × {share} = {value:.3g}")
        code = "(P_model - P) * N.sum(1, keepdim=True) / N.sum()"
    if matrix.view == "gradient" and isinstance(run.model, Neural):
        own, l2, W = run.model.words.pairs, run.model.settings.l2, run.model.W.detach()
        blocks.append(
            f"gradient = (expected − counted) / pairs + the penalty's\n= ({p:.4g} × "
            f"{number(own.row_totals[first])} − {number(own.row(first)[second])}) / "
            f"{number(own.total)} + 2 × {l2:g} × {W[first, second]:.4f} / "
            f"{N.size**2:,} = {value:.3g}"
        )
        code = "loss.backward()  # fills W.grad"
    return Page(title, [*blocks, Code(code)])


def explain_loss(run: Run) -> Page:
    model, corpus = run.model, run.corpus
    words = model.words if run.traits.lecture_table else model.words.thinned(1000)
    N, weights = words.pairs, words.pair_weights
    log_probs = model.score(words)
    each = -log_probs if weights is None else -log_probs * weights
    _, which = unique(words.tokens[:-1] * words.size + words.tokens[1:])
    costs = np.bincount(which, each)  # by distinct pair, in N's order
    top = np.argsort(-N.counts, kind="stable")[:4]
    sums = [(corpus.pair(N.first[i], N.second[i]), N.counts[i], costs[i]) for i in top]
    if others := len(costs) - len(top):
        sums.append(
            (f"{others:,} more", np.delete(N.counts, top).sum(), np.delete(costs, top).sum())
        )
    sums.append(("all", N.total, costs.sum()))
    rows = [(name, number(n), f"{cost / n:.4f}", f"{cost:,.1f}") for name, n, cost in sums]
    nll = mean_nll(log_probs, weights)
    which_words = "the" if words is model.words else "an even pick of"
    result = f"NLL = {costs.sum():,.1f} / {number(N.total)} = {nll:.6f}"
    result += f"; guessing evenly costs log {N.size:,} = {math.log(N.size):.4f}"
    code = "nll = -P[xs, ys].log().mean()  # = F.cross_entropy(logits, ys)"
    if isinstance(model, Neural):
        l2, square = model.settings.l2 or 0, model.W.detach().square().mean().item()
        result += f"\nloss = {nll:.6f} + {l2:g} × {square:.4f} = {nll + l2 * square:.6f}"
        code += "\nloss = nll + l2 * (W**2).mean()"
    return Page(
        f"The loss of {run.name} as it stands",
        [
            f"The likelihood of {which_words} {plural(len(words), 'training word')} is the product "
            "of every pair's p. Its log is a sum; negated and averaged, that is the NLL, also "
            "called cross-entropy. Each pair costs −log p.",
            Rows(("pair", "count", "× mean −log p", "= cost"), rows, marked=len(rows) - 1),
            result,
            Code(code),
        ],
    )


def explain_word(run: Run, word: str) -> Page:
    if lacking := run.corpus.alphabet.lacks(word):
        raise InputError(f"the list has no '{lacking[0]}', so no model of it can score this word")
    scores, tokens = Scores(run, [word]), run.corpus.encode([word]).tokens.tolist()
    rows = [
        (run.corpus.pair(a, b), origin(run, a, b), f"{math.exp(log_p):.4g}", f"{log_p:.4f}")
        for a, b, log_p in zip(tokens, tokens[1:], scores.of(0).tolist(), strict=False)
    ]
    total, mean = scores.totals[0], scores.means[0]
    code = (
        "P[xs, ys].log()"
        if run.traits.lecture_table
        else "-F.cross_entropy(logits, ys, reduction='none')"
    )
    return Page(
        f"The score of “{word}” under {run.name}",
        [
            f"log-likelihood = the sum of the last column = {total:.4f}\n"
            f"NLL = {-total:.4f} / {len(rows)} pairs = {mean:.4f}",
            Code(f"log_probs = {code}\nnll = -log_probs.mean()"),
            Rows(("pair", "from" if run.traits.lecture_table else "", "p", "log p"), rows),
        ],
    )
