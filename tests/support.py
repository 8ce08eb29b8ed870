"""Plain references and drivers that several test files share."""

import asyncio
import json
import math
import os
import sys
import time
from collections import Counter
from contextlib import asynccontextmanager
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pytest

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.models import catalogue
from bigram_tui.readers.lists import read_corpus
from bigram_tui.readers.source import fetch
from bigram_tui.settings import Reading, Sampling, Training
from bigram_tui.views.page import Code

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "bigram_tui"]
FUZZ = int(os.environ.get("BIGRAM_TUI_FUZZ", 300))
MODELS = list(catalogue())
COMPARED = [name for name, traits in catalogue().items() if traits.compared]
NETS = ["mlp", "rnn", "gru", "lstm", "transformer"]
TINY = {"hidden": 8, "embedding": 4, "heads": 2, "layers": 1, "steps": 12}


WORDS = ["emma", "olivia", "ava", "mia", "amelia", "ella", "lea", "milo", "leo", "liam", "eva"]

# Short lists of the kind that namers bring.
GODS = """Zeus Hera Poseidon Demeter Athena Apollo Artemis Ares Aphrodite Hephaestus Hermes Hestia
Dionysus Hades Persephone Eros Helios Selene Nike Iris Hecate Nemesis Morpheus Triton Kronos Rhea
Gaia Atlas Prometheus Themis Leto Hypnos Tethys Phoebe Hyperion Metis Nereus Eos Asteria Pallas
""".split()  # noqa: SIM905
POETS = """John Keats,Emily Dickinson,Walt Whitman,Robert Frost,William Blake,Sylvia Plath,\
John Donne,Christina Rossetti,Thomas Hardy,Robert Burns,Edmund Spenser,Alfred Tennyson,\
Wilfred Owen,John Milton,Marianne Moore,Philip Larkin,George Herbert,Andrew Marvell,\
Anne Bradstreet,Matthew Arnold,John Clare,Wallace Stevens,Edith Sitwell,Rupert Brooke,\
Sara Teasdale,Alexander Pope""".split(",")  # noqa: SIM905
SHIPS = """The Golden Hind,The Flying Cloud,The Black Pearl,The Red Jacket,The Silver Swan,\
The Bold Fox,The Swift Arrow,The Iron Duke,The White Falcon,The Hungry Shark,The Lonely Star,\
The Brave Otter,The Grey Goose,The Lucky Penny,The Wild Rose,The Proud Lion,The Northern Light,\
The Quiet Moon""".split(",")  # noqa: SIM905


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        def refuse(constant):
            raise AssertionError(f"{constant} is not strict JSON")

        return json.loads(self.out, parse_constant=refuse)


def load(source):
    return read_corpus([fetch(str(source))], Reading())


def trained(corpus, name, **changes):
    from bigram_tui.engine.run import Run

    small = TINY if name in (*NETS, "lecture_mlp") else {}
    return Run(corpus, Training(name, **(small | changes))).train()


def pairs_of(word):
    return pairwise("\n" + word + "\n")


def plain_counts(words):
    return Counter(pair for word in words for pair in pairs_of(word))


def plain_table(words, k, alphabet=None):
    """p(first, second) by the definition, with a line feed for the boundary."""
    counts, size, totals = plain_counts(words), len(set("".join(alphabet or words))) + 1, Counter()
    for (first, _), count in counts.items():
        totals[first] += count
    return lambda first, second: (counts[first, second] + k) / (totals[first] + k * size)


def plain_nll(p, words):
    counts = plain_counts(words)
    return -sum(n * math.log(p(*pair)) for pair, n in counts.items()) / counts.total()


def default_k(words):
    cells = (len(set("".join(words))) + 1) ** 2
    return min(1, float(f"{0.0095 * plain_counts(words).total() / cells:.2g}"))


def block(page, kind):
    return next(each for each in page.blocks if isinstance(each, kind))


def prose(page):
    return " ".join(each for each in page.blocks if isinstance(each, str))


