"""The matrix's cells and cursor, drawn with the Line API: only the rows in sight are worked out."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import ClassVar, NamedTuple

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip

from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.ui.colours import LEVELS, Colours, paint, ramp
from bigram_tui.ui.widgets.cells import spark
from bigram_tui.ui.widgets.lines import Painted, colours_of
from bigram_tui.views.matrix import SIGNED, MatrixView

GUTTER = 3  # the width of the row labels
HALF, SQUARE = 1, 2  # a cell's width; any wider one is two lines tall and holds its pair and number

Line = list[Segment]


class Scene(NamedTuple):
    """All that a heatmap draws."""

    matrix: MatrixView
    cursor: tuple[int, int]  # tokens
    path: dict[tuple[int, int], int]  # a word's cells, and their order in it
    by_frequency: bool
    zoomed: bool

    @property
    def order(self) -> Ints:
        """The tokens, as the rows and the columns have them."""
        corpus = self.matrix.corpus
        return corpus.by_frequency if self.by_frequency else np.arange(corpus.alphabet.size)

    @property
    def place(self) -> Ints:
        """The cursor's row and column."""
        return np.array([np.flatnonzero(self.order == token)[0] for token in self.cursor])

    def cell_width(self, width: int, height: int) -> int:
        """The largest cells that show the whole matrix, or failing that the most of it."""
        alphabet = self.matrix.corpus.alphabet
        wide_fit = GUTTER + 6 * alphabet.size <= width
        if wide_fit and (self.zoomed or 2 + 2 * alphabet.size <= height):
            return 6
        if self.zoomed:
            return 6 if self.matrix.view in SIGNED else 5
        roomy = GUTTER + 2 * alphabet.size <= width and 2 + alphabet.size <= height
        return SQUARE if roomy or has_wide(alphabet.chars) else HALF


@lru_cache(4)
def has_wide(chars: str) -> bool:
    return any(cell_len(char) > 1 for char in chars)


def shades(view: str, colours: Colours) -> list[str]:
    return ramp(colours.signed if view in SIGNED else colours.heat)


def rows_in(lines: int, cell: int) -> int:
    """How many rows of the matrix this many lines hold."""
    if cell == HALF:
        return 2 * lines
    return lines if cell == SQUARE else lines // 2


