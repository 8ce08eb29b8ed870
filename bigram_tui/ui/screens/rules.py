"""The form of rules. It stands beside the words, which follow it as you type."""

import os
from pathlib import Path
from typing import Any

from bigram_tui.errors import InputError
from bigram_tui.readers.source import as_typed
from bigram_tui.settings import Sampling
from bigram_tui.ui.screens.form import Entry, Form, several
from bigram_tui.ui.session.commands import StartTyping
from bigram_tui.ui.session.session import Session
from bigram_tui.ui.session.words import KeepRules, SetRules, words_in

FILES = ("avoid", "block")
ENTRIES = {
    "starts_with": Entry(several, hint="one, or another"),
    "ends_with": Entry(several),
    "syllables": Entry(str, hint="2, or 2-3"),
    "shape": Entry(str, hint="CVCVC"),
    "contains": Entry(several, hint="one, and another"),
    "excludes": Entry(several),
    "min_length": Entry(int),
    "max_length": Entry(int),
    "like": Entry(str, hint="a word"),
    "match": Entry(str, hint="a regex"),
    "avoid": Entry(str, hint="a file of words"),
    "block": Entry(str, hint="a file of texts"),
    "sample_seed": Entry(int),
    "temperature": Entry(float),
}
PLAIN = {"top_k": Entry(int), "top_p": Entry(float), "new_only": Entry(bool), "unique": Entry(bool)}
INVENTING = {"unfiltered": Entry(bool)}


class RulesForm(Form):
    def __init__(self, session: Session) -> None:
        self.session, state = session, session.state
        self.before, self._files = vars(state.sampling), state.rule_files
        values = self.before | {name: shortened(self._files.get(name, "")) for name in FILES}
        offered = ENTRIES | (INVENTING if state.sampling.invent else PLAIN)
        entries = {
            name: entry._replace(value=values[name], empty=vars(Sampling())[name])
            for name, entry in offered.items()
        }
        super().__init__("Rules", "↑↓ field · enter done", entries)
        self._read: dict[str, tuple[str, ...]] = {}  # each file's words, as it is now
        session.do(StartTyping("rules"))

    def follow(self) -> bool:
        """Apply what is typed, and say whether all of it is sound. A bad field changes nothing."""
        rules: dict[str, Any] = {name: self.before[name] for name in self.entries}
        files, problem = dict(self._files), None
        for name in dict.fromkeys([*self.edited(), *self._files]):
            try:
                value = self.value(name)
                if name in FILES:
                    paths = value or ""
                    value, files[name] = self.words_of(paths), absolute(paths)
                rules[name] = vars(Sampling(**{name: value}))[name]
            except InputError as error:
                problem = problem or error
        self.complain(problem)
        self.session.do(SetRules(rules, {name: paths for name, paths in files.items() if paths}))
        return problem is None

    def words_of(self, paths: str) -> tuple[str, ...]:
        if paths and paths not in self._read:
            self._read[paths] = words_in(paths, self.session.state.project.corpus)
        return self._read.get(paths, ())

    def on_input_changed(self) -> None:
        if self.edited() or self.before != vars(self.session.state.sampling):
            self.follow()

    def on_checkbox_changed(self) -> None:
        self.follow()

    def action_submit(self) -> None:
        self._read.clear()  # a file may have been edited meanwhile
        if self.follow():
            self.action_close()

    def action_close(self) -> None:
        self.dismiss()
        self.session.do(KeepRules())


def shortened(paths: str) -> str:
    return " + ".join(path.removeprefix(f"{Path.cwd()}{os.sep}") for path in paths.split(" + "))


def absolute(paths: str) -> str:
    """So that they are found again from another folder."""
    typed = filter(None, map(as_typed, paths.split(" + ")))
    return " + ".join(os.path.realpath(os.path.expanduser(path)) for path in typed)
