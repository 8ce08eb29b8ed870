"""The engine against the lecture's way of doing things, and the nets against the textbook's.

All of it runs on the bundled list, so that any clone can check the claims.
"""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from support import NETS, ROOT

import bigram_tui as bt

SEED = 2147483647


@pytest.fixture(scope="module")
def words():
    return (ROOT / "data" / "names.txt").read_text("utf-8").split()


@pytest.fixture(scope="module")
def itos(words):
    return [".", *sorted(set("".join(words)))]


@pytest.fixture(scope="module")
def examples(words, itos):
    stoi, xs, ys = {char: i for i, char in enumerate(itos)}, [], []
    for word in words:
        chars = [".", *word, "."]
        for i in range(len(chars) - 1):
            xs.append(stoi[chars[i]])
            ys.append(stoi[chars[i + 1]])
    return xs, ys


def five_words(P, itos):
    generator, made = torch.Generator().manual_seed(SEED), []
    while len(made) < 5:
        word, ix = "", 0
        while True:
            u, ix, row = torch.rand(1, generator=generator, dtype=torch.float64).item(), 0, P[ix]
            while u >= row[: ix + 1].sum():
                ix += 1
            if ix == 0:
                break
            word += itos[ix]
        made += [word] if word else []
    return made


@pytest.mark.parametrize("k", [0, 1])
def test_counting(words, itos, examples, k):
    table = [[0] * len(itos) for _ in itos]
    for x, y in zip(*examples, strict=True):
        table[x][y] += 1
    N = torch.tensor(table)
    P = (N + k).double() / (N + k).sum(1, keepdim=True)
    model = bt.train(words, model="counts", smoothing=k)
    assert (model.tokens, model.N.tolist()) == (itos, table)
    assert torch.allclose(model.P, P.float())
    assert model.nll == pytest.approx(-P[examples].log().mean().item(), abs=1e-9)
    assert model.sample() == five_words(P, itos)
    assert model.score("ava").log_probs == pytest.approx(P[[0, 1, 22, 1], [1, 22, 1, 0]].log())


def test_gradient_descent_on_every_pair(words, itos, examples):
    xs, ys = map(torch.tensor, examples)
    W = torch.randn(27, 27, generator=torch.Generator().manual_seed(SEED)).double()
    W.requires_grad_()
    inputs, losses = F.one_hot(xs, 27).double(), []
    for _ in range(12):
        counts = (inputs @ W).exp()
        probs = counts / counts.sum(1, keepdim=True)
        loss = -probs[torch.arange(len(ys)), ys].log().mean() + 0.01 * (W**2).mean()
        W.grad = None
        loss.backward()
        W.data -= 50 * W.grad
        losses.append(loss.item())
    model = bt.train(words, steps=12)
    assert model.losses == pytest.approx(losses, abs=1e-5)
    assert torch.allclose(model.W.double(), W, atol=1e-4)
    assert model.sample() == five_words(W.detach().softmax(1), itos)


# Each reference gives the features after a prefix, from the equations, one position at a time.


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def linear(w, name, x):
    return w[f"{name}.weight"] @ x + w[f"{name}.bias"]


def window(w, prefix, width):
    return np.concatenate([w["embedding.weight"][t] for t in ([0] * width + prefix)[-width:]])


def mlp(w, prefix):
    x = window(w, prefix, 3)
    for layer in range(2):
        x = linear(w, f"layers.{layer}", x)
        x = x * sigmoid(x)
    return x


def rnn_cell(a, b, h, c):
    return np.tanh(a + b), c


def gru_cell(a, b, h, c):
    (a_r, a_z, a_n), (b_r, b_z, b_n) = np.split(a, 3), np.split(b, 3)
    keep = sigmoid(a_z + b_z)
    return keep * h + (1 - keep) * np.tanh(a_n + sigmoid(a_r + b_r) * b_n), c


def lstm_cell(a, b, h, c):
    i, f, g, o = np.split(a + b, 4)
    c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
    return sigmoid(o) * np.tanh(c), c


def recurrent(cell):
    def features(w, prefix):
        row = [w["embedding.weight"][token] for token in prefix]
        for n in range(2):
            h = c = np.zeros(8)
            for t, x in enumerate(row):
                a = w[f"recurrent.weight_ih_l{n}"] @ x + w[f"recurrent.bias_ih_l{n}"]
                b = w[f"recurrent.weight_hh_l{n}"] @ h + w[f"recurrent.bias_hh_l{n}"]
                h, c = cell(a, b, h, c)
                row[t] = h
        return row[-1]

    return features


def transformer(w, prefix):
    def norm(x):
        return (x - x.mean()) / np.sqrt(x.var() + 1e-5)

    row = [
        linear(w, "input", window(w, prefix[: t + 1], 3)) + 0.3 * w["position.weight"][t]
        for t in range(len(prefix))
    ]
    for block in ("blocks.0", "blocks.1"):
        qkv = [linear(w, f"{block}.qkv", norm(x)).reshape(3, 2, 4) for x in row]
        for t, x in enumerate(row):
            heads = []
            for head in range(2):
                scores = np.exp([qkv[t][0, head] @ qkv[s][1, head] / 2 for s in range(t + 1)])
                heads.append(sum(p * qkv[s][2, head] for s, p in enumerate(scores / scores.sum())))
            x = x + linear(w, f"{block}.mix", np.concatenate(heads))
            gate, wide = np.split(linear(w, f"{block}.up", norm(x)), 2)
            row[t] = x + linear(w, f"{block}.down", gate * sigmoid(gate) * wide)
    return norm(row[-1])


REFERENCES = {
    "mlp": mlp,
    "rnn": recurrent(rnn_cell),
    "gru": recurrent(gru_cell),
    "lstm": recurrent(lstm_cell),
    "transformer": transformer,
}


@pytest.mark.parametrize("name", NETS)
def test_a_net_is_its_equations(words, name):
    import safetensors.numpy

    sizes = {"hidden": 8, "embedding": 4, "layers": 2, "heads": 2, "context": 3}
    model = bt.train(words[:2000], model=name, steps=30, **sizes)
    model.save("net")
    w = {k.removeprefix("model."): v for k, v in safetensors.numpy.load_file("net").items()}
    tokens, expected = [model.tokens.index(char) for char in ".isabella."], []
    for t in range(1, len(tokens)):
        logits = linear(w, "output", REFERENCES[name](w, tokens[:t]))
        expected.append(logits[tokens[t]] - np.log(np.exp(logits).sum()))
    assert model.score("isabella").log_probs == pytest.approx(expected, abs=1e-5)
    assert model.nll < 2.8  # it has learned something: guessing evenly costs 3.3
