"""What the four panes share. Each draws the State that it is shown, and sends commands back."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.containers import Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input

from bigram_tui.text import dotted, visible
from bigram_tui.ui.colours import Colours
from bigram_tui.ui.session.commands import Command, Focus, StartTyping, StopTyping
from bigram_tui.ui.session.state import PANES, State
from bigram_tui.ui.widgets.lines import colours_of

Send = Callable[[Command], object]


class Pane(Vertical):
    NAME: ClassVar[str]  # one of PANES

    def __init__(self, state: State, send: Send) -> None:
        super().__init__(id=self.NAME)
        self.state, self.send = state, send
        self._painted: object = None
        self._titles = ("", "")

    @property
    def colours(self) -> Colours:
        return colours_of(self)

    @property
    def keyed(self) -> Widget:
        """The child that takes the keys while the pane has them."""
        raise NotImplementedError

    def inputs(self) -> object:
        """All of the state that `repaint` depends on. It is spared while this stays equal."""
        raise NotImplementedError

    def repaint(self) -> None:
        raise NotImplementedError

    def show(self, state: State) -> None:
        self.state = state
        self.set_class(state.pane == self.NAME, "active")
        if (inputs := self.inputs()) != self._painted:
            self._painted = inputs
            self.repaint()

    def entitle(self, *parts: str, below: str = "") -> None:
        number = PANES.index(self.NAME) + 1
        title = dotted(self.NAME.title(), *parts)
        if parts and 0 < self.size.width < len(title) + 6:  # the pane's name matters least
            title = dotted(*parts)
        if (titles := (f"{number} {title}", below)) != self._titles:
            self._titles = titles
            self.border_title, self.border_subtitle = (Content(visible(text)) for text in titles)

    def on_resize(self) -> None:
        self.repaint()

    def on_click(self, event: events.Click) -> None:
        if isinstance(event.widget, Input) and event.widget.id:
            self.send(StartTyping(event.widget.id))
        else:
            self.send(Focus(self.NAME))

    def on_input_submitted(self) -> None:
        self.send(StopTyping())
