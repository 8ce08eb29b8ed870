"""Rebuilds data/speller.safetensors on a CPU. docs/pretrained.md has the command and the method."""

import argparse
import re
import time
import unicodedata
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.torch
import torch
import torch.nn.functional as F
from sources import full_names, word_lists

from bigram_tui.corpus.spelling import unaccented
from bigram_tui.engine.models.nets.net import initialised
from bigram_tui.engine.models.speller.letters import OTHER, SYMBOLS, symbol_of
from bigram_tui.engine.models.speller.network import S, Speller, StyleReader

LONGEST, LEAST = 26, 50  # characters of a word; words of a list
LISTS, WORDS = 48, 8  # in a batch, and predicted from each
# How often each kind of list is drawn, for its size. A place is in a country and in a region.
WEIGHTS = {"places": 0.5, "regions": 0.3, "people": 1.0, "things": 0.4, "english": 0.8}
WEIGHTS |= {"kinds": 0.6, "life": 0.5}
UNACCENTED = np.array([symbol_of(unaccented(symbol)) for symbol in SYMBOLS])


class Stage(NamedTuple):
    steps: int
    rate: float
    seed: int
    added: dict[str, float]  # more kinds of list, with their shares of the draws


FIRST_STAGE = Stage(24_000, 0.005, 0, {})
# Names from fiction are few. A longer stage would learn them by heart.
SECOND_STAGE = Stage(2_000, 0.001, 1, {"fiction": 0.15, "full": 0.08})


def bare(word):
    """So that Müller, Muller and Mueller are one word when words are kept out."""
    return re.sub(r"(?<=[aou])e|\W", "", "".join(map(unaccented, word.replace("ß", "ss"))))


def encoded(words, barred):
    """[words, LONGEST + 2]: a boundary, the symbols, a boundary, then -1."""
    rows = set()
    for word in words:
        word = unicodedata.normalize("NFC", word).strip().lower()
        symbols = [symbol_of(char) for char in word]
        parts = [part for part in re.split(r"[ -]", word) if len(part) > 5]
        usable = 2 <= len(word) <= LONGEST and symbols.count(SYMBOLS.index(OTHER)) <= len(word) // 8
        if usable and barred.isdisjoint(map(bare, [word, *parts])):
            rows.add((0, *symbols, 0, *[-1] * (LONGEST - len(word))))
    return np.array(sorted(rows))


