"""Invent's names, a page at a time in columns, with the stars beside them."""

import math
from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip

from bigram_tui.settings import INVENTED
from bigram_tui.text import plural, visible
from bigram_tui.ui.session.snapshot import Sample
from bigram_tui.ui.widgets.cells import fit, wrap
from bigram_tui.ui.widgets.lines import Painted, colours_of

FORM = 38  # the width that the form of rules covers
MARGIN = 4  # a space, the star and its space before a name, and a space after it


def page_size(width: int, height: int) -> int:
    """How many names fill a terminal, on every other line."""
    if height < 44:
        return INVENTED
    return 3 * INVENTED if width >= 130 else 2 * INVENTED


class Board(NamedTuple):
    samples: Sequence[Sample] = ()
    selected: int = 0
    stars: Sequence[str] = ()
    page: int = INVENTED
    current: bool = True  # or else others are on their way
    details: bool = False
    beside_form: bool = False


class Geometry(NamedTuple):
    first: int  # the index of the name at the top left
    rows: int
    columns: int
    width: int  # of a column
    spacing: int  # lines for each row
    top: int


class NameBoard(Painted, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1, 0)", priority=True),
        Binding("down", "move(1, 0)", priority=True),
        Binding("left", "move(0, -1)", priority=True),
        Binding("right", "move(0, 1)", priority=True),
        Binding("pageup", "page(-1)", priority=True),
        Binding("pagedown", "page(1)", priority=True),
        Binding("home", "page(-1000)", priority=True),
        Binding("end", "page(1000)", priority=True),
    ]

    def __init__(self, select: Callable[[int], object]) -> None:
        super().__init__()
        self.board, self._select = Board(), select

    def show(self, board: Board) -> None:
        self.board = board
        self.redraw()

    @property
    def room(self) -> int:
        """The width that the names have."""
        width = self.size.width
        if self.board.beside_form:
            return max(20, width - FORM)
        return width - max(22, width // 4) if width >= 60 else width

    @property
    def geometry(self) -> Geometry:
        """As airy as the room allows, with every name whole."""
        board, height = self.board, max(1, self.size.height)
        first = board.selected // board.page * board.page
        shown = board.samples[first : first + board.page]
        widest = MARGIN + max((cell_len(self._label(sample).plain) for sample in shown), default=0)
        wanted = math.ceil(board.page / math.ceil(height / 2))
        columns = max(1, min(wanted, self.room // widest))
        rows = min(height, math.ceil(board.page / columns))
        first += (board.selected - first) // (rows * columns) * (rows * columns)
        spacing = 2 if 2 * rows - 1 <= height else 1
        top = min(2, (height - (rows - 1) * spacing - 1) // 2)
        return Geometry(first, rows, columns, self.room // columns, spacing, top)

    def action_move(self, down: int, right: int) -> None:
        self._go(self.board.selected + down + right * self.geometry.rows)

    def action_page(self, by: int) -> None:
        self._go(self.board.selected + by * self.board.page)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1, 0)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1, 0)

    def on_click(self, event: events.Click) -> None:
        first, rows, columns, width, spacing, top = self.geometry
        row, column = (event.y - top) // spacing, event.x // max(1, width)
        if 0 <= row < rows and column < columns:
            self._go(first + column * rows + row)

    def _go(self, index: int) -> None:
        self._select(max(0, min(index, len(self.board.samples) - 1)))

    def strips(self, width: int, height: int) -> list[Strip]:
        first, rows, columns, each, spacing, top = self.geometry
        last = min(len(self.board.samples), (first // self.board.page + 1) * self.board.page)
        lines = [Text() for _ in range(height)]
        for place in range(min(rows * columns, last - first)):
            lines[top + place % rows * spacing] += self._cell(first + place, each)
        if self.room < width and not self.board.beside_form:
            stars = self._stars(width - self.room - 2, height - top)
            for y, line in enumerate(lines):
                beside = stars[y - top] if 0 <= y - top < len(stars) else ""
                lines[y] = fit(line, self.room) + Text("│ ", colours_of(self).faint) + beside
        return [self.strip(line, width) for line in lines]

    def _label(self, sample: Sample) -> Text:
        label = Text(visible(sample.word))
        if self.board.details:
            label.append(f"  {sample.nll:.2f} ≈ {visible(sample.nearest)}", colours_of(self).dim)
        return label

    def _cell(self, index: int, width: int) -> Text:
        board, colours = self.board, colours_of(self)
        sample = board.samples[index]
        star = Text(" ★ " if sample.word in board.stars else "   ", colours.second)
        cell = fit(
            Text() + star + self._label(sample),
            width - 1,
            style="" if board.current else colours.faint,
        )
        if index == board.selected:
            cell.stylize(Style(bgcolor=colours.selected, bold=True, reverse=self.app.no_color))
        return cell + " "

    def _stars(self, width: int, height: int) -> list[Text]:
        stars, colours = self.board.stars, colours_of(self)
        if not stars:
            return wrap("Names that you star with space are kept here.", width, colours.dim)
        heading = Text(f"★ {plural(len(stars), 'star')}", f"bold {colours.second}")
        return [heading, Text(), *(fit(word, width) for word in reversed(stars))][:height]
