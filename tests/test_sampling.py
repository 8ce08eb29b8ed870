"""Draws, with and without rules, against distributions listed word by word."""

import math
import os
import re
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import MODELS, load, pairs_of, plain_counts, plain_table, trained

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.rules.pattern import Pattern
from bigram_tui.engine.sampling import lookahead, rows
from bigram_tui.engine.sampling.sampler import Sampler
from bigram_tui.engine.scoring import Scores, nearest
from bigram_tui.errors import InputError, ShortfallError
from bigram_tui.request import flag
from bigram_tui.settings import Sampling, reword
from bigram_tui.views.matrix import predictions

WORDS = ["ab", "abc", "ca", "b", "cab", "aab", "bc", "c", "acb", "ba", "a"]
EVERY = ["".join(word) for length in range(1, 9) for word in product("abc", repeat=length)]
RULES = [
    ({"starts_with": "ba"}, "ba.*"),
    ({"ends_with": "cc"}, ".*cc"),
    ({"contains": ("aa", "c")}, "(?=.*aa).*c.*"),
    ({"excludes": ("ab", "cc")}, "(?!.*(ab|cc)).*"),
    ({"min_length": 3}, ".{3,}"),
    ({"match": "(a|bc)+c?"}, "(a|bc)+c?"),
    ({"starts_with": ("ba", "C"), "ends_with": ("a", "cc")}, "(?=ba|c).*(a|cc)"),
    ({"syllables": "2"}, "[bc]*a+[bc]+a+[bc]*"),
    ({"syllables": "2-3"}, "[bc]*a+([bc]+a+){1,2}[bc]*"),
    ({"shape": "CV?b"}, "[bc]a.b"),
    ({"starts_with": "a", "ends_with": "b", "excludes": ("c",), "min_length": 4}, "a[ab]{2,}b"),
]


@pytest.fixture(scope="module")
def runs():
    corpus = Corpus(WORDS)
    return {
        "counts": trained(corpus, "counts", smoothing=0.5),
        "neural": trained(corpus, "neural", steps=5),
        "ngram": trained(corpus, "ngram", order=3),
        "gru": trained(corpus, "gru", holdout=0),
    }


def assert_follows(words, chances, slack=0.0):
    """Every word's count is within five standard deviations of what its chance says."""
    counts, total = Counter(words), sum(chances.values())
    assert counts.keys() <= {word for word, chance in chances.items() if chance}
    for word, chance in chances.items():
        mean = len(words) * chance / total
        assert abs(counts[word] - mean) < 5 * math.sqrt(mean) + 3 + slack * mean, word


def listed(run, pattern):
    fitting = [word for word in EVERY if re.fullmatch(pattern, word)]
    return dict(zip(fitting, np.exp(Scores(run, fitting).totals), strict=True))


@pytest.mark.parametrize(("rules", "pattern"), RULES)
@pytest.mark.parametrize("name", ["counts", "neural", "ngram", "gru"])
def test_draws_and_odds_follow_the_conditional_distribution(runs, name, rules, pattern):
    run, exact = runs[name], name != "gru"
    chances = listed(run, pattern)
    sampler = Sampler(run, Sampling(20_000 if exact else 2000, max_length=8, **rules))
    assert_follows(sampler.words(), chances, slack=0 if exact else 0.1)
    odds = sum(chances.values()) / (1 - predictions(run).P[0, 0])
    assert sampler.odds == (pytest.approx(odds, rel=1e-9 if exact else 0.1), exact)


def test_past_the_budget_a_table_is_guided(runs, monkeypatch):
    monkeypatch.setattr(lookahead, "MAX_CELLS", 30)
    sampler = Sampler(runs["ngram"], Sampling(3000, ends_with="cc", max_length=8))
    assert_follows(sampler.words(), listed(runs["ngram"], ".*cc"), slack=0.1)
    assert not sampler.odds[1]


@pytest.mark.parametrize("name", ["counts", "ngram", "gru"])
def test_plain_draws_follow_the_model(runs, name):
    words = Sampler(runs[name], Sampling(20_000)).words()
    assert_follows([word for word in words if len(word) <= 8], listed(runs[name], ".*"))


def test_a_full_row_cache_changes_no_chances(runs, monkeypatch):
    monkeypatch.setattr(rows, "CACHE_CELLS", 4 * 12)
    words = Sampler(runs["ngram"], Sampling(3000)).words()
    assert_follows([word for word in words if len(word) <= 8], listed(runs["ngram"], ".*"))


