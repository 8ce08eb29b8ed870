"""The one engine thread. It takes work from a queue, trains in between, and posts snapshots."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import TYPE_CHECKING

from bigram_tui.imports import importing_torch
from bigram_tui.ui.session.commands import Answered, Command, ModelsLoaded
from bigram_tui.ui.session.snapshot import Project, Question
from bigram_tui.views.page import Lesson, Pages

if TYPE_CHECKING:
    from bigram_tui.ui.session.answers import Answers
    from bigram_tui.ui.session.runs import Runs
    from bigram_tui.ui.session.trainer import Trainer

QUIET = 0.12  # seconds that training waits after a key
FRAME = 0.1  # seconds between snapshots in training


class Worker:
    def __init__(
        self,
        question: Question,
        tell: Callable[[Command], None],
        fail: Callable[[Exception], None],
    ) -> None:
        """`tell` and `fail` are called on the engine's thread."""
        self._question, self._tell, self._fail = question, tell, fail
        self._queue: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._projects: dict[Project, Answers] = {}
        self._lesson: tuple[Lesson, Callable[[Pages], None]] | None = None
        self._stopping = False
        self._quiet_until = 0.0
        self.thread = Thread(target=self._serve, name="engine", daemon=True)

    # These are called from the screen's thread.

    def ask(self, question: Question) -> None:
        self._queue.put(lambda: self._follow(question))

    def send(self, work: Callable[["Runs"], object]) -> None:
        self._queue.put(lambda: work(self._runs))

    def teach(self, start: Callable[["Runs"], Lesson], show: Callable[[Pages], None]) -> None:
        """Give a lesson, in turns with the other work, in place of any other lesson."""

        def begin() -> None:
            self._lesson = start(self._runs), show
            self._teach()

        self._queue.put(begin)

    def end_lesson(self) -> None:
        self._queue.put(self._end_lesson)

    def give_way(self) -> None:
        """The two threads share one interpreter, so a key is drawn sooner if training waits.

        Under a key that is held down, training still gets half of the time.
        """
        if monotonic() > self._quiet_until + QUIET:
            self._quiet_until = monotonic() + QUIET

    def stop(self) -> None:
        """A thread that is still inside one long call is left to end with the process."""
        self._stopping = True
        self.end_lesson()  # wakes it
        if self.thread.is_alive():
            self.thread.join(0.2)

    # The rest runs on the engine's.

    def _serve(self) -> None:
        with self._guard():
            with importing_torch():
                from bigram_tui.engine.models import catalogue
                from bigram_tui.engine.torch_state import threads

                self._tell(ModelsLoaded(catalogue()))
                self._follow(self._question)
            with threads(1):
                self._loop()

    def _loop(self) -> None:
        next_frame = 0.0
        while not self._stopping:
            if self._empty_the_queue():  # answer a key before spending time on anything else
                self._answer()
                continue
            if (trainer := self._runs.active) and self._wait(trainer) == 0:
                with self._guard():
                    trainer.step(self._question.pace)
                if monotonic() >= next_frame or not trainer.active:
                    self._answer()
                    next_frame = monotonic() + FRAME
            self._teach()
            due = self._answers.spare_work_due
            if not trainer and due is not None and monotonic() >= due:
                with self._guard():
                    if self._answers.catch_up():
                        self._answer()

    def _empty_the_queue(self) -> bool:
        """Whether it held anything. With nothing else to do, this is where the thread sleeps."""
        trainer, taken = self._runs.active, False
        wait = None if trainer is None else self._wait(trainer)
        if not trainer and (due := self._answers.spare_work_due) is not None:
            wait = max(0, max(due, self._quiet_until) - monotonic())
        with suppress(Empty):
            while not self._stopping:
                work = self._queue.get(timeout=0 if taken or self._lesson else wait)
                taken = True
                with self._guard():
                    work()
        return taken and not self._stopping

    def _wait(self, trainer: "Trainer") -> float:
        """Seconds until its next step."""
        return max(0, trainer.due - monotonic(), self._quiet_until - monotonic())

    @property
    def _answers(self) -> "Answers":
        return self._projects[self._question.project]

    @property
    def _runs(self) -> "Runs":
        return self._answers.runs

    def _follow(self, question: Question) -> None:
        from bigram_tui.ui.session.answers import Answers
        from bigram_tui.ui.session.runs import Runs

        self._projects = {
            project: self._projects.get(project) or Answers(Runs(project), self._overtaken)
            for project in {question.home, question.project}
        }
        self._question = question
        self._runs.follow(question)

    def _overtaken(self) -> bool:
        return not self._queue.empty()

    def _answer(self) -> None:
        question = self._question
        with self._guard():
            unsaved = self._projects[question.home].runs.unsaved
            self._tell(Answered(self._answers.snapshot(question, unsaved)))

    def _teach(self) -> None:
        if self._lesson:
            lesson, show = self._lesson
            with self._guard():
                try:
                    if pages := next(lesson):
                        show(pages)
                except StopIteration:
                    self._end_lesson()

    def _end_lesson(self) -> None:
        self._lesson = None

    @contextmanager
    def _guard(self) -> Iterator[None]:
        """An error becomes a message, and the thread goes on."""
        try:
            yield
        except Exception as error:
            self._fail(error)
