"""What is particular to the nets. The promises that every model makes are tested for all."""

from dataclasses import replace
from itertools import islice, product

import numpy as np
import pytest
import torch

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.words import Words
from bigram_tui.engine.models import model_class
from bigram_tui.engine.models.nets.batches import long_and_short, shuffled
from bigram_tui.engine.optimizers import Adam
from bigram_tui.engine.run import Run
from bigram_tui.errors import DivergedError, InputError
from bigram_tui.settings import Training

NETS = ("mlp", "rnn", "gru", "lstm", "transformer")
NAMES = Corpus(["emma", "ava", "mia", "amelia", "eve", "liam", "levi", "al", "millie", "vi"])
V = 7  # a, e, i, l, m, v and the boundary

every_net = pytest.mark.parametrize("net", NETS)


def small(net, corpus=NAMES, **options):
    settings = {"hidden": 8, "layers": 2, "steps": 6, "batch": 4, "holdout": 0} | options
    return Run(corpus, Training(net, **settings))


def same(first, second):
    return all(torch.equal(first[name], second[name]) for name in first | second)


@pytest.mark.parametrize(
    ("net", "body"),
    [
        ("mlp", (3 * 5 + 1) * 8 + (8 + 1) * 8),
        ("rnn", (5 + 8 + 2) * 8 + (8 + 8 + 2) * 8),
        ("gru", 3 * ((5 + 8 + 2) * 8 + (8 + 8 + 2) * 8)),
        ("lstm", 4 * ((5 + 8 + 2) * 8 + (8 + 8 + 2) * 8)),
        ("transformer", (3 * 5 + 1) * 8 + 64 * 8 + 2 * (9 * 24 + 9 * 8 + 9 * 32 + 17 * 8)),
    ],
)
def test_parameters_are_counted_exactly(net, body):
    model = small(net, embedding=5, context=3).model
    allocated = sum(tensor.numel() for tensor in model.tensors().values())
    assert model.parameters == allocated == V * 5 + body + (8 + 1) * V


@every_net
def test_every_option_has_a_default(net):
    assert set(model_class(net).traits.options) - set(Run(NAMES, Training(net)).in_effect()) == {
        "seconds"
    }


@every_net
def test_a_run_repeats_whatever_happens_between_its_steps(net):
    alone = small(net, dropout=0.3).train()
    disturbed, other = small(net, dropout=0.3), small(net, dropout=0.3, seed=5)
    for _ in zip(disturbed.fit(), other.fit(), strict=True):
        torch.rand(3)
        disturbed.model.step(disturbed.model.begin(2), np.zeros(2, int))
        disturbed.nll()
    assert same(alone.model.tensors(), disturbed.model.tensors())
    assert not same(alone.model.tensors(), other.model.tensors())


@every_net
def test_dropout_acts_only_in_training(net):
    plain, dropping = small(net, dropout=0), small(net, dropout=0.5)
    assert plain.nll() == dropping.nll()
    assert plain.train().nll() != dropping.train().nll()


@every_net
def test_a_batch_of_mixed_lengths_has_the_loss_of_its_words(net):
    run = small(net, dropout=0, batch=len(NAMES.words))
    nll, penalty = run.model.loss(next(run.model.batches()))
    alone = [run.model.score(NAMES.encoded.take(np.array([i]))) for i in range(len(NAMES.words))]
    assert nll.item() == pytest.approx(-np.concatenate(alone).mean(), abs=1e-5)
    assert penalty == 0


def test_a_resumed_run_draws_other_batches():
    first, resumed = small("gru"), small("gru")
    resumed.model.load(small("gru").train().model.tensors())
    draws = [
        [batch[0].pairs.tolist() for batch in islice(run.model.batches(), 3)]
        for run in (first, resumed)
    ]
    assert draws[0] != draws[1]


def test_an_epoch_holds_each_word_once():
    epoch = islice(shuffled(NAMES.encoded, 5, np.random.default_rng(0)), 2)
    assert sorted(np.concatenate(list(epoch))) == list(range(10))


@every_net
def test_weights_set_how_likely_words_become(net):
    corpus = Corpus(["a", "b"], weights=np.array([9.0, 1.0]))
    model = small(net, corpus, steps=120, batch=20, dropout=0, l2=0, layers=1).train().model
    log_probs, _ = model.step(model.begin(1), np.zeros(1, int))
    assert np.exp(log_probs[0]) == pytest.approx([0, 0.9, 0.1], abs=0.05)


