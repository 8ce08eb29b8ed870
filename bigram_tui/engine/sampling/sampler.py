"""Draws batch after batch, until enough words have passed the filters."""

from collections.abc import Iterator
from itertools import chain, compress, repeat

import numpy as np
import torch

from bigram_tui.corpus.alphabet import BOUNDARY
from bigram_tui.engine.model import TableModel
from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.draw import Draws, RowSource, draw_words
from bigram_tui.engine.sampling.filters import Filter, filters
from bigram_tui.engine.sampling.rows import CachedRows, LiveRows
from bigram_tui.engine.sampling.steering import GuidedRows, SteeredRows, steer
from bigram_tui.errors import ShortfallError
from bigram_tui.settings import Sampling

TRIES = 100  # each word found earns the search this many more draws


def row_source(run: Run, settings: Sampling) -> RowSource:
    if settings.steered:
        return steer(run, settings)
    longest = settings.limit(run.corpus.longest)
    if isinstance(run.model, TableModel):
        return CachedRows(run.model, settings, longest)
    return LiveRows(run.model, settings, longest)


class Sampler:
    def __init__(self, run: Run, settings: Sampling) -> None:
        self.corpus, self.settings = run.corpus, settings
        self.source = row_source(run, settings)

    def words(self) -> list[str]:
        return list(chain.from_iterable(self.chunks()))

    def chunks(self) -> Iterator[list[str]]:
        """`settings.n` words in draw order, a list at a time, some of them empty."""
        return (words for _, words in self._search())

    def found(self) -> tuple[list[str], str]:
        """The words, and why there are too few of them if there are."""
        words: list[str] = []
        try:
            for chunk in self.chunks():
                words += chunk
        except ShortfallError as error:
            return words, str(error)
        return words, ""

    def trace(self, index: int) -> tuple[str, list[float]]:
        """Word number `index`, and the random number behind each of its tokens."""
        for draws, words in self._search():
            if index < len(words):
                word = words[index]
                return word, draws.uniforms(self._spell(draws).index(word))
            index -= len(words)
        raise ShortfallError("there is no such word to replay")

    @property
    def odds(self) -> tuple[float, bool] | None:
        """The share of the model's words that obey the rules, and whether that is exact."""
        if isinstance(self.source, SteeredRows):
            return self.source.chance, self.source.exact
        return None

    def _search(self) -> Iterator[tuple[Draws, list[str]]]:
        """Batches of draws, each with those of its words that come out."""
        generator = torch.Generator().manual_seed(self.settings.sample_seed)
        checks = filters(self.corpus, self.settings)
        missing, allowance = self.settings.n, float(self.source.patience)
        for size in self._batch_sizes():
            draws = draw_words(self.source, size, generator)
            spelled = self._spell(draws)
            words = list(compress(spelled, self._sound(draws, generator)))
            for check in checks:
                words = check.sieve(words)
            yield draws, words[:missing]
            missing -= len(words)
            if missing <= 0:
                return
            tokens_per_word = draws.lengths.mean() + 1
            allowance += tokens_per_word * (TRIES * len(words) - size)
            if allowance < 0:
                found = f"found {self.settings.n - missing:,} of {self.settings.n:,} words"
                raise ShortfallError(f"{found}: {self._why_short(checks)}")

    def _batch_sizes(self) -> Iterator[int]:
        """Ten words one at a time, as in the lecture, then batches that double. The schedule is
        fixed, so that the first words are the same however many are asked for."""
        sizes = [1] * 10 + [2**power for power in range(4, 15)]
        if isinstance(self.source, GuidedRows):  # weights need a crowd to be compared with
            sizes = [size for size in sizes if size >= 256]
        return (min(size, self.source.most) for size in chain(sizes, repeat(2**15)))

    def _spell(self, draws: Draws) -> list[str]:
        return self.corpus.alphabet.decode(draws.in_a_row()[:-1]).split(BOUNDARY)

    def _sound(self, draws: Draws, generator: torch.Generator) -> list[bool]:
        """Which of the draws count as words of the model."""
        sound = np.isfinite(draws.log_weights)
        if isinstance(self.source, GuidedRows):
            u = torch.rand(len(sound), generator=generator, dtype=torch.float64).numpy()
            sound = self.source.resample(draws.log_weights, u)
        return list(sound.tolist())

    def _why_short(self, checks: list[Filter]) -> str:
        longest, faults = self.source.longest, [check.fault for check in checks]
        if isinstance(self.source, GuidedRows):
            faults.append("dead ends")
        if not self.settings.steered:
            faults.append(f"empty or over {longest} characters")
        advice = "loosen a rule"
        if self.settings.invent and not self.settings.max_length:
            advice += f", allow more than {longest} characters with `max_length`,"
        return f"the other draws were {' or '.join(faults)}; {advice} or raise `temperature`"
