"""The exercise's trigram, by counting and as a net."""

import csv
from collections import Counter
from pathlib import Path

import pytest
import torch
import torch.nn.functional as F
from support import WORDS, driving, load

import bigram_tui as bt
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.settings import Training


def triples(words):
    return Counter(f"..{word}."[i : i + 3] for word in words for i in range(len(word) + 1))


def test_the_exercises_figures(real_lists):
    names, train = real_lists / "names.txt", real_lists / "names-train.txt"
    for k, nll in ((0, 2.185743), (0.1, 2.189540), (1, 2.212582)):
        assert bt.train(names, smoothing=k, order=3).nll == pytest.approx(nll, abs=1e-5)
    for k, nll in ((0.001, 2.267919), (0.1, 2.239424), (1, 2.251528), (10, 2.374252)):
        scores = bt.train(train, smoothing=k, order=3).score(real_lists / "names-test.txt")
        log_probs = [log_p for score in scores for log_p in score.log_probs]
        assert -sum(log_probs) / len(log_probs) == pytest.approx(nll, abs=1e-5)
    model = bt.train(names, order=3, steps=1000)
    losses = [model.losses[step - 1] for step in (1, 10, 100, 200, 1000)]
    assert losses == pytest.approx([3.802822, 3.228904, 2.520186, 2.392304, 2.250588], abs=1e-5)
    assert (model.N.shape, int((model.N.sum(1) > 0).sum())) == ((729, 27), 602)


def test_the_net_against_a_plain_loop():
    model = bt.train(WORDS, order=3, steps=8, lr=5)
    stoi, V = {char: i for i, char in enumerate(model.tokens)}, len(model.tokens)
    texts = list(triples(WORDS).elements())
    xs = torch.tensor([V * stoi[a] + stoi[b] for a, b, _ in texts])
    ys = torch.tensor([stoi[c] for *_, c in texts])
    W = torch.randn((V * V, V), generator=torch.Generator().manual_seed(2147483647))
    for loss in model.losses:
        W.requires_grad_().grad = None
        (own := F.cross_entropy(W[xs], ys) + 0.01 * (W**2).mean()).backward()
        assert loss == pytest.approx(own.item(), abs=1e-5)
        W = W.detach() - 5 * W.grad
    assert torch.allclose(model.W, W, atol=1e-5)
    model.save("m.safetensors")
    assert torch.equal(bt.load("m.safetensors").P, model.P)


def test_unsmoothed_draws_hold_only_triples_of_the_list():
    model = bt.train(WORDS, smoothing=0, order=3)
    for rules in ({}, {"ends_with": "lia"}):
        assert triples(model.sample(200, **rules)).keys() <= triples(WORDS).keys()


def test_its_limits(cli):
    result = cli("--train-only", "--order", 4)
    assert (result.code, "--model ngram" in result.err) == (2, True)
    with pytest.raises(bt.InputError, match="64,481,201 cells"):
        bt.train([chr(0x4E00 + n) for n in range(400)], model="counts", order=3)


def test_its_whole_table_as_csv():
    bt.train(WORDS, model="counts", order=3).export("t.csv")
    header, *rows = csv.reader(Path("t.csv").read_text("utf-8-sig").splitlines())
    cells = {
        row[0].rjust(2, ".") + last: float(count)
        for row in rows
        for last, count in zip(header[1:], row[1:], strict=True)
    }
    assert {text: n for text, n in cells.items() if n} == triples(WORDS)


async def test_its_matrix():
    names = load("names.txt")
    counts = triples(names.words)
    async with driving(names, training=Training("counts", order=3)) as d:
        await d.press("/", *"an", "enter")
        total = sum(n for text, n in counts.items() if text[:2] == "an")
        assert f"an → . (the end) {counts['an.']:,} of {total:,}" in d.text
        assert "trigram counts" in d.text
        await d.press("pagedown", "down")
        assert f"ba → . (the end) {counts['ba.']:,} of" in d.text


async def test_the_form_turns_both_into_the_trigram_and_back():
    async with driving(Corpus(WORDS)) as d:
        for typed, order in (("3", 3), ("2", 2)):
            await d.press("e", *["down"] * 5, "ctrl+u", typed, "enter")
            await d.until(lambda order=order: d.state.order == order)
            expected = bt.train(WORDS, order=order, smoothing=d.state.k).nll
            assert d.state.snapshot.counts_nll == pytest.approx(expected)
