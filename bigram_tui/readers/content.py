"""What a format's reader is given, and what it gives: a plain listing of words, or a table."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from bigram_tui.settings import Reading
from bigram_tui.text import plural

Row = tuple[int, list[str]]  # its line in the file, and its cells

SAMPLE = 200_000  # characters at the top of a file, by which its format is judged
SAMPLE_LINES = 2_000  # and of those, this many lines at most
SEVERAL = "\x1f"  # parts the words of a cell that holds a list
# A number, amount, date or time in any spelling: digits, with hardly a letter among them.
NUMERIC = re.compile(r"[^\w]{0,4}\d(?:[\d\W]|[eET](?=[-+\d]))*+Z?")
COMMENT = re.compile(r"(?:#+|//+|;+|%+|--)(?:\s|$)")


@dataclass(frozen=True)
class TextFile:
    name: str
    text: str
    options: Reading
    scored_by: str = ""  # if it holds words to score, the characters of the model

    @cached_property
    def sample(self) -> list[str]:
        """The first lines that are neither blank nor comments."""
        lines = self.text[:SAMPLE].split("\n")
        if len(self.text) > SAMPLE and len(lines) > 1:
            lines.pop()  # it was cut
        filled = (line for line in lines if line.strip() and not COMMENT.match(line.lstrip()))
        return list(islice(filled, SAMPLE_LINES))


@dataclass(frozen=True)
class Listing:
    words: list[str]
    notes: list[str] = field(default_factory=list)
    may_be_headed: bool = False  # whether a first word such as "name" could be a header


@dataclass(frozen=True)
class Table:
    rows: Iterable[Row]  # walked once
    header: list[str] | None = None  # if the format itself says; then every row is data
    notes: list[str] = field(default_factory=list)
    preferred: int | None = None  # the column of words, if the format itself says
    doubt: str = ""  # another way to read the file, if the user must say which is meant


class Number(str):
    """A cell that its file stores as a number, so that its point is surely a decimal one."""


def lines_of(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.splitlines())))


def tidy(cell: str) -> str:
    """A cell on one line, without outer spaces."""
    return cell.strip() if cell.isprintable() else " ".join(lines_of(cell))


def is_numeric(cell: str) -> bool:
    return NUMERIC.fullmatch(cell) is not None


def share(flags: Iterable[object]) -> float:
    """How many of them are true, from 0 to 1."""
    tally = Counter(map(bool, flags))
    return tally[True] / max(1, tally.total())


def brief(cell: str, most: int = 24) -> str:
    cell = tidy(cell.replace(SEVERAL, ", "))
    return cell if len(cell) <= most else cell[: most - 1] + "…"


def skipped(count: int, what: str, examples: Sequence[str] = ()) -> list[str]:
    """Notes on what was left out, if anything was."""
    if not count:
        return []
    notes = [f"{plural(count, what)} skipped"]
    if examples:
        notes.append("such as " + ", ".join(f"“{brief(text)}”" for text in examples[:2]))
    return notes
