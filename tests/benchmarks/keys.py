"""The app in a pseudo-terminal, from a key's byte to its effect on the screen."""

import os
import random
import re
import statistics
import time
from operator import methodcaller
from pathlib import Path

import numpy as np
from terminal import Terminal

from benchmarks import measure
from benchmarks.measure import NAMES, SCRATCH, target, torch_import

UP, DOWN, RIGHT, LEFT, PAGE_DOWN = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[6~"
HOME, END, CLEAR = "\x1b[1~", "\x1b[4~", "\x15"
ESCAPE = "\x1b[27u"  # spelled out, so that the app need not wait to see what follows it


def part(pattern):
    return lambda text: (found := re.search(pattern, text, re.S)) and found[0]


CURSOR, VIEW, K = part(r"\S → \S"), part(r"╭─ 2 [^─]+─"), part(r" k [\d.]+ ")
WARMTH, PANES = part(r"temperature [\d.]+ "), lambda text: "Corpus" in text
MIX = [
    (RIGHT, CURSOR),
    (DOWN, CURSOR),
    (LEFT, CURSOR),
    (UP, CURSOR),
    ("v", VIEW),
    ("]", K),
    ("[", K),
    ("V", VIEW),
    ("+", WARMTH),
    ("-", WARMTH),
    (DOWN, CURSOR),
    (UP, CURSOR),
    ("z", PANES),
    ("z", PANES),
]
DIALOGS = {
    "?": "Keys", "m": "what it sees", "e": "enter applies", "u": "starts with", "o": "Browse",
    "x": "esc closes", "\x10": "train, or pause",
}  # fmt: skip


def redrawn_seed(text):
    """The sampler's seed, once its title has lost the ellipsis that means "on their way"."""
    return re.search(r"4 Sampler[^…─]*─", text) and part(r"seed \d+ · temp")(text)


def opened(*arguments, **options):
    terminal = Terminal(*arguments, **options)
    terminal.first_screen = terminal.wait_for(lambda text: " → " in text and "distinct" in text)
    terminal.first_screen -= terminal.started
    terminal.ready = terminal.wait_for(lambda text: " · step " in text) - terminal.started
    return terminal


def status(terminal, field):
    text = Path(f"/proc/{terminal.child.pid}/status").read_text()
    return int(re.search(rf"{field}:\s+(\d+)", text)[1]) / 1000


def cpu_seconds(terminal):
    fields = Path(f"/proc/{terminal.child.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def latency():
    measure.targets()
    firsts = []
    for _ in range(5):
        with opened(NAMES) as terminal:
            firsts.append(terminal.first_screen)
    first = statistics.median(firsts)
    target(
        "first screen",
        first / torch_import(),
        "≤",
        1,
        "x",
        f"{first:.2f} s against {torch_import():.2f} s to import torch",
    )
    with opened(NAMES) as terminal:
        terminal.rest(1)
        before = cpu_seconds(terminal)
        terminal.rest(10)
        target("idle, share of a core", 10 * (cpu_seconds(terminal) - before), "≤", 1, "%")
    for path, model, size in (
        (NAMES, "neural", (80, 24)),
        (NAMES, "neural", (140, 45)),
        (NAMES, "lstm", (80, 24)),
        (NAMES, "transformer", (140, 45)),
        (measure.big_alphabet(), "neural", (80, 24)),
    ):
        with opened(path, "--model", model, "--steps", 10**6, size=size) as terminal:
            terminal.send("pc2" + "V" * (3 if model == "neural" else 2))
            terminal.wait_for(lambda text: "running" in text and "Matrix · counts" in text)
            taken = [1000 * terminal.time_key(*key) for key in MIX * 10]
            redrawn = statistics.median(
                1000 * terminal.time_key("S", redrawn_seed) for _ in range(15)
            )
            opening = {}
            for key, text in DIALOGS.items():
                for _ in range(5):
                    shown = methodcaller("count", text)
                    opening.setdefault(key, []).append(1000 * terminal.time_key(key, shown))
                    taken.append(1000 * terminal.time_key(ESCAPE, shown))
            assert "running" in terminal.text
            what = f"key, 95th percentile: {path.name}, {model} training, {size[0]}x{size[1]}"
            target(
                what,
                statistics.quantiles(taken, n=20)[-1],
                "≤",
                50,
                " ms",
                f"median {statistics.median(taken):.0f} ms; fresh words in {redrawn:.0f} ms",
            )
            medians = {key: statistics.median(times) for key, times in opening.items()}
            each = ", ".join(f"{key} {ms:.0f}" for key, ms in medians.items())
            each = each.replace("\x10", "ctrl+p")
            target("and the slowest dialog to open", max(medians.values()), "≤", 100, " ms", each)


def drawn(pattern):
    """The sampler's title has lost its ellipsis, and the screen shows this."""
    return lambda text: re.search(r"4 Sampler[^…─]*─", text) and re.search(pattern, text)


def invented(text):
    return re.search(r"4 Sampler · \w+ · invent", text) and re.search(r"│   \w", text)


FEATURES = {  # keys to get there, the key that is timed, what it must show, keys to get back
    "fresh samples": ("", "S", drawn(r"seed (?!2147483647)\d+ · temp"), ""),
    "score a word": ("wan", "a", r"na +a\.", ESCAPE * 2),
    "help": ("", "?", "run to convergence", ESCAPE),
    "open the rules": ("", "u", "starts with", ESCAPE),
    "explain a cell": ("2", "x", "keepdim", ESCAPE),
    "a draw in slow motion": ("", "d", "So far", ESCAPE),
    "a step in slow motion": ("", "b", "one-hot", ESCAPE),
    "tour": ("", "g", "mean NLL", "g"),
    "experiment 1": ("a", "1", r"held-out NLL +\d", ""),
    "experiment 2": ("", "2", "at first, and", ""),
    "experiment 3": ("", "3", "where it rose", ""),
    "experiment 4": ("", "4", "row sum", ""),
    "experiment 5": ("", "5", "agree on", ""),
    "experiment 6": ("", "6", "rows +seen", ""),
    "experiment 7": ("", "7", "fair draws", ""),
    "experiment 8": ("", "8", "largest gap", ""),
    "experiment 9": ("", "9", "Dev chooses", ""),
    "experiment w": ("", "w", "overflows", ""),
    "experiment o": ("", "o", "hold it back", ""),
    "experiment r": ("", "r", "one step at each", ESCAPE),
    "train at full pace": ("p", "t", "· done", ""),
    "export SVG": (f"2E{SCRATCH}/keys.svg", "\r", "xported", ""),
    "invent": ("", "i", invented, ""),
    "star": ("", " ", "★", "i"),
    "view: embeddings": (f"m{END}{UP}\rtv", "v", "Each character", ""),
    "view: attention": ("", "v", "layer 1 head 1", "t"),
    "explain a word": ("4", "x", "1/3 ·", ""),
    "view: a word under each model": (RIGHT, RIGHT, "each trained model", ESCAPE),
    "save the model": (f"\x13{SCRATCH}/keys.safetensors", "\r", "Saved", ""),
    "open a bundled list": (f"o{PAGE_DOWN}", "\r", "towns.txt ·", ""),
}


def features():
    columns, lists = [], measure.three_lists()
    for path in lists.values():
        for old in SCRATCH.glob("keys.*"):
            old.unlink()
        with opened(path) as terminal:
            cells = [terminal.first_screen, terminal.ready]
            for name, (there, key, shown, back) in FEATURES.items():
                type_slowly(terminal, there)
                holds = shown if callable(shown) else part(shown)
                sent = terminal.send(key)
                if holds(terminal.text):  # of the old words: wait until they are on their way
                    terminal.wait_for(lambda text, holds=holds: not holds(text))
                cells.append(terminal.wait_for(holds) - sent)
                if name.startswith("experiment") and path == NAMES and cells[-1] > 1:
                    measure.MISSES.append(name)
                type_slowly(terminal, back)
            columns.append(
                [*(f"{1000 * cell:,.0f}" for cell in cells), f"{status(terminal, 'VmHWM'):.0f} MB"]
            )
    measure.header("milliseconds", *lists)
    for cells in zip(
        ["first screen", "first samples", *FEATURES, "peak memory"], *columns, strict=True
    ):
        measure.row(*cells)


RULES = {  # how many fields down, and what is typed there
    "starts with ka": (0, "ka"),
    "ends with lyn": (1, "lyn"),
    "2 syllables": (2, "2"),
    "1 syllable": (2, "1"),
    "shape CVCVC": (3, "CVCVC"),
    "contains z": (4, "z"),
    "at most 5 letters": (7, "5"),
    "like seraphine": (8, "seraphine"),
    "like emma": (8, "emma"),
}


def choosing():
    """From a rule's last letter, or from `s`, until the whole page of names is on screen."""

    def page(terminal, key):
        sent = terminal.send(key)
        terminal.wait_for(lambda text: not invented(text))
        return 1000 * (terminal.wait_for(invented) - sent)

    columns, lists = [], measure.three_lists()
    for path in lists.values():
        with opened(path) as terminal:
            page(terminal, "i")
            columns.append(cells := [[page(terminal, "s") for _ in range(9)], []])
            for _ in range(5):
                terminal.rest(1.5)
                cells[-1].append(page(terminal, "s"))
            for down, text in RULES.values():
                type_slowly(terminal, f"u{DOWN * down}")
                cells.append([])
                for _ in range(3):
                    type_slowly(terminal, text[:-1])
                    cells[-1].append(page(terminal, text[-1]))
                    page(terminal, CLEAR)
                type_slowly(terminal, ESCAPE)
    measure.header("milliseconds", *lists)
    for name, *cells in zip(
        ["the next page, at once", "the next page, after 1.5 s", *RULES], *columns, strict=True
    ):
        medians = list(map(statistics.median, cells))
        measure.row(name, *(f"{ms:,.0f}" for ms in medians))
        if max(medians[:2]) > 300:
            measure.MISSES.append(name)


def type_slowly(terminal, keys):
    for key in re.findall(r"\x1b\[\d*[A-Za-z~]|/[^\r]+|.", keys, re.S):
        terminal.send(key)
        terminal.rest(0.25)


def soak(minutes=20):
    """Train without end, by turns the bigram and a net. Meanwhile draw words, invent, run the
    experiments and check a table."""
    np.save(table := SCRATCH / "W.npy", np.random.default_rng(0).normal(size=(27, 27)))
    measure.header("minute", "resident MB")
    with opened(NAMES, "--model", "neural", "--steps", 10**7) as terminal:
        started, sizes = time.monotonic(), []
        terminal.send("p")
        for minute in range(1, minutes + 1):
            type_slowly(terminal, f"m{END}{UP * 2}\r" if minute % 2 else f"m{HOME}{DOWN * 2}\r")
            while time.monotonic() < started + 60 * minute:
                type_slowly(terminal, "cssSv+-")
                type_slowly(terminal, f"iss={DOWN}=ia{random.choice('123456789wor')}{ESCAPE * 2}")
                type_slowly(terminal, f"o{DOWN}\r{table}\r{ESCAPE}")
            sizes.append(status(terminal, "VmRSS"))
            measure.row(minute, f"{sizes[-1]:.0f}")
    print()
    measure.targets()
    quarter = minutes // 4
    target(
        "memory, last quarter over second",
        max(sizes[-quarter:]) / max(sizes[quarter : 2 * quarter]),
        "≤",
        1.05,
        "x",
    )
