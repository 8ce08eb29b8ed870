"""The dialog of a list's stars, and its rejects."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from bigram_tui.errors import BigramError
from bigram_tui.text import dotted, plural, visible
from bigram_tui.ui.screens.dialogs import Choice
from bigram_tui.ui.screens.saving import PathPrompt
from bigram_tui.ui.session.commands import Tell
from bigram_tui.ui.session.session import Session
from bigram_tui.ui.session.words import Recall, Reject, Star
from bigram_tui.ui.widgets.lines import colours_of

KEYS = "s saves · y copies · space undoes · esc closes"


class StarsDialog(Choice[str]):
    """A word that is taken back stays in sight, so that a slip can be undone."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "save"),
        Binding("y", "copy"),
        Binding("space", "star"),
        Binding("asterisk", "close"),
    ]

    def __init__(self, session: Session, copy: Callable[[Sequence[str]], object]) -> None:
        super().__init__("Stars", {})
        session.do(Recall(rules=False))
        self.session, self._copy = session, copy
        self._words, self._rejects = (
            session.state.favourites.stars,
            session.state.favourites.rejects,
        )

    def on_mount(self) -> None:
        self.repaint()

    def repaint(self) -> None:
        kept, colours = self.session.state.favourites, colours_of(self)
        marks = dict.fromkeys(kept.rejects, ("✗ ", colours.dim)) | dict.fromkeys(
            kept.stars, ("★ ", colours.second)
        )
        rows = {
            w: Text.assemble(marks.get(w, "  "), visible(w)) for w in (*self._words, *self._rejects)
        }
        nothing = {"": Text("Nothing is starred yet: space stars the selected word.")}
        self.show(rows or nothing, self.options.highlighted or 0)
        rejected = f"{len(kept.rejects):,} rejected" if kept.rejects else ""
        self.entitle(
            dotted(plural(len(kept.stars), "star"), rejected), KEYS if rows else "esc closes"
        )

    def action_star(self) -> None:
        if word := self.answers[self.options.highlighted or 0]:
            self.session.do(Reject(word) if word in self._rejects else Star(word))
            self.repaint()

    def action_copy(self) -> None:
        self.dismiss()
        self._copy(self.session.state.favourites.stars)

    def action_save(self) -> None:
        if self._words and self.app.screen is self:
            self.dismiss()
            about = "As .txt or .csv."
            self.app.push_screen(SaveStars(self.session, "Save the stars", about, "shortlist.txt"))


class SaveStars(PathPrompt):
    def write(self, path: Path) -> None:
        kept = self.session.state.favourites
        try:
            kept.save_stars(path)
        except BigramError as error:
            self.session.fail(error)
        else:
            self.session.do(Tell(f"Saved {plural(len(kept.stars), 'word')} to {path}."))
