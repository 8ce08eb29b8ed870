"""What must hold for every model."""

import json
import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import COMPARED, MODELS, NETS, ROOT, load, plain_nll, plain_table, trained

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.split import hold_out
from bigram_tui.engine import store
from bigram_tui.engine.compare import Comparison
from bigram_tui.engine.history import MOST_STEPS, History, Step, held_out_losses
from bigram_tui.engine.models.counts import default_k
from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.sampler import Sampler
from bigram_tui.engine.scoring import Scores
from bigram_tui.errors import DivergedError, InputError
from bigram_tui.settings import Sampling, Training
from bigram_tui.views.matrix import predictions

word_lists = st.lists(st.text("abc.", min_size=1, max_size=6), min_size=1, max_size=25)


@pytest.fixture(scope="module", params=MODELS)
def run(request, stars):
    return trained(stars, request.param, **({"steps": 20} if request.param == "neural" else {}))


def stepwise(run, word):
    state, rows = run.model.begin(1), []
    for token in run.corpus.encode([word]).tokens[:-1]:
        row, state = run.model.step(state, np.array([token]))
        rows.append(row[0])
    return np.array(rows)


def test_probabilities_sum_to_one(run):
    assert np.exp(stepwise(run, "Aldebaranzz")).sum(axis=1) == pytest.approx(1, abs=1e-9)
    hidden = 1e-6 if run.corpus is run.corpus.as_read else 0.01  # letters that the list lacks
    assert predictions(run, "Al").P.sum(axis=1) == pytest.approx(1, abs=hidden)


def test_stepwise_and_whole_word_scores_agree(run):
    words = ["Vega", "a", "RigilKentaurus" * 3, "Zaz"]
    scores = Scores(run, words)
    for index, word in enumerate(words):
        tokens = run.corpus.encode([word]).tokens[1:]
        expected = stepwise(run, word)[np.arange(len(tokens)), tokens]
        assert scores.of(index) == pytest.approx(expected, abs=1e-4)


def test_no_position_sees_a_later_one(run):
    scores = Scores(run, ["Altair", "Altazzzzz"])
    assert scores.of(0)[:4] == pytest.approx(scores.of(1)[:4], abs=1e-5)


def test_the_matrix_follows_a_context(run):
    first, second = (run.corpus.as_read.alphabet.chars.index(char) for char in "ta")
    expected = math.exp(Scores(run, ["Alta"]).of(0)[3])
    assert predictions(run, "Al").P[first, second] == pytest.approx(expected, rel=1e-4)


def test_a_saved_model_scores_and_samples_the_same(run):
    opened = store.parse(store.dump(run), "saved")
    words = run.corpus.words[:40]
    assert np.array_equal(Scores(opened, words).log_probs, Scores(run, words).log_probs)
    assert Sampler(opened, Sampling(40)).words() == Sampler(run, Sampling(40)).words()
    assert (opened.in_effect(), opened.held_out_nll()) == (run.in_effect(), run.held_out_nll())
    assert np.array_equal(opened.history.curve, run.history.curve, equal_nan=True)
    assert (opened.corpus.words, opened.held.tolist()) == (run.corpus.words, run.held.tolist())


@pytest.mark.parametrize("name", ["neural", "ngram", *NETS])
def test_a_resumed_run_starts_from_the_saved_loss(stars, name):
    saved = trained(stars, name, **({"order": 3} if name == "ngram" else {}))
    first = next(store.parse(store.dump(saved), "saved").fit())
    assert first.step == saved.history.steps + 1
    if name == "neural":
        assert first.nll == pytest.approx(saved.nll(), abs=1e-5)
    else:
        assert first.held_out_nll == pytest.approx(saved.held_out_nll(), abs=1e-9)


@pytest.mark.parametrize("name", ["uniform", "counts", "neural", "ngram", *NETS])
def test_format_1_files_still_open(name):
    """The files, and the scores that they gave when they were written, are never remade."""
    folder = ROOT / "tests" / "saved" / "format-1"
    run = store.parse((folder / f"{name}.safetensors").read_bytes(), name)
    expected = dict(line.split() for line in (folder / "nll.txt").read_text().splitlines())
    assert run.name == name
    assert run.corpus.words == load("stars.txt").words[:60]
    assert run.nll() == pytest.approx(float(expected[name]), abs=1e-4)


