"""What the lesson dialog can show. Each is worked out on the engine thread, a page at a time."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bigram_tui.lessons.page import Lesson
from bigram_tui.settings import LEARNING_MODEL
from bigram_tui.ui.session.state import State
from bigram_tui.views.matrix import MatrixView

if TYPE_CHECKING:
    from bigram_tui.ui.session.runs import Runs


class Topic(ABC):
    """The lessons need torch, so each is imported only when it is given."""

    @abstractmethod
    def lesson(self, runs: "Runs", state: State) -> Lesson: ...


class Explain(Topic):
    """The loss, the selected word or the cursor's cell: whichever has the keys."""

    def lesson(self, runs: "Runs", state: State) -> Lesson:
        from bigram_tui.lessons import explain

        if state.pane == "training":
            name = state.learner if runs.has_begun(state.learner) else state.model
            yield (explain.explain_loss(runs.run(name)),)
        elif state.pane == "sampler" and state.selected_word:
            yield (explain.explain_word(runs.run(state.model), state.selected_word),)
        else:
            run = runs.run(state.viewed)
            matrix = MatrixView.of(run, state.view, state.k, state.prefix)
            yield (explain.explain_cell(matrix, run, *state.cursor),)


class OneDraw(Topic):
    def lesson(self, runs: "Runs", state: State) -> Lesson:
        from bigram_tui.lessons.slow_motion import one_draw

        yield one_draw(runs.run(state.model), state.sampling, state.selected_sample)


class OneStep(Topic):
    def lesson(self, runs: "Runs", state: State) -> Lesson:
        from bigram_tui.lessons.slow_motion import one_step

        yield one_step(runs.run(LEARNING_MODEL), *state.cursor)


@dataclass(frozen=True)
class Experiment(Topic):
    index: int

    def lesson(self, runs: "Runs", state: State) -> Lesson:
        from bigram_tui.lessons.experiments import EXPERIMENTS

        return EXPERIMENTS[self.index](state.project.corpus, state.sampling.sample_seed)


class Compare(Topic):
    """Closing the dialog pauses the comparison, and opening it again goes on from there."""

    def lesson(self, runs: "Runs", state: State) -> Lesson:
        from bigram_tui.lessons.leaderboard import leaderboard

        return leaderboard(*runs.comparison(state.sampling))
