"""A table's rows → its header, its data, and what is neither."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, islice

from bigram_tui.errors import InputError
from bigram_tui.readers.columns import Columns
from bigram_tui.readers.content import Row, Table, is_numeric, share
from bigram_tui.readers.header import is_remark, list_header, table_header

SAMPLE = 5_000  # rows at the top, by which the columns are judged
MAX_COLUMNS = 2_000
TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt", "insgesamt"}
CAPTION = re.compile(r"^[(*©]|:(?: |$)|^(?:\S+ +){4}")  # how titles and footnotes are written


class Body:
    """Judges the top of a table, and then hands out its rows of data in one pass."""

    def __init__(self, table: Table, name: str, named: Collection[str], guess: bool) -> None:
        """`named` are the keys of the columns that the user asked for."""
        self.name, self.left_out = name, list[str]()
        self._all_data = table.header is not None
        rows = (row for row in table.rows if any(row[1]) and not self._drops_remark(row[1]))
        top = list(islice(rows, SAMPLE))
        width = max([len(table.header or ()), *(len(cells) for _, cells in top)])
        if width > MAX_COLUMNS:
            raise InputError(f"{name} has over {MAX_COLUMNS:,} columns: give one word per line")
        sample = [padded(cells, width) for _, cells in top]
        self.header = table.header
        if self.header is None and (index := find_header(sample, named, guess)) is not None:
            self.left_out += [" ".join(row).strip() for row in sample[:index]]
            self.header, top, sample = top[index][1], top[index + 1 :], sample[index + 1 :]
        usual_width = Counter(len(cells) for _, cells in top).most_common(1)[0][0] if top else 0
        self._width = len(self.header) if self.header else usual_width
        self._all_data |= share(is_lone(row) for row in sample) >= 0.5  # lone cells are usual
        self._shouts = share(first_of(row).isupper() for row in sample) >= 0.5
        self._rows = chain(top, rows)
        data = [padded(cells, width) for _, cells in self._data(iter(top), [])]
        self.columns = Columns(name, padded(self.header or [], width), data)

    def __iter__(self) -> Iterator[Row]:
        return self._data(self._rows, self.left_out)

    def _drops_remark(self, cells: list[str]) -> bool:
        if remark := not self._all_data and is_remark(cells):
            self.left_out.append(cells[0])
        return remark

    def _data(self, rows: Iterator[Row], left_out: list[str]) -> Iterator[Row]:
        """Without repeated headers, titles, footnotes and a last row of totals."""
        total: Row | None = None  # held back, until more data shows it to be a word
        previous = -1  # the line of the last row of data
        for line, cells in rows:
            first, apart = (
                first_of(cells),
                line > previous + 1 and not (previous < 0 and self.header),
            )
            if self._is_header_again(cells) or self._is_caption(cells, apart):
                left_out += [first_of(total[1]), first] if total else [first]
                total = None
                continue
            self._check_width(line, cells)
            if total:
                yield total
            total, previous = None, line
            if first.lower().rstrip(":") in TOTALS and any(map(is_numeric, cells)):
                total = line, cells
            else:
                yield line, cells
        if total:
            left_out.append(first_of(total[1]))

    def _is_header_again(self, cells: list[str]) -> bool:
        """That of the next of several stacked tables, perhaps with another first label."""
        if not self.header or self._all_data:
            return cells == self.header
        return cells[1:] == self.header[1:] if any(self.header[1:]) else cells == self.header

    def _is_caption(self, cells: list[str], apart: bool) -> bool:
        """A cell alone on its row is a word that lacks its figures, unless it looks like more."""
        if self._all_data or not is_lone(cells):
            return False
        text = first_of(cells)
        return apart or bool(CAPTION.search(text)) or (text.isupper() and not self._shouts)

    def _check_width(self, line: int, cells: list[str]) -> None:
        """A row with extra cells may have a word or a weight cut in two.

        With no header rows may well be ragged, so only a number pushed past the end is a sign.
        """
        if any(cells[self._width :]) and (self.header or is_numeric(cells[-1])):
            raise InputError(
                f"{self.name}, line {line:,}, has {len(cells)} cells where {self._width} are "
                "expected: put quotes around a cell that holds the delimiter"
            )


def find_header(rows: list[list[str]], named: Collection[str], guess: bool) -> int | None:
    if sum(map(any, zip(*rows, strict=True))) > 1:
        return table_header(rows, named)
    return list_header(list(map(first_of, rows)), named, guess)


def padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def first_of(cells: list[str]) -> str:
    return next(filter(None, cells), "")


def is_lone(cells: list[str]) -> bool:
    return len(cells) - cells.count("") == 1
