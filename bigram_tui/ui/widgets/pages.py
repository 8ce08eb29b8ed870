"""A lesson's Page → lines that fill a given room."""

import numpy as np
from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.segment import Segment
from rich.table import Table
from rich.text import Text
from textual.strip import Strip

from bigram_tui.text import visible
from bigram_tui.ui.colours import Colours, paint
from bigram_tui.ui.widgets import pictures
from bigram_tui.ui.widgets.cells import CONSOLE, fit, wrap
from bigram_tui.ui.widgets.lines import Painted, colours_of
from bigram_tui.views.page import Bars, Block, Code, Page, Pictures, Rows, Ruler

LEAST_PLOT = 7  # lines
PROSE = 100  # the widest line that is easy to read
Line = list[Segment]


class Workings(Painted, can_focus=True):
    """A page in a pane."""

    def __init__(self) -> None:
        super().__init__(id="inside")
        self.page: Page | None = None

    def show(self, page: Page | None) -> None:
        self.page = page
        self.redraw()

    def strips(self, width: int, height: int) -> list[Strip]:
        colours = colours_of(self)
        lines = lay_out(self.page, width, height, colours) if self.page else []
        base = paint(colours.dim, colours.background)
        return [Strip(line).adjust_cell_length(width).apply_style(base) for line in lines]


def lay_out(page: Page, width: int, height: int, colours: Colours) -> list[Line]:
    """Pictures and examples take the height that the other blocks leave."""

    def lines_of(block: Block, spare: int) -> list[Line]:
        lines = CONSOLE.render_lines(drawn(block, width, spare, colours), options, pad=False)
        if isinstance(block, Rows) and block.examples and len(lines) > spare and block.rows[1:]:
            return lines_of(block._replace(rows=block.rows[:-1]), spare)
        return lines

    options = CONSOLE.options.update_width(max(1, width))
    fixed = {i: lines_of(block, 0) for i, block in enumerate(page.blocks) if not stretches(block)}
    spare = height - sum(map(len, fixed.values()))
    needed = 0 if len(fixed) == len(page.blocks) else LEAST_PLOT
    if any(isinstance(block, Pictures) for block in page.blocks):
        needed = 2 * LEAST_PLOT + 2  # as a bigram's table needs
    spaced = spare - needed >= len(page.blocks) - 1  # whether blank lines may part the blocks
    if spaced:
        spare -= len(page.blocks) - 1
    lines: list[Line] = []
    for i, block in enumerate(page.blocks):
        if spaced and lines:
            lines.append([])
        lines += fixed[i] if i in fixed else lines_of(block, spare)
    return lines


def stretches(block: Block) -> bool:
    return isinstance(block, Pictures) or (isinstance(block, Rows) and block.examples)


def drawn(block: Block, width: int, spare: int, colours: Colours) -> RenderableType:
    match block:
        case str():
            return Group(*wrap(block, min(width, PROSE)))
        case Code():
            return Group(*wrap(block.text, width, colours.third))
        case Rows():
            return table(block, width, colours)
        case Bars():
            return Group(*bars(block, width, colours))
        case Ruler():
            return Group(*ruler(block, width, colours))
        case Pictures():
            lines = pictures.drawn(block, width, max(LEAST_PLOT, spare), colours)
            return Group(*(fit(line, width) for line in lines))


def table(block: Rows, width: int, colours: Colours) -> Table:
    header = block.header or [""] * len(block.rows[0])
    widths = [max(map(cell_len, column)) for column in zip(header, *block.rows, strict=True)]
    gap = 3 if sum(widths) + 3 * (len(widths) - 1) <= width else 2
    made = Table(
        box=None,
        padding=(0, gap, 0, 0),
        pad_edge=False,
        show_header=bool(block.header),
        header_style=colours.dim,
    )
    align = block.align or "<" + ">" * len(header)
    for title, side in zip(header, align, strict=False):
        made.add_column(
            Text(visible(title)),
            justify="left" if side == "<" else "right",
            overflow="fold" if block.examples else "ellipsis",
            no_wrap=side == ">",  # text gives way before numbers do
        )
    for index, row in enumerate(block.rows):
        cells = (Text(visible(cell), no_wrap=not block.examples) for cell in row)
        made.add_row(*cells, style=f"bold {colours.second}" if index == block.marked else "")
    return made


def bars(block: Bars, width: int, colours: Colours) -> list[Text]:
    room = max(1, width - 6 - max(map(cell_len, [block.heading, *(row[2] for row in block.rows)])))
    top = max([*(value for _, value, _ in block.rows), *block.goals]) or 1
    lines = [Text(" " * (room + 6) + block.heading, colours.dim)] if block.heading else []
    for index, (label, value, remark) in enumerate(block.rows):
        marked = index == block.marked
        shape = Text(
            ("▇" * round(room * value / top) or "▏").ljust(room),
            colours.second if marked else colours.first,
        )
        if block.goals:
            tick = min(room - 1, int(room * block.goals[index] / top))
            shape = shape[:tick] + Text("┃", colours.second) + shape[tick + 1 :]
        after = Text(" " + remark, "bold" if marked else colours.dim)
        lines.append(Text.assemble("▸ " if marked else "  ", fit(label, 3), shape, after))
    return lines


def ruler(block: Ruler, width: int, colours: Colours) -> list[Text]:
    room, ends = max(1, width - 4), block.shares.cumsum()
    places, pointer = (np.arange(room) + 0.5) / room, Text("")
    if block.u is not None:
        places[column := int(block.u * room)] = block.u
        pointer = Text(" " * (column + 2) + "▲", f"bold {colours.second}")
    owners = np.minimum(np.searchsorted(ends, places, "right"), len(ends) - 1)
    line = Text("0 ")
    for turn, (token, cells) in enumerate(zip(*np.unique(owners, return_counts=True), strict=True)):
        paper = colours.faint if turn % 2 else colours.selected
        chosen = block.u is not None and token == owners[column]
        style = f"{colours.background} on {colours.second}" if chosen else f"on {paper}"
        label = block.labels[token] if cell_len(block.labels[token]) <= cells else ""
        line.append(fit(" " * ((cells - cell_len(label)) // 2) + label, int(cells), style=style))
    return [line.append(" 1"), pointer]
