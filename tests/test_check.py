"""Tables made by plain notebook code, right and with each mistake, on three lists."""

import io
import pickle
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch
import torch.nn.functional as F
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from support import FUZZ, GODS, driving, load

import bigram_tui as bt

LISTS = {"names": load("names.txt").words, "stars": load("stars.txt").words, "gods": GODS}


def tokens_of(words):
    return [".", *sorted(set("".join(words)))]


def count(words, tokens=None, start=".", end="."):
    stoi = {s: i for i, s in enumerate(tokens or tokens_of(words))}
    N = np.zeros((len(stoi), len(stoi)), np.int32)
    for word in words:
        for a, b in pairwise([*filter(None, [start]), *word, *filter(None, [end])]):
            N[stoi[a], stoi[b]] += 1
    return torch.from_numpy(N)


def rows(N, k=0):
    P = (N + k).float()
    return P / P.sum(1, keepdim=True)


def train(N, steps=150, seed=7, lr=30):
    W = torch.randn(N.shape, generator=torch.Generator().manual_seed(seed), requires_grad=True)
    for _ in range(steps):
        loss = -(N * W.log_softmax(1)).sum() / N.sum() + 0.01 * (W**2).mean()
        W.grad = None
        loss.backward()
        W.data -= lr * W.grad
    return W


def disturbed(table, by, row=0):
    table = table.detach().clone()
    table[row, table[row].argmax()] += by
    return table


