"""Words that run on along a line, or along lines that were wrapped."""

import csv
import re

from bigram_tui.readers.content import COMMENT, Listing, TextFile, is_numeric, lines_of, share
from bigram_tui.readers.header import LABELS, WORD_LABELS, key

SEPARATORS = "\t;|,"
WIDE_SEPARATORS = re.compile("[、，；،]")  # these are never part of a word
SPACED_SEPARATOR = re.compile(" [/·•–-] ")
LEAST_SPACED = 5  # fewer words parted by spaces alone are a phrase


def read(file: TextFile) -> Listing | None:
    options, lines = file.options, without_headings([line.strip() for line in file.sample])
    if not lines or options.column or options.weights or options.where or options.split:
        return None
    separator: str | None
    if (
        len(lines) == 1
        and (spaced := SPACED_SEPARATOR.search(lines[0]))
        and lines[0].count(spaced[0]) > 1
    ):
        separator, text = "\n", "\n".join(all_lines(file)).replace(spaced[0], "\n")
    elif share(map(WIDE_SEPARATORS.search, lines)) > 0.5 and not any(map(str.isdigit, lines[-1])):
        separator, text = "\n", WIDE_SEPARATORS.sub("\n", "\n".join(all_lines(file)))
    elif separator := separator_of(lines):
        text = "\n".join(all_lines(file))
    else:
        return None
    words = parts(text, separator)
    if is_prose(words) or (len(lines) == 1 and is_row(words, bool(file.scored_by))):
        return None
    if file.scored_by and len(lines) == 1 and (len(words) < 3 or separator in file.scored_by[1:]):
        return Listing(lines)  # such as Smith, John
    if len(words) > 2 and separator != " ":  # as a sentence ends: "Ava, Mia and Zoe."
        last = re.sub(r"。$|(?<=\w{3})\.$", "", words.pop())
        words += lines_of(re.sub(r"(?:^| )(?:and|or) ", "\n", last))
    return Listing(words, [f"{len(words):,} words that run on"])


def all_lines(file: TextFile) -> list[str]:
    return without_headings([line for line in lines_of(file.text) if not COMMENT.match(line)])


def without_headings(lines: list[str]) -> list[str]:
    return [line for line in lines if not line.endswith(":")]


def separator_of(lines: list[str]) -> str | None:
    if len(lines) == 1:
        outside_quotes = re.sub(r'"[^"]*"', "", lines[0])
        present = [separator for separator in SEPARATORS if separator in outside_quotes]
        if present:
            return max(present, key=outside_quotes.count)
        return " " if len(lines[0].split()) >= LEAST_SPACED else None
    # Wrapped lines end in their separator, all but the last. A table's rows would all be alike.
    end = lines[0][-1]
    if end not in ",;" or not all(line.endswith(end) for line in lines[:-1]):
        return None
    ragged = not lines[-1].endswith(end) or len({line.count(end) for line in lines}) > 1
    cells = [cell.strip() for line in lines for cell in line.removesuffix(end).split(end)]
    return end if ragged and all(cells) and not any(map(is_numeric, cells)) else None


def parts(text: str, separator: str) -> list[str]:
    if separator == "\n":
        return lines_of(text)
    text = text.replace("\u3000", " ") if separator == " " else text
    try:
        rows = csv.reader(text.split("\n"), delimiter=separator, skipinitialspace=True)
        return lines_of("\n".join(cell for row in rows for cell in row))
    except csv.Error:  # a cell of over 128 kB
        return []


def is_prose(words: list[str]) -> bool:
    sentences = sum(bool(re.search(r"\w{3}[.!?]( |$)", word)) for word in words[:-1])
    return not words or share(word.count(" ") > 3 for word in words) > 0.3 or sentences > 2


def is_row(words: list[str], scored: bool) -> bool:
    """Whether one line is a table's only row, or only its header."""
    if any(re.search(r"\|\d+\|", word) for word in words[:1]):
        return True
    keys, short = list(map(key, words[:10])), len(words) < 10
    header = all(word in LABELS for word in keys) or (short and not WORD_LABELS.isdisjoint(keys))
    return (short and any(map(is_numeric, words))) or (header and not scored)
