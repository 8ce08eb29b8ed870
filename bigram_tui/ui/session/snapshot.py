"""What crosses between the two threads: a Question one way, Snapshots the other. None changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from bigram_tui.api.lists import saved_model_among
from bigram_tui.corpus.arrays import Floats
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.split import check_holdout
from bigram_tui.engine.history import STEP
from bigram_tui.engine.models.counts import Counts
from bigram_tui.readers.lists import read_corpus
from bigram_tui.readers.source import Fetched
from bigram_tui.settings import COUNTING_MODEL, LEARNING_MODEL, Reading, Sampling, Training
from bigram_tui.views.matrix import Predictions
from bigram_tui.views.page import Page

if TYPE_CHECKING:
    from bigram_tui.engine.run import Run


@dataclass(frozen=True, eq=False)
class Project:
    """A list as it was opened. The engine keeps a set of runs for each."""

    corpus: Corpus
    asked: Training
    saved: "Run | None" = None  # from a model file; only the engine thread touches it

    @classmethod
    def of(cls, files: Sequence[Fetched], reading: Reading, asked: Training) -> "Project":
        if saved := saved_model_among(files):
            from bigram_tui.engine import store

            run = store.parse(saved.data, saved.name, asked.device)
            return cls(run.corpus.as_read, run.model.asked, run)
        corpus = read_corpus(files, reading)
        check_holdout(asked.holdout or 0, corpus.distinct)
        project = cls(corpus, asked)
        Counts.check(corpus.encoded, Training(asked.model, order=project.order))
        return project

    @property
    def order(self) -> int:
        """An order that goes with any model but these two is that model's own."""
        return (self.asked.model in (COUNTING_MODEL, LEARNING_MODEL) and self.asked.order) or 2


class Question(NamedTuple):
    """The part of the State that the engine answers."""

    project: Project
    home: Project  # the user's own, while the tour has one of its own
    model: str
    learner: str
    subject: str
    k: float
    sampling: Sampling
    rejects: frozenset[str]
    word: str
    view: str
    prefix: str
    pace: str

    @property
    def drawing(self) -> object:
        """Words drawn under a different value of this are out of date."""
        return self.model, self.k, self.sampling  # a reject leaves the others as they are


class Curve(NamedTuple):
    label: str
    steps: Floats  # [steps, the fields of Step]
    noisy: bool  # whether each loss is of one batch only


class Learning(NamedTuple):
    """The run in the training pane."""

    status: str  # ready, running, converging, paused, done, diverged or refused
    asked: Training
    settings: dict[str, Any]  # in effect
    curve: Curve
    goal: int = 0  # the step at which this round ends, or 0 if that is not known
    left: float | None = None  # seconds
    earlier: tuple[Curve, ...] = ()  # other runs
    problem: str = ""  # why it is refused

    @property
    def steps(self) -> int:
        return int(self.curve.steps[-1, STEP]) if len(self.curve.steps) else 0


class Measured(NamedTuple):
    """The training pane's model as it stands."""

    nll: float | None = None  # on its training words; None until that has been worked out
    whole: bool = True  # or else it is on an even pick of them
    held_out_nll: float | None = None
    weights_step: int = 0


class Sample(NamedTuple):
    word: str
    new: bool
    nll: float
    nearest: str


class Drawn(NamedTuple):
    answers: object = None  # a Question's `drawing`
    samples: tuple[Sample, ...] = ()
    step: int = 0  # that the weights which drew them are from
    odds: str = ""
    problem: str = ""
    invented: bool = False


class Scored(NamedTuple):
    pairs: tuple[str, ...]
    log_probs: tuple[float, ...]
    lacking: str  # characters that the model cannot score


class Snapshot(NamedTuple):
    question: Question
    learning: Learning
    measured: Measured
    order: int
    counts_nll: float
    drawn: Drawn
    scored: Scored | None  # the typed word
    predicted: Predictions | None
    inside: Page | None  # a view of a net's workings
    unsaved: dict[str, float]  # for each of the user's models, seconds of training in no file
