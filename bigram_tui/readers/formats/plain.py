"""A word or a phrase on each line, with perhaps some comments and headings among them."""

import re

from bigram_tui.readers.content import (
    COMMENT,
    Listing,
    Table,
    TextFile,
    lines_of,
    share,
    skipped,
    tidy,
)
from bigram_tui.readers.formats.delimited import DELIMITERS, QUOTED
from bigram_tui.readers.formats.spaced import with_columns

RULE = re.compile(r"([-=_*~#/])(?: ?\1){2,}")
TRAILING_COMMENT = re.compile(r"[ \t](?:#|//) +[^\d\s].*")
UNDERLINED = re.compile(r"(?m)(?:\A\n?|(?<=\n\n))(.+)\n(?=[-=]{3,}[ \t]*$)")
DECORATED = re.compile(r"[-=]{2,} .+ [-=]{2,}|\*\*.+\*\*|/\*.*\*/")  # === Elves ===
SECTION = re.compile(
    r"#[^\W\d]+|\[[^\W\d][\w ]{2,}\]|\* .+"
)  # a heading, if the file opens with one
QUOTED_LINE = re.compile(rf"(?m)^[ \t]*+({QUOTED})[ \t]*+$")
SIGNS = ("#", "//", ";", "%", "--", "==", "**", "__", "~~", ":", "* ", "- ", "•", "[", "/*")


def read(file: TextFile) -> Listing | Table:
    text, left_out = unquoted(file.text), list[str]()
    if not any(sign[0] in text and sign in text for sign in SIGNS):  # as in most lists
        return with_columns(Listing(lines_of(text), may_be_headed=True), file)
    if block := re.match(r"(?s)\s*+/\*.*?\*/", text):
        text, left_out = text[block.end() :], [block[0]]
    if "---" in text or "===" in text:
        left_out += UNDERLINED.findall(text)
        text = UNDERLINED.sub("", text)
    # What most lines do is their spelling: #tags, or Labels: with a colon.
    tags = share(line.lstrip().startswith("#") for line in file.sample) > 0.4
    colons = share(line.rstrip().endswith(":") for line in file.sample) > 0.6
    opens_a_section = bool(file.sample and SECTION.fullmatch(file.sample[0].strip()))
    headings = sum(bool(SECTION.fullmatch(line.strip())) for line in file.sample)
    sections = opens_a_section and 1 < headings < 0.4 * len(file.sample)
    words = []
    for line in lines_of(text):
        if line.isalpha():
            words.append(line)
        elif (
            COMMENT.match(line)
            or RULE.fullmatch(line)
            or DECORATED.fullmatch(line)
            or (not tags and re.match(r"#+[^\W\d].* |//\w|#!", line))
            or (sections and SECTION.fullmatch(line))
            or (not colons and re.fullmatch(r"\w.+:", line))
        ):
            left_out.append(line)
        else:
            words.append(TRAILING_COMMENT.sub("", re.sub(r"^[-*•] +", "", line)).strip())
    notes = skipped(len(left_out), "comment", left_out)
    return with_columns(Listing(list(filter(None, words)), notes, may_be_headed=True), file)


def unquoted(text: str) -> str:
    """A single column, without the quotes that a CSV writer added. Other quotes are data."""
    if '"' not in text:
        return text
    cells = [cell[1:-1] for cell in QUOTED_LINE.findall(text)]
    needed = all(re.search(rf'[{DELIMITERS}"\n]|^\s|\s$|^$', cell) for cell in cells)
    rest = lines_of(QUOTED_LINE.sub("", text))
    if len(cells) <= len(rest) and (not needed or any('"' in line for line in rest)):
        return text
    return QUOTED_LINE.sub(lambda cell: tidy(cell[1][1:-1].replace('""', '"')), text)
