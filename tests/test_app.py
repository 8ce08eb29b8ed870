"""Every key of the app, driven through Textual's Pilot."""

import math
import re
from pathlib import Path

import pytest
from rich.cells import cell_len
from support import TINY, WORDS, Driver, driving, plain_counts, plain_table, trained
from textual import events

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine import store
from bigram_tui.engine.history import losses
from bigram_tui.settings import Sampling, Training
from bigram_tui.ui import colours
from bigram_tui.ui.keys import EVERY_KEY
from bigram_tui.ui.session import session


def small(**options):
    return driving(Corpus(WORDS, "small.txt"), **options)


def test_every_key_is_pressed_by_some_test():
    tests = "".join(
        Path(__file__).with_name(f"test_{n}.py").read_text("utf-8")
        for n in ("app", "lessons", "choosing", "tour", "experiments")
    )
    pressed = " ".join(re.findall(r"\.press\((.*?)\)\n", tests, re.S))
    assert [key.key for key in EVERY_KEY.values() if f'"{key.key}"' not in pressed] == [
        "del",
        "esc",
    ]
    assert '"escape"' in pressed
    assert '"delete"' in pressed


async def test_the_first_screen():
    async with driving("names.txt") as d:
        for shown in ("32,257 words", "a later revision", ".abcdefghijklmnopqrstuvwxyz", "g tour"):
            assert shown in d.text
        assert d.panes.matrix.heatmap.geometry[1:] == (27, 27)
        assert len(d.words) == 5
        assert all(word in d.text for word in d.words)


async def test_the_matrix():
    counts, p = plain_counts(WORDS), plain_table(WORDS, 0.01)
    async with small() as d:
        await d.press("/", "l", "enter")
        assert f"l → i {counts['l', 'i']} of 8" in d.text
        assert "olivia amelia liam" in d.text
        await d.press("left", "]")
        assert f"p {p('l', 'e'):.4g}  log p {math.log(p('l', 'e')):.4f}" in d.text
        await d.press("[", "[", "[", "[")
        assert "p 0.25 " in d.text
        seen = []
        for _ in range(6):
            await d.press("v")
            seen.append(d.panes.matrix.heatmap.scene.matrix.view)
        assert seen == ["weights", "model", "difference", "gradient", "counts", "probabilities"]
        await d.press("V", "f", "z")
        assert re.search(r" \. +a +l +e +i +m ", d.text)
        assert "Corpus" not in d.text
        assert re.search(rf"▸ le .*\n.* {counts['l', 'e']} ", d.text)
        await d.press("escape")
        await d.pilot.click("Heatmap", offset=(d.text.split("\n")[2].index("a") - 1, 1))
        assert d.state.cursor == (0, 1)


async def test_training():
    expected = losses(trained(Corpus(WORDS), "neural").history.curve)[1]
    async with small() as d:
        await d.press("n", "n")
        assert (d.learning.steps, d.learning.status, d.state.model) == (2, "paused", "neural")
        assert f"{expected[1]:.6f}" in d.text
        await d.press("t")
        await d.until(lambda: d.learning.steps > 4)
        await d.press("s", "t")
        assert (d.learning.status, len(d.words)) == ("paused", 10)
        await d.press("p", "c")
        await d.trained()
        assert losses(d.learning.curve.steps)[1].tolist() == expected.tolist()
        await d.press("c")
        await d.trained()
        await d.press("z")
        assert re.search(rf" {2 * len(expected)} +\d\.\d{{6}} NLL", d.text)  # the log follows
        await d.press("home", "l")
        assert f"1 {expected[0]:9.6f}" in d.text
        assert "step (log)" in d.text
        await d.press("T", "t", "t")
        assert d.learning.status != "running"
        await d.trained()
        assert losses(d.learning.curve.steps)[1][-1] < expected[-1]
        await d.press("r")
        assert (d.learning.steps, len(d.learning.earlier)) == (0, 1)


