"""The matrix pane: the heatmap, what is under its cursor, and its legend."""

from dataclasses import replace
from itertools import pairwise
from unicodedata import normalize

import numpy as np
from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import Input

from bigram_tui.settings import VIEWS
from bigram_tui.text import dotted, number, visible
from bigram_tui.ui.colours import LEVELS
from bigram_tui.ui.panes.pane import Pane, Send
from bigram_tui.ui.session.commands import FindContext, MoveCursor
from bigram_tui.ui.session.state import State
from bigram_tui.ui.widgets.cells import fit
from bigram_tui.ui.widgets.heatmap import GUTTER, HALF, Heatmap, Scene, shades
from bigram_tui.ui.widgets.lines import Canvas
from bigram_tui.ui.widgets.stock import Field
from bigram_tui.views.matrix import FROM_COUNTS, SIGNED, MatrixView

DETAILS = 4  # lines under the heatmap


def scene_of(state: State) -> Scene:
    """Until the engine has answered, the view that it answered last stays, under its own title."""
    corpus, snapshot = state.project.corpus, state.snapshot
    matrix = MatrixView(
        corpus, state.view if state.view in FROM_COUNTS else "probabilities", state.k
    )
    if state.view not in FROM_COUNTS and snapshot and snapshot.predicted:
        matrix = replace(matrix, view=snapshot.question.view, predicted=snapshot.predicted)
    word = state.selected_word if state.pane == "sampler" or state.word else ""
    tokens = corpus.encode([word]).tokens.tolist() if word else []  # -1 where it lacks one
    path = {pair: order for order, pair in enumerate(pairwise(tokens), start=1)}
    return Scene(matrix, state.cursor, path, state.by_frequency, state.zoomed)


class MatrixPane(Pane):
    NAME = "matrix"

    def __init__(self, state: State, send: Send) -> None:
        super().__init__(state, send)
        self.heatmap = Heatmap(scene_of(state), lambda *cell: send(MoveCursor(*cell)))
        self.details = Canvas(self._details, id="details")
        self.field = Field("a character, or a word's start", id="context")

    def compose(self) -> ComposeResult:
        yield from (self.heatmap, self.details, self.field)

    @property
    def keyed(self) -> Widget:
        return self.field if self.state.typing == "context" else self.heatmap

    def wanted_width(self, most: int, height: int) -> int:
        cell = self.heatmap.scene.cell_width(most - 2, height - 2 - DETAILS)
        size = self.state.project.corpus.alphabet.size
        if cell == HALF and size > most:  # it scrolls either way
            return most
        return min(most, max(34, GUTTER + cell * size + 4))

    def inputs(self) -> object:
        state = self.state
        return scene_of(state), state.view, state.subject, state.prefix, state.typing

    def repaint(self) -> None:
        state, scene = self.state, scene_of(self.state)
        self.heatmap.scene = scene
        self.heatmap.redraw()
        self.details.redraw()
        self.field.display = typing = state.typing == "context"
        self.details.styles.height = DETAILS - 1 if typing else DETAILS
        if not typing and self.field.value != visible(state.context):
            with self.prevent(Input.Changed):
                self.field.value = visible(state.context)
        wanted = VIEWS[state.view].format(state.subject)
        remarks = scene.matrix.remarks if scene.matrix.title == wanted else [f"{wanted}…"]
        order = "by frequency" if state.by_frequency else ""
        self.entitle(scene.matrix.title, below=dotted(*remarks, order))

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.state.typing == "context" or event.value:
            self.send(FindContext(event.value))
        self.field.set_class(self.state.context != normalize("NFC", event.value), "-invalid")

    def _details(self, width: int, height: int) -> list[Text]:
        matrix, (first, second), dim = (
            self.heatmap.scene.matrix,
            self.state.cursor,
            self.colours.dim,
        )
        corpus = matrix.corpus
        if (start := matrix.start(first)) is None:
            count, total = corpus.pairs.row(first)[second], corpus.pairs.row_totals[first]
            before, examples = corpus.symbols[first], corpus.holding(first, second)
        else:
            count, total, examples = corpus.continuing(start, second)
            before = ("." if len(start) < 7 else "…") + visible(start[-6:])
        cell = Text.assemble(
            (f"{before} → {corpus.symbols[second]}", f"bold {self.colours.cursor}"),
            (f" [{first},{second}] ", dim),
            number(count),
        )
        cell.append((" of " if cell.cell_len + 11 <= width else "/") + number(total), dim)
        words = Text(visible(" ".join(examples) or "in no word"), dim)
        lines = [cell, self._numbers(matrix, width), words, self._legend(matrix, width)]
        return [fit(line, width) for line in lines]

    def _numbers(self, matrix: MatrixView, width: int) -> Text:
        p = matrix.probability(*self.state.cursor)
        numbers = {"p": f"{p:.4g}" if p > 0.001 else f"{p:.2g}"}
        if matrix.view not in SIGNED or width >= 44:
            numbers["log"] = f"{np.log(p):.4f}" if p else "-inf"
        if matrix.view in SIGNED:
            name = {"weights": "W", "gradient": "grad", "difference": "diff"}[matrix.view]
            numbers[name] = f"{matrix.cell(*self.state.cursor):+.4g}"
        named = (Text.assemble((f"{name} ", self.colours.dim), n) for name, n in numbers.items())
        return Text("  ").join(named)

    def _legend(self, matrix: MatrixView, width: int) -> Text:
        low, high = (
            number(end) if matrix.view == "counts" else f"{end:.2g}" for end in matrix.scale
        )
        legend = Text(f"{low} " if matrix.view in SIGNED else f"□ 0  {low} ", self.colours.dim)
        tail = f" {high}" if matrix.view == "weights" else f" {high} (log)"
        palette = shades(matrix.view, self.colours)
        for level in np.linspace(0, LEVELS - 1, max(2, min(24, width - len(legend) - len(tail)))):
            legend.append("█", palette[int(level)])
        return legend.append(tail)
