"""A lesson's pictures → lines that fill a given room."""

import math
from itertools import product, zip_longest

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from bigram_tui.ui.colours import Colours, faded, paint, papers
from bigram_tui.ui.widgets import plot
from bigram_tui.ui.widgets.cells import fit
from bigram_tui.views.page import Heat, Pictures, Plot, Scatter

# A cell's width, and its height in half lines.
CELLS = [(8, 8), (6, 6), (5, 5), (4, 4), (3, 3), (3, 2), (2, 2), (1, 2), (2, 1), (1, 1)]
GAP, GUTTER, LEAST_PLOT = 2, 3, 26


def drawn(block: Pictures, width: int, height: int, colours: Colours) -> list[Text]:
    heats = [one for one in block.pictures if isinstance(one, Heat)]
    others = [one for one in block.pictures if not isinstance(one, Heat)]
    grid = heat_grid(heats, width, height, colours) if heats else []
    used = max((line.cell_len + GAP for line in grid), default=0)
    room = (width - used + GAP) // max(1, len(others)) - GAP
    columns = [[fit(line, used - GAP) for line in grid]] if heats else []
    for one in others if room >= LEAST_PLOT or not heats else ():
        draw = (
            plot.draw(one, room, height, colours)
            if isinstance(one, Plot)
            else scatter(one, room, height, colours)
        )
        columns.append(draw)
    return beside(columns)


def beside(columns: list[list[Text]]) -> list[Text]:
    widths = [max((line.cell_len for line in column), default=0) for column in columns]
    rows = zip_longest(*columns, fillvalue=Text())
    return [Text(" " * GAP).join(map(fit, row, widths)) for row in rows]


def heat_grid(heats: list[Heat], width: int, height: int, colours: Colours) -> list[Text]:
    """With the largest cells that let all of them fit, or else as many as do."""
    wide = max(cell_len(label) for one in heats for label in (*one.rows, *one.columns)) > 1
    for cell, halves in (size for size in CELLS if min(size) > 1 or not wide):
        rows: list[list[Heat]] = [[]]
        for one in heats:
            needed = sum(
                max(len(h.title), GUTTER + cell * len(h.columns)) + GAP for h in (*rows[-1], one)
            )
            if rows[-1] and needed - GAP > width:
                rows.append([])
            rows[-1].append(one)
        tall = 2 + math.ceil(halves * max(len(one.rows) for one in heats) / 2)
        narrow = all(GUTTER + cell * len(one.columns) <= width for one in heats)
        if narrow and len(rows) * tall <= height:
            break
    rows = rows[: max(1, height // tall)]
    return [line for row in rows for line in beside([heat(h, cell, halves, colours) for h in row])]


def heat(picture: Heat, cell: int, halves: int, colours: Colours) -> list[Text]:
    cells = papers(picture.heat, colours, picture.signed)
    for row in range(len(cells)):
        if picture.marked not in (None, row):
            cells[row] = [faded(paper, colours.background) for paper in cells[row]]
    cells.append([colours.background] * len(picture.columns))
    indent = " " * ((cell - 1) // 2)
    header = Text(" " * GUTTER).append(Text().join(fit(indent + c, cell) for c in picture.columns))
    header.stylize(colours.dim)
    lines, labelled = [Text(picture.title, "bold"), header], set()
    for top in range(0, halves * len(picture.rows), 2):
        upper, lower = top // halves, (top + 1) // halves
        line = Text()
        for row in [upper, lower] if halves == 1 or upper == lower else []:
            if row not in labelled and row < len(picture.rows):
                line.append(
                    picture.rows[row], colours.cursor if row == picture.marked else colours.dim
                )
                labelled.add(row)
        line = fit(line, GUTTER)
        for above, below in zip(cells[upper], cells[lower], strict=True):
            line.append("▀" * cell, paint(above, below))
        lines.append(line)
    return lines


def scatter(picture: Scatter, width: int, height: int, colours: Colours) -> list[Text]:
    """Each label takes the free place that is nearest to its point."""
    roomy = width * height > 60 * len(picture.labels)  # each label can then be a coloured chip
    wide = max(map(cell_len, picture.labels)) + (2 if roomy else 1)
    rows, columns = max(1, height), max(1, width // wide)
    low, span = picture.points.min(axis=0), np.ptp(picture.points, axis=0)
    wanted = (picture.points - low) / np.where(span > 0, span, 1) * (columns - 1, rows - 1)
    places = np.array(list(product(range(columns), range(rows))))
    free, cells = np.ones(len(places), bool), {}
    for label, point, role in list(zip(picture.labels, wanted, picture.roles, strict=True))[
        : len(places)
    ]:
        nearest = np.where(free, ((places - point) ** 2).sum(axis=1), np.inf).argmin()
        free[nearest] = False
        style = f"bold {'reverse' if roomy else ''} {colours.of(role)}"
        cells[tuple(places[nearest].tolist())] = fit(f" {label}", wide, style=style)
    blank = Text(" " * wide)
    return [
        Text().join(cells.get((x, y), blank) for x in range(columns)) for y in reversed(range(rows))
    ]
