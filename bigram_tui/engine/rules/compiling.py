"""The user's rules → one automaton and a range of lengths, or the reason that nothing fits."""

import unicodedata
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from operator import and_
from typing import NamedTuple

import numpy as np

from bigram_tui.corpus.arrays import Ints
from bigram_tui.corpus.corpus import Corpus
from bigram_tui.corpus.pairs import Pairs
from bigram_tui.corpus.spelling import is_sayable
from bigram_tui.engine.rules.automaton import Automaton
from bigram_tui.engine.rules.letters import Patterns
from bigram_tui.engine.rules.pattern import Pattern
from bigram_tui.engine.run import Run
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

    def allow(self, tokens: Ints) -> bool:
        """Whether one word has the letters and the length asked for."""
        state = 0
        for token in tokens.tolist():
            state = self.automaton.moves[state, token]
        return bool(self.automaton.accepts[state]) and self.shortest <= len(tokens) <= self.longest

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


def compile_rules(run: Run, settings: Sampling, half: int | None = None) -> Rules:
    """`half` picks the first or the last half of the word that `like` gives; by default, either."""
    corpus = run.corpus
    limit = settings.limit(corpus.longest)

    def combine(some: list[Rule]) -> Rules:
        automata = (rule.automaton for rule in some if rule.automaton)
        return Rules(
            reduce(and_, automata, Automaton.anything(corpus.alphabet.size)),
            max((rule.shortest for rule in some), default=1),
            min((rule.longest for rule in some if rule.longest), default=limit),
            next((rule.pairs for rule in some if rule.pairs), None),
        )

    listed = list_rules(run, settings, half)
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


def check_capitals(corpus: Corpus, match: Rule) -> None:
    """A pattern alone minds the case of letters, which is easily forgotten."""
    assert match.automaton
    chars, (moves, _) = corpus.alphabet.chars, match.automaton
    allowed = "".join(chars[t] for t in np.flatnonzero(~match.automaton.dead[moves[0]]) if t)
    initials = "".join(chars[token] for token in np.flatnonzero(corpus.pairs.row(0)))
    if (initials.isupper() and allowed.islower()) or (initials.islower() and allowed.isupper()):
        case = "a capital" if initials.isupper() else "a small letter"
        raise InputError(
            f"every word of the list starts with {case}, and none that fits {match.name} does: "
            "start the pattern with (?i) for either case"
        )


def needs_known_pairs(run: Run, settings: Sampling) -> bool:
    """They keep junk out. But a model that knows spelling knows more pairs; and where names have
    two characters, as in Chinese, a known pair is a known name."""
    if run.traits.knows_spelling:
        return False
    return settings.unfiltered or run.corpus.usual_lengths[0] > 2 or is_sayable(run.corpus)


def unseen(corpus: Corpus, settings: Sampling) -> list[str]:
    """Pairs in the rules' own texts that no word has in any letter case."""
    texts = (*settings.starts_with, *settings.ends_with, *settings.contains)
    pairs = [a + b for text in texts for a, b in pairwise(text)]
    listed = "\n".join(corpus.words).lower() if pairs else ""
    return [pair for pair in pairs if pair.lower() not in listed]


def list_rules(run: Run, settings: Sampling, half: int | None) -> list[Rule]:
    corpus = run.corpus
    patterns = Patterns(corpus)

    def rule(setting: str, texts: Sequence[str], pattern: str) -> Rule:
        name = f"`{setting}` " + " or ".join(f"'{text}'" for text in texts)
        compiled = Pattern(pattern, corpus.alphabet.chars)
        if compiled.lacking and setting != "excludes":
            advice = "; repeat it to give several" if "," in compiled.lacking else ""
            name += f" (the list has no '{compiled.lacking[0]}'{advice})"
        return Rule(name, compiled.automaton())

    rules = []
    if starts := settings.starts_with:
        rules.append(rule("starts_with", starts, f"{patterns.any_of(starts)}.*"))
    if ends := settings.ends_with:
        rules.append(rule("ends_with", ends, f".*{patterns.any_of(ends)}"))
    for text in settings.contains:
        rules.append(rule("contains", [text], f".*{patterns.any_of([text])}.*"))
    for text in settings.excludes:
        name, holds = rule("excludes", [text], f".*{patterns.any_of([text])}.*")[:2]
        rules.append(Rule(name, holds and ~holds))
    if settings.match:
        rules.append(rule("match", [settings.match], unicodedata.normalize("NFC", settings.match)))
        if settings.invent:
            check_capitals(corpus, rules[-1])
    if settings.like:
        halves = patterns.halves(settings.like)
        rules.append(
            rule("like", [settings.like], "|".join(halves) if half is None else halves[half])
        )
    if settings.syllables:
        pattern = patterns.syllables(*settings.syllable_range)
        rules.append(rule("syllables", [settings.syllables], pattern))
    if settings.shape:
        rules.append(rule("shape", [settings.shape], patterns.shape(settings.shape)))
    if settings.min_length:
        rules.append(Rule(f"`min_length` {settings.min_length}", shortest=settings.min_length))
    if settings.max_length:
        rules.append(Rule(f"`max_length` {settings.max_length}", longest=settings.max_length))
    if settings.invent and needs_known_pairs(run, settings):
        name = "`invent` (only pairs that the list has"
        name += "".join(f", so not '{pair}'" for pair in unseen(corpus, settings)[:1])
        rules.append(Rule(name + ")", pairs=corpus.pairs))
    return rules
