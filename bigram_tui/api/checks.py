"""Checking a table from a notebook."""

import io
import os
from typing import Any, Unpack

from bigram_tui.api.lists import Source, corpus_of, fetched_from
from bigram_tui.api.options import ReadOptions, check_keywords
from bigram_tui.engine.torch_state import threads
from bigram_tui.lessons.notebook.tables import loaded, tables_of
from bigram_tui.lessons.notebook.verdict import Verdict, judge_all
from bigram_tui.readers.source import DEFAULT
from bigram_tui.settings import Reading

__all__ = ["Verdict", "check"]


def check(table: Any, source: Source = DEFAULT, **options: Unpack[ReadOptions]) -> Verdict:
    """Whether an N, P or W is right for a list. It may be a tensor, an array, or a file's path."""
    check_keywords("check", options, ReadOptions)
    name = "the table"
    if isinstance(table, str | os.PathLike | io.IOBase):
        file = fetched_from(table)
        table, name = loaded(file), file.name
    with threads(1):
        return judge_all(tables_of(table, name), corpus_of([source], Reading.among(options)))
