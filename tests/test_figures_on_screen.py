"""Every figure says what it is of, and the pane, `x` and the command line agree."""

import re

import numpy as np
import pytest
import torch
from rich.color import Color, ColorSystem
from support import MODELS, NETS, TINY, WORDS, block, driving, load, trained

import bigram_tui as bt
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.history import held_out_losses
from bigram_tui.engine.models.nets.net import Net
from bigram_tui.engine.scoring import Scores
from bigram_tui.settings import Training
from bigram_tui.ui import colours
from bigram_tui.views.inside import inside
from bigram_tui.views.matrix import MatrixView
from bigram_tui.views.page import Pictures

OVERFIT = {"dropout": 0, "l2": 0, "steps": 400}


@pytest.mark.parametrize("name", [name for name in MODELS if name not in ("uniform", "counts")])
async def test_the_pane_x_and_the_summary_agree(name, cli):
    options = TINY if name in (*NETS, "lecture_mlp") else {"steps": 9} if name == "neural" else {}
    flags = [f"--{key}={value}" for key, value in options.items()]
    summary = cli("towns.txt", "--train-only", "--json", "--model", name, *flags).json
    async with driving("towns.txt", training=Training(name, **options)) as d:
        await d.press("3", "p", *(["t"] if name == "neural" else []))
        await d.trained()
        if name == "neural":
            await d.read(f"= loss {summary['loss']:.6f}")
        else:
            await d.read(f"training {summary['nll']:.4f}  held-out {summary['held_out_nll']:.4f}")
        await d.press("x")
        await d.read(f"= {summary['nll']:.6f}")
        assert name != "neural" or f"Step 9 read {summary['loss']:.6f}" in d.text


async def test_a_net_in_training_is_judged_on_a_pick_and_says_so(monkeypatch):
    async with driving("towns.txt") as d:
        await d.press("m", "end", "up", "up", "up", "enter")
        assert (d.state.model, d.learning.status) == ("gru", "ready")  # it waits for t, as all do
        await d.press("n", "n")
        shown = re.search(r"NLL: training ≈(\d\.\d{4})", d.text)[1]
        await d.press("x")
        assert "an even pick of" in d.text
        assert f"{float(re.search(r'= (.{8}); guessing', d.text)[1]):.4f}" == shown


def test_a_very_long_list_is_judged_on_a_pick(monkeypatch, stars):
    monkeypatch.setattr(Net, "affordable_pairs", 800)
    model = bt.train(stars.words, model="gru", holdout=0, steps=3)
    picked = [log_p for score in model.score(stars.words[::5]) for log_p in score.log_probs]
    assert (model.nll, model.summary()["nll_words"]) == (pytest.approx(-np.mean(picked)), 91)
    assert "on an even pick of 91 training words" in repr(model)


@pytest.mark.parametrize("options", [{"order": 3, "holdout": 0}, {}])
def test_the_ngram_has_one_figure(options):
    model = bt.train("names.txt", model="ngram", **options)
    log_probs = [log_p for score in model.score(model.corpus.words) for log_p in score.log_probs]
    assert model.losses[-1] == model.nll == pytest.approx(-np.mean(log_probs))


async def test_an_overfitted_net_says_which_weights_it_kept():
    corpus = Corpus(load("names.txt").words[::107])
    async with driving(corpus, training=Training("mlp", **OVERFIT)) as d:
        await d.trained()
        steps, nlls = held_out_losses(d.learning.curve.steps)
        best = int(steps[nlls.argmin()])
        assert best < 200
        await d.read(f"kept step {best}: best on held-out words")
        assert f"mlp at step {best}, its best" in d.text
    model = bt.train(corpus.words, model="mlp", **OVERFIT)
    model.save("m.safetensors")
    assert f"the weights of step {best}," in repr(bt.load("m.safetensors"))


async def test_counts_are_of_the_context_that_the_model_sees():
    names = load("names.txt")
    after = [m[1] for word in names.words for m in re.finditer("(?=nn(.))", word + ".")]
    async with driving(names, training=Training("ngram", order=3)) as d:
        await d.trained()
        await d.press("/", *"nn", "enter", "home", "right")
        assert f"nn → a {after.count('a'):,} of {len(after):,}" in d.text
        await d.press("x")
        assert f"“nn” comes {len(after):,} times, and {after.count('a'):,} of those" in d.text


def test_a_difference_is_of_like_against_like():
    run, n = trained(Corpus(WORDS), "mlp"), Corpus(WORDS).alphabet.chars.index
    starting = [word for word in WORDS if word.startswith("l")]
    counted = sum(word.startswith("le") for word in starting) / len(starting)
    p, pairs = np.exp(Scores(run, ["le"]).of(0)[1]), sum(len(word) + 1 for word in WORDS)
    cell = MatrixView.of(run, "difference", 0).cell(n("l"), n("e"))
    assert cell == pytest.approx((p - counted) * len(starting) / pairs, abs=1e-7)


