"""The tour: what it says of the list, and how it follows the user."""

import math

from support import WORDS, default_k, driving, plain_counts, plain_nll, plain_table

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.ui.colours import DARK, ramp


async def test_the_tour(any_list):
    words, size = any_list.words, len(set("".join(any_list.words))) + 1
    counts, p = plain_counts(words), plain_table(words, default_k(words))
    top = max(counts.values())
    async with driving(any_list) as d:
        await d.press("s", "]")
        before, samples, texts = d.state.question, d.words, {}
        await d.press("g")
        while d.state.tour:
            stop, lines = d.state.tour.stop, d.panes.card.lines(*d.panes.card.size)
            assert all(line.plain.strip() in d.text for line in lines)
            texts[stop.title] = stop.text
            if stop.title == "The unseen pair":
                assert "log-likelihood -inf" in d.text
                assert plain_counts([stop.word]).keys() - counts.keys()
            await d.press(".")
        assert (d.state.question, d.words) == (before, samples)
    assert f"is {len(words[0]) + 1} pairs" in texts["Pairs"]
    assert f"at {top:,}." in texts["Counts"]
    firsts = {a for (a, _), n in counts.items() if n == top}
    rows = {sum(n for (a, _), n in counts.items() if a == first) for first in firsts}
    shares = (f"{top:,} of the {row:,} in its row, so p = {top / row:.3f}" for row in rows)
    assert any(share in texts["Rows as probabilities"] for share in shares)
    log_p = -plain_nll(p, words[:1]) * (len(words[0]) + 1)
    assert f"{math.exp(log_p):.2g} for" in texts["Why take logs?"]
    assert f"here {log_p:.2f}" in texts["Why take logs?"]
    assert f"{math.log(size):.3f}, and the counts {plain_nll(p, words):.3f}" in texts["Why negate?"]
    assert f"three {size**3:,}" in texts["Longer contexts"]


async def test_it_follows_what_you_do_and_leaves_your_model_alone():
    async with driving(Corpus(WORDS)) as d:
        await d.press("n", "g", "w", "ctrl+u", *"lee")
        assert "That is 4 pairs. Press . to go on." in d.text
        await d.press(".")
        assert (d.state.tour.stop.title, d.state.typing, d.state.word) == ("Take a guess", "", "")
        right = d.state.tour.stop.choices.index("“a.”")
        await d.press("123"[right])
        assert "Yes, “a.”." in d.text
        await d.press(",", "123"[right - 1], "right")
        assert ("No, it is “a.”." in d.text, "“aa” has 0." in d.text) == (True, True)
        await d.press(".", "x", "escape")
        assert "Press . to go on." in d.text
        await d.press(*"." * 9)
        assert "Press t to train it." in d.text
        await d.press("n", "n", "n")
        assert (d.learning.steps, "Press t" in d.text, "NLL is down to" in d.text) == (
            3,
            False,
            True,
        )
        await d.press("escape")
        assert (d.learning.steps, "Tour" in d.text) == (1, False)


async def test_a_words_path_stands_out():
    def red_less_blue(colour):
        return int(colour[1:3], 16) - int(colour[5:], 16)

    async with driving(Corpus(WORDS), size=(140, 45)) as d:
        await d.press("g")
        strips = d.panes.matrix.heatmap.strips(*d.panes.matrix.heatmap.size)
        papers = {s.text.strip(): s.style.bgcolor.name for line in strips for s in line if s.style}
        assert papers["▸ .e"] == DARK.cursor
        assert {papers[pair] for pair in ("em", "mm", "ma", "a.")} == {DARK.second}
        assert red_less_blue(DARK.second) > 100 + max(map(red_less_blue, ramp(DARK.heat)))
        assert papers["li"] not in ramp(DARK.heat)  # it is faded
