"""What the lesson dialog can show. Each is worked out on the engine thread, a page at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bigram_tui.lessons.experiments import experiment
from bigram_tui.lessons.notebook.tables import loaded, tables_of
from bigram_tui.readers.source import Fetched
from bigram_tui.settings import LEARNING_MODEL
from bigram_tui.ui.session.state import State
from bigram_tui.views.matrix import INSIDE, MatrixView
from bigram_tui.views.page import Lesson, Pages, pause

if TYPE_CHECKING:
    from bigram_tui.ui.session.runs import Runs


class Topic(ABC):
    """The lessons need torch, so each is imported only when it is given."""

    @abstractmethod
    def lesson(self, runs: "Runs", state: State) -> Lesson: ...


class Explain(Topic):
    """The loss, the selected word or the cursor's cell: whichever has the keys."""

    def lesson(self, runs: "Runs", state: State) -> Lesson:
        from bigram_tui.lessons.explain import explain_cell, explain_loss
        from bigram_tui.lessons.explain_word import explain_word
        from bigram_tui.views.inside import inside

        def word() -> Pages:
            run = runs.run(state.model)
            return explain_word(run, state.selected_word, [r for r in runs.trained if r is not run])

        if state.pane == "training":
            name = state.learner if runs.has_begun(state.learner) else state.model
            yield (explain_loss(runs.run(name)),)
        elif state.pane == "sampler" and state.selected_word:
            yield from live(runs, word)
        elif state.view in INSIDE:
            yield from live(runs, lambda: (inside(runs.run(state.viewed), state.view, state.word),))
        else:
            run = runs.run(state.viewed)
            matrix = MatrixView.of(run, state.view, state.k, state.prefix)
            yield (explain_cell(matrix, run, *state.cursor),)


def live(runs: "Runs", pages: Callable[[], Pages]) -> Lesson:
    """Again and again, for as long as a model trains."""
    while runs.active:
        yield pages()
        yield from pause(0.3)
    yield pages()


class OneDraw(Topic):
    def lesson(self, runs: "Runs", state: State) -> Lesson:
        from bigram_tui.lessons.slow_motion import one_draw

        yield one_draw(runs.run(state.model), state.sampling, state.selected_sample)


class OneStep(Topic):
    def lesson(self, runs: "Runs", state: State) -> Lesson:
        from bigram_tui.lessons.slow_motion import one_step

        run, (first, second) = runs.run(LEARNING_MODEL), state.cursor
        counts = MatrixView(run.corpus, "counts", 0, order=runs.order, prefix=state.prefix)
        chosen = "" if state.learner == LEARNING_MODEL else state.learner
        yield one_step(run, counts.row_of(first), second, counts.context_text(first), chosen)


@dataclass(frozen=True)
class Experiment(Topic):
    key: str

    def lesson(self, runs: "Runs", state: State) -> Lesson:
        return experiment(self.key, state.project.corpus, state.sampling.sample_seed)


@dataclass(frozen=True)
class Check(Topic):
    """A table from the user's notebook, against the open list."""

    file: Fetched

    def lesson(self, runs: "Runs", state: State) -> Lesson:
        from bigram_tui.lessons.notebook.verdict import judge_all

        tables = tables_of(loaded(self.file), self.file.name)
        yield (judge_all(tables, state.project.corpus).page(),)


class Compare(Topic):
    """Closing the dialog pauses the comparison, and opening it again goes on from there."""

    def lesson(self, runs: "Runs", state: State) -> Lesson:
        from bigram_tui.lessons.leaderboard import leaderboard

        return leaderboard(*runs.comparison(state.sampling))