async def test_editing_and_divergence():
    async with small() as d:
        await d.press("e", "x")
        assert "rate must be a number" in d.text
        await d.press("backspace", *"1e9", "down", "down", "0")
        assert "steps must be from" in d.text
        await d.press("backspace", "9", "enter", "t")
        await d.trained()
        assert (d.learning.settings["lr"], d.learning.status) == (1e9, "diverged")
        assert "diverged" in d.said
        assert "nan" not in d.text.split("4 Sampler")[0].lower()


async def test_an_invalid_field_changes_nothing_and_l2_shows_at_once():
    async with small() as d:
        await d.press("u", *["down"] * 6, *"400", "escape")
        assert d.state.sampling.min_length is None
        await d.press("u", *["down"] * 17, "space", "up", "space", "space")
        assert d.text.count("✓") == 1
        await d.press("enter")
        assert (d.state.sampling.unique, d.state.sampling.new_only) == (True, False)
        await d.press("e", "down", "5", "enter")
        await d.read("L2 penalty 5")


async def test_keys_typed_at_once_reach_their_own_fields():
    async with small() as d:
        await d.press("e")
        for key, char in [("down", None), ("tab", None), ("3", "3"), ("enter", None)]:
            d.app.post_message(events.Key(key, char))
        await d.until(lambda: len(d.app.screen_stack) == 1)
        await d.settle()
        assert d.learning.settings["steps"] == 3


async def test_choosing_models():
    async with small(training=Training("gru", **TINY)) as d:
        await d.trained()
        assert "  held-out " in d.text
        await d.press("/", *"em", "enter")
        assert (d.state.snapshot.predicted.model, d.state.snapshot.predicted.prefix) == ("gru", "e")
        assert ".em → i 0 of 1" in d.text  # only emma starts so
        await d.press("m")
        await d.read(" 64 ")
        assert "1 Corpus" in d.text  # the panes stay in sight
        await d.press("home", "enter")
        await d.until(lambda: d.state.drawn_is_current)
        assert {round(s.nll, 6) for s in d.state.drawn.samples} == {round(math.log(8), 6)}
        assert d.learning.steps == TINY["steps"]


async def test_sampling_and_scoring():
    p = plain_table(WORDS, 0.008)  # 0.95% of 54 pairs, over 8 × 8 cells
    async with small() as d:
        first = d.words
        await d.press("s", "up")
        assert d.words[:5] == first
        assert len(d.panes.matrix.heatmap.scene.path) == len(plain_counts([d.words[8]]))
        assert [s.new for s in d.state.drawn.samples] == [w not in WORDS for w in d.words]
        await d.press("+", "+", "-")
        assert "temperature 1.1" in d.text
        await d.press("-")
        assert d.words[:5] == first
        await d.press("S")
        assert d.state.sampling.sample_seed != Sampling.sample_seed
        await d.press("w", *"via", "enter")
        total = sum(math.log(p(*pair)) for pair in plain_counts(["via"]))
        assert f"log-likelihood {total:.4f}  mean NLL {-total / 4:.4f}" in d.text
        await d.press("w", "q")
        assert "The list has no “q”" in d.text


async def test_save_replace_export_and_open():
    Path("small-neural.safetensors").write_text("precious")
    async with small() as d:
        await d.press("n", "ctrl+s", "enter", "n")
        assert Path("small-neural.safetensors").read_text() == "precious"
        await d.press("ctrl+s", "enter", "y")
        assert "holds the whole word list" in d.said
        assert store.parse(Path("small-neural.safetensors").read_bytes(), "").history.steps == 1
        words = d.words
        await d.press("E", *"c.csv", "enter")
        assert Path("c.csv").read_text("utf-8-sig").startswith("step,seconds,loss")
        await d.press("o", "end", "enter")
        await d.read("towns.txt ·")
        await d.press("o", "enter")
        await d.read("small-neural")
        await d.press("s", "enter")
        await d.read("A saved model")
        await d.press("enter")
        await d.read("small.txt ·")
        await d.settle()
        assert (d.learning.steps, d.words) == (1, words)


async def test_opening_a_table_or_a_bad_path():
    Path("t.csv").write_text("first,last\n" + "".join(f"{w},{w[::-1]}son\n" for w in WORDS))
    async with small() as d:
        await d.press("o", "down", "enter", *"no[/b]", "enter")
        await d.read("no file no[/b]")
        await d.press("escape", "o", "down", "enter", *"t.csv", "enter")
        await d.read("ammeson, aiviloson")
        await d.press("2", "enter")
        await d.until(lambda: "ammeson" in d.state.project.corpus.words)


