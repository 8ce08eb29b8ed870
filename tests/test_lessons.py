"""Explanations and slow motion, against arithmetic done the slow way."""

import math
import re
from itertools import pairwise, product

import numpy as np
import pytest
from support import (
    MODELS,
    TINY,
    block,
    driving,
    pairs_of,
    plain_nll,
    plain_table,
    run_the_code,
    trained,
)

from bigram_tui.api.models import Model
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.scoring import Scores
from bigram_tui.lessons import explain, slow_motion
from bigram_tui.lessons.explain_word import explain_word
from bigram_tui.naming.invent import sampler_for
from bigram_tui.settings import Sampling, Training
from bigram_tui.views.matrix import MatrixView
from bigram_tui.views.page import Bars, Rows, Ruler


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
        await d.press("escape", "b", *["right"] * 7)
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


CASES = [(name, {}) for name in MODELS] + [(name, {"order": 3}) for name in ("counts", "neural")]


@pytest.mark.parametrize(("name", "options"), CASES)
def test_each_line_of_code_gives_the_number_beside_it(stars, name, options):
    run = trained(stars, name, **options, **({"steps": 30} if name == "neural" else {}))
    first, second = (stars.alphabet.chars.index(char) for char in "de")
    views = ["model", "difference", *(["weights", "gradient"] if name == "neural" else [])]
    views += ["counts"] if name == "counts" else []
    lessons = [[explain.explain_loss(run)], explain_word(run, "Aldebaran")]
    for view, cell in product(views, [(first, second), (0, 1), (first, 0)]):
        matrix = MatrixView.of(run, view, run.model.settings.smoothing or 1, "Al")
        lessons.append([explain.explain_cell(matrix, run, *cell)])
    if name == "neural":
        lessons.append(slow_motion.one_step(run, matrix.row_of(first), second, "d"))
    model = Model(run)
    for pages in lessons:
        assert run_the_code(pages, stars.words, options.get("order", 2), model=model, W=model.W)
    p = f"{math.exp(Scores(run, ['Alde']).of(0)[3]):.4g}"
    assert p in repr(lessons[2][0])


def test_the_code_for_weights_and_for_adam():
    words = [chr(0x4E00 + n) + chr(0x4E00 + n * 7 % 130) for n in range(130)]
    run = trained(
        Corpus(words[:100] + words[100:], weights=np.array([2.0] * 30 + [1] * 100)),
        "neural",
        steps=2,
    )
    for pages in ([explain.explain_loss(run)], slow_motion.one_step(run, 2, 8, "x")):
        assert run_the_code(pages, words + words[:30], W=Model(run).W)


def test_a_word_as_a_product_and_under_every_model(stars):
    counts, trigram, gru = (
        trained(stars, "counts", smoothing=1),
        trained(stars, "ngram", order=3),
        trained(stars, "gru"),
    )
    product, _, beside = explain_word(counts, "Vega", [trigram, gru])
    p = plain_table(stars.words, 1)
    chances = [p(*pair) for pair in pairs_of("Vega")]
    assert [row[1] for row in block(product, Bars).rows] == pytest.approx(chances)
    assert f"= {math.prod(chances):.3g}" in block(product, Bars).rows[-1][2]
    row = block(beside, Rows).rows[3]
    assert (row[0], row[1::2], row[2]) == ("a", ["g", "eg", ".Veg"], f"{chances[3]:.3f}")
    assert row[6] == f"{math.exp(Scores(gru, ['Vega']).of(0)[3]):.3f}"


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
