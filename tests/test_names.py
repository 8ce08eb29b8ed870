"""The pretrained model, and what Invent will and will not show."""

import gc
import gzip
import io
import json
import math
import re
import weakref
from collections import Counter
from itertools import combinations
from pathlib import Path
from random import Random
from string import ascii_letters

import numpy as np
import pytest
import safetensors.torch
import torch
from rapidfuzz.distance import Levenshtein
from support import GODS, POETS, ROOT, SHIPS, load

import bigram_tui as bt
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.models import pretrained
from bigram_tui.naming import invent, novelty
from bigram_tui.naming.choice import inventing_model
from bigram_tui.naming.decency import is_decent
from bigram_tui.naming.english import given_names, is_ordinary, words_by_kind
from bigram_tui.naming.form import Form, balances
from bigram_tui.naming.likeness import Likeness, cheapest, oddness_as_a_full_name
from bigram_tui.naming.phrases import Phrasebook
from bigram_tui.settings import Sampling


@pytest.fixture(scope="module")
def gods():
    return bt.train(GODS, invent=True)


def names(model, n=60, **rules):
    return model.sample(n, invent=True, sample_seed=1, **rules)


def invented(words, n=60, **rules):
    return names(bt.train(words, invent=True), n, **rules)


def written(name, words):
    Path(name).write_text("\n".join(words) + "\n", "utf-8")
    return name


# The model


@pytest.mark.parametrize("source", ["towns.txt", "dinosaurs.txt", "names.txt"])
def test_forty_words_teach_it_more_than_they_teach_the_ngram(source):
    words = [word.lower() for word in load(source).words]
    shown = words[:: len(words) // 40][:40]
    unseen = [word for word in words[7::17] if set(word) <= set("".join(shown))][:150]
    nlls = []
    for name in ("pretrained", "ngram"):
        scores = bt.train(shown, model=name).score([word for word in unseen if word not in shown])
        nlls.append(-np.concatenate([score.log_probs for score in scores]).mean())
    assert nlls[0] < nlls[1] - 0.1


def test_it_is_small_and_a_seed_repeats(gods):
    assert (ROOT / "data" / "speller.safetensors").stat().st_size < 5_000_000
    again = bt.train(GODS, model="pretrained")
    assert (again.losses, names(again)) == (gods.losses, names(gods))


def test_it_is_a_mixture_with_the_lists_own_ngram(gods):
    model = gods._run.model
    word = gods._run.corpus.encode(["Thalia"])
    net, ngram = np.exp(pretrained.Net.score(model, word)), np.exp(model.ngram.score(word))
    expected = np.log((1 - model.share) * net + model.share * ngram)
    assert gods.score("Thalia").log_probs == pytest.approx(expected)
    assert 0.01 < model.share < 0.9


def test_it_can_use_a_letter_or_an_initial_that_the_list_lacks(gods, cli):
    assert not re.search("[Vv]", "".join(GODS))
    assert math.isfinite(gods.score("Sylvara").log_prob)
    assert all(word.startswith("V") for word in names(gods, 10, starts_with="v"))
    arguments = written("gods", GODS), "--invent", "--json", "--score", written("one", ["Sylvara"])
    assert cli(*arguments).json["nll"] == pytest.approx(gods.score("Sylvara").nll)


def test_it_can_use_a_new_pair_though_the_list_has_every_letter():
    towns = load("towns.txt")
    assert not towns.alphabet.lacks(ascii_letters)
    assert not any(town.startswith("Ka") for town in towns.words)
    assert all(word.startswith("Ka") for word in invented("towns.txt", 5, starts_with="ka"))


def test_it_keeps_the_lists_capitals_and_accents(gods):
    assert all(word == word.capitalize() for word in names(gods))
    assert all(word.isupper() for word in invented([word.upper() for word in GODS]))
    accented = invented([word.replace("e", "ē") for word in GODS])
    assert "".join(accented).count("ē") > 5 * "".join(accented).count("e")


def test_a_saved_file_does_not_depend_on_the_bundled_weights(gods, monkeypatch):
    gods.save("m.safetensors")
    first = pretrained.first_weights

    def other_weights(words):
        return {name: torch.zeros_like(tensor) for name, tensor in first(words).items()}

    monkeypatch.setattr(pretrained, "first_weights", other_weights)
    opened = bt.load("m.safetensors")
    assert (opened.score("Sylvara"), names(opened)) == (gods.score("Sylvara"), names(gods))


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests" / "saved" / "format-2").glob("*.gz")), ids=lambda path: path.name
)
def test_format_2_files_still_open(path):
    """The files, and the scores that they gave when they were written, are never remade."""
    data = gzip.decompress(path.read_bytes())
    model = bt.load(io.BytesIO(data))
    expected = json.loads(path.with_name("scores.json").read_text())[model.name]
    assert model.score("aldebaran").log_probs == pytest.approx(expected, abs=1e-4)
    assert "about" in safetensors.torch.load(data)


