"""Clocks, baselines, lists and tables."""

import atexit
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache
from itertools import accumulate
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import NamedTuple

from support import COMMAND, ROOT

DATA = Path(os.environ.get("BIGRAM_TUI_TEST_DATA") or ROOT / "data").resolve()
REAL_LISTS = DATA != ROOT / "data"
YARDSTICK = Path(__file__).with_name("yardstick.py")
NAMES = DATA / "names.txt"
SCRATCH = Path(tempfile.mkdtemp())
MISSES = []
GRACE = 1.25  # a net may take this many times the time that its target was first set for
atexit.register(shutil.rmtree, SCRATCH)
os.environ["XDG_DATA_HOME"] = os.environ["XDG_STATE_HOME"] = str(SCRATCH)

# A child's peak memory starts from its parent's, so a small process stands between the two.
LAUNCHER = """
import os, subprocess, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
code = os.waitstatus_to_exitcode(status)
print("\\n", time.perf_counter() - started, usage.ru_maxrss / 1000, code, file=sys.stderr)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    out: str

    @property
    def json(self):
        return json.loads(self.out)


def process(*arguments, times=1):
    """The run with the median time."""
    costs = []
    for _ in range(times):
        line = [sys.executable, "-c", LAUNCHER, *map(str, arguments)]
        with tempfile.TemporaryFile("w+") as out:
            err = subprocess.run(line, stdin=DEVNULL, stdout=out, stderr=PIPE, text=True).stderr
            seconds, megabytes, code = err.split()[-3:]
            assert code == "0", err
            out.seek(0)
            costs.append(Cost(float(seconds), float(megabytes), out.read()))
    return sorted(costs)[times // 2]


def command(*arguments, times=1):
    return process(*COMMAND, *arguments, times=times)


def seconds(action, times=5):
    """The median, after a run that is not counted."""
    taken = []
    for _ in range(times + 1):
        started = time.perf_counter()
        action()
        taken.append(time.perf_counter() - started)
    return statistics.median(taken[1:])


@cache
def torch_import():
    return process(sys.executable, "-c", "import torch", times=5).seconds


@cache
def yardstick(job, path=NAMES):
    runs = [process(sys.executable, YARDSTICK, path, job).json.popitem()[1] for _ in range(3)]
    return statistics.median(runs)


@cache
def made_list(count):
    """Halves of real names and places joined at random: a list that nothing was tuned on."""
    places = (ROOT / "data" / "towns.txt").read_text("utf-8").split()
    parts = [word for word in NAMES.read_text().split() + places if word.isalpha()]
    rng = random.Random(0)
    words = (rng.choice(parts)[:4] + rng.choice(parts)[-3:].lower() for _ in range(count))
    (path := SCRATCH / f"made-{count}.txt").write_text("\n".join(words), "utf-8")
    return path


@cache
def train_and_test():
    """Names with none in common: the published split, or one like it of the bundled list."""
    if REAL_LISTS:
        return DATA / "names-train.txt", DATA / "names-test.txt"
    words = sorted(set(NAMES.read_text().split()))
    random.Random(0).shuffle(words)
    paths = SCRATCH / "names-train.txt", SCRATCH / "names-test.txt"
    paths[0].write_text("\n".join(words[len(words) // 10 :]))
    paths[1].write_text("\n".join(words[: len(words) // 10]))
    return paths


@cache
def big_alphabet():
    """Real Chinese names, or as many made of 5,500 characters with Zipf's frequencies."""
    if REAL_LISTS:
        return DATA / "chinese-names.txt"
    rng, chars = random.Random(0), [chr(0x4E00 + n) for n in range(5500)]
    sums = list(accumulate(1 / rank for rank in range(1, len(chars) + 1)))
    lengths = rng.choices([2, 3], [1, 3], k=255_000)
    words = ("".join(rng.choices(chars, cum_weights=sums, k=length)) for length in lengths)
    (path := SCRATCH / "made-chinese.txt").write_text("\n".join(words), "utf-8")
    return path


def three_lists():
    return {
        "454 stars": ROOT / "data" / "stars.txt",
        "32,000 names": NAMES,
        "320,000 made": made_list(320_000),
    }


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    row(*cells)
    print("|---" * len(cells) + "|")


def target(what, value, sign, limit, unit="", detail=""):
    held = value >= limit if sign == "≥" else value <= limit
    if not held:
        MISSES.append(what)
    shown = f"{value:,.0f}" if value >= 100 else f"{value:.4g}" if not unit else f"{value:.3g}"
    row(what, detail, shown + unit, f"{sign} {limit:,g}{unit}" + " **missed**" * (not held))


def targets():
    header("what", "measured", "figure", "target")


def against_torch(what, cost, most, megabytes=None):
    detail = f"{cost.seconds:.2f} s against {torch_import():.2f} s to import torch"
    target(what, cost.seconds / torch_import(), "≤", most, "x", detail)
    if megabytes:
        target(f"{what}, memory", cost.megabytes, "≤", megabytes, " MB")
