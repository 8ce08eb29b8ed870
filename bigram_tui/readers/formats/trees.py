"""What JSON and YAML share: a tree of lists and mappings → its one list, or a table of them all."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from bigram_tui.errors import InputError
from bigram_tui.readers.columns import is_code
from bigram_tui.readers.content import SEVERAL, Listing, Number, Table, is_numeric, share, tidy
from bigram_tui.readers.header import WORD_LABELS, key
from bigram_tui.readers.tables import MAX_COLUMNS

KEYS = "key"  # the label of the column of a mapping's keys


class Branch(NamedTuple):
    """A column of values."""

    path: str  # of the list or mapping that holds them
    field: str  # of each record there, or "" where the list holds the values themselves
    cells: list[str]


def content_of(tree: Any, name: str, kind: str) -> Listing | Table:
    if isinstance(tree, dict) and all(
        isinstance(tree.get(part), list) for part in ("columns", "data")
    ):
        tree = [tree["columns"], *tree["data"]]  # as pandas splits a table
    if isinstance(tree, list) and tree and all(isinstance(item, list) for item in tree):
        return Table(enumerate((list(map(text, row)) for row in tree), 1), notes=[kind])
    found = [branch for branch in branches(tree, "") if any(branch.cells)]
    if not found and tree:
        raise InputError(f"{name} does not hold one list of strings, or of records")
    if not found or (len(found) == 1 and not found[0].field):
        cells = SEVERAL.join(found[0].cells).split(SEVERAL) if found else []
        return Listing(list(filter(None, cells)), [kind])
    fields = Counter(branch.field for branch in found)
    header = [
        b.field if fields[b.field] == 1 and b.field else dotted(b.path, b.field) for b in found
    ]
    rows = map(list, zip_longest(*(branch.cells for branch in found), fillvalue=""))
    return Table(enumerate(rows, 1), header, [kind], preferred=keys_as_words(found))


def branches(node: Any, path: str) -> Iterator[Branch]:
    if isinstance(node, list):
        if any(isinstance(item, dict) for item in node):
            yield from fields_of([item for item in node if isinstance(item, dict)], path)
        elif any(type(item) in (str, list) for item in node):
            yield Branch(path, "", list(map(text, node)))
    elif isinstance(node, dict) and is_keyed(node):
        yield Branch(path, KEYS, list(map(text, node)))
        yield from fields_of(
            [v if isinstance(v, dict) else {"value": v} for v in node.values()], path
        )
    elif isinstance(node, dict):
        if len(node) > MAX_COLUMNS or (
            len(node) > 2 and all(type(v) is list for v in node.values())
        ):
            yield Branch(path, KEYS, list(map(text, node)))  # they may be the words
        for field, inner in list(node.items())[:MAX_COLUMNS]:
            yield from branches(inner, dotted(path, field))


def fields_of(records: list[dict[str, Any]], path: str, outer: str = "") -> Iterator[Branch]:
    fields = dict.fromkeys(field for record in records[:100] for field in record)
    for field in list(fields)[:MAX_COLUMNS]:
        values = [record.get(field) for record in records]
        if any(isinstance(value, dict) for value in values):
            inner = [value if isinstance(value, dict) else {} for value in values]
            yield from fields_of(inner, path, dotted(outer, field))
        elif nested := [r for v in values if type(v) is list for r in v if isinstance(r, dict)]:
            yield from fields_of(nested, dotted(path, field), dotted(outer, field))
        else:
            yield Branch(path, dotted(outer, field), list(map(text, values)))


def is_keyed(mapping: dict[str, Any]) -> bool:
    """Whether each entry is one item, under its name, and not a group or a section of the file."""
    values = list(mapping.values())
    if len(values) < 3:
        return False
    if not all(isinstance(value, dict) for value in values):
        return not any(isinstance(value, list | dict) for value in values)
    lists = (
        inner for value in values for inner in value.values() if isinstance(inner, list | dict)
    )
    alike = share(value.keys() & values[0].keys() or not value for value in values) > 0.7
    return alike and max(map(len, lists), default=0) <= len(values)


def keys_as_words(found: list[Branch]) -> int | None:
    """0, if the tree is one mapping from words to what is known of each."""
    keys, *others = found
    if keys.field != KEYS or any(
        b.path != keys.path or key(b.field) in WORD_LABELS for b in others
    ):
        return None
    text_values = any(b.field == "value" and share(map(is_numeric, b.cells)) < 0.5 for b in others)
    return None if text_values or share(map(is_code, filter(None, keys.cells))) > 0.5 else 0


def dotted(path: str, field: str) -> str:
    return tidy(".".join(filter(None, [path, field])))


def text(value: Any) -> str:
    if isinstance(value, Number):
        return value
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, list):
        return SEVERAL.join(filter(None, map(text, value)))
    return tidy(value.replace(SEVERAL, " ")) if isinstance(value, str) else ""
