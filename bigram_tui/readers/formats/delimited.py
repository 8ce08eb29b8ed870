"""Cells parted by tabs, semicolons, pipes or commas, quoted or not."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from bigram_tui.errors import InputError
from bigram_tui.readers.choosing import labels_named, wishes
from bigram_tui.readers.content import SAMPLE, Row, Table, TextFile, is_numeric, share, tidy
from bigram_tui.readers.header import LABELS, TOP, key

DELIMITERS = "\t;|,"  # on a tie, the one least likely to be part of a word
QUOTED = r'"(?:[^"]++|"")*+"'
QUOTED_CELL = re.compile(rf"(?m)(?:^|(?<=[{DELIMITERS}])) *+{QUOTED} *+(?=[{DELIMITERS}]|$)")
EXCEL_HINT = re.compile(r'(\s*+)"?sep=(.)"?(?=\n)')


def read(file: TextFile) -> Table | None:
    if (hint := EXCEL_HINT.match(file.text)) and hint[2] not in '"\\ ':
        return Table(rows(hint[1] + file.text[hint.end() :], hint[2], file.name))
    text = "\n".join(line[:SAMPLE] for line in file.sample)
    masked = QUOTED_CELL.sub(lambda cell: re.sub(rf'[{DELIMITERS}"\n]', "", cell[0]) or "-", text)
    lines = masked.split("\n")
    fitting = [each for each in DELIMITERS if each in masked and parts_cells(lines, each, file)]
    if len(fitting) > 1 and file.options.split in fitting:
        fitting.remove(file.options.split)
    if not fitting:
        return None
    delimiter = max(fitting, key=lambda each: agreeing(lines, each))
    # "Paris, Texas" may be a row or a name, and "Velmo, Tarsk, Ombra" a row or three names.
    cells = [cell.strip() for line in lines[:TOP] for cell in line.split(delimiter)]
    plain_text = not (is_labelled(lines[0], delimiter) or any(map(is_numeric, cells)))
    doubt = ""
    ragged = agreeing(lines, delimiter) < 0.9 * len(lines)
    if plain_text and (ragged or is_spaced(masked, delimiter)):
        doubt = f"give `column=0` for whole lines, or `split={delimiter}` for every cell"
    ends_only = all(delimiter not in line.strip().rstrip(delimiter) for line in lines)
    return Table(rows(file.text, delimiter, file.name), doubt="" if ends_only else doubt)


def is_labelled(line: str, delimiter: str) -> bool:
    return delimiter in line and any(key(cell) in LABELS for cell in line.split(delimiter))


def agreeing(lines: list[str], delimiter: str) -> int:
    """How many lines hold the delimiter its most usual number of times."""
    counts = Counter(line.strip().count(delimiter) for line in lines)
    return max((times for count, times in counts.items() if count), default=0)


def is_spaced(text: str, delimiter: str) -> bool:
    """As in running text."""
    return delimiter in ",;" and text.count(f"{delimiter} ") > 0.7 * text.count(delimiter)


def parts_cells(lines: list[str], delimiter: str, file: TextFile) -> bool:
    """Whether the delimiter parts cells, as opposed to being punctuation in some words."""
    wide = [index for index, line in enumerate(lines) if delimiter in line.strip(" ")]
    if not any(delimiter in lines[index].strip() for index in wide):  # tabs may only indent
        return False
    in_numbers = share(not re.search(r"(?<!\d),|,(?!\d)|^[\d\W]+$", lines[index]) for index in wide)
    if delimiter == "," and in_numbers > 0.8 and not is_labelled(lines[0], delimiter):
        return False  # Smith 20,000 and 1,3-diene
    table = [[cell.strip() for cell in lines[index].split(delimiter)] for index in wide]
    text, labels = "\n".join(lines), LABELS | labels_named(file.options)
    for index, row in zip(wide[:TOP], table, strict=False):
        needed = 2 if f"{delimiter} " in lines[index] else 1  # First, Do No Harm is a film
        headed = sum(key(cell) in labels for cell in row) >= needed and max(map(len, row)) < 60
        if headed and (index == 0 or len(wide) > max(1, (len(lines) - index) / 2)):
            return True
    numbered = share(any(map(is_numeric, row[1:])) for row in table[1:] or table) >= 0.7
    if len(wide) <= len(lines) / 2:  # a list, unless it is a short table under a long title
        return numbered and len(wide) > 1 and len(wide) == len(lines) - wide[0] and wide[0] < 10
    if delimiter == file.options.split:
        return bool(wishes(file.options)) and not is_spaced(text, delimiter)
    if numbered or wishes(file.options) or all(row[-1] == "" for row in table):
        return True
    if is_spaced(text, delimiter):  # Smith, John is one word, unless every line is like it
        prose = text.count(" ") > 4 * (text.count(delimiter) + len(lines))
        alike = agreeing(lines, delimiter) == len(lines) or share(len(r) > 2 for r in table) > 0.5
        return not prose and (alike or delimiter == ";")
    titles = sum(" " in line for line in lines[: wide[0]] + lines[wide[-1] + 1 :])
    nearly_all = len(wide) >= 0.9 * (len(lines) - titles)
    return delimiter != "," or nearly_all or all(len(row) > 2 for row in table)


def rows(text: str, delimiter: str, name: str) -> Iterator[Row]:
    quoting = '"' in text and has_quoting(text, delimiter)
    if quoting:  # spaces that line up columns may follow a closing quote
        text = re.sub(rf'" ++(?=[{re.escape(delimiter)}\n]|\Z)|"\t++(?=\n|\Z)', '"', text)
    reader = csv.reader(
        (line[0] for line in re.finditer(r".*\n|.+", text)),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            yield line, list(map(tidy, cells))
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{name}, line {line:,}, has a stray quote or an overlong cell: mend it, "
            "or give one word or phrase per line"
        ) from None


def has_quoting(text: str, delimiter: str) -> bool:
    """In a table that never quotes a whole cell, "Weird Al" Yankovic is just text.

    Tab-separated files often have no quoting: there, two lone quotes must not swallow rows.
    """
    if delimiter == "\t":
        cells = QUOTED_CELL.findall(text)
        if any("\n" in cell and "\t" in cell for cell in cells):
            return len({line.count("\t") for line in text.split("\n") if line}) > 1
    return QUOTED_CELL.search(text) is not None
