"""The corpus pane: what the list holds, and how it was read."""

from collections.abc import Iterable, Iterator

import numpy as np
from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget

from bigram_tui.corpus.contexts import holding
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.text import dotted, number, plural, visible
from bigram_tui.ui.colours import Colours
from bigram_tui.ui.panes.pane import Pane
from bigram_tui.ui.widgets.cells import bar, fit, spark, wrap
from bigram_tui.ui.widgets.lines import Lines

RAREST = 12


class CorpusPane(Pane):
    NAME = "corpus"

    def compose(self) -> ComposeResult:
        self.lines = Lines(self.repaint)
        yield self.lines

    @property
    def keyed(self) -> Widget:
        return self.lines

    def inputs(self) -> object:
        return self.state.project.corpus

    def repaint(self) -> None:
        corpus = self.state.project.corpus
        self.entitle(below=dotted(*corpus.notes))
        self.lines.show(list(Description(corpus, self.lines.room, self.colours).lines()))


class Description:
    def __init__(self, corpus: Corpus, width: int, colours: Colours) -> None:
        self.corpus, self.width, self.dim, self.accent = corpus, width, colours.dim, colours.first
        low, high = len(corpus.shortest), len(corpus.longest)
        bins = min(high - low + 1, max(1, width // 3))
        self.by_length, self.edges = np.histogram(
            corpus.encoded.lengths, bins, (low - 0.5, high + 0.5)
        )

    def lines(self) -> Iterator[Text]:
        corpus = self.corpus
        yield from self.totals()
        size = Text(f"{corpus.alphabet.size - 1:,} ", "bold")
        yield self.row("chars", [size, *corpus.symbols[1 : self.width + 2]], gap="")
        yield self.row("length", [self.lengths()])
        top = ((corpus.pair(a, b), number(n)) for a, b, n in corpus.top_pairs(16))
        yield self.row("top", (Text.assemble((pair, self.accent), " ", n) for pair, n in top))
        yield self.row("first", map(visible, corpus.words[:30]))
        unseen = [corpus.pair(*pair) for pair in corpus.unseen_pairs(40)]
        yield self.row("unseen", [Text(f"{corpus.unseen:,}", "bold"), *unseen], gap=" ")
        yield from self.rarest()
        yield from wrap(f"Read as: {dotted(*corpus.notes)}", self.width, self.dim)
        yield from self.histogram()

    def row(self, label: str, items: Iterable[str | Text], gap: str = "  ") -> Text:
        """As many whole items as fit, and always some of the first."""
        line = Text.assemble((f"{label:<7}", self.dim))
        for index, item in enumerate(items):
            longer = line + (gap if index else "") + item
            if index and longer.cell_len > self.width:
                return fit(line if gap else line + "…", self.width)
            line = longer
        return fit(line, self.width)

    def totals(self) -> Iterator[Text]:
        corpus = self.corpus
        totals = {
            "words": len(corpus.words),
            "distinct": corpus.distinct,
            "pairs": corpus.pair_count,
        }
        parts = [Text.assemble((f"{n:,}", "bold"), (f" {k}", self.dim)) for k, n in totals.items()]
        for gap in ("  ", " "):
            if (line := Text(gap).join(parts)).cell_len <= self.width:
                yield line
                return
        yield from (Text("  ").join(parts[:2]), parts[2])

    def lengths(self) -> Text:
        shortest, longest = visible(self.corpus.shortest), visible(self.corpus.longest)
        shape = spark(self.by_length / self.by_length.max())
        line = Text.assemble(f"{len(shortest)} ", (shape, self.accent), f" {len(longest)}  ")
        room = max(4, self.width - 10 - line.cell_len)
        return (
            line
            + fit(shortest, min(room // 2, cell_len(shortest)))
            + Text(", ", self.dim)
            + longest
        )

    def rarest(self) -> Iterator[Text]:
        corpus, dim = self.corpus, self.dim
        for index, token in enumerate(corpus.by_frequency[:0:-1][:RAREST].tolist()):
            char, count = corpus.alphabet.chars[token], corpus.pairs.row_totals[token]
            line = Text.assemble(
                fit(corpus.symbols[token], 2, style=self.accent),
                (f" U+{ord(char):04X}", dim),
                f" ×{number(count)} ",
                ("in ", dim),
                visible(holding(corpus, [token], most=1)[0]),
            )
            yield self.row("" if index else "rarest", [line])

    def histogram(self) -> Iterator[Text]:
        starts = np.ceil(self.edges).astype(int).tolist()
        for start, stop, count in zip(starts, starts[1:], self.by_length, strict=False):
            span = f"{start}-{stop - 1}" if stop - 1 > start else str(start)
            shape = bar(count / self.by_length.max(), max(1, self.width - 25))
            words = plural(int(count), "word")
            yield Text.assemble((f"{span:>6} ", self.dim), (shape, self.accent), " ", words)
