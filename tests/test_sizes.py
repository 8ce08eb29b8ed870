"""What keeps a huge list in bounded memory, tried with the bounds made small."""

import math
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from support import load, plain_counts, plain_nll, plain_table

import bigram_tui as bt
from bigram_tui.corpus import words as words_module
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.word_set import WordSet
from bigram_tui.engine.models.ngram import Ngram
from bigram_tui.headless import scoring
from bigram_tui.readers import limits


@pytest.mark.parametrize("piece", [301, 1000, 3000])
def test_counting_in_pieces(stars, monkeypatch, piece):
    monkeypatch.setattr(words_module, "PIECE", piece)
    repeats = np.array(random.Random(0).choices([1, 2, 5], k=len(stars.words)))
    corpus = Corpus(stars.words, weights=repeats.astype(float))
    words, chars = np.repeat(stars.words, repeats).tolist(), corpus.alphabet.chars
    N, V = corpus.pairs.dense(), len(chars)
    assert {(chars[i], chars[j]): N[i, j] for i, j in np.argwhere(N)} == plain_counts(words)
    N, padded = corpus.encoded.triples.dense(), [f"\n\n{word}\n" for word in words]
    triples = Counter(word[i : i + 3] for word in padded for i in range(len(word) - 2))
    found = {chars[i // V] + chars[i % V] + chars[j]: N[i, j] for i, j in np.argwhere(N)}
    assert found == triples


def test_a_word_set_answers_as_a_set_does(stars):
    words = WordSet(stars.words[:300] * 2)
    assert len(words) == len(set(stars.words[:300]))
    assert words.has(stars.words).tolist() == [word in stars.words[:300] for word in stars.words]


def test_scoring_in_pieces(cli, monkeypatch):
    monkeypatch.setattr(scoring, "PIECE", 100)
    words = load("stars.txt").words
    Path("more").write_text("\n".join([*words[:200], "李", *words[200:]]), "utf-8")
    result = cli("stars.txt", "--score", "more", "--smoothing", 1, "--json").json
    assert [row["word"] for row in result["words"] if not row["unknown"]] == words
    assert result["left_out"] == 1
    assert result["nll"] == pytest.approx(plain_nll(plain_table(words, 1), words))


@pytest.fixture
def small_limit(monkeypatch):
    monkeypatch.setattr(Ngram, "most_pairs", lambda asked: 20_000)


def test_a_pick_is_told_of_and_saved(cli, small_limit, monkeypatch):
    result = cli(
        "--train-only", "--json", "--model", "ngram", "--out", "m", "--new-only", "-n", 500
    )
    assert result.json["settings"]["one_word_in"] == math.ceil(result.json["corpus"]["pairs"] / 2e4)
    assert "ngram learns from a random pick of 2," in result.err
    assert set(result.json["samples"]).isdisjoint(load("names.txt").words)
    monkeypatch.setattr(Ngram, "most_pairs", lambda asked: 50_000)  # as a later release might
    assert bt.load("m").nll == result.json["nll"]


def test_a_pick_keeps_each_styles_share_of_the_weight(small_limit):
    names = load("names.txt").words
    heavy = {f"Z{name}": len(names) / 7 for name in names[:3]}  # 30% of the weight
    model = bt.train(dict.fromkeys(names, 1) | heavy, model="ngram")
    assert model.settings["one_word_in"] > 10
    assert sum(word[0] == "Z" for word in model.sample(4000)) / 4000 == pytest.approx(0.3, abs=0.03)


@pytest.mark.parametrize("text", ["a\n" * 101, "a, b, c\n" * 40])
def test_too_many_words_are_refused(monkeypatch, text):
    monkeypatch.setattr(limits, "MAX_WORDS", 100)
    with pytest.raises(bt.InputError, match="over the limit of 100 "):
        bt.read(text, split=",")
