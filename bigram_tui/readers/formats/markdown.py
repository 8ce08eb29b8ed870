"""Markdown's tables, and its lists where they are nested or hold links or emphasis."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING

from bigram_tui.readers import limits
from bigram_tui.readers.content import Listing, Row, Table, TextFile, skipped, tidy
from bigram_tui.readers.formats.bullets import CHECK_BOX, of_items
from bigram_tui.readers.header import key

if TYPE_CHECKING:
    from markdown_it.token import Token

ITEM = r"(?:[-*+]|\d+[.)])[ \t]+"
SIGN = re.compile(
    rf"""(?mx) \|.*\n (?=.*\|) [ \t|:]*+ - [-\ \t|:]*+ $  # the rule under a table's header
    | ^ \ * {ITEM} (?: \[[\ xX]\]\ )? (?: ([*_`~]{{1,2}}) [^*_`~\n]+ \1 | \[ [^\]\n]+ \] \( )
    | ^ {ITEM} .* \n [\ \t]+ {ITEM}"""
)


def read(file: TextFile) -> Listing | Table | None:
    if not SIGN.search("\n".join(line[:1000] for line in file.sample)):
        return None
    from markdown_it import MarkdownIt

    limits.check_size(len(file.text), f"{file.name}, as Markdown,", limits.MAX_MARKDOWN)
    tokens = MarkdownIt("js-default").parse(file.text)
    tables: list[list[Row]] = []
    items: dict[int, list[str]] = defaultdict(list)  # by how deep they are nested
    others, depth = [], 0
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        if token.type == "table_open":
            tables.append([])
        elif token.type == "tr_open":
            tables[-1].append((token.map[0] + 1 if token.map else 0, []))
        elif token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
        elif token.type == "inline" and before and after:
            if before.type in ("th_open", "td_open"):
                tables[-1][-1][1].append(text_of(token))
            elif depth:
                items[depth].append(CHECK_BOX.sub("", text_of(token)))
            else:
                others.append(text_of(token))

    listed = [item for level in items.values() for item in level]
    if sum(map(len, tables)) > len(listed):
        header, rows = merged(tables)
        return Table(
            rows, header, ["Markdown", *skipped(len(others + listed), "line", others + listed)]
        )
    others += [" ".join(cells) for table in tables for _, cells in table]
    notes = ["Markdown", *skipped(len(others), "line", others)]
    if len(items) > 1:  # names under groups, or notes under names: only the user can say
        levels = enumerate(map(list, zip_longest(*items.values(), fillvalue="")))
        header = [f"level {depth}" for depth in items]
        return Table(levels, header, notes, doubt="repeat `column` to read several")
    return of_items(listed, notes, file)


def text_of(token: "Token") -> str:
    """As it is shown, without its marks of emphasis and the addresses of its links."""
    parts = (child for child in token.children or [] if child.type != "image")
    return tidy("".join(" " if "break" in part.type else part.content for part in parts))


def merged(tables: list[list[Row]]) -> tuple[list[str], Iterator[Row]]:
    """Columns of the same name are one column. Each table's first row is its header."""
    places: dict[tuple[str, int], int] = {}
    header, placed = list[str](), []
    for (_, labels), *rows in tables:
        keys = [key(label) for label in labels]
        names = [(name, keys[:i].count(name)) for i, name in enumerate(keys)]
        for name, label in zip(names, labels, strict=True):
            if places.setdefault(name, len(header)) == len(header):
                header.append(label)
        own = [places[name] for name in names]
        placed += [(line, dict(zip(own, cells, strict=False))) for line, cells in rows]
    return header, ((line, [row.get(i, "") for i in range(len(header))]) for line, row in placed)
