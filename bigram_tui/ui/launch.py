"""From the command line into the app: bad input is reported before the screen is taken."""

import gc
import os
import sys
from dataclasses import replace

from bigram_tui.errors import BigramError, ColumnError, InputError
from bigram_tui.headless.progress import download_reporter
from bigram_tui.imports import quick_import
from bigram_tui.readers.source import Fetched
from bigram_tui.request import Request
from bigram_tui.ui.session.snapshot import Project
from bigram_tui.ui.session.state import Notice, State


def launch(request: Request) -> int:
    os.environ.setdefault("TEXTUAL_FPS", "240")  # a repaint waits for the next tick of this clock
    gc.set_threshold(3000, 5, 100)  # a full collection takes 0.1 s, so it must be rare
    with download_reporter() as progress:
        files = request.fetch_sources(progress)
    to_bar = request.fetch_barred()
    if not sys.stdin.isatty():
        take_keyboard()
    try:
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
    Asking().run()
    return answers[0] if answers else None
