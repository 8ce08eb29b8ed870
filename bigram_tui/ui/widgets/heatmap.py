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
from bigram_tui.ui.colours import faded, paint, papers
from bigram_tui.ui.widgets.cells import spark
from bigram_tui.ui.widgets.lines import Painted, colours_of
from bigram_tui.views.matrix import SIGNED, MatrixView

GUTTER = 3  # the width of the row labels

Line = list[Segment]


class Cell(NamedTuple):
    """A cell's size. One of two whole lines holds its pair and its number."""

    width: int
    halves: int  # of a line


CELLS = [Cell(*size) for size in [(6, 4), (4, 3), (3, 3), (3, 2), (2, 2), (1, 2), (2, 1), (1, 1)]]


class Scene(NamedTuple):
    """All that a heatmap draws."""

    matrix: MatrixView
    cursor: tuple[int, int]  # tokens
    path: dict[tuple[int, int], int]  # a word's cells, and their order in it
    by_frequency: bool
    zoomed: bool
    fade: bool = False  # whether the cells off the path stand back

    @property
    def order(self) -> Ints:
        """The tokens, as the rows and the columns have them."""
        corpus = self.matrix.corpus
        return corpus.by_frequency if self.by_frequency else np.arange(corpus.alphabet.size)

    @property
    def place(self) -> Ints:
        """The cursor's row and column."""
        return np.array([np.flatnonzero(self.order == token)[0] for token in self.cursor])

    def cell(self, width: int, height: int) -> Cell:
        """The largest that shows the whole matrix, or failing that the most of it."""
        alphabet = self.matrix.corpus.alphabet
        if self.zoomed:
            roomy = GUTTER + 6 * alphabet.size <= width or self.matrix.view in SIGNED
            return Cell(6 if roomy else 5, 4)
        usable = [cell for cell in CELLS if min(cell) > 1 or not has_wide(alphabet.chars)]
        for cell in usable:
            fits_across = GUTTER + cell.width * alphabet.size <= width
            if fits_across and alphabet.size <= 2 * (height - 2) // cell.halves:
                return cell
        return usable[-1]