def test_temperature_comes_before_the_rules(runs):
    p = plain_table(WORDS, 0.5)
    cold = {
        (a, b): p(a, b) ** 2 / sum(p(a, c) ** 2 for c in "\nabc") for a in "\nabc" for b in "\nabc"
    }
    chances = {w: math.prod(cold[pair] for pair in pairs_of(w)) for w in EVERY if w[-1] == "a"}
    sampling = Sampling(20_000, temperature=0.5, ends_with="a", max_length=8)
    assert_follows(Sampler(runs["counts"], sampling).words(), chances)


def test_top_k_trims_the_steered_row(runs):
    """No word has cc, so trimming the model's own row first would leave nothing."""
    words = Sampler(runs["counts"], Sampling(30, top_k=1, ends_with="cc")).words()
    assert len(set(words)) == 1
    assert words[0].endswith("cc")


@pytest.mark.parametrize(
    ("knobs", "kept"),
    [({"top_k": 2}, "bd"), ({"top_p": 0.5}, "b"), ({"top_p": 0.51}, "bd"), ({"top_p": 0.9}, "abd")],
)
def test_trimming(knobs, kept):
    run = trained(Corpus([*"aa", *"b" * 8, "c", *"d" * 5]), "counts", smoothing=0)
    assert set(Sampler(run, Sampling(500, **knobs)).words()) == set(kept)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("rules", [{}, {"invent": True, "ends_with": "a"}])
def test_the_first_words_do_not_depend_on_how_many(stars, name, rules):
    run = trained(stars, name, **({"steps": 30} if name == "neural" else {}))
    few, many = (Sampler(run, Sampling(n, **rules)).words() for n in (12, 50))
    assert many[:12] == few
    assert all(many)


atoms = st.sampled_from(
    ["a", "b", "É", "1", ".", "[ab]", "[^a]", r"\w", r"\d", r"\W", "^", "$", "é"]
)
patterns = st.recursive(
    atoms,
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("({}|{})".format, inner, inner),
        st.builds("({}|)".format, inner),
        st.builds("(?i:{})".format, inner),
        st.builds("(?a:{})".format, inner),
        st.builds(
            "(?:{}){}".format, inner, st.sampled_from(["*", "+", "?", "{2}", "{1,3}?", "{2,}"])
        ),
    ),
    max_leaves=6,
)


@settings(max_examples=200)
@given(patterns)
def test_a_pattern_means_what_it_means_to_re(pattern):
    chars = "\nabÉ1."
    moves, accepts = Pattern(pattern, chars).automaton()
    for tokens in (t for length in (1, 2, 3, 4) for t in product(range(1, 6), repeat=length)):
        state = 0
        for token in tokens:
            state = moves[state, token]
        assert accepts[state] == bool(re.fullmatch(pattern, "".join(chars[t] for t in tokens)))


texts = st.text("abc", max_size=2)


@given(
    st.sampled_from(["counts", "ngram", "gru"]),
    st.tuples(texts, texts, texts, texts),
    st.sampled_from(["", "[ab]+", ".c.*", "(..)+", "a{7}"]),
    st.integers(1, 6),
    st.integers(1, 6),
)
def test_every_word_obeys_or_none_could(runs, name, texts, match, shortest, longest):
    start, end, inside, barred = texts

    def obeys(word):
        return (
            re.fullmatch(f"(?={start})(?=.*{end}$)(?=.*{inside}).{{{shortest},}}", word)
            and len(word) <= longest
            and not (barred and barred in word)
            and re.fullmatch(match or ".*", word)
        )

    rules = Sampling(
        20, starts_with=start, ends_with=end, contains=(inside,), excludes=(barred,),
        match=match, min_length=shortest, max_length=longest,
    )  # fmt: skip
    if any(map(obeys, EVERY[:1092])):
        assert all(map(obeys, Sampler(runs[name], rules).words()))
    else:
        with pytest.raises(InputError, match="no word"):
            Sampler(runs[name], rules)


@given(st.text(r"ab.*+?{}[]()|\^$-,0129PiN<>=!:#&~", max_size=12))
@settings(max_examples=int(os.environ.get("BIGRAM_TUI_FUZZ", 300)))
def test_any_pattern_gives_words_or_one_line(runs, pattern):
    try:
        words = Sampler(runs["counts"], Sampling(match=pattern)).words()
    except InputError:
        return
    assert len(words) == 5


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"starts_with": "aé", "ends_with": "b"}, "fits --starts-with 'aé' (the list has no 'é'):"),
        ({"min_length": 5, "max_length": 3, "contains": ("a",)}, "fits --min-length 5 and --max"),
        ({"starts_with": "abc", "max_length": 2}, "fits --starts-with 'abc' and --max-length 2:"),
        ({"contains": ("ab",), "excludes": ("b",)}, "fits --contains 'ab' and --excludes 'b':"),
        ({"ends_with": "cc", "invent": True}, "only pairs that the list has, so not 'cc'"),
        ({"match": "(a"}, "not a usable regular expression"),
        ({"match": r"(a)\1"}, "back-references"),
        ({"match": "(?=a)."}, "lookarounds"),
        ({"match": ".*a.{20}"}, "more than 10,000 states"),
        ({"match": "((a*){999}){999}"}, "more than 1,000 parts"),
    ],
)
def test_the_cause_is_named(runs, rules, cause):
    with pytest.raises(InputError) as caught:
        Sampler(runs["counts"], Sampling(**rules))
    assert cause in reword(str(caught.value), flag)


