"""The user's rules → one automaton and a range of lengths, or the reason that nothing fits."""

import re
import unicodedata
from functools import reduce
from itertools import pairwise
from operator import and_
from typing import NamedTuple

import numpy as np

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.pairs import Pairs
from bigram_tui.engine.rules.automaton import Automaton
from bigram_tui.engine.rules.pattern import Pattern
from bigram_tui.errors import InputError
from bigram_tui.settings import Sampling

ROOM = 3  # characters that Invent allows past the shortest word that obeys the rules


class Rule(NamedTuple):
    """One demand on a word, under the name that a message gives it."""

    name: str
    automaton: Automaton | None = None
    shortest: int = 1
    longest: int | None = None
    pairs: Pairs | None = None  # the only pairs allowed


class Rules(NamedTuple):
    automaton: Automaton
    shortest: int
    longest: int
    pairs: Pairs | None

    def shortest_fit(self) -> int | None:
        """The length of the shortest word that obeys, found by following every prefix at once."""
        moves, accepts = self.automaton
        reached = np.zeros(moves.shape, bool)  # [state, last token]
        reached[0, 0] = True
        alive = ~self.automaton.dead
        for length in range(self.longest + 1):
            states = np.flatnonzero(reached.any(axis=1) & alive)
            allowed = np.full((len(states), moves.shape[1]), self.pairs is None)
            if self.pairs is not None:
                row, pair = np.nonzero(reached[states][:, self.pairs.first])
                allowed[row, self.pairs.second[pair]] = True
            if length >= self.shortest and (allowed[:, 0] & accepts[states]).any():
                return length
            allowed[:, 0] = False
            row, tokens = np.nonzero(allowed)
            before, reached = reached, np.zeros_like(reached)
            reached[moves[states[row], tokens], tokens] = True
            if length >= self.shortest and np.array_equal(before, reached):
                break
        return None


def compile_rules(corpus: Corpus, settings: Sampling) -> Rules:
    limit = settings.limit(corpus.longest)

    def combine(some: list[Rule]) -> Rules:
        automata = (rule.automaton for rule in some if rule.automaton)
        return Rules(
            reduce(and_, automata, Automaton.anything(corpus.alphabet.size)),
            max((rule.shortest for rule in some), default=1),
            min((rule.longest for rule in some if rule.longest), default=limit),
            next((rule.pairs for rule in some if rule.pairs), None),
        )

    listed = list_rules(corpus, settings)
    rules = combine(listed)
    if (fit := rules.shortest_fit()) is None:
        for rule in listed[::-1]:  # drop each rule that the clash does not need
            others = [other for other in listed if other is not rule]
            if combine(others).shortest_fit() is None:
                listed = others
        names = " and ".join(rule.name for rule in listed)
        bound = "" if any(rule.longest for rule in listed) else f" of up to {limit} characters"
        raise InputError(f"no word{bound} fits {names}: change or drop a rule")
    if not settings.invent:
        return rules
    # The list's usual lengths stand in for those not given, and give way to the other rules.
    low, high = corpus.usual_lengths
    if settings.max_length is None:
        rules = rules._replace(longest=max(high, fit + ROOM) if fit > low else high)
    usual = rules._replace(shortest=settings.min_length or low)
    return usual if usual.shortest_fit() else rules


def unseen(corpus: Corpus, settings: Sampling) -> list[str]:
    """Pairs in the rules' own texts that no word has in any letter case."""
    texts = (settings.starts_with, settings.ends_with, *settings.contains)
    pairs = [a + b for text in texts for a, b in pairwise(text)]
    listed = "\n".join(corpus.words).lower() if pairs else ""
    return [pair for pair in pairs if pair.lower() not in listed]


def list_rules(corpus: Corpus, settings: Sampling) -> list[Rule]:
    chars = corpus.alphabet.chars

    def spelled(text: str) -> list[str]:
        """A pattern for each character, in which a lower-case letter takes its capitals too."""
        return [
            f"[{re.escape(char + ''.join(c for c in chars if c.lower() == char))}]"
            for char in unicodedata.normalize("NFC", text)
        ]

    def rule(name: str, pattern: str) -> Rule:
        compiled = Pattern(pattern, chars)
        if compiled.lacking and not name.startswith("`excludes`"):
            name += f" (the list has no '{compiled.lacking[0]}')"
        return Rule(name, compiled.automaton())

    def text_rule(option: str, text: str, shape: str) -> Rule:
        return rule(f"{option} '{text}'", shape.format("".join(spelled(text))))

    rules = []
    if settings.starts_with:
        rules.append(text_rule("`starts_with`", settings.starts_with, "{}.*"))
    if settings.ends_with:
        rules.append(text_rule("`ends_with`", settings.ends_with, ".*{}"))
    rules += [text_rule("`contains`", text, ".*{}.*") for text in settings.contains if text]
    for text in filter(None, settings.excludes):
        name, holds = text_rule("`excludes`", text, ".*{}.*")[:2]
        rules.append(Rule(name, holds and ~holds))
    if settings.match:
        pattern = unicodedata.normalize("NFC", settings.match)
        rules.append(rule(f"`match` '{settings.match}'", pattern))
    if like := spelled(settings.like):  # keeps its first or its last half, and about its length
        half = max(1, len(like) // 2)
        rest = f".{{{max(0, len(like) - half - 1)},{len(like) - half + 1}}}"
        head, tail = "".join(like[:half]), "".join(like[-half:])
        rules.append(rule(f"`like` '{settings.like}'", f"{head}{rest}|{rest}{tail}"))
    if settings.min_length:
        rules.append(Rule(f"`min_length` {settings.min_length}", shortest=settings.min_length))
    if settings.max_length:
        rules.append(Rule(f"`max_length` {settings.max_length}", longest=settings.max_length))
    if settings.invent:
        name = "`invent` (only pairs that the list has"
        name += "".join(f", so not '{pair}'" for pair in unseen(corpus, settings)[:1])
        rules.append(Rule(name + ")", pairs=corpus.pairs))
    return rules
