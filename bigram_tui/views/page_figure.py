"""A lesson's page as a figure fit for a slide."""

import textwrap

import numpy as np
from matplotlib.axes import Axes

from bigram_tui.text import visible
from bigram_tui.views.figures import Picture, fonts_for, plain
from bigram_tui.views.page import Bars, Block, Code, Heat, Page, Pictures, Plot, Rows, Scatter

WIDTH, LINE, ACROSS = 12, 0.3, 4  # inches; inches; pictures
COLOURS = {"first": "#0b62c4", "second": "#d97400", "third": "#12843a"}


def page_figure(page: Page) -> Picture:
    blocks = [block for block in page.blocks if height(block)]
    heights = [2 * LINE, *map(height, blocks)]  # the title's first
    picture = Picture((WIDTH, 0.2 + sum(heights)), fonts_for(repr(page))[0])
    with picture.styled():
        picture.set_layout_engine("constrained", w_pad=0.2)
        grid = picture.add_gridspec(len(heights), 1, height_ratios=heights)
        top = picture.add_subfigure(grid[0])
        top.text(0.017, 0.4, visible(page.title), va="center", size=17, weight="bold")
        for place, block in enumerate(blocks, start=1):
            part = picture.add_subfigure(grid[place])
            if isinstance(block, Pictures):
                count = len(block.pictures)
                for index, one in enumerate(block.pictures, start=1):
                    draw(part.add_subplot(-(-count // ACROSS), min(count, ACROSS), index), one)
            elif isinstance(block, Bars):
                bars(part.add_subplot(), block)
            else:
                text = "\n".join(map(visible, lines(block)))
                font = (
                    picture.fonts if isinstance(block, str) else ["DejaVu Sans Mono", "monospace"]
                )
                part.text(0.017, 0.5, text, va="center", size=13, family=font, linespacing=1.4)
    return picture


def height(block: Block) -> float:
    if isinstance(block, Pictures):
        return 4.5 * -(-len(block.pictures) // ACROSS)
    if isinstance(block, Bars):
        return LINE * len(block.rows) + 0.8
    return LINE * len(lines(block)) + 0.15 if lines(block) else 0


def lines(block: Block) -> list[str]:
    if isinstance(block, str):
        return [line for part in block.split("\n") for line in textwrap.wrap(part, 115)]
    if isinstance(block, Code):
        return block.text.split("\n")
    if isinstance(block, Rows):
        rows = [block.header, *block.rows] if block.header else block.rows
        widths = [min(34, max(map(len, column))) for column in zip(*rows, strict=True)]
        sides = block.align or "<" + ">" * len(widths)
        forms = [f"{{:{side}{width}.{width}}}" for side, width in zip(sides, widths, strict=False)]
        return ["\u00a0\u00a0\u00a0".join(forms).format(*row) for row in rows]
    return []


def draw(axes: Axes, picture: Plot | Heat | Scatter) -> None:
    match picture:
        case Plot():
            for label, x, y, role, best, _ in picture.series:
                axes.plot(x, y, color=COLOURS.get(role, "grey"), label=label)
                if best is not None:
                    axes.plot(x[best], y[best], "D", color="black")
            axes.set(xlabel=picture.x_label, ylabel=picture.y_label)
            axes.set_xscale("log" if picture.log_x else "linear")
            axes.set_yscale("log" if picture.log_y else "linear")
            if len(picture.series) > 1:
                axes.legend(frameon=False)
            plain(axes)
        case Heat():
            shown = np.ma.masked_less(picture.heat, 0)
            axes.imshow(shown, cmap="RdBu_r" if picture.signed else "Blues", vmin=0, vmax=1)
            axes.set_title(visible(picture.title))
            axes.set_xticks(range(len(picture.columns)), picture.columns, size=8)
            axes.set_yticks(range(len(picture.rows)), picture.rows, size=8)
        case Scatter():
            axes.scatter(picture.points[:, 0], picture.points[:, 1], s=0)
            for label, (x, y), role in zip(*picture, strict=True):
                axes.text(x, y, label, color=COLOURS[role], size=16, ha="center", va="center")
            plain(axes)


def bars(axes: Axes, block: Bars) -> None:
    labels, values, _ = zip(*block.rows, strict=True)
    axes.barh(range(len(values)), values, tick_label=labels, color=COLOURS["first"])
    axes.scatter(block.goals, range(len(block.goals)), 300, "black", marker="|")
    axes.invert_yaxis()
    plain(axes)
