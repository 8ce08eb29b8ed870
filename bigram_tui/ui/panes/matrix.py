"""The matrix pane: the heatmap, what is under its cursor, and its legend."""

from dataclasses import replace
from itertools import pairwise
from unicodedata import normalize

import numpy as np
from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import Input

from bigram_tui.corpus.contexts import holding
from bigram_tui.settings import VIEWS
from bigram_tui.text import dotted, number, visible
from bigram_tui.ui.colours import LEVELS, shades
from bigram_tui.ui.panes.pane import Pane, Send
from bigram_tui.ui.session.commands import FindContext, MoveCursor, TurnRows
from bigram_tui.ui.session.state import State
from bigram_tui.ui.widgets.cells import fit
from bigram_tui.ui.widgets.heatmap import GUTTER, Heatmap, Scene
from bigram_tui.ui.widgets.lines import Canvas
from bigram_tui.ui.widgets.pages import Workings
from bigram_tui.ui.widgets.stock import Field
from bigram_tui.views.matrix import FROM_COUNTS, INSIDE, SIGNED, MatrixView

DETAILS = 4  # lines under the heatmap
AXES = "row: before · column: after"
# By whether the row, and the column, is the boundary's.
ROLES = {(True, False): " (the start)", (False, True): " (the end)", (True, True): " (no word)"}


def scene_of(state: State) -> Scene:
    """Until the engine has answered, the view that it answered last stays, under its own title."""
    corpus, snapshot = state.project.corpus, state.snapshot
    view = state.view if state.view in FROM_COUNTS else "probabilities"
    matrix = MatrixView(corpus, view, state.k, order=state.order, prefix=state.prefix)
    if state.view not in FROM_COUNTS and snapshot and snapshot.predicted:
        matrix = replace(matrix, view=snapshot.question.view, predicted=snapshot.predicted)
    word = state.selected_word if state.pane == "sampler" or state.word else ""
    tokens = corpus.encode([word]).tokens.tolist() if word else []  # -1 where it lacks one
    path = {pair: order for order, pair in enumerate(pairwise(tokens), start=1)}
    return Scene(
        matrix, state.cursor, path, state.by_frequency, state.zoomed, fade=bool(state.word)
    )


class MatrixPane(Pane):
    NAME = "matrix"

    def __init__(self, state: State, send: Send) -> None:
        super().__init__(state, send)
        self.heatmap = Heatmap(
            scene_of(state), lambda *cell: send(MoveCursor(*cell)), lambda by: send(TurnRows(by))
        )
        self.inside = Workings()
        self.details = Canvas(self._details, id="details")
        self.field = Field("a character, or a word's start", id="context")

    def compose(self) -> ComposeResult:
        yield from (self.heatmap, self.inside, self.details, self.field)

    @property
    def keyed(self) -> Widget:
        if self.state.typing == "context":
            return self.field
        return self.inside if self.state.view in INSIDE else self.heatmap

    def wanted_width(self, most: int, height: int) -> int:
        if self.state.view in INSIDE:
            return most
        cell = self.heatmap.scene.cell(most - 2, height - 2 - DETAILS).width
        size = self.state.project.corpus.alphabet.size
        if cell == 1 and size > most:  # it scrolls either way
            return most
        return min(most, max(34, GUTTER + cell * size + 4))

    def inputs(self) -> object:
        state = self.state
        inside = state.snapshot and id(state.snapshot.inside)
        return scene_of(state), inside, state.view, state.subject, state.prefix, state.typing

    def repaint(self) -> None:
        state, scene = self.state, scene_of(self.state)
        self.heatmap.scene = scene
        self.heatmap.redraw()
        self.inside.display = state.view in INSIDE
        self.heatmap.display = self.details.display = state.view not in INSIDE
        self.details.redraw()
        self.field.display = typing = state.typing == "context"
        self.details.styles.height = DETAILS - 1 if typing else DETAILS
        if not typing and self.field.value != visible(state.context):
            with self.prevent(Input.Changed):
                self.field.value = visible(state.context)
        wanted = VIEWS[state.view].format(state.subject)
        if state.view in INSIDE:
            page = state.snapshot and state.snapshot.inside
            self.inside.show(page)
            advice = "w types a word" if state.view == "attention" else ""
            step = page.title.rpartition(" · ")[2] if page else ""
            self.entitle(wanted, below=dotted(advice, step))
            return
        remarks = scene.matrix.remarks if scene.matrix.title.endswith(wanted) else [f"{wanted}…"]
        order = "by frequency" if state.by_frequency else ""
        below = dotted(AXES, *remarks, order)
        if len(below) + 4 > self.size.width:
            below = dotted(*remarks, order) or AXES
        self.entitle(scene.matrix.title, below=below)

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.state.typing == "context" or event.value:
            self.send(FindContext(event.value))
        self.field.set_class(self.state.context != normalize("NFC", event.value), "-invalid")

    def _details(self, width: int, height: int) -> list[Text]:
        matrix, (first, second) = self.heatmap.scene.matrix, self.state.cursor
        corpus, dim, count = matrix.corpus, self.colours.dim, matrix.N.row(first)[second]
        cell = Text(f"{matrix.context_text(first)} → {corpus.symbols[second]}")
        cell.stylize(f"bold {self.colours.cursor}")
        counted = Text.assemble(
            " ", number(count), (f" of {number(matrix.N.row_totals[first])}", dim)
        )
        role = ROLES.get((first == 0, second == 0), "")
        if cell.cell_len + len(role) + counted.cell_len <= width:
            cell.append(role, dim)
        examples = holding(corpus, (*matrix.context(first), second)) if count else ["in no word"]
        words = Text(visible(" ".join(examples)), dim)
        lines = [cell + counted, self._numbers(matrix, width), words, self._legend(matrix, width)]
        return [fit(line, width) for line in lines]

    def _numbers(self, matrix: MatrixView, width: int) -> Text:
        first, second = self.state.cursor
        p = matrix.probability(first, second)
        numbers = {"p": f"{p:.4g}" if p > 0.001 else f"{p:.2g}"}
        if matrix.view not in SIGNED or width >= 44:
            numbers["log p"] = f"{np.log(p):.4f}" if p else "-inf"
        if matrix.view in SIGNED:
            name = {"weights": "W", "gradient": "grad", "difference": "diff"}[matrix.view]
            numbers[name] = f"{matrix.cell(first, second):+.4g}"
        named = (Text.assemble((f"{name} ", self.colours.dim), n) for name, n in numbers.items())
        line, index = Text("  ").join(named), f"  index [{matrix.row_of(first)}, {second}]"
        has_table = not matrix.predicted or matrix.predicted.traits.lecture_table
        if has_table and line.cell_len + len(index) <= width:
            line.append(index, self.colours.dim)
        return line

    def _legend(self, matrix: MatrixView, width: int) -> Text:
        low, high = (
            number(end) if matrix.view == "counts" else f"{end:.2g}" for end in matrix.scale
        )
        legend = Text(f"{low} " if matrix.view in SIGNED else f"□ 0  {low} ", self.colours.dim)
        tail = f" {high}" if matrix.view == "weights" else f" {high} (log)"
        palette = shades(self.colours, self.heatmap.signed)
        for level in np.linspace(0, LEVELS - 1, max(2, min(24, width - len(legend) - len(tail)))):
            legend.append("█", palette[int(level)])
        return legend.append(tail)
