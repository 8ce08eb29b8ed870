"""The record of a run's steps. A curve that has been handed out never changes."""

from typing import NamedTuple

import numpy as np

from bigram_tui.corpus.arrays import Floats

MOST_STEPS = 50_000
STEP, SECONDS, NLL, PENALTY, HELD_OUT_NLL, DONE = range(6)  # a curve's columns: the fields of Step


class Step(NamedTuple):
    step: int
    seconds: float  # spent fitting so far
    nll: float  # read before the step's update
    penalty: float
    held_out_nll: float | None
    done: float  # the share of this round that is over

    @classmethod
    def of(cls, row: Floats) -> "Step":
        step, seconds, nll, penalty, held_out, done = row.tolist()
        return cls(int(step), seconds, nll, penalty, None if np.isnan(held_out) else held_out, done)

    @property
    def loss(self) -> float:
        return self.nll + self.penalty

    def left(self, spent: float) -> float:
        """Seconds to the end of the round, given those spent on it so far."""
        return spent * (1 / max(self.done, 1e-9) - 1)


def thin(curve: Floats, most: int) -> Floats:
    """About `most` evenly spaced steps, with the first few, the last, and the held-out checks."""
    if len(curve) <= most:
        return curve
    steps = curve[:, STEP]
    stretch = steps // (steps[-1] // most + 1) // 2
    opens = np.append(True, stretch[1:] != stretch[:-1])
    kept = opens | np.roll(opens, 1) | (steps <= most // 10)  # in twos, so that a zigzag shows
    checks = np.flatnonzero(~np.isnan(curve[:, HELD_OUT_NLL]))
    kept[checks[:: len(checks) // most + 1]] = True
    kept[-1] = True
    return np.asarray(curve[kept])


class History:
    """Every step, until there are MOST_STEPS; then they are thinned, so memory stays flat."""

    def __init__(self, curve: Floats | None = None) -> None:
        self._rows = np.zeros((0, len(Step._fields))) if curve is None else curve
        self._used = len(self._rows)
        self.steps = Step.of(self._rows[-1]).step if self._used else 0

    @property
    def curve(self) -> Floats:
        """[steps, the fields of Step]. A missing held-out NLL is NaN."""
        return self._rows[: self._used]

    @property
    def last(self) -> Step | None:
        return Step.of(self.curve[-1]) if self._used else None

    def append(self, step: Step) -> None:
        if self._used == len(self._rows):
            kept = thin(self._rows, MOST_STEPS // 2) if self._used >= MOST_STEPS else self._rows
            self._used = len(kept)
            room = max(256, min(len(kept), MOST_STEPS // 2))
            self._rows = np.vstack([kept, np.zeros((room, len(step)))])
        self._rows[self._used] = step
        self._used += 1
        self.steps = step.step


def losses(curve: Floats) -> tuple[Floats, Floats]:
    """Steps, and the loss at each."""
    return curve[:, STEP], curve[:, NLL] + curve[:, PENALTY]


def held_out_losses(curve: Floats) -> tuple[Floats, Floats]:
    checked = curve[~np.isnan(curve[:, HELD_OUT_NLL])]
    return checked[:, STEP], checked[:, HELD_OUT_NLL]
