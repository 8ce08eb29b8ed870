"""Telling a header, and the titles above it, from the data below."""

import re
from collections import Counter
from collections.abc import Sequence
from unicodedata import normalize

from bigram_tui.readers.cells import commonest, is_numeric
from bigram_tui.settings import MAX_WORD_LENGTH, Reading

TOP = 30  # a header is among this many first rows
WORD_HEADERS = {
    *("name", "names", "word", "words", "firstname", "lastname", "givenname", "fullname"),
    *("forename", "surname", "vorname", "nachname", "nombre", "nom", "prénom", "smiles"),
}
# These could be words of a list, so they mark a header only in a table of several columns.
OTHER_HEADERS = {
    *("id", "count", "frequency", "rank", "year", "sex", "gender", "type", "category"),
    *("title", "text", "label", "description", "notes", "first", "last"),
    *("city", "town", "state", "country", "region", "population"),
}
REMARK = re.compile(r"(?i)# |// |(?:sources?|notes?|quelle): ")
MISSING = re.compile(r"(?i)n/?a|nan|inf|null|none|unknown|#[A-Z/0]+[!?]?|[^\w#%]*")


def key(label: str) -> str:
    """First Name, first_name and FIRSTNAME are one header."""
    return re.sub(r"^# |[\s_.:-]", "", normalize("NFC", label[:MAX_WORD_LENGTH])).casefold()


def is_named(cell: str, options: Reading) -> bool:
    """Whether `column` or `weights` calls for this cell by name."""
    names = [name for name in (options.column, options.weights) if name and not name.isdecimal()]
    return any(key(name) == key(cell) != "" or name == cell for name in names)


def is_label(cell: str, options: Reading) -> bool:
    return key(cell) in WORD_HEADERS or key(cell) in OTHER_HEADERS or is_named(cell, options)


def list_header(words: Sequence[str], options: Reading, guess: bool) -> int | None:
    """The index of a single column's header. Only lines with spaces pass for titles above it."""
    for index, word in enumerate(words[:TOP]):
        if is_named(word, options):
            return index
    for index, word in enumerate(words[:TOP] if guess else []):
        if key(word) in WORD_HEADERS:
            return index
        if " " not in word:
            break
    return None


def is_remark(cells: list[str]) -> bool:
    """A comment or a source line, wherever it stands in a table."""
    return bool(REMARK.match(cells[0])) and key(cells[0]) not in WORD_HEADERS


def table_start(rows: list[list[str]], lines: list[int], options: Reading) -> tuple[int, bool]:
    """The index of the first row past any titles, and whether that row is a header."""
    body = rows[min(TOP, len(rows) // 2) :]
    numeric = [i for i, cells in enumerate(_columns(body)) if _mostly_numeric(cells)]
    usual = commonest(map(_filled, body))
    start = next(i for i, row in enumerate(rows) if _filled(row) >= usual)

    # A title that holds the delimiter can look like a header or like data, so rank the candidates.
    ranked = []
    data_rows = 0
    for index, row in enumerate(rows[:TOP]):
        if _filled(row) < 2:
            continue
        named = any(is_named(cell, options) for cell in row)
        labels = sum(is_label(cell, options) for cell in row)
        # With no numbers to go by, only the first full row, or one set apart, can be the header.
        placed = index <= start or bool(numeric) or lines[index] > lines[index - 1] + 1
        if (
            (named and (data_rows < 2 or labels > 1))
            or labels == _filled(row)
            or (
                data_rows < 2 and placed and _is_header(row, rows[index + 1 :], numeric, labels > 0)
            )
        ):
            adjoins = lines[index] + 1 in lines[index + 1 : index + 2]
            spaces = "".join(row).count(" ")
            ranked.append((named, _filled(row), labels, adjoins, -spaces, -index))
        elif index >= start:
            data_rows += 1
    if ranked:
        return -max(ranked)[-1], True

    # With no header, a short row at the top is data if it is like the rows below in some way.
    shortest = min(map(_filled, rows[start:]))
    for index, row in enumerate(rows[:start]):
        counted = _filled(row) > 1 and any(is_numeric(row[i]) for i in numeric)
        shared = any(cell in cells for cell, cells in zip(row, _columns(rows[start:]), strict=True))
        titular = _filled(row) == 1 and " " in "".join(row)
        if counted or shared or (_filled(row) >= shortest and not titular):
            return index, False
    return start, False


def _is_header(row: list[str], below: list[list[str]], numeric: list[int], labelled: bool) -> bool:
    if numeric and all(is_numeric(row[i]) for i in numeric):  # data, unless the labels are years
        years = all(re.fullmatch(r"(19|20)\d\d", row[i]) for i in numeric)
        return years and (labelled or _runs(row, below, numeric))
    if labelled:
        return True
    pairs = list(zip(row, _columns([other for other in below if other != row]), strict=False))
    if any(cell in column and not is_numeric(cell) for cell, column in pairs):
        return False  # it shares a value with rows below
    if numeric:
        return any(not is_numeric(row[i]) and not MISSING.fullmatch(row[i]) for i in numeric)
    return any(_stands_out(cell, column) for cell, column in pairs)


def _runs(row: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """Whether a row's numbers count up or down by one, and those of the next row do not."""

    def counts(cells: list[str]) -> bool:
        years = [int(cells[i]) for i in numeric if re.fullmatch(r"\d{4}", cells[i])]
        return len(set(years)) == len(numeric) > 1 and max(years) - min(years) == len(years) - 1

    return counts(row) and not any(map(counts, below[:1]))


def _stands_out(cell: str, column: list[str]) -> bool:
    """Whether a cell is unlike a column whose own cells are all alike in some way."""
    if MISSING.fullmatch(cell) or len(column) < 2:
        return False
    if all(len(other) == 1 for other in column):
        return len(cell) > 1
    if (
        len(column) >= 5
        and len(set(map(_style, column))) == 1
        and _style(cell) != _style(column[0])
    ):
        return True
    # Where few values occur only once, a row of data is unlikely to bring a new one.
    return list(Counter(column).values()).count(1) <= len(column) / 4


def _style(cell: str) -> tuple[bool, bool, bool]:
    return cell[0].islower(), cell.isupper(), cell[0].lower() == cell[0].upper()


def _columns(rows: list[list[str]]) -> list[list[str]]:
    return [list(filter(None, column)) for column in zip(*rows, strict=True)]


def _mostly_numeric(cells: list[str]) -> bool:
    known = [cell for cell in cells if not MISSING.fullmatch(cell)]
    return sum(map(is_numeric, known)) > 0.6 * len(known)


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")
