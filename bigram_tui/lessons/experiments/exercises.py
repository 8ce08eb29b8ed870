"""The lecture's exercises."""

from collections.abc import Callable
from timeit import repeat

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.split import hold_out
from bigram_tui.engine.run import Run
from bigram_tui.errors import InputError
from bigram_tui.lessons.experiments.parts import best_of, small
from bigram_tui.settings import Training
from bigram_tui.views.page import Code, Lesson, Pictures, Plot, Rows, Series, page

KS = [0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
PAIRS = 20_000  # that the long forms are timed on


def dev_and_test(corpus: Corpus, seed: int) -> Lesson:
    corpus, note = small(corpus)
    if corpus.distinct < 3:
        raise InputError("three splits need at least three distinct words")
    tenth = max(1, corpus.distinct // 10)
    test = hold_out(corpus, tenth)
    rest = np.setdiff1d(np.arange(len(corpus.words)), test)
    dev = hold_out(corpus, tenth, rest)
    runs = []
    for k in KS:
        runs.append(Run(corpus, Training("counts", smoothing=k, order=3), rest, dev))
        yield None
    on_train, on_dev = np.array([(run.nll(), run.held_out_nll()) for run in runs]).T
    best, x = int(on_dev.argmin()), np.array(KS)
    series = [Series("train", x, on_train), Series("dev", x, on_dev, "second", best)]
    yield page(
        "Tune on dev, report on test",
        f"The trigram counts {len(rest) - len(dev):,} train words. {len(dev):,} dev words choose "
        f"its smoothing, and {len(test):,} test words stay unseen until then.",
        Pictures([Plot(series, "smoothing k", log_x=True)]),
        Rows(
            ["smoothing k", *(f"{k:g}" for k in KS)],
            [[f"{one.label} NLL", *(f"{nll:.3f}" for nll in one.y)] for one in series],
        ),
        f"◆ Dev chooses {best_of('k', KS, best)}. With that k alone, the test NLL is "
        f"{runs[best].model.nll(corpus.encoded.take(test)):.4f}. Had the test words chosen k, "
        "their NLL would flatter the model.",
        *note,
    )


def shortcuts(corpus: Corpus, seed: int) -> Lesson:
    corpus, note = small(corpus)
    tokens, V = torch.from_numpy(corpus.encoded.tokens[: PAIRS + 1]).long(), corpus.alphabet.size
    xs, ys = tokens[:-1], tokens[1:]
    W = torch.randn((V, V), generator=torch.Generator().manual_seed(seed))
    logits = W[xs]

    def written_out(logits: Tensor) -> Tensor:
        probs = logits.exp() / logits.exp().sum(1, keepdim=True)
        return -probs[torch.arange(len(ys)), ys].log().mean()

    def sooner(long: Callable[[], Tensor], short: Callable[[], Tensor]) -> str:
        slow, fast = (min(repeat(form, number=1, repeat=5)) for form in (long, short))
        return f"{1000 * fast:.2f} ms against {1000 * slow:.2f}"

    picking = sooner(lambda: F.one_hot(xs, V).float() @ W, lambda: W[xs])
    yield None
    scoring = sooner(lambda: written_out(logits), lambda: F.cross_entropy(logits, ys))
    same = torch.allclose(F.one_hot(xs, V).float() @ W, logits)
    yield page(
        "W[xs] and F.cross_entropy",
        f"A one-hot row only picks a row of W. Indexing skips its {V - 1:,} multiplications by "
        f"zero, and on {len(xs):,} pairs takes {picking}.",
        Code(f"logits = W[xs]\ntorch.allclose(F.one_hot(xs, {V}).float() @ W, logits)  # → {same}"),
        f"cross_entropy is softmax, log and mean in one, and takes {scoring}.",
        Code(
            "def costs(z): return -(z.exp() / z.exp().sum(1, keepdim=True)).log()\n"
            f"costs(logits)[torch.arange(len(ys)), ys].mean()  # → {written_out(logits):.4f}\n"
            f"F.cross_entropy(logits, ys)  # → {F.cross_entropy(logits, ys):.4f}"
        ),
        "Adding 100 to every logit changes no probability, but exp overflows. cross_entropy takes "
        "each row's largest away first.",
        Code(
            "costs(logits + 100)[torch.arange(len(ys)), ys].mean()"
            f"  # → {written_out(logits + 100):.4f}\n"
            f"F.cross_entropy(logits + 100, ys)  # → {F.cross_entropy(logits + 100, ys):.4f}"
        ),
        *note,
    )
