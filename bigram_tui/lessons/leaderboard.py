"""The comparison of every model, as a page that fills as they finish."""

from collections.abc import Iterator

from bigram_tui.engine.compare import Comparison
from bigram_tui.engine.history import Step
from bigram_tui.views.page import Lesson, Page, Pages, Rows


def leaderboard(comparison: Comparison, steps: Iterator[tuple[str, Step | None]]) -> Lesson:
    """`steps` are those that the comparison has yet to take."""

    def status(name: str = "", step: Step | None = None) -> str:
        finished = f"{len(comparison.finished)} of {len(comparison.models)} finished"
        return f"{finished} · training {name}: {step.done:.0%}" if step else finished

    def page(status: str) -> Pages:
        header = [*comparison.HEADER[:2], "perplex.", "params", "secs", *comparison.HEADER[5:]]
        rows = Rows(header, [row.cells() for row in comparison.standings], ">>>>>><", 0)
        about = (
            f"Ranked {comparison.basis}. Lower is better; perplexity is the number of even choices "
            "that would be as hard to guess."
        )
        return (Page("Compare", [about, rows, status]),)

    yield page(shown := status())
    for name, step in steps:
        latest = status(name, step)
        yield None if latest == shown else page(latest)
        shown = latest