@pytest.mark.parametrize(
    ("words", "model"),
    [
        (GODS, "pretrained"),
        (["Kraków", "Łódź", "Gdańsk", "Poznań"], "pretrained"),
        (["Москва", "Казань", "Самара"], "ngram"),
        (["李明", "王芳", "张伟"], "ngram"),
        (["CC(=O)N", "c1ccccc1", "CCN(CC)CC"], "ngram"),
    ],
)
def test_invents_model(words, model):
    assert inventing_model(Corpus(words)) == model


# The checks


@pytest.mark.parametrize(
    "word",
    [
        "Shitton",
        "Scunthorpe",
        "Fück",
        "phuck",
        "Bit-Ch",
        "niggard",
        "Ass",
        "Whitlera",
        "Shytlyn",
        "Arselden",
        "Woodfeck",
        "Okama",
    ],
)
def test_a_rude_word_is_caught_even_in_hiding(word):
    assert not is_decent(word)


def test_innocent_look_alikes_mostly_pass():
    assert all(map(is_decent, ["Cassandra", "Bassett", "Analise", "Titania", "Shelley", "Essex"]))
    for source in ("names.txt", "towns.txt", "dinosaurs.txt"):
        words = load(source).words
        assert sum(map(is_decent, words)) > 0.95 * len(words)


def test_rules_that_ask_for_a_rude_word_get_none_unless_unfiltered(gods):
    with pytest.raises(bt.BigramError, match="rude"):
        names(gods, 1, starts_with="shit")
    assert len(names(gods, 5, starts_with="shit", unfiltered=True)) == 5


@pytest.mark.parametrize("word", ["Thrndir", "Thr", "Minnnnndley", "Ae", "Bdhrin", "Lalalala"])
def test_stubs_and_the_unsayable(word):
    form = Form(Corpus(GODS))
    assert not form.can_be_said(word)
    assert form.can_be_said("Thalia")


@pytest.mark.parametrize("indexed", [True, False])
def test_near_copies_are_found_with_or_without_an_index(indexed, monkeypatch):
    if not indexed:
        monkeypatch.setattr(novelty, "MOST_INDEXED", 0)
    names = load("names.txt").words
    listed, others = [word.title() for word in names[:3000]], names[2900::40]
    near = [any(Levenshtein.distance(a, b.lower()) <= 1 for b in listed) for a in others]
    assert list(map(novelty.Originals(Corpus(listed)).are_one_edit_from, others)) == near
    assert 100 < sum(near) < len(near) - 100


@pytest.mark.parametrize("source", [GODS, "names.txt"], ids=["short", "long"])
def test_no_name_is_one_edit_from_the_list_or_from_another(source):
    listed = [word.lower() for word in bt.read(source).words]
    made = [word.lower() for word in invented(source, 100)]
    assert all(Levenshtein.distance(a, b, score_cutoff=1) > 1 for a in made for b in listed)
    assert all(Levenshtein.distance(a, b) > 1 for a, b in combinations(made, 2))
    assert not any(map(is_ordinary, made))


def test_names_of_two_characters_still_work():
    listed = [family + given for family in "李王张刘陈杨" for given in "明芳伟娜敏静强磊"][::2]
    listed += ["李芳", "王磊", "赵静", "黄娜"]
    made = invented(listed, 3)
    assert len(set(made) - set(listed)) == 3


