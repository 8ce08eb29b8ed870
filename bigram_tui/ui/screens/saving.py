"""Dialogs that write files, and the question that keeps training from being lost."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bigram_tui.errors import BigramError
from bigram_tui.files import check_output
from bigram_tui.text import duration
from bigram_tui.ui.screens.dialogs import Confirm, Prompt
from bigram_tui.ui.session.commands import LeaveTour, Tell
from bigram_tui.ui.session.jobs import Export, Save
from bigram_tui.ui.session.session import Session, Unsaved


class PathPrompt(Prompt):
    """Asks where to write, and again before it replaces a file. It never replaces the list."""

    def __init__(self, session: Session, heading: str, about: str, name: str) -> None:
        super().__init__(heading, about, name, self.typed)
        self.session, self.project = session, session.state.project

    def write(self, path: Path) -> None:
        raise NotImplementedError

    def typed(self, text: str) -> None:
        path = Path(os.path.expanduser(text))
        try:
            check_output(path, True, self.project.corpus.origin.paths)
        except BigramError as error:
            self.session.fail(error)
            return
        if path.exists():
            question = f"{path} exists. Replace it?"
            self.app.push_screen(Confirm("Replace", question, yes=partial(self.write, path)))
        else:
            self.write(path)


def named_for_the_list(session: Session, suffix: str) -> str:
    return f"{Path(session.state.project.corpus.source).stem.replace(' ', '-')}-{suffix}"


class SaveDialog(PathPrompt):
    def __init__(
        self, session: Session, model: str = "", then: Callable[[], object] = lambda: None
    ) -> None:
        state = session.state
        at_stake = state.snapshot and state.snapshot.unsaved.get(state.subject)
        self.model, self.then = model or (state.subject if at_stake else state.model), then
        name = named_for_the_list(session, f"{self.model}.safetensors")
        about = "The file will hold the whole word list too."
        super().__init__(session, f"Save {self.model}", about, name)

    def write(self, path: Path) -> None:
        self.session.do(Tell(f"Writing {path}…"))
        self.session.do(Save(path, self.project, self.model), lambda _: self.then())


class ExportDialog(PathPrompt):
    def __init__(self, session: Session) -> None:
        state = session.state
        if state.pane == "training":
            self.view, self.model, other = (
                "loss",
                state.learner,
                "matrix pane, E exports the matrix",
            )
        else:
            self.view, self.model = state.view, state.viewed
            other = "training pane, E exports the loss"
        name = named_for_the_list(session, f"{self.view}.svg")
        super().__init__(
            session, f"Export: {self.view}", f"As .svg, .png or .csv. In the {other}.", name
        )

    def write(self, path: Path) -> None:
        self.session.do(Tell(f"Writing {path}…"))
        self.session.do(Export(path, self.project, self.model, self.view))


class UnsavedDialog(Confirm):
    def __init__(self, session: Session, unsaved: Unsaved) -> None:
        self.session, self.unsaved = session, unsaved
        verb, model, seconds, go_on = unsaved
        question = f"{model} has {duration(seconds)} of unsaved training. {verb} anyway?"
        super().__init__(verb, question, save=self.save_first, yes=go_on)

    def save_first(self) -> None:
        self.session.do(LeaveTour())
        self.app.push_screen(SaveDialog(self.session, self.unsaved.model, self.unsaved.go_on))
