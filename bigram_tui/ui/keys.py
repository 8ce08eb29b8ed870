"""The one table of keys. It feeds the bindings, the footer, the help and the command palette."""

import os
from enum import Enum, auto
from typing import NamedTuple

from bigram_tui.ui.session import commands, jobs, teaching, words
from bigram_tui.ui.session.commands import Command
from bigram_tui.ui.session.state import PANES
from bigram_tui.ui.session.teaching import Topic


class Act(Enum):
    """What the app does itself: open a dialog, or use the terminal."""

    EDIT = auto()
    RULES = auto()
    STARS = auto()
    COPY = auto()
    MODELS = auto()
    EXPERIMENTS = auto()
    OPEN = auto()
    SAVE = auto()
    EXPORT = auto()
    THEME = auto()
    PALETTE = auto()
    SUSPEND = auto()
    HELP = auto()
    QUIT = auto()


class Key(NamedTuple):
    key: str  # as it is shown
    does: Command | Topic | Act
    label: str  # in the footer
    help: str
    footers: tuple[str, ...] = ()  # the panes whose footer offers it, room allowing

    @property
    def binding(self) -> str:
        return {"esc": "escape", ",": "comma", "del": "delete,backspace"}.get(self.key, self.key)


LOOKING, MATRIX, TRAINING, SAMPLER = ("corpus", "matrix"), ("matrix",), ("training",), ("sampler",)

KEYS = {
    "Train": [
        Key("t", jobs.TrainOrPause(), "train", "train, or pause", LOOKING + TRAINING),
        Key("n", jobs.SingleStep(), "step", "take a single step", TRAINING),
        Key("c", jobs.Continue(), "more", "continue: another round", TRAINING),
        Key("T", jobs.Converge(), "converge", "run to convergence"),
        Key("r", jobs.Reset(), "reset", "reset the model", TRAINING),
        Key("p", commands.NextPace(), "pace", "pace: watch, full or slow", TRAINING),
        Key("e", Act.EDIT, "edit", "edit rate, L2, steps, seed", TRAINING),
        Key("l", commands.LogScale(), "log", "log scale, on or off"),
    ],
    "Make words": [
        Key("s", words.MoreWords(), "sample", "sample more words", PANES),
        Key("i", jobs.Invent(), "invent", "invent names, on or off", LOOKING + SAMPLER),
        Key("u", Act.RULES, "rules", "rules, seed and temperature", SAMPLER),
        Key("space", words.Star(), "star", "star the selected word", SAMPLER),
        Key("del", words.Reject(), "reject", "reject the name for good"),
        Key("*", Act.STARS, "starred", "stars: copy or save them", SAMPLER),
        Key("S", words.Reseed(), "reseed", "sample from a fresh seed"),
        Key("-", words.Warm(-0.1), "cooler", "lower the temperature"),
        Key("+", words.Warm(0.1), "warmer", "raise the temperature"),
        Key("=", words.MoreLike(), "like", "more like this, on or off"),
        Key("y", Act.COPY, "copy", "copy the selected word"),
        Key("w", commands.StartTyping("word"), "score", "type a word and score it"),
    ],
    "Look": [
        Key("m", Act.MODELS, "model", "choose a model", LOOKING),
        Key("v", commands.NextView(1), "view", "next view of the matrix", MATRIX),
        Key("V", commands.NextView(-1), "view", "previous view"),
        Key("z", commands.Zoom(), "zoom", "zoom the pane, or unzoom", PANES),
        Key("[", commands.Smooth(more=False), "less k", "lower the smoothing k"),
        Key("]", commands.Smooth(more=True), "more k", "raise the smoothing k"),
        Key("/", commands.StartTyping("context"), "find", "type a character or context"),
        Key("f", commands.Sort(), "sort", "sort by frequency, on or off"),
        Key("1", commands.Focus("corpus"), "corpus", "corpus pane"),
        Key("2", commands.Focus("matrix"), "matrix", "matrix pane"),
        Key("3", commands.Focus("training"), "training", "training pane"),
        Key("4", commands.Focus("sampler"), "sampler", "sampler pane"),
    ],
    "Learn": [
        Key("g", commands.ToggleTour(), "tour", "guided tour, on or off", LOOKING),
        Key(".", jobs.TurnTour(1), "next", "next stop of the tour"),
        Key(",", jobs.TurnTour(-1), "back", "previous stop"),
        Key("x", teaching.Explain(), "explain", "explain a cell, loss or word", PANES),
        Key("d", teaching.OneDraw(), "draw", "one draw in slow motion", SAMPLER),
        Key("b", teaching.OneStep(), "backward", "one step in slow motion", TRAINING),
        Key("a", Act.EXPERIMENTS, "experiments", "experiments", MATRIX),
        Key("C", teaching.Compare(), "compare", "compare the models", TRAINING),
    ],
    "Files and more": [
        Key("o", Act.OPEN, "open", "open a list, or check a table", LOOKING),
        Key("ctrl+s", Act.SAVE, "save", "save the model"),
        Key("E", Act.EXPORT, "export", "export the matrix or curve"),
        Key("ctrl+t", Act.THEME, "theme", "dark or light"),
        Key("ctrl+p", Act.PALETTE, "commands", "command palette"),
        Key("ctrl+z", Act.SUSPEND, "suspend", "suspend"),
        Key("esc", commands.Back(), "back", "leave a field, zoom or tour"),
        Key("?", Act.HELP, "help", "this help, and a glossary"),
        Key("q", Act.QUIT, "quit", "quit; so does ctrl+c"),
    ],
}
if os.name == "nt":  # Windows cannot suspend a program
    KEYS["Files and more"] = [key for key in KEYS["Files and more"] if key.does != Act.SUSPEND]
EVERY_KEY = {key.key: key for keys in KEYS.values() for key in keys}
