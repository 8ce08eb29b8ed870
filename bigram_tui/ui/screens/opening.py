"""The form that opens lists or a saved model, with a preview of what it will read."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from bigram_tui.api.lists import is_saved_model
from bigram_tui.errors import Column, ColumnError, InputError, message_of
from bigram_tui.lessons.notebook.tables import holds_table
from bigram_tui.readers.source import BUNDLED, Fetched, as_typed, fetch
from bigram_tui.settings import Reading, Training
from bigram_tui.text import dotted, plural, visible
from bigram_tui.ui.screens.form import Entry, Form, several
from bigram_tui.ui.session.background import Background
from bigram_tui.ui.session.snapshot import Project
from bigram_tui.ui.widgets.cells import fit, wrap
from bigram_tui.ui.widgets.lines import Canvas, colours_of
from bigram_tui.ui.widgets.stock import Field
from bigram_tui.ui.wording import in_our_words

PREVIEWED = 5_000_000  # bytes; a larger file, like a URL, is read only on enter
ENTRIES = {
    "list": Entry(str, hint="a path or a URL", empty=""),
    "blend_with": Entry(str, hint="another + another", empty=""),
    "shares": Entry(str, hint="70, 30"),
    "sheet": Entry(several),
    "column": Entry(several, hint="one, another"),
    "weights": Entry(str),
    "where": Entry(several, hint="column=value"),
    "split": Entry(str),
    "skip": Entry(int),
    "encoding": Entry(str),
    "lower": Entry(bool),
}


class OpenForm(Form):
    """Closing it abandons whatever it was reading, so nothing can arrive late."""

    def __init__(
        self,
        sources: Sequence[str],
        reading: Reading,
        asked: Training,
        then: Callable[[Project], object],
        fetched: Sequence[Fetched] = (),
        check: Callable[[Fetched], object] | None = None,
    ) -> None:
        """`fetched` are the sources' bytes, if they have come already. `check` takes a file that
        holds a notebook's table."""
        values = vars(reading) | {
            "list": "".join(sources[:1]),
            "blend_with": " + ".join(sources[1:]),
        }
        values["skip"] = reading.skip or None
        entries = {name: entry._replace(value=values[name]) for name, entry in ENTRIES.items()}
        super().__init__("Open", "↑↓ field · enter opens · esc closes", entries)
        self._asked, self._then, self._check = asked, then, check
        self._kept = dict(zip(sources, fetched, strict=False))  # a download or a pipe comes once
        self._reader = Background(self._post)
        self._lines: list[tuple[str, str]] = []  # the preview: text, and its colour's name
        self._columns: Sequence[Column] = ()
        self._opening_now = False
        self.preview = Canvas(self._draw, id="preview")

    def compose(self) -> ComposeResult:
        yield self.frame(Horizontal(Vertical(self.table(), id="asking"), self.preview))

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_unmount(self) -> None:
        self._reader.cancel()

    def _post(self, function: Callable[[], Any]) -> None:
        with suppress(RuntimeError):  # the app has closed
            self.post_message(events.Callback(function))

    @property
    def sources(self) -> list[str]:
        typed = [self.value("list"), *re.split(r" \+ ", self.value("blend_with"))]
        return [as_typed(text) for text in typed if text.strip()]

    def on_checkbox_changed(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        if self._opening_now and self._typed == self._texts():
            return  # news of a change that enter has already taken
        self._opening_now = False
        self._reader.cancel()
        if self.sources and all(map(self._is_at_hand, self.sources)):
            self._read(self.describe)
        else:
            self.say("enter reads it" if self.sources else "Type or paste where the list is.")

    def action_submit(self) -> None:
        if self.sources:
            self._opening_now, self._typed = True, self._texts()
            self.say("reading…")
            self._read(self.finish)

    def _texts(self) -> list[str | bool]:
        return [field.value for field in self.fields.values()]

    def _is_at_hand(self, source: str) -> bool:
        if source in self._kept:
            return len(self._kept[source].data) <= PREVIEWED
        if os.path.isfile(path := os.path.expanduser(source)):
            return Path(path).stat().st_size <= PREVIEWED
        return source in BUNDLED

    def _read(self, done: Callable[[Any], None]) -> None:
        try:
            reading = Reading.among({name: self.value(name) for name in self.entries})
        except InputError as error:
            self.refuse(error)
            return
        sources, opening = self.sources, self._opening_now

        def read() -> Project | Fetched:
            files = list(map(self._fetch, sources))
            if self._check and reading == Reading() and holds_table(files[0]):
                if opening:
                    return files[0]
                raise InputError("A table of numbers: enter checks it against the open list.")
            if not opening and any(map(is_saved_model, files)):
                raise InputError("A saved model: enter opens it.")
            return Project.of(files, reading, self._asked)

        self._reader.start(read, done, self.refuse, wait=0 if opening else 0.1)

    def _fetch(self, source: str) -> Fetched:
        def progress(got: int, size: int | None) -> None:
            if not self.is_attached:
                raise InputError("the download was abandoned")
            self._post(partial(self.say, f"downloading: {got / 1e6:.1f} MB"))

        fetched = self._kept.get(source) or fetch("./-" if source == "-" else source, progress)
        if not fetched.path:
            self._kept[source] = fetched
        return fetched

    def finish(self, found: Project | Fetched) -> None:
        self.dismiss()
        if isinstance(found, Project):
            self._then(found)
        elif self._check:
            self._check(found)

    def describe(self, project: Project) -> None:
        corpus = project.corpus
        self._lines = [
            (f"{plural(len(corpus.words), 'word')}, {corpus.distinct:,} distinct", "third"),
            ("  ".join(corpus.words[:8]), "text"),
            (dotted(*corpus.notes), "dim"),
        ]
        self._show_columns(corpus.origin.columns)

    def refuse(self, error: Exception) -> None:
        columns = error.columns if isinstance(error, ColumnError) else ()
        problem = in_our_words(message_of(error))
        if columns and not self.fields["column"].value and "is a table" in problem:
            problem = "Which column holds the words?" + "".join(problem.partition("; or ")[1:])[1:]
            if self._opening_now or not self.edited():
                self.fields["column"].focus()
        self._lines = [(problem, "second")]
        self._show_columns(columns)

    def say(self, text: str) -> None:
        self._lines = [(text, "dim")]
        self._show_columns(())

    def _show_columns(self, columns: Sequence[Column]) -> None:
        self._columns, weights = columns, self.fields["weights"]
        if isinstance(weights, Field):
            offered = [column.label for column in columns if column.could_weigh]
            weights.placeholder = f"try {visible(offered[0])}" if offered else ""
        self.preview.redraw()

    def _draw(self, width: int, height: int) -> list[Text]:
        colours, lines = colours_of(self), []
        for text, colour in self._lines:
            lines += wrap(text, width, colours._asdict()[colour])[: 8 if colour == "second" else 3]
        lines.append(Text())
        for column in self._columns:
            cells = fit(", ".join(column.cells), width - 13, style=colours.dim)
            lines.append(fit(column.label, 12, style=colours.first) + " " + cells)
        if len(lines) > height > 0:
            lines[height - 1 :] = [Text(f"and {len(lines) - height + 1} more", colours.dim)]
        return lines
