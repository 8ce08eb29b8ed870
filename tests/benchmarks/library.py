"""The Python library, with torch already imported."""

import bigram_tui as bt
from benchmarks import measure
from benchmarks.measure import SCRATCH, seconds


def calls(path):
    words, saved = bt.read(path), SCRATCH / "library.safetensors"
    neural, invent = bt.train(words), bt.train(words, invent=True)
    invent.save(saved)
    return {
        "`read`": lambda: bt.read(path),
        "`train`": lambda: bt.train(words),
        "`train`, `order=3`": lambda: bt.train(words, order=3),
        "`train`, `invent=True`": lambda: bt.train(words, invent=True),
        "`sample`, Invent": lambda: invent.sample(invent=True),
        "`sample`, Invent with `syllables`": lambda: invent.sample(invent=True, syllables=3),
        "`score` 1,000 words, Invent's model": lambda: invent.score(words[:1000]),
        "`save`, Invent's model": lambda: invent.save(saved),
        "`load` it, and sample": lambda: bt.load(saved).sample(),
        "`check` a wrong P": lambda: bt.check(neural.N / neural.N.sum(1), words),
        "`check` a W": lambda: bt.check(neural.W, words),
    }


def features():
    lists = measure.three_lists()
    columns = [
        {label: seconds(call, 3) for label, call in calls(path).items()} for path in lists.values()
    ]
    measure.header("milliseconds", *lists)
    for label in columns[0]:
        measure.row(label, *(f"{1000 * column[label]:,.0f}" for column in columns))
