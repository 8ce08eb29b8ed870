"""The screen for choosing names, and what a list remembers."""

import csv
import json
import re
from pathlib import Path

import pytest
from support import GODS, POETS, ROOT, driving, load

import bigram_tui as bt
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.naming.favourites import Favourites, folder
from bigram_tui.ui.session.jobs import Invent
from bigram_tui.ui.session.search import Search


@pytest.fixture
def gods():
    Path("gods.txt").write_text("\n".join(GODS))
    return load("gods.txt")


async def shown(d):
    await d.until(lambda: d.state.drawn_is_current)
    return [sample.word for sample in d.state.samples]


async def inventing(d):
    await d.press("i")
    await d.trained()
    return await shown(d)


@pytest.mark.parametrize("words", [GODS, POETS], ids=["words", "phrases"])
async def test_twenty_names_whole_and_figures_only_when_asked(words):
    async with driving(Corpus(words)) as d:
        names = await inventing(d)
        assert len(names) == 20
        assert all(name in d.text for name in names)
        assert not re.search(r" new |\d\.\d\d", d.text)
        await d.press("v")
        assert f"{d.state.samples[0].nll:.2f} ≈ {d.state.samples[0].nearest}" in d.text
        await d.press("v", "s")
        assert (await shown(d))[:20] == names
        assert all(name in d.text for name in d.words[20:40])


async def test_the_next_page_is_drawn_while_this_one_is_read(gods, monkeypatch):
    searches, draw_ahead = [], Search.draw_ahead
    monkeypatch.setattr(Search, "draw_ahead", lambda s: [draw_ahead(s), searches.append(s)])
    monkeypatch.setattr("bigram_tui.engine.sampling.sampler.batch_size", lambda *_: 64)
    async with driving(gods) as d:
        await inventing(d)
        await d.until(lambda: searches and searches[-1].next_page_is_ready)
        with monkeypatch.context() as patch:
            patch.setattr(searches[-1], "_chunks", iter(()))
            await d.press("s")
            names, seed = await shown(d), d.state.sampling.sample_seed
    assert names == bt.train(GODS, invent=True).sample(40, invent=True, sample_seed=seed)


async def test_it_tells_what_was_left_out_and_offers_no_plain_word():
    Path("gods.md").write_text("# Gods\n- Pan (has goat's legs)\n- " + "\n- ".join(GODS))
    async with driving("gods.md") as d:
        assert d.state.samples
        assert Invent().apply(d.state).samples == []
        await inventing(d)
        assert "1 line skipped · 1 remark" in d.text


async def test_rules_stars_and_saving():
    async with driving("towns.txt") as d:
        await inventing(d)
        await d.press("u", "k", "down", *"ton", "enter")
        words = await shown(d)
        assert len(set(words) - set(d.state.project.corpus.words)) == 20
        assert all(re.fullmatch("K.*ton", word) for word in words)
        assert "of this model's words fits" in d.text
        await d.press("space", "down", "space", "down", "space", "y")
        assert (d.app.clipboard, "3 stars" in d.text) == (words[2], True)
        await d.press("*", "space", "y")
        assert d.app.clipboard.split("\n") == words[1:3]
        await d.press("*", "s", "enter")
        assert Path("shortlist.txt").read_text().splitlines() == words[1:3]
        await d.press("=")
        assert d.state.sampling.like == words[2]
        assert words[2] not in await shown(d)
        await d.press("=", "u", "end", "7", "enter")
        await d.read("the list has no '7'")
        await d.press("i")
        assert (d.state.model, d.state.sampling.sample_seed) == ("counts", 2147483647)


async def test_stars_rejects_and_rules_come_back_with_their_list(gods):
    async with driving(gods) as d:
        await inventing(d)
        await d.press("u", *"th", "enter")
        starred, rejected, *others = await shown(d)
        seed = d.state.sampling.sample_seed
        await d.press("space", "down", "delete")
        assert (await shown(d))[:19] == [starred, *others]
    async with driving(load("gods.txt")) as d:
        await inventing(d)
        assert (d.state.sampling.starts_with, starred in d.text) == (("th",), True)
        await d.press("u", *["down"] * 12, "ctrl+u", *str(seed), "enter")
        assert (await shown(d))[:19] == [starred, *others]
        await d.press("*", "down", "space", "escape")
        assert (await shown(d))[1] == rejected
    async with driving("stars.txt") as d:
        await inventing(d)
        assert (d.state.sampling.starts_with, d.state.favourites.stars) == ((), ())


def test_they_survive_an_edit_or_a_move_of_the_list(gods):
    Favourites.of(gods).starred("Thalia", True)
    Path("moved.txt").write_text("\n".join(GODS))
    Path("gods.txt").write_text("\n".join(GODS[:30]))
    assert [Favourites.of(load(name)).stars for name in ("gods.txt", "moved.txt")] == [
        ("Thalia",)
    ] * 2


async def test_an_edited_block_file_is_read_again(gods):
    Path("block.txt").write_text("a\n")
    async with driving(gods) as d:
        await inventing(d)
        await d.press("u", *["down"] * 11, *"block.txt", "enter")
        assert "a" not in "".join(await shown(d)).lower()
        Path("block.txt").write_text("e\n")
        await d.press("u")
        assert "block.txt" in d.text
        await d.press("enter")
        letters = "".join(await shown(d)).lower()
        assert ("a" in letters, "e" in letters) == (True, False)


def test_two_windows_keep_each_others_stars(gods):
    one, other = Favourites.of(gods), Favourites.of(gods)
    one.starred("Thalia", True).starred("=1+1", True)
    both = other.starred("Thalia", True).starred("a,b", True)
    assert set(both.stars) == set(Favourites.of(gods).stars) == {"Thalia", "=1+1", "a,b"}
    both.save_stars(Path("out.csv"))
    rows = list(csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert rows == [["name"], ["'=1+1"], ["Thalia"], ["a,b"]]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_old_shortlist_carries_over_whole(gods, encoding):
    old = ["Zoë", "René Lefèvre", "Müller", "François", "Désirée"]
    data = "\r\n".join(old).encode(encoding)
    folder().mkdir(parents=True)
    (folder() / "shortlist.txt").write_bytes(data)
    Favourites.of(gods).starred("Thalia", True).starred("Müller", False)
    assert Favourites.of(gods).stars == (*old[:2], *old[3:], "Thalia")
    assert Favourites.of(load("stars.txt")).stars == tuple(old)
    assert (folder() / "shortlist.txt").read_bytes() == data


@pytest.mark.parametrize("text", ["{", "[]", '{"format": 2}', '{"format": 1, "stars": 3}'])
def test_a_file_of_stars_that_cannot_be_read_is_left_alone(gods, text):
    path = Favourites.of(gods).starred("Thalia", True).path
    path.write_text(text)
    kept = Favourites.of(gods).starred("Calliope", True)
    assert (path.read_text(), kept.stars, str(path) in kept.problem) == (text, ("Calliope",), True)


def test_format_1_of_the_stars_still_opens(gods):
    path = Favourites.of(gods).starred("x", True).path
    path.write_bytes((ROOT / "tests" / "saved" / "stars-format-1.json").read_bytes())
    kept, stored = Favourites.of(gods), json.loads(path.read_bytes())
    assert (kept.stars, kept.rejects, kept.rules) == (("Thalía",), ("Eron",), stored["rules"])
