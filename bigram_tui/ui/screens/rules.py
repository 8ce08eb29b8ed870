"""The form of rules. It stands beside the words, which follow it as you type."""

import os
from functools import partial
from typing import Any

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.errors import InputError
from bigram_tui.readers.lists import read_beside
from bigram_tui.readers.source import as_typed, fetch
from bigram_tui.settings import Sampling
from bigram_tui.ui.screens.form import Entry, Form, several
from bigram_tui.ui.session.commands import SetRules, StartTyping, StopTyping
from bigram_tui.ui.session.session import Session


def words_in(text: str, corpus: Corpus) -> tuple[str, ...]:
    if not os.path.isfile(path := os.path.expanduser(as_typed(text))):
        raise InputError(f"there is no file {text}")
    return tuple(read_beside(fetch(path), corpus))


ENTRIES = {
    "starts_with": Entry(str),
    "ends_with": Entry(str),
    "contains": Entry(several, hint="one, another"),
    "excludes": Entry(several, hint="one, another"),
    "min_length": Entry(int),
    "max_length": Entry(int),
    "match": Entry(str, hint="a regex"),
    "like": Entry(str, hint="a word"),
    "block": Entry(str, hint="a file"),
    "new_only": Entry(bool),
    "unique": Entry(bool),
    "sample_seed": Entry(int),
    "temperature": Entry(float),
    "top_k": Entry(int),
    "top_p": Entry(float),
}


class RulesForm(Form):
    def __init__(self, session: Session) -> None:
        self.session, self.before = session, vars(session.state.sampling)
        entries = {
            name: entry._replace(value=self.before[name], empty=vars(Sampling())[name])
            for name, entry in ENTRIES.items()
        }
        if self.before["invent"]:  # which implies both
            del entries["new_only"], entries["unique"]
        in_use = len(self.before["block"])
        read = partial(words_in, corpus=session.state.project.corpus)
        entries["block"] = Entry(read, hint=f"{in_use:,} in use" if in_use else "a file", empty=())
        super().__init__("Rules", "↑↓ field · enter done", entries)
        session.do(StartTyping("rules"))

    def follow(self) -> bool:
        """Apply what is typed, and say whether all of it is sound. A bad field changes nothing."""
        rules: dict[str, Any] = {name: self.before[name] for name in self.entries}
        problem = None
        for name in self.edited():
            try:
                rules[name] = vars(Sampling(**{name: self.value(name)}))[name]
            except InputError as error:
                problem = problem or error
        self.complain(problem)
        self.session.do(SetRules(rules))
        return problem is None

    def on_input_changed(self) -> None:
        self.follow()

    def on_checkbox_changed(self) -> None:
        self.follow()

    def action_submit(self) -> None:
        if self.follow():
            self.action_close()

    def action_close(self) -> None:
        self.dismiss()
        self.session.do(StopTyping())
