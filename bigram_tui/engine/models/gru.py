"""The gated recurrent unit: gates choose how much of the state to read, and how much to replace."""

from torch import nn

from bigram_tui.engine.model import Traits
from bigram_tui.engine.models.nets.net import EMBEDDED, OPTIONS, Net
from bigram_tui.engine.models.nets.recipe import Recipe
from bigram_tui.engine.models.nets.recurrent import RecurrentNetwork


class GruNetwork(RecurrentNetwork):
    cell = nn.GRU


class Gru(Net):
    traits = Traits("the whole prefix, in a gated state", OPTIONS, rank=8, inside=EMBEDDED)
    network = GruNetwork
    recipe = Recipe(hidden=176, layers=1, embedding=32, dropout=0.07, steps=1000, lr=0.012, l2=0.14)