@pytest.mark.parametrize("name", NETS)
def test_format_1_nets_of_several_layers_score_each_pair_as_they_did(name):
    folder = ROOT / "tests" / "saved" / "format-1"
    run = store.parse((folder / f"deep-{name}.safetensors").read_bytes(), name)
    expected = json.loads((folder / "deep.json").read_text())[name]
    assert Scores(run, ["Aldebaran"]).of(0) == pytest.approx(expected, abs=1e-4)
    run.resume(Training(steps=2))
    assert store.parse(store.dump(run.train()), name).history.steps == 62


@given(word_lists, st.sampled_from([0.01, 1, 5]))
def test_counts_match_the_definition(words, k):
    nll = trained(Corpus(words), "counts", smoothing=k).nll()
    assert nll == pytest.approx(plain_nll(plain_table(words, k), words))


@pytest.mark.parametrize("name", ["counts", "neural"])
def test_a_weight_is_a_number_of_repeats(name):
    weighted = trained(Corpus(["ab", "bca"], weights=np.array([3.0, 1.0])), name)
    assert weighted.nll() == pytest.approx(trained(Corpus(["ab"] * 3 + ["bca"]), name).nll())


def plain_kneser_ney(words, discounts, size):
    """P(char | prefix) from dictionaries, by the textbook recursion."""
    order, raw, before = len(discounts), Counter(), defaultdict(set)
    for word in words:
        text = "^" + word + "$"
        for end in range(2, len(text) + 1):
            for start in range(max(0, end - order), end):
                raw[text[start:end]] += 1
                before[text[start:end]].add(text[start - 1] if start else "")
    counts = {
        gram: raw[gram] if len(gram) == order or gram[0] == "^" else len(before[gram])
        for gram in raw
    }

    def p(char, context):
        shorter = p(char, context[1:]) if context else 1 / size
        seen = {gram[-1]: n for gram, n in counts.items() if gram[:-1] == context}
        if not seen:
            return shorter
        cut = {c: discounts[len(context)][min(n, 3) - 1] for c, n in seen.items()}
        own = seen.get(char, 0) - cut.get(char, 0)
        return (own + sum(cut.values()) * shorter) / sum(seen.values())

    return lambda char, prefix: p(char, ("^" + prefix)[-(order - 1) :] if order > 1 else "")


@given(word_lists, st.integers(1, 6), st.data())
def test_the_ngram_matches_a_slow_reference(words, order, data):
    run = trained(Corpus(words), "ngram", order=order)
    word = data.draw(st.text(run.corpus.alphabet.chars[1:], min_size=1, max_size=8))
    p = plain_kneser_ney(words, run.model.discounts, run.model.size)
    expected = [math.log(p(char, word[:i])) for i, char in enumerate(word + "$")]
    assert Scores(run, [word]).of(0) == pytest.approx(expected)
    tokens = run.corpus.encode([word]).tokens[1:]
    assert stepwise(run, word)[np.arange(len(tokens)), tokens] == pytest.approx(expected)


def test_the_ngram_refits_unless_words_were_set_aside(stars):
    assert len(trained(stars, "ngram").model.words) == len(stars.words)
    assert len(trained(stars, "ngram", holdout=50).model.words) == len(stars.words) - 50


def test_tuning_the_discounts_helps():
    tuned = trained(load("towns.txt"), "ngram", order=5, holdout=500)
    untuned = Run(tuned.corpus, tuned.model.asked)
    assert tuned.held_out_nll() < untuned.held_out_nll() - 0.002


@given(word_lists, st.sampled_from([None, 0.3, 1]))
def test_a_repeat_is_never_on_both_sides(words, holdout):
    words = [*words, "dd", "ee"] * 2
    held = set(hold_out(Corpus(words), holdout).tolist())
    sides = [{w for i, w in enumerate(words) if (i in held) == side} for side in (True, False)]
    assert all(sides)
    assert not sides[0] & sides[1]


