"""The app: it turns keys into commands for the session, and has the panes draw each new state."""

import os
import shutil
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from bigram_tui.text import plural, visible
from bigram_tui.ui.colours import THEMES
from bigram_tui.ui.keys import EVERY_KEY, Act
from bigram_tui.ui.panes.bars import Footer, Status
from bigram_tui.ui.panes.layout import Panes
from bigram_tui.ui.screens import saving
from bigram_tui.ui.screens.browse import OpenDialog
from bigram_tui.ui.screens.help import HelpDialog
from bigram_tui.ui.screens.lesson import ExperimentMenu, LessonDialog
from bigram_tui.ui.screens.models import ModelPicker, TrainingForm
from bigram_tui.ui.screens.palette import Palette
from bigram_tui.ui.screens.rules import RulesForm
from bigram_tui.ui.screens.stars import StarsDialog
from bigram_tui.ui.session.commands import Command, Quit, Tell, Tried, after
from bigram_tui.ui.session.jobs import Begin, TurnTour
from bigram_tui.ui.session.session import Session, Unsaved
from bigram_tui.ui.session.state import Notice, State
from bigram_tui.ui.session.teaching import Topic
from bigram_tui.ui.session.words import Recall
from bigram_tui.ui.themed import Themed
from bigram_tui.ui.wording import in_our_words


class MainScreen(Screen[None]):
    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # a dialog changes none of them


class BigramApp(Themed):
    AUTO_FOCUS = None
    ALLOW_SELECT = False
    # With priority, a key has acted before the next one is read, however fast they come.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "leave", priority=True),
        *(
            Binding(key.binding, f"press({name!r})", priority=True)
            for name, key in EVERY_KEY.items()
        ),
    ]

    def __init__(self, state: State) -> None:
        super().__init__()
        self.session = Session(state, self)
        self.status, self.footer = Status(state), Footer(state)
        self.panes = Panes(state, self.session.do)
        self._notice: Notice | None = None  # the last one shown

    def get_default_screen(self) -> Screen[None]:
        return MainScreen()

    def compose(self) -> ComposeResult:
        yield from (self.status, self.panes, self.footer)

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda _: self.repaint())
        self.session.do(Recall())
        self.session.do(Begin())
        self.call_after_refresh(self.session.worker.thread.start)  # paint first, then load torch

    def on_unmount(self) -> None:
        self.session.worker.stop()

    # From a key to the session

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            self.session.worker.give_way()
        await super().on_event(event)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Under a dialog no key of the table acts, and in a field no letter does."""
        if action != "press":
            return True
        letter = parameters[0] != "esc" and not str(parameters[0]).startswith("ctrl")
        return len(self.screen_stack) == 1 and not (letter and self.session.state.typing)

    async def action_press(self, name: str) -> None:
        does, tour = EVERY_KEY[name].does, self.session.state.tour
        if tour and name.isdigit() and int(name) <= len(tour.stop.choices):
            does = TurnTour(1, guess=int(name) - 1)
        if tour and name == tour.stop.key:
            self.session.do(Tried())
        if isinstance(does, Command):
            self.session.do(does)
        elif isinstance(does, Topic):
            await self.push_screen(LessonDialog(self.session, does))
        elif dialog := self.dialog_for(does):
            await self.push_screen(dialog)
        else:
            await self.act(does)

    def dialog_for(self, act: Act) -> Screen[Any] | None:
        dialogs: dict[Act, Callable[[Session], Screen[Any]]] = {
            Act.EDIT: TrainingForm,
            Act.RULES: RulesForm,
            Act.STARS: partial(StarsDialog, copy=self.copy),
            Act.MODELS: ModelPicker,
            Act.EXPERIMENTS: ExperimentMenu,
            Act.OPEN: OpenDialog,
            Act.SAVE: saving.SaveDialog,
            Act.EXPORT: saving.ExportDialog,
            Act.PALETTE: lambda _: Palette(self.screen, self.action_press),
            Act.HELP: lambda _: HelpDialog(),
        }
        return dialogs[act](self.session) if act in dialogs else None

    async def act(self, act: Act) -> None:
        match act:
            case Act.COPY if word := self.session.state.selected_word:
                self.copy([word])
            case Act.THEME:
                self.theme = after(self.theme, THEMES)
            case Act.SUSPEND:
                self.action_suspend_process()
            case Act.QUIT:
                self.action_leave()

    def copy(self, words: Sequence[str]) -> None:
        text, what = "\n".join(words).encode(errors="replace"), plural(len(words), "word")
        if pbcopy := shutil.which("pbcopy"):  # macOS, whose Terminal would ignore the request
            utf_8 = os.environ | {"LC_ALL": "en_US.UTF-8"}
            if subprocess.run([pbcopy], input=text, env=utf_8, capture_output=True).returncode == 0:
                self.session.do(Tell(f"Copied {what}."))
                return
        self.copy_to_clipboard(text.decode())
        self.session.do(Tell(f"Asked the terminal to copy {what}. Not every terminal will."))

    def action_leave(self) -> None:
        """Asked a second time, it goes without an answer."""
        if isinstance(self.screen, saving.UnsavedDialog) and self.screen.heading == Quit.verb:
            self.exit()
        elif self.session.writing and self.session.worker.thread.is_alive():
            self.set_timer(0.05, self.action_leave)
        else:
            self.session.do(Quit(), done=lambda _: self.exit())

    # From the session to the screen

    def post(self, function: Callable[[], Any]) -> None:
        with suppress(RuntimeError):  # the app has closed
            self.post_message(events.Callback(function))

    def show(self, state: State) -> None:
        if not (self.is_running and self.panes.is_attached):
            return
        for part in (self.status, self.panes, self.footer):
            part.show(state)
        if state.notice and state.notice is not self._notice:
            self._notice, text = state.notice, visible(in_our_words(state.notice.text))
            self.clear_notifications()
            if state.notice.error:
                self.notify(text, severity="error", markup=False, timeout=8)
            else:
                self.notify(text, markup=False, timeout=4)

    def confirm(self, unsaved: Unsaved) -> None:
        self.push_screen(saving.UnsavedDialog(self.session, unsaved))

    def give_up(self, why: str) -> None:
        self.crash = why
        self.exit()

    def repaint(self) -> None:
        for part in (self.status, self.panes, self.footer):
            part.repaint()
