"""The engine in this process, beside the lecture's loops and the peers."""

import time
from contextlib import suppress
from functools import cache

from support import NETS, load

from benchmarks.measure import GRACE, NAMES, seconds, target, targets, yardstick
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.engine.run import Run
from bigram_tui.engine.sampling.sampler import Sampler
from bigram_tui.engine.scoring import Scores
from bigram_tui.settings import Sampling, Training

RULES = {
    "k…ra, 5 to 7": {"starts_with": "k", "ends_with": "ra", "min_length": 5, "max_length": 7},
    "…qx": {"ends_with": "qx"},
    "`[^aeiou]{3}a.*zz.`": {"match": "[^aeiou]{3}a.*zz."},
}


@cache
def model(name, **changes):
    """Nets have their default size; a short training is enough to give words of real lengths."""
    steps = 300 if name in NETS else None
    return Run(load(NAMES), Training(name, steps=steps, **changes)).train()


def words_per_second(run, n, **rules):
    """From a new sampler to finished strings: compiling rules and filling caches count."""
    return n / seconds(lambda: Sampler(run, Sampling(n, **rules)).words(), 3)


def ratios():
    def ratio(what, ours, job, least, unit):
        theirs = 1 / yardstick(job) if job == "count" else yardstick(job)
        form = ",.0f" if theirs > 100 else ",.1f"
        target(
            what, ours / theirs, "≥", least, "x", f"{ours:{form}} against {theirs:{form}} {unit}/s"
        )

    targets()
    corpus, counts = load(NAMES), model("counts")
    ratio(
        "counting, from strings",
        1 / seconds(lambda: Corpus(corpus.words), 21),
        "count",
        200,
        "lists",
    )
    steps = 200 / seconds(lambda: Run(corpus, Training()).train(), 21)
    ratio("training steps", steps, "step", 250 / GRACE, "steps")
    scored = len(corpus.words) / seconds(lambda: Scores(counts, corpus.words).totals, 21)
    ratio("scoring, from strings", scored, "score", 50, "words")
    ratio("sampling, counts", words_per_second(counts, 10**6), "sample", 100, "words")
    ratio("sampling, ngram", words_per_second(model("ngram"), 10**6), "sample", 60, "words")
    for name in NETS:
        ratio(f"sampling, {name}", words_per_second(model(name), 20_000), "sample", 1, "words")


def rules():
    targets()
    for name, most in (("counts", 0.1), ("ngram", 1), ("lstm", 3)):
        plain = 100 / words_per_second(model(name), 100)
        for label, rule in RULES.items():
            added = 100 / words_per_second(model(name), 100, **rule) - plain
            target(f"100 words, {label}, {name}", added, "≤", most, " s", "added to a plain draw")


def peers():
    import markovify
    import namemaker

    def rate(draw):
        """Words that pass, per second, over two seconds."""
        found, started = 0, time.perf_counter()
        while (taken := time.perf_counter() - started) < 2:
            found += sum(bool(draw()) for _ in range(20))
        return found / taken

    def fits(word):
        return 5 <= len(word) <= 7 and word.startswith("k") and word.endswith("ra")

    words = load(NAMES).words
    known = set(words)
    targets()
    for label, context, least, rule in (
        ("new words, 1 letter of context", 1, 4, None),
        ("new words, 4 letters", 4, 2, None),
        ("new words, k…ra, 1 letter", 1, 100, fits),
        ("new words, k…ra, 4 letters", 4, 100, fits),
    ):
        chain = markovify.Chain([list(word) for word in words], context).compile()
        names = namemaker.NameSet(words, order=context)

        def by_markovify(chain=chain, rule=rule):
            word = "".join(chain.walk())
            return word not in known and (not rule or rule(word))

        def by_namemaker(names=names, rule=rule):
            with suppress(ValueError):
                return names.make_name(
                    add_to_history=False,
                    exclude_history=False,
                    n_candidates=1,
                    validation_func=rule,
                )

        theirs = rate(by_markovify), rate(by_namemaker)
        run = model("counts") if context == 1 else model("ngram", order=context + 1)
        n, asked = (20_000, RULES["k…ra, 5 to 7"]) if rule else (500_000, {})
        ours = words_per_second(run, n, new_only=True, **asked)
        detail = f"{ours:,.0f}/s; markovify {theirs[0]:,.0f}, namemaker {theirs[1]:,.0f}"
        target(label, ours / max(theirs), "≥", least, "x", detail)
