"""What a lesson puts on a screen, with no word on how it is drawn."""

from collections.abc import Iterator, Sequence
from time import monotonic, sleep
from typing import NamedTuple

from bigram_tui.corpus.arrays import Floats


class Code(NamedTuple):
    """The tests run it, and compare each line that ends in `# → value` with that value."""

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
    heading: str = ""  # of the remarks
    goals: Sequence[float] = ()  # a tick on each bar


class Ruler(NamedTuple):
    """The numbers from 0 to 1, cut into a stretch for each token."""

    labels: Sequence[str]
    shares: Floats
    u: float | None = None


class Series(NamedTuple):
    label: str
    x: Floats
    y: Floats
    role: str = "first"  # its colour: first, second, third, or earlier0 to earlier3
    best: int | None = None  # a point to mark
    noisy: bool = False  # draw the mean of the points that share a column


class Plot(NamedTuple):
    series: Sequence[Series]
    x_label: str = "step"
    y_label: str = "NLL"
    levels: Sequence[tuple[str, float]] = ()  # reference lines
    log_x: bool = False
    log_y: bool = False


class Heat(NamedTuple):
    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    heat: Floats  # [rows, columns]: from 0 to 1, or -1 for an empty cell
    signed: bool = False  # whether 0.5 stands for zero
    marked: int | None = None  # the one row that is not faded


class Scatter(NamedTuple):
    labels: Sequence[str]
    points: Floats  # [labels, 2]
    roles: Sequence[str]


class Pictures(NamedTuple):
    """Side by side, in the height that the rest of the page leaves. The last may have to go."""

    pictures: Sequence[Plot | Heat | Scatter]


Block = str | Code | Rows | Bars | Ruler | Pictures


class Page(NamedTuple):
    title: str
    blocks: Sequence[Block]


Pages = tuple[Page, ...]  # the frames of a slow motion, or a single page
Lesson = Iterator[Pages | None]  # ever fuller pages; None only gives the caller a turn


def page(title: str, *blocks: Block) -> Pages:
    return (Page(title, blocks),)


def pause(seconds: float) -> Iterator[None]:
    until = monotonic() + seconds
    while monotonic() < until:
        sleep(0.002)
        yield
