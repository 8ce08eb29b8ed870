"""A dialog that shows a lesson's pages as the engine makes them."""

import re
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.segment import SegmentLines
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from bigram_tui.lessons.experiments import MENU
from bigram_tui.text import dotted
from bigram_tui.ui.screens.dialogs import Choice, Dialog
from bigram_tui.ui.screens.saving import PathPrompt, named_for_the_list
from bigram_tui.ui.session.commands import Tell, after
from bigram_tui.ui.session.jobs import ExportPage
from bigram_tui.ui.session.session import Session
from bigram_tui.ui.session.teaching import Experiment, Topic
from bigram_tui.ui.widgets.lines import colours_of
from bigram_tui.ui.widgets.pages import PROSE, lay_out
from bigram_tui.views.page import Bars, Page, Pages, Pictures

WIDEST = 170
WAITING: Pages = (Page("…", ["Working…"]),)


class LessonDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,space,enter", "turn(1)", priority=True),
        Binding("left", "turn(-1)", priority=True),
        Binding("p", "play"),
        Binding("E", "export"),
    ]

    tallest = 0  # it never shrinks between frames

    def __init__(self, session: Session, topic: Topic) -> None:
        super().__init__("", "")
        self.session, self.sheet, self.playing = session, Static(), False
        self.begin(topic)

    def compose(self) -> ComposeResult:
        yield self.frame(VerticalScroll(self.sheet))

    def on_mount(self) -> None:
        self._player = self.set_interval(0.9, partial(self.action_turn, 1), pause=True)
        self.repaint()

    def on_resize(self) -> None:
        self.repaint()

    def action_close(self) -> None:
        self.session.worker.end_lesson()
        self.dismiss()

    def begin(self, topic: Topic) -> None:
        self.topic, self.pages, self.index = topic, WAITING, 0
        self.session.teach(topic, partial(self.show, topic))

    def show(self, topic: Topic, pages: Pages) -> None:
        if topic is self.topic:
            self.pages = pages
            self.repaint()

    @property
    def keys(self) -> str:
        if len(self.pages) == 1:
            return ""
        return f"{self.index + 1}/{len(self.pages)} · ← → step · p plays"

    def repaint(self) -> None:
        if not self.sheet.is_attached:
            return
        page, (width, height) = self.pages[min(self.index, len(self.pages) - 1)], self.app.size
        pictures = any(isinstance(block, Pictures | Bars) for p in self.pages for block in p.blocks)
        self.box.styles.width = width = min(WIDEST if pictures else PROSE + 4, width)
        width, height = width - 4, height - (2 if height < 36 else 6)
        lines = lay_out(page, width, height, colours_of(self))
        self.sheet.update(SegmentLines(lines, new_lines=True))
        self.tallest = max(self.tallest, len(lines))
        self.box.styles.height = min(self.tallest, height) + 2
        scrolls = "↓ scrolls" if len(lines) > height else ""
        self.entitle(page.title, dotted(self.keys, scrolls, "E exports", "esc closes"))

    def action_turn(self, by: int) -> None:
        self.index = max(0, min(self.index + by, len(self.pages) - 1))
        self.repaint()
        if self.playing and self.index == len(self.pages) - 1:
            self.action_play()

    def action_play(self) -> None:
        self.playing = not self.playing
        if self.playing:
            self._player.reset()
        else:
            self._player.pause()

    def action_export(self) -> None:
        if self.pages is not WAITING:
            page = self.pages[min(self.index, len(self.pages) - 1)]
            self.app.push_screen(SavePicture(self.session, page))

    def on_click(self) -> None:
        self.action_turn(1)


class ExperimentMenu(Choice[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding(key, f"choose('{key}')") for key in MENU]

    def __init__(self, session: Session) -> None:
        rows = {key: Text.assemble((f"{key}  ", "bold"), text) for key, text in MENU.items()}
        super().__init__("Experiments on this list", rows)
        self.session = session

    def choose(self, answer: str) -> None:
        self.dismiss()
        self.app.push_screen(ExperimentDialog(self.session, answer))

    def action_choose(self, key: str) -> None:
        self.choose(key)


class ExperimentDialog(LessonDialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding(key, f"choose('{key}')") for key in MENU]

    def __init__(self, session: Session, key: str) -> None:
        self.chosen = key
        super().__init__(session, Experiment(key))

    @property
    def keys(self) -> str:
        return "← → others"

    def action_turn(self, by: int) -> None:
        self.action_choose(after(self.chosen, MENU, by))

    def action_play(self) -> None:
        """An experiment has no frames."""

    def action_choose(self, key: str) -> None:
        self.chosen, self.tallest = key, 0
        self.begin(Experiment(key))
        self.repaint()


class SavePicture(PathPrompt):
    def __init__(self, session: Session, page: Page) -> None:
        name = named_for_the_list(session, re.sub(r"\W+", "-", page.title.lower()).strip("-"))
        super().__init__(session, "Export this page", "As .svg or .png.", f"{name}.svg")
        self.page = page

    def write(self, path: Path) -> None:
        self.session.do(Tell(f"Writing {path}…"))
        self.session.do(ExportPage(path, self.page))
