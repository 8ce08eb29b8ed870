"""A net that knows how words are spelled, in whatever style a list shows it."""

import torch
from torch import Tensor, nn

from bigram_tui.engine.model import Memory
from bigram_tui.engine.models.speller.letters import SYMBOLS

S = len(SYMBOLS)
EMBEDDING, STYLE, HIDDEN = 48, 64, 448


class StyleReader(nn.Module):
    """A list's count matrix [B, S, S] → its style [B, STYLE]: a first guess, with no training."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(S * S + 1, 128), nn.GELU(), nn.Linear(128, STYLE))

    def forward(self, N: Tensor, words: Tensor) -> Tensor:
        """How many `words` [B] were counted says how far the counts can be trusted."""
        shares = N.flatten(1) / N.sum(dim=(1, 2))[:, None]
        trust = words.clamp(max=1000).log()[:, None] / 10
        style: Tensor = self.layers(torch.cat([5 * shares.sqrt(), trust], dim=1))
        return style


class Speller(nn.Module):
    def __init__(self, dropout: float = 0.0, input_dropout: float = 0.0) -> None:
        super().__init__()
        self.embedding = nn.Embedding(S, EMBEDDING)
        self.drop_input = nn.Dropout(input_dropout)
        self.lstm = nn.LSTM(EMBEDDING + STYLE, HIDDEN, batch_first=True)
        self.drop = nn.Dropout(dropout)
        self.output = nn.Linear(HIDDEN + STYLE, S)

    def forward(self, symbols: Tensor, style: Tensor, memory: Memory) -> tuple[Tensor, Memory]:
        """Symbols [B, T] and a style for each word [B, STYLE] → logits [B, T, S]."""
        styles = style[:, None].expand(*symbols.shape, STYLE)
        carried = tuple(part[None] for part in memory) or None  # h and c
        x = self.drop_input(self.embedding(symbols))
        x, (h, c) = self.lstm(torch.cat([x, styles], dim=2), carried)
        return self.output(torch.cat([self.drop(x), styles], dim=2)), (h[0], c[0])
