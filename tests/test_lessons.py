"""The tour, the explanations and the experiments, against arithmetic done the slow way."""

import math
import re
from itertools import pairwise

import pytest
import torch
from support import MODELS, TINY, driving, load, plain_counts, plain_nll, plain_table, trained

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.split import hold_out
from bigram_tui.lessons import experiments, explain, slow_motion
from bigram_tui.lessons.page import Plots, Rows, Ruler
from bigram_tui.naming.invent import sampler_for
from bigram_tui.settings import Sampling, Training
from bigram_tui.views.matrix import MatrixView

LISTS = ["stars.txt", "names.txt", "startups.txt", "molecules.smi", "chinese-names.txt"]


@pytest.fixture(params=LISTS)
def corpus(request):
    real = request.param not in ("stars.txt", "names.txt")
    return load(request.getfixturevalue("real_lists") / request.param if real else request.param)


def block(page, kind):
    return next(each for each in page.blocks if isinstance(each, kind))


def prose(page):
    return " ".join(each for each in page.blocks if isinstance(each, str))


def default_k(words):
    return min(
        1,
        float(f"{0.0095 * plain_counts(words).total() / (len(set(''.join(words))) + 1) ** 2:.2g}"),
    )


async def test_the_tour(corpus):
    words, size = corpus.words, len(set("".join(corpus.words))) + 1
    counts = plain_counts(words)
    top = max(counts.values())
    async with driving(corpus) as d:
        await d.press("s", "]")
        before, samples, texts = d.state.question, d.words, []
        await d.press("g")
        while d.state.tour:
            stop, lines = d.state.tour.stop, d.panes.card.lines(*d.panes.card.size)
            assert all(line.plain.strip() in d.text for line in lines)
            texts.append(stop.text)
            if stop.title == "The unseen pair":
                assert "log-likelihood -inf" in d.text
                assert plain_counts([stop.word]).keys() - counts.keys()
            await d.press(".")
        assert (d.state.question, d.words) == (before, samples)
    assert len(texts) == 11
    assert f"is {len(words[0]) + 1} pairs" in texts[0]
    assert f"at {top:,}." in texts[1]
    rows = {
        sum(n for (a, _), n in counts.items() if a == x) for (x, _), n in counts.items() if n == top
    }
    assert any(
        f"{top:,} of the {row:,} in its row, so p = {top / row:.3f}" in texts[2] for row in rows
    )
    nll = plain_nll(plain_table(words, default_k(words)), words)
    assert f"= {math.log(size):.3f}. The counts cost {nll:.3f}" in texts[4]
    assert f"three {size**3:,}" in texts[10]


async def test_the_tour_leaves_a_model_as_it_was(stars):
    async with driving(stars) as d:
        await d.press("n", "g", ".", ",")
        assert "Tour 1/11" in d.text
        await d.press(*"." * 8, "n", "n", "n")
        assert d.learning.steps == 3
        await d.press("escape")
        assert (d.learning.steps, "Tour" in d.text) == (1, False)


async def test_the_experiments(corpus):
    pages = []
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
    part = experiments.small(corpus)[0]
    words, chars = part.words, "\n" + "".join(sorted(set("".join(part.words))))
    counts, k = plain_counts(words), default_k(words)

    held = {words[i] for i in hold_out(part, None)}
    sides = [[word for word in words if (word in held) == side] for side in (False, True)]
    values, *rows = block(sweeps, Rows).rows[:3]
    for column, value in enumerate(values[1:], start=1):
        p = plain_table(sides[0], float(value), words)
        assert [row[column] for row in rows] == [f"{plain_nll(p, side):.4f}" for side in sides]
    best = re.search(r"k = (\S+) and", prose(sweeps))[1]
    assert rows[1][values.index(best)] == min(rows[1][1:], key=float)

    W = torch.randn(len(chars), len(chars), generator=torch.Generator().manual_seed(2147483647))
    N = torch.tensor([[float(counts[a, b]) for b in chars] for a in chars])
    distance = block(rediscovery, Plots).plots[0].series[0].y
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
    for experiment in experiments.EXPERIMENTS:
        assert "nan" not in prose([pages for pages in experiment(Corpus(words), 1) if pages][-1][0])


async def test_explanations_and_slow_motion():
    words = ["ab", "abb", "b", "ba"]
    async with driving(Corpus(words), training=Training("counts", smoothing=1)) as d:
        await d.press("/", "a", "enter", "x")
        assert "(2 + 1) / (3 + 3 × 1) = 0.5" in d.text
        await d.press("escape", "3", "x")
        assert f"/ 12 = {plain_nll(plain_table(words, 1), words):.6f}" in d.text
        await d.press("escape", "4", "down", "x")
        word = d.words[1]
        assert f"pairs = {plain_nll(plain_table(words, 1), [word]):.4f}" in d.text
        await d.press("escape", "d", *["right"] * (2 * len(word) + 1))
        assert f"ends the word: {word} " in d.text
        await d.press("escape", "b", *["right"] * 6)
        stepped = float(block(d.app.screen.pages[-1], Rows).rows[-1][-1])
        await d.press("escape", "n", "V")
        assert d.state.snapshot.predicted.W[1, 2] == pytest.approx(stepped, abs=1e-4)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize(
    "knobs", [{}, {"invent": True, "unfiltered": True, "ends_with": "a", "top_k": 9}]
)
def test_slow_motion_replays_the_samplers_own_draw(stars, name, knobs):
    run = trained(stars, name, **({"steps": 99} if name == "neural" else {}))
    sampling = Sampling(15, **knobs)
    word = sampler_for(run, sampling).words()[14]
    rulers = [block(page, Ruler) for page in slow_motion.one_draw(run, sampling, word)[1::2]]
    landed = [int((ruler.shares.cumsum() <= ruler.u).sum()) for ruler in rulers]
    assert "".join(run.corpus.alphabet.chars[token] for token in landed) == word + "\n"


@pytest.mark.parametrize("name", MODELS)
def test_every_model_explains_a_cell_and_its_loss(stars, name):
    run = trained(stars, name, **({"steps": 30} if name == "neural" else {}))
    first, second = (stars.alphabet.chars.index(char) for char in "de")
    grid = MatrixView.of(run, "model", 1, "Al")
    page = explain.explain_cell(grid, run, first, second)
    p = f"{math.exp(run.model.score(run.corpus.encode(['Alde']))[3]):.4g}"
    assert p in (block(page, Rows).rows[-1][-1] if name == "ngram" else prose(page))
    assert f"= {run.nll():.6f}" in prose(explain.explain_loss(run))


async def test_the_leaderboard_fills(monkeypatch):
    from bigram_tui.engine import compare

    run = compare.Run
    tiny = lambda corpus, asked, among: run(corpus, Training(asked.model, **TINY), among)  # noqa: E731
    monkeypatch.setattr(compare, "Run", tiny)
    async with driving("stars.txt") as d:
        await d.press("C", "escape", "C")
        await d.read("10 of 10 finished")
        rows = block(d.app.screen.pages[0], Rows).rows
        assert all(float(a[1]) <= float(b[1]) for a, b in pairwise(rows))
        assert all(re.search(rf"{row[0]} +{row[1]}", d.text) for row in rows)
