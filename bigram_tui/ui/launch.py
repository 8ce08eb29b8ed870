"""From the command line into the app: bad input is reported before the screen is taken."""

import gc
import os
import sys
from dataclasses import replace

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.errors import BigramError, ColumnError, InputError
from bigram_tui.headless.progress import download_reporter
from bigram_tui.imports import quick_import
from bigram_tui.readers.source import fetch
from bigram_tui.request import Request
from bigram_tui.ui.session.session import project_of
from bigram_tui.ui.session.snapshot import Project
from bigram_tui.ui.session.state import Notice, State


def launch(request: Request) -> int:
    os.environ.setdefault("TEXTUAL_FPS", "240")  # a repaint waits for the next tick of this clock
    gc.set_threshold(3000, 5, 100)  # a full collection takes 0.1 s, so it must be rare
    with download_reporter() as progress:
        fetched = fetch(request.given.get("source"), progress)
    if not sys.stdin.isatty():
        take_keyboard()
    try:
        opened = request.understand(fetched)
    except ColumnError as error:
        if (column := ask_column(error)) is None:
            return 0
        reading = replace(request.reading, column=column)
        opened = replace(request, reading=reading).understand(fetched)
    if isinstance(opened, Corpus):
        project = Project(opened, request.training)
    else:
        project = project_of(opened, request.reading, request.training)
    state = State.of(project, request.sampling(project.asked.seed), "model" in request.given)
    with quick_import():
        from bigram_tui.ui.app import BigramApp
    app = BigramApp(replace(state, notice=Notice(fetched.notice) if fetched.notice else None))
    del fetched, opened, project, state  # another list may take their place
    app.run()
    if app.crash:
        raise BigramError(app.crash)
    return app.return_code or 0


def take_keyboard() -> None:
    """The list came through standard input, so the keys must come from the terminal itself."""
    try:
        terminal = os.open(os.ttyname(sys.stderr.fileno()), os.O_RDWR)
    except (OSError, AttributeError) as error:
        raise InputError("the app cannot reach the keyboard: give the list as a file") from error
    os.dup2(terminal, sys.stdin.fileno())
    os.close(terminal)


def ask_column(error: ColumnError) -> str | None:
    from bigram_tui.ui.screens.opening import column_picker
    from bigram_tui.ui.themed import Themed

    class Picker(Themed):
        BINDINGS = [("ctrl+c", "leave")]  # noqa: RUF012

        def on_mount(self) -> None:
            self.push_screen(column_picker(error), self.exit)

        def action_leave(self) -> None:
            self.exit()

    column: str | None = Picker().run()
    return column
