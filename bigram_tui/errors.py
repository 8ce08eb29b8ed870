"""One exception tree. Each message is one line that names the cause and the way out.

A message names a setting as Python does, in backticks: `max_length` or `column=0`. The command line
and the app put that into their own words with `settings.reword`.
"""

import re
import traceback
from datetime import datetime
from typing import NamedTuple


class BigramError(Exception):
    """Not all that was asked could be done."""


class InputError(BigramError, ValueError):
    """A file, a setting or a rule cannot be used as given."""


class Column(NamedTuple):
    label: str  # its header, or else its number
    cells: list[str]  # the first few
    could_weigh: bool


class ColumnError(InputError):
    """The user must say which of a table's columns is meant."""

    def __init__(self, message: str, columns: list[Column]) -> None:
        super().__init__(message)
        self.columns = columns


class DivergedError(BigramError):
    """The loss blew up. The model is back at its last sound weights."""


class ShortfallError(BigramError):
    """A bounded search found fewer words than were asked for."""


class TorchError(BigramError):
    """torch cannot be imported, so no model can run."""


def message_of(error: Exception) -> str:
    """One line for any error. torch reports a lack of memory only in a RuntimeError's words."""
    if isinstance(error, BigramError):
        return str(error)
    lack = re.search("can't allocate memory|not enough memory|out of memory|bad.alloc", str(error))
    if isinstance(error, MemoryError) or (isinstance(error, RuntimeError) and lack):
        return "out of memory: use a smaller list or a smaller model"
    return log_unexpected(error)


def log_unexpected(error: BaseException) -> str:
    """Keep the traceback of a fault of ours, and give a line that says where it is."""
    from platformdirs import user_log_path

    path = user_log_path("bigram-tui", appauthor=False) / "errors.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8", errors="replace") as log:
            print(datetime.now().isoformat(" ", "seconds"), file=log)
            traceback.print_exception(error, file=log)
    except OSError as cause:
        return f"unexpected error: {error!r}; cannot log it in {path}: {cause.strerror}"
    return f"unexpected error: {error!r}; its traceback is in {path}"
