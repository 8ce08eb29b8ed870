"""The two themes. A heat ramp's lightness is monotonic, so it survives greyscale."""

from functools import cache
from typing import NamedTuple

import numpy as np
from rich.style import Style
from textual.theme import Theme

from bigram_tui.corpus.arrays import Floats

LEVELS = 39


class Colours(NamedTuple):
    background: str
    text: str
    dim: str
    faint: str
    first: str
    second: str
    third: str
    cursor: str
    selected: str
    heat: tuple[str, ...]
    signed: tuple[str, ...]  # among a plain terminal's 256 colours, with zero near the paper
    earlier: tuple[str, ...]  # the curves of earlier runs

    def of(self, role: str) -> str:
        """A series' colour."""
        if role.startswith("earlier"):
            return self.earlier[int(role[-1])]
        return {"first": self.first, "second": self.second, "third": self.third}[role]

    def theme(self, name: str) -> Theme:
        return Theme(
            name,
            primary=self.first,
            accent=self.first,
            warning=self.second,
            error=self.cursor,
            foreground=self.text,
            background=self.background,
            surface=self.background,
            panel=self.selected,
            dark=self is DARK,
        )


DARK = Colours(
    "#0d1017", "#d8dee9", "#8b95a7", "#4a5366",
    "#6cb6ff", "#ffb454", "#7ee787", "#ff4f9a", "#263044",
    ("#232c52", "#27468c", "#2a76b8", "#45aecb", "#9fe0d6", "#fdfbd8"),
    ("#afffff", "#5fd7ff", "#00afff", "#0087d7", "#005faf", "#005f87", "#303030",
     "#5f0000", "#870000", "#d75f00", "#ff8700", "#ffaf5f", "#ffd7af"),
    ("#af87d7", "#5faf87", "#d7875f", "#8a8a8a"),
)  # fmt: skip
LIGHT = Colours(
    "#ffffff", "#1f2430", "#5c6575", "#aab2c0",
    "#0b62c4", "#b85c00", "#12843a", "#e0156c", "#dde7f5",
    ("#dfe9f4", "#b4d2ea", "#6fb0da", "#3483c4", "#14539c", "#081f55"),
    ("#00005f", "#0000af", "#005fd7", "#5f87ff", "#87afff", "#afd7ff", "#eeeeee",
     "#ffd7af", "#ffaf87", "#ff875f", "#d75f00", "#af0000", "#5f0000"),
    ("#875faf", "#00875f", "#af5f5f", "#8a8a8a"),
)  # fmt: skip
THEMES = {"bigram-dark": DARK, "bigram-light": LIGHT}


@cache
def ramp(stops: tuple[str, ...]) -> list[str]:
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    places = np.linspace(0, len(stops) - 1, LEVELS)
    mixed = np.array([np.interp(places, range(len(stops)), channel) for channel in channels])
    return ["#" + bytes(rgb).hex() for rgb in mixed.T.round().astype(int).tolist()]


def shades(colours: Colours, signed: bool) -> list[str]:
    if not signed:
        return ramp(colours.heat)
    return [colours.signed[level * len(colours.signed) // LEVELS] for level in range(LEVELS)]


def papers(heat: Floats, colours: Colours, signed: bool) -> list[list[str]]:
    """Each cell's colour, from its heat: 0 to 1, or -1 for an empty cell."""
    palette = [*shades(colours, signed), colours.background]
    levels = np.where(heat < 0, LEVELS, heat * (LEVELS - 1) + 0.5).astype(int)
    return [[palette[level] for level in line] for line in levels.tolist()]


@cache
def faded(paper: str, background: str) -> str:
    mixed = zip(bytes.fromhex(paper[1:]), bytes.fromhex(background[1:]), strict=True)
    return "#" + bytes(round(0.4 * own + 0.6 * behind) for own, behind in mixed).hex()


@cache
def paint(ink: str | None, paper: str) -> Style:
    """With no ink given, black or white, whichever reads better on the paper."""
    red, green, blue = bytes.fromhex(paper[1:])
    readable = "#000000" if 0.3 * red + 0.59 * green + 0.11 * blue > 135 else "#ffffff"
    return Style(color=ink or readable, bgcolor=paper)
