"""The sampler pane: drawn words, or a typed word's score pair by pair."""

import numpy as np
from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import Input

from bigram_tui.engine.loss import mean_nll
from bigram_tui.settings import Sampling
from bigram_tui.text import dotted, visible
from bigram_tui.ui.panes.pane import Pane
from bigram_tui.ui.session.jobs import TurnTour
from bigram_tui.ui.session.snapshot import Sample, Scored
from bigram_tui.ui.session.words import Select, TypeWord
from bigram_tui.ui.widgets.cells import fit, wrap
from bigram_tui.ui.widgets.lines import Canvas, Lines
from bigram_tui.ui.widgets.names import Board, NameBoard
from bigram_tui.ui.widgets.stock import Field
from bigram_tui.ui.wording import in_our_words, spell

RULES = {
    "starts_with": "{}…", "ends_with": "…{}", "contains": "has {}", "excludes": "no {}",
    "match": "/{}/", "like": "like {}", "min_length": "≥{}", "max_length": "≤{}",
    "top_k": "top-k {}", "top_p": "top-p {}", "new_only": "new", "unique": "unique",
    "syllables": "{} syllables", "shape": "{}", "block": "block", "avoid": "avoid",
    "unfiltered": "unfiltered",
}  # fmt: skip


def summary(settings: Sampling) -> str:
    values = vars(settings)
    return dotted(
        *(
            form.format(spell(values[name]) if "{" in form else "")
            for name, form in RULES.items()
            if values[name]
        )
    )


class SamplerPane(Pane):
    NAME = "sampler"

    def compose(self) -> ComposeResult:
        self.field = Field("type a word", id="word")
        self.lines = Lines(self.repaint, lambda index: self.send(Select(index)))
        self.note = Canvas(lambda width, _: self._note(width), id="note")
        self.board = NameBoard(lambda index: self.send(Select(index)))
        self.heading = Canvas(lambda width, _: [self._heading()], id="heading")
        yield from (self.field, self.heading, self.lines, self.board, self.note)

    @property
    def keyed(self) -> Widget:
        if self.state.typing == "word":
            return self.field
        return self.board if self.state.choosing else self.lines

    def inputs(self) -> object:
        state = self.state
        words = state.drawn, state.selected_index, state.favourites, state.question.drawing
        return words, state.word, self._scored(), state.typing, state.choosing, state.details

    def repaint(self) -> None:
        state, settings = self.state, self.state.sampling
        model, traits = state.model, state.traits(state.model)
        if not state.drawn_is_current:
            model += "…"
        elif traits.learns and not traits.fits_at_once and not settings.invent:
            model += f" at step {state.drawn.step:,}"
            learning = state.learning
            if learning and learning.status == "done" and state.drawn.step < learning.steps:
                model += ", its best"
        knobs = f"seed {settings.sample_seed} · temperature {settings.temperature:g}"
        self.entitle(model, "invent" if settings.invent else "", below=knobs)

        self.field.display = bool(state.word) or state.typing == "word"
        if state.typing != "word" and self.field.value != visible(state.word):
            with self.prevent(Input.Changed):
                self.field.value = visible(state.word)
        self.lines.display, self.board.display = not state.choosing, state.choosing
        note, samples = self._note(self.size.width), state.samples
        plain = settings.invent and not state.details
        self.heading.display = self.size.height > 6 if state.word else not (state.choosing or plain)
        self.heading.redraw()
        if state.choosing:
            self.board.show(
                Board(
                    samples,
                    state.selected_index,
                    state.favourites.stars,
                    state.page,
                    current=state.drawn_is_current,
                    details=state.details,
                    beside_form=state.typing == "rules",
                )
            )
        elif state.word:
            self.lines.cursor = None
            self.lines.show(self._pairs(self.lines.room))
        else:
            self.lines.cursor, widest = state.selected_index, self._widest
            self.lines.show_lazily(len(samples), lambda index: self._row(samples[index], widest))
        self.note.styles.height = len(note)
        self.note.redraw()

    def on_input_changed(self, event: Input.Changed) -> None:
        turn = {".": 1, ",": -1}.get(event.value[-1:])
        if turn and self.state.tour and self.state.project.corpus.alphabet.lacks(event.value[-1]):
            self.send(TurnTour(turn))  # the tour's own keys, unless a word could hold them
        elif self.state.typing == "word" or event.value:
            self.send(TypeWord(event.value))

    @property
    def _widest(self) -> int:
        """The width of the column of words."""
        widest = max((cell_len(visible(sample.word)) for sample in self.state.samples), default=0)
        return min(max(widest, 12), self.lines.room - 14)

    def _heading(self) -> Text:
        if self.state.word:
            return Text("each pair, over its log p", self.colours.dim)
        line = "  " + "word".ljust(self._widest) + " new?    NLL  nearest"
        return fit(
            line + " in the list" if len(line) + 12 <= self.lines.room else line,
            self.lines.room,
            style=self.colours.dim,
        )

    def _row(self, sample: Sample, widest: int) -> Text:
        colours, room = self.colours, self.lines.room
        line = Text.assemble(
            ("★ " if sample.word in self.state.favourites.stars else "  ", colours.second),
            fit(sample.word, widest),
            (" new  ", colours.third) if sample.new else (" known", colours.dim),
            f" {sample.nll:5.2f}",
        )
        if self.state.sampling.invent and not self.state.details:
            line = line[:2] + visible(sample.word)
        elif sample.new and line.cell_len + 6 <= room:
            line.append(f"  {visible(sample.nearest)}", colours.dim)
        return fit(line, room, style="" if self.state.drawn_is_current else colours.faint)

    def _scored(self) -> Scored | None:
        """The typed word's score, once it is the present model's."""
        state, snapshot = self.state, self.state.snapshot
        if not snapshot:
            return None
        answered = snapshot.question.word, snapshot.question.drawing
        return snapshot.scored if answered == (state.word, state.question.drawing) else None

    def _pairs(self, width: int) -> list[Text]:
        if not (scored := self._scored()):
            return []
        pairs, log_probs, lacking = scored
        if lacking:
            return wrap(f"The list has no “{lacking[0]}”.", width, self.colours.second)
        lines, across = [], max(1, width // 8)
        for low in range(0, len(pairs), across):
            some = slice(low, low + across)
            names = (fit(pair, 8, ">", self.colours.first) for pair in pairs[some])
            numbers = (
                f"{value:8.4f}" if value > -10 else f"{value:8.3f}" for value in log_probs[some]
            )
            lines += [Text().join(names), Text("".join(numbers))]
        return lines

    def _note(self, width: int) -> list[Text]:
        state, dim = self.state, self.colours.dim
        if state.word:
            if not (scored := self._scored()) or scored.lacking:
                return [Text()]
            log_probs = np.array(scored.log_probs)
            total, mean = f"{log_probs.sum():.4f}", f"{abs(mean_nll(log_probs)):.4f}"
            return [
                Text.assemble(("log-likelihood ", dim), total, ("  mean NLL ", dim), (mean, "bold"))
            ]
        if state.drawn.problem and state.drawn_is_current:
            advice = "" if state.typing else " (u changes the rules)"
            return wrap(in_our_words(state.drawn.problem) + advice, width, self.colours.second)[:4]
        rules = summary(state.sampling)
        odds = state.drawn.odds if state.drawn_is_current and rules else ""
        if state.choosing:
            return [fit(dotted(rules, odds), width, style=dim)] if rules else []
        return [fit(text, width, style=dim) for text in (rules, odds) if text]
