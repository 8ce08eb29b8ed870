"""The command line, and the files that it writes."""

import csv
import json
import math
import os
import random
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import safetensors.torch
import torch
from support import (
    COMMAND,
    COMPARED,
    MODELS,
    NETS,
    TINY,
    load,
    plain_counts,
    plain_nll,
    plain_table,
    trained,
)

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine import store
from bigram_tui.errors import BigramError, InputError
from bigram_tui.files import write_whole
from bigram_tui.readers import limits
from bigram_tui.settings import VIEWS

SMALL = [part for name, value in TINY.items() for part in (f"--{name}", value)]


def written(name, *lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return name


def test_train_json_and_log(cli):
    result = cli("stars.txt", "--train-only", "--json", "--steps", 7, "--log", "log").json
    keys = {"corpus", "model", "settings", "parameters", "steps", "seconds", "loss", "nll"}
    assert keys | {"held_out_nll", "samples"} <= result.keys()
    assert (result["model"], result["steps"], result["held_out_nll"]) == ("neural", 7, None)
    assert result["parameters"] == (result["corpus"]["alphabet"] + 1) ** 2
    log = [json.loads(line) for line in Path("log").read_text().splitlines()]
    assert [line["step"] for line in log] == [1, 2, 3, 4, 5, 6, 7]
    assert log[-1]["loss"] == result["loss"]
    assert {"seconds", "held_out_nll"} <= log[0].keys()


def test_a_dot_in_the_data_is_not_the_boundary(cli):
    path = written("dots", "a.b", "a.b")
    result = cli(path, "--sample-only", "--smoothing", 0, "-n", 3, "--json").json
    assert result["words"] == [{"word": "a.b", "new": False, "log_prob": 0.0}] * 3


def test_scores_keep_their_order_and_mark_what_cannot_be_scored(cli):
    words = ["ab", "abb", "b"]
    arguments = written("list", *words), "--score", written("candidates", "b", "axé", "ab", "aa")
    result = cli(*arguments, "--smoothing", 1)
    rows, p = [line.split("\t") for line in result.out.splitlines()], plain_table(words, 1)
    assert [row[0] for row in rows] == ["b", "axé", "ab", "aa"]
    assert rows[1][1:] == ["nan", "nan", "unknown: xé"]
    assert float(rows[2][2]) == pytest.approx(plain_nll(p, ["ab"]), abs=1e-6)
    assert f"{plain_nll(p, ['b', 'ab', 'aa']):.6f} over 3 words; 1 left out" in result.err
    strict = cli(*arguments, "--smoothing", 0, "--json").json
    assert (strict["nll"], strict["left_out"]) == (None, 1)
    assert strict["words"][3]["log_probs"] == [pytest.approx(math.log(2 / 3)), None, None]
    assert cli("list", "--score", written("none"), "--json").json["words"] == []


def test_invent_reports_a_fresh_seed_that_repeats_it(cli):
    first, second = (cli("stars.txt", "--invent", "--json").json for _ in range(2))
    assert first["seed"] != second["seed"]
    assert len(first["words"]) == 20
    assert cli("stars.txt", "--invent", "--json", "--sample-seed", first["seed"]).json == first


def test_too_few_words_are_given_with_exit_1(cli):
    arguments = "--sample-only", "--unique", "--max-length", 1, "--block", written("bad", "B")
    result = cli(written("list", "a", "b", "c"), *arguments, "--json")
    assert (result.code, sorted(row["word"] for row in result.json["words"])) == (1, ["a", "c"])
    assert "found 2 of 5" in result.err


def test_an_option_that_the_model_ignores_is_pointed_out(cli):
    assert "counts does not use --steps" in cli("--sample-only", "--steps", 5).err


def test_divergence_is_exit_1_with_a_result(cli):
    result = cli("stars.txt", "--train-only", "--lr", 1e9, "--json")
    assert (result.code, len(result.json["samples"])) == (1, 5)
    assert "diverged" in result.err


BAD = {
    "missing.txt --train-only": "no file missing.txt",
    "./names.txt --train-only": "no file",
    "empty --train-only": "empty",
    "header --train-only": "no words",
    "binary --train-only": "binary",
    ". --train-only": "folder",
    "": "--train-only, --sample-only or --score",
    "--train-only --sample-only": "choose one",
    "--train-only --steps 0": "--steps must be from 1",
    "--train-only --lr nan": "--lr must be",
    "--train-only --steps many": "--steps",
    "--train-only --model gpt": "--model must be one of",
    "--train-only --holdout 99999": "leaves none",
    "--sample-only --temperature 0": "--temperature",
    "--sample-only --sample-seed soon": "--sample-seed",
    "--train-only --nonsense": "--nonsense",
    "--train-only --out nowhere/m": "cannot write nowhere",
    "--train-only --out binary": "--force",
    "--train-only --log binary": "--force",
    "--train-only --out a --log a": "different files",
    "--train-only --resume": "needs a saved model",
    "--train-only -n 9999999": "--sample-only",
    "list --sample-only --out list --force": "it is the list being read",
    "--export a.csv --json": "--json needs",
    "--score missing": "no file",
    "--export a.gif": ".svg",
    "--export a.svg --view nothing": "--view must be one of",
}


def test_bad_input_gets_one_line_before_torch_loads():
    written("empty")
    written("header", "vorname;anzahl;geschlecht")
    written("list", "emma")
    Path("binary").write_bytes(bytes(range(256)) * 9)
    script = f"""
import contextlib, io, json, sys
from bigram_tui.cli import run
for line in {list(BAD)}:
    with contextlib.redirect_stderr(io.StringIO()) as err:
        print(json.dumps([run(line.split()), err.getvalue(), "torch" in sys.modules]))
"""
    lines = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    for (line, cause), (code, err, loaded) in zip(BAD.items(), map(json.loads, lines), strict=True):
        assert (code, err.count("\n"), loaded) == (2, 1, False), line
        assert cause in err


@pytest.mark.parametrize(
    ("rule", "cause"), [("--match=(", "regular expression"), ("--starts-with=é", "the list has no")]
)
def test_rules_that_nothing_fits_are_refused_before_training(cli, rule, cause):
    result = cli("--train-only", "--model", "gru", rule)
    assert (result.code, result.err.count("\n"), cause in result.err) == (2, 1, True)


def test_a_view_that_the_model_lacks_is_refused_before_training(cli):
    result = cli("--export", "a.svg", "--view", "weights", "--model", "lstm")
    assert (result.code, result.err) == (
        2,
        "bigram-tui: --view weights shows the neural model, not lstm\n",
    )


def test_a_fault_of_ours_is_one_line_and_a_log(cli, monkeypatch):
    monkeypatch.setattr(store, "dump", lambda run: 1 / 0)
    result = cli("--sample-only", "--out", "m")
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert "in <lambda>" in Path(result.err.split(" is in ")[1].strip()).read_text()


def test_headless_imports_nothing_that_it_does_not_need():
    script = (
        "import sys; from bigram_tui.cli import run; run(['--train-only']); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "torch" in modules
    assert not {"textual", "matplotlib", "httpx", "torch._dynamo"} & set(modules)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_an_absent_device(cli):
    result = cli("--train-only", "--device", "cuda")
    assert (result.code, "cuda is not available" in result.err) == (2, True)


@pytest.mark.parametrize("words", [["emma"], ["aaaa"], ["a"], None])
def test_tiny_lists_work_in_every_mode(cli, words):
    path = written("list", *(words or load("stars.txt").words[::15][:30]))
    for model in MODELS:
        options = ["--model", model, *(SMALL if model in (*NETS, "lecture_mlp") else [])]
        assert cli(path, "--train-only", "--out", "m", "--force", "--json", *options).code == 0
        assert len(cli("m", "--sample-only").out.splitlines()) == 5
        assert cli("m", "--score", path, "--json").json["nll"] >= 0
    assert len(cli(path, "--compare", "--json", *SMALL).json["models"]) == len(COMPARED)
    assert cli(path, "--invent", "--model", "ngram").code == (1 if words else 0)
    assert cli(path, "--invent").code in (0, 1)


def test_the_leaderboard_is_ranked(cli):
    rows = cli("stars.txt", "--train-only", "--compare", "--json", *SMALL).json["models"]
    assert [row["held_out_nll"] for row in rows] == sorted(row["held_out_nll"] for row in rows)
    assert all(row["perplexity"] == pytest.approx(math.exp(row["held_out_nll"])) for row in rows)


def test_save_and_resume(cli, monkeypatch):
    options = "--train-only", "--json", "--model", "gru", "--seed", 5
    saved = cli("stars.txt", *options, *SMALL, "--out", "m")
    assert "holds the whole word list" in saved.err
    monkeypatch.setattr(limits, "MAX_BYTES", 100)  # a model may be larger than a list
    assert cli("m", "--train-only", "--json").json == saved.json
    resumed = cli("m", "--train-only", "--json", "--resume", "--steps", 4, "--lr", 0.001).json
    assert (resumed["steps"], resumed["settings"]["lr"]) == (16, 0.001)
    assert resumed["held_out_nll"] <= saved.json["held_out_nll"]


def test_resuming_keeps_the_settings_and_survives_a_bad_rate(cli):
    saved = cli("stars.txt", "--train-only", "--json", "--model", "mlp", "--steps", 3, "--out", "m")
    resumed = cli("m", "--train-only", "--json", "--resume").json["settings"]
    assert resumed | {"steps": 3} == saved.json["settings"]
    good = cli("--train-only", "--json", "--out", "n").json["nll"]
    wrecked = cli("n", "--train-only", "--json", "--resume", "--lr", 5000)
    assert (wrecked.code, wrecked.json["nll"] <= good) == (1, True)


def test_foreign_and_newer_files(cli, stars):
    safetensors.torch.save_file({"x": torch.ones(1)}, "foreign")
    assert "not a bigram-tui model" in cli("foreign", "--sample-only").err
    data = store.dump(trained(stars, "counts")).replace(b'"format":"2"', b'"format":"9"')
    Path("newer").write_bytes(data)
    assert "upgrade bigram-tui" in cli("newer", "--sample-only").err
    assert "damaged" in cli(written("text.safetensors", "emma"), "--sample-only").err


def test_damage_is_always_noticed():
    run, rng = trained(Corpus(["emma", "ava"]), "neural", steps=3), random.Random(0)
    data = store.dump(run)
    for _ in range(int(os.environ.get("BIGRAM_TUI_FUZZ", 400))):
        damaged, place = bytearray(data), rng.randrange(len(data))
        damaged[place] ^= 1 << rng.randrange(8)
        try:
            opened = store.parse(bytes(damaged if rng.random() < 0.8 else data[:place]), "file")
        except InputError:
            continue
        assert (opened.nll(), opened.corpus.words) == (run.nll(), run.corpus.words)


def test_a_failed_write_leaves_the_old_file(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BigramError, match="No space left"):
        write_whole(Path(written("kept", "old")), b"new")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("kept", "old\n")]


def test_a_kill_during_a_save_leaves_the_old_file():
    script = (
        "import os, pathlib; from bigram_tui.files import write_whole; "
        "os.fsync = lambda _: os.kill(os.getpid(), 9); write_whole(pathlib.Path('kept'), b'new')"
    )
    written("kept", "old")
    assert subprocess.run([sys.executable, "-c", script]).returncode in (-9, 9)
    assert Path("kept").read_text() == "old\n"


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_an_interrupted_run_still_saves(cli, stop):
    script = f"""
import os, signal, threading, time
from bigram_tui.cli import main
def interrupt():
    while not os.path.exists("log") or os.path.getsize("log") < 3000:
        time.sleep(0.02)
    signal.raise_signal(signal.{stop})
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
threading.Thread(target=interrupt, daemon=True).start()
main()
"""
    options = "stars.txt --train-only --model mlp --hidden 8 --steps 9999999 --out m --log log"
    child = subprocess.run([sys.executable, "-c", script, *options.split()], capture_output=True)
    assert (child.returncode, b"Traceback" in child.stderr) == (130, False)
    assert cli("m", "--train-only", "--json").json["steps"] == Path("log").read_text().count("\n")


ENDLESS = [*COMMAND, "names.txt", "--sample-only", "-n", "1000000000"]


def test_a_closed_pipe_ends_cleanly():
    with subprocess.Popen(ENDLESS, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        assert child.stdout.readline().strip() == b"mor"
        child.stdout.close()
        assert (child.stderr.read().count(b"\n"), child.wait()) == (1, 0)  # names.txt's notice


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_ends_cleanly():
    with Path("/dev/full").open("w") as full:
        child = subprocess.run(ENDLESS, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (child.returncode, child.stderr.count("\n"), "No space" in child.stderr) == (1, 2, True)


def table(path):
    return list(csv.reader(Path(path).read_text("utf-8-sig").splitlines()))


def test_csv_has_full_precision_and_no_formulas(cli):
    words = ["=a", "a=", "aa"]
    cli(written("list", *words), "--export", "p.csv", "--view", "probabilities", "--smoothing", 1)
    header, *rows = table("p.csv")
    assert header[1:] == [row[0] for row in rows] == [".", "'=", "a"]
    p = plain_table(words, 1)
    assert [[float(x) for x in row[1:]] for row in rows] == [
        [p(a, b) for b in "\n=a"] for a in "\n=a"
    ]


def test_the_gradient_view_is_autograds(cli):
    words = ["ab", "abb", "b"]
    for view in ("weights", "gradient"):
        cli(written("list", *words), "--export", f"{view}.csv", "--view", view, "--steps", 3)
    W, gradient = (
        torch.tensor([[float(x) for x in row[1:]] for row in table(f"{view}.csv")[1:]])
        for view in ("weights", "gradient")
    )
    xs, ys = torch.tensor([["\nab".index(c) for c in p] for p in plain_counts(words).elements()]).T
    W.requires_grad_()
    (torch.nn.functional.cross_entropy(W[xs], ys) + 0.01 * (W**2).mean()).backward()
    assert torch.allclose(gradient, W.grad, atol=1e-6)


@pytest.mark.parametrize("view", [*VIEWS, "loss"])
def test_markup_exports_as_text(cli, view):
    source = written("$a$&b.txt", "<b>&", "$x$$", "\x1b")
    assert cli(source, "--export", "m.svg", "--view", view, "--steps", 3).code == 0
    texts = {node.text for node in ElementTree.parse("m.svg").iter()}
    assert any(text and text.startswith(source) for text in texts)
    shown = {"loss": set(), "embeddings": set("<>&$␛"), "attention": set("<>&")}
    assert shown.get(view, {"<b", ">&", "$x", "$$", ".␛"}) <= texts


def test_a_big_alphabet_exports_its_commonest_symbols(cli):
    source = written("list", *(chr(0x4E00 + n) * (1 + n // 300) for n in range(600)))
    assert "the 499 commonest of 600 characters" in cli(source, "--export", "m.csv").err
    assert chr(0x4E00 + 599) in table("m.csv")[0]
    assert cli("stars.txt", "--export", "m.png", "--view", "loss", "--steps", 3).code == 0
    assert Path("m.png").read_bytes().startswith(b"\x89PNG")
