"""Text measured in the terminal's cells."""

from collections.abc import Iterable

import numpy as np
from rich.console import Console
from rich.text import Text

from bigram_tui.text import visible

CONSOLE = Console(color_system="truecolor")  # Rich asks for one, to wrap and to lay out


def wrap(text: str, width: int, style: str = "") -> list[Text]:
    paragraphs = (Text(visible(line), style) for line in text.split("\n"))
    return [line for paragraph in paragraphs for line in paragraph.wrap(CONSOLE, max(1, width))]


def fit(text: str | Text, width: int, align: str = "<", style: str = "") -> Text:
    """Exactly this wide."""
    line = Text(visible(text)) if isinstance(text, str) else Text() + text
    line.truncate(max(0, width), overflow="ellipsis" if width > 0 else "crop")
    if align == "<":
        line.pad_right(width - line.cell_len)
    else:
        line.pad_left(width - line.cell_len)
    line.stylize(style)
    return line


def bar(share: float, width: int) -> str:
    whole, eighths = divmod(round(8 * width * share), 8)
    return ("█" * whole + " ▏▎▍▌▋▊▉"[eighths]).rstrip().ljust(width)


def spark(shares: Iterable[float]) -> str:
    """A little column for each share."""
    return "".join(" ▁▂▃▄▅▆▇█"[int(np.ceil(8 * min(1, max(0, share))))] for share in shares)
