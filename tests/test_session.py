"""Edits in the app: each is applied whole or not at all, and none is lost."""

import random
import re
import threading
from functools import partial
from pathlib import Path

import pytest
from support import NETS, TINY, WORDS, driving, plain_nll, plain_table, trained

import bigram_tui as bt
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine import store
from bigram_tui.readers.source import Fetched
from bigram_tui.settings import Training
from bigram_tui.ui.screens import opening
from bigram_tui.ui.session import runs, session
from bigram_tui.ui.session.background import Background
from bigram_tui.ui.session.jobs import ChooseModel


def small(model="counts", **options):
    return driving(Corpus(WORDS, "small.txt"), training=Training(model, **options))


async def fill(d, **texts):
    """Open the training form, type these, and press enter."""
    await d.press("e")
    for name, text in texts.items():
        d.app.screen.fields[name].value = str(text)
    await d.press("enter")


@pytest.mark.parametrize("answer", ["y", "s", "n"])
async def test_a_new_seed_after_a_long_run_starts_again_or_saves_first(monkeypatch, answer):
    monkeypatch.setattr(session, "LONG_RUN", 0)
    async with small("lstm", **TINY) as d:
        await d.trained()
        before = await d.engine(lambda runs: runs.run("lstm").nll())
        await fill(d, seed=5)
        await d.read("unsaved training")
        await d.press(answer)
        if answer == "n":
            assert (d.learning.settings["seed"], d.learning.earlier) == (2147483647, ())
            return
        if answer == "s":
            await d.press("enter")
            assert bt.load("small-lstm.safetensors").nll == before
        await d.until(lambda: d.learning.settings["seed"] == 5 and len(d.app.screen_stack) == 1)
        await d.trained()
        assert (d.learning.steps, len(d.learning.earlier)) == (TINY["steps"], 1)


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ({"hidden": 64, "heads": 3, "lr": 0.5}, "heads 3 must divide hidden 64"),
        ({"batch": 4096, "lr": 0.5}, "smaller batch"),
        ({"holdout": 99}, "hold out leaves none"),
        ({"hidden": 4096, "layers": 9}, "parameters"),
    ],
)
async def test_a_refused_edit_changes_nothing(texts, cause):
    corpus = Corpus([word * 50 for word in WORDS])
    async with driving(corpus, training=Training("transformer", **TINY | {"hidden": 32})) as d:
        await d.trained()
        run, before = await d.engine(lambda runs: runs.run("transformer")), d.learning
        await fill(d, **texts)
        form = d.app.screen
        assert cause in str(form.problem.content)
        assert {name: form.fields[name].value for name in texts} == {
            name: str(text) for name, text in texts.items()
        }
        await d.press("escape")
        assert await d.engine(lambda runs: runs.run("transformer")) is run
        assert (d.learning.settings, d.learning.asked) == (before.settings, before.asked)
        await d.press("r")
        assert (d.learning.status, d.learning.settings, d.said) == ("ready", before.settings, "")


async def test_a_new_rate_within_a_round_leaves_the_round_its_steps():
    async with driving("names.txt") as d:
        await d.press("p", "p", "t", "e", *"10", "enter")
        assert (d.learning.status, d.learning.settings["lr"]) == ("running", 10)
        await d.press("p", "p")
        await d.trained()
        assert "step 200/200 · done" in d.text


async def test_the_last_source_asked_for_wins(monkeypatch):
    saved, release = store.dump(trained(Corpus(WORDS, "slow.txt"), "counts")), threading.Event()

    def slowly(*_):
        release.wait()
        return Fetched("slow.safetensors", saved)

    monkeypatch.setattr(opening, "fetch", slowly)
    async with small() as d:
        await d.press("o", "down", "enter", "x", "enter")
        slow = d.app.screen._reader.thread
        await d.press("escape", "o", "end", "enter")
        await d.read("towns.txt ·")
        release.set()
        slow.join()
        await d.settle()
        assert d.state.project.corpus.source == "towns.txt"


