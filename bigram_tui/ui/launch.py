"""From the command line into the app: bad input is reported before the screen is taken."""

import codecs
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from bigram_tui.errors import BigramError, ColumnError, InputError
from bigram_tui.headless.progress import download_reporter, reading_reporter
from bigram_tui.imports import quick_import
from bigram_tui.readers.source import Fetched
from bigram_tui.request import HEADLESS, Request
from bigram_tui.ui.session.snapshot import Project
from bigram_tui.ui.session.state import Notice, State


def launch(request: Request) -> int:
    if (encoding := codecs.lookup(sys.stdout.encoding).name) != "utf-8":
        raise InputError(
            f"the app draws in UTF-8, and this terminal is set to {encoding}: set it and LANG to "
            f"UTF-8, or use {HEADLESS}"
        )
    os.environ.setdefault("TEXTUAL_FPS", "240")  # a repaint waits for the next tick of this clock
    gc.set_threshold(3000, 5, 100)  # a full collection takes 0.1 s, so it must be rare
    with download_reporter() as progress:
        files = request.fetch_sources(progress)
    to_bar = request.fetch_barred()
    if not sys.stdin.isatty():
        take_keyboard()
    try:
        with reading_reporter(files):
            project: Project | None = Project.of(files, request.reading, request.training)
    except ColumnError:
        project = ask_how_to_read(files, request)
    if project is None:
        return 0
    if not project.saved:
        project = replace(project, asked=request.training_for(project.corpus))
    sampling = request.sampling(project.asked.seed, **request.barred(to_bar, project.corpus))
    named = {name: " + ".join(str(f.path) for f in each if f.path) for name, each in to_bar.items()}
    state = State.of(project, sampling, chosen="model" in request.given)
    state = replace(state, rule_files={name: paths for name, paths in named.items() if paths})
    notice = " ".join(filter(None, (file.notice for file in files)))
    with quick_import():
        from bigram_tui.ui.app import BigramApp
    app = BigramApp(replace(state, notice=Notice(notice) if notice else None))
    del files, project, state  # another list may take their place
    with stderr_on_the_terminal():
        app.run()
    if app.crash:
        raise BigramError(app.crash)
    return app.return_code or 0


@contextmanager
def stderr_on_the_terminal() -> Iterator[None]:
    """Textual draws on stderr, which may have been sent to a log."""
    log = os.dup(2)
    os.dup2(1, 2)
    try:
        yield
    finally:
        os.dup2(log, 2)
        os.close(log)


def take_keyboard() -> None:
    """The list came through standard input, so the keys must come from the terminal itself."""
    try:
        name = "CONIN$" if sys.platform == "win32" else os.ttyname(sys.stdout.fileno())
        terminal = os.open(name, os.O_RDWR)
    except OSError as error:
        raise InputError("the app cannot reach the keyboard: give the list as a file") from error
    os.dup2(terminal, sys.stdin.fileno())
    os.close(terminal)


def ask_how_to_read(files: list[Fetched], request: Request) -> Project | None:
    from bigram_tui.ui.screens.opening import OpenForm
    from bigram_tui.ui.themed import Themed

    class Asking(Themed):
        BINDINGS = [("ctrl+c", "leave")]  # noqa: RUF012

        def on_mount(self) -> None:
            sources = [file.source for file in files]
            form = OpenForm(sources, request.reading, request.training, answers.append, files)
            self.push_screen(form, lambda _: self.exit())

        def action_leave(self) -> None:
            self.exit()

    answers: list[Project] = []
    with stderr_on_the_terminal():
        Asking().run()
    return answers[0] if answers else None
