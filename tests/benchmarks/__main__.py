"""Times every feature, and prints the tables of docs/performance.md."""

import sys
from pathlib import Path

import torch

sys.path[0] = str(Path(__file__).parents[1])  # the tests' own helpers

from benchmarks import commands, engine, keys, library, nets, short_lists  # noqa: E402
from benchmarks.measure import MISSES  # noqa: E402

SECTIONS = {
    "engine": engine.ratios,
    "peers": engine.peers,
    "rules": engine.rules,
    "commands": commands.features,
    "sizes": commands.sizes,
    "huge": commands.huge,
    "library": library.features,
    "short": short_lists.learning,
    "pretrained": short_lists.long_list,
    "invent": short_lists.inventing,
    "choosing": keys.choosing,
    "keys": keys.features,
    "latency": keys.latency,
    "nets": nets.scores,
    "compare": nets.other_lists,
}

torch.set_num_threads(1)  # as the front ends do
for name in sys.argv[1:] or SECTIONS:
    print(f"\n## {name}\n", flush=True)
    {**SECTIONS, "soak": keys.soak}[name]()
print(f"\n{len(MISSES)} targets missed", *MISSES, sep="\n- ")
sys.exit(bool(MISSES))
