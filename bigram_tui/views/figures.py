"""Figures fit for a slide. Only an export or a notebook imports this, and with it matplotlib."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bigram_tui.corpus.arrays import Floats, Ints
from bigram_tui.engine.history import held_out_losses, losses
from bigram_tui.text import visible
from bigram_tui.views.matrix import SIGNED, MatrixView


class Picture(Figure):
    """A matplotlib figure that shows itself in a notebook, with or without pyplot."""

    def __init__(self, size: tuple[float, float], fonts: list[str]) -> None:
        super().__init__(size, dpi=150)
        self._fonts = fonts

    @contextmanager
    def styled(self) -> Iterator[None]:
        # Text stays text: $x$ is not a formula, and an SVG holds characters, not their outlines.
        style: Any = {"text.parse_math": False, "svg.fonttype": "none", "font.family": self._fonts}
        with matplotlib.rc_context(style), warnings.catch_warnings(action="ignore"):
            yield

    def titled_axes(self, title: str) -> Axes:
        axes = self.add_subplot()
        axes.set_title(visible(title), loc="left", size=max(9, 1.1 * self.get_figwidth()), pad=10)
        return axes

    def as_bytes(self, kind: str) -> bytes:
        with self.styled():
            self.savefig(file := io.BytesIO(), format=kind)
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        return self.as_bytes("png")


def fonts_for(text: str) -> tuple[list[str], set[str]]:
    """Installed fonts that between them draw the text, and the characters that none has."""
    families, lacking = [], set(text)
    fonts = font_manager.fontManager.ttflist
    for entry in sorted(fonts, key=lambda entry: (entry.name != "DejaVu Sans", entry.name)):
        if lacking and entry.weight == 400 and not entry.name.startswith("Last Resort"):
            with suppress(OSError, RuntimeError):
                font = font_manager.get_font(entry.fname)
                if drawn := {char for char in lacking if ord(char) in font.get_charmap()}:
                    families.append(entry.name)
                    lacking -= drawn
    return list(dict.fromkeys(["DejaVu Sans", *families])), lacking


def matrix_figure(title: str, matrix: MatrixView, tokens: Ints, kind: str) -> Picture:
    labels, values = [matrix.corpus.symbols[t] for t in tokens], matrix.rows(tokens)[:, tokens]
    fonts, lacking = fonts_for(title + "".join(labels))
    if kind == "png":  # a code point says more than an empty box
        labels = [f"<{ord(text[-1]):X}>" if lacking & set(text) else text for text in labels]
    heat = matrix.heat(values)
    if matrix.view in SIGNED:
        shade, colours, dark = heat, "RdBu_r", np.abs(heat - 0.5) > 0.3
    else:
        shade = np.where(heat < 0, 0, 0.06 + 0.94 * heat**2)
        colours, dark = "Blues", shade > 0.55
    side = max(7, 0.48 * len(labels))  # inches
    points = min(20, 19 * side / len(labels))
    picture = Picture((side, side + 0.4), fonts)
    with picture.styled():
        axes = picture.titled_axes(title)
        axes.set_position((0.01, 0.01, 0.98, 0.98 * side / (side + 0.4) - 0.015))
        axes.pcolormesh(shade, cmap=colours, vmin=0, vmax=1, edgecolors="white", linewidth=0.4)
        axes.set(ylim=(len(labels), 0))
        axes.set_axis_off()
        for (i, j), value in np.ndenumerate(values):
            colour = "white" if dark[i, j] else "#999999" if value == 0 else "#111111"
            pair = labels[i] + labels[j]
            text, size = f"{pair}\n{matrix.label(float(value))}", points * min(1, 5 / len(pair))
            axes.text(j + 0.5, i + 0.5, text, ha="center", va="center", color=colour, size=size)
    return picture


def loss_figure(title: str, curve: Floats, levels: dict[str, float]) -> Picture:
    picture = Picture((12, 6.75), fonts_for(title)[0])
    with picture.styled():
        axes = picture.titled_axes(title)
        axes.plot(*losses(curve), marker="o" if len(curve) < 20 else "", label="training loss")
        if len(held_out_losses(curve)[0]):
            axes.plot(*held_out_losses(curve), marker="o", label="held-out NLL")
        for (name, level), dashes in zip(levels.items(), (":", "--"), strict=True):
            axes.axhline(level, color="grey", linestyle=dashes, label=f"{name} {level:.3f}")
        axes.set_xlabel("step", size=13)
        axes.set_ylabel("nats per pair", size=13)
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=12)
        axes.legend(frameon=False, fontsize=13)
    return picture
