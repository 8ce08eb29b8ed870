"""A listing or a table → the words that the user's options choose, and their weights."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import compress

from bigram_tui.corpus.arrays import Floats
from bigram_tui.errors import Column, InputError
from bigram_tui.readers.columns import Columns, position
from bigram_tui.readers.content import SEVERAL, Listing, Table, brief, share, skipped
from bigram_tui.readers.header import key, list_header
from bigram_tui.readers.tables import Body, padded
from bigram_tui.readers.weights import parse_weights
from bigram_tui.settings import MAX_WORD_LENGTH, Reading
from bigram_tui.text import plural

Wish = tuple[str, str]  # a setting, and the column or sheet that it names


@dataclass
class Found:
    words: list[str]
    notes: list[str] = field(default_factory=list)
    weights: Floats | None = None
    columns: list[Column] = field(default_factory=list)  # of a table, for a preview
    # With several files, each need not have every column. So a miss is raised only if all miss.
    misses: dict[Wish, InputError] = field(default_factory=dict)


def wishes(options: Reading) -> list[Wish]:
    named = [("column", column) for column in options.column if not options.whole_lines]
    named += [("where", column) for column in conditions(options)]
    return [*named, ("weights", options.weights)] if options.weights else named


def conditions(options: Reading) -> dict[str, set[str]]:
    """For each column that `where` names, the values that keep a row, in any letter case."""
    values = defaultdict(set)
    for condition in options.where:
        column, _, value = condition.partition("=")
        values[key(column)].add(value.strip().casefold())
    return values


def labels_named(options: Reading) -> set[str]:
    return {key(name) for _, name in wishes(options) if not name.isdecimal()}


def parted(cell: str, split: str | None) -> list[str]:
    if split:
        cell = cell.replace(split, SEVERAL)
    return [word for part in cell.split(SEVERAL) if (word := part.strip())]


def from_listing(listing: Listing, name: str, options: Reading, guess: bool) -> Found:
    words, notes, label = listing.words, list(listing.notes), ""
    index = list_header(words, labels_named(options), guess) if listing.may_be_headed else None
    if index is not None:
        notes += [f"column {brief(words[index])}", *skipped(index, "row", words[:index])]
        label, words = words[index], words[index + 1 :]
    if options.split:
        words = parted(SEVERAL.join(words), options.split)
    misses = {
        (setting, wanted): InputError(
            f"{name} has no column {wanted}, only words: drop `{setting}`"
        )
        for setting, wanted in wishes(options)
        if setting != "column" or not position(wanted, [label])
    }
    return Found(words, notes, misses=misses)


def from_table(table: Table, name: str, options: Reading, guess: bool) -> Found:
    body = Body(table, name, labels_named(options), guess)
    columns, found = body.columns, Found([], list(table.notes), columns=body.columns.preview())
    if not any(columns.cells):
        return found
    places = {}
    for setting, wanted in wishes(options):
        if (place := columns.find(wanted, setting)) is None:
            problem = f"has no column {wanted}: give `{setting}` one of"
            found.misses[setting, wanted] = columns.ask(problem)
        else:
            places[setting, wanted] = place
    weighing = places.get(("weights", options.weights or ""))
    tests = {places[w]: v for c, v in conditions(options).items() if (w := ("where", c)) in places}
    chosen = list(dict.fromkeys(p for (setting, _), p in places.items() if setting == "column"))
    if not chosen and table.preferred is not None:
        chosen = [table.preferred]
    try:
        chosen = chosen or [columns.choose({*places.values()}, table.doubt)]
    except InputError as error:
        raise next(iter(found.misses.values()), error) from None

    for separator in ";,":
        several = (cell.count(separator) > 2 for place in chosen for cell in columns.cells[place])
        if not options.split and share(several) > 0.8:
            raise columns.ask(
                f"has several words in each cell: give `split={separator}`, with one of"
            )
    found.notes += map(columns.note, chosen)
    if not body.header and sum(map(bool, columns.cells)) > 1:
        found.notes.append("no header")
    if weighing is not None:
        found.notes.append(f"weights from {columns.note(weighing)}")
    collect(body, chosen, weighing, tests, options.split, found)
    return found


def collect(
    body: Body,
    chosen: list[int],
    weighing: int | None,
    tests: dict[int, set[str]],
    split: str | None,
    found: Found,
) -> None:
    """Fill `found` from the rows that pass the tests."""
    width = len(body.columns.header)
    cells: list[str] = []  # of the weights
    lines: list[int] = []
    failed, empty, overlong = 0, 0, []
    for line, row in body:
        row = padded(row, width) if len(row) < width else row
        if tests and any(row[place].casefold() not in kept for place, kept in tests.items()):
            failed += 1
            continue
        words = [word for place in chosen for word in parted(row[place], split)]
        if not words:
            empty += 1
        for word in words:
            if len(word) > MAX_WORD_LENGTH:
                overlong.append((line, word))
                continue
            found.words.append(word)
            if weighing is not None:
                cells.append(row[weighing])
                lines.append(line)
    if overlong and len(overlong) >= len(found.words):
        raise too_long(body.name, *overlong[0])
    if failed and not found.words:
        raise no_row_passes(body.columns, tests)
    left_out = [*body.left_out, *(word for _, word in overlong)]
    found.notes += skipped(len(left_out) + empty, "row", left_out)
    if tests:
        found.notes.append(f"{plural(failed, 'row')} not chosen")
    if weighing is not None and found.words:
        weights = parse_weights(cells, lines, body.name)
        found.notes += skipped(int((weights == 0).sum()), "zero-weight row")
        found.words, found.weights = list(compress(found.words, weights)), weights[weights > 0]


def too_long(name: str, line: int, word: str) -> InputError:
    return InputError(
        f"{name}, line {line:,}, has a word of {len(word):,} characters ({brief(word)}); the limit "
        f"is {MAX_WORD_LENGTH}: give one word or phrase per line, part them with `split`, "
        "or `skip` the line"
    )


def no_row_passes(columns: Columns, tests: dict[int, set[str]]) -> InputError:
    values = {columns.note(place): list(dict.fromkeys(columns.cells[place])) for place in tests}
    held = (f"{name} holds {', '.join(map(brief, cells[:6]))}" for name, cells in values.items())
    return InputError(f"no row of {columns.name} fits `where`: {'; '.join(held)}")
