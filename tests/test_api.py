"""The library, as a script or a notebook uses it."""

import io
import math
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
import typer
from support import MODELS, NETS, ROOT, TINY, WORDS, plain_nll, plain_table

import bigram_tui as bt
from bigram_tui import cli as command_line
from bigram_tui.api.options import SampleOptions, TrainOptions
from bigram_tui.settings import Reading, Sampling, Training


def test_the_page_of_the_manual():
    """Each example runs, and a line that ends in `# → value` gives that value."""
    page, names, checked = (ROOT / "docs" / "python.md").read_text("utf-8"), {}, 0
    Path("names.csv").write_text("name,count\nEmma,3\nAva,2\nMia,1\n")
    for line in "".join(re.findall(r"(?s)```python\n(.*?)```", page)).splitlines():
        code, _, shown = line.partition("# → ")
        if shown:
            assert eval(code, names) == eval(shown), line
            checked += 1
        else:
            exec(code, names)
    assert checked >= 8


def test_importing_it_loads_nothing_heavy_and_reading_needs_no_torch():
    script = (
        "import sys, bigram_tui as bt; print('numpy' in sys.modules); "
        "bt.read('stars.txt'); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"False"] * 2


@pytest.mark.parametrize("name", ["neural", "lstm"])
def test_it_prints_nothing_and_leaves_torch_as_it_was(name, capfd):
    torch.set_num_threads(2)
    state = torch.get_rng_state()
    try:
        model = bt.train(WORDS, model=name, steps=5, dropout=0.3)
        model.sample(3, ends_with="a"), model.score("mia"), model.save("m"), bt.load("m").resume()
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(1)
    assert torch.equal(state, torch.get_rng_state())
    assert capfd.readouterr() == ("", "")


def test_it_trains_where_gradients_are_switched_off():
    with torch.no_grad():
        assert bt.train(WORDS, steps=3).losses == bt.train(iter(WORDS), steps=3).losses


def test_the_keywords_are_the_command_lines_options():
    keywords = TrainOptions.__annotations__.keys() | SampleOptions.__annotations__.keys() | {"n"}
    assert keywords == {*Reading.names(), *Training.names(), *Sampling.names()}
    assert keywords < {option.name for option in typer.main.get_command(command_line.app).params}


@pytest.mark.parametrize("name", MODELS)
def test_it_agrees_with_the_command_line(cli, name):
    options = {"model": name, "seed": 7, **(TINY if name in NETS else {})}
    flags = [part for key, value in options.items() for part in (f"--{key}", value)]
    printed = cli("stars.txt", "--train-only", "--json", "--ends-with", "a", *flags).json
    model = bt.train("stars.txt", **options)
    assert (model.nll, model.sample(ends_with="a")) == (printed["nll"], printed["samples"])
    assert [tensor is not None for tensor in (model.N, model.P, model.W)] == [
        name in ("uniform", "counts", "neural"),
        name in ("uniform", "counts", "neural"),
        name == "neural",
    ]


def test_whatever_holds_the_words():
    Path("list").write_bytes("\ufeffZoe\u0308\r\n\r\n ava \r\n".encode())
    with Path("list").open(encoding="utf-8") as text, Path("list").open("rb") as binary:
        lines = text.readlines()
        text.seek(0)
        sources = [text, binary, lines, iter(lines), "".join(lines), np.array(lines), Path("list")]
        assert [bt.read(source).words for source in sources] == [["Zoë", "ava"]] * len(sources)
    assert bt.read({"b", "c", "a"}).words == ["a", "b", "c"]
    assert bt.read(["name", "Smith, John", "- x"]).words == ["name", "Smith, John", "- x"]
    assert bt.train(bt.read(["Ab"], lower=True), model="counts").tokens == [".", "a", "b"]


def test_a_table_in_an_open_file_or_its_lines():
    text = "first,last,n\nAda,Lovelace,3\nAlan,Turing,1\n"
    for source in (io.StringIO(text), text.splitlines()):
        corpus = bt.read(source, column=2, weights="n")
        assert (corpus.words, corpus.weights) == (["Lovelace", "Turing"], [3, 1])


def test_one_string_is_one_text_and_not_its_letters():
    model = bt.train("names.txt", model="counts")
    assert all("an" in word for word in model.sample(50, contains="an"))
    for rule in ("excludes", "block"):
        words = model.sample(200, **{rule: "an"})
        assert [any(text in word for word in words) for text in ("an", "a", "n")] == [0, 1, 1]
    Path("bad.txt").write_text("an\n")
    assert model.sample(200, block="bad.txt") == model.sample(200, block=["an"]) == words


def test_scores():
    model, p = bt.train(WORDS, model="counts", smoothing=1), plain_table(WORDS, 1)
    one, lacking = model.score(["via\n", "zoe"])
    assert one == model.score("via")
    assert one.log_prob == pytest.approx(sum(one.log_probs))
    assert one.nll == pytest.approx(plain_nll(p, ["via"]))
    assert (math.isnan(lacking.log_prob), lacking.unknown) == (True, "z")
    assert model.score([]) == []
    assert model.score(io.StringIO("via\n\n")) == [one]


def test_the_tensors_are_copies():
    model = bt.train(WORDS, steps=3)
    before = model.nll
    model.W.zero_(), model.N.zero_(), model.P.zero_()
    assert model.nll == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bt.train(WORDS, steps=0), "`steps` must be from 1"),
        (lambda: bt.train(WORDS, steps=2.5), "`steps` must be a whole number"),
        (lambda: bt.train(WORDS, lr="fast"), "`lr` must be a number"),
        (lambda: bt.train(WORDS, model="gpt"), "`model` must be one of counts"),
        (lambda: bt.train([]), "no words"),
        (lambda: bt.train(["a", None]), "item 1 of the list is None"),
        (lambda: bt.train(np.array([["a", "b"]])), "not ndarray"),
        (lambda: bt.train("missing.txt"), "no file missing.txt"),
        (lambda: bt.train(bt.read(WORDS), lower=True), "read already"),
        (lambda: bt.load("stars.txt"), "a list, not a saved model"),
        (lambda: bt.train(WORDS, model="counts").sample(block="typo.txt"), "no file typo.txt"),
        (lambda: bt.train(WORDS, model="counts").sample(match=5), "`match` must be text"),
        (lambda: bt.train(WORDS, model="counts").sample(ends_with="z"), "`ends_with` 'z'"),
        (lambda: bt.train(WORDS, model="counts").figure("weights"), "not counts"),
    ],
)
def test_bad_input_is_named_in_pythons_words(call, message):
    with pytest.raises(ValueError, match=re.escape(message)) as caught:
        call()
    assert (type(caught.value), "--" in str(caught.value)) == (bt.InputError, False)


