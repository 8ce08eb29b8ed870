"""What every format is turned into: rows of text, and then the words found in them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from bigram_tui.corpus.arrays import Floats

Row = tuple[int, list[str]]  # its line in the file, and its cells

# A number, amount, date or time in any spelling: digits, with hardly a letter among them.
NUMERIC = re.compile(r"[^\w]{0,4}\d(?:[\d\W]|[eET](?=[-+\d]))*+Z?")


class Number(str):
    """A cell that its file stores as a number, so that its point is surely a decimal one."""


@dataclass(frozen=True)
class Grid:
    rows: Callable[[], Iterator[Row]]  # walked twice, since millions of rows are costly to keep
    height: int  # roughly
    headed: bool = False  # whether the format itself says that the first row is a header
    delimited: bool = False


@dataclass(frozen=True)
class Found:
    words: list[str]
    notes: list[str]
    weights: Floats | None = None


def tidy(cell: str) -> str:
    """A cell on one line, without outer spaces."""
    if cell.isprintable():
        return cell.strip()
    return " ".join(filter(None, map(str.strip, cell.splitlines())))


def is_numeric(cell: str) -> bool:
    return NUMERIC.fullmatch(cell) is not None


def commonest(counts: Iterable[int]) -> int:
    """The largest of those that occur most often."""
    return max((times, count) for count, times in Counter(counts).items())[1]


def brief(cell: str, most: int = 24) -> str:
    return cell if len(cell) <= most else cell[: most - 1] + "…"


def skipped(count: int, what: str = "row") -> list[str]:
    """A note, if there is anything to note."""
    return [f"{count:,} {what}{'s' * (count > 1)} skipped"] if count else []
