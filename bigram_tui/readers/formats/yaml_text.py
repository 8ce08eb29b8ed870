"""YAML. A bare list of `- word` lines is left to the reader of bullets."""

import re

from bigram_tui.errors import InputError
from bigram_tui.readers import limits
from bigram_tui.readers.content import Listing, Table, TextFile
from bigram_tui.readers.formats.trees import content_of

DEEPEST = 40
# "Old ones:" over some bullets is a heading, so only a key like an identifier is a sign.
SIGN = re.compile(
    r"""(?mx) \A (?:---\s*$|%YAML)\n .*[-:\[]  # a document's start
    | ^ [a-z_][\w-]*: \ * (?: \[ | \n (?:\ *-\ | \ +\S.*:) )  # a key over a list or a mapping
    | ^ -\ [a-z_][\w-]*: .* \n (?:\ \ |-\ ) [a-z_][\w-]*:  # records
    | ^ \S.*: \ *\n \ + [a-z_][\w-]*:  # records under their names"""
)


def read(file: TextFile) -> Listing | Table | None:
    if not SIGN.search("\n".join(line[:1000] for line in file.sample[:20])):
        return None
    import yaml

    limits.check_size(len(file.text), f"{file.name}, as YAML,", limits.MAX_YAML)
    # The base loader builds only text, lists and mappings, so "no" and "007" stay words.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        depth = 0
        for event in yaml.parse(file.text, loader):  # the C loader would overflow its stack
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if depth > DEEPEST or isinstance(event, yaml.AliasEvent):
                raise InputError(f"{file.name} has aliases or deep nesting: give a plainer list")
        documents = [document for document in yaml.load_all(file.text, loader) if document]
    except (yaml.YAMLError, UnicodeError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1:,}," if mark else ""
        raise InputError(
            f"{file.name}{where} is not valid YAML: mend it, or give `column=0` to read each line "
            "as a word"
        ) from None
    return content_of(documents[0] if len(documents) == 1 else documents, file.name, "YAML")
