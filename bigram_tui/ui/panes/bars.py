"""The status line above the panes, and the footer below them."""

from rich.style import Style
from rich.text import Text
from textual.strip import Strip

from bigram_tui.text import dotted, duration, plural, visible
from bigram_tui.ui.colours import Colours
from bigram_tui.ui.keys import EVERY_KEY
from bigram_tui.ui.session.state import State
from bigram_tui.ui.widgets.cells import fit
from bigram_tui.ui.widgets.lines import Painted, colours_of

CHOOSING = {
    "space": "star", "del": "reject", "=": "like", "s": "more", "u": "rules", "*": "save",
    "v": "details", "y": "copy", "i": "leave",
}  # fmt: skip


class Bar(Painted):
    """A few lines that follow the state."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state

    def inputs(self, state: State) -> object:
        """All of the state that its lines depend on."""
        raise NotImplementedError

    def lines(self, width: int, height: int) -> list[Text]:
        raise NotImplementedError

    def show(self, state: State) -> None:
        before, self.state = self.state, state
        if self.inputs(state) != self.inputs(before):
            self.repaint()

    def repaint(self) -> None:
        self.redraw()

    def strips(self, width: int, height: int) -> list[Strip]:
        return [self.strip(line, width) for line in self.lines(width, height)]


class Status(Bar):
    def inputs(self, state: State) -> object:
        return state.project, state.choosing, activity(state)

    def lines(self, width: int, height: int) -> list[Text]:
        colours, corpus = colours_of(self), self.state.project.corpus
        right = Text(visible(activity(self.state)) + " ", colours.dim)
        right.highlight_words(["running", "converging"], colours.third)
        right.highlight_words(["paused", "diverged"], colours.second)
        words = f" · {plural(len(corpus.words), 'word')}"
        if self.state.choosing:  # the corpus pane, which tells this, is hidden
            words = dotted(words, *(note for note in corpus.notes if note.endswith("skipped")))
        name = Text.assemble((" " + visible(corpus.source), "bold"), (words, colours.dim))
        return [fit(name, width - right.cell_len - 1) + " " + right]


def activity(state: State) -> str:
    learning = state.learning
    if not learning or learning.problem:
        return ""
    goal = f"/{learning.goal:,}" if learning.goal else ""
    left = "" if learning.left is None else f"{duration(learning.left)} left"
    return dotted(state.learner, f"step {learning.steps:,}{goal}", learning.status, left)


class Footer(Bar):
    def inputs(self, state: State) -> object:
        return state.pane, state.typing, state.choosing

    def lines(self, width: int, height: int) -> list[Text]:
        colours = colours_of(self)
        if self.state.typing:
            pairs = [("enter", "done"), ("esc", "back"), ("ctrl+c", "quit")]
            return [Text("  ").join(hint(*pair, colours) for pair in pairs)]
        offered = [key for key in EVERY_KEY.values() if self.state.pane in key.footers]
        if self.state.choosing:
            offered = [EVERY_KEY[key]._replace(label=label) for key, label in CHOOSING.items()]
        while True:
            keys = [*offered, EVERY_KEY["?"], EVERY_KEY["q"]]
            line = Text("  ").join(hint(key.key, key.label, colours) for key in keys)
            if line.cell_len < width or not offered:
                return [line]
            offered.pop()


def hint(key: str, label: str, colours: Colours) -> Text:
    text = Text.assemble((key, f"bold {colours.first}"), (f" {label}", colours.dim))
    if key in EVERY_KEY:
        text.stylize(Style(meta={"@click": f"app.press({key!r})"}))
    return text
