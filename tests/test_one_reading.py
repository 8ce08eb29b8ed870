"""Every file is read alike, sources blend, and weights mean what they say."""

import io
import random
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from support import MODELS, ROOT, WORDS, driving, load

import bigram_tui as bt
from bigram_tui.readers.source import as_typed


@pytest.fixture
def pipe(monkeypatch):
    def feed(text):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))

    return feed


def scored(result):
    return [(row["word"], row["unknown"]) for row in result.json["words"]]


def test_a_piped_list_needs_no_dash(cli, pipe):
    def source(*options):
        return cli("--train-only", "--json", "--steps", 1, *options).json["corpus"]["source"]

    pipe("xyz\nzyx\n")
    assert source() == "stdin"
    pipe("\n")
    assert source() == "names.txt"
    pipe("xyz\n")
    assert source("--block", "-") == "names.txt"


def test_no_repeated_option_is_dropped(cli):
    Path("a").write_text("a\n")
    Path("b").write_text("e\n")
    words = cli("--sample-only", "-n", 200, "--block", "a", "--block", "b").out
    assert [letter in words for letter in "aei"] == [False, False, True]
    assert scored(cli("--score", "a", "--score", "b", "--json")) == [("a", None), ("e", None)]
    refused = cli("--sample-only", "--seed", 1, "--seed=2")
    assert (refused.code, "--seed is given 2 times" in refused.err) == (2, True)


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (b"Route 66, 12\nApollo 11, 7\n", "--column 0", ["Route 66, 12", "Apollo 11, 7"]),
        ("Łódź\nŻory\n".encode("latin2"), "--encoding iso-8859-2", ["Łódź", "Żory"]),
        (b"junk\nname\nEmma\nAva\n", "--skip 1 --lower", ["emma", "ava"]),
        (b"a,b,s\nx/y,q,F\nz,r,M\n", "--column a --where s=F --split /", ["x", "y"]),
        (b"w,n\nAva,0\nMia,2\n", "--weights n", ["Mia"]),
    ],
)
def test_a_model_scores_its_own_list_word_for_word(cli, data, options, words):
    Path("f").write_bytes(data)
    expected = [(word, None) for word in words]
    assert scored(cli("f", *options.split(), "--score", "f", "--json", "--out", "m")) == expected
    assert scored(cli("m", "--score", "f", "--json")) == expected


def test_options_for_a_table_leave_a_plain_list_of_candidates_whole(cli):
    Path("t").write_text("about\nfirst,last,n\nab,ba,1\n")
    Path("c").write_text("a\nb\nab\n")
    result = cli("t", "--skip", 1, "--column", "last", "--weights", "n", "--score", "c", "--json")
    assert [word for word, _ in scored(result)] == ["a", "b", "ab"]


@pytest.mark.parametrize(("line", "count"), [("Smith, John", 1), ("emma,ava,mia", 3)])
def test_one_line_to_score(cli, pipe, line, count):
    pipe(line + "\n")
    assert len(scored(cli("names.txt", "--score", "-", "--json"))) == count


def test_a_saved_model_remembers_that_its_words_were_lower_cased(cli, pipe):
    pipe("Vega\n")
    fresh = cli("stars.txt", "--lower", "--score", "-", "--json", "--out", "m").json
    pipe("Vega\n")
    assert cli("m", "--score", "-", "--json").json == fresh
    assert bt.load("m").score("Vega").log_prob == fresh["words"][0]["log_prob"] < 0


def test_a_format_1_ngram_with_weights_scores_as_it_did():
    folder = ROOT / "tests" / "saved" / "format-1"
    model, expected = (
        bt.load(folder / "weighted.safetensors"),
        (folder / "weighted.txt").read_text(),
    )
    model.save("again")
    for opened in (model, bt.load("again")):
        assert opened.score("ALDEBARAN").log_prob == pytest.approx(float(expected), abs=1e-6)


def test_sources_join_and_take_their_shares():
    Path("t.csv").write_text("name,sex,n\nAda,F,3\nAlan,M,9\nEmmy,F,1\n")
    Path("l.txt").write_text("Bree\n")
    assert bt.read("t.csv", "l.txt", where="sex=F").words == ["Ada", "Emmy", "Bree"]
    blend = bt.read(["t.csv", "l.txt"], where="sex=F", weights="n", shares=[80, 20])
    assert np.divide(blend.weights, sum(blend.weights)) == pytest.approx([0.6, 0.2, 0.2])
    for options, cause in (
        ({"weights": "n"}, "give `shares`"),
        ({"shares": "1,2,3"}, "each source"),
    ):
        with pytest.raises(bt.InputError, match=cause):
            bt.read("t.csv", "l.txt", **options)


def cyrillic(words):
    table = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопщрстувшжыз")
    return [word.lower().translate(table) for word in words if word.isalpha()]


@pytest.mark.parametrize("mode", [["--model", "ngram"], ["--invent"]])
@pytest.mark.parametrize("sizes", [(2000, 150), (100, 400)])
def test_two_scripts_come_in_their_shares(cli, mode, sizes):
    Path("latin").write_text("\n".join(load("names.txt").words[: sizes[0]]))
    Path("other").write_text("\n".join(cyrillic(load("stars.txt").words)[: sizes[1]]), "utf-8")
    line = "latin", "other", "--shares", "30,70", "--sample-only", "-n", 1000, "--sample-seed", 1
    words = cli(*line, *mode).out.split()
    assert np.mean([word[0].isascii() for word in words]) == pytest.approx(0.3, abs=0.05)