def test_default_holdouts(stars):
    assert len(Run(stars, Training("neural")).held) == 0
    assert len(Run(stars, Training("mlp")).held) == len(stars.words) // 10
    assert len(Run(load("towns.txt"), Training("ngram", holdout=0.5)).held) > 2000
    names = load("names.txt")
    assert len({names.words[i] for i in Run(names, Training("ngram")).held}) == 1000


def test_a_net_keeps_its_best_checkpoint():
    run = trained(Corpus(load("stars.txt").words[::12]), "mlp", hidden=64, steps=80, dropout=0)
    held_out = held_out_losses(run.history.curve)[1]
    assert held_out[-1] > held_out.min() + 0.01  # it did overfit
    assert run.held_out_nll() == pytest.approx(held_out.min())


@pytest.mark.parametrize(("name", "lr"), [("neural", 1e6), ("neural", 1e30), ("gru", 1e30)])
@pytest.mark.parametrize("steps", [1, 30])
def test_divergence_keeps_a_finite_model(stars, name, lr, steps):
    run = Run(stars, Training(name, lr=lr, steps=steps))
    with pytest.raises(DivergedError, match="lower `lr`"):
        run.train()
    assert np.isfinite(run.history.curve[:, :4]).all()
    assert run.nll() < 50
    assert len(Sampler(run, Sampling()).words()) == 5


def test_a_batch_too_big_is_refused_between_rounds_too():
    run = Run(Corpus(["a" * 300, "b" * 299]), Training("transformer", hidden=512, holdout=0))
    with pytest.raises(InputError, match="smaller `batch`"):
        run.reschedule(batch=4096)
    assert run.in_effect()["batch"] <= 2


def test_a_model_too_big_is_refused():
    corpus = Corpus([chr(0x4E00 + n) for n in range(9000)])
    with pytest.raises(InputError, match="81,018,001 parameters"):
        Run(corpus, Training("neural"))


def test_a_big_alphabet_uses_adam_unless_a_rate_is_given():
    corpus = Corpus([chr(0x4E00 + n) + chr(0x4E00 + n * 7 % 300) for n in range(300)] * 3)
    run = trained(corpus, "neural")
    assert run.in_effect()["optimizer"] == "adam"
    assert abs(run.nll() - trained(corpus, "counts").nll()) < 0.3
    assert Run(corpus, Training(lr=1)).in_effect()["optimizer"] == "descent"


def test_no_compared_model_sees_the_judging_words(stars, monkeypatch):
    comparison = Comparison(stars, Training(hidden=8, heads=2, steps=3), Sampling())
    judges, seen, judge = {stars.words[i] for i in comparison.held}, [], comparison.judge

    def spy(run):
        words = run.model.words + run.model.held_out if len(run.held) else run.model.words
        seen.append(set(run.corpus.alphabet.decode(words.tokens).split("\n")) - {""})
        return judge(run)

    monkeypatch.setattr(comparison, "judge", spy)
    list(comparison.steps())
    assert seen == [set(stars.words) - judges] * len(COMPARED)
    p = plain_table(sorted(seen[0]), default_k(stars.pairs), stars.words)
    counts = next(row for row in comparison.standings if row.model == "counts")
    assert counts.nll == pytest.approx(plain_nll(p, judges), abs=0.01)


def test_a_long_history_is_thinned_and_old_views_stay():
    history = History()
    for step in range(1, 3 * MOST_STEPS):
        history.append(Step(step, 0, 1, 0, None if step % 5000 else 2, 0))
        if step == 10:
            early = history.curve
    assert len(history.curve) < 2 * MOST_STEPS
    assert (history.curve[0, 0], history.curve[-1, 0]) == (1, step)
    assert held_out_losses(history.curve)[0].tolist() == list(range(5000, step, 5000))
    assert np.diff(history.curve[:, 0]).max() < 20
    assert early[:, 0].tolist() == list(range(1, 11))
