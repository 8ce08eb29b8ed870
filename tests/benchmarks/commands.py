"""Whole commands, from start to exit."""

import statistics

from support import load

from benchmarks import measure
from benchmarks.measure import NAMES, SCRATCH, command, made_list, target, torch_import

MODEL = SCRATCH / "model.safetensors"
FEATURES = {
    "`--train-only`": "LIST --train-only",
    "`--sample-only -n 100000`": "LIST --sample-only -n 100000",
    "`--score` the list": "LIST --score LIST",
    "`--invent`, two rules": "LIST --invent --starts-with a --ends-with n",
    "`--model ngram --out`": f"LIST --train-only --model ngram --force --out {MODEL}",
    "sample from that file": f"{MODEL} --sample-only",
    "`--model lstm`": "LIST --train-only --model lstm",
    "`--export` SVG": f"LIST --force --export {SCRATCH}/m.svg",
    "`--export` PNG": f"LIST --force --export {SCRATCH}/m.png",
}


def features():
    lists = measure.three_lists()
    print(f"Importing torch takes {torch_import():.2f} s.\n")
    costs = {
        label: [
            command(*(path if part == "LIST" else part for part in line.split()))
            for label, line in FEATURES.items()
        ]
        for label, path in lists.items()
    }
    measure.header("command", *lists)
    for label, *cells in zip(FEATURES, *costs.values(), strict=True):
        measure.row(label, *(f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB" for cost in cells))


def sizes():
    def against_torch(what, cost, most, megabytes):
        detail = f"{cost.seconds:.2f} s against {torch_import():.2f} s to import torch"
        target(what, cost.seconds / torch_import(), "≤", most, "x", detail)
        target(f"{what}, memory", cost.megabytes, "≤", megabytes, " MB")

    measure.targets()
    against_torch("names.txt `--train-only`", command(NAMES, "--train-only", times=5), 1.4, 400)
    against_torch(
        "3 million words", command(made_list(3_000_000), "--train-only", times=3), 3, 1000
    )
    small, large = (
        measure.seconds(lambda n=n: load(made_list(n)), 3) for n in (300_000, 3_000_000)
    )
    target(
        "reading ten times the words",
        large / small,
        "≤",
        12,
        "x",
        f"{small:.2f} s, then {large:.2f} s",
    )
    few, many = (command(NAMES, "--sample-only", "-n", n).megabytes for n in (10**6, 10**7))
    target(
        "memory, 10 million samples over 1 million",
        many / few,
        "≤",
        1.1,
        "x",
        f"{few:.0f}, then {many:.0f} MB",
    )

    path = measure.big_alphabet()
    neural, counts = (
        command(path, "--train-only", "--json", "-n", 5000, "--model", name)
        for name in ("neural", "counts")
    )
    T = measure.yardstick("transformer")
    target(
        "5,500 characters, neural",
        neural.seconds / T,
        "≤",
        0.25,
        " T",
        f"{neural.seconds:.1f} s in all",
    )
    target("5,500 characters, memory", neural.megabytes, "≤", 2000, " MB")
    target("5,500 characters, NLL over counts'", neural.json["nll"] - counts.json["nll"], "≤", 0.3)
    real = statistics.mean(map(len, load(path).words))
    for cost in (neural, counts):
        mean = statistics.mean(map(len, cost.json["samples"]))
        what = f"5,500 characters, {cost.json['model']} samples' length, off by"
        target(what, 100 * abs(mean / real - 1), "≤", 10, "%", f"{mean:.2f} against {real:.2f}")