@cache
def made(name):
    """Each table, under its kind, its mistake, and its k if that can be told."""
    words = LISTS[name]
    tokens = tokens_of(words)
    N, last = count(words), count(words, [*tokens[1:], "."])
    first_seen = count(words, list(dict.fromkeys("." + "".join(words))))
    fewer = count(
        words[len(words) // 3 :] + [w for w in words if not set(w) <= set("aeilnor")], tokens
    )
    no_start, no_end, neither = (
        count(words, start=""),
        count(words, end=""),
        count(words, None, "", ""),
    )
    roots = rows(N**0.5)
    shared = torch.zeros_like(N)  # stoi without its + 1
    places = torch.tensor([0, *range(len(N) - 1)])
    shared.index_put_((places[:, None], places), N, accumulate=True)
    blank, split = count([*words, ""]), count(words[: len(words) * 4 // 5], tokens)
    lectures = train(N, 10, 2147483647, 50)
    return {
        ("N", None, 0): [N, N.float(), N.numpy(), N.tolist()],
        ("N", None, 1): [N + 1],
        ("P", None, 0): [rows(N), rows(N).double().numpy()],
        ("P", None, 1): [rows(N, 1), rows(N, 1).round(decimals=4)],
        ("P", None, 0.37): [rows(N, 0.37)],
        ("P", None, 250): [rows(N, 250)],
        ("P", None, None): [lectures.softmax(1)],
        ("W", None, None): [train(N), train(N, 400), lectures],
        ("W", None, 1): [rows(N, 1).log(), (N + 1.0).log() - 3, (N + 1.0).log()],
        ("P", "keepdim", 0): [N / N.sum(1), N / N.sum(0, keepdim=True)],
        ("P", "keepdim", 1): [(N + 1) / (N + 1).sum(1)],
        ("N", "transposed", 0): [N.T],
        ("P", "transposed", 1): [rows(N, 1).T, rows(N.T, 1)],
        ("W", "transposed", None): [train(N).T, train(N.T)],
        ("P", "denominator", 1): [(N + 1) / N.sum(1, keepdim=True), (N + 1) / (N + 1).sum()],
        ("P", "denominator", 0): [N / N.sum(), N / len(words), N / (N + 1).sum(1, keepdim=True)],
        ("N", "boundary", 0): [
            *(no_start, no_end, neither, neither[1:, 1:], F.pad(N, (0, 1, 0, 1))),
            count(words, [*tokens[1:], "<S>", "<E>"], "<S>", "<E>"),
        ],
        ("P", "boundary", 1): [rows(no_start, 1), rows(no_end, 1), rows(neither[1:, 1:], 1)],
        ("P", "boundary", 0): [rows(no_start), rows(neither)],
        ("W", "boundary", None): [train(neither), train(no_end), train(no_start)],
        ("N", "order", 0): [last, first_seen, shared, shared[:-1, :-1]],
        ("P", "order", 1): [rows(last, 1), rows(first_seen, 1), rows(shared, 1)],
        ("N", "counting", 0): [2 * N, N.clamp(max=1), blank],
        ("P", "counting", 1): [rows(blank, 1)],
        ("W", "order", None): [train(last), train(first_seen)],
        ("N", "list", None): [fewer, split, count(load("dinosaurs.txt").words)],
        ("P", "list", None): [
            rows(fewer, 1), rows(fewer), rows(split, 1), rows(count(["ab", "abc", "cab"])),
        ],
        ("W", "untrained", None): [train(N, 0)],
        ("N", "unknown", None): [disturbed(N, 3), N - 1, 0 * N],
        ("P", "unknown", None): [
            disturbed(rows(N, 1), 0.05), rows(disturbed(N, 9), 1), roots, N.float().softmax(1),
        ],
        ("W", "unknown", None): [
            disturbed(train(N), 6, tokens.index("e")), train(N, 30, lr=1e5), N * torch.nan,
        ],
    }  # fmt: skip


@pytest.mark.parametrize("name", LISTS)
def test_each_table_is_judged_rightly(name):
    listed, wrong = bt.read(LISTS[name]), []
    for expected, tables in made(name).items():
        for place, table in enumerate(tables):
            verdict = bt.check(table, listed)
            assert verdict.matches == (verdict.mistake is None)
            if (verdict.kind, verdict.mistake, verdict.k) != expected:
                wrong.append((expected, place, verdict.kind, verdict.mistake, verdict.k))
    assert not wrong, wrong


def test_the_cells_that_differ():
    N = count(GODS)
    (cell,) = bt.check(disturbed(N, 3), GODS).cells
    assert cell == (".H", 0, tokens_of(GODS).index("H"), N[0].max() + 3, N[0].max())
    wrong = (N + 1) / (N + 1).sum(1)
    for _, i, j, yours, expected in bt.check(wrong, GODS).cells:
        assert (yours, expected) == pytest.approx((wrong[i, j].item(), rows(N, 1)[i, j].item()))


def test_each_table_of_a_file_is_judged(cli):
    N = count(LISTS["stars"])
    torch.save({"N": N, "P": N / N.sum(1), "W": rows(N, 1).log()}, "all.pt")
    verdict = bt.check("all.pt", "stars.txt")
    assert verdict.mistake == "keepdim"
    assert "'N' is right, 'P' differs, 'W' is right" in verdict.message
    assert "--check" in cli("all.pt", "--train-only").err


def test_trigrams():
    stoi = {s: i for i, s in enumerate(tokens_of(GODS))}
    cubes = torch.zeros(2, *[len(stoi)] * 3)
    for cube, padding in zip(cubes, ("..", "."), strict=True):
        for text in (padding + word + "." for word in GODS):
            for i in range(len(text) - 2):
                cube[tuple(stoi[char] for char in text[i : i + 3])] += 1
    N, flat = cubes[0], cubes[0].flatten(0, 1)
    for table, mistake in [
        (N, None),
        (rows(flat), None),
        (rows(flat, 0.1), None),
        (train(flat, 600, lr=50), None),
        (cubes[1], "boundary"),
        ((N + 1) / (N + 1).sum(2), "keepdim"),
        ((N + 1) / (N + 1).sum(1, keepdim=True), "denominator"),
        (flat.T, "transposed"),
    ]:
        assert bt.check(table, GODS).mistake == mistake


def test_every_kind_of_file(cli):
    P, tokens = rows(count(LISTS["stars"]), 1), tokens_of(LISTS["stars"])
    torch.save(P.requires_grad_(), "a.pt")
    P = P.detach()
    torch.save({"step": 3, "N": count(LISTS["stars"]), "P": P}, "b.pth")
    np.save("c.npy", P)
    np.savez("d.npz", P=P)
    safetensors.torch.save_file({"P": P}, "e.safetensors")
    np.savetxt("f.csv", P, delimiter=",")
    np.savetxt("g.txt", P, "%.5f")
    for name, labels, mark in (("h.csv", tokens, ","), ("i.csv", range(len(P)), ",")):
        table = [["", *labels], *([a, *row] for a, row in zip(labels, P.tolist(), strict=True))]
        Path(name).write_text("\r\n".join(mark.join(map(str, row)) for row in table), "utf-8-sig")
    Path("j.csv").write_text(
        Path("h.csv").read_text("utf-8").replace(",", ";").replace("0.", "0,"), "utf-8"
    )
    cli("stars.txt", "--export", "k.csv", "--view", "probabilities", "--smoothing", 1)
    files = sorted(Path().glob("?.*"))
    assert len(files) == 11
    for path in files:
        result = cli("stars.txt", "--check", path, "--json")
        assert (result.code, result.json["kind"], result.json["k"]) == (0, "P", 1), path
    torch.save(P.T, "turned.pt")
    result = cli("stars.txt", "--check", "turned.pt")
    assert (result.code, "swapped" in result.out, result.out.count("\n")) == (1, True, 8)


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


def test_a_file_that_holds_no_table_gets_one_line_and_is_not_run(cli):
    torch.save(Trap(), "a.pt")
    Path("b.pt").write_bytes(pickle.dumps(Trap()))
    np.save("c.npy", np.array([Trap()]), allow_pickle=True)
    torch.save(torch.zeros(5), "d.pt")
    torch.save({"xs": torch.zeros(3, 7)}, "e.pt")
    Path("f.csv").write_text("emma\nava\n")
    Path("g.npy").write_bytes(b"\x93NUMPY")
    Path("h.csv").write_text("")
    Path("i.csv").write_text("1,2\n3\n")
    torch.save(F.one_hot(torch.arange(4)).to_sparse(), "j.pt")
    for path in sorted(Path().glob("?.*")):
        result = cli("--check", path)
        assert (result.code, result.out, result.err.count("\n")) == (2, "", 1), path
    assert not Path("ran").exists()


@settings(max_examples=FUZZ // 3)
@given(arrays(float, st.sampled_from([(3, 3), (9, 3), (3, 9), (2, 2), (4, 4), (3, 3, 3)])))
def test_any_numbers_get_a_verdict(table):
    verdict = bt.check(table, ["ab", "ba", "abb"])
    assert verdict.kind in "NPW"
    assert verdict.message in repr(verdict)


@settings(max_examples=FUZZ)
@given(
    st.sampled_from([b"", b"PK\3\4", b"\x93NUMPY", b'\2\0\0\0\0\0\0\0{"']),
    st.text('01.,;-e \n"a').map(str.encode),
)
def test_any_file_gets_a_verdict_or_one_line(head, rest):
    try:
        said = bt.check(io.BytesIO(head + rest), ["ab"]).message
    except bt.InputError as error:
        said = str(error)
    assert said
    assert "\n" not in said


@pytest.mark.parametrize("name", ["P.pt", "P.csv", "P.safetensors"])
async def test_open_in_the_app_checks_a_table(name):
    N = count(LISTS["stars"])
    P = N / N.sum(1)
    torch.save(P, "P.pt")
    np.savetxt("P.csv", P, delimiter=",")
    safetensors.torch.save_file({"P": P}, "P.safetensors")
    async with driving("stars.txt") as d:
        await d.press("o", "down", "enter", *name)
        await d.read("enter checks it")
        await d.press("enter")
        await d.read("Your P differs · keepdim")
        assert d.state.project.corpus.source == "stars.txt"
