"""Pictures of a net's workings."""

import numpy as np

from bigram_tui.corpus.arrays import Floats
from bigram_tui.corpus.spelling import is_vowel
from bigram_tui.engine.models.nets.net import Net
from bigram_tui.engine.models.transformer import Transformer
from bigram_tui.engine.run import Run
from bigram_tui.errors import InputError
from bigram_tui.settings import VIEWS
from bigram_tui.text import dotted
from bigram_tui.views.page import Heat, Page, Pictures, Scatter

MOST_POINTS, LONGEST = 60, 20


def inside(run: Run, view: str, word: str = "") -> Page:
    title = dotted(VIEWS[view].format(run.name), f"step {run.weights_step():,}")
    if view == "attention":
        return attention(run, title, word or run.corpus.words[0])
    return embeddings(run, title)


def flattened(vectors: Floats) -> Floats:
    """[points, E] → [points, 2], along the two directions in which they are most spread."""
    vectors = np.pad(vectors, [(0, 0), (0, max(0, 2 - vectors.shape[1]))])
    if vectors.shape[1] == 2:
        return vectors
    centred = vectors - vectors.mean(axis=0)
    points = centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T
    # Either end of a direction could be up. Fixing one keeps the picture from flipping.
    return np.asarray(points * np.where((points**3).sum(axis=0) < 0, -1, 1))


def embeddings(run: Run, title: str) -> Page:
    assert isinstance(run.model, Net)
    corpus, tokens = run.corpus, run.corpus.by_frequency[:MOST_POINTS]
    C = run.model.weights["embedding.weight"].detach().cpu().double().numpy()[tokens]
    roles = ["second" if is_vowel(corpus.alphabet.chars[token]) else "first" for token in tokens]
    roles[0] = "third"  # the boundary
    scatter = Scatter([corpus.symbols[token] for token in tokens], flattened(C), roles)
    seen = ", seen along their two widest directions" if C.shape[1] > 2 else ""
    about = f"Each character's {C.shape[1]} learned numbers{seen}. Near means alike."
    if "second" in roles:
        about += " Vowels are orange."
    return Page(title, [Pictures([scatter]), about])


def attention(run: Run, title: str, word: str) -> Page:
    assert isinstance(run.model, Transformer)
    if lacking := run.corpus.alphabet.lacks(word):
        raise InputError(f"the list has no '{lacking[0]}'")
    tokens = run.corpus.encode([word[:LONGEST]]).tokens[:-1]
    labels, weights = [run.corpus.symbols[token] for token in tokens], run.model.attention(tokens)
    earlier = np.tri(len(tokens), dtype=bool)
    heats = [
        Heat(f"layer {i + 1} head {j + 1}", labels, labels, np.where(earlier, weights[i, j], -1))
        for i, j in np.ndindex(weights.shape[:2])
    ]
    about = "How much each row's character looks at each one so far. Vivid is near 1, and dull 0."
    return Page(title, [Pictures(heats), about])
