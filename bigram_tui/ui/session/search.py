"""The sampler pane's words. The search is kept, so that the next page goes on from the last."""

from collections.abc import Callable, Collection, Iterator
from time import monotonic

from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.sampler import Sampler
from bigram_tui.engine.scoring import Scores, nearest
from bigram_tui.errors import BigramError
from bigram_tui.naming.invent import sampler_for
from bigram_tui.settings import Sampling
from bigram_tui.text import odds
from bigram_tui.ui.session.snapshot import Drawn, Sample

MOST_SEARCHED = 1_000_000  # in a longer list, finding a nearest word would hold up the screen


class OvertakenError(Exception):
    """The user asked for something else meanwhile."""


class Search:
    def __init__(self, run: Run, settings: Sampling) -> None:
        self._run, self._step, self._problem = run, run.weights_step(), ""
        self._words: list[str] = []
        self._page = settings.n if settings.invent else 0  # plain words are too quick to need it
        self._wanted = 0  # words in all, to have the next page ready
        self._described: dict[str, Sample] = {}
        self._sampler: Sampler | None = None
        self._chunks: Iterator[list[str]] = iter(())
        try:
            self._sampler = sampler_for(run, settings)
            self._chunks = self._sampler.endless()
        except BigramError as error:
            self._problem = str(error)

    def first(self, n: int, rejects: Collection[str], overtaken: Callable[[], bool]) -> Drawn:
        started, problem, sampler = monotonic(), self._problem, self._sampler
        while sampler and len(words := [w for w in self._words if w not in rejects][:n]) < n:
            if monotonic() - started > 0.1 and overtaken():
                raise OvertakenError
            if (chunk := next(self._chunks, None)) is None:
                problem = sampler.why_short(len(words), n)
                break
            self._words += chunk
        if not sampler:
            return Drawn(step=self._step, problem=problem)
        self._wanted = self._words.index(words[-1]) + 1 + self._page if words else 0
        self._describe([word for word in dict.fromkeys(words) if word not in self._described])
        samples = tuple(self._described[word] for word in words)
        return Drawn(
            None, samples, self._step, odds(*sampler.odds) if sampler.odds else "", problem
        )

    @property
    def next_page_is_ready(self) -> bool:
        return len(self._words) >= self._wanted

    def draw_ahead(self) -> None:
        """One batch towards it."""
        if (chunk := next(self._chunks, None)) is None:
            self._wanted = 0
        self._words += chunk or []

    def _describe(self, words: list[str]) -> None:
        corpus = self._run.corpus
        if words:
            nlls, searched = Scores(self._run, words).means.tolist(), len(corpus.words)
            near = nearest(corpus, words) if searched <= MOST_SEARCHED else ["–"] * len(words)
            for word, nll, neighbour in zip(words, nlls, near, strict=True):
                self._described[word] = Sample(word, corpus.is_new(word), nll, neighbour)