@every_net
def test_a_list_of_one_word_is_learned(net):
    assert Run(Corpus(["ab"]), Training(net)).train().nll() < np.log(2)


@every_net
def test_a_word_far_longer_than_the_list_has_steps_as_it_scores(net):
    model = small(net).train().model
    tokens = np.r_[0, np.random.default_rng(0).integers(1, V, 999), 0]
    scores = model.score(Words(tokens, V))
    assert scores.dtype == np.float64
    assert np.isfinite(scores).all()
    state = model.begin(1)
    for i in range(80):  # past the transformer's table of positions
        model.step(state, np.array([1]))  # must leave the state as it was
        log_probs, state = model.step(state, tokens[i : i + 1])
        assert log_probs[0, tokens[i + 1]] == pytest.approx(scores[i], abs=1e-4)


def test_the_batch_limit_counts_the_key_value_cache():
    model = small("transformer", hidden=64, layers=4).model
    assert model.batch_limit(1000) * 1000 * 4 * 2 * 64 * 4 <= 100e6


@pytest.mark.parametrize(
    ("net", "options", "message"),
    [
        ("transformer", {"hidden": 10, "heads": 4}, "`heads=4` must divide `hidden=10`"),
        ("lstm", {"hidden": 4096}, "parameters"),
        ("lstm", {"hidden": 1024, "batch": 4096}, "GB.*`batch`"),
    ],
)
def test_impossible_sizes_are_refused(net, options, message):
    with pytest.raises(InputError, match=message):
        small(net, Corpus(["ab" * 100, "ba" * 100]), **options)


@pytest.mark.parametrize("options", [{"hidden": 7}, {"hidden": 50}, {"heads": 3}, {"heads": 64}])
def test_hidden_and_heads_fit_each_other(options):
    settings = model_class("transformer").adapt(NAMES.encoded, Training("transformer", **options))
    assert settings.hidden % settings.heads == 0
    assert options.items() <= settings.given().items()


@every_net
def test_a_wild_rate_is_reported_and_leaves_a_sound_model(net):
    run = small(net, lr=1e30)
    with pytest.raises(DivergedError):
        run.train()
    assert np.isfinite(run.nll())


@every_net
def test_defaults_follow_the_list_and_the_time(net):
    many = Corpus(["".join(letters) for letters in product("abcdefgh", repeat=5)]).encoded
    adapt, asked = model_class(net).adapt, Training(net)
    few, plenty = adapt(NAMES.encoded, asked), adapt(many, asked)
    assert few.hidden < plenty.hidden
    assert few.steps < plenty.steps
    assert adapt(many, replace(asked, seconds=1)).hidden < plenty.hidden


def test_our_adam_is_torchs():
    ours, theirs = (torch.linspace(-1, 2, 6).requires_grad_() for _ in range(2))
    optimizers = Adam([ours], decay=0.3), torch.optim.AdamW([theirs], 0.1, (0.9, 0.99), 1e-8, 0.3)
    optimizers[0].lr = 0.1
    for _ in range(5):
        for weight, optimizer in zip((ours, theirs), optimizers, strict=True):
            optimizer.zero_grad()
            (weight**4).sum().backward()
            optimizer.step()
    assert torch.allclose(ours, theirs)


@every_net
def test_a_new_schedule_keeps_the_weights_and_acts_from_the_next_step(net):
    run = small(net, dropout=0, steps=50)
    steps = run.fit()
    next(steps)
    before = run.model.tensors()
    run.reschedule(dropout=0.5, batch=2, steps=3)
    assert same(before, run.model.tensors())
    assert [step.step for step in steps] == [2, 3]
    assert not any(torch.equal(before[k], tensor) for k, tensor in run.model.tensors().items())
    assert {m.p for m in run.model.module.modules() if isinstance(m, torch.nn.Dropout)} == {
        0.25,
        0.5,
    }


def test_a_batch_is_padded_in_two_parts_where_that_saves_work():
    words = Corpus(["a" * 2] * 40 + ["a" * 30] * 3).encoded
    parts = long_and_short(words, np.arange(43))
    assert [part.tolist() for part in parts] == [[40, 41, 42], list(range(40))]
