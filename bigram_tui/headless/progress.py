"""Progress and notices, on stderr: a live bar on a terminal, plain lines in a pipe."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from time import monotonic

from bigram_tui.engine.history import Step
from bigram_tui.readers.source import Fetched
from bigram_tui.text import duration, visible

Report = Callable[[str, float | None], None]  # (text, share done)


def notice(text: str) -> None:
    if text:
        with suppress(OSError):  # losing the terminal must not lose the run
            print(visible(text), file=sys.stderr)


@contextmanager
def reporter(patience: float = 0) -> Iterator[Report]:
    """With `patience`, the work prints results as it goes, and is reported only if they are not on
    the screen and it lasts this many seconds."""
    started, hidden = monotonic(), patience and sys.stdout.isatty()
    with ExitStack() as stack:
        display = cache(lambda: stack.enter_context(displayed()))

        def report(text: str, done: float | None) -> None:
            if not hidden and monotonic() - started >= patience:
                display()(text, done)

        yield report


@contextmanager
def displayed() -> Iterator[Report]:
    if not sys.stderr.isatty():
        tenth, last = -1, monotonic()

        def line(text: str, done: float | None) -> None:
            nonlocal tenth, last
            if int(10 * (done or 0)) != tenth or monotonic() - last > 10:
                tenth, last = int(10 * (done or 0)), monotonic()
                notice(text)

        yield line
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = BarColumn(12), TextColumn("{task.description}", markup=False)
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("", total=None)

    def update(text: str, done: float | None) -> None:
        bar.update(task, description=text, total=None if done is None else 1, completed=done)
        bar.start()

    try:
        yield update
    finally:
        with suppress(OSError):
            bar.stop()


@contextmanager
def download_reporter() -> Iterator[Callable[[int, int | None], None]]:
    with reporter() as report:
        yield lambda got, size: report(f"got {got / 1e6:.1f} MB", got / size if size else None)


@contextmanager
def reading_reporter(files: Sequence[Fetched]) -> Iterator[None]:
    with reporter() as report:
        if (megabytes := sum(len(file.data) for file in files) / 1e6) > 20:
            report(f"reading {megabytes:.0f} MB", None)
        yield


@contextmanager
def step_reporter(after: float = 0) -> Iterator[Callable[[str, Step], None]]:
    """Silent for the first `after` seconds of training."""
    with reporter() as report:
        model, began, held_out = "", 0.0, ""

        def show(name: str, step: Step) -> None:
            nonlocal model, began, held_out
            if name != model:
                model, began, held_out = name, step.seconds, ""
            if step.held_out_nll is not None:
                held_out = f"  held-out {step.held_out_nll:.4f}"
            left = duration(step.left(step.seconds - began))
            text = f"{name}  step {step.step}  loss {step.loss:.4f}{held_out}  {left} left"
            if step.seconds >= after:
                report(text, step.done)

        yield show
