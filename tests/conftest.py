import os
import sys
import tempfile
from pathlib import Path

import pytest
import torch
from hypothesis import settings
from support import Result, load

from bigram_tui.cli import run
from bigram_tui.engine import torch_state

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """Here and in the commands that tests start. Workers with more would stall one another."""
    torch.set_num_threads(1)
    torch_state.CORES = 1
    os.environ["OMP_NUM_THREADS"] = "1"


@pytest.fixture(scope="session")
def real_lists():
    """The folder of other people's word lists, which is not part of the project."""
    if not (folder := os.environ.get("BIGRAM_TUI_TEST_DATA")):
        pytest.skip("BIGRAM_TUI_TEST_DATA does not name the folder of real word lists")
    return Path(folder)


@pytest.fixture(scope="session")
def lecture(real_lists):
    return load(real_lists / "names.txt")


@pytest.fixture(scope="session")
def stars():
    return load("stars.txt")


@pytest.fixture(
    params=["stars.txt", "names.txt", "startups.txt", "molecules.smi", "chinese-names.txt"]
)
def any_list(request):
    real = request.param not in ("stars.txt", "names.txt")
    return load(request.getfixturevalue("real_lists") / request.param if real else request.param)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test sees the user's shortlist, or writes into the checkout."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path / "data"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setenv("MPLCONFIGDIR", str(Path(tempfile.gettempdir()) / "bigram-tui-test-fonts"))
    if sys.platform == "darwin":  # nor reaches the user's clipboard through pbcopy
        monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capsys):
    """Run a command line in this process."""

    def call(*arguments):
        code = run([str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return call
