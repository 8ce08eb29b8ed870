"""Lines that turn out to be columns, parted by spaces: "velmo 9120", or "Velmo - a grey cat"."""

import re
from collections.abc import Iterable
from itertools import chain, pairwise

from bigram_tui.errors import InputError
from bigram_tui.readers.choosing import wishes
from bigram_tui.readers.content import Listing, Table, TextFile, share
from bigram_tui.readers.header import YEAR

FIGURE = r"\(?[-+]?\d[\d.,]*(?:e[-+]?\d+)?%?\)?"
BEFORE, AFTER = re.compile(rf"({FIGURE}) +(?=\S)"), re.compile(rf" ({FIGURE}|[A-Z])$")
GAP = re.compile(r"  +| [-–—=] |: ")
NEARLY_ALL = 0.8  # a title, a header and a few gaps may differ
WHOLE = "give `column=0` for whole lines"


def with_columns(listing: Listing, file: TextFile) -> Listing | Table:
    """The same listing, or the table that its lines are."""
    lines, options = [line[:1000] for line in listing.words[:2000]], file.options
    if len(lines) < 2 or not any(" " in line for line in lines):
        return listing
    if not (options.split or wishes(options)):
        check_not_run_on(lines, file.name)
    body = lines[1:] if len(lines) > 2 else lines
    numbered_first = share(map(BEFORE.match, body)) >= NEARLY_ALL
    gapped = share(map(GAP.search, body)) >= NEARLY_ALL
    rests = [BEFORE.sub("", line, 1) if numbered_first else line for line in body]
    figures = 0  # how many columns of them end a line
    while share(ends := list(map(AFTER.search, rests))) >= NEARLY_ALL and figures < 20:
        if not figures and not any(end and end[1][-1] in "0123456789%)" for end in ends):
            break  # a last letter is a column only before a number
        rests = [AFTER.sub("", rest).rstrip() for rest in rests]
        figures += 1
    if not (numbered_first or figures or gapped):
        return listing

    def cells(line: str) -> list[str]:
        first = BEFORE.match(line) if numbered_first else None
        rest, last = line[first.end() :] if first else line, list[str]()
        while len(last) < figures and (end := AFTER.search(rest)):
            rest, last = rest[: end.start()].rstrip(), [end[1].strip("()"), *last]
        middle = GAP.split(rest.rstrip(":=-–—").strip() if last else rest) if gapped else [rest]
        return [*([first[1]] if first else []), *map(str.strip, middle), *last]

    rows = [cells(line) for line in lines]
    doubt = WHOLE if gapped and not (numbered_first or figures) else ""
    if not gapped and numbered_first + figures == 1 and not wishes(options):
        pairs = [row[::-1] if numbered_first else row for row in rows if len(row) == 2]
        bracketed = body[-1].endswith(")")
        if bracketed and all(YEAR.fullmatch(number) for _, number in pairs):  # Heat (1995)
            return listing
        if (verdict := bracketed or are_counts(pairs)) is False:
            return listing
        doubt = "" if verdict else f"{WHOLE}, numbers included"
    width, top = len(rows[-1]), listing.words[0]
    table: Iterable[list[str]] = map(cells, listing.words)
    if len(cells(top)) != width:  # a title, or a header such as "word count"
        labels = top.split()
        if all(len(line.split()) == len(labels) > width for line in body):
            table = map(str.split, listing.words)
        elif len(labels) == width or (len(labels) == width - 1 and rows[1][0] == "0"):
            table = chain([[""] * (width - len(labels)) + labels], map(cells, listing.words[1:]))
    return Table(
        enumerate(table, 1), notes=[*listing.notes, "columns parted by spaces"], doubt=doubt
    )


def are_counts(pairs: list[list[str]]) -> bool | None:
    """Whether the numbers count or rank the words, or belong to them. None if it does not show."""
    words = [word for word, _ in pairs]
    numbers = [int(re.sub(r"\D", "", number)[:18] or 0) for _, number in pairs]
    if len(set(words)) < 0.9 * len(words):  # Apollo 11, Apollo 12
        return False
    falling = len(pairs) >= 4 and all(a >= b for a, b in pairwise(numbers))
    ranks = all(b == a + 1 for a, b in pairwise(numbers)) and numbers[0] < 3
    if falling or ranks or all(map(str.islower, words)):
        return True
    if all(re.match(r"0[.,]|.*%", number) for _, number in pairs):
        return True
    phrases = share(" " in word for word in words) > 0.4  # 10 Downing Street
    return False if phrases or (max(numbers) < 100 and len(pairs) < 20) else None


def check_not_run_on(lines: list[str], name: str) -> None:
    def all_alike(words: list[str]) -> bool:
        return len(words) >= 7 and all(map(str.istitle, words))

    for separator, several in (
        (
            ",",
            share(line.count(", ") > 1 and line.count(" ") < 3 * line.count(",") for line in lines),
        ),
        ('" "', share(all_alike(line.split()) for line in lines)),
    ):
        if several >= 0.5:
            raise InputError(
                f"{name} may have several words on each line: give `split={separator}`, or {WHOLE}"
            )
