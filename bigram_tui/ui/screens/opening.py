"""Dialogs that open another list, or a saved model."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text
from textual import events
from textual.app import App

from bigram_tui.errors import ColumnError
from bigram_tui.readers.source import BUNDLED, Fetched, bundled, fetch
from bigram_tui.settings import Reading
from bigram_tui.text import visible
from bigram_tui.ui.screens.dialogs import Choice, Prompt
from bigram_tui.ui.session.session import Progress, Session
from bigram_tui.ui.widgets.cells import fit

BROWSE, TYPE = "Browse…", "Type…"
WAYS = {BROWSE: "a list, a table, a workbook or a saved model", TYPE: "a path or a URL"}


class OpenDialog(Choice[str]):
    def __init__(self, session: Session) -> None:
        rows = {name: fit(name, 18, style="bold") + text for name, text in (WAYS | BUNDLED).items()}
        super().__init__("Open", rows)
        self.session = session

    def choose(self, answer: str) -> None:
        app, session = self.app, self.session

        def open_source(source: object) -> None:
            open_list(app, session, partial(fetch, "./-" if source == "-" else str(source)))

        self.dismiss()
        if answer == BROWSE:
            app.push_screen(Browse(open_source))
        elif answer == TYPE:
            app.push_screen(Prompt("Open", "A file's path, or an http(s) URL.", "", open_source))
        else:
            open_list(app, session, lambda _: bundled(answer))


def open_list(
    app: App[Any], session: Session, get: Callable[[Progress], Fetched], column: str | None = None
) -> None:
    def again(column: str | None) -> None:
        if column:
            open_list(app, session, get, column)

    def refused(error: Exception) -> None:
        if isinstance(error, ColumnError):
            app.push_screen(column_picker(error), again)
        else:
            session.fail(error)

    session.open(get, Reading(column), refused)


def column_picker(error: ColumnError) -> Choice[str]:
    """Answers a value for `column`."""

    def row(index: int, label: str) -> Text:
        cells = [row[index] for row in error.preview if index < len(row) and row[index]]
        return fit(label, 20, style="bold") + "  " + fit(", ".join(cells), 48)

    rows = {str(index + 1): row(index, label) for index, label in enumerate(error.columns)}
    return Choice("Which column holds the words?", rows)


class Browse(Choice[Path]):
    """One folder at a time."""

    def __init__(self, then: Callable[[Path], object]) -> None:
        super().__init__("", {})
        self._then = then

    def on_mount(self) -> None:
        self.options.styles.height = 16
        self.enter(Path(os.path.realpath(".")))

    def enter(self, folder: Path) -> None:
        try:
            paths = [path for path in folder.iterdir() if not path.name.startswith(".")]
            keys = "enter opens · a letter jumps · esc closes"
        except OSError as error:
            paths, keys = [], f"{error.strerror} · esc closes"
        paths.sort(key=lambda path: path.name.casefold())
        folders = {
            path: Text(f"{visible(path.name)}/", "bold") for path in paths if os.path.isdir(path)
        }
        files = {path: Text(visible(path.name)) for path in paths if path not in folders}
        self.show({folder.parent: Text("../", "bold")} | folders | files, highlighted=1)
        self.entitle(str(folder)[-66:], keys)

    def choose(self, answer: Path) -> None:
        if os.path.isdir(answer):
            self.enter(answer)
        else:
            self.dismiss()
            self._then(answer)

    def on_key(self, event: events.Key) -> None:
        if event.is_printable:
            event.stop()
            after = (self.options.highlighted or 0) + 1
            for index in [*range(after, len(self.answers)), *range(1, after)]:
                if self.answers[index].name.casefold().startswith(str(event.character).casefold()):
                    self.options.highlighted = index
                    break
