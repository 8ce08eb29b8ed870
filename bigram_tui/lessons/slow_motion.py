"""One draw and one training step, a frame at a time."""

import numpy as np
import torch

from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.engine.models.neural import Neural
from bigram_tui.engine.run import Run
from bigram_tui.engine.scoring import Scores
from bigram_tui.errors import InputError
from bigram_tui.lessons.page import Bars, Code, Page, Pages, Rows, Ruler
from bigram_tui.naming.invent import sampler_for
from bigram_tui.settings import Sampling
from bigram_tui.text import number


def likeliest(row: Floats, most: int, wanted: int) -> Ints:
    """The likeliest tokens, with one that must be among them, in token order."""
    order = np.argsort(-row, kind="stable")
    return np.sort(
        np.append(order[(order != wanted) & (row[order] >= row.max() / 1000)][: most - 1], wanted)
    )


def one_draw(run: Run, settings: Sampling, word: str) -> Pages:
    """The sampler's own draw of one of its words, replayed from its random numbers."""
    sampler, symbols = sampler_for(run, settings), run.corpus.symbols
    source, uniforms = sampler.trace(word)
    tokens = run.corpus.encode([word]).tokens[1:].tolist()
    log_probs = Scores(run, [word]).of(0)
    title, memory, pages = f"One draw from {run.name}", source.begin(1), []
    for position, (token, u) in enumerate(zip(tokens, uniforms, strict=True)):
        row = source.rows(memory, position)[0]
        row = row / row.sum()
        ends, shown = row.cumsum(), likeliest(row, 8, token)
        bars = [
            (symbols[t], row[t], f"{row[t]:.3f}   {max(0, ends[t] - row[t]):.3f} to {ends[t]:.3f}")
            for t in shown
        ]
        so_far = "." + "".join(symbols[t] for t in tokens[:position])
        so_far = so_far if len(so_far) < 30 else "…" + so_far[-28:]
        before, after = log_probs[:position].sum(), log_probs[: position + 1].sum()
        shaped = ", as the knobs and rules shape it" if settings.steered or settings.shaped else ""
        ask = f"So far “{so_far}”, with log-likelihood {before:.4f}. The next row{shaped}:"
        drawn = (
            f"u = {u:.4f} lands on “{symbols[token]}”, to which the model itself gives log p = "
            f"{log_probs[position]:.4f}. The sum is now {after:.4f}."
        )
        if not token:
            drawn += f"\nThe boundary ends the word: {word}"
        wait = "Each token owns a stretch of 0 to 1 as long as its probability. Next: a random u."
        marked = shown.tolist().index(token)
        pages.append(Page(title, [ask, Bars(bars), Ruler(symbols, row), wait]))
        pages.append(Page(title, [ask, Bars(bars, marked), Ruler(symbols, row, u), drawn]))
        if token:
            memory = source.advance(memory, np.array([token]))
    return tuple(pages)


def one_step(run: Run, first: int, second: int) -> Pages:
    """The next step as it touches one row of W. The run itself does not move."""
    model, symbols = run.model, run.corpus.symbols
    if not isinstance(model, Neural):
        raise InputError("a step in slow motion needs the neural model")
    N, V, l2, lr = model.words.pairs, model.size, model.settings.l2 or 0, model.settings.lr or 0
    counts, logits = N.row(first), model.W.detach()[first].cpu().double()
    p, gradient = logits.softmax(0), model.gradient()[first].cpu().double()
    updated = logits.clone()
    updated.grad = gradient
    optimizer = model.optimizer({"W": updated})
    optimizer.lr = lr
    optimizer.step()

    shown = np.union1d(likeliest(counts + 1, 4, second), [first])
    a, b, wide = symbols[first], symbols[second], f"[1, {V}]"
    cost, new_p = -p[second].log().item(), updated.softmax(0)[second].item()
    update = (
        f"W.data -= {lr:g} * W.grad"
        if model.choices()["optimizer"] == "descent"
        else "adam.step()  # a first step of Adam, which this big alphabet needs"
    )

    def cells(values: torch.Tensor, form: str) -> list[str]:
        return [f"{value:{form}}" for value in values.detach()[shown].tolist()]

    stages = [
        ("one-hot", wide, cells((torch.arange(V) == first).int(), "d"),
         f"The input “{a}” is token {first}: a row of {V:,} zeros with a single 1.",
         f"x = F.one_hot(torch.tensor([{first}]), {V}).float()"),
        ("row of W", wide, cells(logits, ".4f"),
         f"Times W, of shape [{V}, {V}], the 1 picks out row {first}. These are the logits.",
         "logits = x @ W"),
        ("exp", wide, cells(logits.exp(), ".4f"),
         "exp makes them positive, like counts. So logits are log-counts.",
         "counts = logits.exp()"),
        ("normalise", wide, cells(p, ".4f"),
         f"Dividing by the row's sum, {logits.exp().sum():.4f}, gives probabilities.",
         "probs = counts / counts.sum(1, keepdim=True)"),
        ("loss", "[]", [f"{cost:.4f}" if token == second else "" for token in shown],
         f"“{a}{b}” costs −log {p[second]:.4g} = {cost:.4f}. It is {number(counts[second])} "
         f"of the {number(N.total)} pairs whose mean cost, plus the penalty, is the loss.",
         f"loss = -probs[torch.arange(len(ys)), ys].log().mean() + {l2:g} * (W**2).mean()"),
        ("gradient", f"[{V}, {V}]", cells(gradient, ".2e"),
         f"Row {first} of the gradient, from every pair that starts with “{a}”. A negative entry "
         "says that raising that weight would lower the loss.",
         "W.grad = None; loss.backward()"),
        ("update", f"[{V}, {V}]", cells(updated, ".4f"),
         f"Each weight moves against its gradient. P({b} | {a}) goes from {p[second]:.4g} to "
         f"{new_p:.4g}.", update),
    ]  # fmt: skip
    header = ["", "shape", *(symbols[token] for token in shown)]
    rows = [[name, shape, *values] for name, shape, values, _, _ in stages]
    blank = [[name, *[""] * (len(header) - 1)] for name, *_ in stages]
    return tuple(
        Page(
            f"One training step, for {a} → {b} · {len(shown)} of {V:,} columns",
            [Rows(header, rows[: i + 1] + blank[i + 1 :], marked=i), text, Code(code)],
        )
        for i, (*_, text, code) in enumerate(stages)
    )