def test_a_misspelt_keyword():
    with pytest.raises(TypeError, match="did you mean 'steps'"):
        bt.train(WORDS, step=3)


def test_saving_replaces_a_model_but_nothing_else():
    Path("list").write_text("emma\nava\n")
    Path("notes").write_text("precious")
    model = bt.train("list", steps=2)
    model.save("m")
    model.resume(steps=3).save("m")
    assert len(bt.load("m").losses) == 5
    with pytest.raises(bt.InputError, match="exists"):
        model.save("notes")
    with pytest.raises(bt.InputError, match="the list being read"):
        model.save("./list", force=True)
    with pytest.raises(bt.InputError, match=r"load\(\)"):
        bt.train("m")


def test_in_a_notebook():
    model = bt.train(["<b>a", "a&"], steps=2)
    assert f"final NLL {model.nll:.6f}" in repr(model)
    assert "<b>" not in model._repr_html_()
    assert "&lt;b" in model._repr_html_()
    assert model.figure()._repr_png_().startswith(b"\x89PNG")
    assert "a&\n1" in [text.get_text() for text in model.figure("counts").axes[0].texts]


def test_a_model_is_added_in_one_file(tmp_path):
    """The example in docs/architecture.md, dropped into a copy of the package."""
    import shutil

    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    shutil.copytree(ROOT / "bigram_tui", "bigram_tui", copy_function=shutil.copyfile)
    Path("bigram_tui/engine/models/bag.py").write_text(
        re.search(r"(?s)```python\n(.*?)```", page)[1], "utf-8"
    )
    script = f"""
import bigram_tui as bt
from bigram_tui.engine.models import catalogue
bt.train({WORDS}, model="bag", holdout=0).save("m")
print(list(catalogue())[-1], bt.load("m").nll < 1.5, bt.load("m").sample(1, ends_with="lo")[0][-2:])
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [
        b"bag",
        b"True",
        b"lo",
    ]
