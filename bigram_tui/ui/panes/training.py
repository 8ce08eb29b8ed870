"""The training pane: the loss as a curve and as a log, against the uniform and counts models."""

import math

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widget import Widget

from bigram_tui.engine.history import History, Step, held_out_losses, losses, thin
from bigram_tui.lessons.page import Plot, Series
from bigram_tui.text import dotted, settings_line
from bigram_tui.ui.panes.pane import Pane
from bigram_tui.ui.session.snapshot import Curve, Learning
from bigram_tui.ui.widgets import plot
from bigram_tui.ui.widgets.cells import fit, wrap
from bigram_tui.ui.widgets.lines import Canvas, Log
from bigram_tui.ui.wording import in_our_words

LOG_WIDTH = 31
DOTS = 2000  # more steps than any terminal can tell apart
HEADLINE = ("lr", "l2", "steps", "seconds", "order")


def series_of(curve: Curve, role: str) -> Series:
    return Series(curve.label, *losses(thin(curve.steps, DOTS)), role, noisy=curve.noisy)


class TrainingPane(Pane):
    NAME = "training"

    def compose(self) -> ComposeResult:
        self.curve, self.steps = Canvas(self._draw, id="curve"), Log(lambda: None)
        yield Horizontal(self.curve, self.steps, id="beside")

    @property
    def keyed(self) -> Widget:
        return self.steps

    def inputs(self) -> object:
        state, learning = self.state, self.state.learning
        shown = state.learner, state.pace, state.log_scale
        if not (learning and state.snapshot):
            return shown
        run = learning.status, learning.steps, learning.goal, learning.settings
        return shown, run, len(learning.earlier), state.snapshot.counts_nll

    def repaint(self) -> None:
        state, learning = self.state, self.state.learning
        settings = learning.settings if learning else {}
        headline = settings_line({name: settings[name] for name in HEADLINE if name in settings})
        seed = f"seed {settings['seed']}" if "seed" in settings else ""
        self.entitle(state.learner, seed, below=dotted(headline, state.pace))
        self.curve.redraw()
        curve = learning.curve.steps if learning else History().curve
        self.steps.styles.width = LOG_WIDTH if self.size.width >= 70 else 1
        self.steps.show_lazily(len(curve), lambda index: self._log_line(Step.of(curve[index])))

    def _log_line(self, step: Step) -> Text:
        dim = self.colours.dim
        line = Text.assemble((f"{step.step:>7} ", dim), f"{step.loss:9.6f}")
        if step.held_out_nll is not None:
            return line.append(f" held {step.held_out_nll:.4f}", self.colours.second)
        return line.append(f" NLL {step.nll:.4f}", dim) if step.penalty else line

    def _draw(self, width: int, height: int) -> list[Text]:
        state, learning, dim = self.state, self.state.learning, self.colours.dim
        if not (learning and state.snapshot):
            return wrap("…" if state.snapshot else "Loading torch…", width, dim)
        if learning.problem:
            return wrap(in_our_words(learning.problem), width, dim)
        series = [series_of(curve, "faint") for curve in learning.earlier]
        series.append(series_of(learning.curve, "first"))
        steps, held_out = held_out_losses(learning.curve.steps)
        if len(steps):
            series.append(Series("held-out", steps, held_out, "second", int(held_out.argmin())))
        uniform = math.log(state.project.corpus.alphabet.size)
        levels = [("uniform", uniform), ("counts", state.snapshot.counts_nll)]
        notes = [fit(self._status(learning, held_out.tolist()), width)]
        if height >= 12:
            others = {k: v for k, v in learning.settings.items() if k not in (*HEADLINE, "seed")}
            notes += wrap(settings_line(others), width, dim)
        picture = Plot(series, "step", levels, state.log_scale, state.log_scale)
        reach = max(learning.goal, learning.steps, 2)
        return plot.draw(picture, width, height - len(notes), self.colours, reach) + notes

    def _status(self, learning: Learning, held_out: list[float]) -> Text:
        dim = self.colours.dim
        if not learning.steps:
            return Text("t trains it · n takes one step · e edits", dim)
        last = Step.of(learning.curve.steps[-1])
        line = Text.assemble(("NLL ", dim), f"{last.nll:.4f}")
        if last.penalty:
            line += Text.assemble((" + penalty ", dim), f"{last.penalty:.4f}", (" = ", dim))
            line.append(f"{last.loss:.4f}" if held_out else f"{last.loss:.6f}", "bold")
        if held_out:
            line.append("  best held-out ", dim).append(f"{min(held_out):.4f}", self.colours.second)
        return line
