"""Bytes → words, whatever the format."""

import re
from dataclasses import replace
from unicodedata import is_normalized, normalize

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.errors import ColumnError, InputError
from bigram_tui.readers import delimited, json_lists
from bigram_tui.readers.cells import Found, Grid, brief, is_numeric, skipped
from bigram_tui.readers.decoding import decode
from bigram_tui.readers.headers import WORD_HEADERS, is_label, key
from bigram_tui.readers.source import DEFAULT, Fetched
from bigram_tui.readers.tables import read_column, read_table
from bigram_tui.settings import MAX_WORD_LENGTH, Reading

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods begin, and .xls
WHOLE_LINES = "0"  # as `column`


def read_corpus(fetched: Fetched, options: Reading) -> Corpus:
    found = _read(fetched, options, guess_header=True)
    if not found.words:
        after = f" after `skip` {options.skip}" if options.skip else ""
        state = f"has no words{after}" if fetched.data else "is empty"
        raise InputError(f"{fetched.name} {state}: give a file with one word per line")
    notes = found.notes + skipped(options.skip, "top line")
    if options.lower:
        notes.append("lower-cased")
    if fetched.bundled and fetched.name == DEFAULT:
        notes.insert(0, "a later revision of the lecture's list")
    return Corpus(
        found.words, fetched.name, found.weights, notes, [fetched.path] if fetched.path else []
    )


def read_words(fetched: Fetched, options: Reading) -> list[str]:
    """Words to score or block. There may be none, and a first word `name` is no header."""
    try:
        return _read(fetched, options, guess_header=False).words
    except ColumnError:  # `column` belongs to the list, not to this file
        raise InputError(f"{fetched.name} has no single column of words: save one alone") from None


def _read(fetched: Fetched, options: Reading, guess_header: bool) -> Found:
    name = fetched.name
    if fetched.data.startswith(WORKBOOKS):
        from bigram_tui.readers.workbooks import read_workbook

        grid, note = read_workbook(fetched.data, name, options.skip)
        found = read_table(grid, name, options, guess_header)
    else:
        text, note = decode(fetched.data, name, "utf-8" if fetched.bundled else options.encoding)
        found = _read_text(_unwrap(_skip(text, options.skip)), name, options, guess_header)
    return replace(found, words=finish(found.words, name, options), notes=[note, *found.notes])


def _skip(text: str, count: int) -> str:
    """Skipped lines are left blank, so that messages give the file's own line numbers."""
    lines = text.split("\n", count)
    return "\n" * count + lines[count] if count < len(lines) else ""


def _unwrap(text: str) -> str:
    """Drop a Markdown code fence around the text, and Excel's sep=; line above it."""
    if fenced := re.fullmatch(r"(?s)(\s*+)```\w*(\n.*\n)```\s*+", text):
        text = fenced[1] + fenced[2]
    if hint := re.match(r'(\s*+)"?sep=."?(?=\n)', text):
        text = hint[1] + text[hint.end() :]
    return text


def _read_text(text: str, name: str, options: Reading, guess_header: bool) -> Found:
    if options.column == WHOLE_LINES:
        return read_column(delimited.lines(text), name, replace(options, column=None), False)
    if json_lists.START.match(text):
        content = json_lists.read_json(text, name)
        if isinstance(content, Grid):
            found = read_table(content, name, options, guess_header)
        else:
            found = read_column(content, name, options, guess_header=False)
        return replace(found, notes=["JSON", *found.notes])
    if (delimiter := delimited.find_delimiter(text, options)) is None:
        return read_column(delimited.lines(delimited.unquoted(text)), name, options, guess_header)
    grid = delimited.grid(text, delimiter, name)
    if "\n" not in text.strip() and not (options.column or options.weights):
        words = [cell for _, cells in grid.rows() for cell in cells if cell]
        a_row = len(words) < 10 and any(map(is_numeric, words))  # Olivia,F,17535
        a_header = all(is_label(word, options) for word in words)
        a_header |= len(words) < 10 and any(key(word) in WORD_HEADERS for word in words)
        if not a_row and not (guess_header and a_header):
            return Found(words, [f"one line of {len(words):,} words"])
    return read_table(grid, name, options, guess_header)


def finish(words: list[str], name: str, options: Reading) -> list[str]:
    """Lower-case and compose all the words at once, which is many times quicker than singly."""
    text = "\n".join(words)
    if not text.isascii() and re.search("[\ud800-\udfff]", text):
        raise InputError(f"{name} holds half of a character (a lone surrogate): export it again")
    if words and (options.lower or not is_normalized("NFC", text)):
        words = normalize("NFC", text.lower() if options.lower else text).split("\n")
    if len(longest := max(words, key=len, default="")) > MAX_WORD_LENGTH:
        raise InputError(
            f"{name} has a line of {len(longest):,} characters ({brief(longest)}); the limit is "
            f"{MAX_WORD_LENGTH}: give one word or phrase per line"
        )
    return words
