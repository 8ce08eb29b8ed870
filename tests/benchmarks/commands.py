"""Whole commands, from start to exit."""

import statistics

from support import load

from benchmarks import measure
from benchmarks.measure import (
    NAMES,
    SCRATCH,
    against_torch,
    command,
    made_list,
    target,
    torch_import,
)
from bigram_tui.settings import MAX_BARRED

MODEL = SCRATCH / "model.safetensors"
FEATURES = {
    "`--train-only`": "LIST --train-only",
    "`--sample-only -n 100000`": "LIST --sample-only -n 100000",
    "`--score` the list": "LIST --score LIST",
    "`--invent`, two rules": "LIST --invent --starts-with a --ends-with n",
    "`--model ngram --out`": f"LIST --train-only --model ngram --force --out {MODEL}",
    "sample from that file": f"{MODEL} --sample-only",
    "`--order 3`": "LIST --train-only --order 3",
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


def huge():
    measure.targets()
    cost, loop = command(NAMES, "--score", made_list(10**6), times=3), measure.yardstick("score")
    detail = f"{cost.seconds:.2f} s against {10**6 / loop:.0f} s"
    target("`--score` a million words", 10**6 / loop / cost.seconds, "≥", 25, "x", detail)
    for line in ("--invent", "--train-only --model lstm --seconds 1"):
        against_torch(f"50 MB, `{line}`", command(made_list(6_275_000), *line.split()), 10, 2000)
    path = made_list(12_500_000)
    assert 99e6 < path.stat().st_size < 100e6
    for line in (
        "--invent --nearest --avoid MOST",
        "--train-only --order 3 --holdout 0.1",
        "--train-only --model ngram --order 16",
        "--score LIST",
        "--compare --seconds 1",
    ):
        files = {"LIST": path, "MOST": made_list(MAX_BARRED)}
        cost = command(path, *(files.get(part, part) for part in line.split()))
        target(f"100 MB, `{line}`", cost.megabytes, "≤", 4000, " MB", f"{cost.seconds:.0f} s")
