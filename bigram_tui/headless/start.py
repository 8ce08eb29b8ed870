"""The way into the headless modes: read and check the input first, load torch after."""

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.rules.compiling import compile_rules
from bigram_tui.errors import InputError
from bigram_tui.headless.progress import download_reporter, notice
from bigram_tui.imports import quick_import
from bigram_tui.readers.reading import read_words
from bigram_tui.readers.source import fetch
from bigram_tui.request import Request
from bigram_tui.settings import Reading


def perform(request: Request) -> None:
    given, candidates = request.given, []
    with download_reporter() as progress:
        fetched = fetch(given.get("source"), progress)
        if "score" in given:
            reading = Reading(lower=request.reading.lower)
            candidates = read_words(fetch(given["score"], progress), reading)
    notice(fetched.notice)
    opened = request.understand(fetched)
    if isinstance(opened, Corpus):
        if "resume" in given:
            raise InputError(f"--resume needs a saved model, and {opened.source} is a list")
        if request.mode in ("train", "sample") and request.sampling().steered:
            compile_rules(opened, request.sampling())  # rules that nothing fits are refused early
    with quick_import():
        from bigram_tui.engine.torch_state import threads
        from bigram_tui.headless.modes import work

    with threads(1):
        work(request, opened, candidates)
