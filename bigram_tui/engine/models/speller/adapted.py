"""The speller, fitted with one list's style and one list's characters."""

from importlib.resources import files

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from bigram_tui.corpus.arrays import Floats
from bigram_tui.corpus.words import Words
from bigram_tui.engine.model import Memory
from bigram_tui.engine.models.nets.sizes import Sizes
from bigram_tui.engine.models.speller.letters import symbol_of
from bigram_tui.engine.models.speller.network import STYLE, S, Speller, StyleReader

PACE = 30  # the style is kept this much smaller, and so learns this much faster than the rest


class AdaptedSpeller(nn.Module):
    """The speller chooses the letter, and a table of the list's habits its capital or accent."""

    symbols: Tensor  # [V]: each token's symbol
    forms: Tensor  # [V, V]: log P(token | the token before, its symbol)

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.speller = Speller(sizes.dropout, input_dropout=0.6 * sizes.dropout)
        self.style = nn.Parameter(torch.zeros(STYLE))
        self.register_buffer("symbols", torch.zeros(sizes.alphabet, dtype=torch.long))
        self.register_buffer("forms", torch.zeros(sizes.alphabet, sizes.alphabet))

    def forward(self, tokens: Tensor, memory: Memory) -> tuple[Tensor, Memory]:
        style = (PACE * self.style).expand(len(tokens), STYLE)
        logits, memory = self.speller(self.symbols[tokens], style, memory)  # [B, T, S]
        return logits[:, :, self.symbols] + self.forms[tokens], memory  # [B, T, V]


@torch.no_grad()
def first_weights(words: Words) -> dict[str, Tensor]:
    """The bundled weights, and what the list's counts say of its style and its characters."""
    bundled = safetensors.torch.load(
        files("bigram_tui.data").joinpath("speller.safetensors").read_bytes()
    )
    nets = nn.ModuleDict({"reader": StyleReader()})
    nets.load_state_dict(bundled, strict=False)
    symbols = np.array([symbol_of(char) for char in words.chars])
    N = words.pairs.dense()
    N *= len(words) / N[0].sum()  # as if the weights averaged 1
    folded = np.zeros((S, S))
    np.add.at(folded, (symbols[:, None], symbols), N)
    style = nets["reader"](torch.tensor(folded[None]).float(), torch.tensor([float(len(words))]))
    return {
        **{name: weight.float() for name, weight in bundled.items() if name.startswith("speller.")},
        "style": style[0] / PACE,
        "symbols": torch.from_numpy(symbols),
        "forms": torch.from_numpy(np.log(forms(words.chars, symbols, N))).float(),
    }


def forms(chars: str, symbols: np.ndarray, N: Floats) -> Floats:
    """P(token | the token before, its symbol): whether an a is written a, A or ā."""

    def alike(keys: list[object]) -> Floats:
        return np.array([[a == b for b in keys] for a in keys], float)

    def within_symbol(table: Floats) -> Floats:
        return np.asarray(table / (table @ same_symbol))

    same_symbol = alike(list(symbols))
    upper, lower = (np.array([test(char) for char in chars]) for test in (str.isupper, str.islower))
    # What may follow a small letter, a capital, or each other sign is pooled to begin with.
    places = alike([char.isupper() if char.isalpha() else char for char in chars]) @ N
    capitals = (places[:, upper].sum(1) + 1e-3) / (places[:, upper | lower].sum(1) + 2e-3)
    case = np.where(upper, capitals[:, None], np.where(lower, 1 - capitals[:, None], 1))
    accent = alike([char.lower() for char in chars]) @ N.sum(0) + 0.3
    return within_symbol(N + 3 * within_symbol(case * accent))
