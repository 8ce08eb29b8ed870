"""Deterministic automata over the list's tokens."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np

from bigram_tui.corpus.arrays import Flags, Ints
from bigram_tui.errors import InputError

MAX_STATES = 10_000
MAX_CELLS = 4_000_000  # states * V

Key = TypeVar("Key", bound=Hashable)


class Automaton(NamedTuple):
    moves: Ints  # [states, V]; state 0 is the start, and column 0 means nothing
    accepts: Flags  # [states]

    @classmethod
    def anything(cls, size: int) -> "Automaton":
        return cls(np.zeros((1, size), np.int32), np.ones(1, bool))

    @property
    def dead(self) -> Flags:
        """[states]: in a minimal automaton, the one from which nothing is accepted."""
        stays = (self.moves[:, 1:] == np.arange(len(self.moves))[:, None]).all(axis=1)
        return np.asarray(stays & ~self.accepts)

    def __invert__(self) -> "Automaton":
        return Automaton(self.moves, ~self.accepts)

    def __and__(self, other: "Automaton") -> "Automaton":
        if len(self.moves) == 1:
            return other if self.accepts[0] else self
        tokens, classes = alike(np.vstack([self.moves, other.moves]))
        ours, theirs = self.moves[:, tokens].tolist(), other.moves[:, tokens].tolist()
        return explore(
            (0, 0),
            lambda pair: zip(ours[pair[0]], theirs[pair[1]], strict=True),
            lambda pair: self.accepts[pair[0]] and other.accepts[pair[1]],
            classes,
        )


def alike(table: Ints | Flags) -> tuple[Ints, Ints]:
    """Group equal columns: one column of each group, and each column's group."""
    columns = np.ascontiguousarray(table.T)
    whole = columns.view(f"V{columns[0].nbytes}").ravel()
    _, first, group = np.unique(whole, return_index=True, return_inverse=True)
    return first, group


def explore(
    start: Key,
    moves: Callable[[Key], Iterable[Key]],
    accepts: Callable[[Key], object],
    classes: Ints,
) -> Automaton:
    """The minimal automaton of what `start` reaches. `moves` gives a state per class of tokens."""
    most = min(MAX_STATES, MAX_CELLS // len(classes))
    numbers, queue, rows = {start: 0}, [start], []
    for state in queue:
        row = []
        for reached in moves(state):
            if reached not in numbers:
                numbers[reached] = len(queue)
                queue.append(reached)
            row.append(numbers[reached])
        rows.append(row)
        if len(queue) > most:
            raise InputError(f"the rules need more than {most:,} states: make them simpler")
    table, accepting = np.array(rows, np.int32), np.array([bool(accepts(s)) for s in queue])

    # Moore's method: split the states until each group's members move alike.
    group: Ints = accepting.astype(int)
    groups = 0
    while True:
        first, group = alike(np.vstack([group, group[table].T]))
        if len(first) == groups:
            break
        groups = len(first)
    order = np.argsort(first)  # keeps the start first
    renumbered = np.argsort(order).astype(np.int32)[group]
    return Automaton(renumbered[table[first[order]]][:, classes], accepting[first[order]])
