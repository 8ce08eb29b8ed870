"""Other people's machines: their shells, their settings, and their broken installs."""

import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import torch
from support import COMMAND, WORDS, driving, make_app

from bigram_tui import imports
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.run import Run
from bigram_tui.ui.keys import EVERY_KEY
from bigram_tui.ui.screens.browse import other_drives


def command(*arguments, **variables):
    line, environment = [*COMMAND, *arguments], os.environ | variables
    return subprocess.run(line, input="", env=environment, capture_output=True, text=True)


def test_a_pattern_is_not_a_glob():
    Path(".gitignore").touch()
    words = command("--sample-only", "--match", ".*e", "-n", "20").stdout.split()
    assert {word[-1] for word in words} == {"e"}
    assert len(set(words)) > 10


def test_a_tilde_after_an_equals_sign_is_the_home_folder(cli):
    Path("elsewhere").mkdir()
    os.chdir("elsewhere")
    assert cli("stars.txt", "--train-only", "--out=~/m", "--log=~/l", "--export=~/e.csv").code == 0
    assert {"m", "l", "e.csv"} <= {path.name for path in Path.home().iterdir()}


@pytest.mark.parametrize("mode", ["--train-only", "--check=N.csv"])
def test_a_broken_torch_is_named(mode):
    Path("N.csv").write_text("1,2\n3,4\n")
    Path("torch.py").write_text("raise OSError('libtorch_cpu.so: no such file\\nand more')")
    result = command(mode, PYTHONPATH=".")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "torch cannot be loaded" in result.stderr
    assert "libtorch_cpu.so" in result.stderr


def test_scoring_by_counts_needs_no_torch():
    Path("torch.py").write_text("raise ImportError")
    Path("list").write_text("ab\n")
    result = command("list", "--score", "list", "--smoothing", "0", PYTHONPATH=".")
    assert result.stdout == "ab\t0.000000\t0.000000\n"


async def test_the_app_leaves_with_the_cause_if_torch_is_broken(monkeypatch):
    monkeypatch.setattr(imports, "import_module", lambda name: __import__("libtorch"))
    app = make_app(Corpus(WORDS))
    await app.run_async(headless=True)
    assert "torch cannot be loaded, so install it again: No module named 'libtorch'" in app.crash


async def test_torch_out_of_memory_is_one_line(cli, monkeypatch):
    async with driving(Corpus(WORDS)) as d:
        monkeypatch.setattr(Run, "fit", lambda run: (torch.empty(2**60) for _ in "a"))
        await d.press("t")
        await d.until(lambda: "out of memory" in d.said)
    result = cli("--train-only")
    assert (result.code, result.err.count("\n"), "out of memory" in result.err) == (1, 1, True)


def test_an_export_ignores_a_notebooks_settings():
    Path("matplotlibrc").write_text("text.usetex: True\nbackend: module://missing\n")
    Path("list").write_text("ab\n")
    for backend in ("inline", "module://matplotlib_inline.backend_inline"):
        assert command("list", "--export", "m.svg", "--force", MPLBACKEND=backend).returncode == 0
    texts = [node for node in ElementTree.parse("m.svg").iter() if node.tag.endswith("}text")]
    assert all("sans-serif" in node.get("style") for node in texts)
    assert any("a row is the token before" in (node.text or "") for node in texts)  # the colour bar


async def test_copying_claims_no_more_than_it_knows(monkeypatch):
    monkeypatch.setenv("PATH", str(Path.cwd()))
    async with driving(Corpus(WORDS)) as d:
        await d.press("4", "y")
        assert (d.app.clipboard, "Asked the terminal" in d.said) == (d.words[0], True)


@pytest.mark.skipif(os.name == "nt", reason="needs a shell script")
async def test_copying_on_a_mac(monkeypatch):
    Path("pbcopy").write_text("#!/bin/sh\n/bin/cat >copied\n")
    Path("pbcopy").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()))
    async with driving(Corpus(WORDS)) as d:
        await d.press("4", "y")
        assert (Path("copied").read_text(), d.said) == (d.words[0], "Copied 1 word.")


def test_suspending_and_drives_are_offered_where_they_exist(monkeypatch):
    assert ("ctrl+z" in EVERY_KEY) == (sys.platform != "win32")
    monkeypatch.setattr(os.path, "isdir", lambda path: str(path)[0] in "CDZ")
    assert other_drives(Path("C:/Users")) == []
    others = [Path("D:/"), Path("Z:/")] if sys.platform == "win32" else []
    assert other_drives(Path("C:/")) == others


def test_the_help_opens_with_examples_and_a_few_options(cli):
    opening = cli("--help").out.split("More modes")[0]
    assert opening.count("\n bigram-tui ") == 3
    assert opening.count("│ --") <= 6
