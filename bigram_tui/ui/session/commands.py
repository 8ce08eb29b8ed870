"""What a key, a click or a dialog asks for.

`apply` gives the next State, or raises a BigramError and changes nothing. These commands need no
model, so they show at once. Those that do are in jobs.py.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from unicodedata import normalize

from bigram_tui.engine.model import Traits
from bigram_tui.engine.models.counts import default_k
from bigram_tui.lessons.tour import stops
from bigram_tui.settings import COUNTING_MODEL, Sampling, Training
from bigram_tui.ui.session.snapshot import Project, Snapshot
from bigram_tui.ui.session.state import PACES, PANES, Notice, State, Tour
from bigram_tui.views.matrix import FROM_COUNTS

SMOOTHINGS = (0, 0.0001, 0.001, 0.01, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 10_000)


class Command:
    verb = ""  # for the question that comes first, where it would discard unsaved training

    def apply(self, state: State) -> State:
        return state

    def discards(self, state: State) -> Collection[str]:
        """The user's models whose training it would throw away."""
        return ()


def after(item: str, items: Collection[str], by: int = 1) -> str:
    ring = list(items)
    return ring[(ring.index(item) + by) % len(ring)]


# The screen


@dataclass(frozen=True)
class Focus(Command):
    pane: str

    def apply(self, state: State) -> State:
        return replace(state, pane=self.pane, typing="")


@dataclass(frozen=True)
class NextPane(Command):
    by: int

    def apply(self, state: State) -> State:
        return Focus(after(state.pane, PANES, self.by)).apply(state)


class Zoom(Command):
    def apply(self, state: State) -> State:
        return replace(state, zoomed=not state.zoomed)


@dataclass(frozen=True)
class StartTyping(Command):
    what: str

    def apply(self, state: State) -> State:
        pane = "matrix" if self.what == "context" else "sampler"
        word = "" if self.what == "rules" else state.word
        return replace(state, pane=pane, typing=self.what, word=word)


class StopTyping(Command):
    def apply(self, state: State) -> State:
        return replace(state, typing="")


class Back(Command):
    def apply(self, state: State) -> State:
        if state.typing:
            return replace(state, typing="")
        if state.zoomed:
            return replace(state, zoomed=False)
        if state.tour:
            return LeaveTour().apply(state)
        return replace(state, word="")


class NextPace(Command):
    def apply(self, state: State) -> State:
        return replace(state, pace=after(state.pace, PACES))


class LogScale(Command):
    def apply(self, state: State) -> State:
        return replace(state, log_scale=not state.log_scale)


# The matrix


@dataclass(frozen=True)
class NextView(Command):
    by: int

    def apply(self, state: State) -> State:
        if state.choosing:  # the matrix is out of sight
            return replace(state, details=not state.details)
        return replace(state, view=after(state.view, state.views, self.by))


@dataclass(frozen=True)
class Smooth(Command):
    more: bool

    def apply(self, state: State) -> State:
        ks = (*SMOOTHINGS, default_k(state.project.corpus.encoded.table(state.order)))
        if self.more:
            k = min((k for k in ks if k > state.k), default=state.k)
        else:
            k = max((k for k in ks if k < state.k), default=0)
        view = "probabilities" if state.view == "counts" else state.view  # k leaves counts alone
        return replace(state, k=k, view=view)


class Sort(Command):
    def apply(self, state: State) -> State:
        return replace(state, by_frequency=not state.by_frequency)


@dataclass(frozen=True)
class MoveCursor(Command):
    first: int
    second: int

    def apply(self, state: State) -> State:
        return replace(state, cursor=(self.first, self.second))


@dataclass(frozen=True)
class FindContext(Command):
    """Go to the last character's row. What the list lacks is left out."""

    text: str

    def apply(self, state: State) -> State:
        alphabet, N = state.project.corpus.alphabet, state.project.corpus.pairs
        known = "".join(char for char in normalize("NFC", self.text) if not alphabet.lacks(char))
        first = alphabet.chars.index(known[-1]) if known else 0
        state = replace(state, context=known, cursor=(first, int(N.row(first).argmax())))
        if state.prefix and state.view in FROM_COUNTS and state.order == 2:
            return replace(state, view="model")  # the counts would not see so far back
        return state


@dataclass(frozen=True)
class TurnRows(Command):
    """A trigram's rows show a first character at a time. Past their end come the next one's."""

    by: int

    def apply(self, state: State) -> State:
        if state.order == 2 or not state.traits(state.viewed).lecture_table:
            return state
        corpus = state.project.corpus
        chars = corpus.alphabet.chars
        order = corpus.alphabet.decode(corpus.by_frequency) if state.by_frequency else chars
        lead = after(state.prefix[-1:] or chars[0], order, self.by).strip(chars[0])
        first = order[1 if self.by > 0 else -1]
        return replace(state, context=lead + first, cursor=(chars.index(first), state.cursor[1]))


# The tour, which has a project and so models of its own


class ToggleTour(Command):
    def apply(self, state: State) -> State:
        if state.tour:
            return LeaveTour().apply(state)
        corpus = state.project.corpus
        own = replace(state, project=Project(corpus, Training(COUNTING_MODEL)), snapshot=None)
        return visit(own, Tour(stops(corpus), 0, before=state))


class LeaveTour(Command):
    def apply(self, state: State) -> State:
        if not state.tour:
            return state
        return replace(state.tour.before.within(state), favourites=state.favourites)


class Tried(Command):
    def apply(self, state: State) -> State:
        return replace(state, tour=state.tour and state.tour._replace(tried=True))


def visit(state: State, tour: Tour) -> State:
    stop, fresh = tour.stop, State.of(state.project, Sampling()).within(state)
    return replace(
        fresh,
        tour=tour,
        favourites=state.favourites,
        snapshot=state.snapshot,
        k=fresh.k if stop.smoothing is None else stop.smoothing,
        model=stop.model,
        view=stop.view,
        word=stop.word,
        cursor=stop.cursor,
        pane="matrix" if stop.pane == "corpus" else stop.pane,  # those stops are about the matrix
    )


# Whole lists


@dataclass(frozen=True)
class Quit(Command):
    """The session only checks it. Leaving is the app's work."""

    verb = "Quit"

    def discards(self, state: State) -> Collection[str]:
        return state.models


# News from the other threads


@dataclass(frozen=True)
class Tell(Command):
    text: str
    error: bool = False

    def apply(self, state: State) -> State:
        return replace(state, notice=Notice(self.text, self.error))


@dataclass(frozen=True)
class ModelsLoaded(Command):
    models: Mapping[str, Traits]

    def apply(self, state: State) -> State:
        return replace(state, models=self.models)


@dataclass(frozen=True)
class Answered(Command):
    snapshot: Snapshot

    def apply(self, state: State) -> State:
        if self.snapshot.question.project is not state.project:
            return state
        return replace(state, snapshot=self.snapshot)
