"""One run under the user's hand: start, pause, single step and pace. Engine thread only."""

from collections.abc import Generator
from time import monotonic

from bigram_tui.engine.history import Step
from bigram_tui.engine.run import Run
from bigram_tui.errors import DivergedError

WATCHED_SECONDS = 3.5  # how long a round of the lecture's net lasts at the pace "watch"
SLOW_SECONDS = 0.25  # a step, at the pace "slow"


class Trainer:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.status = "done" if run.history.steps else "ready"
        self.saved_seconds = run.seconds  # those spent building it, or held in a file
        self.version = 0  # counts changes to the model
        self.due = 0.0  # when the next step may be taken
        self._round: Generator[Step, None, None] | None = None
        self._converging = False
        self._steps_before, self._seconds_before = run.history.steps, run.seconds  # this round

    @property
    def active(self) -> bool:
        return self.status in ("running", "converging")

    @property
    def fits_at_once(self) -> bool:
        """Unless a longer round was asked for."""
        asked = self.run.model.asked
        return self.run.traits.fits_at_once and not (asked.steps or asked.seconds)

    def start(self) -> None:
        if self._round is None:
            self._open(self.run.fit(), converging=False)
        self.status = "converging" if self._converging else "running"
        self.due = monotonic()

    def converge(self) -> None:
        self.stop()
        self._open(self.run.converge(), converging=True)
        self.start()

    def pause(self) -> None:
        if self.active:
            self.status = "paused"

    def single_step(self) -> None:
        self.start()
        self.step("full")
        self.pause()

    def stop(self) -> None:
        """End the round, which leaves its best weights."""
        if self._round is not None:
            self._round.close()
            self._round, self.status = None, "done"
            self.version += 1

    def step(self, pace: str) -> None:
        assert self._round is not None
        self.version += 1
        try:
            step = next(self._round, None)
            if step is None or (step.done == 1 and not self._converging):
                self.stop()
        except Exception as error:
            self.stop()
            self.status = "diverged" if isinstance(error, DivergedError) else "done"
            raise
        self.due = max(self.due + self._interval(pace), monotonic() - 0.2)

    @property
    def goal(self) -> int:
        """The step at which the round ends, or 0 if that is not known."""
        steps = self.run.history.steps
        if self._round is None and steps:
            return steps
        goal: int = self._steps_before + self.run.in_effect().get("steps", 0)
        return goal if goal > steps and not self._converging else 0

    def seconds_left(self, pace: str) -> float | None:
        taken, last = self.run.history.steps - self._steps_before, self.run.history.last
        if self.status != "running" or not taken or not last:
            return None
        return last.left(max(self.run.seconds - self._seconds_before, taken * self._interval(pace)))

    def _interval(self, pace: str) -> float:
        if self._converging or pace == "full" or self.fits_at_once:
            return 0.0
        if pace == "slow":
            return SLOW_SECONDS
        if self.run.traits.has_W and (steps := self.run.in_effect().get("steps")):
            return float(WATCHED_SECONDS / steps)
        return 0.0

    def _open(self, steps: Generator[Step, None, None], converging: bool) -> None:
        self._round, self._converging = steps, converging
        self._steps_before, self._seconds_before = self.run.history.steps, self.run.seconds