@pytest.mark.parametrize("theme", colours.THEMES.values())
def test_close_looks_close_in_any_terminal(theme):
    names, middle = load("names.txt"), theme.signed[len(theme.signed) // 2]
    for steps, share in ((1, (0, 0.7)), (200, (0.99, 1))):
        view = MatrixView.of(trained(names, "neural", steps=steps), "difference", 1)
        papers = np.array(colours.papers(view.heat(view.rows(np.arange(27))), theme, True))
        assert share[0] <= (papers == middle).mean() <= share[1]
    for shade in theme.signed:
        shown = Color.parse(shade).downgrade(ColorSystem.EIGHT_BIT).get_truecolor()
        assert shown == pytest.approx(Color.parse(shade).triplet, abs=10)  # one step of grey


async def test_b_and_x_say_whose_they_are():
    async with driving(Corpus(WORDS), training=Training("gru", **TINY)) as d:
        await d.trained()
        await d.press("b")
        assert "This is neural, not gru" in d.text
        await d.press("escape", "3", "x")
        assert ("The loss of gru" in d.text, "P[xs, ys]" in d.text) == (True, False)


async def test_earlier_runs_are_told_apart():
    async with driving(Corpus(WORDS)) as d:
        for seed in "123":
            await d.press("n", "n", "e", *["down"] * 3, "ctrl+u", seed, "enter")
        await d.press("3", "z")
        legend = d.panes.training._draw(100, 20)[0]
        assert re.search("#1 seed 2147483647 .*#2 seed 1 .*#3 seed 2", legend.plain)
        assert len({span.style for span in legend.spans}) >= 4


@pytest.mark.parametrize(
    ("size", "across", "own_labels"),
    [((80, 24), 27, False), ((120, 30), 54, False), ((200, 55), 108, True)],
)
async def test_the_matrix_uses_the_room(size, across, own_labels):
    async with driving("names.txt", size=size) as d:
        cell, rows, columns = d.panes.matrix.heatmap.geometry
        assert (cell.width * columns, rows) == (across, 27)
        assert bool(re.search(r"(?m)^│ q ", d.text)) == own_labels
        assert all(text in d.text for text in ("row: before", "negative log-likelihood", "nearest"))
        await d.press("?", "right")
        assert "exp of each logit" in d.text


def test_embeddings_keep_their_distances_as_far_as_a_plane_can(stars):
    for size in (2, 6):
        run = trained(stars, "mlp", embedding=size)
        scatter = block(inside(run, "embeddings"), Pictures).pictures[0]
        C = run.model.module.embedding.weight.detach().double()
        C = C[[stars.symbols.index(label) for label in scatter.labels]]
        plane = torch.linalg.eigh(C.T.cov()).eigenvectors[:, -2:]
        assert torch.allclose(torch.pdist(torch.tensor(scatter.points)), torch.pdist(C @ plane))
    assert {
        a for a, role in zip(scatter.labels, scatter.roles, strict=True) if role == "second"
    } <= set("aeiouyAEIOUY")


def test_attention_is_what_the_transformer_gathers_by(stars, monkeypatch):
    run, gathered = trained(stars, "transformer", layers=2), []
    heats = block(inside(run, "attention", "Vega"), Pictures).pictures
    attend = torch.nn.functional.scaled_dot_product_attention

    def spy(q, k, v, **options):  # with the identity for values, torch gives its own weights
        gathered.extend(attend(q, k, torch.eye(5).expand(1, 2, 5, 5), **options)[0])
        return attend(q, k, v, **options)

    monkeypatch.setattr(torch.nn.functional, "scaled_dot_product_attention", spy)
    Scores(run, ["Vega"])
    assert len(heats) == 4
    for heat, weights in zip(heats, gathered, strict=True):
        assert np.allclose(heat.heat.clip(0), weights, atol=1e-6)


async def test_the_inside_is_live_and_exports(cli):
    async with driving("stars.txt", training=Training("transformer", **TINY)) as d:
        await d.trained()
        await d.press("v", "v")
        before = block(d.state.snapshot.inside, Pictures).pictures[0].points
        await d.press("n", "n", "n")
        assert (block(d.state.snapshot.inside, Pictures).pictures[0].points != before).any()
        await d.press("v", "w", *"Vega", "enter")
        assert re.search(r"layer 1 head 2", d.text)
        assert block(d.state.snapshot.inside, Pictures).pictures[0].rows == list(".Vega")
    assert cli("stars.txt", "--export", "a.svg", "--view", "attention", "--steps", 2).code == 0
    assert cli("stars.txt", "--export", "a.csv", "--view", "attention", "--steps", 2).code == 2


def test_the_next_lectures_mlp():
    model = bt.train("names.txt", model="lecture_mlp", steps=3)
    assert (model.summary()["parameters"], model.settings["optimizer"]) == (3481, "descent")
    C, W1, b1, W2, b2 = model._run.model.tensors().values()
    logits = torch.tanh(C[[0, 5, 13]].view(6) @ W1.T + b1) @ W2.T + b2
    assert model.score("emma").log_probs[2] == pytest.approx(logits.log_softmax(0)[13].item(), 1e-5)
