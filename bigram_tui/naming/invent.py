"""Invent: a sampler whose words are fit to show."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import torch

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.rules.compiling import compile_rules
from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.draw import RowSource
from bigram_tui.engine.sampling.filters import Filter
from bigram_tui.engine.sampling.sampler import Batch, Sampler, row_sources
from bigram_tui.engine.scoring import Scores
from bigram_tui.errors import InputError
from bigram_tui.naming.decency import is_decent
from bigram_tui.naming.form import Form
from bigram_tui.naming.novelty import Novelty, Originals
from bigram_tui.naming.phrases import Phrasebook
from bigram_tui.settings import Sampling

COOLING = 0.8  # times the temperature asked for
LIKELY = 0.6  # the share of the draws that is shown, the likeliest first
CHOICEST = 500  # names; after these the likeliest are used up
CROWDED = 50  # draws for a name; if it takes more, the list has the likeliest already
LIKELY_LATER = 0.8
ADVICE = "lift Invent's checks with `unfiltered`"


class Habits(NamedTuple):
    """All that Invent reads off a list. It is kept, since every new rule starts a new search."""

    form: Form
    originals: Originals
    phrasebook: Phrasebook


_habits: WeakKeyDictionary[Corpus, Habits] = WeakKeyDictionary()


def habits_of(corpus: Corpus) -> Habits:
    if corpus not in _habits:
        _habits[corpus] = Habits(Form(corpus), Originals(corpus), Phrasebook(corpus))
    return _habits[corpus]


def sampler_for(run: Run, settings: Sampling) -> Sampler:
    checked = settings.invent and not settings.unfiltered
    return Inventor(run, settings) if checked else Sampler(run, settings)


class Inventor(Sampler):
    def __init__(self, run: Run, settings: Sampling) -> None:
        cooler = replace(settings, temperature=max(0.01, COOLING * settings.temperature))
        super().__init__(run, cooler)
        self._asked = settings
        self._form, self._originals, self._phrasebook = habits_of(run.corpus)

    def more_filters(self) -> list[Filter]:
        """The quickest first. The last remembers each word that it passes."""
        asked, form, novelty = self.settings, self._form, Novelty(self._originals)
        typed = (*asked.starts_with, *asked.ends_with, *asked.contains, asked.like, asked.match)
        marked = not all(map(str.isalpha, "".join(typed) + asked.shape))  # as with a hyphen
        if asked.like:
            novelty.is_no_echo(asked.like)
        free_opening = not (asked.starts_with or asked.like or asked.match or asked.shape)
        free_opening &= not self._phrasebook.suits
        checks = [
            each("nearly in the list", novelty.is_no_copy),
            each("unlike the list in shape", lambda word: form.has_the_shape(word, strays=marked)),
            each("hard to say", form.can_be_said),
            each("rude", is_decent),
            each("ordinary words", form.is_made_up),
        ]
        if not self._phrasebook.suits:
            checks.append(likeliest(self.run))
        return [
            *checks,
            each("too like earlier ones", lambda w: novelty.is_no_echo(w, free_opening)),
        ]

    def endless(self) -> Iterator[list[str]]:
        """Phrases of whole words come first. Once none obeys the rules, the model draws."""
        checks = self.begin_search()
        if self._phrasebook.suits:
            yield from self._phrases(checks)
        yield from (batch.words for batch in self.search(checks))

    def batches(
        self, source: RowSource, checks: list[Filter], generator: torch.Generator
    ) -> Iterator[Batch]:
        """Cool, until the likeliest names are used up: by us, or by the list itself."""
        drawn = given = 0
        for batch in super().batches(source, checks, generator):
            yield batch
            drawn, given = drawn + len(batch.draws.lengths), given + len(batch.words)
            if given >= CHOICEST or drawn > CROWDED * (given + 1):
                break
        yield from super().batches(self._warm[self.sources.index(source)], checks, generator)

    @cached_property
    def _warm(self) -> list[RowSource]:
        return row_sources(self.run, self._asked)

    def _phrases(self, checks: list[Filter]) -> Iterator[list[str]]:
        rules, random = compile_rules(self.corpus, self.settings), Random(self.settings.sample_seed)
        size = 64
        while size < 50_000:
            drawn = [self._phrasebook.draw(random, self.settings.temperature) for _ in range(size)]
            words = self.sift(
                [w for w in drawn if rules.allow(self.corpus.alphabet.encode(w))], checks
            )
            yield words
            size = size if words else 2 * size

    @property
    def odds(self) -> tuple[float, bool] | None:
        return None if self._phrasebook.suits else super().odds

    def trace(self, word: str) -> tuple[RowSource, list[float]]:
        if self._phrasebook.suits:
            raise InputError("these phrases are made of whole words, not drawn letter by letter")
        return super().trace(word)


def each(fault: str, passes: Callable[[str], bool]) -> Filter:
    return Filter(fault, lambda words: list(filter(passes, words)), ADVICE)


def likeliest(run: Run) -> Filter:
    """Junk is what the model itself finds unlikely, throughout or for two letters in a row."""
    costs: deque[float] = deque(maxlen=1000)  # of the latest words

    def sieve(words: list[str]) -> list[str]:
        if not words:
            return []
        scores = Scores(run, words)
        pairs = [-scores.of(i) for i in range(len(words))]
        own = [each.mean() + (each[1:] + each[:-1]).max() / 8 for each in pairs]
        costs.extend(own)
        share = LIKELY if len(costs) * LIKELY < CHOICEST else LIKELY_LATER
        limit = np.quantile(costs, share, method="higher")
        return [word for word, cost in zip(words, own, strict=True) if cost <= limit]

    return Filter("unlikely", sieve, ADVICE)
