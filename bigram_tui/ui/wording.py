"""What the app calls each setting, in its forms and in its messages."""

from bigram_tui.settings import reword

LABELS = {
    "lr": "rate",
    "l2": "L2",
    "holdout": "hold out",
    "sample_seed": "seed",
    "top_k": "top-k",
    "top_p": "top-p",
    "match": "matches",
    "like": "is like",
    "lower": "lower case",
    "split": "split at",
    "skip": "skip lines",
    "invent": "Invent",
}


def label(setting: str) -> str:
    return LABELS.get(setting, setting.replace("_", " "))


def in_our_words(message: str) -> str:
    return reword(message, label)


def spell(value: object) -> str:
    """A setting's value, as it would be typed."""
    if isinstance(value, tuple):
        return ", ".join(map(spell, value))
    if isinstance(value, float):
        return f"{value:.10g}"
    return "" if value is None else str(value)
