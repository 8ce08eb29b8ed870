"""Results, on stdout: text for people, JSON for programs."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from bigram_tui.api.lists import WordList
from bigram_tui.text import finite, visible

if TYPE_CHECKING:
    from bigram_tui.api.models import Model
    from bigram_tui.engine.compare import Comparison
    from bigram_tui.lessons.notebook.verdict import Verdict


def write_lines(lines: Sequence[str]) -> None:
    """A pipe gets the words exactly; a terminal gets their control characters as symbols."""
    if lines and sys.stdout.isatty():
        lines = ["\t".join(map(visible, line.split("\t"))) for line in lines]
    if lines:
        sys.stdout.write("\n".join(lines) + "\n")


def as_json(value: object) -> str:
    return json.dumps(value, allow_nan=False, ensure_ascii=sys.stdout.isatty())


def stream_json(chunks: Iterable[list[dict[str, Any]]], rest: Callable[[], object]) -> None:
    """{"words": [...], **rest()}, written as the words come, and closed even if they run out."""
    sys.stdout.write('{"words": [')
    separator = ""
    try:
        for chunk in filter(None, chunks):
            sys.stdout.write(separator + as_json(chunk)[1:-1])
            separator = ", "
    finally:
        sys.stdout.write(f"], {as_json(rest())[1:]}\n")


def write_summary(model: "Model", samples: list[str], seed: int, as_object: bool) -> None:
    if as_object:
        print(as_json({**model.summary(), "sample_seed": seed, "samples": samples}))
    else:
        lines = [*repr(model).split("\n"), f"samples   seed {seed}"]
        write_lines([*lines, *(f"  {word}" for word in samples)])


def write_verdict(verdict: "Verdict", as_object: bool) -> None:
    if as_object:
        cells = [cell._asdict() | {"yours": finite(cell.yours)} for cell in verdict.cells]
        print(as_json(vars(verdict) | {"cells": cells}))
    else:
        write_lines(repr(verdict).split("\n"))


def write_standings(comparison: "Comparison", as_object: bool) -> None:
    if as_object:
        rows = [
            {
                "model": row.model,
                "held_out_nll": finite(row.nll) if len(comparison.held) else None,
                "perplexity": finite(row.perplexity),
                "parameters": row.parameters,
                "seconds": row.seconds,
                "new": row.new,
                "samples": row.samples,
                "problem": row.problem or None,
            }
            for row in comparison.standings
        ]
        held = {"held_out_words": len(comparison.held)}
        print(as_json({"corpus": WordList(comparison.corpus).summary(), **held, "models": rows}))
        return
    table = [
        "{:<12}{:>7}{:>12}{:>12}{:>9}{:>6}  {}".format(*cells)
        for cells in [comparison.HEADER, *(row.cells() for row in comparison.standings)]
    ]
    about_the_list = repr(WordList(comparison.corpus)).split("\n")
    write_lines([*about_the_list, f"ranked    {comparison.basis}", "", *table])