async def test_quitting_asks_only_after_a_long_unsaved_run(monkeypatch):
    async with small() as d:
        await d.press("n")
        monkeypatch.setattr(session, "LONG_RUN", 0)
        await d.press("q")
        assert "unsaved training" in d.text
        await d.press("n", "o", "end", "enter")
        await d.read("Open towns.txt anyway?")
        await d.press("n", "m", "home", "enter", "g", "q", "s")
        await d.pilot.press("enter")
        await d.until(lambda: d.app.return_code == 0)
    assert store.parse(Path("small-neural.safetensors").read_bytes(), "").history.steps == 1
    assert not d.session.worker.thread.is_alive()


async def test_panes_help_palette_and_theme(monkeypatch):
    async with small(size=(140, 45)) as d:
        await d.press("1", "z")
        assert re.search(r"rarest o +U\+006F ×3 in olivia|rarest v +U\+0076 ×3 in olivia", d.text)
        await d.press("2", "3", "4")
        assert (d.state.pane, "Corpus" in d.text) == ("sampler", False)
        await d.press("z", "?")
        assert all(key.help in d.text for key in EVERY_KEY.values())
        await d.press("escape", "ctrl+t")
        assert not d.app.current_theme.dark
        await d.press("ctrl+p", *"sngl stp")
        await d.until(lambda: "take a single step" in d.text and "train, or" not in d.text)
        await d.press("enter")
        await d.until(lambda: d.learning.steps == 1)
        await d.pilot.click("Footer", offset=(11, 0))  # "n step"
        await d.until(lambda: d.learning.steps == 2)
        suspended = []
        monkeypatch.setattr(d.app, "action_suspend_process", lambda: suspended.append(True))
        await d.press("ctrl+z")
        assert bool(suspended) == ("ctrl+z" in EVERY_KEY)


@pytest.mark.parametrize("size", [(80, 24), (140, 45)])
async def test_any_script_stays_aligned_and_stays_text(size):
    words = ["[b]x[/]", "\x1b[31m", "李明", "שלום", "q\u0301", "👩‍🚀", "🇫🇷", "a b.", "👍🏽"]
    async with driving(Corpus(words, "[red]\x07"), size=size) as d:
        for keys in (["1", "z"], ["4"], ["x"], ["escape", "2"], ["z"]):
            await d.press(*keys)
            assert {cell_len(line) for line in d.text.split("\n")} == {size[0]}
            assert not re.search("[\x1b\x07]", d.text)
            assert keys != ["1", "z"] or "[b]x[/]  ␛[31m" in d.text
        assert "[red]␇" in d.text


async def test_a_big_alphabet_scrolls_to_a_typed_character():
    async with driving(Corpus([chr(0x4E00 + n) * (1 + n % 3) for n in range(600)])) as d:
        assert "by frequency" in d.text
        await d.press("/", chr(0x4E00 + 597), "enter")
        assert f" {chr(0x4E00 + 597)}<>" in d.text


@pytest.mark.parametrize("theme", colours.THEMES.values())
def test_ramps_are_monotonic_in_grey(theme):
    def grey(colour):
        red, green, blue = bytes.fromhex(colour[1:])
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    greys = list(map(grey, [theme.background, *colours.ramp(theme.heat)]))
    assert greys in (sorted(greys), sorted(greys, reverse=True))
    assert abs(grey(theme.heat[0]) - grey(theme.background)) > 20  # zero is not rare


async def test_keys_wait_for_the_engine(monkeypatch):
    from support import make_app

    app = make_app(Corpus(WORDS))
    start = app.session.worker.thread.start
    monkeypatch.setattr(app.session.worker.thread, "start", lambda: None)
    async with app.run_test() as pilot:
        d = Driver(app, pilot)
        await pilot.press("n", "n", "n")
        assert "Loading torch" in d.text
        start()
        await d.settle()
        assert d.learning.steps == 3
