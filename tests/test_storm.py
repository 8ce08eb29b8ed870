"""A seeded storm of keys, clicks, pastes and resizes. BIGRAM_TUI_STORM sets how many."""

import asyncio
import os
import random
import threading
from dataclasses import replace
from pathlib import Path

from support import driving
from textual import events
from textual.geometry import Size
from textual.keys import _character_to_key

from bigram_tui.lessons.experiments import MENU
from bigram_tui.naming.invent import sampler_for
from bigram_tui.ui.keys import EVERY_KEY

EVENTS = int(os.environ.get("BIGRAM_TUI_STORM", 300))
KEYS = [key.binding.split(",")[0] for key in EVERY_KEY.values() if key.key != "ctrl+z"]
KEYS += ["up", "down", "left", "right", "tab", "enter", "escape"] * 4
KEYS += ["pageup", "pagedown", "home", "end", "backspace", "shift+tab", "0", "5", "7", "k"]
PASTES = ["", "李\x1b[2J", "[/]", "a" * 999, "1e30", "-1", "(a|b)*", "one\ntwo", "odd.txt", "x.csv"]
PASTES += ["N.csv", "both.csv", "2-3", "CVC"]


# Screens that lie too deep for chance alone. "@" marks a paste.
ROUTES = [f"a {key}" for key in MENU] + ["? right", "g . . 1", "i u", "w b o b enter x right E"]
ROUTES += [f"o down enter @{name} enter" for name in ("N.csv", "both.csv")]
ROUTES += ["m end up enter v v t", "i space delete *"]


def press(app, key):
    char = key if len(key) == 1 else " " if key == "space" else None
    app.post_message(events.Key(_character_to_key(key) if len(key) == 1 else key, char))


async def follow(d, route):
    await d.press("escape", "escape")
    for key in route.split():
        if key.startswith("@"):
            d.app.post_message(events.Paste(key[1:]))
        else:
            await d.press(key)


def act(app, rng):
    roll, (width, height) = rng.random(), app.size
    if roll < 0.86:
        press(app, rng.choice(KEYS))
    elif roll < 0.94:
        x, y = rng.randrange(width), rng.randrange(height)
        wheel = rng.choice([[events.MouseScrollDown], [events.MouseScrollUp]])
        for kind in wheel if roll < 0.88 else [events.MouseDown, events.MouseUp]:
            app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
    elif roll < 0.97:
        app.post_message(events.Paste(rng.choice(PASTES)))
    else:
        size = Size(
            *rng.choice([(20, 5), (80, 24), (140, 45), (rng.randint(20, 99), rng.randint(5, 30))])
        )
        app._driver._size = size
        app.post_message(events.Resize(size, size))


async def test_a_storm(monkeypatch):
    from bigram_tui.ui.screens import saving

    rng = random.Random(int(os.environ.get("BIGRAM_TUI_STORM_SEED", 0)))
    Path("odd.txt").write_text("[b]\n李明\n\x1b[0m\na.b\n", "utf-8")
    Path("N.csv").write_text("0,1,1\n1,0,1\n1,1,0\n")
    Path("both.csv").write_text("first,last,n\nann,lee,3\nbob,ray,1\n")
    Path("[red]x[", "]").mkdir(parents=True)
    folder = Path.cwd()
    before, problems, write = set(threading.enumerate()), [], saving.check_output

    def inside(path, *others):
        """The storm types paths too, and must not write outside its own folder."""
        write(path if path.resolve().is_relative_to(Path.cwd()) else Path("no/where"), *others)

    monkeypatch.setattr(saving, "check_output", inside)
    async with driving("stars.txt") as d:
        app = d.app
        monkeypatch.setattr(app, "exit", lambda: None)
        monkeypatch.setattr(app, "notify", lambda text, **_: problems.append(text))
        for count in range(EVENTS):
            act(app, rng)
            await asyncio.sleep(rng.choice([0, 0, 0.002, 0.02]))
            if count % 50 == 49:
                await d.settle()
                await check_nothing_is_stale(d)
            if count % 15 == 0:
                await follow(d, ROUTES[count // 15 % len(ROUTES)])
        monkeypatch.undo()
    assert [text for text in problems if "unexpected" in text] == []
    assert list(folder.rglob("errors.log")) == []
    app.session.worker.thread.join(60)
    left = set(threading.enumerate()) - before
    assert [thread.name for thread in left if not thread.name.startswith("asyncio")] == []


async def check_nothing_is_stale(d):
    state = d.state
    assert d.panes.matrix.heatmap.scene.matrix.corpus is state.project.corpus

    def draw(runs):
        still = d.state.question == state.question and not runs.active
        if not still:
            return None
        rejects = state.favourites.rejects
        more = replace(state.sampling, n=state.sampling.n + len(rejects))
        words, _ = sampler_for(runs.run(state.model), more).found()
        return [word for word in words if word not in rejects][: state.sampling.n]

    if state.drawn_is_current and not state.drawn.problem:
        fresh = await d.engine(draw)
        await d.settle()
        assert fresh is None or d.state.question != state.question or d.words == fresh
