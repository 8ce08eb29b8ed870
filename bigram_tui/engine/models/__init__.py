"""Each file here is one model, called by the file's name. The folders hold what models share."""

from functools import cache
from importlib import import_module
from inspect import getmembers, isclass
from pkgutil import iter_modules

from bigram_tui.engine.model import LanguageModel, Traits
from bigram_tui.errors import BigramError, InputError

NAMES = [module.name for module in iter_modules(__path__) if not module.ispkg]


def check_name(name: str) -> None:
    if name not in NAMES:
        raise InputError(f"`model` must be one of {', '.join(NAMES)}, not {name}")


@cache
def model_class(name: str) -> type[LanguageModel]:
    """The model that the file of this name defines. Most of them import torch."""
    check_name(name)
    module = import_module(f"{__name__}.{name}")
    own = (kind for _, kind in getmembers(module, isclass) if kind.__module__ == module.__name__)
    for kind in own:
        if issubclass(kind, LanguageModel) and hasattr(kind, "traits"):
            return kind
    raise BigramError(f"{module.__file__} defines no subclass of LanguageModel with `traits`")


def catalogue() -> dict[str, Traits]:
    """Every model, the simplest first."""
    traits = {name: model_class(name).traits for name in NAMES}
    return dict(sorted(traits.items(), key=lambda entry: entry[1].rank))
