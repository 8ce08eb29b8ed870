"""A model's own rows, for drawing with no rules."""

import numpy as np

from bigram_tui.corpus.arrays import Floats, Ints, blocks
from bigram_tui.engine.model import LanguageModel, Memory, TableModel, pick
from bigram_tui.engine.sampling.draw import RowSource, landing, running_sums
from bigram_tui.engine.sampling.knobs import temper, trim
from bigram_tui.settings import Sampling

CACHE_CELLS = 32_000_000


class LiveRows(RowSource):
    """Any model: ask it for the rows of one batch, position by position. Equal prefixes share one.

    The memory is each prefix's slot among the rows of the latest position.
    """

    def __init__(self, model: LanguageModel, settings: Sampling, longest: int) -> None:
        self.model, self.settings, self.longest = model, settings, longest
        self.most = min(2048, model.batch_limit(longest + 1))
        self.patience = min(200_000, 10**8 // model.size)

    def begin(self, count: int) -> Memory:
        self._feed(self.model.begin(1), np.zeros(1, int))  # the boundary
        return (np.zeros(count, int),)

    def tempered(self, memory: Memory) -> Floats:
        return self._rows[memory[0]]

    def rows(self, memory: Memory, position: int) -> Floats:
        return trim(self.tempered(memory), self.settings)

    def advance(self, memory: Memory, tokens: Ints) -> Memory:
        distinct, slots = np.unique(memory[0] * self.model.size + tokens, return_inverse=True)
        earlier_slots, tokens = np.divmod(distinct, self.model.size)
        self._feed(pick(self._carried, earlier_slots), tokens)
        return (slots,)

    def _feed(self, carried: Memory, tokens: Ints) -> None:
        log_probs, self._carried = self.model.step(carried, tokens)
        self._rows = temper(np.exp(log_probs), self.settings.temperature)


class CachedRows(RowSource):
    """A table: work out each row once, when a prefix first reaches it.

    The memory is each prefix's slot in the cache.
    """

    def __init__(self, table: TableModel, settings: Sampling, longest: int) -> None:
        self.table, self.settings, self.longest = table, settings, longest
        room = min(table.contexts, CACHE_CELLS // table.size)
        all_fit = room == table.contexts
        self.most = CACHE_CELLS if all_fit else room
        self.patience = 3_000_000 if all_fit else 10**8 // table.size
        self._slots = np.full(table.contexts, -1)
        self._ends = np.empty((room, table.size))
        self._successors = np.empty((room, table.size), np.int32)
        self._used = 0

    def begin(self, count: int) -> Memory:
        return (self._slots_of(np.full(count, self.table.first)),)

    def rows(self, memory: Memory, position: int) -> Floats:
        return np.diff(self._ends[memory[0]], prepend=0)

    def advance(self, memory: Memory, tokens: Ints) -> Memory:
        contexts = self._successors.take(memory[0] * self.table.size + tokens)
        return (self._slots_of(contexts),)

    def draw(self, memory: Memory, position: int, u: Floats) -> tuple[Ints, None]:
        return landing(self._ends, memory[0], u), None

    def _slots_of(self, contexts: Ints) -> Ints:
        slots = self._slots.take(contexts)
        if slots.min() >= 0:
            return slots
        missing = np.unique(contexts[slots < 0])
        if self._used + len(missing) > len(self._ends):  # full: start again
            self._slots[:] = -1
            self._used, missing = 0, np.unique(contexts)
        for block in blocks(missing, self.table.batch_limit(1)):
            free = np.arange(self._used, self._used + len(block))
            rows = temper(self.table.rows(block), self.settings.temperature)
            self._ends[free] = running_sums(trim(rows, self.settings))
            self._successors[free] = self.table.successors(block)
            self._slots[block] = free
            self._used += len(block)
        return self._slots.take(contexts)
