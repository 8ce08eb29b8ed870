"""Invent: a sampler whose words are fit to show."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from random import Random
from typing import NamedTuple
from weakref import WeakKeyDictionary

import torch

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.rules.compiling import compile_rules
from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.draw import RowSource
from bigram_tui.engine.sampling.filters import Filter, repeats
from bigram_tui.engine.sampling.sampler import Batch, Sampler, row_sources
from bigram_tui.errors import InputError
from bigram_tui.naming.decency import is_decent
from bigram_tui.naming.form import Form
from bigram_tui.naming.likeness import Likeness, cheapest, unlikelihood
from bigram_tui.naming.novelty import Novelty, Originals
from bigram_tui.naming.phrases import Phrasebook
from bigram_tui.settings import Sampling

COOLING = 0.8  # times the temperature asked for
SHORT = 2_000  # words of a list
CHOICEST = 500  # names; after these the likeliest are used up
CROWDED = 50  # draws for a name; if it takes more, the list has the likeliest already
ADVICE = "lift Invent's checks with `unfiltered`"


class Habits(NamedTuple):
    """All that Invent reads off a list. It is kept, since every new rule starts a new search."""

    form: Form
    originals: Originals
    likeness: Likeness | None
    phrasebook: Phrasebook


_habits: WeakKeyDictionary[Corpus, Habits] = WeakKeyDictionary()


def habits_of(corpus: Corpus) -> Habits:
    if corpus not in _habits:
        # From a long list the model does not stray; and ranking by sound would undo weights.
        by_sound = len(corpus.words) <= SHORT and corpus.encoded.weights is None
        likeness = Likeness(corpus) if by_sound else None
        _habits[corpus] = Habits(Form(corpus), Originals(corpus), likeness, Phrasebook(corpus))
    return _habits[corpus]


def sampler_for(run: Run, settings: Sampling) -> Sampler:
    checked = settings.invent and not settings.unfiltered
    return Inventor(run, settings) if checked else Sampler(run, settings)


class Inventor(Sampler):
    def __init__(self, run: Run, settings: Sampling) -> None:
        cooler = replace(settings, temperature=max(0.01, COOLING * settings.temperature))
        super().__init__(run, cooler)
        self._asked = settings
        self._form, self._originals, self._likeness, self._phrasebook = habits_of(run.corpus)

    def more_filters(self) -> list[Filter]:
        """The quickest first. The last remembers each word that it passes."""
        asked, form = self.settings, self._form
        typed = (*asked.starts_with, *asked.ends_with, *asked.contains, asked.like, asked.match)
        marked = not all(map(str.isalpha, "".join(typed) + asked.shape))  # as with a hyphen
        free_opening = not (asked.starts_with or asked.like or asked.match or asked.shape)
        novelty = Novelty(self._originals, free_opening and not self._phrasebook.suits)
        if asked.like:
            novelty.take(asked.like)
        checks = [
            each("too like earlier ones", novelty.is_no_echo),
            each("nearly in the list", novelty.is_no_copy),
            each("unlike the list in shape", lambda word: form.has_the_shape(word, strays=marked)),
            each("hard to say", form.can_be_said),
            each("rude", is_decent),
            each("ordinary words", form.is_made_up),
        ]
        if not self._phrasebook.suits:
            # Long names and rules each cost more draws, and a page must still come soon.
            long_names, alike = self.corpus.usual_lengths[1] > 12, 0.25
            if long_names and asked.spelled_out:
                alike = 0.6
            elif long_names or asked.spelled_out:
                alike = 0.4
            checks += self._rankings(alike, likely=0.6)
        return [*checks, each("too like each other", novelty.take)]

    def _rankings(self, alike: float, likely: float) -> list[Filter]:
        """Each passes a share of the words."""
        rankings = [Filter("unlikely", cheapest(partial(unlikelihood, self.run), likely), ADVICE)]
        if self._likeness:
            sieve = cheapest(self._likeness.strangeness, alike)
            rankings.insert(0, Filter("unlike the list in sound", sieve, ADVICE))
        return rankings

    def endless(self) -> Iterator[list[str]]:
        """Phrases of whole words come first. Once none obeys the rules, the model draws."""
        checks = self.begin_search()
        if self._phrasebook.suits:
            yield from self._phrases(checks)
        yield from (batch.words for batch in self.search(checks))

    def batches(
        self, source: RowSource, checks: list[Filter], generator: torch.Generator
    ) -> Iterator[Batch]:
        """Cool and choosy, until the likeliest names are used up: by us, or by the list itself."""
        drawn = given = 0
        for batch in super().batches(source, checks, generator):
            yield batch
            drawn, given = drawn + len(batch.draws.lengths), given + len(batch.words)
            if given >= CHOICEST or drawn > CROWDED * (given + 1):
                break
        # Those that were passed over get a second chance.
        afresh = {new.fault: new for new in (repeats(), *self._rankings(alike=0.8, likely=0.75))}
        laxer = [afresh.get(check.fault, check) for check in checks]
        yield from super().batches(self._warm[self.sources.index(source)], laxer, generator)

    @cached_property
    def _warm(self) -> list[RowSource]:
        return row_sources(self.run, self._asked)

    def _phrases(self, checks: list[Filter]) -> Iterator[list[str]]:
        rules, random = compile_rules(self.run, self.settings), Random(self.settings.sample_seed)
        size = 64
        while size < 10_000:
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
