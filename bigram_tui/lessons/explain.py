"""The arithmetic behind a cell or a loss, and the code that gives the same number.

The code uses the lecture's names, or `model` for what `bigram_tui.train` gives.
"""

import math

import numpy as np

from bigram_tui.corpus.arrays import unique
from bigram_tui.corpus.pairs import Pairs
from bigram_tui.engine.bigram import Bigram
from bigram_tui.engine.models.counts import Counts
from bigram_tui.engine.models.grams.trie import match
from bigram_tui.engine.models.neural import Neural
from bigram_tui.engine.models.ngram import Ngram
from bigram_tui.engine.run import Run
from bigram_tui.text import number, plural
from bigram_tui.views.matrix import MatrixView
from bigram_tui.views.page import Block, Code, Page, Rows


def log(p: float) -> float:
    return math.log(p) if p > 0 else -math.inf


def normalising(k: float) -> str:
    return f"P = (N + {k:g}) / (N + {k:g}).sum(1, keepdim=True)"


def code_for_P(model: Bigram) -> str:
    if isinstance(model, Neural):
        return "P = W.exp() / W.exp().sum(1, keepdim=True)  # softmax"
    if isinstance(model, Counts):
        return normalising(model.settings.smoothing or 0)
    return f"P = torch.ones({model.size}, {model.size}) / {model.size}"


def code_for_nll(model: Bigram) -> str:
    if model.words.weights is None:
        return "-P[xs, ys].log().mean()"
    return "-torch.xlogy(N, P).sum() / N.sum()"


def fraction(N: Pairs, row: int, second: int, k: float) -> str:
    count, total = N.row(row)[second], N.row_totals[row]
    if not total + k:
        return f"1 / {N.size:,}"
    return f"({number(count)} + {k:g}) / ({number(total)} + {N.size:,} × {k:g})"


def origin(model: Bigram, row: int, second: int) -> str:
    """How it comes by P[row, second]."""
    if isinstance(model, Neural):
        logits = model.W.detach()[row].cpu().double()
        return f"exp({logits[second]:.4f}) / {logits.exp().sum():.4f}"
    if isinstance(model, Counts):
        return fraction(model.N, row, second, model.settings.smoothing or 0)
    return f"1 / {model.size:,}"


def back_off(model: Ngram, run: Run, text: str, second: int) -> Rows:
    """Kneser-Ney from the shortest context up, for the token after the text."""
    word = run.corpus.encode([text + (run.corpus.alphabet.chars[second] if second else "")])
    table, p, rows = model.estimate, 1 / model.size, []
    shown = [run.corpus.symbols[token] for token in word.tokens[: len(text) + 1]]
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
    N, a, b = matrix.N, matrix.context_text(first), matrix.corpus.symbols[second]
    counted = matrix.counted(np.array([first]))[0, second]
    blocks: list[Block] = [
        f"In the list, “{a}” comes {plural(N.row_totals[first], 'time')}, and "
        f"{number(N.row(first)[second])} of those go on to “{b}”. By the counts, with smoothing "
        f"k = {matrix.k:g}:\np = {fraction(N, first, second, matrix.k)} = {counted:.4g}, and "
        f"log p = {log(counted):.4f}"
    ]
    code = []
    if isinstance(run.model, Bigram):
        row = matrix.row_of(first)
        if matrix.view in ("counts", "probabilities", "difference") and counted_at_all(
            matrix, first
        ):
            code = [f"N[{row}, {second}]  # → {N.row(first)[second]:.10g}", normalising(matrix.k)]
            code.append(f"P[{row}, {second}]  # → {counted:.4g}")
        if matrix.predicted:
            lines, own = by_the_table(matrix, run.model, first, second)
            code = [line.replace("P", "P_counts") for line in code]
            blocks, code = [*blocks, *lines], [*code, *own]
    else:
        lines, code = by_the_model(matrix, run, first, second)
        blocks += lines
    if matrix.view == "difference":
        p, value = matrix.probability(first, second), matrix.cell(first, second)
        share = f"{number(N.row_totals[first])} / {number(matrix.corpus.pairs.total)}"
        blocks.append(
            f"The difference, times the row's share of all pairs:\n"
            f"({p:.4g} − {counted:.4g}) × {share} = {value:.3g}"
        )
    if code:
        blocks.append(Code("\n".join(code)))
    return Page(f"The cell {a} → {b} · {matrix.title}", blocks)


def counted_at_all(matrix: MatrixView, first: int) -> bool:
    return bool(matrix.N.row_totals[first] + matrix.k)


