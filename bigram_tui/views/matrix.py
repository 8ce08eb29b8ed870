"""A view of the matrix: its numbers, their heat and their labels, for the screen and for export."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from bigram_tui.corpus.arrays import Floats, Ints, blocks
from bigram_tui.corpus.contexts import pairs_after
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.pairs import Pairs
from bigram_tui.engine.bigram import Bigram
from bigram_tui.engine.model import Traits, pick
from bigram_tui.engine.models.counts import normalise
from bigram_tui.errors import InputError
from bigram_tui.settings import VIEWS
from bigram_tui.text import compact

if TYPE_CHECKING:
    from bigram_tui.engine.run import Run

FROM_COUNTS = ("counts", "probabilities")  # need no model
FROM_W = ("weights", "gradient")
INSIDE = ("embeddings", "attention")  # pictures of a net's workings, in the matrix's place
SMALL_CHANGES = ("difference", "gradient")  # centred on zero, on a log scale both ways
SIGNED = (*SMALL_CHANGES, "weights")
STRETCH = 60  # of the log scale of small changes: any more, and a converged net would look far off


@dataclass(frozen=True, eq=False)
class Predictions:
    """A model's next-character probabilities at one moment."""

    model: str
    traits: Traits
    step: int  # that its weights are from
    prefix: str  # what comes before each row's character
    window: int | None  # how many of the latest tokens the model sees, if not all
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
    found = Predictions(run.name, run.traits, run.weights_step(), prefix, model.window, P)
    if view not in FROM_W or not isinstance(model, Neural):
        return found
    rows = np.append(0, model.successors(memory[0])[0, 1:])
    if view == "weights":
        return replace(found, W=model.W.detach().cpu().numpy()[rows])
    return replace(found, gradient=model.gradient().cpu().numpy()[rows])


def order_of(run: "Run") -> int:
    """That of the counts which go with this model."""
    return run.model.order if isinstance(run.model, Bigram) else 2


@lru_cache(2)
def counts_after(corpus: Corpus, lead: tuple[int, ...]) -> Pairs:
    return pairs_after(corpus.encoded, lead)


def check_view(view: str, model: str, traits: Traits) -> None:
    if view not in (*VIEWS, "loss"):
        raise InputError(f"`view` must be one of {', '.join(VIEWS)} or loss, not {view}")
    if view in FROM_W and not traits.has_W:
        raise InputError(f"`view={view}` shows the neural model, not {model}")
    if view in INSIDE and view not in traits.inside:
        raise InputError(f"{model} has no {view} to show: use `model=transformer`")
    if view == "loss" and not traits.learns:
        raise InputError(f"{model} is not trained, so it has no loss curve: choose another model")


@dataclass(frozen=True)
class MatrixView:
    corpus: Corpus
    view: str
    k: float  # the smoothing of the counts
    predicted: Predictions | None = None  # for a view that is not from the counts alone
    order: int = 2  # of the counts, in a view of them alone
    prefix: str = ""  # what comes before each row's character, for a model that sees so far back

    @classmethod
    def of(cls, run: "Run", view: str, k: float, prefix: str = "") -> "MatrixView":
        predicted = None if view in FROM_COUNTS else predictions(run, prefix, view)
        return cls(run.corpus.as_read, view, k, predicted, order_of(run), prefix)

    @property
    def title(self) -> str:
        title = VIEWS[self.view].format(self.predicted and self.predicted.model)
        of_tables = not self.predicted or self.predicted.traits.lecture_table
        return f"trigram {title}" if self.lead and of_tables else title

    @property
    def remarks(self) -> list[str]:
        """What the title leaves out."""
        remarks = []
        if self.lead == (0,):
            remarks.append("at a word's start")
        elif self.lead:
            remarks.append(f"rows follow “{self.lead_text}”")
        if self.view in ("probabilities", "difference"):
            remarks.append(f"k {self.k:g}" if self.lead else f"smoothing k {self.k:g}")
        if self.predicted and self.predicted.traits.learns:
            remarks.append(f"step {self.predicted.step:,}")
        return remarks

    @cached_property
    def lead(self) -> tuple[int, ...]:
        """The tokens that the model sees before each row's own, so that counts can see the same."""
        window = self.predicted.window if self.predicted else self.order - 1
        prefix = self.predicted.prefix if self.predicted else self.prefix
        tokens = self.corpus.encode([prefix]).tokens[:-1].tolist()
        return tuple(tokens if window is None else tokens[max(0, len(tokens) + 1 - window) :])

    @property
    def lead_text(self) -> str:
        text = "".join(self.corpus.symbols[token] for token in self.lead)
        return text if len(self.lead) < 7 else "…" + text[-5:]

    def context(self, first: int) -> tuple[int, ...]:
        """All that a row follows. Row 0 is the start of a word."""
        return (*self.lead, first) if first else (0,)

    def context_text(self, first: int) -> str:
        return (self.lead_text if first else "") + self.corpus.symbols[first]

    def row_of(self, first: int) -> int:
        """Its place in the lecture's table, which for a trigram is V * first + second."""
        return self.corpus.alphabet.size * sum(self.lead) + first if first else 0

    @property
    def N(self) -> Pairs:
        return counts_after(self.corpus, self.lead) if self.lead else self.corpus.pairs

    def counted(self, tokens: Ints) -> Floats:
        return normalise(self.N.rows(tokens), self.k)

    def rows(self, tokens: Ints) -> Floats:
        """[len(tokens), V]. Only the rows asked for are worked out."""
        N, predicted = self.N, self.predicted
        if self.view == "counts":
            return N.rows(tokens)
        if predicted is None:
            return self.counted(tokens)
        if self.view == "difference":  # weighted by how common the row is
            shares = N.row_totals[tokens, None] / self.corpus.pairs.total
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
        if self.view == "counts":
            return float(self.N.counts.min()), float(self.N.counts.max())
        N = self.corpus.pairs
        if self.view in SMALL_CHANGES:
            return -float(N.counts.max()) / N.total, float(N.counts.max()) / N.total
        if self.view == "weights":
            return -4.0, 4.0
        return 10.0 ** -np.ceil(np.log10(30 * N.size)), 1.0

    @property
    def legend(self) -> Floats:
        """A few values to mark on a colour bar."""
        low, high = self.scale
        if self.view in SIGNED:
            return np.array([low, 0, high])
        return np.unique([low, float(f"{(low * high) ** 0.5:.1g}"), high])

    def heat(self, values: Floats) -> Floats:
        """From 0 to 1 on a log scale (weights are logs already); -1 for a count or chance of 0."""
        low, high = self.scale
        if self.view == "weights":
            return np.clip((values - low) / (high - low), 0, 1)
        if self.view in SMALL_CHANGES:
            stretched = np.arcsinh(values / high * STRETCH) / np.arcsinh(STRETCH)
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
