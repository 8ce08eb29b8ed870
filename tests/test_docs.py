"""The docs say what the program does."""

import io
import re
import shlex
import shutil
import sys

import pytest
import typer
from support import ROOT

from bigram_tui import cli as command_line
from bigram_tui.ui.keys import EVERY_KEY

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_commands(page, cli):
    text = page.read_text("utf-8")
    for link in re.findall(r"\]\((?!https:)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    for line in re.findall(r"(?m)^bigram-tui (.*)", "".join(re.findall(r"(?s)```sh.*?```", text))):
        result = cli(*shlex.split(line))
        assert (result.code, bool(result.out)) == (0, True), result.err
        assert "does not use" not in result.err


def test_the_notebook_page(cli, real_lists, monkeypatch):
    shutil.copy(real_lists / "names.txt", "names.txt")
    text = (ROOT / "docs" / "notebook.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| `(?:echo (\w+) \\\| )?bigram-tui (.*?)` \| .* \| (`.*`) \|", text)
    assert len(rows) == text.count("bigram-tui")
    for piped, line, figures in rows:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
        out = cli(*line.split()).out
        numbers = [float(number) for number in re.findall(r"\d\.\d+", out)]
        for figure in re.findall("`(.*?)`", figures):
            if figure not in out:  # the last decimal may differ
                assert pytest.approx(float(figure), abs=1e-5) in numbers, line


def test_every_key_and_option_is_documented():
    keys, options = (
        (ROOT / "docs" / f"{n}.md").read_text("utf-8") for n in ("keys", "command-line")
    )
    assert [key for key in EVERY_KEY.values() if f"| `{key.key}` | {key.help} |" not in keys] == []
    flags = [parameter.opts[0] for parameter in typer.main.get_command(command_line.app).params[1:]]
    assert [flag for flag in flags if not re.search(f"`{flag}[` ]", options)] == []
