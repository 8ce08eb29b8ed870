"""One draw and one training step, a frame at a time."""

import numpy as np
import torch

from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.engine.models.neural import Neural
from bigram_tui.engine.run import Run
from bigram_tui.engine.scoring import Scores
from bigram_tui.errors import InputError
from bigram_tui.lessons.explain import code_for_nll, code_for_P
from bigram_tui.naming.invent import sampler_for
from bigram_tui.settings import Sampling
from bigram_tui.text import number
from bigram_tui.views.page import Bars, Code, Heat, Page, Pages, Pictures, Rows, Ruler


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
        wait = "Each token owns a stretch of 0 to 1, as long as its p. A random number, u, picks."
        heading = "p       its stretch"
        marked = shown.tolist().index(token)
        pages.append(Page(title, [ask, Bars(bars, heading=heading), Ruler(symbols, row), wait]))
        pages.append(Page(title, [ask, Bars(bars, marked, heading), Ruler(symbols, row, u), drawn]))
        if token:
            memory = source.advance(memory, np.array([token]))
    return tuple(pages)


def forward_pass(run: Run, row: int, second: int, context: str) -> Pictures:
    """One-hot → W → softmax, for the commonest tokens."""
    assert isinstance(run.model, Neural)
    V, symbols = run.model.size, run.corpus.symbols
    tokens = np.union1d(run.corpus.by_frequency[:27], [row % V, second])
    labels, marked = [symbols[t] for t in tokens], tokens.tolist().index(row % V)
    W = run.model.W.detach().cpu().numpy()[row - row % V + tokens][:, tokens]
    p = run.model.rows(np.array([row]))[:, tokens]
    one_hot = np.where(tokens == row % V, 1.0, -1.0)[:, None]
    return Pictures(
        [
            Heat("one-hot", labels, [""], one_hot, marked=marked),
            Heat("@ W", labels, labels, np.clip(W / 8 + 0.5, 0, 1), True, marked),
            Heat("→ softmax of that row", [context[-1]], labels, np.sqrt(p / p.max())),
        ]
    )


def one_step(run: Run, row: int, second: int, context: str, chosen: str = "") -> Pages:
    """The next step as it touches one row of W. The run itself does not move.

    `chosen` is the model that the user is looking at, if it is another.
    """
    model, symbols = run.model, run.corpus.symbols
    if not isinstance(model, Neural):
        raise InputError("a step in slow motion needs the neural model")
    N, V, l2, lr = model.N, model.size, model.settings.l2 or 0, model.settings.lr or 0
    counts, logits = N.row(row), model.W.detach()[row].cpu().double()
    p, gradient = logits.softmax(0), model.gradient()[row].cpu().double()
    updated = logits.clone()
    updated.grad = gradient
    optimizer = model.optimizer({"W": updated})
    optimizer.lr = lr
    optimizer.step()

    shown = np.union1d(likeliest(counts + 1, 4, second), [row % V])
    a, b, wide, whole = context, symbols[second], f"[1, {V}]", f"[{N.height}, {V}]"
    cost, new_p = -p[second].log().item(), updated.detach().softmax(0)[second].item()
    update = f"W.data -= {lr:g} * W.grad"
    if model.choices()["optimizer"] != "descent":  # as a big alphabet needs
        update = f"torch.optim.Adam([W], {lr:g}, eps=1e-12).step()"

    def cells(values: torch.Tensor, form: str) -> list[str]:
        return [f"{value:{form}}" for value in values.detach()[shown].tolist()]

    stages = [
        ("one-hot", f"[1, {N.height}]", cells((torch.arange(V) == row % V).int(), "d"),
         f"The input “{a}” is number {row}: a row of {N.height:,} zeros with a single 1.",
         f"x = F.one_hot(torch.tensor([{row}]), {N.height}).float()\nx[0, {row}]  # → 1"),
        ("row of W", wide, cells(logits, ".4f"),
         f"Times W, the 1 picks out row {row}. These scores are called logits.",
         f"logits = x @ W\nlogits[0, {second}]  # → {logits[second]:.4f}"),
        ("exp", wide, cells(logits.exp(), ".4f"),
         "exp makes them positive, like counts. So logits are log-counts.",
         f"counts = logits.exp()\ncounts[0, {second}]  # → {logits[second].exp():.4f}"),
        ("normalise", wide, cells(p, ".4f"),
         f"Dividing by their sum, {logits.exp().sum():.4f}, gives probabilities. These two steps "
         "together are softmax.",
         f"probs = counts / counts.sum(1, keepdim=True)\nprobs[0, {second}]  # → {p[second]:.4f}"),
        ("cost", "[]", [f"{cost:.4f}" if token == second else "" for token in shown],
         f"“{a}{b}” costs −log {p[second]:.4g} = {cost:.4f}. It is {number(counts[second])} "
         f"of the {number(N.total)} pairs whose mean cost, plus the L2 penalty, is the loss.",
         f"-probs[0, {second}].log()  # → {cost:.4f}"),
        ("gradient", whole, cells(gradient, ".2e"),
         f"Row {row} of the gradient, from every pair that starts with “{a}”. A negative entry "
         "says that raising that weight would lower the loss.",
         f"{code_for_P(model)}\nloss = {code_for_nll(model)} + {l2:g} * (W**2).mean()\n"
         f"loss.backward()\nW.grad[{row}, {second}]  # → {gradient[second]:.2e}"),
        ("update", whole, cells(updated, ".4f"),
         f"Each weight moves against its gradient. P({b} | {a}) goes from {p[second]:.4g} to "
         f"{new_p:.4g}.", f"{update}\nW[{row}, {second}]  # → {updated.detach()[second]:.4f}"),
    ]  # fmt: skip
    header = ["", "shape", *(symbols[token] for token in shown)]
    rows = [[name, shape, *values] for name, shape, values, _, _ in stages]
    blank = [[name, *[""] * (len(header) - 1)] for name, *_ in stages]
    title = f"One training step of {run.name}, for {a} → {b}"
    about = f"A single 1 picks the row for “{a}” out of W, and softmax turns it into probabilities."
    if chosen:
        about = (
            f"This is {run.name}, not {chosen}: only its step is small enough to follow. {about}"
        )
    return Page(title, [about, forward_pass(run, row, second, context)]), *(
        Page(
            f"{title} · {len(shown)} of {V:,} columns",
            [Rows(header, rows[: i + 1] + blank[i + 1 :], marked=i), text, Code(code)],
        )
        for i, (*_, text, code) in enumerate(stages)
    )
