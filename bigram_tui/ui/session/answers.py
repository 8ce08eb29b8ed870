"""A Question → a Snapshot. Only the parts whose inputs have changed are worked out again."""

from collections.abc import Callable
from time import monotonic
from typing import Generic, TypeVar

from bigram_tui.corpus.arrays import Floats
from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.sampler import Sampler
from bigram_tui.engine.scoring import Scores, nearest
from bigram_tui.errors import BigramError, InputError
from bigram_tui.settings import COUNTING_MODEL
from bigram_tui.text import odds
from bigram_tui.ui.session.runs import Runs
from bigram_tui.ui.session.snapshot import Drawn, Question, Sample, Snapshot
from bigram_tui.views.matrix import FROM_COUNTS, Predictions, predictions

T = TypeVar("T")
REST = 8  # in training, a result is reused for this many times the time that it took


class OvertakenError(Exception):
    """The user asked for something else meanwhile."""


class Part(Generic[T]):
    """One figure of a snapshot, kept until what it answers changes or its model moves on."""

    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        self._value: T | None = None
        self._key: object = None
        self._version, self._fresh_until = 0, 0.0

    def get(self, model: str, asked: object, work: Callable[[Run], T]) -> T | None:
        """None if the model cannot be built."""
        try:
            trainer = self._runs.trainer(model)
        except InputError:
            return None
        resting = trainer.active and monotonic() < self._fresh_until
        if self._key != (trainer, asked) or (self._version != trainer.version and not resting):
            self.forget()
            started = monotonic()
            self._value = work(trainer.run)
            self._key, self._version = (trainer, asked), trainer.version
            self._fresh_until = monotonic() + REST * (monotonic() - started)
        return self._value

    def forget(self) -> None:
        self._key = self._value = None


class Answers:
    def __init__(self, runs: Runs, overtaken: Callable[[], bool]) -> None:
        self.runs, self._overtaken = runs, overtaken
        self._counts_nll: Part[float] = Part(runs)
        self._words: Part[Drawn] = Part(runs)
        self._log_probs: Part[Floats] = Part(runs)
        self._predicted: Part[Predictions] = Part(runs)
        self._last_drawn = Drawn()

    def snapshot(self, question: Question, unsaved: dict[str, float]) -> Snapshot:
        return Snapshot(
            question,
            self.runs.learning(question.learner, question.pace),
            self._counts_nll.get(COUNTING_MODEL, None, Run.nll) or 0.0,
            self._drawn(question),
            self._score(question),
            self._matrix(question),
            unsaved,
        )

    def _drawn(self, question: Question) -> Drawn:
        """The words, or the last ones while new ones are on their way."""
        active = self.runs.active
        if active and active.run.name == question.model and active.run.traits.fits_at_once:
            return self._last_drawn._replace(answers=None)  # it is about to be done
        try:
            drawn = self._words.get(
                question.model, question.sampling, lambda run: self._draw(run, question)
            )
        except OvertakenError:
            return self._last_drawn
        drawn = drawn or Drawn(problem=f"{question.model} cannot be built for this list")
        self._last_drawn = drawn._replace(answers=question.drawing)
        return self._last_drawn

    def _draw(self, run: Run, question: Question) -> Drawn:
        drawn, words, started = Drawn(step=run.history.steps), [], monotonic()
        try:
            sampler = Sampler(run, question.sampling)
            for chunk in sampler.chunks():
                words += chunk
                if monotonic() - started > 0.1 and self._overtaken():
                    raise OvertakenError
            drawn = drawn._replace(odds=odds(*sampler.odds) if sampler.odds else "")
        except BigramError as error:
            drawn = drawn._replace(problem=str(error))
        near = {sample.word: sample.nearest for sample in self._last_drawn.samples}
        unmatched = [word for word in words if word not in near]
        near.update(zip(unmatched, nearest(run.corpus, unmatched), strict=True))
        nlls = Scores(run, words).means.tolist() if words else []
        samples = (
            Sample(word, run.corpus.is_new(word), nll, near[word])
            for word, nll in zip(words, nlls, strict=True)
        )
        return drawn._replace(samples=tuple(samples))

    def _score(self, question: Question) -> Floats | None:
        if not (word := question.word):
            return None
        return self._log_probs.get(question.model, word, lambda run: Scores(run, [word]).of(0))

    def _matrix(self, question: Question) -> Predictions | None:
        view, prefix = question.view, question.prefix
        if view in FROM_COUNTS:
            self._predicted.forget()  # a big alphabet's is large
            return None
        return self._predicted.get(
            question.subject, (prefix, view), lambda run: predictions(run, prefix, view)
        )
