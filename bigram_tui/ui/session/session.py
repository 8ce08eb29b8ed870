"""The one owner of the app's state. Every change goes through `Session.do`."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from bigram_tui.errors import TorchError, message_of
from bigram_tui.ui.session.commands import Command, Tell
from bigram_tui.ui.session.jobs import Job
from bigram_tui.ui.session.state import State
from bigram_tui.ui.session.teaching import Topic
from bigram_tui.ui.session.worker import Worker
from bigram_tui.views.page import Lesson, Page, Pages

if TYPE_CHECKING:
    from bigram_tui.ui.session.runs import Runs

LONG_RUN = 10.0  # seconds of training that are not thrown away unasked

Done = Callable[[Any], object]
Refused = Callable[[Exception], object]


class Unsaved(NamedTuple):
    """A command is held up, since it would discard this model's training."""

    verb: str
    model: str
    seconds: float
    go_on: Callable[[], None]


class Listener(Protocol):
    """What a session needs of a screen."""

    def post(self, function: Callable[[], object]) -> None:
        """From any thread, have the function called on the screen's."""

    def show(self, state: State) -> None: ...

    def confirm(self, unsaved: Unsaved) -> None: ...

    def give_up(self, why: str) -> None: ...


class Session:
    def __init__(self, state: State, listener: Listener) -> None:
        self.state, self._listener = state, listener
        self.worker = Worker(state.question, self._tell, self._post_failure)
        self.writing = 0  # files under way

    def do(
        self,
        command: Command,
        done: Done | None = None,
        refused: Refused | None = None,
        despite: Collection[str] = (),
    ) -> None:
        """Check a command, then apply it whole or not at all. `done` gets a Job's result."""
        refused = refused or self.fail
        for model, seconds in self._unsaved(command).items():
            if seconds > LONG_RUN and model not in despite:
                go_on = partial(self.do, command, done, refused, {model, *despite})
                self._listener.confirm(Unsaved(command.verb, model, seconds, go_on))
                return
        try:
            state = command.apply(self.state)
        except Exception as error:
            refused(error)
            return
        if state.view not in state.views:  # another model has taken the matrix
            state = replace(state, view="model")
        before, self.state = self.state, state
        if state.question != before.question:
            self.worker.ask(state.question)
        if isinstance(command, Job):
            self._send(command, done, refused)
        self._listener.show(state)
        if done and not isinstance(command, Job):
            done(None)

    def fail(self, error: Exception) -> None:
        if isinstance(error, TorchError):
            self._listener.give_up(str(error))
        else:
            self.do(Tell(message_of(error), error=True))

    def teach(self, topic: Topic, show: Callable[[Pages], None]) -> None:
        state = self.state

        def lesson(runs: "Runs") -> Lesson:
            try:
                yield from topic.lesson(runs, state)
            except Exception as error:
                yield (Page("Nothing to show", [message_of(error)]),)

        self.worker.teach(lesson, lambda pages: self._listener.post(partial(show, pages)))

    def _unsaved(self, command: Command) -> dict[str, float]:
        state = self.state
        snapshot = state.snapshot or (state.tour.before.snapshot if state.tour else None)
        at_stake = command.discards(state)
        return (
            {name: s for name, s in snapshot.unsaved.items() if name in at_stake}
            if snapshot
            else {}
        )

    def _send(self, job: Job, done: Done | None, refused: Refused) -> None:
        state = self.state

        def work(runs: "Runs") -> None:
            try:
                outcome = partial(finished, job.work(runs, state))
            except Exception as error:
                outcome = partial(failed, error)
            self._listener.post(outcome)

        def finished(result: Any) -> None:
            self.writing -= job.writes
            if isinstance(result, str):
                self.do(Tell(result))
            if done:
                done(result)

        def failed(error: Any) -> None:
            self.writing -= job.writes
            refused(error)

        self.writing += job.writes
        self.worker.send(work)

    def _tell(self, command: Command) -> None:
        self._listener.post(partial(self.do, command))

    def _post_failure(self, error: Exception) -> None:
        self._listener.post(partial(self.fail, error))
