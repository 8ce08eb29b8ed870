"""Invent: a sampler whose words are fit to show."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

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
CHOICEST = 500  # names; after these the likeliest are used up, so it stops cooling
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
            each("unlike the list in shape", lambda word: form.has_the_shape(word, strays=marked)),
            each("hard to say", form.can_be_said),
            each("nearly in the list", novelty.is_no_copy),
            each("rude", is_decent),
            each("ordinary words", form.is_made_up),
        ]
        if not self._phrasebook.suits:
            checks.append(likeliest(self.run, LIKELY))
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

    def search(self, checks: list[Filter]) -> Iterator[Batch]:
        given = 0
        for batch in super().search(checks):
            yield batch
            if (given := given + len(batch.words)) >= CHOICEST:
                later = likeliest(self.run, LIKELY_LATER)
                laxer = [later if check.fault == later.fault else check for check in checks]
                yield from self.search_in(row_sources(self.run, self._asked), laxer)
                return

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


def likeliest(run: Run, share: float) -> Filter:
    """Junk is what the model itself finds unlikely, throughout or for two letters in a row."""
    costs: list[float] = []  # of the words so far

    def sieve(words: list[str]) -> list[str]:
        if not words:
            return []
        scores = Scores(run, words)
        pairs = [-scores.of(i) for i in range(len(words))]
        own = [each.mean() + (each[1:] + each[:-1]).max() / 8 for each in pairs]
        if len(costs) < 1000:
            costs.extend(own)
        limit = np.quantile(costs, share, method="higher")
        return [word for word, cost in zip(words, own, strict=True) if cost <= limit]

    return Filter("unlikely", sieve, ADVICE)
