"""The runs of one project, each built when it is first needed. Engine thread only.

They alone hold the models' settings. The screen shows them from a Snapshot and keeps no copy, so
the two cannot come to differ.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from bigram_tui.api.models import Model
from bigram_tui.engine.compare import Comparison
from bigram_tui.engine.history import History, Step
from bigram_tui.engine.models import catalogue, model_class
from bigram_tui.engine.run import Run
from bigram_tui.engine.store import HOLDS_THE_LIST
from bigram_tui.errors import InputError
from bigram_tui.settings import COUNTING_MODEL, LEARNING_MODEL, Sampling, Training
from bigram_tui.text import settings_line
from bigram_tui.ui.session.snapshot import Curve, Learning, Project, Question
from bigram_tui.ui.session.trainer import Trainer

MOST_EARLIER = 4  # curves


class Runs:
    def __init__(self, project: Project) -> None:
        self.corpus, self.traits, asked = project.corpus, catalogue(), project.asked
        # Options go to the model that they name: a rate that suits one would wreck another.
        self._shared = Training(seed=asked.seed, device=asked.device, holdout=asked.holdout)
        self._asked = {name: replace(self._shared, model=name) for name in self.traits}
        learner = asked.model if self.traits[asked.model].learns else LEARNING_MODEL
        self._asked[learner] = replace(asked, model=learner)
        self._trainers = {asked.model: Trainer(project.saved)} if project.saved else {}
        self._earlier: list[Curve] = []
        self._restarts = 0
        self._k = asked.smoothing
        self._comparison: tuple[Comparison, Iterator[tuple[str, Step | None]]] | None = None

    def follow(self, question: Question) -> None:
        """Only the model in the training pane trains, and the counts have the screen's k."""
        self._k = question.k
        for name, trainer in self._trainers.items():
            model = trainer.run.model
            if name != question.learner:
                trainer.pause()
            if model.traits.only_counts and model.settings.smoothing != question.k:
                model.configure(replace(model.asked, smoothing=question.k))
                trainer.version += 1

    @property
    def order(self) -> int:
        """The counts have the order of the lecture's net, so that the two can be compared."""
        return self._asked[LEARNING_MODEL].order or 2

    @property
    def trained(self) -> list[Run]:
        begun = (trainer.run for trainer in self._trainers.values() if trainer.run.history.steps)
        return [self.run(COUNTING_MODEL), *begun]

    def trainer(self, name: str) -> Trainer:
        if name not in self._trainers:
            self._trainers[name] = Trainer(self._build(self._asked[name]))
        return self._trainers[name]

    def run(self, name: str) -> Run:
        return self.trainer(name).run

    def model(self, name: str) -> Model:
        return Model(self.run(name))

    def _build(self, asked: Training) -> Run:
        if self.traits[asked.model].only_counts:  # it holds nothing out, so it matches the matrix
            asked = replace(
                asked, smoothing=self._k, holdout=None, order=self._asked[LEARNING_MODEL].order
            )
        return Run(self.corpus, asked)

    @property
    def active(self) -> Trainer | None:
        return next((trainer for trainer in self._trainers.values() if trainer.active), None)

    def has_begun(self, name: str) -> bool:
        return name in self._trainers and self._trainers[name].status != "ready"

    def start_if_new(self, name: str) -> None:
        if self.traits[name].learns and not self.has_begun(name):
            self.trainer(name).start()

    def restart(self, name: str, changes: Mapping[str, Any] | None = None) -> None:
        """The old run goes only once the new one stands."""
        asked = replace(self._asked[name], **(changes or {}))
        new, old = Trainer(self._build(asked)), self._trainers.get(name)
        if old and old.run.history.steps:
            self._restarts += 1
            label = f"#{self._restarts} {what_differs(old.run, new.run)}"
            self._earlier = [*self._earlier, curve_of(old.run, label)][-MOST_EARLIER:]
        if name == LEARNING_MODEL and (asked.order or 2) != self.order:
            self._trainers.pop(COUNTING_MODEL, None)
        self._asked[name], self._trainers[name] = asked, new

    def reschedule(self, name: str, changes: Mapping[str, Any]) -> None:
        asked, trainer = replace(self._asked[name], **changes), self.trainer(name)
        trainer.run.reschedule(**changes)
        self._asked[name] = asked
        trainer.version += 1

    @property
    def unsaved(self) -> dict[str, float]:
        return {name: t.run.seconds - t.saved_seconds for name, t in self._trainers.items()}

    def save(self, name: str, path: Path) -> str:
        self.model(name).save(path, force=True)
        self.trainer(name).saved_seconds = self.run(name).seconds
        return f"Saved {name} to {path}; {HOLDS_THE_LIST}."

    def sizes(self) -> dict[str, int | None]:
        def size(name: str) -> int | None:
            if not self.traits[name].learns or (self.has_begun(name) and not self.active):
                return self.run(name).model.parameters
            kind, words = model_class(name), self.corpus.encoded
            return kind.count_parameters(words, kind.adapt(words, self._asked[name])) or None

        return {name: size(name) for name in self.traits}

    def comparison(
        self, sampling: Sampling
    ) -> tuple[Comparison, Iterator[tuple[str, Step | None]]]:
        """This project's one comparison, and the steps that it has yet to take."""
        if self._comparison is None:
            comparison = Comparison(self.corpus, self._shared, sampling)
            self._comparison = comparison, comparison.steps()
        return self._comparison

    def learning(self, name: str, pace: str) -> Learning:
        try:
            trainer = self.trainer(name)
        except InputError as error:
            nothing = Curve(name, History().curve, noisy=False)
            return Learning("refused", self._asked[name], {}, nothing, problem=str(error))
        others = [
            curve_of(other.run, other.run.name)
            for other in self._trainers.values()
            if other is not trainer and other.run.history.steps
        ]
        return Learning(
            trainer.status,
            self._asked[name],
            trainer.run.in_effect(),
            curve_of(
                trainer.run, "batches" if "batch" in self.traits[name].options else "training"
            ),
            trainer.goal,
            trainer.seconds_left(pace),
            earlier=tuple([*self._earlier, *others][-MOST_EARLIER:]),
        )


def what_differs(old: Run, new: Run) -> str:
    """The first setting that tells the old run from the new, or else its rate."""
    ours, theirs = old.in_effect(), new.in_effect()
    asked = old.model.asked.given() | new.model.asked.given()
    names = [name for name in ours if name in asked and ours[name] != theirs.get(name)]
    name = next(iter(names), "lr")
    return settings_line({name.replace("lr", "rate"): ours[name]}) if name in ours else old.name


def curve_of(run: Run, label: str) -> Curve:
    return Curve(label, run.history.curve, noisy="batch" in run.traits.options)
