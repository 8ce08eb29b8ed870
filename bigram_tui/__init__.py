"""Learn a character-level language model from a word list, and make more words like them.

docs/python.md shows how. Each name here is imported when it is first used, since torch is slow.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bigram_tui.errors import BigramError, DivergedError, InputError, ShortfallError

if TYPE_CHECKING:
    from bigram_tui.api.checks import Verdict, check
    from bigram_tui.api.lists import WordList, read
    from bigram_tui.api.models import Model, Score, load, train

__version__ = "0.2.0"
__all__ = [
    "BigramError",
    "DivergedError",
    "InputError",
    "Model",
    "Score",
    "ShortfallError",
    "Verdict",
    "WordList",
    "check",
    "load",
    "read",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    homes = {"WordList": "lists", "read": "lists", "Verdict": "checks", "check": "checks"}
    module = homes.get(name, "models")
    return getattr(import_module(f"{__name__}.api.{module}"), name)


def __dir__() -> list[str]:
    return __all__
