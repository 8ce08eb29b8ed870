"""Which column holds the words."""

import re

from bigram_tui.errors import ColumnError, InputError
from bigram_tui.readers.cells import brief, is_numeric
from bigram_tui.readers.headers import WORD_HEADERS, key

PREVIEW = 8  # rows
LISTED = 20  # columns named in a message


class Columns:
    def __init__(self, name: str, header: list[str] | None, rows: list[list[str]]) -> None:
        """`rows` are a sample of the data, and as wide as the header."""
        self.name = name
        self.rows = rows
        self.header = header or [""] * len(rows[0])
        self.labels = [label or f"column {i + 1}" for i, label in enumerate(self.header)]

    def find(self, wanted: str, option: str) -> int:
        """The column that an option names or numbers. A number in range wins over a label."""
        if re.fullmatch(r"\d{1,9}", wanted) and 1 <= int(wanted) <= len(self.labels):
            return int(wanted) - 1
        found = [i for i, label in enumerate(self.labels) if label == wanted]
        found = found or [i for i, label in enumerate(self.labels) if key(label) == key(wanted)]
        if len(found) == 1:
            return found[0]
        problem = "several columns called" if found else "no column"
        raise InputError(
            f"{self.name} has {problem} {wanted}: give {option} one of {self._listing()}"
        )

    def choose(self, weights: int | None, delimited: bool) -> int:
        """The only plausible column."""
        columns = {i: [row[i] for row in self.rows if row[i]] for i in range(len(self.labels))}
        filled = {i: cells for i, cells in columns.items() if cells}
        plausible = {
            i: cells
            for i, cells in filled.items()
            if i != weights and (len(filled) == 1 or self._says_words(i) or _is_text(cells))
        }
        # One-letter codes such as F and M give way to any other text.
        longer = {i: cells for i, cells in plausible.items() if not _are_letters(cells)}
        plausible = longer or {i: c for i, c in plausible.items() if len(set(c)) > len(c) / 2}
        most = max((len(set(cells)) for cells in plausible.values()), default=0)
        chosen = [
            i
            for i, cells in plausible.items()
            if self._says_words(i) or not _is_category(cells, most)
        ]
        if len(chosen) == 1:
            return chosen[0]
        whole = " (or 0 for whole lines)" if delimited and not any(self.header) else ""
        raise ColumnError(
            f"{self.name} is a table: say which column holds the words, with `column` and one of "
            f"{self._listing()}{whole}",
            self.labels,
            self.rows[:PREVIEW],
        )

    def note(self, column: int) -> str:
        return f"column {brief(self.header[column]) or column + 1}"

    def _says_words(self, column: int) -> bool:
        return key(self.header[column]) in WORD_HEADERS

    def _listing(self) -> str:
        """Each column's number and its header, or else its first cell."""
        shown = [
            f"{i + 1} {brief(label, 40)}" if label else f"{i + 1} ({brief(cell) or 'empty'})"
            for i, (label, cell) in enumerate(zip(self.header, self.rows[0], strict=True))
        ]
        more = f" and {len(shown) - LISTED:,} more" if len(shown) > LISTED else ""
        return ", ".join(shown[:LISTED]) + more


def _is_text(cells: list[str]) -> bool:
    """Not numbers, dates, serial codes or addresses."""
    return sum(map(_is_code, cells)) <= len(cells) / 2


def _are_letters(cells: list[str]) -> bool:
    return all(len(cell) == 1 and cell.isascii() for cell in cells)


def _is_code(cell: str) -> bool:
    if is_numeric(cell) or re.fullmatch(r"https?://\S+|[\w.+-]++@[\w-]++\.[a-z.]+", cell):
        return True
    return sum(map(str.isdigit, cell)) >= 0.4 * len(cell)


def _is_category(cells: list[str], most: int) -> bool:
    """Whether a column repeats a few values, beside the one with the `most` distinct ones."""
    distinct = len(set(cells))
    return distinct <= most / 10 or (distinct <= min(20, most / 2) and distinct < len(cells))
