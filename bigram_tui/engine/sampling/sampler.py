"""Draws batch after batch, until enough words have passed the filters."""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch

from bigram_tui.corpus.alphabet import BOUNDARY
from bigram_tui.engine.model import TableModel
from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.draw import Draws, RowSource, draw_words
from bigram_tui.engine.sampling.filters import Filter, filters, in_proportion
from bigram_tui.engine.sampling.rows import CachedRows, LiveRows
from bigram_tui.engine.sampling.steering import GuidedRows, SteeredRows, steer, steer_by_halves
from bigram_tui.errors import ShortfallError
from bigram_tui.settings import Sampling

PAGED = 500  # invented words; past these, nobody is reading them a page at a time
TRIES = 100  # each word found earns the search this many more draws


def row_sources(run: Run, settings: Sampling) -> list[RowSource]:
    """For `like`, one for each half of the word: else the likelier would crowd out the other."""
    if settings.like:
        return [*steer_by_halves(run, settings)]
    if settings.steered:
        return [steer(run, settings)]
    longest = settings.limit(run.corpus.longest)
    if isinstance(run.model, TableModel):
        return [CachedRows(run.model, settings, longest)]
    return [LiveRows(run.model, settings, longest)]


class Batch(NamedTuple):
    source: RowSource
    draws: Draws
    words: list[str]  # those of the draws that come out


class Sampler:
    def __init__(self, run: Run, settings: Sampling) -> None:
        self.run, self.corpus, self.settings = run, run.corpus, settings
        self.sources = row_sources(run, settings)

    def words(self) -> list[str]:
        return list(chain.from_iterable(self.chunks()))

    def chunks(self) -> Iterator[list[str]]:
        """`settings.n` words in draw order, a list at a time, some of them empty."""
        missing = self.settings.n
        for words in self.endless():
            yield words[:missing]
            missing -= len(words)
            if missing <= 0:
                return
        raise ShortfallError(self.why_short(self.settings.n - missing, self.settings.n))

    def endless(self) -> Iterator[list[str]]:
        """As many as there are. It ends only if the search gives up."""
        return (batch.words for batch in self.search(self.begin_search()))

    def found(self) -> tuple[list[str], str]:
        """The words, and why there are too few of them if there are."""
        words: list[str] = []
        try:
            for chunk in self.chunks():
                words += chunk
        except ShortfallError as error:
            return words, str(error)
        return words, ""

    def trace(self, word: str) -> tuple[RowSource, list[float]]:
        """Where one of its words was drawn from, and the random number behind each token."""
        passed = 0
        for source, draws, words in self.search(self.begin_search()):
            if word in words:
                return source, draws.uniforms(self._spell(draws).index(word))
            if (passed := passed + len(words)) > 2 * self.settings.n + 1000:
                break
        raise ShortfallError("there is no such word to replay")

    @property
    def odds(self) -> tuple[float, bool] | None:
        """The share of the model's words that obey the rules, and whether that is exact."""
        steered = [source for source in self.sources if isinstance(source, SteeredRows)]
        if not steered:
            return None
        return sum(source.chance for source in steered), len(steered) == 1 and steered[0].exact

    def why_short(self, found: int, wanted: int) -> str:
        """After a search has given up: the filters that dropped the most of what reached them."""
        shares = {check: self._dropped[check] / n for check, n in self._reached.items() if n}
        worst = sorted(shares, key=lambda check: -shares[check])[:2]
        faults = [check for check in shares if check in worst and shares[check] > 0.7]  # in order
        advice = faults[0].advice if faults else "raise `temperature`"
        if self.settings.invent and not self.settings.max_length:
            advice += f", or allow more than {self.sources[0].longest} characters with `max_length`"
        named = " or ".join(check.fault for check in faults) or "dropped for several faults"
        loosen = "loosen a rule, or " if self.settings.spelled_out else ""
        return (
            f"found {found:,} of {wanted:,} words: most other draws were {named}; {loosen}{advice}"
        )

    def more_filters(self) -> list[Filter]:
        return []

    def begin_search(self) -> list[Filter]:
        """Its filters are made afresh, since some remember what they have passed."""
        checks = [*filters(self.corpus, self.settings), *self.more_filters()]
        weighted = self.corpus.encoded.weights is not None
        if self.settings.invent and weighted and not self.settings.spelled_out:
            checks.append(in_proportion(self.corpus))
        self._reached: Counter[Filter] = Counter()
        self._dropped: Counter[Filter] = Counter()
        return checks

    def sift(self, words: list[str], checks: list[Filter]) -> list[str]:
        for check in checks:
            passed = check.sieve(words)
            self._reached[check] += len(words)
            self._dropped[check] += len(words) - len(passed)
            words = passed
        return words

    def search(self, checks: list[Filter]) -> Iterator[Batch]:
        generator = torch.Generator().manual_seed(self.settings.sample_seed)
        searches = [self.batches(source, checks, generator) for source in self.sources]
        return searches[0] if len(searches) == 1 else by_turns(searches)

    def batches(
        self, source: RowSource, checks: list[Filter], generator: torch.Generator
    ) -> Iterator[Batch]:
        no_word = Filter(f"dead ends, empty or over {source.longest} characters", list)
        allowance, drawn, found = float(source.patience), 0, 0
        while allowance >= 0:
            size = batch_size(source, drawn, found)
            draws = draw_words(source, size, generator)
            self._reached[no_word] += size
            self._dropped[no_word] += np.isinf(draws.log_weights).sum()
            spelled = self._spell(draws)
            words = self.sift([spelled[i] for i in source.keep(draws, generator).tolist()], checks)
            yield Batch(source, draws, words)
            allowance += (draws.lengths.mean() + 1) * (TRIES * len(words) - size)
            drawn, found = drawn + size, found + len(words)

    def _spell(self, draws: Draws) -> list[str]:
        return self.corpus.alphabet.decode(draws.in_a_row()[:-1]).split(BOUNDARY)


def batch_size(source: RowSource, drawn: int, found: int) -> int:
    """It never depends on `n`, so that the first words are the same however many are asked for."""
    if not isinstance(source, GuidedRows):
        # Ten words one at a time, as in the lecture, then batches that double: 16, 32, 64…
        return 1 if drawn < 10 else min(drawn + 6, 2**15, source.most)
    if source.settings.invent and found < PAGED:
        # Someone is waiting: enough for about half a page, at the rate so far, and soon over.
        return min(max(128, 10 * drawn // (found + 1)), 512, source.most)
    return source.most  # weights need company


def by_turns(searches: list[Iterator[Batch]]) -> Iterator[Batch]:
    """A word from each search in turn. Empty batches come too, so that the caller can give up."""

    def singly(search: Iterator[Batch]) -> Iterator[Batch]:
        for batch in search:
            yield from [batch._replace(words=[word]) for word in batch.words] or [batch]

    turns = deque(map(singly, searches))
    while turns:
        if (batch := next(turns[0], None)) is None:
            turns.popleft()
            continue
        yield batch
        if batch.words:
            turns.rotate(-1)
