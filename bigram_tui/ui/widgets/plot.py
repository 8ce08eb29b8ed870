"""Curves in braille dots: a pure function, so that it fits five rows as well as fifty."""

import re
from itertools import groupby

import numpy as np
from rich.text import Text

from bigram_tui.corpus.arrays import Floats
from bigram_tui.ui.colours import Colours
from bigram_tui.ui.widgets.cells import fit
from bigram_tui.views.page import Plot, Series

DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])  # a braille cell's bit for [row, column]
GUTTER = 6
Cell = tuple[str, str]  # a character and its colour


class Axis:
    """Values → dots."""

    def __init__(self, values: Floats, dots: int, log: bool) -> None:
        self.log, self.dots = log, dots
        usable = self._scaled(values)
        usable = usable[np.isfinite(usable)]
        self.low, high = (float(usable.min()), float(usable.max())) if len(usable) else (0.0, 1.0)
        self.span = high - self.low if high - self.low > 1e-9 else 1.0

    def _scaled(self, values: Floats) -> Floats:
        return np.log(np.where(values > 0, values, np.nan)) if self.log else values

    def place(self, values: Floats) -> Floats:
        return np.asarray((self._scaled(values) - self.low) / self.span * (self.dots - 1))

    def label(self, share: float) -> str:
        value = self.low + share * self.span
        value = np.exp(value) if self.log else value
        if 999.5 <= value < 99_999.5:
            return f"{value:.0f}"
        text = f"{value:.3g}" if 0.0001 <= value < 999.5 or value == 0 else f"{value:.0e}"
        return re.sub(r"e\+?(-?)0?", r"e\1", text)


def trace(series: Series, across: Axis, up: Axis) -> Floats:
    """[rows, columns] of dots, top row first."""
    x, y = across.place(series.x), up.place(series.y)
    shown = np.isfinite(x + y) & (x < across.dots - 0.5)
    x, y = x[shown], y[shown]
    canvas = np.zeros((up.dots, across.dots))
    if not len(x):
        return canvas
    columns = np.arange(round(x[0]), round(x[-1]) + 1)
    if series.noisy:
        x, y = averaged(x, y)
    # Each column is filled between the lowest and the highest that the line gets in it.
    left, right = np.interp(columns - 0.5, x, y), np.interp(columns + 0.49, x, y)
    low, high = np.minimum(left, right), np.maximum(left, right)
    np.minimum.at(low, x.round().astype(int) - columns[0], y)
    np.maximum.at(high, x.round().astype(int) - columns[0], y)
    rows = np.arange(up.dots)[::-1, None]
    canvas[:, columns] = (rows >= low.round()) & (rows <= high.round())
    return canvas


def averaged(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    _, column, count = np.unique(x.round(), return_inverse=True, return_counts=True)
    return np.bincount(column, x) / count, np.bincount(column, y) / count


def draw(plot: Plot, width: int, height: int, colours: Colours, reach: float = 0) -> list[Text]:
    """`reach` is how far the x axis goes at least. Earlier runs are cut to the others' range."""
    framed = height >= 7  # with an x axis
    blank = not any(len(series.x) for series in plot.series)
    named = framed or (height > 3 and (blank or any(map(is_earlier, plot.series))))
    rows, columns = height - framed - named, width - GUTTER
    if rows < 1 or columns < 4:
        return []
    main = [series for series in plot.series if not is_earlier(series)]
    xs = np.concatenate([[1.0, reach] if reach else [], *(series.x for series in main)])
    across = Axis(xs, 2 * columns, plot.log_x)
    seen = [series.y[series.x <= xs.max(initial=0)] for series in plot.series if not series.noisy]
    seen += [averaged(across.place(s.x), s.y)[1] for s in plot.series if s.noisy]
    up = Axis(np.concatenate([[level for _, level in plot.levels], *seen]), 4 * rows, plot.log_y)

    def row_of(value: float) -> int:
        return rows - 1 - round(float(np.nan_to_num(up.place(np.array([value])))[0])) // 4

    cells: list[list[Cell]] = [[(" ", "")] * columns for _ in range(rows)]
    for _, level in plot.levels:
        cells[row_of(level)] = [("┈", colours.faint)] * columns
    for series in plot.series:
        colour = colours.of(series.role)
        bits = np.einsum("yixj,ij->yx", trace(series, across, up).reshape(rows, 4, -1, 2), DOTS)
        for row, column in np.argwhere(bits).tolist():
            cells[row][column] = chr(0x2800 + int(bits[row, column])), colour
        if series.best is not None:
            column = round(across.place(series.x)[series.best]) // 2
            cells[row_of(series.y[series.best])][column] = "◆", colours.text
    for name, level in plot.levels:
        write_label(cells, row_of(level), f" {name} {level:.3f} ", colours.dim)

    lines = []
    for row, line in enumerate(cells):
        labelled = row in (0, rows - 1) or (rows > 8 and row == rows // 2)
        share = 1 if row == 0 else 0 if row == rows - 1 else 1 - (row + 0.5) / rows
        label = up.label(share) if labelled else ""
        if len(label) > 5:
            label = label.removeprefix("0")
        text = Text.assemble((f"{label[:5]:>{GUTTER - 1}}", colours.dim), ("│", colours.faint))
        for colour, run in groupby(line, key=lambda cell: cell[1]):
            text.append("".join(char for char, _ in run), colour)
        lines.append(text)
    if named:
        lines.insert(0, legend(plot, width, colours))
    if framed:
        first, last = across.label(0), across.label(1)
        name = f"{plot.x_label} (log)" if plot.log_x else plot.x_label
        between = max(0, columns - len(first) - len(last))
        lines.append(Text(f"{' ' * GUTTER}{first}{name:^{between}}{last}", colours.dim))
    return lines


def is_earlier(series: Series) -> bool:
    return series.role.startswith("earlier")


def write_label(cells: list[list[Cell]], row: int, label: str, colour: str) -> None:
    """On its own line, or the next with an arrow to it, as far right as covers no curve."""
    for near, text in ((row, label), (row - 1, f"{label}↓"), (row + 1, f"{label}↑")):
        line = cells[near] if 0 <= near < len(cells) else []
        start = "".join(char for char, _ in line).replace("┈", " ").rfind(" " * len(text))
        if start >= 0:
            line[start : start + len(text)] = [(char, colour) for char in text]
            return


def legend(plot: Plot, width: int, colours: Colours) -> Text:
    """Where room is short, earlier runs need their names the most."""
    line = Text(f"{plot.y_label} (log)" if plot.log_y else plot.y_label, colours.dim)
    named = [series for series in plot.series if series.label]
    if sum(len(series.label) + 4 for series in named) + len(line) > width:
        named = list(filter(is_earlier, named))[::-1] or named
    for series in sorted(named, key=is_earlier):
        line.append("  ━ ", colours.of(series.role)).append(series.label)
    return fit(line, width)
