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
        self.fonts = [*fonts, "sans-serif"]  # the last is for a reader who lacks the others

    @contextmanager
    def styled(self) -> Iterator[None]:
        # Text stays text: $x$ is not a formula, and an SVG holds characters, not their outlines.
        style: Any = {"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none"}
        style["font.family"] = self.fonts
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


def plain(axes: Axes) -> None:
    """No frame, and plain numbers on a log axis, where matplotlib would write formulas."""
    axes.spines[["top", "right"]].set_visible(False)
    for axis in (axes.xaxis, axes.yaxis):
        if axis.get_scale() == "log":
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter("")


def shaded(matrix: MatrixView, values: Floats) -> Floats:
    heat = matrix.heat(values)
    return heat if matrix.view in SIGNED else np.where(heat < 0, 0, 0.06 + 0.94 * heat**2)


def matrix_figure(title: str, matrix: MatrixView, tokens: Ints, kind: str) -> Picture:
    labels, values = [matrix.corpus.symbols[t] for t in tokens], matrix.rows(tokens)[:, tokens]
    fonts, lacking = fonts_for(title + "".join(labels))
    if kind == "png":  # a code point says more than an empty box
        labels = [f"<{ord(text[-1]):X}>" if lacking & set(text) else text for text in labels]
    shade, colours = shaded(matrix, values), "RdBu_r" if matrix.view in SIGNED else "Blues"
    dark = np.abs(shade - 0.5) > 0.3 if matrix.view in SIGNED else shade > 0.55
    side = max(7, 0.48 * len(labels))  # inches
    points = min(20, 19 * side / len(labels))
    picture = Picture((side, tall := side + 1.2), fonts)
    with picture.styled():
        axes = picture.titled_axes(title)
        axes.set_position((0.01, 0.8 / tall, 0.98, (0.98 * side - 0.1) / tall))
        mesh = axes.pcolormesh(shade, cmap=colours, vmin=0, vmax=1, edgecolors="white", lw=0.4)
        place = picture.add_axes((0.25, 0.5 / tall, 0.5, 0.16 / tall))
        bar, marks = picture.colorbar(mesh, place, orientation="horizontal"), matrix.legend
        bar.set_ticks(shaded(matrix, marks).tolist(), labels=list(map(matrix.label, marks)))
        bar.set_label("a row is the token before, and a column the one after", size=9)
        axes.set(ylim=(len(labels), 0))
        axes.set_axis_off()
        for (i, j), value in np.ndenumerate(values):
            colour = "white" if dark[i, j] else "#999999" if value == 0 else "#111111"
            pair = (matrix.lead_text if tokens[i] else "") + labels[i] + labels[j]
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
        plain(axes)
        axes.tick_params(labelsize=12)
        axes.legend(frameon=False, fontsize=13)
    return picture
