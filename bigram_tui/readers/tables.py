"""Rows → words and their weights."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress, islice

from bigram_tui.errors import InputError
from bigram_tui.readers.cells import Found, Grid, Row, brief, commonest, is_numeric, skipped
from bigram_tui.readers.columns import Columns
from bigram_tui.readers.headers import TOP, is_remark, list_header, table_start
from bigram_tui.readers.weights import parse_weights
from bigram_tui.settings import Reading

SAMPLE = 500  # rows, spread over the table, from which its columns are judged
MAX_COLUMNS = 2_000
TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt", "insgesamt"}
FOOTNOTE = re.compile(r"^[(*©]|: |^(?:\S+ +){4}")

Marked = tuple[int, list[str], bool]  # a row, and whether it is data


def read_column(words: list[str], name: str, options: Reading, guess_header: bool) -> Found:
    """A plain list, or a table that has only one column."""
    if not words:
        return Found([], [])
    if options.weights:
        raise InputError(f"{name} has only one column: leave out `weights`")
    header = list_header(words, options, guess_header)
    if header is None:
        if options.column not in (None, "1"):
            raise InputError(f"{name} has no column {options.column}, only words: drop `column`")
        return Found(words, [])
    if options.column:
        Columns(name, [words[header]], [[""]]).find(options.column, "`column`")
    return Found(words[header + 1 :], [f"column {brief(words[header])}", *skipped(header)])


def read_table(grid: Grid, name: str, options: Reading, guess_header: bool) -> Found:
    walk = (row for row in grid.rows() if any(row[1]) and (grid.headed or not is_remark(row[1])))
    sample = [*islice(walk, 2 * TOP), *islice(walk, 0, None, grid.height // SAMPLE + 1)]
    if not sample:
        return Found([], [])
    width = max(len(cells) for _, cells in sample)
    if width > MAX_COLUMNS:
        raise InputError(f"{name} has over {MAX_COLUMNS:,} columns: give one word per line")
    rows = [cells + [""] * (width - len(cells)) for _, cells in sample]
    used = [i for i in range(width) if any(row[i] for row in rows)]
    if grid.headed:
        start, headed = 0, True
    elif len(used) == 1:
        index = list_header([row[used[0]] for row in rows], options, guess_header)
        start, headed = index or 0, index is not None
    else:
        start, headed = table_start(rows, [line for line, _ in sample], options)
    if not (data := rows[start + headed :]):
        return Found([], [])

    top_line, top = sample[start]
    if grid.delimited:
        width = len(top) if headed else commonest(len(cells) for _, cells in sample[start:])
    layout = Layout(
        name,
        first_line=top_line + headed,
        header=top if headed else None,
        width=width,
        bare=grid.headed or len(used) == 1,
        full=sum(_is_lone(row) for row in data) < len(data) / 2,
    )
    for row in sample[start:]:  # before an extra cell can pass for a column
        layout.check_width(*row)

    columns = Columns(name, rows[start] if headed else None, data)
    weights = columns.find(options.weights, "`weights`") if options.weights else None
    if options.column:
        column = columns.find(options.column, "`column`")
    else:
        column = columns.choose(weights, grid.delimited)
    notes = [columns.note(column)] + ["no header"] * (not headed and len(used) > 1)
    if weights is not None:
        notes.append(f"weights from {columns.note(weights)}")
    found = _collect(grid, layout, column, weights)
    return replace(found, notes=notes + found.notes)


@dataclass(frozen=True)
class Layout:
    """What the sample says about the table's rows."""

    name: str
    first_line: int  # of data
    header: list[str] | None
    width: int
    bare: bool  # JSON or a single column: every row past the header is data
    full: bool  # most rows fill several cells, so that a lone cell may be a footnote

    def check_width(self, line: int, cells: list[str]) -> None:
        """A row with extra cells may have a word or a weight cut in two.

        With no header rows may well be ragged, so only a number pushed past the end is a sign.
        """
        if any(cells[self.width :]) and (self.header or is_numeric(cells[-1])):
            raise InputError(
                f"{self.name}, line {line:,}, has {len(cells)} cells where {self.width} are "
                "expected: put quotes around a cell that holds the delimiter"
            )

    def marked(self, rows: Iterator[Row]) -> Iterator[Marked]:
        """Titles, remarks, repeated headers, footnotes and a last row of totals are not data."""
        tail: list[Marked] = []  # marked as they will be if no more data follows
        previous = 0
        for line, cells in rows:
            if not (first := next(filter(None, cells), "")):
                continue
            if line < self.first_line or self.bare:
                yield line, cells, line >= self.first_line
            elif cells == self.header or is_remark(cells):
                yield line, cells, False
            elif self.full and _is_lone(cells):
                apart = line > previous + 1 or (bool(tail) and not tail[-1][2])
                footnote = (apart and " " in first) or FOOTNOTE.search(first)
                tail.append((line, cells, not footnote))
            elif first.lower().rstrip(":") in TOTALS and any(map(is_numeric, cells)):
                tail.append((line, cells, False))
            else:
                if len(cells) > self.width:
                    self.check_width(line, cells)
                if tail:
                    yield from ((number, row, True) for number, row, _ in tail)
                    tail = []
                yield line, cells, True
            previous = line
        yield from tail


def _collect(grid: Grid, layout: Layout, column: int, weights: int | None) -> Found:
    words, cells, lines = [], [], []
    left_out = -1 if layout.header else 0
    for line, row, is_data in layout.marked(grid.rows()):
        if is_data and column < len(row) and row[column]:
            words.append(row[column])
            if weights is not None:
                cells.append(row[weights] if weights < len(row) else "")
                lines.append(line)
        else:
            left_out += 1
    if weights is None:
        return Found(words, skipped(left_out))
    values = parse_weights(cells, lines, layout.name)
    kept = values > 0
    if words and not kept.any():
        raise InputError(
            f"every weight in {layout.name} is zero or empty: give `weights` another column"
        )
    notes = skipped(left_out) + skipped(len(words) - int(kept.sum()), "zero-weight row")
    return Found(list(compress(words, kept)), notes, values[kept])


def _is_lone(cells: list[str]) -> bool:
    return len(cells) - cells.count("") == 1
