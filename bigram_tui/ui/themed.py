"""What any screen of ours stands on: the stylesheet, the themes, and a clean end."""

import asyncio
import signal
from contextlib import suppress
from functools import partial
from typing import Any

from textual.app import App
from textual.dom import DOMNode

from bigram_tui.errors import message_of
from bigram_tui.ui.colours import THEMES


class Themed(App[Any]):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # the table of keys opens it, with our commands alone
    crash = ""  # the line to print, if an error ended the app

    def __init__(self) -> None:
        super().__init__()
        self.animation_level = "none"
        for name, colours in THEMES.items():
            self.register_theme(colours.theme(name))
        self.theme = "bigram-dark" if self.current_theme.dark else "bigram-light"

    def on_load(self) -> None:
        with suppress(NotImplementedError):  # Windows has no such signal
            stop = partial(self.exit, return_code=130)
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop)

    def update_styles(self, node: DOMNode, animate: bool = True) -> None:
        """A widget is styled when it is mounted. Each form's fields would also be twice before."""
        if node.is_attached:
            super().update_styles(node, animate)

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print pages of traceback. They go to the log instead."""
        self.crash = self.crash or message_of(error)
        super()._handle_exception(error)
        self._exit_renderables.clear()