class Heatmap(Painted, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1, 0)", priority=True),
        Binding("down", "move(1, 0)", priority=True),
        Binding("left", "move(0, -1)", priority=True),
        Binding("right", "move(0, 1)", priority=True),
        Binding("pageup", "page(-1, 0)", priority=True),
        Binding("pagedown", "page(1, 0)", priority=True),
        Binding("home", "page(0, -1)", priority=True),
        Binding("end", "page(0, 1)", priority=True),
    ]

    def __init__(self, scene: Scene, move_to: Callable[[int, int], object]) -> None:
        """`move_to` is told where the user wants the cursor."""
        super().__init__()
        self.scene, self._move_to = scene, move_to
        self._corner: Ints = np.zeros(2, int)  # the first row and column in sight

    @property
    def geometry(self) -> tuple[int, int, int]:
        """A cell's width, and how many rows and columns are in sight."""
        (width, height), size = self.size, len(self.scene.order)
        cell = self.scene.cell_width(width, height)
        rows = rows_in(height - 2, cell)  # labels above, bars below
        return cell, max(1, min(size, rows)), max(1, min(size, (width - GUTTER) // cell))

    # Keys and the mouse

    def action_move(self, down: int, right: int) -> None:
        self._go(np.add(self.scene.place, (down, right)))

    def action_page(self, down: int, right: int) -> None:
        _, rows, columns = self.geometry
        self.action_move(down * rows, right * columns)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.action_move(*((0, 2) if event.shift else (2, 0)))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.action_move(*((0, -2) if event.shift else (-2, 0)))

    def on_click(self, event: events.Click) -> None:
        cell, rows, columns = self.geometry
        row, column = rows_in(event.y - 1, cell), (event.x - GUTTER) // cell
        if 0 <= row < rows and 0 <= column < columns:
            place = np.add(self._corner, (row, column))
            if cell == HALF and row + 1 < rows and (place == self.scene.place).all():
                place[0] += 1  # two cells share the character: a second click takes the lower
            self._go(place)

    def _go(self, place: Ints) -> None:
        order = self.scene.order
        self._move_to(*order[np.clip(place, 0, len(order) - 1)].tolist())

    # Drawing

    def strips(self, width: int, height: int) -> list[Strip]:
        cell, (firsts, seconds) = self.geometry[0], self._in_sight()
        rows = self.scene.matrix.rows(np.array(firsts))
        values = rows[:, seconds]
        papers = self._papers(values, firsts, seconds)
        lines = [[self._blank(GUTTER), *(self._label(token, 1, cell) for token in seconds)]]
        if cell == HALF:
            lines += self._halves(firsts, papers)
        else:
            for first, row, its_papers in zip(firsts, values.tolist(), papers, strict=True):
                lines += self._row(first, seconds, row, its_papers, cell)
        if height - len(lines) > 3:
            lines.append([])
        cursor_row = rows[firsts.index(self.scene.cursor[0])]
        lines += self._bars(cursor_row, seconds, cell, min(8, height - len(lines)))
        return [Strip(line).adjust_cell_length(width, self._blank(1).style) for line in lines]

    def _in_sight(self) -> tuple[list[int], list[int]]:
        """Scroll just enough to keep the cursor in sight; give the tokens of rows and columns."""
        order, place, spans = self.scene.order, self.scene.place, np.array(self.geometry[1:])
        corner = np.clip(self._corner, place - spans + 1, place)
        self._corner = top, left = np.minimum(corner, len(order) - spans)
        return order[top : top + spans[0]].tolist(), order[left : left + spans[1]].tolist()

    def _papers(self, values: Floats, firsts: list[int], seconds: list[int]) -> list[list[str]]:
        """Each cell's colour."""
        colours, scene = colours_of(self), self.scene
        heat = scene.matrix.heat(values)
        palette = [*shades(scene.matrix.view, colours), colours.background]
        levels = np.where(heat < 0, LEVELS, heat * (LEVELS - 1) + 0.5).astype(int)
        papers = [[palette[level] for level in line] for line in levels.tolist()]
        marked = dict.fromkeys(scene.path, colours.third) | {scene.cursor: colours.cursor}
        for (first, second), paper in marked.items():
            if first in firsts and second in seconds:
                papers[firsts.index(first)][seconds.index(second)] = paper
        return papers

    def _blank(self, width: int) -> Segment:
        return Segment(" " * width, paint(None, colours_of(self).background))

    def _symbol(self, token: int) -> str:
        """A mark after a right-to-left letter stops the terminal from reordering its neighbours."""
        symbol = self.scene.matrix.corpus.symbols[token]
        right_to_left = unicodedata.bidirectional(symbol[-1]) in ("R", "AL", "AN")
        return symbol + "\u200e" if right_to_left else symbol

    def _label(self, token: int, axis: int, width: int) -> Segment:
        colours = colours_of(self)
        style = paint(colours.dim, colours.background)
        if token == self.scene.cursor[axis]:
            stress = Style(bold=True, underline=self.app.no_color)
            style = paint(colours.cursor, colours.background) + stress
        indent = " " * min(2, max(0, width - 2))
        return Segment(set_cell_size(indent + self._symbol(token), width), style)

    def _row(
        self, first: int, seconds: list[int], values: list[float], papers: list[str], cell: int
    ) -> list[Line]:
        colours = colours_of(self)
        lines = [[self._label(first, 0, GUTTER)], [self._blank(GUTTER)]]
        for second, value, paper in zip(seconds, values, papers, strict=True):
            style = paint(colours.faint if paper == colours.background else None, paper)
            for line, text in zip(lines, self._texts(first, second, value, cell), strict=False):
                line.append(Segment(text, style))
        return lines[:1] if cell == SQUARE else lines

    def _texts(self, first: int, second: int, value: float, cell: int) -> list[str]:
        """What is written on each line of a cell."""
        here, order = (first, second) == self.scene.cursor, self.scene.path.get((first, second))
        if cell > SQUARE:
            pair = self._symbol(first) + self._symbol(second)
            indent = " " if cell_len(pair) < cell - 3 else ""
            top = set_cell_size(("▸" if here else " ") + indent + pair, cell)
            return [top, self.scene.matrix.label(value).center(cell)]
        if here:
            return ["<>"]
        if order:
            return [f"{order % 100:2}"]
        return ["  " if value else "· "]

    def _halves(self, firsts: list[int], papers: list[list[str]]) -> list[Line]:
        """Two rows to a line, labelled upper then lower."""
        colours, lines = colours_of(self), []
        papers = [*papers, [colours.background] * len(papers[0])]
        for top in range(0, len(firsts), 2):
            labels = [self._label(token, 0, 1) for token in firsts[top : top + 2]]
            upper, lower = papers[top : top + 2]
            cells = [Segment("▀", paint(*both)) for both in zip(upper, lower, strict=True)]
            for half, mark in ((upper, "^"), (lower, "v")):
                if self.app.no_color and colours.cursor in half:  # in grey it would pass for a cell
                    cells[half.index(colours.cursor)] = Segment(mark, paint(None, colours.text))
            lines.append([*labels, self._blank(GUTTER - len(labels)), *cells])
        return lines

    def _bars(self, row: Floats, seconds: list[int], cell: int, height: int) -> list[Line]:
        """The cursor's row as a bar chart, each bar under its column."""
        colours, (first, second), lines = colours_of(self), self.scene.cursor, []

        def ink(token: int) -> str:
            if token == second:
                return colours.cursor
            above_zero = self.scene.matrix.view in SIGNED and row[token] > 0
            return colours.second if above_zero else colours.first

        heights = height * np.abs(row[seconds]) / (np.abs(row).max() or 1)
        styles = [paint(ink(token), colours.background) for token in seconds]
        for level in reversed(range(height)):
            bars = ((char * max(1, cell - 1)).ljust(cell) for char in spark(heights - level))
            label = self._blank(GUTTER) if level else self._label(first, 0, GUTTER)
            lines.append([label, *map(Segment, bars, styles)])
        return lines
