"""A Question → a Snapshot. Only the parts whose inputs have changed are worked out again."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from time import monotonic
from typing import Generic, TypeVar

from bigram_tui.engine.history import held_out_losses
from bigram_tui.engine.run import Run
from bigram_tui.engine.scoring import Scores
from bigram_tui.engine.training_score import TrainingScore
from bigram_tui.errors import InputError
from bigram_tui.settings import COUNTING_MODEL
from bigram_tui.ui.session.runs import Runs
from bigram_tui.ui.session.search import OvertakenError, Search
from bigram_tui.ui.session.snapshot import Drawn, Measured, Question, Scored, Snapshot
from bigram_tui.views.inside import inside
from bigram_tui.views.matrix import FROM_COUNTS, INSIDE, Predictions, predictions
from bigram_tui.views.page import Page

T = TypeVar("T")
REST = 8  # in training, a result is reused for this many times the time that it took
READING = 0.4  # seconds after which a page is being read, and no more keys are likely at once


class Part(Generic[T]):
    """One figure of a snapshot, kept until what it answers changes or its model moves on."""

    def __init__(self, runs: Runs, rest: int = REST) -> None:
        self._runs, self._rest = runs, rest
        self.value: T | None = None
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
            self.value = work(trainer.run)
            self._key, self._version = (trainer, asked), trainer.version
            self._fresh_until = 0.0
            self.rest(monotonic() - started)
        return self.value

    def rest(self, seconds: float) -> None:
        """Its value has just cost this much more."""
        self._fresh_until = max(self._fresh_until, monotonic() + self._rest * seconds)

    def forget(self) -> None:
        self._key = self.value = None


class Answers:
    def __init__(self, runs: Runs, overtaken: Callable[[], bool]) -> None:
        self.runs, self._overtaken = runs, overtaken
        self._counts_nll: Part[float] = Part(runs)
        self._search: Part[Search] = Part(runs)
        self._scored: Part[Scored] = Part(runs)
        self._predicted: Part[Predictions] = Part(runs)
        self._inside: Part[Page] = Part(runs)
        self._measured: Part[Measured] = Part(runs, rest=3 * REST)
        self._last_drawn = Drawn()
        self._owed: TrainingScore | None = None  # too long to wait for, so done a slice at a time
        self._drawn_at = 0.0

    def snapshot(self, question: Question, unsaved: dict[str, float]) -> Snapshot:
        return Snapshot(
            question,
            self.runs.learning(question.learner, question.pace),
            self._measure(question.learner),
            self.runs.order,
            self._counts_nll.get(COUNTING_MODEL, None, Run.nll) or 0.0,
            self._drawn(question),
            self._score(question),
            self._matrix(question),
            self._workings(question),
            unsaved,
        )

    def _measure(self, name: str) -> Measured:
        def measure(run: Run) -> Measured:
            self._owed, score, last = None, run.training_score, run.history.last
            if not last or (self.runs.active and self.runs.active.fits_at_once):
                return Measured()
            if run.under_way:
                checks = held_out_losses(run.history.curve)[1].tolist()
                return Measured(score.nll, score.whole, checks[-1] if checks else None, last.step)
            if not score.at_hand:
                self._owed = score
            nll = score.nll if score.at_hand else None
            return Measured(nll, score.whole, run.held_out_nll(), run.weights_step())

        return self._measured.get(name, None, measure) or Measured()

    @property
    def spare_work_due(self) -> float | None:
        """When to call `catch_up`, if there is nothing else to do."""
        if self._owed:
            return 0.0
        search = self._search.value
        return self._drawn_at + READING if search and not search.next_page_is_ready else None

    def catch_up(self) -> bool:
        """Do a slice of the spare work, and say whether there is now more to show."""
        if self._owed and self._owed.at_hand:
            self._owed = None
            self._measured.forget()
            return True
        if self._owed:
            self._owed.advance()
        elif search := self._search.value:
            search.draw_ahead()
        return False

    def _workings(self, question: Question) -> Page | None:
        def picture(run: Run) -> Page:
            try:
                return inside(run, view, word)
            except InputError as error:
                return Page(view, [str(error)])

        view, word = question.view, question.word
        return self._inside.get(question.subject, (view, word), picture) if view in INSIDE else None

    def _drawn(self, question: Question) -> Drawn:
        """The words, or the last ones while new ones are on their way."""
        active = self.runs.active
        if active and active.run.name == question.model and active.fits_at_once:
            return self._last_drawn._replace(answers=None)  # it is about to be done
        started, rules = monotonic(), replace(question.sampling, n=1)
        search = self._search.get(question.model, rules, lambda run: Search(run, question.sampling))
        try:
            drawn = search and search.first(question.sampling.n, question.rejects, self._overtaken)
        except OvertakenError:
            return self._last_drawn
        self._drawn_at = monotonic()
        self._search.rest(self._drawn_at - started)
        drawn = drawn or Drawn(problem=f"{question.model} cannot be built for this list")
        self._last_drawn = drawn._replace(
            answers=question.drawing, invented=question.sampling.invent
        )
        return self._last_drawn

    def _score(self, question: Question) -> Scored | None:
        def score(run: Run) -> Scored:
            if lacking := run.corpus.alphabet.lacks(word):
                return Scored((), (), lacking)
            pairs = pairwise(run.corpus.encode([word]).tokens.tolist())
            log_probs = Scores(run, [word]).of(0).tolist()
            return Scored(tuple(run.corpus.pair(*pair) for pair in pairs), tuple(log_probs), "")

        word = question.word
        return self._scored.get(question.model, word, score) if word else None

    def _matrix(self, question: Question) -> Predictions | None:
        view, prefix = question.view, question.prefix
        if view in (*FROM_COUNTS, *INSIDE):
            self._predicted.forget()  # a big alphabet's is large
            return None
        return self._predicted.get(
            question.subject, (prefix, view), lambda run: predictions(run, prefix, view)
        )