@lru_cache(4)
def has_wide(chars: str) -> bool:
    return any(cell_len(char) > 1 for char in chars)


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

    def __init__(
        self, scene: Scene, move_to: Callable[[int, int], object], turn: Callable[[int], object]
    ) -> None:
        """`move_to` is told where the user wants the cursor; `turn`, if that is past the rows."""
        super().__init__()
        self.scene, self._move_to, self._turn = scene, move_to, turn
        self._corner: Ints = np.zeros(2, int)  # the first row and column in sight

    @property
    def signed(self) -> bool:
        """Without colour, a ramp that is pale at both ends would lose the sign."""
        return self.scene.matrix.view in SIGNED and not self.app.no_color

    @property
    def geometry(self) -> tuple[Cell, int, int]:
        """A cell's size, and how many rows and columns are in sight."""
        (width, height), size = self.size, len(self.scene.order)
        cell = self.scene.cell(width, height)
        rows = 2 * (height - 2) // cell.halves  # labels above, bars below
        return cell, max(1, min(size, rows)), max(1, min(size, (width - GUTTER) // cell.width))

    # Keys and the mouse

    def action_move(self, down: int, right: int) -> None:
        row, last = self.scene.place[0], len(self.scene.order) - 1
        if (down > 0 and row == last) or (down < 0 and row == 0):
            self._turn(1 if down > 0 else -1)
        else:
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
        row, column = 2 * (event.y - 1) // cell.halves, (event.x - GUTTER) // cell.width
        if 0 <= row < rows and 0 <= column < columns:
            place = np.add(self._corner, (row, column))
            if cell.halves == 1 and row + 1 < rows and (place == self.scene.place).all():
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
        cells = self._papers(values, firsts, seconds)
        lines = [[self._blank(GUTTER), *(self._label(token, 1, cell.width) for token in seconds)]]
        cells.append([colours_of(self).background] * len(seconds))
        for top in range(0, cell.halves * len(firsts), 2):
            upper, lower = top // cell.halves, (top + 1) // cell.halves
            if upper == lower:
                second_line = top % cell.halves == 2
                texts = [
                    self._text(firsts[upper], *each, cell, second_line)
                    for each in zip(seconds, values[upper].tolist(), strict=True)
                ]
                lines.append(
                    self._whole(None if second_line else firsts[upper], texts, cells[upper])
                )
            else:
                labelled = firsts[upper : lower + 1] if cell.halves == 1 else []
                lines.append(self._halves(labelled, cells[upper], cells[lower], cell.width))
        if height - len(lines) > 3:
            lines.append([])
        cursor_row = rows[firsts.index(self.scene.cursor[0])]
        lines += self._bars(cursor_row, seconds, cell.width, min(8, height - len(lines)))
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
        cells = papers(scene.matrix.heat(values), colours, self.signed)
        if scene.fade:
            cells = [[faded(paper, colours.background) for paper in line] for line in cells]
        on_path = colours.third if self.signed else colours.second  # the colour that the ramp lacks
        marked = dict.fromkeys(scene.path, on_path) | {scene.cursor: colours.cursor}
        for (first, second), paper in marked.items():
            if first in firsts and second in seconds:
                cells[firsts.index(first)][seconds.index(second)] = paper
        return cells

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
        indent = " " * min(2, (width - 1) // 2)
        return Segment(set_cell_size(indent + self._symbol(token), width), style)

    def _whole(self, first: int | None, texts: list[str], cells: list[str]) -> Line:
        """A line that lies within one row."""
        colours, lead = colours_of(self), self.scene.matrix.lead
        line = [self._blank(GUTTER)]
        if first is not None:
            before = self._symbol(lead[-1]) if lead and cell_len(self._symbol(first)) == 1 else ""
            before = "." if before and not first else before
            line = [Segment(set_cell_size(before, 1), paint(colours.faint, colours.background))]
            line.append(self._label(first, 0, GUTTER - 1))
        for text, paper in zip(texts, cells, strict=True):
            line.append(
                Segment(text, paint(colours.faint if paper == colours.background else None, paper))
            )
        return line

    def _text(self, first: int, second: int, value: float, cell: Cell, second_line: bool) -> str:
        here, order = (first, second) == self.scene.cursor, self.scene.path.get((first, second))
        if second_line:
            return self.scene.matrix.label(value).center(cell.width)
        if cell.halves == 4:
            pair = self._symbol(first) + self._symbol(second)
            if first and len(self.scene.matrix.lead) == 1:
                pair = self._symbol(self.scene.matrix.lead[0]) + pair
            indent = " " if cell_len(pair) < cell.width - 3 else ""
            return set_cell_size(("▸" if here else " ") + indent + pair, cell.width)
        mark = "<>" if here else f"{order % 100}" if order else "" if value else "·"
        return mark[-cell.width :].center(cell.width)

    def _halves(self, firsts: list[int], upper: list[str], lower: list[str], width: int) -> Line:
        """A line that two rows share, labelled upper then lower."""
        colours, labels = colours_of(self), [self._label(token, 0, 1) for token in firsts]
        cells = [Segment("▀" * width, paint(*both)) for both in zip(upper, lower, strict=True)]
        for half, mark in ((upper, "^"), (lower, "v")):
            if self.app.no_color and colours.cursor in half:  # in grey it would pass for a cell
                cells[half.index(colours.cursor)] = Segment(mark * width, paint(None, colours.text))
        return [*labels, self._blank(GUTTER - len(labels)), *cells]

    def _bars(self, row: Floats, seconds: list[int], cell: int, height: int) -> list[Line]:
        """The cursor's row as a bar chart, each bar under its column."""
        colours, (first, second), lines = colours_of(self), self.scene.cursor, []

        def ink(token: int) -> str:
            if token == second:
                return colours.cursor
            above_zero = self.scene.matrix.view in SIGNED and row[token] > 0
            return colours.second if above_zero else colours.first

        heights = height * np.abs(row[seconds]) / (np.abs(row).max() or 1)
        if self.scene.matrix.view in SIGNED:  # on the cells' own scale, so that small stays small
            heights = height * np.abs(2 * self.scene.matrix.heat(row[seconds]) - 1)
        styles = [paint(ink(token), colours.background) for token in seconds]
        for level in reversed(range(height)):
            bars = ((char * max(1, cell - 1)).ljust(cell) for char in spark(heights - level))
            label = self._blank(GUTTER) if level else self._label(first, 0, GUTTER)
            lines.append([label, *map(Segment, bars, styles)])
        return lines
