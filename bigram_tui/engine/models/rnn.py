"""Elman's net: each token rewrites one running state."""

from torch import nn

from bigram_tui.engine.model import Traits
from bigram_tui.engine.models.nets.net import EMBEDDED, OPTIONS, Net
from bigram_tui.engine.models.nets.recipe import Recipe
from bigram_tui.engine.models.nets.recurrent import RecurrentNetwork


class RnnNetwork(RecurrentNetwork):
    cell = nn.RNN


class Rnn(Net):
    traits = Traits("the whole prefix, in one running state", OPTIONS, rank=7, inside=EMBEDDED)
    network = RnnNetwork
    recipe = Recipe(hidden=192, layers=1, embedding=32, dropout=0.03, steps=1600, lr=0.008, l2=0.15)
