"""Scores on words that no default was chosen on."""

import statistics

from support import NETS

from benchmarks import measure
from benchmarks.measure import DATA, GRACE, SCRATCH, command, target

TRAIN, TEST = measure.train_and_test()
MODEL = SCRATCH / "net.safetensors"
DEFAULTS = {"mlp": 2.03, "rnn": 2.05, "gru": 1.98, "lstm": 1.96, "transformer": 2.00}
BUDGETS = [("lstm", 30, 2.037), ("transformer", 10, 2.037), ("lstm", 2.5, 1.94)]


def median_of_three(*options):
    """Test NLL, seconds of fitting, and peak megabytes."""
    runs = []
    for seed in (1, 2, 3):
        cost = command(
            TRAIN, "--train-only", "--json", "--force", "--out", MODEL, "--seed", seed, *options
        )
        runs.append(
            (
                command(MODEL, "--score", TEST, "--json").json["nll"],
                cost.json["seconds"],
                cost.megabytes,
            )
        )
    return map(statistics.median, zip(*runs, strict=True))


def scores():
    T = measure.yardstick("transformer", TRAIN)
    print(f"T is {T:.0f} s.\n")
    measure.targets()
    for name, most in {"ngram": 2.025, **DEFAULTS}.items():
        nll, seconds, megabytes = median_of_three("--model", name)
        target(f"{name}, test NLL", nll, "≤", most)
        target(
            f"{name}, time",
            seconds / T,
            "≤",
            1 / 200 if name == "ngram" else GRACE / 4,
            " T",
            f"{seconds:.2f} s",
        )
        target(f"{name}, memory", megabytes, "≤", 1000, " MB")
    for name, share, most in BUDGETS:
        nll, seconds, _ = median_of_three("--model", name, "--seconds", GRACE * T / share)
        target(
            f"{name} `--seconds` {GRACE} T/{share}, test NLL",
            nll,
            "≤",
            most,
            detail=f"{seconds:.1f} s",
        )


def other_lists():
    names = ["counts", "ngram", *NETS]
    measure.header("`--compare`: held-out NLL", *names, "in all")
    real = ["spanish-cities.txt", "bavarian-places.txt", "molecules.smi"]
    unjudged = ["startups.txt", "chinese-names.txt"]
    for file in (
        real + unjudged if measure.REAL_LISTS else ["stars.txt", "dinosaurs.txt", "towns.txt"]
    ):
        cost = command(DATA / file, "--compare", "--json")
        nll = {row["model"]: row["held_out_nll"] for row in cost.json["models"]}
        measure.row(
            file,
            *(f"{nll[name]:.3f}" for name in names),
            f"{cost.seconds:.0f} s, {cost.megabytes:.0f} MB",
        )
        if file not in unjudged:
            measure.MISSES += [
                f"{name} on {file}" for name in names[1:] if nll[name] >= nll["counts"]
            ]
