"""A list with a bullet, a number or a check box before each word."""

import re

from bigram_tui.readers.content import COMMENT, Listing, Table, TextFile, share, skipped
from bigram_tui.readers.formats.plain import DECORATED, RULE, TRAILING_COMMENT
from bigram_tui.readers.formats.spaced import with_columns

# A space must follow what could be part of a word: -ton is a suffix, and 1,2-diol a molecule.
BULLET = r"[-*+>–—][ \t]+|[•◦‣⁃▪▫●○■□·➢➤►✓✔☐☑☒\uf0b7\uf0a7・][ \t]*"
NUMBER = (
    r"\(?\d{1,7}(?:[.)、]+[ \t]*(?=[^\d\s,;|])|[.)]+[ \t]+| ?[-–:] )|#\d+[ \t]+|\(?[a-z]\)[ \t]+"
)
CHECK_BOX = re.compile(r"^\[[ xX✓]?\][ \t]+")
MARK = re.compile(rf"(?:{BULLET}|{NUMBER}|(?=\[[ xX✓]?\][ \t]))(?:\[[ xX✓]?\][ \t]+)?")
CELLS = re.compile(r"[\t;|]|,\S")
REMARK = re.compile(r"(?<=\w)(?: \([a-z].*\)|(?: [-–—]|:) [a-z].*)$")  # Bree (the inn is here)
SENTENCE = re.compile(r":$|\S+ +\S+ +\S.*[.!?]$|(?:\S+ +){5}")


def read(file: TextFile) -> Listing | Table | None:
    lines = [line.strip() for line in file.sample]
    items = [line[mark.end() :] for line in lines if (mark := MARK.match(line))]
    bare = [line for line in lines if not (MARK.match(line) or SENTENCE.search(line[:300]))]
    if len(items) < max(2, len(bare)) or share(map(CELLS.search, items)) > 0.5:
        return None
    lines, words, left_out = [line.strip() for line in file.text.splitlines()], list[str](), []
    headed = not MARK.match(file.sample[0].strip())  # then other groups may have headings too
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        above_items = (headed or not before) and (MARK.match(after) or not (after or words))
        if not line:
            continue
        if RULE.fullmatch(line) or COMMENT.match(line) or line in ("-", "*"):
            left_out.append(line)
        elif mark := MARK.match(line) or re.match(r"[-*](?=[A-Z])", line):
            words.append(unquoted(TRAILING_COMMENT.sub("", line[mark.end() :])))
        elif (
            above_items
            or ": " in line
            or SENTENCE.search(line[:300])
            or RULE.fullmatch(after)
            or DECORATED.fullmatch(line)
        ):
            left_out.append(line)  # a heading, or a remark
        else:
            words.append(line)
    notes = ["without its bullets or numbers", *skipped(len(left_out), "line", left_out)]
    return of_items(words, notes, file)


def of_items(items: list[str], notes: list[str], file: TextFile) -> Listing | Table:
    """A remark after a name is left out, unless nearly all have one: those are a column."""
    content = with_columns(Listing(list(filter(None, items)), notes), file)
    if isinstance(content, Table):
        return content
    found = [(item, item[0].isupper() and REMARK.search(item[:1000])) for item in content.words]
    remarks = [remark[0].strip(" :-–—") for _, remark in found if remark]
    words = [item[: remark.start()] if remark else item for item, remark in found]
    return Listing(words, [*notes, *skipped(len(remarks), "remark", remarks)])


def unquoted(item: str) -> str:
    """As YAML quotes one, or a wiki links it."""
    if link := re.fullmatch(r"\[\[(?:.*\|)?(.*)\]\]", item):
        return link[1].strip()
    quoted = len(item) > 1 and item[0] in "\"'" and item[-1] == item[0] not in item[1:-1]
    return (item[1:-1] if quoted else item).strip()
