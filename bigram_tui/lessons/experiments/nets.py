"""Experiments on training a net."""

import numpy as np

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.history import held_out_losses, losses
from bigram_tui.engine.models.lecture_mlp import LectureMlp
from bigram_tui.engine.run import Run
from bigram_tui.engine.training import descend
from bigram_tui.errors import InputError
from bigram_tui.lessons.experiments.parts import few_and_held, small
from bigram_tui.settings import Training
from bigram_tui.text import plural
from bigram_tui.views.page import Lesson, Pictures, Plot, Series, page

RATES = np.geomspace(0.001, 10, 600)
SMOOTHED = 30  # steps


def overfitting(corpus: Corpus, seed: int) -> Lesson:
    corpus, note = small(corpus)
    few, held = few_and_held(corpus, 300)
    if not len(held):
        raise InputError("with a single distinct word, none can be held out")
    asked = Training("mlp", hidden=64, dropout=0, l2=0, steps=400, lr=0.005, seed=seed)
    run = Run(corpus, asked, few, held)
    for step in run.fit():
        if step.held_out_nll is None:
            yield None
            continue
        steps, nlls = held_out_losses(run.history.curve)
        best = int(nlls.argmin())
        batches = Series("training batches", *losses(run.history.curve), noisy=True)
        verdict = f"◆ Held-out NLL was lowest at step {steps[best]:,.0f}: {nlls[best]:.3f}."
        if best < len(steps) - 1:
            verdict += (
                f" It is now {nlls[-1]:.3f}, while training NLL has gone on falling: the net "
            )
            verdict += "is learning its words by heart. So a run keeps its best weights."
        yield page(
            "Overfitting",
            f"An MLP of {run.model.parameters:,} parameters learns {plural(len(few), 'word')}, "
            f"with nothing to hold it back. {len(held):,} others are held out.",
            Pictures([Plot([batches, Series("held-out", steps, nlls, "second", best)])]),
            verdict,
            *note,
        )


def rate_sweep(corpus: Corpus, seed: int) -> Lesson:
    corpus, note = small(corpus)
    model = LectureMlp(corpus.encoded, Training("lecture_mlp", batch=32, seed=seed))
    optimizer, nlls = model.optimizer(model.weights), list[float]()
    steps = descend(model, optimizer)
    for rate in RATES.tolist():
        optimizer.lr = rate
        nlls.append(next(steps)[0])
        over = len(nlls) == len(RATES) or not nlls[-1] < 1.5 * nlls[0]
        if not over and len(nlls) % (2 * SMOOTHED):
            yield None
            continue
        width = min(SMOOTHED, len(nlls))
        y = np.convolve(nlls, np.ones(width) / width, "valid")
        x, best = RATES[width // 2 :][: len(y)], int(y.argmin())
        verdict = f"◆ The loss is lowest near a rate of {x[best]:.2g}, and steps overshoot beyond "
        verdict += "it. Train at that rate, or a little under."
        yield page(
            "Sweeping the rate",
            "The next lecture's MLP takes one step at each rate, each a little higher than the "
            f"last. The curve is the mean of {width} steps.",
            Pictures([Plot([Series("", x, y, best=best)], "rate", log_x=True)]),
            verdict if over else "Sweeping…",
            *note,
        )
        if over:
            return
