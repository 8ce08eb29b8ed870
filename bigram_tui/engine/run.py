"""A model with its list, its held-out words and its history."""

import math
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from time import perf_counter
from typing import Any

import numpy as np

from bigram_tui.corpus.arrays import Ints
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.split import hold_out, pick_some
from bigram_tui.engine.history import History, Step, held_out_losses
from bigram_tui.engine.models import model_class
from bigram_tui.engine.training_score import TrainingScore
from bigram_tui.settings import SCHEDULE, SIZES, Training


class Run:
    def __init__(
        self,
        corpus: Corpus,
        asked: Training,
        among: Ints | None = None,
        held: Ints | None = None,
        stride: int | None = None,
    ) -> None:
        """`among` limits the run to some of the words; a saved file fixes `held` and `stride`."""
        if asked.device != "cpu":  # counting needs no torch
            from bigram_tui.engine.torch_state import check_device

            check_device(asked.device)
        kind = model_class(asked.model)
        started = perf_counter()
        if extra := corpus.alphabet.lacks(kind.extra_characters(corpus)):
            corpus = corpus.widened(extra)
        self.corpus, self.name, self.traits = corpus, asked.model, kind.traits
        words = corpus.encoded
        self.stride = stride or max(1, math.ceil(corpus.pair_count / kind.most_pairs(asked)))
        if self.stride > 1:
            among, words = pick_some(words, self.stride, among)
        if held is None:
            as_in_the_lecture = asked.holdout is None and kind.traits.lecture_table
            held = hold_out(corpus, 0 if as_in_the_lecture else asked.holdout, among)
        self.held = held  # indices of the held-out words
        if len(held) or among is not None:
            usable = np.arange(len(words)) if among is None else among
            words = words.take(usable[~np.isin(usable, held)])
        self.model = kind(words, asked)
        self.model.held_out = corpus.encoded.take(held) if len(held) else None
        self.history = History()
        self.under_way = False  # whether a round has begun and not ended
        self._scored: tuple[object, TrainingScore] | None = None
        self.seconds = perf_counter() - started

    def fit(self) -> Generator[Step, None, None]:
        """One round of training. Pause, pace and stop belong to the caller."""
        before = self.seconds if self.history.steps else 0.0
        resumed = perf_counter()

        def clock() -> float:
            return self.seconds + perf_counter() - resumed - before

        self.under_way = True
        try:
            with closing(self.model.fit(clock)) as steps:
                for progress in steps:
                    self.seconds += perf_counter() - resumed
                    step = Step(self.history.steps + 1, self.seconds, *progress)
                    self.history.append(step)
                    yield step
                    resumed = perf_counter()
        finally:
            self.under_way, self._scored = False, None
        self.seconds += perf_counter() - resumed

    def train(self) -> "Run":
        for _ in self.fit():
            pass
        return self

    def converge(self) -> Generator[Step, None, None]:
        """Round after round, until one no longer lowers the loss."""
        best = np.inf
        while True:
            yield from self.fit()
            reached = self.held_out_nll() or Step.of(self.history.curve[-1]).loss
            if reached > best - 1e-6:
                return
            best = reached

    def reschedule(self, **changes: Any) -> None:
        """Change how it trains from the next step on. The weights, and so the sizes, stay."""
        # A net's default size and rate depend on its steps, so new steps must not change them.
        # The lecture's net keeps its default rate, since a given one would rule out Adam.
        kept = {*SIZES, *SCHEDULE} - {"steps", "seconds"}
        if self.traits.has_W:
            kept = {"l2"}
        pinned = {name: getattr(self.model.settings, name) for name in kept}
        self.model.configure(replace(self.model.asked, **(pinned | changes)))

    def resume(self, asked: Training) -> None:
        """Prepare another round. Unless given, its length is the default and the rest stays."""
        changes = {name: value for name, value in asked.given().items() if name in SCHEDULE}
        self.reschedule(**({"steps": None, "seconds": None} | changes))

    @property
    def training_score(self) -> TrainingScore:
        if not self._scored or self._scored[0] != self.history.steps:
            self._scored = self.history.steps, TrainingScore(self.model, self.under_way)
        return self._scored[1]

    def nll(self) -> float:
        return self.training_score.nll

    def weights_step(self) -> int:
        """The step that the weights are from. A round ends on those that did best when held out."""
        steps, nlls = held_out_losses(self.history.curve)
        if (
            self.under_way
            or not len(steps)
            or nlls[-1] == nlls.min() < nlls[:-1].min(initial=np.inf)
        ):
            return self.history.steps
        if self.traits.fits_at_once and not (self.model.asked.steps or self.model.asked.seconds):
            return self.history.steps
        if abs((self.held_out_nll() or np.inf) - nlls.min()) > 1e-6:  # it was stopped past its best
            return self.history.steps
        best = int(steps[nlls.argmin()])
        return 0 if best == 1 else best  # step 1 reports where training started from

    @property
    def picked_note(self) -> str:
        if self.stride == 1:
            return ""
        some, every = len(self.model.words), len(self.corpus.words)
        return f"{self.name} learns from a random pick of {some:,} of the {every:,} words"

    def held_out_nll(self) -> float | None:
        return self.model.held_out_nll()

    def in_effect(self) -> dict[str, Any]:
        """The settings that matter to this model, adapted defaults included."""
        values = self.model.settings.given()
        if self.model.asked.seconds and not self.model.asked.steps:
            values.pop("steps", None)
        used = {name: values[name] for name in self.traits.options if name in values}
        if self.stride > 1:
            used["one_word_in"] = self.stride
        return used | self.model.choices() | {"holdout": len(self.held)}
