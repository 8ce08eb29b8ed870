"""The ways to another list: browse for it, type its place, or take a bundled one."""

import os
from collections.abc import Callable
from pathlib import Path
from string import ascii_uppercase

from rich.text import Text
from textual import events

from bigram_tui.readers.source import BUNDLED, Fetched, bundled
from bigram_tui.settings import Reading, Training
from bigram_tui.text import visible
from bigram_tui.ui.screens.dialogs import Choice
from bigram_tui.ui.screens.lesson import LessonDialog
from bigram_tui.ui.screens.opening import OpenForm
from bigram_tui.ui.session.jobs import Switch
from bigram_tui.ui.session.session import Session
from bigram_tui.ui.session.snapshot import Project
from bigram_tui.ui.session.teaching import Check
from bigram_tui.ui.widgets.cells import fit

BROWSE, TYPE, AGAIN = "Browse…", "Type…", "This list…"
WAYS = {
    BROWSE: "a list, a saved model, or your notebook's N, P or W",
    TYPE: "a path or a URL",
    AGAIN: "other columns, rows or weights, or a blend",
}


class OpenDialog(Choice[str]):
    def __init__(self, session: Session) -> None:
        rows = {name: fit(name, 18, style="bold") + text for name, text in (WAYS | BUNDLED).items()}
        super().__init__("Open", rows)
        self.session, self.project = session, session.state.project
        self.asked = Training(seed=self.project.asked.seed, device=self.project.asked.device)

    def choose(self, answer: str) -> None:
        self.dismiss()
        if answer == BROWSE:
            self.app.push_screen(Browse(lambda path: self.ask([shortest(path)], Reading())))
        elif answer == TYPE:
            self.ask([], Reading())
        elif answer == AGAIN:
            origin = self.project.corpus.origin
            self.ask(list(origin.sources), origin.reading)
        else:
            self.switch(Project.of([bundled(answer)], Reading(), self.asked))

    def ask(self, sources: list[str], reading: Reading) -> None:
        self.app.push_screen(OpenForm(sources, reading, self.asked, self.switch, check=self.check))

    def check(self, file: Fetched) -> None:
        self.app.push_screen(LessonDialog(self.session, Check(file)))

    def switch(self, project: Project) -> None:
        self.session.do(Switch(project))


def shortest(path: Path) -> str:
    here = Path(os.path.realpath("."))
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def other_drives(folder: Path) -> list[Path]:
    """At the top of a Windows drive, these stand in for the folder above."""
    if not folder.drive or folder != folder.parent:
        return []
    drives = (Path(f"{letter}:/") for letter in ascii_uppercase)
    return [drive for drive in drives if drive != folder and os.path.isdir(drive)]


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
        above = {path: Text(str(path), "bold") for path in other_drives(folder)}
        above = above or {folder.parent: Text("../", "bold")}
        self.show(above | folders | files, highlighted=len(above))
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
