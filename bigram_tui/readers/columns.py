"""A table's columns: finding one by its name, and telling which holds the words."""

import re

from bigram_tui.errors import Column, ColumnError
from bigram_tui.readers.content import brief, is_numeric, share
from bigram_tui.readers.header import PLAIN_LABELS, WORD_LABELS, key, mostly_numeric

PREVIEW = 8  # cells of each column
LISTED = 20  # columns named in a message
ADDRESS = re.compile(r"https?://\S+|[\w.+-]++@[\w-]++\.[a-z.]+")


def position(wanted: str, labels: list[str]) -> list[int]:
    """Those that a name or a number from 1 could mean. A number in range wins over a label."""
    if re.fullmatch(r"\d{1,9}", wanted) and 1 <= int(wanted) <= len(labels):
        return [int(wanted) - 1]
    exact = [i for i, label in enumerate(labels) if label == wanted]
    return exact or [i for i, label in enumerate(labels) if key(label) == key(wanted)]


class Columns:
    def __init__(self, name: str, header: list[str], rows: list[list[str]]) -> None:
        """`rows` are a sample of the data, and as wide as the header, which may be all empty."""
        self.name, self.header = name, header
        self.cells = [[row[i] for row in rows if row[i]] for i in range(len(header))]

    def preview(self) -> list[Column]:
        return [
            Column(
                label or str(i + 1), list(map(brief, cells[:PREVIEW])), could_weigh(label, cells)
            )
            for i, (label, cells) in enumerate(zip(self.header, self.cells, strict=True))
        ]

    def find(self, wanted: str, setting: str) -> int | None:
        found = position(wanted, self.header)
        if len(found) > 1:
            raise self.ask(f"has several columns called {wanted}: give `{setting}` one of")
        return found[0] if found else None

    def choose(self, taken: set[int], doubt: str = "") -> int:
        """The only plausible column of words, apart from those that are `taken`."""
        keys = {i: key(label) for i, label in enumerate(self.header) if i not in taken}
        labelled = [i for i in keys if keys[i] in WORD_LABELS]
        if len(labelled) == 1 and keys[labelled[0]] in PLAIN_LABELS:
            return labelled[0]
        filled = [i for i in keys if self.cells[i]]
        texts = [i for i in filled if share(map(is_code, self.cells[i])) <= 0.5]
        longer = [i for i in texts if not all(len(c) == 1 and c.isascii() for c in self.cells[i])]
        most = max((len(set(self.cells[i])) for i in texts), default=0)
        varied = [i for i in longer or texts if not is_category(self.cells[i], most)]
        if len(filled) == 1 and sum(map(bool, self.header)) < 2:  # even numbers can be words
            varied = filled
        if len(plausible := {*labelled, *varied}) == 1 and not doubt:
            return plausible.pop()
        raise self.ask(
            "is a table: say which column holds the words, with `column` and one of", doubt
        )

    def note(self, column: int) -> str:
        return f"column {brief(self.header[column]) or column + 1}"

    def ask(self, problem: str, doubt: str = "") -> ColumnError:
        """The problem, then each column's number and its header, or else its first cell."""
        shown = [
            f"{i + 1} {brief(label, 40)}" if label else f"{i + 1} ({brief(''.join(cells[:1]))})"
            for i, (label, cells) in enumerate(zip(self.header, self.cells, strict=True))
        ]
        message = f"{self.name} {problem} {', '.join(shown[:LISTED])}"
        if len(shown) > LISTED:
            message += f" and {len(shown) - LISTED:,} more"
        if any(cell.count(",") > 2 for cells in self.cells for cell in cells[:1]):
            message += "; add `split=,` if a cell holds several words"
        if not (doubt or any(self.header)):
            message += " (or 0 for whole lines)"
        return ColumnError(f"{message}; or {doubt}" if doubt else message, self.preview())


def is_code(cell: str) -> bool:
    """A number, a date, a serial code or an address."""
    serial = sum(map(str.isdigit, cell)) >= 0.4 * len(cell)
    return serial or is_numeric(cell) or ADDRESS.fullmatch(cell) is not None


def is_category(cells: list[str], most: int) -> bool:
    """Whether a column repeats a few values, beside the one with the `most` distinct ones."""
    distinct = len(set(cells))
    return distinct < len(cells) and distinct <= max(most / 10, min(20, most / 2))


def could_weigh(label: str, cells: list[str]) -> bool:
    """Numbers, but not ranks, years or the rows' own numbers."""
    counting = cells[:3] in (["0", "1", "2"], ["1", "2", "3"])
    return mostly_numeric(cells[:200]) and not counting and key(label) not in ("id", "rank", "year")
