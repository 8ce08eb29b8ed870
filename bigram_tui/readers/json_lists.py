"""JSON → its one list of strings, or a table if it holds several lists or a list of records."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from bigram_tui.errors import InputError
from bigram_tui.readers.cells import Grid, Number, tidy

# A bracket alone proves nothing: [Na+] is a molecule and [bold] is markup.
START = re.compile(
    r"""(?x) \s*+ (?://.*\s*+)*+  # comments make it invalid JSON, but still no plain list
    (?: [\[{] [\s\[{]*+ (?:["']|null,|//) | \[\s*\d+,.*\]\s*\Z | (?:\[\s*\]|\{\s*\})\s*\Z )"""
)


def read_json(text: str, name: str) -> list[str] | Grid:
    try:
        document = json.loads(text, parse_int=Number, parse_float=Number, strict=False)
        lists = [(path, items) for path, items in _lists(document, "") if items]
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {error.lineno:,}, is not valid JSON ({error.msg}): mend it, "
            "or give `column=0` to read each line as a word"
        ) from None
    except RecursionError:
        raise InputError(f'{name} is nested too deeply: give JSON like ["emma", "ava"]') from None
    texts = [(path, items) for path, items in lists if _are_words(items)]
    records = [items for _, items in lists if all(isinstance(item, dict) for item in items)]
    if not lists and not document:
        return []
    if len(texts) == 1 and not records:
        return list(filter(None, map(_text, texts[0][1])))
    table: list[Sequence[object]]
    if texts and not records:
        columns = zip_longest(*(items for _, items in texts))
        table = [[path for path, _ in texts], *columns]
    elif len(records) == 1 and not texts:
        dicts = [item for item in records[0] if isinstance(item, dict)]
        keys = list(dict.fromkeys(field for item in dicts[:100] for field in item))
        table = [keys, *([item.get(field) for field in keys] for item in dicts)]
    else:
        raise InputError(
            f'{name} does not hold one list of strings: give JSON like ["emma", "ava"]'
        )
    rows = [list(map(_text, row)) for row in table]
    return Grid(lambda: enumerate(rows), len(rows), headed=True)


def _lists(value: object, path: str) -> Iterator[tuple[str, list[object]]]:
    if isinstance(value, list):
        yield path, value
    elif isinstance(value, dict):
        for field, inner in value.items():
            yield from _lists(inner, f"{path}.{field}" if path else field)


def _are_words(items: list[object]) -> bool:
    kinds = set(map(type, items))
    return str in kinds and not kinds & {list, dict}


def _text(value: object) -> str:
    if isinstance(value, Number):
        return value
    if isinstance(value, bool):
        return json.dumps(value)
    return tidy(value) if isinstance(value, str) else ""
