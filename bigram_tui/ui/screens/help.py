"""Every key, from the one table; and the glossary."""

from itertools import zip_longest
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from bigram_tui.lessons.glossary import GLOSSARY
from bigram_tui.ui.keys import KEYS
from bigram_tui.ui.screens.dialogs import Dialog
from bigram_tui.ui.widgets.cells import fit, wrap
from bigram_tui.ui.widgets.lines import colours_of

COLUMN, TERM = 37, 12


class HelpDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "close"),
        Binding("left,right,tab", "turn", priority=True),
    ]

    def __init__(self) -> None:
        super().__init__("Keys", "→ glossary · ↓ scrolls · esc closes")
        self._on_glossary = False

    def compose(self) -> ComposeResult:
        self.sheet = Static(joined(self.keys()))
        yield self.frame(VerticalScroll(self.sheet))

    def action_turn(self) -> None:
        self._on_glossary = not self._on_glossary
        self.sheet.update(joined(self.glossary() if self._on_glossary else self.keys()))
        self.query_one(VerticalScroll).scroll_home(animate=False)
        heading, other = ("Glossary", "← keys") if self._on_glossary else ("Keys", "→ glossary")
        self.entitle(heading, f"{other} · ↓ scrolls · esc closes")

    def keys(self) -> list[Text]:
        colours, across = colours_of(self), min(3, max(1, (self.app.size.width - 4) // COLUMN))
        columns: list[list[Text]] = [[] for _ in range(across)]
        for group, keys in KEYS.items():
            rows = [Text.assemble((f"{k.key:>6} ", f"bold {colours.first}"), k.help) for k in keys]
            heading = Text(f"{'':7}{group}", f"bold {colours.second}")
            min(columns, key=len).extend([heading, *rows, Text()])
        rows_of_columns = zip_longest(*columns, fillvalue=Text())
        return [Text().join(fit(cell, COLUMN) for cell in row) for row in rows_of_columns]

    def glossary(self) -> list[Text]:
        lines, style = [], f"bold {colours_of(self).first}"
        for term, meaning in GLOSSARY.items():
            for place, line in enumerate(wrap(meaning, self.sheet.size.width - TERM)):
                lines.append(Text() + fit("" if place else term, TERM, style=style) + line)
        return lines


def joined(lines: list[Text]) -> Content:
    return Content.from_rich_text(Text("\n").join(lines))
