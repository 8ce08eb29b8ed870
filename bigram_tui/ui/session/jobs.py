"""Commands with work for the engine thread, which alone touches the runs.

`work` follows `apply`, in the order of the keys. It too may refuse, and then changes nothing. If it
gives back text, the user is told.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bigram_tui.errors import BigramError
from bigram_tui.files import write_whole
from bigram_tui.naming.choice import inventing_model
from bigram_tui.settings import COUNTING_MODEL, SCHEDULE, SEED, Sampling, fresh_seed
from bigram_tui.ui.session.commands import Command, LeaveTour, visit
from bigram_tui.ui.session.snapshot import Project
from bigram_tui.ui.session.state import State
from bigram_tui.ui.session.words import KEPT_RULES, Recall, first_page
from bigram_tui.views.export import check_picture
from bigram_tui.views.matrix import INSIDE
from bigram_tui.views.page import Page

if TYPE_CHECKING:
    from bigram_tui.ui.session.runs import Runs
    from bigram_tui.ui.session.trainer import Trainer


class Job(Command, ABC):
    writes = False  # whether the app must wait for it before it quits

    @abstractmethod
    def work(self, runs: "Runs", state: State) -> Any: ...


# Training


class Drive(Job):
    """Move the model in the training pane. Its first step also makes it the one that draws."""

    def apply(self, state: State) -> State:
        if not state.traits(state.model).learns and not (state.learning and state.learning.steps):
            view = "model" if state.view == "counts" else state.view
            state = replace(state, model=state.learner, view=view)
        return state if state.zoomed else replace(state, pane="training")

    def work(self, runs: "Runs", state: State) -> str | None:
        trainer = runs.trainer(state.learner)
        if trainer.fits_at_once and trainer.status == "done":
            return f"{state.learner} is already fitted: e changes it, and m picks another model."
        self.drive(trainer)
        return None

    @abstractmethod
    def drive(self, trainer: "Trainer") -> None: ...


class TrainOrPause(Drive):
    def drive(self, trainer: "Trainer") -> None:
        if trainer.active:
            trainer.pause()
        else:
            trainer.start()


class SingleStep(Drive):
    def drive(self, trainer: "Trainer") -> None:
        trainer.single_step()


class Continue(Drive):
    def drive(self, trainer: "Trainer") -> None:
        trainer.start()


class Converge(Drive):
    def drive(self, trainer: "Trainer") -> None:
        trainer.converge()


class Reset(Job):
    verb = "Start again"

    def discards(self, state: State) -> Collection[str]:
        return () if state.tour else [state.learner]

    def work(self, runs: "Runs", state: State) -> None:
        runs.restart(state.learner)


@dataclass(frozen=True)
class Configure(Job):
    """A new schedule applies from the next step. Any other change starts a new run."""

    model: str
    changes: Mapping[str, Any]
    verb = "Start again"

    @property
    def restarts(self) -> bool:
        return not self.changes.keys() <= set(SCHEDULE)

    def discards(self, state: State) -> Collection[str]:
        return [self.model] if self.restarts and not state.tour else ()

    def work(self, runs: "Runs", state: State) -> None:
        had_begun = runs.has_begun(self.model)
        if had_begun and not self.restarts:
            runs.reschedule(self.model, self.changes)
            return
        runs.restart(self.model, self.changes)
        if had_begun:
            runs.trainer(self.model).start()


# Models


def with_model(state: State, name: str) -> State:
    if name == state.model:
        return state
    state = replace(state, model=name, last_learner=state.learner)
    return replace(state, view="model" if state.subject == name else "probabilities")


@dataclass(frozen=True)
class ChooseModel(Job):
    name: str

    def apply(self, state: State) -> State:
        return replace(with_model(state, self.name), chosen=True)

    def work(self, runs: "Runs", state: State) -> None:
        if state.traits(self.name).fits_at_once or state.sampling.invent:
            runs.start_if_new(self.name)


class MeasureModels(Job):
    """Gives each model's number of parameters, or None where only fitting tells."""

    def work(self, runs: "Runs", state: State) -> dict[str, int | None]:
        return runs.sizes()


