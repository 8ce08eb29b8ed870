"""Every key, from the one table."""

from itertools import zip_longest
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from bigram_tui.ui.keys import KEYS
from bigram_tui.ui.screens.dialogs import Dialog
from bigram_tui.ui.widgets.cells import fit
from bigram_tui.ui.widgets.lines import colours_of

COLUMN = 37


class HelpDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark", "close")]

    def __init__(self) -> None:
        super().__init__("Keys", "arrows, tab and the mouse work too · esc closes")

    def compose(self) -> ComposeResult:
        colours, across = colours_of(self), min(3, max(1, (self.app.size.width - 4) // COLUMN))
        columns: list[list[Text]] = [[] for _ in range(across)]
        for group, keys in KEYS.items():
            rows = [Text.assemble((f"{k.key:>6} ", f"bold {colours.first}"), k.help) for k in keys]
            heading = Text(f"{'':7}{group}", f"bold {colours.second}")
            min(columns, key=len).extend([heading, *rows, Text()])
        rows_of_columns = zip_longest(*columns, fillvalue=Text())
        lines = (Text().join(fit(cell, COLUMN) for cell in row) for row in rows_of_columns)
        yield self.frame(VerticalScroll(Static(Content.from_rich_text(Text("\n").join(lines)))))
