"""Commands about the sampler's words: more of them, their rules, and which to keep."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.errors import BigramError, InputError
from bigram_tui.naming.favourites import Favourites
from bigram_tui.readers.lists import read_beside
from bigram_tui.readers.source import as_typed, fetch
from bigram_tui.settings import RANGES, Sampling, fresh_seed
from bigram_tui.ui.session.commands import Command, Tell
from bigram_tui.ui.session.state import MOST_SHOWN, State

KEPT_RULES = (
    *("starts_with", "ends_with", "syllables", "shape", "contains", "excludes"),
    *("min_length", "max_length", "match"),
)


def first_page(state: State, **changes: Any) -> State:
    """The sampler, with these changes, from the top."""
    invent = changes.get("invent", state.sampling.invent)
    sampling = replace(state.sampling, n=state.page if invent else Sampling.n, **changes)
    return replace(state, sampling=sampling, selected=0, word="", pane="sampler")


class MoreWords(Command):
    def apply(self, state: State) -> State:
        before, invent = state.sampling.n, state.sampling.invent
        n = before + (state.page if invent else Sampling.n)
        if n > MOST_SHOWN:
            return Reseed().apply(state)
        sampling = replace(state.sampling, n=n)
        return replace(
            state, sampling=sampling, selected=before if invent else n - 1, word="", pane="sampler"
        )


class Reseed(Command):
    def apply(self, state: State) -> State:
        return first_page(state, sample_seed=fresh_seed())


@dataclass(frozen=True)
class Warm(Command):
    by: float

    def apply(self, state: State) -> State:
        low, high = RANGES["temperature"]
        temperature = round(state.sampling.temperature + self.by, 2)
        return (
            SetRules({"temperature": temperature}).apply(state)
            if low <= temperature <= high
            else state
        )


@dataclass(frozen=True)
class SetRules(Command):
    changes: Mapping[str, Any]
    files: Mapping[str, str] | None = None  # that the words of `block` and `avoid` came from

    def apply(self, state: State) -> State:
        sampling = replace(state.sampling, **self.changes)
        if sampling.invent and sampling != state.sampling:
            state, sampling = replace(state, selected=0), replace(sampling, n=state.page)
        files = state.rule_files if self.files is None else self.files
        return replace(state, sampling=sampling, rule_files=files, word="")


class MoreLike(Command):
    def apply(self, state: State) -> State:
        return first_page(state, like="" if state.sampling.like else state.selected_word)


@dataclass(frozen=True)
class Select(Command):
    index: int

    def apply(self, state: State) -> State:
        return replace(state, selected=self.index)


@dataclass(frozen=True)
class TypeWord(Command):
    text: str

    def apply(self, state: State) -> State:
        return replace(state, word=state.project.corpus.prepare(self.text))


@dataclass(frozen=True)
class FitPage(Command):
    """The terminal has room for this many of Invent's names."""

    size: int

    def apply(self, state: State) -> State:
        if state.sampling.invent and state.sampling.n == state.page:
            state = replace(state, sampling=replace(state.sampling, n=self.size))
        return replace(state, page=self.size)


# What belongs to the list, and comes back with it


def with_favourites(state: State, favourites: Favourites) -> State:
    state = replace(state, favourites=favourites)
    return Tell(favourites.problem, error=True).apply(state) if favourites.problem else state


@dataclass(frozen=True)
class Recall(Command):
    """The list's stars and rejects and, for Invent with no rules of its own, its rules."""

    rules: bool = True

    def apply(self, state: State) -> State:
        known = state.favourites.path is not None
        corpus = state.project.corpus
        state = with_favourites(
            state, state.favourites.reread() if known else Favourites.of(corpus)
        )
        if not (self.rules and state.sampling.invent) or rules_of(state):
            return state
        kept = state.favourites.rules
        try:
            files = {name: str(kept[name]) for name in ("block", "avoid") if name in kept}
            rules = {name: kept[name] for name in KEPT_RULES if name in kept}
            rules |= {name: words_in(paths, corpus) for name, paths in files.items()}
            return replace(state, sampling=replace(state.sampling, **rules), rule_files=files)
        except BigramError as error:
            return Tell(f"this list's rules were not brought back: {error}", error=True).apply(
                state
            )


class KeepRules(Command):
    def apply(self, state: State) -> State:
        state = replace(state, typing="")
        if not state.sampling.invent or rules_of(state) == state.favourites.rules:
            return state
        return with_favourites(state, state.favourites.with_rules(rules_of(state)))


def rules_of(state: State) -> dict[str, Any]:
    rules = {name: vars(state.sampling)[name] for name in KEPT_RULES} | dict(state.rule_files)
    return {name: value for name, value in rules.items() if value}


def words_in(paths: str, corpus: Corpus) -> tuple[str, ...]:
    """Of one file, or of several with " + " between them."""
    words = []
    for path in map(as_typed, paths.split(" + ")):
        if not os.path.isfile(os.path.expanduser(path)):
            raise InputError(f"there is no file {path}")
        words += read_beside(fetch(path), corpus)
    return tuple(words)


@dataclass(frozen=True)
class Star(Command):
    """Star a word, by default the selected one, or take away the star that it is shown with."""

    word: str = ""

    def apply(self, state: State) -> State:
        if not self.word and state.pane != "sampler":  # first show which word it would be
            return replace(state, pane="sampler")
        if not (word := self.word or state.selected_word):
            return state
        return with_favourites(
            state, state.favourites.starred(word, word not in state.favourites.stars)
        )


@dataclass(frozen=True)
class Reject(Command):
    """Invent never shows the selected name again. For a word already rejected, take that back."""

    word: str = ""

    def apply(self, state: State) -> State:
        inventing = state.sampling.invent and state.pane == "sampler" and not state.word
        if not (word := self.word or (state.selected_sample if inventing else "")):
            return state
        kept = state.favourites
        return with_favourites(state, kept.rejected(word, word not in kept.rejects))
