"""Every model on the same held-out words, which none of them trains or tunes on."""

import math
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.split import hold_out
from bigram_tui.engine.history import Step
from bigram_tui.engine.models import catalogue
from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.sampler import Sampler
from bigram_tui.engine.torch_state import check_device
from bigram_tui.errors import BigramError
from bigram_tui.settings import Sampling, Training
from bigram_tui.text import plural


class Standing(NamedTuple):
    """One model's row in a comparison."""

    model: str
    nll: float | None = None
    parameters: int = 0
    seconds: float = 0.0
    new: float | None = None  # the share of its samples that are not in the list
    samples: tuple[str, ...] = ()
    problem: str = ""  # why it has no score

    @property
    def perplexity(self) -> float | None:
        return None if self.nll is None else math.exp(self.nll)

    def cells(self) -> tuple[str, ...]:
        if self.nll is None:
            return (self.model, "", "", "", "", "", self.problem)
        new = "" if self.new is None else f"{self.new:.0%}"
        figures = f"{self.nll:.4f}", f"{self.perplexity:,.2f}", f"{self.parameters:,}"
        return (self.model, *figures, f"{self.seconds:.1f}", new, ", ".join(self.samples[:3]))


class Comparison:
    HEADER = ("model", "NLL", "perplexity", "parameters", "seconds", "new", "samples")

    def __init__(self, corpus: Corpus, asked: Training, sampling: Sampling) -> None:
        check_device(asked.device)
        self.corpus, self.asked = corpus, asked
        self.models = {name: traits for name, traits in catalogue().items() if traits.compared}
        self.sampling = Sampling(200, sampling.sample_seed, sampling.temperature)
        self.held = hold_out(corpus, asked.holdout)
        self.among = np.delete(np.arange(len(corpus.words)), self.held)
        self.finished: list[Standing] = []

    @property
    def standings(self) -> list[Standing]:
        """The best first."""
        return sorted(self.finished, key=lambda row: math.inf if row.nll is None else row.nll)

    @property
    def basis(self) -> str:
        if not len(self.held):
            return "on the training words: none are held out"
        basis = f"on the same {plural(len(self.held), 'held-out word')}, which no model tuned on"
        return basis + "; with so few, the order is partly chance" if len(self.held) < 50 else basis

    def steps(self) -> Iterator[tuple[str, Step | None]]:
        """Train each model in turn. A step of None says that `finished` has one more row."""
        for name, traits in self.models.items():
            asked = replace(self.asked, model=name, holdout=None)
            if traits.lecture_table and asked.order != 3:  # any other order is the n-gram's alone
                asked = replace(asked, order=None)
            try:
                run = Run(self.corpus, asked, self.among)
                with closing(run.fit()) as steps:
                    for step in steps:
                        yield name, step
                self.finished.append(self.judge(run))
            except BigramError as error:
                self.finished.append(Standing(name, problem=str(error)))
            yield name, None

    def judge(self, run: Run) -> Standing:
        words, _ = Sampler(run, self.sampling).found()
        new = len(self.corpus.new_among(words)) / len(words) if words else None
        words_of_run = run.corpus.encoded  # in its own alphabet
        nll = run.model.nll(words_of_run.take(self.held) if len(self.held) else words_of_run)
        return Standing(run.name, nll, run.model.parameters, run.seconds, new, tuple(words[:5]))
