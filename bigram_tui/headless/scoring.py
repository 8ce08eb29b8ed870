"""--score: a piece of the file at a time, so that memory does not grow with the file."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bigram_tui.engine.loss import mean_nll
from bigram_tui.engine.run import Run
from bigram_tui.engine.scoring import Scores
from bigram_tui.headless.progress import notice, reporter
from bigram_tui.headless.results import stream_json, write_lines
from bigram_tui.text import finite, plural, visible

PIECE = 200_000  # pairs


class Scoring:
    def __init__(self, run: Run, words: list[str]) -> None:
        self._run, self._words = run, words
        self._means: list[float] = []  # of each piece
        self._pairs: list[int] = []
        self.left_out = 0

    def pieces(self) -> Iterator[Scores]:
        words = self._words
        some = words[:: len(words) // 1000 + 1]
        size = PIECE * len(some) // sum(len(word) + 1 for word in some) if words else 1
        with reporter(patience=1) as report:
            for low in range(0, len(words), size):
                report(f"scored {low:,} of {len(words):,} words", low / len(words))
                scores = Scores(self._run, words[low : low + size])
                self.left_out += int(scores.lacking.sum())
                if (nll := scores.nll) is not None:
                    self._means.append(nll)
                    self._pairs.append(scores.pairs)
                yield scores

    @property
    def nll(self) -> float | None:
        if not self._means:
            return None
        return float(mean_nll(-np.array(self._means), np.array(self._pairs, float)))


def score(run: Run, words: list[str], as_object: bool) -> None:
    scoring = Scoring(run, words)
    if as_object:
        rows = (json_rows(run, scores) for scores in scoring.pieces())
        stream_json(rows, lambda: {"nll": finite(scoring.nll), "left_out": scoring.left_out})
    else:
        for scores in scoring.pieces():
            write_lines(text_rows(run, scores))
    left_out = scoring.left_out
    mean = "no mean" if scoring.nll is None else f"mean NLL {scoring.nll:.6f}"
    why = f"; {left_out:,} left out for a character that the model lacks" if left_out else ""
    notice(f"{mean} over {plural(len(words) - left_out, 'word')}{why}")


def unknown(run: Run, scores: Scores) -> dict[int, str]:
    places = np.flatnonzero(scores.lacking).tolist()
    return {i: run.corpus.alphabet.lacks(scores.words[i]) for i in places}


def json_rows(run: Run, scores: Scores) -> list[dict[str, Any]]:
    lacking = unknown(run, scores)
    return [
        {
            "word": word,
            "log_prob": finite(total),
            "log_probs": None if i in lacking else list(map(finite, scores.of(i).tolist())),
            "unknown": lacking.get(i),
        }
        for i, (word, total) in enumerate(zip(scores.words, scores.totals.tolist(), strict=True))
    ]


def text_rows(run: Run, scores: Scores) -> list[str]:
    words = scores.words
    if "\t" in "".join(words):
        words = [word.replace("\t", visible("\t")) for word in words]
    rows = zip(words, scores.totals.tolist(), scores.means.tolist(), strict=True)
    lines = list(map("%s\t%.6f\t%.6f".__mod__, rows))
    lacking = unknown(run, scores)
    remarks = {chars: f"\tunknown: {visible(chars)}" for chars in set(lacking.values())}
    for i, chars in lacking.items():
        lines[i] += remarks[chars]
    return lines