def run_the_code(pages, words, order=2, W=None, **names):
    """Run the pages' code in a lecture notebook's names, and count the figures that it matched."""
    import torch

    stoi = {char: i for i, char in enumerate(["\n", *sorted(set("".join(words)))])}
    V, xs, ys = len(stoi), [], []
    for word in words:
        tokens = [0, 0, *map(stoi.get, word), 0]
        for a, b, c in zip(tokens, tokens[1:], tokens[2:], strict=False):
            xs.append(V * a + b if order == 3 else b)
            ys.append(c)
    xs, ys = torch.tensor(xs), torch.tensor(ys)
    N = torch.zeros(V ** (order - 1), V).index_put_((xs, ys), torch.tensor(1.0), accumulate=True)
    names |= {"torch": torch, "F": torch.nn.functional, "math": math, "N": N, "xs": xs, "ys": ys}
    names["W"] = None if W is None else W.clone().requires_grad_()
    matched = 0
    for code in (each for page in pages for each in page.blocks if isinstance(each, Code)):
        for line in code.text.split("\n"):
            statement, _, shown = line.partition("  # → ")
            if not shown:
                exec(statement, names)
                continue
            exec(f"value = {statement}", names)
            value = torch.as_tensor(names["value"], dtype=torch.float64).item()
            place = Decimal(shown.replace("True", "1").replace("nan", "0")).as_tuple().exponent
            expected = float(shown.replace("True", "1"))
            assert value == pytest.approx(expected, 1e-5, 0.6 * 10**place, nan_ok=True), line
            matched += 1
    return matched


def state_of(corpus, training=None, sampling=None):
    from bigram_tui.ui.session.snapshot import Project
    from bigram_tui.ui.session.state import State

    corpus = corpus if isinstance(corpus, Corpus) else load(corpus)
    return State.of(Project(corpus, training or Training("counts")), sampling or Sampling())


def make_app(corpus, **options):
    from bigram_tui.ui.app import BigramApp

    return BigramApp(state_of(corpus, **options))


class Driver:
    """Textual's Pilot, and a way to wait for the engine."""

    def __init__(self, app, pilot):
        self.app, self.pilot, self.panes, self.session = app, pilot, app.panes, app.session

    @property
    def state(self):
        return self.session.state

    async def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert self.app._exception is None
            assert time.monotonic() < deadline, f"it never came:\n{self.text}\n{self.said}"
            await asyncio.sleep(0.005)
        if self.app.return_code is None:
            await self.pilot.pause(0)

    async def engine(self, work=lambda runs: None):
        """What this gives on the engine's thread, after all that was sent before it."""
        answers = []
        self.session.worker.send(lambda runs: answers.append(work(runs)))
        await self.until(lambda: answers or self.app.return_code is not None)
        return answers and answers[0]

    async def settle(self):
        await self.pilot.pause(0)
        await self.engine()
        await self.until(lambda: self.answered or self.app.return_code is not None)
        await self.engine()

    @property
    def answered(self):
        return self.state.snapshot and self.state.snapshot.question == self.state.question

    async def press(self, *keys):
        from textual import events
        from textual.keys import _character_to_key

        for key in keys:
            char = key if len(key) == 1 else " " if key == "space" else None
            name = _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(events.Key(name, char))
            await self.settle()

    async def trained(self):
        await self.until(lambda: self.learning.status in ("done", "diverged"))
        await self.until(lambda: self.state.drawn_is_current)

    async def read(self, text):
        await self.until(lambda: text in self.text)

    @property
    def learning(self):
        return self.state.learning

    @property
    def words(self):
        return [sample.word for sample in self.state.drawn.samples]

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def said(self):
        return " ".join(note.message for note in self.app._notifications)


@asynccontextmanager
async def driving(corpus, size=(80, 24), **options):
    app = make_app(corpus, **options)
    async with app.run_test(size=size) as pilot:
        driver = Driver(app, pilot)
        await driver.settle()
        yield driver
        assert "unexpected" not in driver.said
