"""The way into the headless modes: read and check the input first, load torch after."""

from bigram_tui.api.lists import saved_model_among
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.split import check_holdout
from bigram_tui.engine.run import Run
from bigram_tui.errors import InputError
from bigram_tui.headless.progress import download_reporter, notice, reading_reporter
from bigram_tui.headless.results import write_verdict
from bigram_tui.headless.scoring import score
from bigram_tui.headless.training import prepare
from bigram_tui.imports import importing_torch
from bigram_tui.lessons.notebook.tables import holds_table, loaded, tables_of
from bigram_tui.readers.lists import read_corpus
from bigram_tui.readers.reading import LATER_REVISION
from bigram_tui.readers.source import Fetched, fetch
from bigram_tui.request import Request
from bigram_tui.text import dotted


def perform(request: Request) -> int:
    """Gives the exit code."""
    with download_reporter() as progress:
        files = request.fetch_sources(progress)
        to_score = request.fetch("score", progress)
    for file in files:
        notice(file.notice)
    if saved := saved_model_among(files):
        with importing_torch():
            from bigram_tui.engine import store

        opened: Corpus | Run = store.parse(saved.data, saved.name, request.training.device)
    else:
        opened = read_list(request, files)
        check_list(request, opened)
    corpus = opened if isinstance(opened, Corpus) else opened.corpus
    if request.mode == "check":
        return check(fetch(request.given["check"]), corpus.as_read, "json" in request.given)
    candidates = request.words_of(to_score, corpus, scored=True)
    barred = request.barred(request.fetch_barred(), corpus)
    del files, saved, to_score
    if isinstance(opened, Corpus) and request.only_scores_by_counts:
        # Importing torch would take longer than scoring a million words.
        score(prepare(request, opened), candidates, "json" in request.given)
        return 0
    with importing_torch():
        from bigram_tui.engine.torch_state import threads
        from bigram_tui.headless.modes import work

    with threads(1):
        work(request, opened, candidates, barred)
    return 0


def read_list(request: Request, files: list[Fetched]) -> Corpus:
    try:
        with reading_reporter(files):
            return read_corpus(files, request.reading)
    except InputError:
        if not holds_table(files[0]):
            raise
        raise InputError(f"{files[0].name} is no word list: judge a table with --check") from None


def check(file: Fetched, corpus: Corpus, as_object: bool) -> int:
    with importing_torch():
        tables = tables_of(loaded(file), file.name)
        from bigram_tui.engine.torch_state import threads
        from bigram_tui.lessons.notebook.verdict import judge_all

    with threads(1):
        verdict = judge_all(tables, corpus)
    write_verdict(verdict, as_object)
    return 0 if verdict.matches else 1


def check_list(request: Request, corpus: Corpus) -> None:
    if "resume" in request.given:
        raise InputError(f"--resume needs a saved model, and {corpus.source} is a list")
    if request.training.holdout:
        check_holdout(request.training.holdout, corpus.distinct)
    if request.mode in ("sample", "score", "check", "export") and was_interpreted(corpus):
        notice(f"read {corpus.source} as: {dotted(*corpus.notes)}")


def was_interpreted(corpus: Corpus) -> bool:
    """Whether there is more to say than its encoding. The summaries always say it."""
    return len(set(corpus.notes) - {LATER_REVISION}) > 1