def some_words(lists, chances, random):
    """Words of one list, or of a made-up style: a list with some pairs favoured, or a blend."""
    words = lists[random.choice(len(lists), p=chances)]
    words = words[random.choice(len(words), min(len(words), 1200), replace=False)]
    roll = random.random()
    if roll < 0.25 and len(words) > 300:
        pairs = pairs_of(words)
        liking = np.append(random.normal(0, random.uniform(0.3, 1.2), S * S), 0)
        appeal = liking[pairs].sum(axis=1) + random.gumbel(size=len(words))
        words = random.permutation(words[np.argsort(-appeal)[: len(words) // 4]])
    elif roll < 0.35:
        words = random.permutation(
            np.vstack([words[:200], some_words(lists, chances, random)[:200]])
        )
    if random.random() < 0.4:
        words = np.where(words < 0, -1, UNACCENTED[words])
    return words


def pairs_of(words):
    return np.where(words[:, 1:] < 0, S * S, words[:, :-1] * S + words[:, 1:])


def batch(lists, chances, random):
    """For each list: the counts of some words shown, their number, and words to predict."""
    counts, shown, targets = [], [], []
    for _ in range(LISTS):
        words = some_words(lists, chances, random)
        others = words[WORDS : WORDS + int(np.exp(random.uniform(np.log(10), np.log(1000))))]
        counts.append(np.bincount(pairs_of(others).ravel(), minlength=S * S + 1)[:-1])
        shown.append(len(others))
        targets.append(words[:WORDS])
    N = torch.tensor(np.array(counts)).float().view(LISTS, S, S)
    return N, torch.tensor(shown).float(), torch.tensor(np.vstack(targets))


def loss_of(speller, styles, words):
    """The words go through in three groups of like length, to spare padding."""
    lengths, total = (words >= 0).sum(dim=1), 0
    for index in lengths.argsort().tensor_split([len(words) // 2, len(words) * 7 // 8]):
        some = words[index, : lengths[index].max()]
        logits, _ = speller(some[:, :-1].clamp(min=0), styles[index], ())
        targets = some[:, 1:].flatten()
        total += F.cross_entropy(
            logits.float().flatten(0, 1), targets, ignore_index=-1, reduction="sum"
        )
    return total / (lengths - 1).sum()


def chances_of(lists, added):
    """How often each list is drawn. The added kinds get their shares, and the others the rest."""
    kinds = np.array([name.split("/")[0] for name in lists])
    sizes = np.array([len(words) ** 0.7 for words in lists.values()])
    chances = sizes * [WEIGHTS.get(kind, 0) for kind in kinds]
    chances *= (1 - sum(added.values())) / chances.sum()
    for kind, share in added.items():
        chances[kinds == kind] = share * sizes[kinds == kind] / sizes[kinds == kind].sum()
    return chances


def train(nets, lists, stage, asked):
    random, chances = np.random.default_rng(stage.seed), chances_of(lists, stage.added)
    optimizer = torch.optim.AdamW(
        nets.parameters(), stage.rate, (0.9, 0.99), weight_decay=0.04, fused=True
    )
    started, recent = time.monotonic(), []
    for step in range(stage.steps):
        N, shown, words = batch(list(lists.values()), chances, random)
        optimizer.param_groups[0]["lr"] = stage.rate * min((step + 1) / 200, 1 - step / stage.steps)
        with torch.autocast("cpu", torch.bfloat16, enabled=asked.bfloat16):
            styles = nets["reader"](N, shown).float().repeat_interleave(WORDS, dim=0)
            loss = loss_of(nets["speller"], styles, words)
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(nets.parameters(), 1.0)
        optimizer.step()
        recent.append(loss.item())
        if len(recent) == 500 or step + 1 == stage.steps:
            print(
                f"step {step + 1}  loss {np.mean(recent):.4f}  {time.monotonic() - started:.0f} s",
                flush=True,
            )
            safetensors.torch.save_file(
                {k: w.half() for k, w in nets.state_dict().items()}, asked.out
            )
            recent = []


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keep_out", nargs="*", type=Path, help="lists whose words it must not see")
    parser.add_argument("--downloads", type=Path, default=Path("build/pretraining"))
    parser.add_argument(
        "--out", type=Path, default=Path(__file__).parents[1] / "speller.safetensors"
    )
    parser.add_argument("--resume", type=Path, help="weights that have had the first stage")
    parser.add_argument(
        "--bfloat16", action="store_true", help="twice as fast on a CPU that has it"
    )
    asked = parser.parse_args()

    barred = {
        bare(line) for path in asked.keep_out for line in path.read_text("utf-8").splitlines()
    }
    lists = word_lists(asked.downloads)
    lists |= dict(full_names(lists, lambda name: bare(name) not in barred))
    lists = {name: encoded(words, barred) for name, words in sorted(lists.items())}
    lists = {name: words for name, words in lists.items() if len(words) >= LEAST}
    distinct = len(np.unique(np.vstack(list(lists.values())), axis=0))
    print(f"{distinct:,} words in {len(lists):,} lists", flush=True)

    torch.manual_seed(0)
    nets = torch.nn.ModuleDict({"reader": StyleReader(), "speller": initialised(Speller(0.05))})
    if asked.resume:
        nets.load_state_dict(safetensors.torch.load_file(asked.resume))
    else:
        train(nets, lists, FIRST_STAGE, asked)
    train(nets, lists, SECOND_STAGE, asked)


if __name__ == "__main__":
    main()
