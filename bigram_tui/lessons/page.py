"""What a lesson puts on a screen, with no word on how it is drawn."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bigram_tui.corpus.arrays import Floats


class Code(NamedTuple):
    text: str


class Rows(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str = ""  # "<" or ">" a column; by default the first is left and the rest right
    marked: int | None = None
    examples: bool = False  # whole words matter more than many: wrap them, and drop the last rows


class Bars(NamedTuple):
    """Horizontal bars, each with a label before it and a remark after."""

    rows: Sequence[tuple[str, float, str]]
    marked: int | None = None


class Ruler(NamedTuple):
    """The numbers from 0 to 1, cut into a stretch for each token."""

    labels: Sequence[str]
    shares: Floats
    u: float | None = None


class Series(NamedTuple):
    label: str
    x: Floats
    y: Floats
    role: str = "first"  # its colour: first, second, third or faint
    best: int | None = None  # a point to mark
    noisy: bool = False  # draw the mean of the points that share a column


class Plot(NamedTuple):
    series: Sequence[Series]
    x_label: str = "step"
    levels: Sequence[tuple[str, float]] = ()  # reference lines
    log_x: bool = False
    log_y: bool = False


class Plots(NamedTuple):
    """Side by side, in the height that the rest of the page leaves."""

    plots: Sequence[Plot]


Block = str | Code | Rows | Bars | Ruler | Plots


class Page(NamedTuple):
    title: str
    blocks: Sequence[Block]


Pages = tuple[Page, ...]  # the frames of a slow motion, or a single page
Lesson = Iterator[Pages | None]  # ever fuller pages; None only gives the caller a turn
