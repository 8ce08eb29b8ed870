"""Backward probabilities: from each context, automaton state and length, the chance to obey."""

import numpy as np

from bigram_tui.corpus.arrays import Floats, Ints, blocks
from bigram_tui.engine.model import TableModel
from bigram_tui.engine.rules.compiling import Rules
from bigram_tui.engine.sampling.knobs import temper

MAX_CELLS = 8_000_000  # nodes * V
MAX_WORK = 400_000_000  # nodes * V * lengths
DEAD, DONE, START = 0, 1, 2  # the other nodes are (context, automaton state) pairs


class OverBudgetError(Exception):
    """This table and these rules make too many nodes."""


class Lookahead:
    def __init__(
        self, table: TableModel, rules: Rules, temperature: float, floor: float = 0
    ) -> None:
        """`floor` is the least chance of any token, for a table that only guides another model."""
        self.rules = rules
        self.chances, self.targets, reachable = self._graph(table, temperature, floor)
        # ahead[length][node]: the chance that a prefix of that length ends as a word that obeys.
        # A word has one token more than its length, so DONE is read one place later.
        self.ahead = np.zeros((rules.longest + 2, len(self.chances)))
        self.ahead[rules.shortest + 1 :, DONE] = 1
        for length in range(rules.longest, -1, -1):
            most = reachable[min(length, len(reachable) - 1)]
            for low in range(START, most, 2048):  # blocks that stay in the processor's cache
                nodes = slice(low, min(most, low + 2048))
                after = self.after(nodes, length)
                self.ahead[length, nodes] = np.einsum("nv,nv->n", self.chances[nodes], after)

    def after(self, nodes: Ints | slice, length: int) -> Floats:
        """The chance to obey after each next token: [B, V]."""
        return np.asarray(self.ahead[length + 1].take(self.targets[nodes], mode="wrap"))

    def _graph(
        self, table: TableModel, temperature: float, floor: float
    ) -> tuple[Floats, Ints, list[int]]:
        """Each node's chances and targets [nodes, V], and how many nodes each length reaches."""
        (moves, accepts), dead = self.rules.automaton, self.rules.automaton.dead
        states = len(moves)
        most = min(MAX_CELLS, MAX_WORK // (self.rules.longest + 1)) // table.size
        if table.contexts * states > 16 * MAX_CELLS:
            raise OverBudgetError
        numbers = np.zeros(table.contexts * states, np.int32)  # by context * states + state
        frontier: Ints = np.array([table.first * states])
        numbers[frontier], count = START, START + 1
        all_chances = [np.zeros((START, table.size))]
        all_targets = [np.zeros((START, table.size), int)]
        reachable: list[int] = []
        while len(frontier) and len(reachable) <= self.rules.longest:
            reachable.append(count)
            found = [frontier[:0]]
            for block in blocks(frontier, max(1, table.batch_limit(1) // 16)):
                context, state = np.divmod(block, states)
                chances = np.maximum(temper(table.rows(context), temperature), floor)
                if self.rules.pairs is not None and table.contexts > 1:
                    chances *= self.rules.pairs.rows(table.last_tokens(context)) > 0
                moved = moves[state]
                keys = table.successors(context) * states + moved
                live = (chances > 0) & ~dead[moved]
                live[:, 0] = False
                if len(reachable) <= self.rules.longest:
                    found.append(np.unique(keys[live & (numbers[keys] == DEAD)]))
                    numbers[found[-1]] = np.arange(count, count + len(found[-1]))
                    if (count := count + len(found[-1])) > most:
                        raise OverBudgetError
                targets = np.where(live, numbers[keys], DEAD)
                targets[:, 0] = np.where(accepts[state], DONE, DEAD)
                all_chances.append(chances)
                all_targets.append(targets)
            frontier = np.concatenate(found)
        return np.concatenate(all_chances), np.concatenate(all_targets), reachable
