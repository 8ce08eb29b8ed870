"""The command palette: the table of keys, under Textual's fuzzy search."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual.command import CommandPalette, SimpleCommand, SimpleProvider
from textual.screen import Screen

from bigram_tui.ui.keys import EVERY_KEY
from bigram_tui.ui.screens.overlay import Overlay


class Palette(CommandPalette, Overlay):
    def __init__(self, over: Screen[Any], press: Callable[[str], Any]) -> None:
        commands: list[Any] = [
            SimpleCommand(f"{key.help}  ({name})", partial(press, name))
            for name, key in EVERY_KEY.items()
            if name not in ("ctrl+p", "esc")
        ]
        provider: Any = SimpleProvider(over, commands)
        super().__init__([provider], placeholder="type to search")
