"""torch keeps its threads and its random numbers in global state. We only borrow them."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

import torch

from bigram_tui.errors import InputError

CORES = torch.get_num_threads()
_random_numbers = RLock()


@contextmanager
def threads(most: int) -> Iterator[None]:
    before, wanted = torch.get_num_threads(), min(most, CORES)
    if wanted != before:
        torch.set_num_threads(wanted)
    try:
        yield
    finally:
        if wanted != before:
            torch.set_num_threads(before)


@contextmanager
def seeded(seed: int, device: str = "cpu") -> Iterator[None]:
    """Stock layers take their first weights and their dropout from the global generator."""
    others = [] if device == "cpu" else [0]
    with _random_numbers, torch.random.fork_rng(others, device_type=device):
        torch.default_generator.manual_seed(seed)
        if others:
            torch.get_device_module(device).manual_seed(seed)
        yield


def check_device(device: str) -> None:
    if not torch.get_device_module(device).is_available():
        raise InputError(f"`device={device}` is not available to torch here; use `device=cpu`")
