"""A regular expression → an automaton, by Glushkov's construction.

Python's own parser reads the pattern and Python's own matcher decides which characters each atom
takes, so a pattern means here what it means to `re.fullmatch`.
"""

import re
import warnings
from collections.abc import Iterator
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from bigram_tui.engine.rules.automaton import Automaton, alike, explore
from bigram_tui.errors import InputError

parser, compiler = import_module("re._parser"), import_module("re._compiler")

MAX_PARTS = 1_000
ATOMS = ("LITERAL", "NOT_LITERAL", "ANY", "IN")
UNSUPPORTED = {
    "AT": "word boundaries",
    "ASSERT": "lookarounds",
    "ASSERT_NOT": "lookarounds",
    "GROUPREF": "back-references",
    "GROUPREF_EXISTS": "conditional groups",
}
Scopes = tuple[tuple[int, int], ...]  # the flags that enclosing groups turn on and off


class Piece(NamedTuple):
    """Sets of positions are bits of an integer. Position 0 stands before the word."""

    optional: bool = True
    first: int = 0
    last: int = 0


def bits(positions: int) -> Iterator[int]:
    while positions:
        lowest = positions & -positions
        yield lowest.bit_length() - 1
        positions ^= lowest


class Pattern:
    def __init__(self, pattern: str, chars: str) -> None:
        self.chars = chars
        self.follow = [0]  # the positions that may come after each
        self.takes = [np.zeros(len(chars), bool)]  # the tokens that each position takes
        self.lacking: list[str] = []  # literal characters that the list does not have
        self._begins = self._ends = self._parts = 0
        self._atoms: dict[str, Any] = {}
        try:
            with warnings.catch_warnings(action="ignore"):
                self._parsed = parser.parse(pattern)
            self._last = self._join(Piece(False, 1, 1), self._sequence(self._parsed, ())).last
        except InputError:
            raise
        except (re.error, ValueError, OverflowError, RecursionError) as error:
            raise InputError(f"`match` is not a usable regular expression: {error}") from error

    def automaton(self) -> Automaton:
        takes = np.array(self.takes)  # [positions, V]
        tokens, classes = alike(takes)
        masks = [sum(1 << p for p in np.flatnonzero(takes[:, t]).tolist()) for t in tokens]

        def moves(state: int) -> list[int]:
            following = self._after(state)
            return [following & mask for mask in masks]

        def accepts(state: int) -> int:
            return self._past(state, self._ends) & self._last

        return explore(self._past(1, self._begins), moves, accepts, classes)

    def _after(self, state: int) -> int:
        following = 0
        for position in bits(state):
            following |= self.follow[position]
        return following

    def _past(self, state: int, anchors: int) -> int:
        while anchors and (more := self._after(state) & anchors & ~state):
            state |= more
        return state

    def _join(self, left: Piece, right: Piece) -> Piece:
        for position in bits(left.last):
            self.follow[position] |= right.first
        first = left.first | (right.first if left.optional else 0)
        last = right.last | (left.last if right.optional else 0)
        return Piece(left.optional and right.optional, first, last)

    def _spend(self) -> None:
        self._parts += 1
        if self._parts > MAX_PARTS:
            raise InputError(f"a rule has more than {MAX_PARTS:,} parts: make it simpler")

    def _sequence(self, nodes: Any, scopes: Scopes) -> Piece:
        whole = Piece()
        for node in nodes:
            whole = self._join(whole, self._node(node, scopes))
        return whole

    def _node(self, node: Any, scopes: Scopes) -> Piece:
        self._spend()
        kind, value = str(node[0]), node[1]
        if kind in ATOMS:
            return self._position(self._taken_by(node, scopes))
        if kind == "AT" and "BOUNDARY" not in str(value):
            piece = self._position(self.takes[0])
            self._begins |= piece.first if "BEGINNING" in str(value) else 0
            self._ends |= piece.first if "END" in str(value) else 0
            return piece
        if kind == "SUBPATTERN":
            return self._sequence(value[3], ((value[1], value[2]), *scopes))
        if kind == "BRANCH":
            pieces = [self._sequence(branch, scopes) for branch in value[1]]
            optional, first, last = zip(*pieces, strict=True)
            return Piece(any(optional), sum(first), sum(last))
        if kind in ("MAX_REPEAT", "MIN_REPEAT"):
            return self._repeat(value[0], value[1], value[2], scopes)
        what = UNSUPPORTED.get(kind, "atomic groups, possessive repeats or empty lookarounds")
        raise InputError(f"`match` does not support {what}: use plain groups, classes and repeats")

    def _repeat(self, least: int, most: int, body: Any, scopes: Scopes) -> Piece:
        endless = most == parser.MAXREPEAT
        whole = Piece()
        for copy in range(max(least, 1) if endless else most):
            self._spend()
            piece = self._sequence(body, scopes)
            if endless and copy + 1 >= least:
                self._join(piece, piece)
            whole = self._join(whole, piece._replace(optional=piece.optional or copy >= least))
        return whole

    def _position(self, takes: Any) -> Piece:
        self.follow.append(0)
        self.takes.append(takes)
        bit = 1 << len(self.follow) - 1
        return Piece(False, bit, bit)

    def _taken_by(self, node: Any, scopes: Scopes) -> Any:
        if (key := repr((node, scopes))) not in self._atoms:
            atom = parser.SubPattern(self._parsed.state, [node])
            for on, off in scopes:
                atom = parser.SubPattern(atom.state, [(parser.SUBPATTERN, (None, on, off, atom))])
            matches = compiler.compile(atom).fullmatch
            self._atoms[key] = np.array([False, *(bool(matches(c)) for c in self.chars[1:])])
            if str(node[0]) == "LITERAL" and not self._atoms[key].any():
                self.lacking.append(chr(node[1]))
        return self._atoms[key]