class Invent(Job):
    """On or off. It brings its own model, unless the user has chosen one."""

    def apply(self, state: State) -> State:
        if not state.sampling.invent:
            model = state.model if state.chosen else inventing_model(state.project.corpus)
            inventing = replace(with_model(state, model), zoomed=True, before_invent=state)
            return Recall().apply(first_page(inventing, invent=True, sample_seed=fresh_seed()))
        before = state.before_invent
        if not state.chosen:
            state = replace(
                state,
                model=before.model if before else COUNTING_MODEL,
                view=before.view if before else "counts",
            )
        seed = before.sampling.sample_seed if before else SEED
        state = replace(state, zoomed=False, before_invent=None)
        return first_page(state, invent=False, sample_seed=seed)

    def work(self, runs: "Runs", state: State) -> None:
        if state.sampling.invent:
            runs.start_if_new(state.model)


@dataclass(frozen=True)
class TurnTour(Job):
    by: int
    guess: int | None = None

    def apply(self, state: State) -> State:
        if not state.tour:
            return state
        stop, verdict = state.tour.stop, ""
        if stop.choices and self.by > 0:
            opening = {stop.right: "Yes,", None: "It is"}.get(self.guess, "No, it is")
            verdict = f"{opening} {stop.choices[stop.right]}."
        place = max(0, state.tour.place + self.by)
        if place == len(state.tour.stops):
            return LeaveTour().apply(state)
        return visit(state, state.tour._replace(place=place, verdict=verdict, tried=False))

    def work(self, runs: "Runs", state: State) -> None:
        if state.tour and state.tour.stop.untrained:
            runs.restart(state.learner)


# Lists and files


def without_rules(sampling: Sampling) -> Sampling:
    names = (*KEPT_RULES, "like", "block", "avoid")
    return replace(sampling, **{name: vars(Sampling())[name] for name in names})


class Begin(Job):
    """A model that the command line names starts training, unless it is the lecture's net."""

    def work(self, runs: "Runs", state: State) -> None:
        if state.sampling.invent or not runs.traits[state.model].has_W:
            runs.start_if_new(state.model)


@dataclass(frozen=True)
class Switch(Begin):
    """Take up another list. The knobs carry over; the models and the rules do not."""

    project: Project

    @property
    def verb(self) -> str:  # type: ignore[override]
        return f"Open {self.project.corpus.source}"

    def discards(self, state: State) -> Collection[str]:
        return state.models

    def apply(self, state: State) -> State:
        state = LeaveTour().apply(state)
        project, sampling = self.project, without_rules(state.sampling)
        if project.saved:
            sampling = replace(sampling, sample_seed=project.asked.seed)
        else:
            model = inventing_model(project.corpus) if sampling.invent else COUNTING_MODEL
            project = replace(project, asked=replace(project.asked, model=model))
        return Recall().apply(replace(State.of(project, sampling).within(state), pace=state.pace))


@dataclass(frozen=True)
class Write(Job):
    """The user has agreed to replace whatever is at the path."""

    path: Path
    project: Project
    model: str
    writes = True

    def apply(self, state: State) -> State:
        if state.project is not self.project:
            raise BigramError(f"{self.path} was not written: another list was opened meanwhile")
        return state


class Save(Write):
    def work(self, runs: "Runs", state: State) -> str:
        return runs.save(self.model, self.path)


@dataclass(frozen=True)
class Export(Write):
    view: str

    def work(self, runs: "Runs", state: State) -> str:
        model = runs.model(self.model)
        prefix = state.word if self.view in INSIDE else state.prefix
        return model.export(self.path, self.view, smoothing=state.k, prefix=prefix, force=True)


@dataclass(frozen=True)
class ExportPage(Job):
    path: Path
    page: Page
    writes = True

    def work(self, runs: "Runs", state: State) -> str:
        kind = check_picture(self.path.suffix)
        from bigram_tui.views.page_figure import page_figure

        write_whole(self.path, page_figure(self.page).as_bytes(kind))
        return f"exported {self.path}"
