"""The tour's card. Its last line follows what the user does."""

from rich.text import Text
from textual.content import Content

from bigram_tui.engine.history import Step
from bigram_tui.text import number, visible
from bigram_tui.ui.panes.bars import Bar, hint
from bigram_tui.ui.session.state import State
from bigram_tui.ui.widgets.cells import fit, wrap
from bigram_tui.ui.widgets.lines import colours_of


def reaction(state: State) -> str | None:
    """What has come of this stop's invitation, or None until it has been taken up."""
    assert state.tour
    stop, corpus, learning = state.tour.stop, state.project.corpus, state.learning
    if stop.key == "w" and state.word and state.word != stop.word:
        return f"That is {len(state.word) + 1} pairs."
    if stop.key == "→" and state.cursor != stop.cursor:
        first, second = state.cursor
        return f"“{corpus.pair(first, second)}” has {number(corpus.pairs.row(first)[second])}."
    if stop.key == "]" and state.tour.tried:
        return f"k is now {state.k:g}."
    if stop.key == "t" and learning and learning.steps:
        return f"NLL is down to {Step.of(learning.curve.steps[-1]).nll:.3f}."
    return "" if state.tour.tried else None


class Card(Bar):
    def inputs(self, state: State) -> object:
        return state.tour and (state.tour.stop, state.tour.verdict, reaction(state))

    def repaint(self) -> None:
        if tour := self.state.tour:
            title = f"Tour {tour.place + 1}/{len(tour.stops)} · {tour.stop.title}"
            self.border_title = Content(title)
            self.border_subtitle = ". next  , back  esc leaves"
        self.redraw()

    def lines(self, width: int, height: int) -> list[Text]:
        if not (tour := self.state.tour):
            return []
        stop, colours = tour.stop, colours_of(self)
        lines = wrap(stop.text, width)
        if tour.verdict:
            lines.insert(0, fit(tour.verdict, width, style=f"bold {colours.second}"))
        press = Text("Press ", colours.dim)
        if stop.choices:
            last = [hint(str(n), visible(text), colours) for n, text in enumerate(stop.choices, 1)]
        elif (said := reaction(self.state)) is None:
            last = [press + hint(stop.key, f"to {stop.invitation}.", colours)]
        else:
            last = [Text(visible(f"{said} ").lstrip()) + press + hint(".", "to go on.", colours)]
        if len(lines) + len(last) < height:
            lines.append(Text())
        return [*lines, *last]
