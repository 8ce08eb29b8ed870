"""All that the app knows at one moment. Commands make each new State, and the panes draw it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bigram_tui.engine.model import Traits
from bigram_tui.engine.models.counts import Counts, default_k
from bigram_tui.engine.models.uniform import Uniform
from bigram_tui.lessons.tour import Stop
from bigram_tui.naming.favourites import Favourites
from bigram_tui.settings import COUNTING_MODEL, INVENTED, LEARNING_MODEL, VIEWS, Sampling
from bigram_tui.ui.session.snapshot import Drawn, Learning, Project, Question, Sample, Snapshot
from bigram_tui.views.matrix import FROM_COUNTS, FROM_W, INSIDE

PANES = ("corpus", "matrix", "training", "sampler")
PACES = ("watch", "full", "slow")
MOST_SHOWN = 500  # samples
WITHOUT_TORCH = {"uniform": Uniform.traits, "counts": Counts.traits}


@dataclass(frozen=True, eq=False)
class Notice:
    """Shown once, as a toast."""

    text: str
    error: bool = False


class Tour(NamedTuple):
    stops: list[Stop]
    place: int
    before: "State"  # to go back to
    verdict: str = ""  # on the guess that led here
    tried: bool = False  # whether the user has pressed the key that this stop invites

    @property
    def stop(self) -> Stop:
        return self.stops[self.place]


@dataclass(frozen=True, eq=False)
class State:
    # The list and its models
    project: Project
    k: float  # the smoothing of the counts
    model: str  # draws and scores the words
    last_learner: str = LEARNING_MODEL
    chosen: bool = False  # whether the user named the model
    pace: str = PACES[0]
    models: Mapping[str, Traits] = field(default_factory=WITHOUT_TORCH.copy)  # all, once loaded

    # The words
    sampling: Sampling = field(default_factory=Sampling)
    selected: int = 0  # which sample, perhaps one that is still on its way
    word: str = ""  # typed, to be scored
    favourites: Favourites = field(default_factory=Favourites)
    rule_files: Mapping[str, str] = field(default_factory=dict)  # of `block` and `avoid`, as typed
    page: int = INVENTED  # how many names the screen holds
    details: bool = False  # whether Invent shows each name's NLL and nearest word
    before_invent: "State | None" = None

    # The matrix
    view: str = "counts"
    cursor: tuple[int, int] = (0, 0)  # tokens, whatever the order of the rows
    context: str = ""
    by_frequency: bool = False

    # The screen
    pane: str = "matrix"  # has the keys
    zoomed: bool = False
    typing: str = ""  # "word", "context" or "rules", while letters are text and not keys
    log_scale: bool = False
    tour: Tour | None = None
    notice: Notice | None = None

    # The engine's latest answer, always about this project
    snapshot: Snapshot | None = None

    @classmethod
    def of(cls, project: Project, sampling: Sampling, chosen: bool = False) -> "State":
        """As things stand when a list has just been opened."""
        corpus, asked = project.corpus, project.asked
        return cls(
            project,
            k=default_k(corpus.encoded.table(project.order))
            if asked.smoothing is None
            else asked.smoothing,
            model=asked.model,
            chosen=chosen or project.saved is not None,
            sampling=replace(sampling, n=min(sampling.n, MOST_SHOWN)),
            view="counts" if asked.model == COUNTING_MODEL else "model",
            cursor=corpus.top_pairs(1)[0][:2],
            by_frequency=corpus.alphabet.size > 128,
            pane="sampler" if sampling.invent else "matrix",
            zoomed=sampling.invent,
        )

    def within(self, app: "State") -> "State":
        """This state, with what belongs to the app and not to a list taken from another."""
        return replace(self, models=app.models, page=app.page, notice=app.notice)

    def traits(self, name: str) -> Traits:
        """Until torch has loaded, a model that needs it is known only to learn."""
        return self.models.get(name, Traits())

    @property
    def learner(self) -> str:
        """The model in the training pane."""
        return self.model if self.traits(self.model).learns else self.last_learner

    @property
    def subject(self) -> str:
        """The model in the matrix's model views. One that only counts has views of its own."""
        return self.learner if self.traits(self.model).only_counts else self.model

    @property
    def viewed(self) -> str:
        """The model that the matrix shows now."""
        return COUNTING_MODEL if self.view in FROM_COUNTS else self.subject

    @property
    def views(self) -> list[str]:
        traits = self.traits(self.subject)
        own = (*(FROM_W if traits.has_W else ()), *traits.inside)
        return [view for view in VIEWS if view in own or view not in (*FROM_W, *INSIDE)]

    @property
    def order(self) -> int:
        """Of the counts, and of the lecture's net: 2, or 3 for the trigram."""
        return self.snapshot.order if self.snapshot else self.project.order

    @property
    def prefix(self) -> str:
        """What comes before each row's character."""
        bigram = self.traits(self.subject).lecture_table and self.order == 2
        return "" if bigram else self.context[:-1]

    @property
    def question(self) -> Question:
        home = self.tour.before.project if self.tour else self.project
        return Question(
            self.project, home, self.model, self.learner, self.subject,
            self.k, self.sampling, self.rejects, self.word, self.view, self.prefix, self.pace,
        )  # fmt: skip

    @property
    def learning(self) -> Learning | None:
        if self.snapshot and self.snapshot.question.learner == self.learner:
            return self.snapshot.learning
        return None

    @property
    def drawn(self) -> Drawn:
        return self.snapshot.drawn if self.snapshot else Drawn()

    @property
    def drawn_is_current(self) -> bool:
        return self.drawn.answers == self.question.drawing

    @property
    def choosing(self) -> bool:
        """Whether Invent's names have the whole screen."""
        whole = self.zoomed or self.typing == "rules"
        return self.sampling.invent and whole and self.pane == "sampler" and not self.word

    @property
    def rejects(self) -> frozenset[str]:
        return frozenset(self.favourites.rejects if self.sampling.invent else ())

    @property
    def samples(self) -> list[Sample]:
        """A rejected name goes at once, before the engine has found another."""
        if self.sampling.invent and not self.drawn.invented:
            return []  # the plain words from before are not fit to star
        rejects = self.rejects
        return [sample for sample in self.drawn.samples if sample.word not in rejects]

    @property
    def selected_index(self) -> int:
        return max(0, min(self.selected, len(self.samples) - 1))

    @property
    def selected_sample(self) -> str:
        return self.samples[self.selected_index].word if self.samples else ""

    @property
    def selected_word(self) -> str:
        """The typed word, or else the sample under the cursor."""
        return self.word or self.selected_sample