@pytest.mark.parametrize("model", ["pretrained", "ngram"])
def test_marks_balance(model):
    towns = load("towns.txt").words[::20]
    listed = [f"{town} ({GODS[i % 40]})" if i % 2 else town for i, town in enumerate(towns)]
    made = names(bt.train(listed, model=model), 100)
    assert any("(" in word for word in made)
    assert all(re.fullmatch(r"[^()]*(\([^()]+\))?", word) for word in made)
    assert [balances(word) for word in ("Sol)", "Ar (Sonto", ")a(", "a (b)")] == [0, 0, 0, 1]


def test_one_odd_line_sets_no_habit_unless_a_rule_asks():
    corpus = Corpus([*GODS, "TODO", "pan", "Hermes-Thoth"])
    odd = ["BErrien", "berrien", "Ber-Rien"]
    assert list(map(Form(corpus).has_the_shape, ["Berrien", *odd])) == [1, 0, 0, 0]
    assert all("-" in word for word in invented(corpus.words, 3, contains="-"))


def test_first_last_gives_two_names():
    assert all(re.fullmatch("[A-Z][a-z]+ [A-Z][a-z]+", word) for word in invented(POETS))


def test_phrases_of_ordinary_words_give_such_phrases():
    model = bt.train(SHIPS, invent=True)
    made, own = names(model), set(" ".join(SHIPS).split())
    assert all(re.fullmatch("The [A-Z][a-z]+ [A-Z][a-z]+", phrase) for phrase in made)
    words = Counter(word in own for phrase in made for word in phrase.split()[1:])
    assert all(word in own or is_ordinary(word) for word in " ".join(made).split())
    assert words[True] > words[False] > 10
    assert all(phrase.endswith(" Fox") for phrase in names(model, 10, ends_with=" fox"))
    assert all(phrase.endswith("qa") for phrase in names(model, 3, ends_with="qa"))


def test_plain_sampling_is_not_checked():
    assert set(bt.train(["shit", "ab"], model="ngram", order=5).sample(50)) >= {"shit", "ab"}


# Rules


def test_a_rule_may_be_typed_in_either_case(gods):
    assert all(word.startswith("S") for word in names(gods, 20, starts_with="s"))
    assert all(word.startswith("ka") for word in invented("names.txt", 20, starts_with="Ka"))


def test_syllables_shapes_and_several_ends(gods):
    assert {len(re.findall("[aeiouy]+", w.lower())) for w in names(gods, syllables="2-3")} == {2, 3}
    shaped = names(gods, 20, shape="CVC?a")
    assert all(re.fullmatch("[^AEIOUY][aeiouy][^aeiouy].a", word) for word in shaped)
    assert {word[-2:] for word in names(gods, ends_with=["ia", "on"])} == {"ia", "on"}


def test_too_many_words_to_bar_are_refused(gods, monkeypatch):
    monkeypatch.setattr("bigram_tui.settings.MAX_BARRED", 3)
    assert len(names(gods, 2, avoid=["a", "b"], block=["qq"])) == 2
    with pytest.raises(bt.BigramError, match="may hold 3 words between them"):
        names(gods, 2, avoid=["a", "b"], block=["qq", "xx"])


def test_avoid_bars_whole_words_and_block_bars_pieces(gods, cli):
    first = names(gods, 20)
    assert names(gods, 20, avoid=["a", "e"]) == first
    arguments = written("gods", GODS), "--invent", "--sample-seed", 1, "--avoid"
    shown = cli(*arguments, written("a", [first[0].upper()]), "--avoid", written("b", first[1:5]))
    assert not set(shown.out.split()) & set(first[:5])
    assert len(shown.out.split()) == 20


def test_like_varies_both_halves_and_never_gives_the_word(gods):
    made = names(gods, 20, like="Seraphine")
    assert sum(word.startswith("Sera") for word in made) in range(8, 13)
    assert sum(word.endswith("hine") for word in made) in range(8, 13)
    assert "Seraphine" not in made
    assert made[0] not in names(gods, 20, like=made[0])


def test_a_search_for_variations_can_be_left_before_it_finds_any(gods):
    hopeless = Sampling(invent=True, like="Seraphine", block=("sera", "hine"))
    assert next(invent.sampler_for(gods._run, hopeless).endless()) == []


