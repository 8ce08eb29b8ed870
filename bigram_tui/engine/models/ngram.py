"""The counts model with a longer memory: interpolated Kneser-Ney of any order."""

import math
from collections.abc import Generator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import torch

from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.corpus.words import Words
from bigram_tui.engine.loss import mean_nll
from bigram_tui.engine.model import Clock, Progress, TableModel, Traits
from bigram_tui.engine.models.grams import kneser_ney
from bigram_tui.engine.models.grams.estimate import Estimate
from bigram_tui.engine.models.grams.trie import Trie
from bigram_tui.engine.training_score import TrainingScore
from bigram_tui.settings import RANGES, Training

ENOUGH = 0.001  # a longer context must lower the held-out NLL by this much to be kept


class Ngram(TableModel):
    traits = Traits("the last few characters, by counting", ("order",), rank=4, fits_at_once=True)
    first = 1

    def __init__(self, words: Words, asked: Training) -> None:
        super().__init__(words, asked)
        self.tuning_words = words
        self.discounts: Floats = np.tile(kneser_ney.USUAL, (self.settings.order or 1, 1))
        self.tuned_nll = math.nan  # on the held-out words, before it learned them too

    @classmethod
    def defaults(cls, words: Words, asked: Training) -> dict[str, Any]:
        """Stands only where there are no held-out words to choose by."""
        return {"order": int(np.clip(math.log10(len(words.tokens)), 2, 6))}

    @classmethod
    def most_pairs(cls, asked: Training) -> float:
        """Each order takes up to 100 bytes a pair."""
        return 20_000_000 / max(8, asked.order or 0)

    @cached_property
    def estimate(self) -> Estimate:
        return Estimate(Trie(self.words), self.discounts)

    @property
    def contexts(self) -> int:
        return self.estimate.contexts

    @property
    def window(self) -> int:
        return len(self.discounts) - 1

    @property
    def parameters(self) -> int:
        return len(self.estimate.mass)

    def choices(self) -> dict[str, Any]:
        return {"order": len(self.discounts)}

    def rows(self, contexts: Ints) -> Floats:
        table = self.estimate
        if not contexts.any():
            return np.tile(table.unigram, (len(contexts), 1))
        shorter, which = np.unique(table.shorter[contexts], return_inverse=True)
        rows = self.rows(shorter)[which]
        rows *= table.backoff[contexts, None]
        row, grams = table.grams(contexts)
        rows[row, table.token[grams]] += table.mass[grams]
        return rows

    def successors(self, contexts: Ints) -> Ints:
        """The longest known context that the prefix then ends in."""
        table = self.estimate
        if not contexts.any():
            return np.tile(np.arange(1, self.size + 1, dtype=np.int32), (len(contexts), 1))
        shorter, which = np.unique(table.shorter[contexts], return_inverse=True)
        successors = self.successors(shorter)[which]
        row, grams = table.grams(contexts)
        known = (grams + 1 < table.contexts) & (table.token[grams] != 0)
        successors[row[known], table.token[grams[known]]] = grams[known] + 1
        return successors

    def last_tokens(self, contexts: Ints) -> Ints:
        return self.estimate.token[contexts - 1]

    def score(self, words: Words) -> Floats:
        return self.estimate.score(words)

    def held_out_nll(self) -> float | None:
        return super().held_out_nll() if math.isnan(self.tuned_nll) else self.tuned_nll

    def fit(self, clock: Clock) -> Generator[Progress, None, None]:
        """A step for each order tried. The last is the model that it settles on."""
        if (held_out := self.held_out) is None:
            yield Progress(TrainingScore(self).nll, 0.0, None, 1.0)
            return
        trie, probe = Trie(self.tuning_words), self.tuning_words.thinned(1000)
        last = self.asked.order or int(RANGES["order"][1])
        best = math.inf
        for order in range(self.asked.order or 2, last + 1):
            levels = trie.up_to(order)
            tallies = kneser_ney.tally(levels)
            discounts = kneser_ney.tune(levels, tallies, held_out)
            nll, held_out_nll = (
                float(mean_nll(kneser_ney.log_probs(levels, tallies, discounts, w), w.pair_weights))
                for w in (probe, held_out)
            )
            over = order == last or held_out_nll > best - ENOUGH
            if held_out_nll <= best - ENOUGH:
                best = held_out_nll
                self.settle(discounts, best if self.asked.holdout is None else math.nan)
            if over:
                yield Progress(TrainingScore(self).nll, 0.0, best, 1.0)
                return
            yield Progress(nll, 0.0, held_out_nll, order / (order + 2))

    def settle(self, discounts: Floats, tuned_nll: float) -> None:
        """Once tuned it learns the held-out words too, unless `holdout` set them aside."""
        self.discounts, self.tuned_nll = discounts, tuned_nll
        self.words = self.tuning_words
        if self.held_out and not math.isnan(tuned_nll):
            self.words += self.held_out
        self.__dict__.pop("estimate", None)

    def before_refitting(self) -> Estimate:
        """As it was while the held-out words were still new to it."""
        if self.words is self.tuning_words:
            return self.estimate
        return Estimate(Trie(self.tuning_words), self.discounts)

    def tensors(self) -> dict[str, torch.Tensor]:
        tuned_nll = torch.tensor(self.tuned_nll, dtype=torch.float64)
        unit = torch.tensor(self.words.unit, dtype=torch.float64)
        return {"discounts": torch.tensor(self.discounts), "tuned_nll": tuned_nll, "unit": unit}

    def load(self, tensors: dict[str, torch.Tensor]) -> None:
        discounts = tensors["discounts"].numpy().reshape(-1, 3)
        if not (len(discounts) and (discounts > 0).all() and (discounts <= kneser_ney.MOST).all()):
            raise ValueError("discounts out of range")
        self.tuning_words = replace(self.tuning_words, unit=tensors["unit"].item())
        self.settle(discounts, tensors["tuned_nll"].item())
