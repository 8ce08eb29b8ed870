"""How likely a model finds given words, and what they are near."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bigram_tui.corpus.alphabet import UNKNOWN
from bigram_tui.corpus.arrays import Floats
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.loss import mean_nll
from bigram_tui.engine.run import Run
from bigram_tui.errors import InputError
from bigram_tui.settings import MAX_WORD_LENGTH

LONGEST = 3 * MAX_WORD_LENGTH  # as long as any sample


class Scores:
    """A word with a character that the model lacks scores NaN, and is left out of the mean."""

    def __init__(self, run: Run, words: Sequence[str]) -> None:
        encoded = run.corpus.encode(words)
        self.words, self._starts, self._pair_counts = words, encoded.starts, encoded.lengths + 1
        if words and self._pair_counts.max() - 1 > LONGEST:
            raise InputError(f"a word to score is over the limit of {LONGEST} characters")
        self.lacking = np.zeros(len(words), bool)
        unknown = np.flatnonzero(encoded.tokens == UNKNOWN)
        self.lacking[np.searchsorted(encoded.starts, unknown) - 1] = True
        self.log_probs = np.full(len(encoded.tokens) - 1, np.nan)  # [pairs]
        if words and not len(unknown):
            self.log_probs[:] = run.model.score(encoded)
        elif not self.lacking.all():
            scored = run.model.score(encoded.take(np.flatnonzero(~self.lacking)))
            self.log_probs[np.repeat(~self.lacking, self._pair_counts)] = scored

    @cached_property
    def totals(self) -> Floats:
        """[words]: each word's log-likelihood."""
        return np.add.reduceat(self.log_probs, self._starts)

    @property
    def means(self) -> Floats:
        """[words]: each word's NLL per pair."""
        return np.abs(self.totals) / self._pair_counts

    @property
    def nll(self) -> float | None:
        scored = self.log_probs[~np.isnan(self.log_probs)]
        return float(mean_nll(scored)) if len(scored) else None

    @property
    def pairs(self) -> int:
        """How many the mean is over."""
        return int(self._pair_counts[~self.lacking].sum())

    def of(self, index: int) -> Floats:
        return self.log_probs[self._starts[index] : self._starts[index] + self._pair_counts[index]]


def nearest(corpus: Corpus, words: Sequence[str]) -> list[str]:
    """For each word, the first in the list that the fewest edits turn it into."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    found, fewest = np.zeros(len(words), int), np.full(len(words), np.inf)
    most = max(1, 20_000_000 // max(200, len(words)))  # of the list's words at a time
    for low in range(0, len(corpus.words) if words else 0, most):
        some = corpus.words[low : low + most]
        edits = cdist(words, some, scorer=Levenshtein.distance, dtype=np.int16)
        nearer = edits.min(axis=1) < fewest
        found[nearer] = low + edits.argmin(axis=1)[nearer]
        fewest = np.minimum(fewest, edits.min(axis=1))
    return [corpus.words[index] for index in found.tolist()]
