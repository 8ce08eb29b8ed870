"""A view of the matrix: its numbers, their heat and their labels, for the screen and for export."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from bigram_tui.corpus.arrays import Floats, Ints, blocks
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.model import Traits, pick
from bigram_tui.engine.models.counts import normalise
from bigram_tui.errors import InputError
from bigram_tui.settings import VIEWS
from bigram_tui.text import compact

if TYPE_CHECKING:
    from bigram_tui.engine.run import Run

FROM_COUNTS = ("counts", "probabilities")  # need no model
FROM_W = ("weights", "gradient")
SMALL_CHANGES = ("difference", "gradient")  # centred on zero, on a log scale both ways
SIGNED = (*SMALL_CHANGES, "weights")


@dataclass(frozen=True, eq=False)
class Predictions:
    """A model's next-character probabilities at one moment."""

    model: str
    traits: Traits
    step: int
    prefix: str  # what comes before each row's character
    P: Floats  # [V, V]
    W: Floats | None = None  # [V, V], in the view that shows it
    gradient: Floats | None = None  # likewise


def predictions(run: "Run", prefix: str = "", view: str = "model") -> Predictions:
    """P(next | prefix + the row's character). Row 0 is the start of a word."""
    from bigram_tui.engine.models.neural import Neural

    model, listed = run.model, run.corpus.as_read.alphabet
    V, own = listed.size, run.corpus.alphabet.encode(listed.chars)  # a model may have more tokens
    memory = model.begin(1)
    for token in run.corpus.encode([prefix]).tokens[:-1]:
        _, memory = model.step(memory, np.array([token]))
    P = np.empty((V, V), np.float32 if V > 1000 else float)
    P[0] = np.exp(model.step(model.begin(1), np.zeros(1, int))[0][:, own])
    for tokens in blocks(np.arange(1, V), model.batch_limit(len(prefix) + 2)):
        log_probs, _ = model.step(pick(memory, np.zeros(len(tokens), int)), own[tokens])
        P[tokens] = np.exp(log_probs if model.size == V else log_probs[:, own])
    found = Predictions(run.name, run.traits, run.history.steps, prefix, P)
    if view == "weights" and isinstance(model, Neural):
        return replace(found, W=model.tensors()["W"].cpu().numpy())
    if view == "gradient" and isinstance(model, Neural):
        return replace(found, gradient=model.gradient().cpu().numpy())
    return found


def check_view(view: str, model: str, traits: Traits) -> None:
    if view not in (*VIEWS, "loss"):
        raise InputError(f"`view` must be one of {', '.join(VIEWS)} or loss, not {view}")
    if view in FROM_W and not traits.has_W:
        raise InputError(f"`view={view}` shows the neural model, not {model}")
    if view == "loss" and not traits.learns:
        raise InputError(f"{model} is not trained, so it has no loss curve: choose another model")


@dataclass(frozen=True)
class MatrixView:
    corpus: Corpus
    view: str
    k: float  # the smoothing of the counts
    predicted: Predictions | None = None  # for a view that is not from the counts alone

    @classmethod
    def of(cls, run: "Run", view: str, k: float, prefix: str = "") -> "MatrixView":
        predicted = None if view in FROM_COUNTS else predictions(run, prefix, view)
        return cls(run.corpus.as_read, view, k, predicted)

    @property
    def title(self) -> str:
        return VIEWS[self.view].format(self.predicted and self.predicted.model)

    @property
    def remarks(self) -> list[str]:
        """What the title leaves out."""
        remarks = []
        if self.view == "difference":
            remarks.append("× row share")
        if self.view in (*FROM_COUNTS, "difference"):
            remarks.append(f"k {self.k:g}")
        if self.predicted and self.predicted.traits.learns:
            remarks.append(f"step {self.predicted.step:,}")
        return remarks

    def start(self, first: int) -> str | None:
        """The start of a word that this row follows, if the model sees more than one character."""
        if self.predicted is None or self.predicted.traits.lecture_table:
            return None
        return self.predicted.prefix + self.corpus.alphabet.chars[first] if first else ""

    def counted(self, tokens: Ints) -> Floats:
        """The counts model's rows."""
        return normalise(self.corpus.pairs.rows(tokens), self.k)

    def rows(self, tokens: Ints) -> Floats:
        """[len(tokens), V]. Only the rows asked for are worked out."""
        N, predicted = self.corpus.pairs, self.predicted
        if self.view == "counts":
            return N.rows(tokens)
        if predicted is None:
            return self.counted(tokens)
        if self.view == "difference":  # weighted by how common the row is
            shares = N.row_totals[tokens, None] / N.total
            return np.asarray((predicted.P[tokens] - self.counted(tokens)) * shares)
        if predicted.W is not None:
            return predicted.W[tokens]
        if predicted.gradient is not None:
            return predicted.gradient[tokens]
        return predicted.P[tokens]

    def cell(self, first: int, second: int) -> float:
        return float(self.rows(np.array([first]))[0, second])

    def probability(self, first: int, second: int) -> float:
        """By the model in view."""
        if self.predicted:
            return float(self.predicted.P[first, second])
        return float(self.counted(np.array([first]))[0, second])

    @cached_property
    def scale(self) -> tuple[float, float]:
        """The ends of the legend. They hold still in training, so that a change is a change."""
        N = self.corpus.pairs
        if self.view == "counts":
            return float(N.counts.min()), float(N.counts.max())
        if self.view in SMALL_CHANGES:
            return -float(N.counts.max()) / N.total, float(N.counts.max()) / N.total
        if self.view == "weights":
            return -4.0, 4.0
        return 10.0 ** -np.ceil(np.log10(30 * N.size)), 1.0

    def heat(self, values: Floats) -> Floats:
        """From 0 to 1 on a log scale (weights are logs already); -1 for a count or chance of 0."""
        low, high = self.scale
        if self.view == "weights":
            return np.clip((values - low) / (high - low), 0, 1)
        if self.view in SMALL_CHANGES:
            stretched = np.arcsinh(values / high * 2000) / np.arcsinh(2000)
            return np.asarray(np.clip(0.5 + stretched / 2, 0, 1))
        heat = np.log(np.maximum(values, low) / low) / max(np.log(high / low), 1e-9)
        return np.where(values > 0, np.minimum(heat, 1), -1)

    def label(self, value: float) -> str:
        """A cell's number in at most five characters."""
        if self.view == "counts":
            return compact(value)
        if self.view == "weights":
            return f"{value:.2f}" if abs(value) < 9.99 else f"{value:.0f}"[:5]
        if abs(value) < 1e-9:
            return "0" if value == 0 else "~0"
        if abs(value) < 0.001:
            return f"{value:.0e}".replace("e-0", "e-")
        return f"{value:.3f}".replace("0.", ".", 1)