def by_the_table(
    matrix: MatrixView, model: Bigram, first: int, second: int
) -> tuple[list[Block], list[str]]:
    row, p, name = matrix.row_of(first), matrix.probability(first, second), model.settings.model
    how = ", a softmax: exp of the weight over the row's sum of exps" if model.traits.has_W else ""
    lines: list[Block] = [f"By {name}{how}:\np = {origin(model, row, second)} = {p:.4g}"]
    code = [code_for_P(model), f"P[{row}, {second}]  # → {p:.4g}"]
    if matrix.view == "gradient" and isinstance(model, Neural):
        N, l2, value = model.N, model.settings.l2, matrix.cell(first, second)
        lines.append(
            f"gradient = (expected − counted) / pairs + the penalty's\n= ({p:.4g} × "
            f"{number(N.row_totals[row])} − {number(N.row(row)[second])}) / {number(N.total)} + 2 "
            f"× {l2:g} × {model.W.detach()[row, second]:.4f} / {model.W.numel():,} = {value:.3g}"
        )
        code.append(f"loss = {code_for_nll(model)} + {l2:g} * (W**2).mean()")
        code += ["loss.backward()", f"W.grad[{row}, {second}]  # → {value:.3g}"]
    return lines, code


def by_the_model(
    matrix: MatrixView, run: Run, first: int, second: int
) -> tuple[list[Block], list[str]]:
    chars, p = matrix.corpus.alphabet.chars, matrix.probability(first, second)
    before = matrix.prefix + chars[first] if first else ""
    lines: list[Block]
    if isinstance(run.model, Ngram):
        lines = [
            f"By {run.name}, which builds on shorter contexts. Those count a character once for "
            "each one ever seen before them.",
            back_off(run.model, run, before, second),
        ]
    else:
        lines = [
            f"By {run.name}: it gives each of {run.model.size:,} tokens a score, and softmax turns "
            f"the scores into probabilities. That of “{matrix.corpus.symbols[second]}” is "
            f"p = {p:.4g}."
        ]
    word = before + chars[second].strip("\n")
    if not word or word != run.corpus.prepare(word):
        return lines, []
    return lines, [f"math.exp(model.score({word!r}).log_probs[{len(before)}])  # → {p:.4g}"]


def explain_loss(run: Run) -> Page:
    model, corpus, score = run.model, run.corpus, run.training_score
    N, weights = score.words.pairs, score.words.pair_weights
    log_probs = model.score(score.words) if isinstance(model, Bigram) else score.log_probs
    each = -log_probs if weights is None else -log_probs * weights
    _, which = unique(score.words.tokens[:-1] * N.size + score.words.tokens[1:])
    costs = np.bincount(which, each)  # by distinct pair, in N's order
    top = np.argsort(-N.counts, kind="stable")[:4]
    sums = [(corpus.pair(N.first[i], N.second[i]), N.counts[i], costs[i]) for i in top]
    if others := len(costs) - len(top):
        rest = np.delete(N.counts, top).sum(), np.delete(costs, top).sum()
        sums.append((f"{others:,} more", *rest))
    sums.append(("all", N.total, costs.sum()))
    rows = [(name, number(n), f"{cost / n:.4f}", f"{cost:,.1f}") for name, n, cost in sums]
    nll = score.nll
    result = f"NLL = {costs.sum():,.1f} / {number(N.total)} = {nll:.6f}"
    result += f"; guessing evenly costs log {N.size:,} = {math.log(N.size):.4f}"
    code = f"model.nll  # → {nll:.6f}"
    if isinstance(model, Bigram):
        code = f"{code_for_P(model)}\nnll = {code_for_nll(model)}  # → {nll:.4f}"
    if isinstance(model, Neural):
        l2, square = model.settings.l2 or 0, model.W.detach().square().mean().item()
        result += f"\nloss = NLL + L2 penalty = {nll:.6f} + {l2:g} × {square:.4f}"
        result += f" = {nll + l2 * square:.6f}"
        code += f"\nloss = nll + {l2:g} * (W**2).mean()  # → {nll + l2 * square:.4f}"
        if last := run.history.last:
            result += f"\nStep {last.step:,} read {last.loss:.6f}, before its own update."
    which_words = "the" if score.whole else "an even pick of"
    at_step = f" at step {run.weights_step():,}" if run.traits.learns else ""
    return Page(
        f"The loss of {run.name}{at_step}",
        [
            f"The likelihood of {which_words} {plural(len(score.words), 'training word')} is the "
            "product of every pair's p. Its log is a sum. Negated and averaged, that is the "
            "negative log-likelihood (NLL), also called cross-entropy. Each pair costs −log p.",
            Rows(("pair", "count", "× mean −log p", "= cost"), rows, marked=len(rows) - 1),
            result,
            Code(code),
        ],
    )
