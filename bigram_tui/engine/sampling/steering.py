"""Rows that obey the rules: each token's chance times the chance to obey after it."""

import math
from contextlib import suppress

import numpy as np
import torch

from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.engine.model import LanguageModel, Memory, TableModel
from bigram_tui.engine.rules.compiling import compile_rules
from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.draw import Draws, RowSource, landing, running_sums
from bigram_tui.engine.sampling.guides import guides
from bigram_tui.engine.sampling.knobs import trim
from bigram_tui.engine.sampling.lookahead import START, Lookahead, OverBudgetError
from bigram_tui.engine.sampling.rows import LiveRows
from bigram_tui.errors import InputError
from bigram_tui.settings import Sampling


class SteeredRows(RowSource):
    """A table steered by its own look-ahead: exactly its distribution given the rules.

    The memory is each prefix's node in the look-ahead.
    """

    exact = True

    def __init__(self, model: LanguageModel, lookahead: Lookahead, settings: Sampling) -> None:
        self.lookahead, self.settings = lookahead, settings
        self.longest = lookahead.rules.longest
        self.live = LiveRows(model, settings, self.longest)
        self.most = min(4096, model.batch_limit(1))
        self.patience = min(1_000_000, 40_000_000 // model.size)
        self.fitting = float(lookahead.ahead[0, START])  # the chance that a free draw obeys

    @property
    def chance(self) -> float:
        """The share of the model's words that obey. The empty word is not one of its words."""
        words = float(self.live.tempered(self.live.begin(1))[0, 1:].sum())
        return self.fitting / words if words else 0.0

    def begin(self, count: int) -> Memory:
        return (np.full(count, START),)

    def steered(self, memory: Memory, position: int) -> Floats:
        nodes = memory[0]
        return np.asarray(self.lookahead.chances[nodes] * self.lookahead.after(nodes, position))

    def rows(self, memory: Memory, position: int) -> Floats:
        return trim(self.steered(memory, position), self.settings)

    def advance(self, memory: Memory, tokens: Ints) -> Memory:
        return (self.lookahead.targets[memory[0], tokens],)


class GuidedRows(SteeredRows):
    """Any model steered by a smaller table's look-ahead. Each draw carries a weight, the model's
    chance of the word over our chance of drawing it, and is kept in proportion to it.

    The memory is each prefix's node, its last token, and then the memory of the live rows.
    """

    exact = False

    def __init__(self, model: LanguageModel, lookahead: Lookahead, settings: Sampling) -> None:
        super().__init__(model, lookahead, settings)
        self.most, self.patience = self.live.most, self.live.patience
        self._drawn = 0

    def begin(self, count: int) -> Memory:
        return (*super().begin(count), np.zeros(count, int), *self.live.begin(count))

    def steered(self, memory: Memory, position: int) -> Floats:
        nodes, last_tokens = memory[:2]
        rows = self.live.tempered(memory[2:]) * self.lookahead.after(nodes, position)
        if (pairs := self.lookahead.rules.pairs) is not None:
            rows[pairs.rows(last_tokens) == 0] = 0
        return rows

    def advance(self, memory: Memory, tokens: Ints) -> Memory:
        return (*super().advance(memory, tokens), tokens, *self.live.advance(memory[2:], tokens))

    def draw(self, memory: Memory, position: int, u: Floats) -> tuple[Ints, Floats]:
        rows = self.steered(memory, position)
        tokens = landing(running_sums(trim(rows, self.settings)), np.arange(len(u)), u)
        ahead = self.lookahead.ahead[position + 1, self.lookahead.targets[memory[0], tokens]]
        with np.errstate(divide="ignore"):  # a dead end weighs nothing
            return tokens, np.log(rows.sum(axis=1)) - np.log(np.where(ahead > 0, ahead, 1))

    def keep(self, draws: Draws, generator: torch.Generator) -> Ints:
        """Each draw comes out in proportion to its weight, so a rare heavy one may come twice."""
        weights = np.exp(draws.log_weights)
        self._drawn += len(weights)
        self.fitting += (weights.mean() - self.fitting) * len(weights) / self._drawn
        if not np.isfinite(draws.log_weights).any():
            return np.zeros(0, int)
        shares = np.exp(draws.log_weights - draws.log_weights.max())
        shares /= shares.sum()
        effective = 1 / (shares**2).sum()  # how many exact draws the batch is worth
        count = 3 * len(shares) if self.settings.invent else math.ceil(effective / 2)
        start = torch.rand(1, generator=generator, dtype=torch.float64).item()
        kept = np.searchsorted(
            running_sums(shares[None])[0], (start + np.arange(count)) / count, "right"
        )
        kept = kept[torch.randperm(count, generator=generator).numpy()]
        # Invent shows a word once at most, so there a heavy draw only comes sooner.
        return np.array(list(dict.fromkeys(kept.tolist()))) if self.settings.invent else kept


def steer(run: Run, settings: Sampling, half: int | None = None) -> SteeredRows:
    model, rules = run.model, compile_rules(run, settings, half)
    if isinstance(model, TableModel):
        with suppress(OverBudgetError):
            steered = SteeredRows(model, Lookahead(model, rules, settings.temperature), settings)
            if steered.fitting < 1e-290:
                raise InputError(
                    f"{run.name} gives no chance to any word that fits the rules: "
                    "raise `smoothing` or `temperature`"
                )
            return steered
    for guide, temperature in guides(run, settings):
        with suppress(OverBudgetError):
            return GuidedRows(model, Lookahead(guide, rules, temperature, 1e-9), settings)
    raise InputError("the rules are too large for this list: simplify them, or set `max_length`")


def steer_by_halves(run: Run, settings: Sampling) -> list[SteeredRows]:
    """For each half of the word that `like` gives, if the other rules allow it."""
    sources = []
    for half in (0, 1):
        with suppress(InputError):
            sources.append(steer(run, settings, half))
    return sources or [steer(run, settings)]  # which says why neither fits
