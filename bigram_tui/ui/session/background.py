"""Slow work that is not the engine's, such as a download."""

from collections.abc import Callable
from functools import partial
from threading import Thread
from time import sleep
from typing import Any

Post = Callable[[Callable[[], object]], None]  # has a function called on the screen's thread


class Background:
    """Each piece of work gets a short-lived thread. Only the last one asked for is answered."""

    def __init__(self, post: Post) -> None:
        self._post = post
        self.thread: Thread | None = None

    def start(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object],
        wait: float = 0,
    ) -> None:
        """Work that is overtaken within `wait` seconds, as by the next key, never begins."""

        def run() -> None:
            sleep(wait)
            if self.thread is not thread:
                return
            try:
                outcome = partial(done, work())
            except Exception as error:
                outcome = partial(failed, error)
            self._post(lambda: outcome() if self.thread is thread else None)

        self.thread = thread = Thread(target=run, name="reader", daemon=True)
        thread.start()

    def cancel(self) -> None:
        self.thread = None
