"""The experiments, against arithmetic done the slow way."""

import math
import re
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
import torch
from support import (
    block,
    default_k,
    driving,
    load,
    plain_counts,
    plain_nll,
    plain_table,
    prose,
    run_the_code,
)

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.split import hold_out
from bigram_tui.errors import InputError
from bigram_tui.lessons.experiments import MENU, bigram, experiment
from bigram_tui.lessons.experiments.parts import few_and_held, small
from bigram_tui.ui.colours import DARK
from bigram_tui.ui.widgets import plot
from bigram_tui.views.page import Bars, Pictures, Plot, Rows
from bigram_tui.views.page_figure import page_figure


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(bigram, "pause", lambda seconds: ())


def last_page(key, corpus):
    return [pages for pages in experiment(key, corpus, 1) if pages][-1][0]


async def test_the_experiments(any_list):
    corpus, pages = any_list, []
    async with driving(corpus) as d:
        await d.press("a")
        for key in "1234567":
            await d.press(key)
            await d.until(lambda: d.session.worker._lesson is None)
            await d.settle()
            assert "↓ scrolls" not in d.text, key
            assert "…" not in "".join(d.text.split("\n")[1:-1]) or key == "7"
            pages.append(d.app.screen.pages[0])
    sweeps, rediscovery, rates, keepdim, samples, growth, notebook = pages
    part = small(corpus)[0]
    words, chars = part.words, "\n" + "".join(sorted(set("".join(part.words))))
    counts, k = plain_counts(words), default_k(words)

    few, held = ([words[i] for i in index] for index in few_and_held(part, 200))
    assert not set(few) & set(held)
    table = block(sweeps, Rows)
    for column, value in enumerate(table.header[1:], start=1):
        p = plain_table(few, float(value), words)
        expected = [f"{plain_nll(p, side):.4f}" for side in (few, held)]
        assert [row[column] for row in table.rows] == expected
    best = table.header.index(re.search(r"smoothing k = ([\d.]*\d)", prose(sweeps))[1])
    assert table.rows[1][best] == min(table.rows[1][1:], key=float)
    assert 1 < best < len(table.header) - 1 or "tried:" in prose(sweeps)

    W = torch.randn(len(chars), len(chars), generator=torch.Generator().manual_seed(2147483647))
    N = torch.tensor([[float(counts[a, b]) for b in chars] for a in chars])
    distance = block(rediscovery, Pictures).pictures[2].series[0].y
    gap = (W.softmax(1) * N.sum(1, keepdim=True) - N).abs().sum() / 2 / N.sum()
    assert distance[0] == pytest.approx(gap.item(), abs=1e-5)
    assert distance[-1] < distance[0] / 10

    low, right, high = block(rates, Rows).rows
    V = W.clone()
    for _ in range(100):
        loss = -(N * V.log_softmax(1)).sum() / N.sum() + 0.01 * V.square().mean()
        slope = (V.softmax(1) * N.sum(1, keepdim=True) - N) / N.sum() + 0.02 * V / V.numel()
        V -= float(right[1]) * slope
    assert float(right[2]) == pytest.approx(loss.item(), abs=2e-4)
    assert float(low[2]) > float(right[2])
    assert (right[3][0], high[3][0] != "0") == ("0", True)

    totals = (N + k).sum(1).tolist()
    wrong = sum((counts["\n", b] + k) / total for b, total in zip(chars, totals, strict=True))
    assert block(keepdim, Rows).rows[0][4::5] == ["1.000", f"{wrong:.3f}"]

    assert f"NLL {plain_nll(plain_table(words, k), words):.3f}" in block(samples, Rows).header[1]

    for length in (1, 2, 4):
        padded = ("\n" * length + word for word in corpus.words)
        seen = {word[i : i + length] for word in padded for i in range(len(word) - length + 1)}
        assert block(growth, Rows).rows[length - 1][2] == f"{len(seen):,}"

    if part is corpus:
        P, generator, word = (N + k) / (N + k).sum(1, keepdim=True), torch.Generator(), "\n"
        generator.manual_seed(2147483647)
        while word == "\n" or word[-1] != "\n":
            word += chars[torch.multinomial(P[chars.index(word[-1])], 1, True, generator=generator)]
        assert block(notebook, Rows).rows[0][1] == word.strip("\n")


