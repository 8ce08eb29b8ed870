"""The shortlist's dialog."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from bigram_tui.errors import BigramError
from bigram_tui.text import plural, visible
from bigram_tui.ui.screens.dialogs import Choice
from bigram_tui.ui.screens.saving import PathPrompt
from bigram_tui.ui.session.commands import ReadStars, Star, Tell
from bigram_tui.ui.session.session import Session
from bigram_tui.ui.widgets.lines import colours_of

KEYS = "s saves · y copies · space unstars · esc closes"


class StarsDialog(Choice[str]):
    """An unstarred word stays in sight, so that a slip can be undone."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "save"),
        Binding("y", "copy"),
        Binding("space", "star"),
        Binding("asterisk", "close"),
    ]

    def __init__(self, session: Session, copy: Callable[[Sequence[str]], object]) -> None:
        super().__init__("Shortlist", {})
        session.do(ReadStars())
        self.session, self._copy, self._words = session, copy, session.state.shortlist.words

    def on_mount(self) -> None:
        self.repaint()

    def repaint(self) -> None:
        starred, gold = self.session.state.shortlist.words, colours_of(self).second
        rows = {
            w: Text.assemble(("★ " if w in starred else "  ", gold), visible(w))
            for w in self._words
        }
        nothing = {"": Text("Nothing is starred yet: space stars the selected word.")}
        self.show(rows or nothing, self.options.highlighted or 0)
        self.entitle(f"Shortlist · {plural(len(starred), 'word')}", KEYS if rows else "esc closes")

    def action_star(self) -> None:
        if self._words:
            self.session.do(Star(self.answers[self.options.highlighted or 0]))
            self.repaint()

    def action_copy(self) -> None:
        self.dismiss()
        self._copy(self.session.state.shortlist.words)

    def action_save(self) -> None:
        if self._words and self.app.screen is self:
            self.dismiss()
            about = "As .txt or .csv."
            self.app.push_screen(
                SaveStars(self.session, "Save the shortlist", about, "shortlist.txt")
            )


class SaveStars(PathPrompt):
    def write(self, path: Path) -> None:
        shortlist = self.session.state.shortlist
        try:
            shortlist.save_as(path)
        except BigramError as error:
            self.session.fail(error)
        else:
            self.session.do(Tell(f"Saved {plural(len(shortlist.words), 'word')} to {path}."))
