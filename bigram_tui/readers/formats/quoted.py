"""Words in quotes, one after another, as a program's source or its output has them."""

import re

from bigram_tui.readers.content import Listing, TextFile, lines_of

WORD = r"""(?:"[^"\n]*+"|'(?:[^'\n\\]|\\.)*+')"""
QUOTED = re.compile(
    rf"""(?x) \s*+ (?P<opening> (?:[\w$.:\[\]\ ]{{1,80}}=\s*+)? (?:array|c)?[\[({{]++ )?
    (?: \s*+ {WORD} \s*+ ,? )++ \s*+ [\])}}]*+ ;? \s*+"""
)


def read(file: TextFile) -> Listing | None:
    if not (whole := QUOTED.fullmatch(file.text)) or file.options.column:
        return None
    lines = [line.strip() for line in file.sample]
    if whole["opening"] == "[" and lines[0].lstrip("[ ")[:1] != "'" and "'" not in lines[-2:][0]:
        return None  # JSON, whose escapes its own reader knows
    run_on = len(lines) == 1 or all(line.endswith(",") for line in lines[:-1])
    words = [re.sub(r"\\(['\\])", r"\1", word[1:-1]) for word in re.findall(WORD, file.text)]
    if not (whole["opening"] or (run_on and len(words) > 1)):
        return None  # a table, or a single column
    return Listing(lines_of("\n".join(words)), ["without its quotes"])
