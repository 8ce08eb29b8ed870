"""Small tables that stand in for a model when the chance to obey a rule is worked out."""

from collections.abc import Iterator
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import torch

from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.corpus.words import Words
from bigram_tui.engine.model import TableModel
from bigram_tui.engine.models.ngram import Ngram
from bigram_tui.engine.models.uniform import Uniform
from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.draw import draw_words
from bigram_tui.engine.sampling.rows import LiveRows
from bigram_tui.settings import Sampling, Training

_drawn: WeakKeyDictionary[Run, tuple[object, Words]] = WeakKeyDictionary()
_counted: WeakKeyDictionary[Run, list[Ngram]] = WeakKeyDictionary()


class Frequencies(Uniform):
    """The smallest guide: one row, whatever came before."""

    @property
    def contexts(self) -> int:
        return 1

    def rows(self, contexts: Ints) -> Floats:
        counts = self.words.pairs.row_totals + 1
        return np.tile(counts / counts.sum(), (len(contexts), 1))

    def successors(self, contexts: Ints) -> Ints:
        return np.zeros((len(contexts), self.size), int)


def guides(run: Run, settings: Sampling) -> Iterator[tuple[TableModel, float]]:
    """The closest first, each with the temperature that makes it like the model."""
    words, temperature = run.model.words.thinned(50_000), settings.temperature
    if run.model.size < 1000 and settings.invent:  # it must answer soon, so the list will do
        if run not in _counted:
            _counted[run] = [Ngram(words, Training(order=order)) for order in (3, 2)]
        yield from ((guide, temperature) for guide in _counted[run])
    elif run.model.size < 1000:
        words, temperature = own_words(run, temperature), 1.0
        for order in (4, 3, 2):
            yield Ngram(words, Training(order=order)), temperature
    yield Frequencies(words, Training()), temperature


def own_words(run: Run, temperature: float) -> Words:
    """What the model itself makes at this temperature. A cold net is far from a cold trigram."""
    key = run.history.steps, temperature, run.model.settings
    if run not in _drawn or _drawn[run][0] != key:
        live = LiveRows(run.model, Sampling(temperature=temperature), len(run.corpus.longest) + 5)
        generator = torch.Generator().manual_seed(0)
        rows = [draw_words(live, live.most, generator).in_a_row() for _ in range(4)]
        tokens = np.concatenate([[0], *rows])
        _drawn[run] = key, replace(run.model.words, tokens=tokens, weights=None, unit=1.0)
    return _drawn[run][1]