def by_rank(count):
    return {
        word: 1e4 / rank
        for rank, word in enumerate(dict.fromkeys(load("names.txt").words[:count]), 1)
    }


@pytest.mark.parametrize("tiny", [0.01, 1e-320])
def test_one_light_word_changes_next_to_nothing(tiny):
    weights, others = by_rank(3000), load("names.txt").words[3000:3500]
    costs = [
        np.mean(
            [score.nll for score in bt.train(w, model="ngram", order=4, holdout=0).score(others)]
        )
        for w in (weights, weights | {"zed": tiny})
    ]
    assert costs[1] == pytest.approx(costs[0], abs=1e-3)


@pytest.mark.parametrize("name", [name for name in MODELS if name not in ("uniform", "counts")])
@pytest.mark.parametrize("scale", [1e-20, 1e9])
def test_the_scale_of_the_weights_does_not_matter(name, scale):
    weights, options = by_rank(200), {"model": name, "steps": 10}
    scaled = {word: weight * scale for word, weight in weights.items()}
    assert bt.train(scaled, **options).nll == pytest.approx(
        bt.train(weights, **options).nll, abs=1e-3
    )


@pytest.mark.parametrize("heavy", WORDS)
def test_a_word_that_weighs_much_is_never_held_out(heavy):
    model = bt.train(dict.fromkeys(WORDS, 1) | {heavy: 1000}, model="ngram", holdout=9)
    assert model.sample(100).count(heavy) > 90


def test_to_the_ngram_too_a_weight_is_a_number_of_repeats():
    weights = dict.fromkeys(WORDS, 1) | {"ava": 2, "leo": 40}
    weighted, repeated = (
        bt.train(words, model="ngram", order=3, holdout=0)
        for words in (weights, Counter(weights).elements())
    )
    assert weighted.score("evelia").log_probs == pytest.approx(repeated.score("evelia").log_probs)


@pytest.mark.parametrize("name", MODELS[1:])
def test_every_model_follows_the_weights_of_two_styles(name):
    soft, hard = styles("la li lo ma mi mo na ni", 200, 0), styles("kur gut tuk dug rug", 200, 1)
    weights = dict.fromkeys(soft, 0.007 / len(soft)) | dict.fromkeys(hard, 0.003 / len(hard))
    words = bt.train(weights, model=name).sample(2000)
    assert np.mean([word[0] in "lmn" for word in words]) == pytest.approx(0.7, abs=0.07)


def styles(syllables, count, seed):
    rng = random.Random(seed)
    return sorted({"".join(rng.choices(syllables.split(), k=3)) for _ in range(count)})


def test_invent_follows_the_weights_of_two_styles():
    soft, hard = styles("la li lo ma mi mo na ni", 60, 0), styles("kur gut tuk dug rug zud", 60, 1)
    weights = dict.fromkeys(soft, 7 / len(soft)) | dict.fromkeys(hard, 3 / len(hard))
    words = bt.train(weights, invent=True).sample(150, invent=True, sample_seed=1)
    assert np.mean([word[0] in "lmn" for word in words]) == pytest.approx(0.7, abs=0.07)


def test_invents_usual_lengths_follow_the_weights():
    names = load("names.txt").words
    weights = {word: 1e4 if len(word) == 4 else 1 for word in names[:4000]}
    words = bt.train(weights, invent=True).sample(50, invent=True, sample_seed=1)
    assert Counter(map(len, words)) == {4: 50}


@pytest.mark.parametrize("typed", ['"{}"', "'{}'", " {} ", "escaped", "uri"])
def test_a_pasted_path(typed, tmp_path):
    path = tmp_path / "my list (1).txt"
    path.write_text("a\n")
    if typed == "escaped" and sys.platform == "win32":
        pytest.skip("a Windows shell does not escape with a backslash")
    escaped = str(path).replace(" ", r"\ ").replace("(", r"\(").replace(")", r"\)")
    assert as_typed(
        {"escaped": escaped, "uri": path.as_uri()}.get(typed, typed.format(path))
    ) == str(path)


async def test_the_open_form_chooses_blends_and_previews():
    Path("my t.csv").write_text("girl,boy,land,n\nAda,Alan,UK,30\nEmmy,Kurt,DE,10\n")
    async with driving("stars.txt") as d:
        await d.press("o", "down", "enter", *'"my t.csv"')
        await d.read("Which column holds the words?")
        assert "Alan, Kurt" in d.text
        await d.read("try n")
        await d.press("down", *"stars.txt", "down", *"1,3", "down", "down", *"girl,boy")
        await d.press("down", "n", "down", *"land=UK")
        await d.read("456 words")
        await d.press("enter")
        await d.read("my t.csv + stars.txt · 456 words")
        corpus = d.state.project.corpus
        assert corpus.words[:2] == ["Ada", "Alan"]
        assert corpus.encoded.weights[:2].sum() == pytest.approx(456 / 4)
        await d.press("o", "down", "down", "enter")
        await d.read("land=UK")
