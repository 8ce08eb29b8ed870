"""Starred words. Each change is on disk before the next key, so they survive a crash."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from bigram_tui.errors import BigramError
from bigram_tui.files import csv_bytes, write_whole


def own_path() -> Path:
    return user_data_path("bigram-tui", appauthor=False) / "shortlist.txt"


def as_bytes(words: Sequence[str]) -> bytes:
    return "".join(f"{word}\n" for word in words).encode("utf-8", "replace")


@dataclass(frozen=True)
class Shortlist:
    words: tuple[str, ...] = ()
    problem: str = ""  # why they are not on disk; they can still be saved elsewhere

    def reread(self) -> "Shortlist":
        """Another window may have starred words too."""
        path = own_path()
        try:
            if self.problem or not path.exists():
                return self
            lines = path.read_text("utf-8-sig", "replace").split("\n")
        except OSError as error:
            raise BigramError(f"cannot read the shortlist {path}: {error.strerror}") from error
        return Shortlist(tuple(filter(None, lines)))

    def toggled(self, word: str) -> "Shortlist":
        path, words = own_path(), self.reread().words
        words = tuple(w for w in words if w != word) if word in words else (*words, word)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, as_bytes(words))
        except OSError as error:
            return Shortlist(words, f"cannot write {path}: {error.strerror}")
        except BigramError as error:
            return Shortlist(words, str(error))
        return Shortlist(words)

    def save_as(self, path: Path) -> None:
        if path.suffix.lower() == ".csv":
            write_whole(path, csv_bytes([word] for word in ["name", *self.words]))
        else:
            write_whole(path, as_bytes(self.words))
