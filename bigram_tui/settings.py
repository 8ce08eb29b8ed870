"""Each default and each valid range, once. `None` means "choose it from the list"."""

import re
import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Self

from bigram_tui.errors import InputError

SEED = 2147483647
INVENTED = 20  # how many names Invent gives at a time
MAX_WORD_LENGTH = 300
MAX_ALPHABET = 12_000
MAX_BARRED = 5_000_000  # they are held beside the list
MAX_PARAMETERS = 50_000_000

# The model that each kind of work uses unless another is asked for.
COUNTING_MODEL, LEARNING_MODEL, ATTENDING_MODEL = "counts", "neural", "transformer"

SIZES = ("hidden", "layers", "embedding", "heads", "context")  # fixed once a net is built
SCHEDULE = ("steps", "seconds", "lr", "l2", "dropout", "batch")  # may change as a model trains
DEVICES = ("cpu", "cuda", "mps")
VIEWS = {  # of the matrix, each with its title
    "counts": "counts",
    "probabilities": "probabilities",
    "weights": "net's weights",
    "model": "{} probabilities",
    "difference": "{} minus counts",
    "gradient": "net's gradient",
    "embeddings": "{} embeddings",
    "attention": "{} attention",
}

RANGES: dict[str, tuple[float, float]] = {
    "shares": (1e-6, 10**9),
    "skip": (0, 10**9),
    "smoothing": (0, 10**9),
    "order": (1, 16),
    "hidden": (1, 4096),
    "layers": (1, 16),
    "embedding": (1, 1024),
    "heads": (1, 64),
    "context": (1, 64),
    "dropout": (0, 0.9),
    "batch": (1, 4096),
    "steps": (1, 10**7),
    "seconds": (0.01, 10**6),
    "lr": (1e-9, 1e30),
    "l2": (0, 10**6),
    "holdout": (0, 10**9),
    "seed": (0, 2**63 - 1),
    "sample_seed": (0, 2**63 - 1),
    "n": (1, 10**12),
    "temperature": (0.01, 100),
    "top_k": (1, 10**6),
    "top_p": (0.001, 1),
    "min_length": (1, MAX_WORD_LENGTH),
    "max_length": (1, MAX_WORD_LENGTH),
}


def fresh_seed() -> int:
    return secrets.randbelow(10**9)


def several_numbers(name: str, value: Any) -> list[Any]:
    """From a list, or from text such as 70,30 or 70%:30%."""
    if not isinstance(value, str):
        return list(value) if isinstance(value, Iterable) else [value]
    try:
        return [float(part) for part in re.findall(r"[^\s,:;/%]+", value)]
    except ValueError:
        raise InputError(f"`{name}` must be numbers such as 70,30, not {value}") from None


def checked(name: str, value: Any, kind: Any) -> Any:
    """The value as a setting of this type holds it. One string stands for a list of one."""
    if value is None and kind in (int | None, float | None, str | None):
        return None
    if kind == tuple[float, ...]:
        return tuple(checked(name, number, float) for number in several_numbers(name, value))
    if name in RANGES:
        whole = kind in (int, int | None)
        if isinstance(value, bool) or not isinstance(value, Integral if whole else Real):
            wanted = "a whole number" if whole else "a number"
            raise InputError(f"`{name}` must be {wanted}, not {value!r}")
        low, high = RANGES[name]
        if not low <= value <= high:  # type: ignore[operator]
            raise InputError(f"`{name}` must be from {low:,} to {high:,}, not {value}")
        return int(value) if whole else float(value)  # type: ignore[call-overload]
    if kind is bool:
        if value not in (True, False):
            raise InputError(f"`{name}` must be True or False, not {value!r}")
        return bool(value)
    if kind == tuple[str, ...]:
        if isinstance(value, Mapping):  # where={"sex": "F"}
            value = [f"{k}={text}" for k, v in value.items() for text in checked(name, v, kind)]
        several = isinstance(value, Iterable) and not isinstance(value, str)
        texts = tuple(value) if several else (value,)
        if set(map(type, texts)) - {str}:  # a dictionary to avoid is too long to check singly
            texts = tuple(checked(name, text, str) for text in texts)
        return tuple(filter(None, texts))
    if name in ("column", "weights", "sheet", "where", "syllables") and isinstance(value, Integral):
        return str(value)
    if not isinstance(value, str):
        raise InputError(f"`{name}` must be text, not {value!r}")
    if name == "device" and value not in DEVICES:
        raise InputError(f"`device` must be one of {', '.join(DEVICES)}, not {value}")
    return value


