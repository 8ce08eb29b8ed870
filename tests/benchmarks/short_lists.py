"""What is learned from a few words, and how soon Invent answers."""

import random
import statistics

from support import GODS, ROOT

import bigram_tui as bt
from benchmarks import measure
from benchmarks.measure import DATA, NAMES, SCRATCH, against_torch, command, target
from benchmarks.nets import TRAIN, median_of_three

REAL = ["bavarian-places.txt", "pokemon.txt", "drugs.txt", "german-surnames.txt"]


def unseen_nll(path, size, model):
    """Of 200 other words of the list, so far as the first 40 shown have their letters."""
    words = sorted({word.strip() for word in path.read_text("utf-8-sig").splitlines()} - {""})
    random.Random(1).shuffle(words)
    shown = words[200 : 200 + size]
    letters = set("".join(shown[:40]).lower())
    probe = [word for word in words[:200] if set(word.lower()) <= letters]
    scores = bt.train(shown, model=model, lower=True).score(probe)
    return -statistics.mean(log_prob for score in scores for log_prob in score.log_probs)


def learning():
    paths = [ROOT / "data" / "towns.txt", ROOT / "data" / "dinosaurs.txt", NAMES]
    paths += [DATA / name for name in REAL if measure.REAL_LISTS]
    trials = [(size, model) for size in (40, 400) for model in ("ngram", "pretrained")]
    rows = {path.name: [unseen_nll(path, *trial) for trial in trials] for path in paths}
    rows["mean"] = list(map(statistics.mean, zip(*rows.values(), strict=True)))
    measure.header("NLL on unseen words", *(f"{model}, {size} words" for size, model in trials))
    for name, nlls in rows.items():
        measure.row(name, *(f"{nll:.3f}" for nll in nlls))
        if nlls[1] > nlls[0] or nlls[3] > nlls[2]:
            measure.MISSES.append(f"pretrained on {name}")
    print()
    measure.targets()
    target("from 40 words, mean NLL", rows["mean"][1], "≤", 2.22)
    target("from 400 words, mean NLL", rows["mean"][3], "≤", 2.04)


def long_list():
    T = measure.yardstick("transformer", TRAIN)
    measure.targets()
    ngram, _, _ = median_of_three("--model", "ngram")
    for label, options, most in (
        ("by default", [], ngram),
        ("`--seconds` T", ["--seconds", T], 1.91),
    ):
        nll, seconds, _ = median_of_three("--model", "pretrained", *options)
        target(f"pretrained {label}, test NLL", nll, "≤", most, detail=f"{seconds:.1f} s")


def inventing():
    (gods := SCRATCH / "gods.txt").write_text("\n".join(GODS))
    measure.targets()
    for label, path in (("40 words", gods), ("32,000 words", NAMES)):
        against_torch(f"20 names from {label}", command(path, "--invent", times=5), 2.5)
        against_torch(f"10,000 names from {label}", command(path, "--invent", "-n", 10_000), 15)
