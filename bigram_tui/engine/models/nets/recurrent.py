"""What the recurrent nets share: a cell that runs along the word, in one layer or a stack."""

from torch import Tensor, nn

from bigram_tui.engine.model import Memory
from bigram_tui.engine.models.nets.sizes import Sizes


class RecurrentNetwork(nn.Module):
    cell: type[nn.RNN | nn.GRU | nn.LSTM]

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        between_layers = sizes.dropout / 2 if sizes.layers > 1 else 0
        self.embedding = nn.Embedding(sizes.alphabet, sizes.embedding)
        self.drop_in, self.drop_out = nn.Dropout(sizes.dropout / 2), nn.Dropout(sizes.dropout)
        self.recurrent = self.cell(
            sizes.embedding, sizes.hidden, sizes.layers, batch_first=True, dropout=between_layers
        )
        self.output = nn.Linear(sizes.hidden, sizes.alphabet)

    def forward(self, tokens: Tensor, memory: Memory) -> tuple[Tensor, Memory]:
        """The memory is h, and an LSTM's c as well: [B, layers, H] each."""
        x = self.drop_in(self.embedding(tokens))  # [B, T, E]
        carried = tuple(part.transpose(0, 1).contiguous() for part in memory)  # layers first
        if isinstance(self.recurrent, nn.LSTM):
            x, carried = self.recurrent(x, carried or None)  # [B, T, H]
        else:
            x, h = self.recurrent(x, *carried)
            carried = (h,)
        logits = self.output(self.drop_out(x))  # [B, T, V]
        return logits, tuple(part.transpose(0, 1) for part in carried)