@dataclass(frozen=True)
class Settings:
    """Settings that cannot hold a value of the wrong type, or out of range."""

    def __post_init__(self) -> None:
        for field in fields(self):
            value = checked(field.name, getattr(self, field.name), field.type)
            object.__setattr__(self, field.name, value)

    @classmethod
    def names(cls) -> list[str]:
        return [field.name for field in fields(cls)]

    @classmethod
    def among(cls, options: Mapping[str, Any]) -> Self:
        """From those of the options that are its own."""
        return cls(**{name: options[name] for name in cls.names() if options.get(name) is not None})

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Reading(Settings):
    column: tuple[str, ...] = ()
    weights: str | None = None
    sheet: tuple[str, ...] = ()
    where: tuple[str, ...] = ()  # each is COLUMN=VALUE
    split: str | None = None
    shares: tuple[float, ...] = ()
    skip: int = 0
    lower: bool = False
    encoding: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for condition in self.where:
            if "=" not in condition[1:]:
                raise InputError(f"`where` must be COLUMN=VALUE, not {condition}")
        if "0" in self.column and len(self.column) > 1:
            raise InputError("`column=0` reads whole lines, so it cannot go with another column")
        if self.split == "":
            raise InputError("`split` needs the text that parts the words")

    @property
    def whole_lines(self) -> bool:
        return self.column == ("0",)


@dataclass(frozen=True)
class Training(Settings):
    model: str = LEARNING_MODEL
    smoothing: float | None = None
    order: int | None = None
    hidden: int | None = None
    layers: int | None = None
    embedding: int | None = None
    heads: int | None = None
    context: int | None = None
    dropout: float | None = None
    batch: int | None = None
    steps: int | None = None
    seconds: float | None = None
    lr: float | None = None
    l2: float | None = None
    holdout: float | None = None  # below 1 a share of the distinct words, from 1 a number of them
    seed: int = SEED
    device: str = "cpu"


@dataclass(frozen=True)
class Sampling(Settings):
    n: int = 5
    sample_seed: int = SEED
    temperature: float = 1.0
    top_k: int | None = None
    top_p: float | None = None
    invent: bool = False
    unfiltered: bool = False
    starts_with: tuple[str, ...] = ()
    ends_with: tuple[str, ...] = ()
    contains: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    match: str = ""
    like: str = ""
    syllables: str = ""  # such as 2, or 2-3
    shape: str = ""
    min_length: int | None = None
    max_length: int | None = None
    new_only: bool = False
    unique: bool = False
    block: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.syllables and not 1 <= self.syllable_range[0] <= self.syllable_range[1] <= 30:
            raise InputError(f"`syllables` must be such as 2 or 2-3, not {self.syllables}")
        if len(self.block) + len(self.avoid) > MAX_BARRED:
            raise InputError(f"`avoid` and `block` may hold {MAX_BARRED:,} words between them")

    @property
    def syllable_range(self) -> tuple[int, int]:
        found = re.fullmatch(r"\s*(\d\d?)\s*(?:[-–]\s*(\d\d?)\s*)?", self.syllables)
        return (int(found[1]), int(found[2] or found[1])) if found else (0, 0)

    @property
    def spelled_out(self) -> bool:
        """Whether any rule is about which letters a word has."""
        texts = (self.starts_with, self.ends_with, self.contains, self.excludes, self.match)
        return any((*texts, self.like, self.syllables, self.shape))

    @property
    def steered(self) -> bool:
        """Whether any rule conditions the model, as opposed to filtering its draws."""
        return any((self.spelled_out, self.min_length, self.max_length, self.invent))

    @property
    def shaped(self) -> bool:
        return self.temperature != 1 or self.top_k is not None or self.top_p is not None

    def limit(self, longest_word: str) -> int:
        """The maximum length, where no rule sets one."""
        return max(50, 3 * len(longest_word), 2 * (self.min_length or 0))


def reword(message: str, spell: Callable[[str], str]) -> str:
    """An error's message, with each setting spelled as a front end spells it."""
    names = [*Reading.names(), *Training.names(), *Sampling.names(), "view", "force"]
    setting = re.compile(rf"`({'|'.join(names)})(?:=([^`]+))?`")
    return setting.sub(lambda found: f"{spell(found[1])} {found[2] or ''}".strip(), message)
