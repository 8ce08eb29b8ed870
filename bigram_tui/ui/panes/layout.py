"""Where the panes stand, and which of them has the keys."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from bigram_tui.ui.panes.card import Card
from bigram_tui.ui.panes.corpus import CorpusPane
from bigram_tui.ui.panes.matrix import MatrixPane
from bigram_tui.ui.panes.pane import Send
from bigram_tui.ui.panes.sampler import SamplerPane
from bigram_tui.ui.panes.training import TrainingPane
from bigram_tui.ui.session.commands import NextPane
from bigram_tui.ui.session.state import State
from bigram_tui.ui.session.words import FitPage
from bigram_tui.ui.widgets.names import page_size

SIDE = 46  # the least width of the column beside the matrix


class Panes(Horizontal):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "next(1)", priority=True),
        Binding("shift+tab", "next(-1)", priority=True),
    ]

    def __init__(self, state: State, send: Send) -> None:
        super().__init__()
        self.state, self.send = state, send
        self.corpus, self.matrix = CorpusPane(state, send), MatrixPane(state, send)
        self.training, self.sampler = TrainingPane(state, send), SamplerPane(state, send)
        self.all = (self.corpus, self.matrix, self.training, self.sampler)
        self.card = Card(state)
        self.side = Vertical(self.card, self.corpus, self.training, self.sampler, id="side")

    def compose(self) -> ComposeResult:
        yield from (self.matrix, self.side)

    def show(self, state: State) -> None:
        self.state = state
        for part in (*self.all, self.card):
            part.show(state)
        self.place()
        keyed = next(pane.keyed for pane in self.all if state.pane == pane.NAME)
        if self.screen.focused is not keyed:
            self.screen.set_focus(keyed, scroll_visible=False)

    def repaint(self) -> None:
        for part in (*self.all, self.card):
            part.repaint()

    def place(self) -> None:
        """A terminal too small for four panes shows the one that has the keys."""
        state, (width, height) = self.state, self.app.size
        alone = state.zoomed or state.typing == "rules" or width < 72 or height < 18
        shown = {pane.NAME for pane in self.all}
        if alone:
            shown = {state.pane}
        elif state.tour:  # one pane shares its column with the tour's card
            shown = {"matrix", state.tour.stop.pane if state.pane == "matrix" else state.pane}
        for pane in self.all:
            pane.display = pane.NAME in shown
        self.side.display = shown != {"matrix"}
        self.card.display = bool(state.tour) and not alone
        most = max(34, min(width - SIDE, width * 3 // 5))
        self.matrix.styles.width = "1fr" if alone else self.matrix.wanted_width(most, height - 2)
        self.corpus.styles.height = "1fr" if alone or state.tour else max(6, min(11, height // 4))
        self.training.styles.height = "3fr" if height >= 44 else "1fr"
        self.sampler.styles.height = "2fr" if height >= 44 else "1fr"

    def on_resize(self) -> None:
        self.send(FitPage(page_size(*self.app.size)))

    def action_next(self, by: int) -> None:
        self.send(NextPane(by))