@pytest.mark.parametrize("keys", [["ctrl+s"], ["E"], ["4", "space", "*", "s"]])
async def test_nothing_is_written_over_the_open_list(keys):
    Path("own.csv").write_text("\n".join(WORDS))
    async with driving("own.csv") as d:
        await d.press(*keys, *"./own.csv", "enter")
        assert "it is the list being read" in d.said
        assert len(d.app.screen_stack) == 1
    assert Path("own.csv").read_text().split() == WORDS


async def test_an_exported_loss_has_the_counts_line_that_is_on_screen():
    line = f"counts {plain_nll(plain_table(WORDS, 100), WORDS):.3f}"
    async with small(smoothing=30) as d:
        await d.press("]", "n", "z")
        assert line in d.text
        await d.press("E", "enter")
    assert line in Path("small-loss.svg").read_text("utf-8")


@pytest.mark.parametrize(("method", "key"), [("restart", "r"), ("learning", "v"), ("run", "x")])
async def test_an_unexpected_error_is_logged_with_its_traceback(monkeypatch, method, key):
    def broken(*_):
        raise KeyError("on purpose")

    async with small() as d:
        with monkeypatch.context() as patch:
            patch.setattr(runs.Runs, method, broken)
            await d.pilot.press(key)
            await d.until(lambda: "unexpected" in d.said + d.text)
        message = d.said or d.app.screen.pages[0].blocks[0]
        await d.press("escape", "n")
        assert d.learning.steps == 1  # the engine lives on
        d.app.clear_notifications()
    log = Path(message.split(" is in ")[1]).read_text("utf-8")
    assert re.search(r"(?s)Traceback.*in broken.*on purpose", log)


EDITS = {
    "lr": [0.01, 0.5, 0, "x", ""], "l2": [0, 0.2, -1], "steps": [3, 40, 0, ""], "seed": [1, 2, -1],
    "hidden": [6, 8, 4096, 0], "heads": [2, 3, 5], "layers": [1, 2, 16], "batch": [2, 5, 4096, ""],
    "dropout": [0, 0.2, 2], "holdout": [0, 2, 99], "order": [2, 3, 99],
}  # fmt: skip


@pytest.mark.parametrize("seed", range(4))
async def test_after_any_edits_the_settings_on_screen_are_the_engines(seed):
    """The reference is a plain record of the edits that the form accepted."""
    rng, accepted, refusals = random.Random(seed), {}, 0
    async with driving(Corpus(WORDS), size=(200, 30)) as d:
        await d.press("3", "z", "p", "p")
        for _ in range(25):
            if rng.random() < 0.25:
                d.session.do(ChooseModel(rng.choice(["neural", "ngram", *NETS])))
            await d.press(rng.choice("nntr]"))
            name, before = d.state.learner, d.learning.settings
            offered = sorted(EDITS.keys() & {*d.state.traits(name).options, "holdout"})
            texts = {key: rng.choice(EDITS[key]) for key in rng.sample(offered, 2)}
            if texts.get("hidden") == 4096 and "layers" in d.learning.settings:
                texts["layers"] = 16  # too big to build, where one layer would only be slow
            await fill(d, **texts)
            if len(d.app.screen_stack) > 1:
                refusals += 1
                await d.press("escape")
                assert d.learning.settings == before or name == "ngram"  # which picks its order
            else:
                accepted.setdefault(name, {}).update(texts)
            await d.until(lambda: d.learning.status != "running" or d.state.learner != "ngram")
            engines = await d.engine(lambda runs, name=name: runs.run(name).in_effect())
            assert d.learning.settings == engines
            for key, value in engines.items():
                shown = f"{value:g}" if isinstance(value, float) else value
                called = {"lr": "rate", "l2": "(L2 penalty|decay)"}.get(key, key)
                assert re.search(f"{called} {re.escape(str(shown))}", d.text)
            for key, text in accepted.get(name, {}).items():
                assert text == "" or engines[key] == text
    assert 3 < refusals < 22


def test_work_that_is_overtaken_while_it_waits_never_begins():
    begun, threads, background = [], [], Background(lambda function: function())
    for number in range(20):
        background.start(partial(begun.append, number), bool, bool, wait=1)
        threads.append(background.thread)
    for thread in threads:
        thread.join()
    assert begun == [19]
