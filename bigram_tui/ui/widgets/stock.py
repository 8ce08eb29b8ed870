"""Textual's own widgets, mended where they let users' text act or can crash."""

from collections.abc import Iterable

from rich.text import Text
from textual.content import Content
from textual.widgets import Input, OptionList

from bigram_tui.settings import MAX_WORD_LENGTH
from bigram_tui.text import visible


class Field(Input):
    def __init__(
        self,
        placeholder: str = "",
        value: str = "",
        id: str | None = None,
        most: int = MAX_WORD_LENGTH,
    ) -> None:
        super().__init__(visible(value), placeholder, id=id, compact=True, max_length=most)
        self.cursor_blink = False  # an idle app does nothing at all

    def replace(self, text: str, start: int, end: int) -> None:
        super().replace(visible(text), start, end)  # a paste may hold escape sequences


class Options(OptionList):
    def __init__(self) -> None:
        super().__init__(markup=False, compact=True)

    def show(self, rows: Iterable[Text], highlighted: int) -> None:
        self.set_options(Content.from_rich_text(row) for row in rows)
        self.highlighted = min(highlighted, self.option_count - 1) if self.option_count else None

    def action_page_up(self) -> None:
        self._turn(-1)

    def action_page_down(self) -> None:
        self._turn(1)

    def _turn(self, pages: int) -> None:
        """The stock keys crash if they come before the list's first layout."""
        self.highlighted = (self.highlighted or 0) + pages * (self.size.height or self.option_count)
