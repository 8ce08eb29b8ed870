"""The training pane: the loss as a curve and as a log, against the uniform and counts models."""

import math

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from bigram_tui.engine.history import History, Step, held_out_losses, losses, thin
from bigram_tui.text import dotted, settings_line
from bigram_tui.ui.panes.pane import Pane
from bigram_tui.ui.session.snapshot import Curve, Learning, Measured
from bigram_tui.ui.widgets import plot
from bigram_tui.ui.widgets.cells import fit, wrap
from bigram_tui.ui.widgets.lines import Canvas, Log
from bigram_tui.ui.wording import in_our_words
from bigram_tui.views.page import Plot, Series

LOG_WIDTH = 34
NAMED = "loss: negative log-likelihood (NLL)"
DOTS = 2000  # more steps than any terminal can tell apart
HEADLINE = {"lr": "rate", "l2": "L2 penalty", "order": "order"}


def series_of(curve: Curve, role: str) -> Series:
    return Series(curve.label, *losses(thin(curve.steps, DOTS)), role, noisy=curve.noisy)


class TrainingPane(Pane):
    NAME = "training"

    def compose(self) -> ComposeResult:
        self.curve, self.steps = Canvas(self._draw, id="curve"), Log(lambda: None)
        self.heading = Canvas(
            lambda *_: [Text("   step      loss", self.colours.dim)], id="heading"
        )
        self.logged = Vertical(self.heading, self.steps, id="logged")
        yield Horizontal(self.curve, self.logged, id="beside")

    @property
    def keyed(self) -> Widget:
        return self.steps

    def inputs(self) -> object:
        state, learning = self.state, self.state.learning
        shown = state.learner, state.pace, state.log_scale
        if not (learning and state.snapshot):
            return shown
        run = learning.status, learning.steps, learning.goal, learning.settings
        return (
            shown,
            run,
            [c.label for c in learning.earlier],
            state.snapshot.counts_nll,
            state.snapshot.measured,
        )

    def repaint(self) -> None:
        state, learning = self.state, self.state.learning
        settings = learning.settings if learning else {}
        names = HEADLINE if state.traits(state.learner).has_W else HEADLINE | {"l2": "decay"}
        headline = settings_line(
            {names[name]: settings[name] for name in names if name in settings}
        )
        seed = f"seed {settings['seed']}" if "seed" in settings else ""
        self.entitle(state.learner, seed, below=dotted(headline, f"pace {state.pace}"))
        self.curve.redraw()
        curve = learning.curve.steps if learning else History().curve
        self.heading.redraw()
        self.logged.styles.width = LOG_WIDTH if self.size.width >= 74 else 1
        self.steps.show_lazily(len(curve), lambda index: self._log_line(Step.of(curve[index])))

    def _log_line(self, step: Step) -> Text:
        dim = self.colours.dim
        line = Text.assemble((f"{step.step:>7} ", dim), f"{step.loss:9.6f}")
        if step.held_out_nll is not None:
            return line.append(f" held-out {step.held_out_nll:.4f}", self.colours.second)
        return line.append(f" NLL {step.nll:.4f}", dim) if step.penalty else line

    def _draw(self, width: int, height: int) -> list[Text]:
        state, learning, dim = self.state, self.state.learning, self.colours.dim
        if not (learning and state.snapshot):
            return wrap("…" if state.snapshot else "Loading torch…", width, dim)
        if learning.problem:
            return wrap(in_our_words(learning.problem), width, dim)
        series = [series_of(curve, f"earlier{i}") for i, curve in enumerate(learning.earlier)]
        series.append(
            series_of(
                learning.curve._replace(label=learning.curve.label if learning.steps else ""),
                "first",
            )
        )
        steps, held_out = held_out_losses(learning.curve.steps)
        if len(steps):
            series.append(Series("held-out", steps, held_out, "second", int(held_out.argmin())))
        uniform = math.log(state.project.corpus.alphabet.size)
        levels = [("uniform", uniform), ("counts", state.snapshot.counts_nll)]
        notes = [fit(line, width) for line in self._status(learning, state.snapshot.measured)]
        if height >= 12:
            others = {k: v for k, v in learning.settings.items() if k not in (*HEADLINE, "seed")}
            notes += wrap(settings_line(others), width, dim)
        picture = Plot(
            series,
            "step",
            "loss" if learning.steps else NAMED,
            levels,
            state.log_scale,
            state.log_scale,
        )
        reach = max(learning.goal, learning.steps, 2)
        return plot.draw(picture, width, height - len(notes), self.colours, reach) + notes

    def _status(self, learning: Learning, measured: Measured) -> list[Text]:
        dim = self.colours.dim
        if not learning.steps:
            return [Text("t trains it · n takes one step · e edits", dim)]
        last, lines = Step.of(learning.curve.steps[-1]), []
        if self.state.traits(self.state.learner).has_W:  # as the lecture prints it
            line = Text.assemble(("NLL ", dim), f"{last.nll:.4f}", (" + penalty ", dim))
            line += Text.assemble(f"{last.penalty:.4f}", (" = loss ", dim))
            lines.append(line.append(f"{last.loss:.6f}", "bold"))
        if not lines or measured.held_out_nll is not None:
            figure = "…" if measured.nll is None else f"{measured.nll:.4f}"
            line = Text.assemble(
                ("NLL: training ", dim), ("" if measured.whole else "≈", dim), figure
            )
            if measured.held_out_nll is not None:
                line.append("  held-out ", dim)
                line.append(f"{measured.held_out_nll:.4f}", self.colours.second)
            lines.append(line)
        if learning.status == "done" and measured.nll and measured.weights_step < learning.steps:
            lines.append(
                Text(f"◆ kept step {measured.weights_step:,}: best on held-out words", dim)
            )
        return lines
