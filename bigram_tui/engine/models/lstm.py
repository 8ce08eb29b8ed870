"""Long short-term memory: gates choose what a memory forgets, takes in and shows."""

from torch import nn

from bigram_tui.engine.model import Traits
from bigram_tui.engine.models.nets.net import EMBEDDED, OPTIONS, Net
from bigram_tui.engine.models.nets.recipe import Recipe
from bigram_tui.engine.models.nets.recurrent import RecurrentNetwork


class LstmNetwork(RecurrentNetwork):
    cell = nn.LSTM


class Lstm(Net):
    traits = Traits("the whole prefix, in a gated memory", OPTIONS, rank=9, inside=EMBEDDED)
    network = LstmNetwork
    recipe = Recipe(hidden=176, dropout=0.1, steps=2200, batch_pairs=480, lr=0.02, l2=0.06)
