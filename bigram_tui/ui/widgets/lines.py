"""Widgets that draw lines of text through the Line API, and only the lines in sight."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from bigram_tui.ui.colours import DARK, THEMES, Colours, paint


def colours_of(widget: Widget) -> Colours:
    return THEMES.get(widget.app.theme, DARK)


class Painted(Widget):
    """Its strips are made all at once, and kept until it is redrawn or resized."""

    _strips: tuple[Size, list[Strip]] | None = None

    def strips(self, width: int, height: int) -> list[Strip]:
        raise NotImplementedError

    def redraw(self) -> None:
        self._strips = None
        self.refresh()

    def strip(self, text: Text, width: int, style: Style | None = None) -> Strip:
        """Text is drawn as it is: nothing on the way reads markup in it."""
        colours = colours_of(self)
        base = (
            paint(colours.text, colours.background) + Style.parse(str(text.style) or "none") + style
        )
        return Strip(text.render(self.app.console)).adjust_cell_length(width).apply_style(base)

    def render_line(self, y: int) -> Strip:
        size = self.size
        if self._strips is None or self._strips[0] != size:
            self._strips = size, [*self.strips(*size), self.strip(Text(), size.width)]
        return self._strips[1][min(y, len(self._strips[1]) - 1)]


class Canvas(Painted):
    """Lines that a function draws for the room there is."""

    def __init__(self, draw: Callable[[int, int], Sequence[Text]], id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw

    def strips(self, width: int, height: int) -> list[Strip]:
        return [self.strip(line, width) for line in self._draw(width, height)]


class Lines(Painted, can_focus=True):
    """A pane's list. It may change ten times a second, and Textual's own lists would each time lay
    the whole screen out again."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", priority=True),
        Binding("down", "move(1)", priority=True),
        Binding("pageup", "move(-1, True)", priority=True),
        Binding("pagedown", "move(1, True)", priority=True),
        Binding("home", "move(-1000000)", priority=True),
        Binding("end", "move(1000000)", priority=True),
    ]

    def __init__(
        self, resized: Callable[[], object], select: Callable[[int], object] = lambda _: None
    ) -> None:
        """`select` is told where the user wants the cursor."""
        super().__init__()
        self._resized, self._select = resized, select
        self.cursor: int | None = None  # None where lines are only read
        self.follows = False  # whether it stays at the end as lines are added
        self.count = self._top = 0
        self._line: Callable[[int], Text] = lambda _: Text()

    @property
    def room(self) -> int:
        """The width that a line has beside the scrollbar."""
        return max(1, self.size.width - 1)

    @property
    def top(self) -> int:
        """The first line in sight."""
        height, last = self.size.height, max(0, self.count - self.size.height)
        if self.cursor is not None and height:
            self._top = max(self.cursor - height + 1, min(self._top, self.cursor))
        return last if self.follows else max(0, min(self._top, last))

    def show(self, lines: Sequence[Text]) -> None:
        self.show_lazily(len(lines), lines.__getitem__)

    def show_lazily(self, count: int, line: Callable[[int], Text]) -> None:
        self.count, self._line = count, line
        self.redraw()

    def action_move(self, lines: int, pages: bool = False) -> None:
        if pages:
            lines *= self.size.height
        if self.cursor is None:
            self._top = self.top + lines
            self.redraw()
        else:
            self._select(max(0, min(self.cursor + lines, self.count - 1)))

    def on_click(self, event: events.Click) -> None:
        here = self.top if self.cursor is None else self.cursor
        if event.x == self.room and self.count > self.size.height:  # on the scrollbar
            event.stop()
            self.action_move(self.count * event.y // max(1, self.size.height - 1) - here)
        elif self.cursor is not None:
            self.action_move(self.top + event.y - here)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(2)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-2)

    def on_resize(self) -> None:
        self._resized()

    def watch_has_focus(self, has_focus: bool) -> None:
        self.redraw()

    def strips(self, width: int, height: int) -> list[Strip]:
        colours, top, strips = colours_of(self), self.top, []
        lit = Style(bgcolor=colours.selected, bold=True) if self.has_focus else None
        thumb = max(1, height * height // self.count) if self.count > height and width > 1 else 0
        start = round((height - thumb) * top / max(1, self.count - height))
        track, handle = (self.strip(Text(char, colours.faint), 1) for char in " ▐")
        for y, index in enumerate(range(top, min(self.count, top + height))):
            line = self.strip(self._line(index), width - 1, lit if index == self.cursor else None)
            strips.append(Strip.join([line, handle if start <= y < start + thumb else track]))
        return strips


class Log(Lines):
    """It follows the end, unless the user has scrolled away from it."""

    def on_mount(self) -> None:
        self.follows = True

    def action_move(self, lines: int, pages: bool = False) -> None:
        super().action_move(lines, pages)
        self.follows = self._top >= self.count - self.size.height