@pytest.mark.parametrize("words", [["a"], ["aa", "a"], ["ab", "ba"]])
def test_experiments_on_the_smallest_lists(words):
    for key in MENU:
        try:
            said = prose(last_page(key, Corpus(words)))
        except InputError as error:
            said = str(error)
        assert "nan" not in said


def test_smoothing_makes_a_U_on_the_names():
    for one in block(last_page("1", load("names.txt")), Pictures).pictures:
        training, held_out = (series.y for series in one.series)
        assert held_out.min() < min(held_out[0], held_out[-1]) - 0.05
        assert (training < held_out).all()


def test_a_log_axis_says_so_and_k_has_one_meaning(stars):
    for key in "1269r":
        page = last_page(key, stars)
        for one in block(page, Pictures).pictures:
            if isinstance(one, Plot):
                top, *_, bottom = (line.plain for line in plot.draw(one, 70, 12, DARK))
                assert ("(log)" in top, "(log)" in bottom) == (one.log_y, one.log_x)
        assert key != "6" or not re.search(r"\bk\b", repr(page))


def test_many_draws(stars):
    p, rows = plain_table(stars.words, default_k(stars.words)), block(last_page("8", stars), Bars)
    for (label, share, _), goal in zip(rows.rows, rows.goals, strict=True):
        assert goal == pytest.approx(p("a", label.replace(".", "\n")))
        assert abs(share - goal) < 4 * math.sqrt(goal / 10_000)


def test_dev_chooses_and_test_reports(stars):
    def triples(words):
        padded = ("\n\n" + word + "\n" for word in words)
        return Counter(text[i : i + 3] for text in padded for i in range(len(text) - 2))

    def nll(words, k):
        costs = (
            -n * math.log((N[text] + k) / (rows[text[:2]] + k * stars.alphabet.size))
            for text, n in triples(words).items()
        )
        return sum(costs) / triples(words).total()

    test = [stars.words[i] for i in hold_out(stars, 45)]
    rest = [word for word in stars.words if word not in test]
    dev = [rest[i] for i in hold_out(Corpus(rest), 45)]
    N, rows = triples(word for word in rest if word not in dev), Counter()
    for text, n in N.items():
        rows[text[:2]] += n
    page = last_page("9", stars)
    ks = list(map(float, block(page, Rows).header[1:]))
    assert block(page, Rows).rows[1][1:] == [f"{nll(dev, k):.3f}" for k in ks]
    best = min(ks, key=lambda k: nll(dev, k))
    assert f"k = {best:g}. With that k alone, the test NLL is {nll(test, best):.4f}" in prose(page)


def test_the_code_of_the_experiments(stars):
    W = torch.randn((stars.alphabet.size,) * 2, generator=torch.Generator().manual_seed(1))
    assert run_the_code([last_page("4", stars), last_page("w", stars)], stars.words, W=W) == 6


def test_overfitting_and_the_sweep_show_a_turn():
    names = load("names.txt")
    batches, held_out = block(last_page("o", names), Pictures).pictures[0].series
    assert held_out.y[held_out.best] == held_out.y.min() < held_out.y[-1] - 0.3
    assert batches.y[-20:].mean() < held_out.y.min() - 0.5
    (swept,) = block(last_page("r", names), Pictures).pictures[0].series
    assert 0.03 < swept.x[swept.best] < 3  # the lecture settles on 0.1
    assert swept.y[swept.best] < min(swept.y[0], swept.y[-1]) - 0.1


@pytest.mark.parametrize("key", MENU)
def test_each_is_a_picture_whose_text_stays_text(key):
    words = [f"{word}$<" if i % 3 else word for i, word in enumerate(load("stars.txt").words[::12])]
    page = last_page(key, Corpus(words))
    drawn = ElementTree.fromstring(page_figure(page).as_bytes("svg"))
    assert page.title in "".join(drawn.itertext())
    assert "mathdefault" not in "".join(drawn.itertext())


async def test_the_menu_and_export(stars):
    async with driving(stars) as d:
        await d.press("a", "down", "down", "down", "enter")
        await d.read("The keepdim mistake")
        await d.press("right")
        await d.read("Three models")
        await d.press("E", *"e.png", "enter")
        await d.until(lambda: "exported" in d.said)
        assert Path("e.png").read_bytes().startswith(b"\x89PNG")
