"""The installed command, as a user meets it."""

import os
import signal
from pathlib import Path

import pytest

Terminal = pytest.importorskip("terminal", reason="needs a pseudo-terminal").Terminal


def test_train_suspend_and_quit():
    with Terminal("names.txt") as terminal:
        terminal.wait_for("32,257 words")
        terminal.send("pt")  # before torch has loaded
        terminal.wait_for("step 200/200 · done")
        terminal.send("\x1a")
        os.waitpid(terminal.child.pid, os.WUNTRACED)
        terminal.pump()
        assert terminal.clean
        terminal.child.send_signal(signal.SIGCONT)
        terminal.wait_for(lambda _: not terminal.clean)
        terminal.send("q")
        assert (terminal.exit_code(), terminal.clean) == (0, True)


def test_a_piped_table_asks_for_its_column_and_the_keys_work():
    with Terminal(
        piped=b"first,last\nann,lee\nbob,ray\ncy,day\n", env={"NO_COLOR": "1"}
    ) as terminal:
        terminal.wait_for("Which column")
        terminal.rest(0.3)
        terminal.send("1\r")
        terminal.wait_for("stdin · 3 words")
        terminal.send("\x03")
        assert (terminal.exit_code(), terminal.clean) == (0, True)


def test_sigterm_restores_the_terminal():
    with Terminal() as terminal:
        terminal.wait_for("Matrix")
        terminal.child.terminate()
        assert (terminal.exit_code(), terminal.clean) == (130, True)


def test_a_closed_terminal_ends_the_app():
    with Terminal() as terminal:
        terminal.wait_for("Matrix")
        os.close(terminal.master)
        terminal.master = -1
        assert terminal.child.wait(30) == -signal.SIGHUP


def test_headless_output_on_a_terminal_is_text():
    Path("list").write_text("\x1b[31m\n")
    with Terminal("list", "--train-only", "--steps", 3000) as terminal:
        assert (terminal.exit_code(), terminal.clean) == (0, True)
        assert b"s left" in terminal.output
        assert "  ␛[31m" in terminal.text


def test_the_app_draws_while_stderr_goes_to_a_log():
    with Path("log").open("wb") as log, Terminal(stderr=log) as terminal:
        terminal.wait_for("Matrix")
        terminal.send("q")
        assert (terminal.exit_code(), terminal.clean) == (0, True)
    assert Path("log").read_bytes() == b""


def test_a_latin_1_terminal_is_told():
    with Terminal(env={"PYTHONIOENCODING": "latin-1"}) as terminal:
        assert terminal.exit_code() == 2
        assert "the app draws in UTF-8" in terminal.text
