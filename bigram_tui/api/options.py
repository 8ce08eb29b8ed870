"""The keywords of the API. They are the command line's options, and have its defaults."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from os import PathLike
from typing import Any, TypedDict

from bigram_tui.errors import InputError
from bigram_tui.settings import INVENTED, Sampling, fresh_seed

Texts = str | Iterable[str]  # one, or several
File = str | PathLike[str]


class ReadOptions(TypedDict, total=False):
    column: str | int | Iterable[str | int] | None
    sheet: str | int | Iterable[str | int] | None
    where: Texts | Mapping[str, Texts | int]
    split: str | None
    shares: str | Iterable[float]
    weights: str | int | None
    skip: int
    lower: bool
    encoding: str | None


class ScheduleOptions(TypedDict, total=False):
    steps: int | None
    seconds: float | None
    lr: float | None
    l2: float | None
    dropout: float | None
    batch: int | None


class TrainOptions(ReadOptions, ScheduleOptions, total=False):
    model: str
    invent: bool
    smoothing: float | None
    order: int | None
    hidden: int | None
    layers: int | None
    embedding: int | None
    heads: int | None
    context: int | None
    holdout: float | None
    seed: int
    device: str


class SampleOptions(TypedDict, total=False):
    invent: bool
    seed: int
    sample_seed: int | str
    temperature: float
    top_k: int | None
    top_p: float | None
    unfiltered: bool
    starts_with: Texts
    ends_with: Texts
    syllables: int | str
    shape: str
    contains: Texts
    excludes: Texts
    match: str
    like: str
    min_length: int | None
    max_length: int | None
    new_only: bool
    unique: bool
    block: File | Iterable[str]
    avoid: File | Iterable[str]


def check_keywords(function: str, options: Mapping[str, Any], allowed: type) -> None:
    names = list(allowed.__annotations__)
    for name in options:
        if name not in names:
            advice = "".join(f"; did you mean {n!r}?" for n in get_close_matches(name, names, 1))
            raise TypeError(f"{function}() got an unexpected keyword argument {name!r}{advice}")


def sampling_from(options: Mapping[str, Any], model_seed: int) -> Sampling:
    """Plain draws repeat, from the model's seed. Invent's are fresh, and more."""
    n, seed = Sampling.n, options.get("seed", model_seed)
    if options.get("invent"):
        n, seed = INVENTED, options.get("seed", "random")
    seed = options.get("sample_seed", seed)
    if seed == "random":
        seed = fresh_seed()
    elif isinstance(seed, str):
        if not seed.isdecimal():
            raise InputError(f"`sample_seed` must be a whole number or random, not {seed}")
        seed = int(seed)
    return Sampling.among({"n": n, **options, "sample_seed": seed})
