"""A spell checker's dictionary: a count, then a word on each line with its /FLAGS."""

import re

from bigram_tui.readers.content import Listing, TextFile, lines_of, share

FLAGGED = re.compile(r"[^/\s]*[^/\sA-Z\d]/(?![A-Z]?[a-z]{2,}\b)[\w,]+(?:\s.*)?")  # not Face/Off
TAIL = re.compile(r"(?m)(?:(?<!\\)/|\t| [a-z]{2}:|^#).*")  # flags, grammar and comments


def read(file: TextFile) -> Listing | None:
    if len(file.sample) < 2:
        return None
    first, *rest = file.sample
    flagged = share(map(FLAGGED.fullmatch, rest))
    if counted := re.fullmatch(r"\s*(\d{1,9})\s*", first):
        exact = int(counted[1]) == len(lines_of(file.text)) - 1
        if (
            not (exact or flagged > max(0.1, 1 / len(rest)))
            or share(line.strip().isdecimal() for line in rest) > 0.2
        ):
            return None
    elif flagged < 0.4 or not any(line.isalpha() for line in rest):
        return None
    words = lines_of(TAIL.sub("", file.text).replace("\\/", "/"))
    return Listing(words[1:] if counted else words, ["a spelling dictionary, without its flags"])
