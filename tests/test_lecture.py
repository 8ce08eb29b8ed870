"""The lecture's figures, on the lecture's own list."""

import math

import numpy as np
import pytest
from support import driving, load, trained

from bigram_tui.engine.history import losses
from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.sampler import Sampler
from bigram_tui.engine.scoring import Scores
from bigram_tui.settings import Sampling, Training

COUNTED = ["mor", "axx", "minaymoryles", "kondlaisah", "anchshizarie"]
LEARNED = ["mor", "axx", "minaymoryles", "kondmaisah", "anchthizarie"]
LOSSES = {
    1: 3.768619, 10: 2.718830, 20: 2.588681, 30: 2.544170, 40: 2.522773, 50: 2.510758,
    60: 2.503295, 70: 2.498288, 80: 2.494736, 90: 2.492117, 100: 2.490130, 200: 2.482996,
}  # fmt: skip
ANDREJQ = {
    0: [-1.9829, -1.8296, -3.2594, -2.5620, -2.0127, -5.9171, -math.inf, -2.2736],
    1: [-1.9835, -1.8302, -3.2594, -2.5646, -2.0143, -5.9004, -7.9817, -2.3331],
}


def test_the_summary(cli, real_lists):
    result = cli(real_lists / "names.txt", "--train-only", "--json", "--steps", 100).json
    corpus = result["corpus"]
    figures = [corpus[key] for key in ("words", "alphabet", "pairs", "shortest", "longest")]
    assert figures == [32033, 26, 228146, "an", "muhammadibrahim"]
    top = [["n.", 6763], ["a.", 6640], ["an", 5438], [".a", 4410], ["e.", 3983]]
    assert corpus["top_pairs"][:5] == top
    assert result["loss"] == pytest.approx(LOSSES[100], abs=1e-5)
    assert result["samples"] == LEARNED


@pytest.mark.parametrize(
    ("name", "k", "nll"),
    [("uniform", None, 3.295837), ("counts", 0, 2.454014), ("counts", None, 2.454577)],
)
def test_counted_losses(lecture, name, k, nll):
    assert trained(lecture, name, smoothing=k).nll() == pytest.approx(nll, abs=1e-6)


@pytest.mark.parametrize("k", ANDREJQ)
def test_andrejq(lecture, k):
    scores = Scores(trained(lecture, "counts", smoothing=k), ["andrejq"])
    assert scores.of(0).tolist() == pytest.approx(ANDREJQ[k], abs=5e-5)


def test_every_step_and_convergence(lecture):
    run = trained(lecture, "neural")
    curve = losses(run.history.curve)[1]
    assert len(curve) == 200
    assert {step: curve[step - 1] for step in LOSSES} == pytest.approx(LOSSES, abs=1e-5)
    *_, last = run.converge()
    assert (last.loss, run.nll()) == pytest.approx((2.480399, 2.460362), abs=1e-5)


def test_no_penalty_converges_to_the_counts(lecture):
    run = trained(lecture, "neural", l2=0, steps=5000)
    assert 0 < run.nll() - 2.454014 < 4e-4


@pytest.mark.parametrize("n", [5, 1000])
def test_samples(lecture, n):
    assert Sampler(Run(lecture, Training("counts")), Sampling(n)).words()[:5] == COUNTED


async def test_the_app_agrees(lecture):
    async with driving(lecture) as d:
        assert d.words == COUNTED
        assert "uniform 3.296" in d.text
        await d.press("w", *"andrejq", "enter")
        assert all(f"{value:.4f}" in d.text for value in ANDREJQ[1])
        await d.press("escape", "p", "e", "down", "down", *"100", "enter", "t")
        await d.trained()
        assert d.words == LEARNED
        assert losses(d.learning.curve.steps)[1][-1] == pytest.approx(LOSSES[100], abs=1e-5)


@pytest.mark.parametrize("name", ["molecules.smi", "startups.txt", "spanish-cities.txt"])
def test_defaults_stay_sound_on_other_lists(real_lists, name):
    corpus = load(real_lists / name)
    run = trained(corpus, "neural")
    assert (np.diff(losses(run.history.curve)[1]) <= 0).all()
    assert abs(run.nll() - trained(corpus, "counts").nll()) < 0.15
