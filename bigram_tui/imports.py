"""Importing big libraries without the garbage collector's help."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from bigram_tui.errors import TorchError


@contextmanager
def quick_import() -> Iterator[None]:
    """Modules live for ever, yet each full collection would walk them: during the import, and
    later between a key and its frame."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def importing_torch() -> Iterator[None]:
    with quick_import():
        try:
            import_module("torch")
        except Exception as error:  # a missing library, or a build for another machine
            cause = str(error).strip().partition("\n")[0] or repr(error)
            raise TorchError(f"torch cannot be loaded, so install it again: {cause}") from error
        yield
