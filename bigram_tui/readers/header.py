"""Telling a header, and the titles around it, from the data."""

import re
from collections.abc import Collection, Sequence
from unicodedata import normalize

from bigram_tui.readers.content import COMMENT, is_numeric, share

TOP = 30  # a header is among this many first rows
PLAIN_LABELS = {"name", "names", "word", "words"}
WORD_LABELS = PLAIN_LABELS | {
    *("firstname", "lastname", "givenname", "fullname", "forename", "surname"),
    *("vorname", "nachname", "nombre", "nom", "prénom", "smiles"),
}
# These could be words of a list, so they mark a header only in a table of several columns.
LABELS = WORD_LABELS | {
    *("id", "count", "frequency", "rank", "year", "sex", "gender", "type", "category"),
    *("title", "text", "label", "description", "notes", "first", "last"),
    *("city", "town", "state", "country", "region", "population"),
}
SOURCE = re.compile(r"(?i)(?:sources?|notes?|quelle): ")
MISSING = re.compile(r"(?i)n/?a|nan|inf|null|none|unknown|#[A-Z/0]+[!?]?|[^\w#%]*")
YEAR = re.compile(r"(?:19|20)\d\d")


def key(label: str) -> str:
    """First Name, first_name and FIRSTNAME are one header."""
    return re.sub(r"^# |[\s_.:-]", "", normalize("NFC", label[:300])).casefold() or label


def is_remark(cells: list[str]) -> bool:
    """A comment or a source line, wherever it stands in a table."""
    remark = COMMENT.match(cells[0]) or SOURCE.match(cells[0])
    return bool(remark) and len(cells[0]) > 2 and key(cells[0]) not in WORD_LABELS


def list_header(words: Sequence[str], named: Collection[str], guess: bool) -> int | None:
    """The index of a single column's header. Only lines with spaces pass for titles above it."""
    keys = [key(word) for word in words[:TOP]]
    if guess and keys[:1] == ["0"] and not any(map(is_numeric, words[1:TOP])) and words[1:]:
        return 0  # as pandas heads a column with no name
    if found := [index for index, word in enumerate(keys) if word in named]:
        return found[0]
    for index, word in enumerate(words[:TOP] if guess else []):
        if keys[index] in WORD_LABELS:
            return index
        if " " not in word:
            break
    return None


def table_header(rows: list[list[str]], named: Collection[str]) -> int | None:
    """The index of the header. A title may hold the delimiter too, so the likeliest row wins."""
    columns = [list(filter(None, cells)) for cells in zip(*rows[len(rows) // 2 :], strict=True)]
    numeric = [i for i, cells in enumerate(columns) if mostly_numeric(cells)]
    candidates, data_rows = [], 0
    for index, row in enumerate(rows[:TOP]):
        keys, filled = [key(cell) for cell in row if cell], len(row) - row.count("")
        labels = sum(cell in LABELS or cell in named for cell in keys)
        corner = not row[0] and numeric == [0]  # as pandas leaves above its row numbers
        if filled == 1 and not (corner or keys[0] in WORD_LABELS or keys[0] in named):
            continue
        if is_header(row, rows[index + 1 :], numeric, labels > 0):
            if labels == filled > 1 or not data_rows or (numeric and data_rows < 2):
                # Titles are wordier, and stand higher.
                candidates.append((filled, labels, -"".join(row).count(" "), -index))
        elif not row[0].endswith(":") and filled > 1:
            data_rows += 1
    return -max(candidates)[-1] if candidates else None


def is_header(row: list[str], below: list[list[str]], numeric: list[int], labelled: bool) -> bool:
    above_numbers = [row[i] for i in numeric]
    if numeric and all(map(is_numeric, above_numbers)):  # data, unless the labels are years
        years = all(map(YEAR.fullmatch, above_numbers))
        data_too = any(all(YEAR.fullmatch(other[i]) for i in numeric) for other in below[:1])
        return years and (labelled or (len(numeric) > 1 and not data_too))
    if labelled:
        return True
    others = [other for other in below[:200] if other != row]
    columns = [list(filter(None, cells)) for cells in zip(*others, strict=True)]
    pairs = list(zip(row, columns, strict=False))
    if any(cell in column and not is_numeric(cell) for cell, column in pairs):
        return False  # it shares a value with the rows below
    if numeric and not any(above_numbers):
        return numeric == [0] and all(is_numeric(other[0]) for other in others)
    if numeric:
        return any(not is_numeric(cell) and not MISSING.fullmatch(cell) for cell in above_numbers)
    return any(stands_out(cell, column) for cell, column in pairs)


def stands_out(cell: str, column: list[str]) -> bool:
    """Whether a cell is unlike a column whose own cells are all alike in some way."""
    if MISSING.fullmatch(cell) or len(column) < 2:
        return False
    if all(len(other) == 1 for other in column):
        return len(cell) > 1
    styles = {(text[0].islower(), text.isupper()) for text in column}
    if len(column) >= 5 and len(styles) == 1 and (cell[0].islower(), cell.isupper()) not in styles:
        return True
    # Where every value comes again and again, a row of data is unlikely to bring a new one.
    return len(column) >= 4 and share(column.count(other) == 1 for other in column) < 0.1


def mostly_numeric(cells: list[str]) -> bool:
    return share(is_numeric(cell) for cell in cells if not MISSING.fullmatch(cell)) > 0.6
