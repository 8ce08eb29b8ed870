"""What each headless mode does once its input is known to be good."""

from itertools import chain
from typing import Any

from bigram_tui.api.models import Model
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.compare import Comparison
from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.sampler import Sampler
from bigram_tui.engine.scoring import Scores, nearest
from bigram_tui.errors import ShortfallError
from bigram_tui.headless import results
from bigram_tui.headless.progress import notice, step_reporter
from bigram_tui.headless.scoring import score
from bigram_tui.headless.training import prepare, train
from bigram_tui.naming.invent import sampler_for
from bigram_tui.request import Request
from bigram_tui.text import finite, odds


def work(
    request: Request, opened: Corpus | Run, candidates: list[str], barred: dict[str, list[str]]
) -> None:
    given = request.given
    if request.mode == "compare":
        compare(request, opened if isinstance(opened, Corpus) else opened.corpus)
        return
    run = prepare(request, opened)
    problem = train(request, run, needed=isinstance(opened, Corpus) or "resume" in given)
    if "export" in given:
        view, k = given.get("view", "counts"), given.get("smoothing")
        notice(Model(run).export(given["export"], view, smoothing=k, force=True))
    try:
        if request.mode == "score":
            score(run, candidates, "json" in given)
        elif request.mode != "export":
            draw(request, run, barred)
    except ShortfallError as error:
        problem = problem or error
    if problem:
        raise problem


def draw(request: Request, run: Run, barred: dict[str, list[str]]) -> None:
    settings = request.sampling(run.model.settings.seed, **barred)
    sampler = sampler_for(run, settings)
    for text in filter(run.corpus.alphabet.lacks, settings.excludes):
        notice(f"--excludes '{text}' bars nothing in this list; to bar several, repeat it")
    if request.given.keys() & {"invent", "sample_seed"}:
        notice(f"--sample-seed {settings.sample_seed} draws these words again")
    try:
        if request.mode == "train":
            summarise(request, run, sampler)
        else:
            sample(request, run, sampler)
    finally:
        if sampler.odds and (settings.spelled_out or settings.min_length or settings.max_length):
            notice(odds(*sampler.odds))


def summarise(request: Request, run: Run, sampler: Sampler) -> None:
    words, shortfall = sampler.found()
    seed = sampler.settings.sample_seed
    results.write_summary(Model(run), words, seed, "json" in request.given)
    if shortfall:
        raise ShortfallError(shortfall)


def sample(request: Request, run: Run, sampler: Sampler) -> None:
    with_nearest = "nearest" in request.given

    def rows(words: list[str]) -> list[dict[str, Any]]:
        new = set(run.corpus.new_among(words))
        described = [
            {"word": word, "new": word in new, "log_prob": finite(log_prob)}
            for word, log_prob in zip(words, Scores(run, words).totals.tolist(), strict=True)
        ]
        if with_nearest:
            for row, near in zip(described, nearest(run.corpus, words), strict=True):
                row["nearest"] = near
        return described

    chunks = sampler.chunks()
    if "json" in request.given:
        chunks = chain([next(chunks)], chunks)  # approximate odds need a first batch
        chance, exact = sampler.odds or (None, None)
        about = {"seed": sampler.settings.sample_seed, "chance": chance, "exact": exact}
        results.stream_json(map(rows, filter(None, chunks)), lambda: about)
        return
    for words in chunks:
        if with_nearest:
            words = list(map("{}\t{}".format, words, nearest(run.corpus, words)))
        results.write_lines(words)


def compare(request: Request, corpus: Corpus) -> None:
    comparison = Comparison(corpus, request.training, request.sampling())
    try:
        with step_reporter() as report:
            for name, step in comparison.steps():
                if step:
                    report(name, step)
                elif (row := comparison.finished[-1]).nll is not None:
                    notice(f"{name} scores {row.nll:.4f}")
    finally:  # after ctrl+c too, for the models that finished
        results.write_standings(comparison, "json" in request.given)
