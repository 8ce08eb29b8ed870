"""The sampler pane: drawn words, or a typed word's score pair by pair."""

from itertools import pairwise

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import Input

from bigram_tui.corpus.arrays import Floats
from bigram_tui.engine.loss import mean_nll
from bigram_tui.settings import Sampling
from bigram_tui.text import dotted, visible
from bigram_tui.ui.panes.pane import Pane
from bigram_tui.ui.session.commands import Select, TypeWord
from bigram_tui.ui.session.snapshot import Sample
from bigram_tui.ui.widgets.cells import fit, wrap
from bigram_tui.ui.widgets.lines import Canvas, Lines
from bigram_tui.ui.widgets.stock import Field
from bigram_tui.ui.wording import in_our_words, spell

RULES = {
    "starts_with": "{}…", "ends_with": "…{}", "contains": "has {}", "excludes": "no {}",
    "match": "/{}/", "like": "like {}", "min_length": "≥{}", "max_length": "≤{}",
    "top_k": "top-k {}", "top_p": "top-p {}", "new_only": "new", "unique": "unique",
    "block": "block list",
}  # fmt: skip


def summary(settings: Sampling) -> str:
    values = vars(settings)
    return dotted(
        *(form.format(spell(values[name])) for name, form in RULES.items() if values[name])
    )


class SamplerPane(Pane):
    NAME = "sampler"

    def compose(self) -> ComposeResult:
        self.field = Field("type a word", id="word")
        self.lines = Lines(self.repaint, lambda index: self.send(Select(index)))
        self.note = Canvas(lambda width, _: self._note(width), id="note")
        yield from (self.field, self.lines, self.note)

    @property
    def keyed(self) -> Widget:
        return self.field if self.state.typing == "word" else self.lines

    def inputs(self) -> object:
        state, scored = self.state, self._scored()
        words = state.drawn, state.selected_index, state.shortlist, state.question.drawing
        return words, state.word, None if scored is None else scored.tolist(), state.typing

    def repaint(self) -> None:
        state, settings = self.state, self.state.sampling
        model, traits = state.model, state.traits(state.model)
        if not state.drawn_is_current:
            model += "…"
        elif traits.learns and not traits.fits_at_once:
            model += f" at step {state.drawn.step:,}"
        knobs = f"seed {settings.sample_seed} · temperature {settings.temperature:g}"
        self.entitle(model, "invent" if settings.invent else "", below=knobs)

        self.field.display = bool(state.word) or state.typing == "word"
        if state.typing != "word" and self.field.value != visible(state.word):
            with self.prevent(Input.Changed):
                self.field.value = visible(state.word)
        if state.word:
            self.lines.cursor = None
            self.lines.show(self._pairs(self.lines.room))
        else:
            samples = state.drawn.samples
            widest = max((cell_len(visible(sample.word)) for sample in samples), default=0)
            self.lines.cursor = state.selected_index
            self.lines.show_lazily(len(samples), lambda index: self._row(samples[index], widest))
        self.note.styles.height = len(self._note(self.lines.room + 1))
        self.note.redraw()

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.state.typing == "word" or event.value:
            self.send(TypeWord(event.value))

    def _row(self, sample: Sample, widest: int) -> Text:
        colours, room = self.colours, self.lines.room
        line = Text.assemble(
            ("★ " if sample.word in self.state.shortlist.words else "  ", colours.second),
            fit(sample.word, min(max(widest, 12), room - 14)),
            (" new  ", colours.third) if sample.new else (" known", colours.dim),
            f" {sample.nll:5.2f}",
        )
        if sample.new and line.cell_len + 6 <= room:
            line.append(f"  ≈ {visible(sample.nearest)}", colours.dim)
        return fit(line, room, style="" if self.state.drawn_is_current else colours.faint)

    def _scored(self) -> Floats | None:
        """The typed word's log-probabilities, once they are the present model's."""
        state, snapshot = self.state, self.state.snapshot
        if not snapshot or state.project.corpus.alphabet.lacks(state.word):
            return None
        answered = snapshot.question.word, snapshot.question.drawing
        return snapshot.log_probs if answered == (state.word, state.question.drawing) else None

    def _pairs(self, width: int) -> list[Text]:
        word, corpus, log_probs = self.state.word, self.state.project.corpus, self._scored()
        if lacking := corpus.alphabet.lacks(word):
            return wrap(f"The list has no “{lacking[0]}”.", width, self.colours.second)
        if log_probs is None:
            return []
        pairs = [corpus.pair(*pair) for pair in pairwise(corpus.encode([word]).tokens.tolist())]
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
            if (log_probs := self._scored()) is None:
                return [Text()]
            total, mean = f"{log_probs.sum():.4f}", f"{abs(mean_nll(log_probs)):.4f}"
            return [
                Text.assemble(("log-likelihood ", dim), total, ("  mean NLL ", dim), (mean, "bold"))
            ]
        if state.drawn.problem and state.drawn_is_current:
            return wrap(in_our_words(state.drawn.problem), width, self.colours.second)[:4]
        if not (rules := summary(state.sampling)):
            return [fit("NLL per pair · ≈ nearest word in the list", width, style=dim)]
        odds = state.drawn.odds if state.drawn_is_current else ""
        return [fit(text, width, style=dim) for text in (rules, odds) if text]
