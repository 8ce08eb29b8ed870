"""A list's stars, rejects and rules. Each change is on disk before the next key."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from bigram_tui.corpus.corpus import Corpus
from bigram_tui.errors import BigramError
from bigram_tui.files import csv_bytes, write_whole
from bigram_tui.readers.decoding import decode

FORMAT = 1


def folder() -> Path:
    return user_data_path("bigram-tui", appauthor=False)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Favourites:
    path: Path | None = None
    fingerprint: str = ""  # of the list's words, to know it again if it is moved
    own_stars: tuple[str, ...] = ()
    rejects: tuple[str, ...] = ()
    rules: Mapping[str, Any] = field(default_factory=dict)
    shortlist: tuple[str, ...] = ()  # 0.1.0's stars, which belong to no one list
    unstarred: tuple[str, ...] = ()  # those of them that this list does without
    problem: str = ""  # why they are not on disk; they can still be saved elsewhere

    @classmethod
    def of(cls, corpus: Corpus) -> "Favourites":
        """A list is known by where it is, so that it may be edited; or else by its words."""
        origin, fingerprint = corpus.origin, digest(len(corpus.words), corpus.words[:10_000])
        chosen = origin.reading.column, origin.reading.sheet, origin.reading.where
        place = [str(path.resolve()) for path in origin.paths]
        key = digest(place, corpus.source, chosen) if place else fingerprint
        stem = re.sub(r"\W+", "-", corpus.source, flags=re.ASCII)[:40]
        found = cls(folder() / "lists" / f"{stem}-{key}.json", fingerprint)
        try:
            return replace(found._inherited().reread(), shortlist=old_shortlist())
        except BigramError as error:
            return replace(found, problem=str(error))

    @property
    def stars(self) -> tuple[str, ...]:
        older = (word for word in self.shortlist if word not in self.unstarred)
        return tuple(dict.fromkeys([*older, *self.own_stars]))

    def starred(self, word: str, on: bool) -> "Favourites":
        now = self.reread()
        own = (*without(now.own_stars, word), word) if on else without(now.own_stars, word)
        unstarred = without(now.unstarred, word)
        if not on and word in self.shortlist:
            unstarred = (*unstarred, word)
        rejects = without(now.rejects, word) if on else now.rejects
        return replace(now, own_stars=own, unstarred=unstarred, rejects=rejects)._written()

    def rejected(self, word: str, on: bool) -> "Favourites":
        now = self.starred(word, False) if word in self.stars else self.reread()
        rejects = without(now.rejects, word)
        return replace(now, rejects=(*rejects, word) if on else rejects)._written()

    def with_rules(self, rules: Mapping[str, Any]) -> "Favourites":
        return replace(self.reread(), rules=rules)._written()

    def reread(self) -> "Favourites":
        """Another window may have changed them."""
        if self.problem or not self.path or not self.path.exists():
            return self
        return self._with_contents_of(self.path)

    def save_stars(self, path: Path) -> None:
        if path.suffix.lower() == ".csv":
            write_whole(path, csv_bytes([word] for word in ["name", *self.stars]))
        else:
            write_whole(
                path, "".join(f"{word}\n" for word in self.stars).encode("utf-8", "replace")
            )

    def _inherited(self) -> "Favourites":
        """What the same words had in another place, if they have nothing here yet."""
        if self.path and not self.path.exists():
            for other in sorted(self.path.parent.glob("*.json")):
                if other.is_file() and self.fingerprint.encode() in other.read_bytes():
                    return self._with_contents_of(other)
        return self

    def _with_contents_of(self, path: Path) -> "Favourites":
        try:
            kept = json.loads(decode(path.read_bytes(), path.name, None)[0])
            if kept["format"] > FORMAT:
                raise BigramError(f"{path} is from a later release: upgrade bigram-tui")
            lists = (tuple(map(str, kept[name])) for name in ("stars", "rejects", "unstarred"))
            stars, rejects, unstarred = lists
            rules = dict(kept["rules"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise BigramError(f"cannot read the stars in {path}: mend or remove it") from error
        return replace(self, own_stars=stars, rejects=rejects, unstarred=unstarred, rules=rules)

    def _written(self) -> "Favourites":
        """After a problem, a file that exists is left alone: it may hold what we could not read."""
        if not self.path or (self.problem and self.path.exists()):
            return self
        kept = {
            "format": FORMAT,
            "fingerprint": self.fingerprint,
            "stars": self.own_stars,
            "rejects": self.rejects,
            "unstarred": self.unstarred,
            "rules": self.rules,
        }
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(
                self.path, json.dumps(kept, indent=1, ensure_ascii=False).encode("utf-8", "replace")
            )
        except OSError as error:
            return replace(self, problem=f"cannot write {self.path}: {error.strerror}")
        except BigramError as error:
            return replace(self, problem=str(error))
        return replace(self, problem="")


def old_shortlist() -> tuple[str, ...]:
    """It is only ever read, so nothing in it can be lost."""
    path = folder() / "shortlist.txt"
    try:
        data = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return ()
    except OSError as error:
        raise BigramError(f"cannot read the shortlist {path}: {error.strerror}") from error
    return tuple(filter(None, decode(data, path.name, None)[0].split("\n")))


def without(words: tuple[str, ...], word: str) -> tuple[str, ...]:
    return tuple(other for other in words if other != word)
