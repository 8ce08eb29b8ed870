"""The baselines that bigram-tui's speed is stated against, timed on this machine.

    python yardstick.py WORD_LIST [count step sample score transformer]

Prints one JSON object. Run it in the same run as the figure it is compared with:
only the ratio carries from one machine to the next.

count, step, sample and score do the work the way the lecture teaches it: one pair
or one character at a time, and every pair in every training step. transformer is a
stock PyTorch encoder with makemore's default size and settings.
"""

import json
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional as F

Words = list[list[int]]  # token ids, with the boundary 0 at both ends

# On names-train.txt makemore's default model reaches its best held-out loss at this step.
STEPS_TO_BEST = 7_500


def seconds_each(action: Callable[[], object], times: int) -> float:
    action()
    start = time.perf_counter()
    for _ in range(times):
        action()
    return (time.perf_counter() - start) / times


def flat_pairs(words: Words) -> torch.Tensor:
    return torch.tensor([pair for word in words for pair in pairwise(word)])


def smoothed_table(words: Words, size: int) -> torch.Tensor:
    pairs = flat_pairs(words)
    table = torch.bincount(pairs[:, 0] * size + pairs[:, 1], minlength=size**2) + 1.0
    return F.normalize(table.view(size, size), p=1, dim=1)


def count(words: Words, size: int) -> dict[str, float]:
    table = torch.zeros(size, size, dtype=torch.int32)
    start = time.perf_counter()
    for word in words:
        for pair in pairwise(word):
            table[pair] += 1
    return {"count_seconds": time.perf_counter() - start}


def step(words: Words, size: int) -> dict[str, float]:
    before, after = flat_pairs(words).T
    inputs = F.one_hot(before, size).float()
    weights = torch.randn(size, size, requires_grad=True)

    def descend() -> None:
        scores = (inputs @ weights).exp()
        chances = scores / scores.sum(dim=1, keepdim=True)
        fit = -chances[torch.arange(len(after)), after].log().mean()
        (slope,) = torch.autograd.grad(fit + 0.01 * weights.square().mean(), weights)
        with torch.no_grad():
            weights.sub_(slope, alpha=50)

    return {"steps_per_second": 1 / seconds_each(descend, 30)}


def sample(words: Words, size: int) -> dict[str, float]:
    table = smoothed_table(words, size)

    def draw_word() -> None:
        token = 0
        while token := int(torch.multinomial(table[token], 1, replacement=True)):
            pass

    return {"sampled_words_per_second": 1 / seconds_each(draw_word, 5_000)}


def score(words: Words, size: int) -> dict[str, float]:
    table = smoothed_table(words, size)
    some = words[:10_000]
    total = torch.zeros(())
    start = time.perf_counter()
    for word in some:
        for pair in pairwise(word):
            total += table[pair].log()
    return {"scored_words_per_second": len(some) / (time.perf_counter() - start)}


def transformer(words: Words, size: int) -> dict[str, float]:
    padded = nn.utils.rnn.pad_sequence([torch.tensor(word) for word in words], batch_first=True)
    length = padded.shape[1] - 1
    layer = nn.TransformerEncoderLayer(
        64, 4, 256, dropout=0.0, activation="gelu", batch_first=True, norm_first=True
    )
    encoder = nn.TransformerEncoder(layer, 4, nn.LayerNorm(64), enable_nested_tensor=False)
    letters, places, head = nn.Embedding(size, 64), nn.Embedding(length, 64), nn.Linear(64, size)
    parts = nn.ModuleList([letters, places, encoder, head])
    optimizer = torch.optim.AdamW(parts.parameters(), 5e-4)
    causal = nn.Transformer.generate_square_subsequent_mask(length)

    def descend() -> None:
        batch = padded[torch.randint(len(padded), (32,))]
        hidden = encoder(letters(batch[:, :-1]) + places.weight, causal, is_causal=True)
        optimizer.zero_grad()
        F.cross_entropy(head(hidden).flatten(0, 1), batch[:, 1:].flatten()).backward()
        optimizer.step()

    return {"transformer_seconds_to_best": STEPS_TO_BEST * seconds_each(descend, 200)}


BASELINES = {job.__name__: job for job in (count, step, sample, score, transformer)}


def main(path: str, *names: str) -> None:
    lines = Path(path).read_text(encoding="utf-8-sig").splitlines()
    ids = {char: index for index, char in enumerate(sorted(set("".join(lines))), start=1)}
    words = [[0, *map(ids.__getitem__, line), 0] for line in lines if line]
    figures: dict[str, float] = {}
    for name in names or BASELINES:
        figures |= BASELINES[name](words, len(ids) + 1)
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
