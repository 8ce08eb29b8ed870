"""One file's bytes → words, whatever the format."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from unicodedata import is_normalized, normalize

import numpy as np

from bigram_tui.errors import InputError
from bigram_tui.readers.archives import is_workbook, unpack
from bigram_tui.readers.choosing import Found, Wish, from_listing, from_table, too_long
from bigram_tui.readers.content import Listing, Table, TextFile, lines_of, skipped
from bigram_tui.readers.decoding import decode
from bigram_tui.readers.formats import (
    bullets,
    delimited,
    hunspell,
    json_text,
    markdown,
    plain,
    quoted,
    run_on,
    yaml_text,
)
from bigram_tui.readers.limits import check_count
from bigram_tui.readers.source import DEFAULT, Fetched
from bigram_tui.settings import MAX_WORD_LENGTH, Reading

LATER_REVISION = "a later revision of the lecture's list"
# The first to claim a file reads it. The last claims any.
FORMATS: list[Callable[[TextFile], Listing | Table | None]] = [
    quoted.read,
    json_text.read,
    yaml_text.read,
    markdown.read,
    hunspell.read,
    bullets.read,
    run_on.read,
    delimited.read,
    plain.read,
]


def read_file(fetched: Fetched, options: Reading, guess: bool = True, scored_by: str = "") -> Found:
    """With `guess`, a first line such as "name" is a header. There may be no words."""
    name, (data, notes) = fetched.name, unpack(fetched.data, fetched.name)
    text, misses = "", dict[Wish, InputError]()
    if is_workbook(data):
        from bigram_tui.readers.formats import workbooks

        tables, misses = workbooks.read(data, name, options)
        found = joined([from_table(table, name, options, guess) for table in tables])
    else:
        text, encoding = decode(data, name, fetched.encoding or options.encoding or fetched.charset)
        notes.append(encoding)
        check_count(text.count("\n"), name, "lines")
        content = content_of(TextFile(name, skip_lines(text, options.skip), options, scored_by))
        if isinstance(content, Table):
            found = from_table(content, name, options, guess)
        else:
            found = from_listing(content, name, options, guess)
        for sheet in options.sheet:
            misses["sheet", sheet] = InputError(f"{name} is no workbook: drop `sheet`")
    if fetched.bundled and name == DEFAULT:
        notes.insert(0, LATER_REVISION)
    notes += [*found.notes, *skipped(options.skip, "top line")]
    words = finish(found.words, name, options, text)
    return replace(found, words=words, notes=notes, misses=found.misses | misses)


def content_of(file: TextFile) -> Listing | Table:
    if file.options.whole_lines:
        return Listing(lines_of(file.text))
    file = replace(file, text=unwrapped(file.text))
    return next(content for read in FORMATS if (content := read(file)) is not None)


def skip_lines(text: str, count: int) -> str:
    """Skipped lines are left blank, so that messages give the file's own line numbers."""
    lines = text.split("\n", count)
    return "\n" * count + lines[count] if count < len(lines) else ""


def unwrapped(text: str) -> str:
    """Without a Markdown code fence or a drawn box around it, or front matter above it."""
    if fenced := re.fullmatch(r"(?s)(\s*+)```\w*(\n.*\n)```\s*+", text):
        return fenced[1] + fenced[2]
    if matter := re.match(
        r"\s*+(?:---|OOoUserDict1)\n\w+: .*\n(?:.*\n){0,30}?---\n(?=\s*+\S)", text
    ):
        return "\n" * matter[0].count("\n") + text[matter.end() :]
    if re.match(r"\s*+(?:[┌┏╭╔][─━═]|\+--)", text):  # as a database prints a table
        return re.sub("[│┃║]", "|", re.sub(r"(?m)^[ +=─-╿-]*+$", "", text))
    return text


def joined(parts: list[Found]) -> Found:
    """Several sheets or files as one. A part with no weights has a weight of 1 for each word."""
    if len(parts) == 1:
        return parts[0]
    weights = None
    if any(part.weights is not None for part in parts):
        each = (np.ones(len(p.words)) if p.weights is None else p.weights for p in parts)
        weights = np.concatenate(list(each))
    everywhere = [(w, e) for w, e in parts[0].misses.items() if all(w in p.misses for p in parts)]
    return Found(
        list(chain.from_iterable(part.words for part in parts)),
        [note for part in parts for note in part.notes],
        weights,
        next((part.columns for part in parts if part.columns), []),
        dict(everywhere),
    )


def finish(words: list[str], name: str, options: Reading, text: str = "") -> list[str]:
    """Lower-case and compose all the words at once, which is many times quicker than singly."""
    check_count(len(words), name, "words")
    if len(longest := max(words, key=len, default="")) > MAX_WORD_LENGTH:
        line = text.count("\n", 0, text.find(longest)) if longest in text else words.index(longest)
        raise too_long(name, line + 1, longest)
    row = "\n".join(words)
    if not row.isascii() and re.search("[\ud800-\udfff]", row):
        raise InputError(f"{name} holds half of a character (a lone surrogate): export it again")
    if words and (options.lower or not is_normalized("NFC", row)):
        return normalize("NFC", row.lower() if options.lower else row).split("\n")
    return words
