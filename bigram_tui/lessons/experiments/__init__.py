"""Small experiments on the list in hand. They need torch, so each is imported only when run."""

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.views.page import Lesson

MENU = {  # by the key that picks it
    "1": "smoothing and L2, swept side by side",
    "2": "the net rediscovers the counts",
    "3": "rates too low, right and too high",
    "4": "the keepdim mistake",
    "5": "three models, one seed",
    "6": "tables of longer contexts",
    "7": "why your notebook draws other names",
    "8": "many draws fill in a row",
    "9": "tune on dev, report on test",
    "w": "W[xs] and F.cross_entropy",
    "o": "overfitting",
    "r": "sweeping the rate",
}


def experiment(key: str, corpus: Corpus, seed: int) -> Lesson:
    from bigram_tui.lessons.experiments import bigram, exercises, nets

    lessons = {
        "1": bigram.sweeps,
        "2": bigram.rediscovery,
        "3": bigram.rates,
        "4": bigram.keepdim,
        "5": bigram.samples,
        "6": bigram.growth,
        "7": bigram.multinomial,
        "8": bigram.many_draws,
        "9": exercises.dev_and_test,
        "w": exercises.shortcuts,
        "o": nets.overfitting,
        "r": nets.rate_sweep,
    }
    return lessons[key](corpus, seed)
