"""Get the request's model, train it with progress and a log, and save it."""

import json
import signal
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.rules.compiling import compile_rules
from bigram_tui.engine.run import Run
from bigram_tui.errors import BigramError, DivergedError
from bigram_tui.headless.progress import notice, step_reporter
from bigram_tui.request import Request, flag
from bigram_tui.settings import SCHEDULE, Training
from bigram_tui.views.matrix import check_view

STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def deferred_stops() -> Iterator[list[int]]:
    """Collect stop signals, so that training ends between steps and not inside an update."""
    received: list[int] = []
    heeded = [stop for stop in STOPS if signal.getsignal(stop) != signal.SIG_IGN]
    before = [signal.signal(stop, lambda number, _: received.append(number)) for stop in heeded]
    try:
        yield received
    finally:
        for stop, handler in zip(heeded, before, strict=True):
            signal.signal(stop, handler)


def prepare(request: Request, opened: Corpus | Run) -> Run:
    """The run to work with. Options that it has no use for are pointed out."""
    given = request.given
    if isinstance(opened, Corpus):
        run = Run(opened, request.training_for(opened))
        if request.mode in ("train", "sample") and request.sampling().steered:
            compile_rules(run, request.sampling())  # to refuse them before training
        subject, used = run.name, {"model", "holdout", "log", *run.traits.options}
    else:
        run = opened
        subject, used = f"the saved {run.name}", set()
        if "resume" in given:
            run.resume(request.training)
            used = {"log", *(name for name in SCHEDULE if name in run.traits.options)}
    used |= {"seed", "device"}  # a seed still steers the sampler
    if "export" in given:
        check_view(given.get("view", "counts"), run.name, run.traits)
        used.add("smoothing")
    if unused := sorted(given.keys() & {*Training.names(), "log"} - used):
        notice(f"{subject} does not use {', '.join(map(flag, unused))}")
    notice(run.picked_note)
    return run


def train(request: Request, run: Run, needed: bool) -> BigramError | None:
    """What went wrong, if training ended early with a model that can still be used."""
    log, out = request.given.get("log"), request.given.get("out")
    problem: BigramError | None = None
    with deferred_stops() as stopped:
        try:
            if needed:
                fit(run, log, stopped, quiet=request.mode == "sample" and "invent" in request.given)
        except DivergedError as error:
            problem = error
        except OSError as error:
            problem = BigramError(f"training stopped: cannot write {log}: {error.strerror}")
        if out:
            save(run, out)
    if stopped:
        notice(f"interrupted at step {run.history.steps}")
        raise KeyboardInterrupt
    return problem


def save(run: Run, path: Path) -> None:
    from bigram_tui.api.models import Model  # these need torch, and scoring by counts does not
    from bigram_tui.engine.store import HOLDS_THE_LIST

    Model(run).save(path, force=True)  # it was checked before training
    notice(f"saved {path}; {HOLDS_THE_LIST}")


def fit(run: Run, log_path: Path | None, stopped: list[int], quiet: bool) -> None:
    with ExitStack() as stack:
        log = log_path and stack.enter_context(log_path.open("w", buffering=1))
        report = stack.enter_context(step_reporter(after=2 if quiet else 0))
        for step in stack.enter_context(closing(run.fit())):
            report(run.name, step)
            if log:
                log.write(json.dumps({**step._asdict(), "loss": step.loss}) + "\n")
            if stopped:
                return
