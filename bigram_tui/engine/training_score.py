"""A model's NLL on its training words: the one figure that the pane, `x` and the summary show."""

import math

import numpy as np

from bigram_tui.corpus.arrays import Floats
from bigram_tui.engine.loss import mean_nll
from bigram_tui.engine.model import LanguageModel

GLANCE = 1_000  # words that stand for the list while the model is still changing
SLICES = 40  # in the longest piece of work, so that the app can answer keys in between


class TrainingScore:
    """On all of the words, or on an even pick of them where all would take long."""

    def __init__(self, model: LanguageModel, changing: bool = False) -> None:
        self._model, self.words = model, model.words
        per_word = len(self.words.tokens) / len(self.words)
        affordable = math.ceil(model.affordable_pairs / per_word)
        if not model.traits.lecture_table:  # which is scored on its counts, however many words
            self.words = self.words.thinned(min(GLANCE, affordable) if changing else affordable)
        self.whole = self.words is model.words
        slices = math.ceil(SLICES * len(self.words) / affordable)
        self._waiting = np.array_split(np.arange(len(self.words)), min(slices, len(self.words)))
        self._scored: list[Floats] = []

    @property
    def at_hand(self) -> bool:
        """Whether `nll` will come without a wait."""
        return self._model.traits.lecture_table or len(self._waiting) <= 1

    def advance(self) -> None:
        self._scored.append(self._model.score(self.words.take(self._waiting.pop(0))))

    @property
    def log_probs(self) -> Floats:
        """[pairs]"""
        while self._waiting:
            self.advance()
        return np.concatenate(self._scored)

    @property
    def nll(self) -> float:
        if self._model.traits.lecture_table:
            return self._model.nll(self.words)
        return float(mean_nll(self.log_probs, self.words.pair_weights))