def test_a_rule_that_the_model_cannot_meet():
    with pytest.raises(InputError, match="raise `smoothing`"):
        Sampler(trained(Corpus(WORDS), "counts", smoothing=0), Sampling(contains=("cc",)))


def test_a_bounded_search_gives_what_it_found(runs):
    words, why = Sampler(runs["counts"], Sampling(50, unique=True, max_length=2)).found()
    assert sorted(words) == sorted(EVERY[:12])
    assert "found 12 of 50" in why


def test_a_draw_that_never_ends_is_not_cut_short():
    run = trained(Corpus(["a" * 20]), "counts")
    with pytest.raises(ShortfallError, match=r"found 0 of 5.*over 60 characters"):
        Sampler(run, Sampling(top_k=1)).words()


def test_filters():
    run = trained(Corpus([word.capitalize() for word in WORDS]), "uniform")
    words = Sampler(run, Sampling(300, new_only=True, unique=True, block=("Bb",))).words()
    assert len(set(words)) == 300
    assert not [word for word in words if word.lower() in WORDS or "bb" in word.lower()]


def test_a_rule_takes_either_case_unless_case_has_a_meaning(stars):
    def firsts(corpus, typed):
        run = trained(corpus, "uniform")
        return {word[0] for word in Sampler(run, Sampling(60, starts_with=typed)).words()}

    assert firsts(stars, "a") == firsts(stars, "A") == {"a", "A"}
    molecules = Corpus(["CC(=O)N", "c1ccccc1", "CCN", "Cc1ccncc1"])
    assert (firsts(molecules, "c"), firsts(molecules, "C")) == ({"c", "C"}, {"C"})


def test_like_takes_each_half_by_turns(runs):
    words = Sampler(runs["ngram"], Sampling(6000, like="abca", max_length=8)).words()
    for some, pattern in zip((words[::2], words[1::2]), ("ab.{1,3}", ".{1,3}ca"), strict=True):
        assert_follows(some, listed(runs["ngram"], f"(?!abca$){pattern}"))


def test_a_cold_net_under_a_rule_keeps_its_own_odds():
    """Plain draws give the rule's true odds, and the net's rows each word's true chance."""
    run = trained(load("names.txt"), "lstm", hidden=48, embedding=16, steps=250)
    free = Sampler(run, Sampling(60_000, temperature=0.5)).words()
    odds = sum(word.endswith("lyn") for word in free) / len(free)
    sampler = Sampler(run, Sampling(5, temperature=0.5, ends_with="lyn"))
    sampler.words()
    assert sampler.odds[0] == pytest.approx(odds, rel=0.2)
    steered = Counter(Sampler(run, Sampling(4000, temperature=0.5, ends_with="lyn")).words())
    for word, count in steered.most_common(3):
        memory, chance = run.model.begin(1), 1.0
        for token, following in pairwise(run.corpus.encode([word]).tokens):
            log_probs, memory = run.model.step(memory, np.array([token]))
            chance *= np.exp(2 * log_probs[0, following]) / np.exp(2 * log_probs[0]).sum()
        assert count / 4000 == pytest.approx(chance / odds, rel=0.3), word


@pytest.mark.parametrize("name", ["ngram", "lstm"])
def test_inventing_from_capitalised_words(name):
    listed = [word.capitalize() for word in load("names.txt").words[:400]]
    words = Sampler(trained(Corpus(listed), name), Sampling(50, invent=True)).words()
    lengths = sorted(map(len, listed))
    assert len(set(words) - set(listed)) == 50
    assert all(word == word.capitalize() for word in words)
    assert all(lengths[19] <= len(word) <= lengths[-20] for word in words)
    assert plain_counts(words).keys() <= plain_counts(listed).keys()


def test_usual_lengths_give_way_to_a_rule(stars):
    run = trained(stars, "ngram")
    for length in range(4, 17):
        rules = Sampling(invent=True, starts_with="Aldebaranaranara"[:length])
        assert len(Sampler(run, rules).words()) == 5
    assert max(map(len, Sampler(run, Sampling(invent=True, max_length=3)).words())) <= 3


def test_nearest():
    assert nearest(Corpus(["emma", "olivia", "ava"]), ["olive", "eva"]) == ["olivia", "ava"]
