"""A dialog that shows a lesson's pages as the engine makes them."""

from functools import partial
from typing import ClassVar

from rich.segment import SegmentLines
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from bigram_tui.lessons.page import Page, Pages
from bigram_tui.text import dotted
from bigram_tui.ui.screens.dialogs import Dialog
from bigram_tui.ui.session.session import Session
from bigram_tui.ui.session.teaching import Experiment, Topic
from bigram_tui.ui.widgets.lines import colours_of
from bigram_tui.ui.widgets.pages import lay_out

EXPERIMENTS = (
    "smoothing and L2",
    "rediscovery",
    "rates",
    "keepdim",
    "samples",
    "growth",
    "notebook",
)
WIDEST, TALLEST = 118, 34
WAITING: Pages = (Page("…", ["Working…"]),)


class LessonDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,space,enter", "turn(1)", priority=True),
        Binding("left", "turn(-1)", priority=True),
        Binding("p", "play"),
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
        width, height = min(WIDEST, self.app.size.width) - 4, min(TALLEST, self.app.size.height - 2)
        page = self.pages[self.index]
        lines = lay_out(page, width, height, colours_of(self))
        self.sheet.update(SegmentLines(lines, new_lines=True))
        self.tallest = max(self.tallest, len(lines))
        self.box.styles.height = min(self.tallest, height) + 2
        scrolls = "↓ scrolls" if len(lines) > height else ""
        self.entitle(page.title, dotted(self.keys, scrolls, "esc closes"))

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

    def on_click(self) -> None:
        self.action_turn(1)


class ExperimentDialog(LessonDialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(str(index + 1), f"choose({index})") for index in range(len(EXPERIMENTS))
    ]

    tallest = TALLEST
    chosen = 0

    def __init__(self, session: Session) -> None:
        super().__init__(session, Experiment(0))

    @property
    def keys(self) -> str:
        following = (self.chosen + 1) % len(EXPERIMENTS)
        return f"1-{len(EXPERIMENTS)} choose · → {following + 1} {EXPERIMENTS[following]}"

    def action_turn(self, by: int) -> None:
        self.action_choose((self.chosen + by) % len(EXPERIMENTS))

    def action_play(self) -> None:
        """An experiment has no frames."""

    def action_choose(self, index: int) -> None:
        self.chosen = index
        self.begin(Experiment(index))
        self.repaint()
