"""JSON, and JSON Lines."""

import json
import re

from bigram_tui.errors import InputError
from bigram_tui.readers.content import Listing, Number, Table, TextFile
from bigram_tui.readers.formats.trees import content_of

# A bracket alone proves nothing: [Na+] is a molecule and [bold] is markup.
START = re.compile(
    r"""(?xm) \s*+ (?://.*\s*+)*+  # comments make it invalid JSON, but still no plain list
    (?: [\[{] [\s\[{]*+ (?:["']|null,|//) | \[\s*\d+,.*\]\s*\Z | (?:\[\s*\]|\{\s*\})\s*\Z
      | (?:"[^"\\\n]*+"\n)*+ "[^"\\\n]*+\\[u"] .*"$ )  # strings on lines, known by an escape"""
)
DECODER = json.JSONDecoder(
    parse_int=Number, parse_float=Number, parse_constant=Number, strict=False
)
CONTENT = re.compile(r"\S")


def read(file: TextFile) -> Listing | Table | None:
    if not START.match(file.text):
        return None
    documents, end = [], 0
    try:
        while more := CONTENT.search(file.text, end):  # JSON Lines has one on each line
            document, end = DECODER.raw_decode(file.text, more.start())
            documents.append(document)
        if len(documents) == 1:
            return content_of(documents[0], file.name, "JSON")
        return content_of(documents, file.name, "JSON Lines")
    except json.JSONDecodeError as error:
        raise InputError(
            f"{file.name}, line {error.lineno:,}, is not valid JSON ({error.msg}): mend it, "
            "or give `column=0` to read each line as a word"
        ) from None
    except RecursionError:
        raise InputError(f'{file.name} is nested too deeply: give ["emma", "ava"]') from None