def test_where_the_list_has_the_likeliest_names_it_stops_cooling():
    model = bt.train("names.txt", invent=True)

    def temperature(**rules):
        sampler = invent.sampler_for(model._run, Sampling(invent=True, sample_seed=1, **rules))
        return sampler.trace(sampler.words()[-1])[0].settings.temperature

    assert (temperature(n=20), temperature(n=20, shape="CVCVC")) == (0.8, 1)


def test_slips_on_the_command_line_are_named(cli):
    assert "repeat it" in cli("--sample-only", "--ends-with", "th,ra").err
    result = cli("--invent", "--out", "picks.txt")
    assert (result.code, "> picks.txt" in result.err, Path("picks.txt").exists()) == (2, 1, 0)


def test_the_message_names_the_cause(gods):
    with pytest.raises(bt.BigramError, match=r"starts with a capital.*\(\?i\)"):
        names(gods, match="a.*")
    with pytest.raises(bt.BigramError, match=r"blocked.*for whole words use `avoid`"):
        names(gods, block=["a", "e", "i", "o", "u", "y", "apple", "zebra"])


def test_a_known_word_or_a_misspelling_is_no_invention():
    words = ["Market", "Markit", "Dragin", "Than", "Korean", "Benin", "Erithe", "Edward Erithe"]
    assert list(filter(Form(Corpus(GODS)).is_made_up, words)) == ["Erithe", "Edward Erithe"]


def test_a_real_name_is_no_invention_among_made_up_ones():
    words = ["Laura", "Levine", "Erithe"]
    assert list(filter(Form(Corpus(GODS)).is_made_up, words)) == ["Erithe"]
    people = Form(Corpus([name.title() for name in load("names.txt").words[:60]]))
    assert all(map(people.is_made_up, ["Levine", "Harley"]))  # though barley is a word


def test_names_sound_more_like_the_list_than_the_models_own_draws(gods):
    def share_heard(words):
        pieces = [word.lower()[i : i + 3] for word in words for i in range(len(word) - 2)]
        return np.mean([piece in " ".join(GODS).lower() for piece in pieces])

    drawn = names(gods, 200, unfiltered=True, temperature=0.8)
    assert share_heard(names(gods)) > share_heard(drawn) + 0.1


@pytest.mark.parametrize("odd", ["Heheris", "Hermesis", "Hers", "Vlokj"])
def test_stutters_patchwork_stubs_and_strangers_rank_last(odd):
    plain, other = Likeness(Corpus(GODS)).strangeness(["Hephes", odd])
    assert plain + 0.5 < other


def test_a_phrase_never_borrows_an_adjective_for_its_last_word():
    book = Phrasebook(Corpus(["Red Giant", "Old Giant", "Tall Fox", "Wise Owl", "Sly Cat"]))
    ends = {book.draw(Random(seed), 2).split()[-1].lower() for seed in range(200)}
    assert "giant" in ends
    assert ends.isdisjoint(words_by_kind()["adjective"])


def test_a_full_name_is_best_of_a_first_name_and_a_surname():
    best, *others = map(oddness_as_a_full_name, ["Mary Brownell", "Mary Mary", "Mray Brownell"])
    assert best < min(others)
    assert sum(word.split()[0].lower() in given_names() for word in invented(POETS, 20)) >= 15


def test_a_ranking_passes_its_share_and_keeps_the_order():
    words = ["x" * length for length in (5, 1, 4, 2, 3)]
    assert cheapest(lambda some: list(map(len, some)), 0.5)(words) == ["x", "xx", "xxx"]


def test_what_invent_keeps_of_a_list_goes_with_the_model():
    model = bt.train(GODS, invent=True)
    assert names(model, 3)
    kept = weakref.ref(model._run), weakref.ref(model._run.corpus)
    del model
    gc.collect()
    gc.collect()
    assert [ref() for ref in kept] == [None, None]


def test_the_checks_hold_past_the_choicest_names(gods, monkeypatch):
    monkeypatch.setattr(invent, "CHOICEST", 10)
    words = [word.lower() for word in names(gods, 150)]
    for i, word in enumerate(words):
        assert all(Levenshtein.distance(word, w.lower()) > 1 for w in [*GODS, *words[:i]])
