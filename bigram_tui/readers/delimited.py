"""Text → a list's lines or a table's rows, whatever the file's extension."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from bigram_tui.errors import InputError
from bigram_tui.readers.cells import Grid, Row, is_numeric, tidy
from bigram_tui.readers.headers import TOP, is_label
from bigram_tui.settings import MAX_WORD_LENGTH, Reading

DELIMITERS = "\t;|,"  # on a tie, the one least likely to be part of a word
QUOTED = r'"(?:[^"]++|"")*+"'
QUOTED_CELL = re.compile(rf"(?m)(?:^|(?<=[{DELIMITERS}])) *+{QUOTED} *+(?=[{DELIMITERS}]|$)")
QUOTED_LINE = re.compile(rf"(?m)^[ \t]*+({QUOTED})[ \t]*+$")
SAMPLE = 1_000  # lines
SAMPLED = 10_000  # characters of each, since a whole file may be one line


def lines(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.splitlines())))


def unquoted(text: str) -> str:
    """A single column, without the quotes that a CSV writer added. Other quotes are data."""
    if '"' not in text:
        return text
    cells = [cell[1:-1] for cell in QUOTED_LINE.findall(text)]
    needed = all(re.search(rf'[{DELIMITERS}"\n]|^\s|\s$|^$', cell) for cell in cells)
    rest = lines(QUOTED_LINE.sub("", text))
    if len(cells) <= len(rest) and (not needed or any('"' in line for line in rest)):
        return text
    return QUOTED_LINE.sub(lambda cell: tidy(cell[1][1:-1].replace('""', '"')), text)


def find_delimiter(text: str, options: Reading) -> str | None:
    """What parts the cells, or None for a plain list."""
    if not any(delimiter in text for delimiter in DELIMITERS):
        return None
    masked = QUOTED_CELL.sub(_mask, text) if '"' in text else text
    every = list(filter(str.strip, masked.split("\n")))
    sample = [line[:SAMPLED] for line in every[:TOP] + every[TOP :: len(every) // SAMPLE + 1]]
    fitting = [delimiter for delimiter in DELIMITERS if _parts(sample, delimiter, options)]
    stripped = [line.strip() for line in sample]  # so that stray tabs do not outvote commas
    return max(fitting, key=lambda delimiter: _agreeing(stripped, delimiter), default=None)


def _mask(cell: re.Match[str]) -> str:
    return re.sub(rf'[{DELIMITERS}"\n]', "", cell[0]) or "-"


def _agreeing(sample: list[str], delimiter: str) -> int:
    """How many lines hold the delimiter its most usual number of times."""
    counts = Counter(line.count(delimiter) for line in sample if delimiter in line)
    return max(counts.values(), default=0)


def _parts(sample: list[str], delimiter: str, options: Reading) -> bool:
    """Whether the delimiter parts cells, as opposed to being punctuation in some words."""
    wide = [index for index, line in enumerate(sample) if delimiter in line]
    if not any(delimiter in sample[index].strip() for index in wide):  # tabs may only indent
        return False
    rows = [[cell.strip() for cell in sample[index].split(delimiter)] for index in wide]
    for index, row in zip(wide[:TOP], rows, strict=False):
        labels = sum(is_label(cell, options) for cell in row)
        header = labels > (delimiter + " " in sample[index])  # First, Do No Harm is a film
        header = header and max(map(len, row)) < 60
        if header and (index == 0 or len(wide) > max(1, (len(sample) - index) / 2)):
            return True
    numbered = sum(any(map(is_numeric, row[1:])) for row in rows) >= max(1, 0.7 * (len(rows) - 1))
    if len(wide) <= len(sample) / 2:  # a list, unless it is a short table under a long title
        return numbered and len(wide) > 1 and len(wide) == len(sample) - wide[0] and wide[0] < 10
    if numbered or options.column or options.weights:
        return True
    if all(row[-1] == "" for row in rows):  # a list with a comma after each word
        return True
    text = "".join(sample)
    spaced = text.count(delimiter + " ") > 0.9 * text.count(delimiter)  # as in running text
    if spaced and delimiter in ",;" and _is_prose(sample, delimiter):
        return False
    if delimiter != ",":
        return True
    if spaced:  # Smith, John is one word, unless every line is like it or most have more parts
        many = sum(len(row) > 2 for row in rows)
        return _agreeing(sample, delimiter) == len(sample) or many > len(sample) / 2
    outside = sample[: wide[0]] + sample[wide[-1] + 1 :]
    titles = sum(" " in line for line in outside)
    return len(wide) >= 0.9 * (len(sample) - titles) or all(len(row) > 2 for row in rows)


def _is_prose(sample: list[str], delimiter: str) -> bool:
    text = "".join(sample)
    long = len(sample) > 1 and max(map(len, sample)) > MAX_WORD_LENGTH
    return long or text.count(" ") > 4 * (text.count(delimiter) + len(sample))


def grid(text: str, delimiter: str, name: str) -> Grid:
    quoting = '"' in text and _has_quoting(text, delimiter)
    if quoting:  # spaces that line up columns may follow a closing quote
        text = re.sub(rf'" ++(?=[{delimiter}\n]|\Z)|"\t++(?=\n|\Z)', '"', text)

    if delimiter == "|":  # the rule under a Markdown table's header
        text = re.sub(r"(?m)^[ :|]*+--[-:| ]*+$", "", text, count=1)

    def rows() -> Iterator[Row]:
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

    return Grid(rows, text.count("\n") + 1, delimited=True)


def _has_quoting(text: str, delimiter: str) -> bool:
    """In a table that never quotes a whole cell, "Weird Al" Yankovic is just text.

    Tab-separated files often have no quoting: there, two lone quotes must not swallow rows.
    """
    if delimiter == "\t":
        cells = QUOTED_CELL.findall(text)
        if any("\n" in cell and "\t" in cell for cell in cells):
            return len({line.count("\t") for line in text.split("\n") if line}) > 1
    return QUOTED_CELL.search(text) is not None
