"""Lists as people keep them: each kind of file, written in several ways."""

import gzip
import io
import re
import subprocess
import sys
import zipfile

import pytest
from test_reading import read, workbook

from bigram_tui.errors import ColumnError, InputError
from bigram_tui.readers import limits
from bigram_tui.readers.source import fetch

FOUR = ["Bree", "Dunmow", "Kelso", "Thirsk"]
SMALL = [word.lower() for word in FOUR]


def zipped(**files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return file.getvalue()


def ods(rows):
    """A spreadsheet whose one table holds this XML."""
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ("office", "table", "text")
    )
    body = (
        f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
    )
    content = f"<office:document-content {spaces}><office:body>{body}</office:body></office:document-content>"
    manifest = (
        '<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0"/>'
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped(**{"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": manifest})


def ods_row(word, rows=1, blanks=1):
    cell = (
        f'<table:table-cell office:value-type="string"><text:p>{word}</text:p></table:table-cell>'
    )
    blank = f'<table:table-cell table:number-columns-repeated="{blanks}"/>'
    return f'<table:table-row table:number-rows-repeated="{rows}">{blank}{cell if word else ""}</table:table-row>'


WAYS = {
    "comments": [
        "// towns, by me\nBree\nDunmow\n// northern\nKelso\nThirsk",
        "#Towns I like\nBree\nDunmow  # the flitch\nKelso\nThirsk\n#",
        "; towns\nBree\nDunmow\n\n-----\n\nKelso\nThirsk",
        "Towns\n=====\nBree\nDunmow\n\nUp north:\nKelso\n== Yorkshire ==\nThirsk",
        "## South\nBree\nDunmow\n## North, and far\nKelso\nThirsk",
    ],
    "bullets": [
        "• Bree\n• Dunmow\n•Kelso\n• Thirsk",
        "My towns\n1) Bree\n2) Dunmow\n3) Kelso\n10) Thirsk",
        "- [ ] Bree\n- [x] Dunmow\n- [X] Kelso\n- [ ] Thirsk",
        "[x] Bree\n[ ] Dunmow\n[ ] Kelso\n☐ Thirsk",
        "1.\tBree\n2.\tDunmow\n3.Kelso\n(4) Thirsk",
        "South:\n- Bree\n- Dunmow\nNorth:\n- Kelso\n- 'Thirsk'",
        "These are the towns that I like best.\n\n+ Bree\n+ Dunmow\n+ Kelso\nThirsk",
        "Bree\n* Dunmow\nKelso\nThirsk",
        "1. Bree (90)\n2. Dunmow (7)\n3. Kelso (300)\n4. Thirsk (12)",
        "- Bree (the inn is here)\n- Dunmow\n- Kelso - rains a lot\nTODO: more\n- Thirsk: maybe",
        "- **Bree** (the inn is here)\n- Dunmow\n- Kelso – rains a lot\n- Thirsk",
    ],
    "markdown": [
        "# Towns\n\nSome *good* ones.\n\n- **Bree**\n- [Dunmow](http://x.org)\n- `Kelso`\n- _Thirsk_",
        "---\ntitle: Towns\n---\n# Towns\n* Bree\n* Dunmow\n* Kelso\n* Thirsk",
        "Intro.\n\n| Name | Size |\n|:--|--:|\n| **Bree** | 1 |\n| Dunmow | 2 |\n\n## North\n\n"
        "| Size | Name |\n|---|---|\n| 3 | Kelso |\n| 4 | Thirsk |",
        "| Town |\n| --- |\n| Bree |\n| Dunmow |\n| Kelso |\n| Thirsk |",
        "Roll | Town\n--- | ---\n1-2 | Bree\n3 | Dunmow\n4 | Kelso\n5-6 | Thirsk",
    ],
    "yaml": [
        "towns: [Bree, Dunmow, 'Kelso', Thirsk]",
        "---\n- Bree\n- Dunmow # old\n- Kelso\n- Thirsk\n...",
        "version: 2\nworld:\n  towns:\n  - Bree\n  - Dunmow\n  - Kelso\n  - Thirsk",
        "- name: Bree\n  size: 1\n- name: Dunmow\n  size: 2\n- name: Kelso\n- name: Thirsk",
        "Bree:\n  inn: Pony\nDunmow:\n  inn: Bell\nKelso:\n  inn: Keys\nThirsk:\n  inn: Fleece",
    ],
    "spaced columns": [
        "    912 Bree\n     40 Dunmow\n      7 Kelso\n      7 Thirsk",
        "town count\nBree 900\nDunmow 400\nKelso 30\nThirsk 2",
        "Bree      12\nDunmow     4\nKelso     90\nThirsk     1",
        "1 Bree\n2 Dunmow\n3 Kelso\n4 Thirsk",
        "Bree F 12 0.5\nDunmow M 40 0.2\nKelso F 9 0.1\nThirsk M 77 0.2",
        "Bree: 3\nDunmow: 14\nKelso: 1\nThirsk: 5",
        "Bree 0.21\nDunmow 0.4\nKelso 0.09\nThirsk 0.3",
    ],
    "json": [
        '{"id": 1, "name": "Bree", "shire": "Arnor"}\n\n{"id": 2, "name": "Dunmow", "shire": "Essex"}\n'
        '{"id": 3, "name": "Kelso"}\n{"id": 4, "name": "Thirsk", "shire": "York"}',
        '"Bree"\n"Dunmow"\n"Kelso"\n"Thirsk"',
        '{"Bree": 3, "Dunmow": 1, "Kelso": 4.5, "Thirsk": 1}',
        '{"Bree": {"inn": "Pony"}, "Dunmow": {"inn": "Bell"}, "Kelso": {"inn": "Keys"}, "Thirsk": {}}',
        '{"a1": {"name": "Bree"}, "b": {"name": "Dunmow"}, "c": {"name": "Kelso"}, "d": {"name": "Thirsk"}}',
        '[["Bree", 1], ["Dunmow", 2], ["Kelso", 3], ["Thirsk", 4]]',
        '[{"shire": "S", "names": ["Bree", "Dunmow"]}, {"shire": "N", "names": ["Kelso", "Thirsk"]}]',
        '{"tags": ["uk"], "rows": [{"name": "Bree"}, {"name": "Dunmow"}, {"name": "Kelso"}, {"name": "Thirsk"}]}',
    ],
    "run on": [
        "'Bree' 'Dunmow' 'Kelso' 'Thirsk'",
        "'Bree', 'Dunmow', 'Kelso', 'Thirsk'",
        "Bree，Dunmow，\nKelso，Thirsk",
        "# mine\nTowns:\nBree; Dunmow; Kelso; Thirsk",
        "Bree,Dunmow,\nKelso,Thirsk",
        '"Bree", "Dunmow", "Kelso",\n"Thirsk",',
    ],
    "quoted": [
        "['Bree', 'Dunmow', \"Kelso\", 'Thirsk']",
        'const towns = [\n  "Bree",\n  "Dunmow",\n  "Kelso",\n  "Thirsk",\n];',
        "['Bree' 'Dunmow'\n 'Kelso' 'Thirsk']",
        "'Bree',\n'Dunmow',\n'Kelso',\n'Thirsk',",
        '"Bree"\n"Dun\\u006dow"\n"Kelso"\n"Thirsk"',
    ],
    "printed": [
        "     town  count\n0    Bree    900\n1  Dunmow    450\n2   Kelso    120\n3  Thirsk     12",
        "┌────────┬───┐\n│ name   │ n │\n├────────┼───┤\n│ Bree   │ 1 │\n│ Dunmow │ 2 │\n│ Kelso  │ 3 │\n│ Thirsk │ 4 │\n└────────┴───┘",
        '{"columns": ["name", "n"], "data": [["Bree", 9], ["Dunmow", 7], ["Kelso", 3], ["Thirsk", 1]]}',
        "Bree 20,000\nDunmow 12,311\nKelso 9,269\nThirsk 980",
        "Bree / Dunmow / Kelso / Thirsk",
        "Bree, Dunmow, Kelso and Thirsk.",
        "[south]\nBree\nDunmow\n[north]\nKelso\nThirsk",
        "- Bree\n-Dunmow\nKelso\n- [[Thirsk]]",
    ],
    "tables": [
        "South\tCount\nBree\t9\nDunmow\t7\nTotal\t16\n\nNorth\tCount\nKelso\t8\nThirsk\t5\nTotal\t13",
        "Southern towns by size:;\nBree;5\nDunmow;4\n;\nNorth;\nKelso;3\nThirsk;2",
        "town,n\nSOUTH,\nBree,5\nDunmow,4\nNORTH,\nKelso,3\nThirsk,2",
        ",town\n0,Bree\n1,Dunmow\n2,Kelso\n3,Thirsk",
        ",Ort\n0,Bree\n1,Dunmow\n2,Kelso\n3,Thirsk",
        ",0\n0,Bree\n1,Dunmow\n2,Kelso\n3,Thirsk",
        "sep=|\nBree|1\nDunmow|2\nKelso|3\nThirsk|4",
        f"town\tn\nBree\t1\nDunmow\t2\n{'x' * 301}\t9\nKelso\t3\nThirsk\t4",
    ],
    "packed": [
        gzip.compress(b"Bree\nDunmow\n") + gzip.compress(b"Kelso\nThirsk"),
        gzip.compress("name,n\nBree,1\nDunmow,1\nKelso,1\nThirsk,1".encode("utf-16")),
        zipped(**{"t/": "", "t/a.txt": "\n".join(FOUR), "__MACOSX/t/._a": "\0", "README.md": "Hi"}),
        zipped(book=workbook([[word] for word in FOUR])),
        ods("".join(map(ods_row, FOUR)) + ods_row("", 1_000_000, 16_000)),
    ],
}  # fmt: skip


@pytest.mark.parametrize(
    "data", [pytest.param(d, id=f"{k}-{i}") for k, ways in WAYS.items() for i, d in enumerate(ways)]
)
def test_each_kind_in_several_ways(data):
    assert read(data).words == FOUR
    if isinstance(data, str):
        assert read(f"\ufeff\n{data}\n\n".replace("\n", "\r\n")).words == FOUR


@pytest.mark.parametrize(
    "text",
    [
        "4\nbree\ndunmow\nkelso\nthirsk",
        "90\nbree/12,7\ndunmow\nkelso/aB po:noun\nthirsk\tst:x",
        "bree/MS\ndunmow\nkelso/S\nthirsk/M",
        "bree 12\ndunmow 4\nkelso 90\nthirsk 1",
    ],
)
def test_dictionaries_and_frequency_lists(text):
    assert read(text).words == SMALL


@pytest.mark.parametrize(
    "words",
    [
        ["#sun", "#nofilter", "plain", "#2024"],
        ["-ing", "-ed", "pre-", "-ly"],
        ["Voyager 1", "Apollo 11", "Gemini 4", "Soyuz 19"],
        ["Apollo 11", "Apollo 12", "Apollo 13", "Apollo 14", "Apollo 15", "Apollo 16"],
        ["12 Angry Men", "3 Idiots", "21 Grams", "8 Mile"],
        ["Route 66", "Heat", "Area 51", "Alien", "Up"],
        ["1. FC Köln", "Bayern", "Hertha", "1. FC Union", "Werder"],
        ["C#N", "[Na+].[Cl-]", "*CC*", "C/C=C/C", "N#N"],
        ["AC/DC", "Abba", "Queen", "M/A/R/R/S"],
        ["Star Wars: A New Hope", "Heat", "Alien", "Dune - Part Two"],
        ["Henry V", "Malcolm X", "Mary J", "Ice T"],
        ["J. Smith", "A. Jones", "B. Lee"],
        ["1", "22", "333"],
        ["no", "007", "null", "~"],
        ["The Rusty Anchor"],
        ["1917", "Face/Off", "Frost/Nixon", "Alien"],
        ["Sputnik 1", "Vostok 2", "Gemini 4", "Mariner 9", "Apollo 11", "Soyuz 19"],
        ["10 Downing Street", "221 Baker Street", "4 Privet Drive"],
        ["1,3-butadiene", "2,4-dinitrophenol", "1,4-dioxane"],
        ["Closer", "#SELFIE", ":wumpscut:", "Paris"],
        ["Heat (1995)", "Alien (1979)", "Up (2009)"],
        ["*NSYNC", "+44", "!!!", "Blink-182"],
    ],
    ids=lambda words: words[0],
)
def test_what_only_looks_like_markup_is_data(words):
    assert read("\n".join(words)).words == words


@pytest.mark.parametrize(
    ("text", "cause", "options", "words"),
    [
        ("Leeds, York\nHull, York\nBath, Avon", "`column=0`", {"column": 0}, ["Leeds, York", "Hull, York", "Bath, Avon"]),
        ("Bree, Dunmow, Kelso\nThirsk", "`split=,`", {"split": ","}, FOUR),
        ("Bree, Dunmow\nKelso, Thirsk", "`split=,`", {"split": ","}, FOUR),
        ("- a, b, c\n- d, e, f\n- g, h, i", "`split=,`", {"split": ","}, list("abcdefghi")),
        ("Bree 120\nDunmow 7\nKelso 300\nThirsk 45", "`column=0`", {"column": 1}, FOUR),
        ("Boeing 747\nAirbus 320\nPeugeot 905", "`column=0`", {"column": 0}, ["Boeing 747", "Airbus 320", "Peugeot 905"]),
        ("Bree - a village\nDunmow - a town\nKelso - on the Tweed\nThirsk - in Yorkshire", "`column`", {"column": 1}, FOUR),
        ("- South\n  - Bree\n  - Dunmow\n- North\n  - Kelso\n  - Thirsk", "level 2", {"column": "level 2"}, FOUR),
        ("south:\n- Bree\n- Dunmow\nnorth:\n- Kelso\n- Thirsk", "1 south, 2 north", {"column": ["south", "north"]}, FOUR),
        ('{"s": {"m": ["Bree", "Dunmow"], "f": ["x"]}, "n": {"m": ["Kelso", "Thirsk"], "f": []}}', "s.m", {"column": ["s.m", "n.m"]}, ["Bree", "Kelso", "Dunmow", "Thirsk"]),
        ("Fen|5|12|lt|0|Bree,Dunmow\nMoor|4|9||0.1|Kelso,Thirsk", "`column`", {"column": 6, "split": ","}, FOUR),
        ("Aa Ab Ac Ad Ae Af Ag\n" * 3, '`split=" "`', {"split": " "}, ["A" + char for char in "abcdefg"] * 3),
    ],
)  # fmt: skip
def test_an_ambiguous_file_asks_and_the_option_reads_it(text, cause, options, words):
    with pytest.raises(InputError, match=re.escape(cause)):
        read(text)
    assert sorted(read(text, **options).words) == sorted(words)


def test_read_as_tells_what_was_left_out():
    assert read("# mine\nBree\nNorth:\nKelso").notes[1:] == (
        "2 comments skipped",
        "such as “# mine”, “North:”",
    )


def test_a_long_line_of_a_plain_list_is_refused_with_its_number():
    with pytest.raises(InputError, match="line 3, has a word of 301 characters"):
        read(f"Bree\n\n{'x' * 301}\nKelso")


@pytest.mark.parametrize(
    ("tail", "encoding"),
    [
        (["Αθήνα", "Πάτρα", "Λάρισα", "Βόλος", "Χανιά"], "cp1253"),
        (["東京", "さくら", "ひなた", "ゆうと", "大阪"], "cp932"),
    ],
)
def test_another_script_far_down_the_file(tail, encoding):
    assert read("\n".join(FOUR * 9000 + tail).encode(encoding)).words[-len(tail) :] == tail


PEOPLE = "name,sex,land,n\nAda,F,UK,3\nAlan,M,UK,2\nEmmy,F,DE,4\nSofia,f,RU,1"


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("sex=F", ["Ada", "Emmy", "Sofia"]),
        (["land=UK", "Land=RU"], ["Ada", "Alan", "Sofia"]),
        (["2=F", "land=UK", "land=DE"], ["Ada", "Emmy"]),
        ({"sex": "M", "n": [2, 3]}, ["Alan"]),
    ],
)
def test_where(where, words):
    assert read(PEOPLE, where=where).words == words


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"where": "sex=girl"}, "column sex holds F, M, f"),
        ({"where": "gender=F"}, "no column gender"),
        ({"where": "F"}, "COLUMN=VALUE"),
        ({"column": ["name", "nick"]}, "no column nick"),
        ({"sheet": "1"}, "no workbook"),
    ],
)
def test_an_option_that_fits_nothing_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        read(PEOPLE, **options)


def test_split_words_share_their_rows_weight():
    corpus = read('names,n\n"a, b",2\nc,5', split=",", weights="n")
    assert (corpus.words, corpus.encoded.weights.tolist()) == (["a", "b", "c"], [2, 2, 5])


def test_sheets():
    book = workbook([["name"], ["Bree"]], [["Notes"], *[[]] * 50, ["x"]], [[w] for w in FOUR[1:]])
    assert (read(book).words, read(book).notes[1]) == (FOUR[1:], "sheets left out: Sheet, Sheet1")
    assert read(book, sheet=[1, "sheet2"]).words == FOUR
    with pytest.raises(InputError, match="no sheet Boys, only Sheet, Sheet1, Sheet2"):
        read(book, sheet="Boys")


def test_an_empty_column_of_names_is_refused_in_any_format():
    for data in ("name,count\n,1200\n,7", workbook([["name", "count"], [None, 1200], [None, 7]])):
        with pytest.raises(InputError, match="no words"):
            read(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(b"Bree\n" * 999)[:-9], "cut short"),
        (zipped(a="Bree", b="Kelso"), "an archive of a, b"),
        (zipped(a="Bree" * 99)[:-30], "damaged"),
        (zipped(**{"[Content_Types].xml": "", "word/document.xml": ""}), "a document"),
        ("names:\n  - a\n - b", "line 3, is not valid YAML"),
        ("a: [x]\nb: &b [y]\nc: *b", "aliases"),
        ("a: " + "[" * 500, "deep nesting"),
    ],
    ids=range(7),
)
def test_refusals(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


@pytest.mark.skipif(sys.platform != "linux", reason="caps the memory with RLIMIT_AS")
def test_too_much_is_refused_within_a_gigabyte(tmp_path):
    files = {
        "gz": gzip.compress(b"a\n" * 5_000_000) * 300,
        "zip": zipped(a=b"a\n" * (limits.MAX_BYTES // 2 + 1)),
        "ods": ods(ods_row("a") + ods_row("", 1_000_000) + ods_row("far", blanks=16_000)),
        "filled": ods(ods_row("a", 90_000_000)),
        "yaml": b"names:\n" + b"- a\n" * 2_000_000,
        "md": b"a|b\n-|-\n" + b"a|b\n" * 2_000_000,
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    script = f"""
import os, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
import bigram_tui as bt
for name in {list(files)}:
    try:
        bt.read(name)
    except bt.InputError as error:
        print("over the limit" in str(error))
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"True"] * len(files)


CASES = {  # the file: how many words it holds, and the options that it needs
    "word_count.txt": (6, {"weights": 2}), "fixed_width.txt": (6, {}), "hunspell.dic": (6, {}),
    "bullets.md": (5, {}), "two_tables.md": (5, {}), "list.yml": (5, {}), "comments.txt": (5, {}),
    "second_title.csv": (6, {}), "sep_line.csv": (3, {}), "pandas_index.csv": (6, {"column": "Name"}),
    "one_long_cell.csv": (5, {}), "one_line_spaces.txt": (6, {}), "wrapped_commas.txt": (14, {}),
    "one_line_ideographic_comma.txt": (6, {}), "records.jsonl": (5, {}), "plain.zip": (5, {}),
    "names_as_keys.json": (4, {}), "plain.txt.gz": (5, {}), "late_cyrillic.txt": (1060, {}),
    "sparse_notes.xlsx": (6, {}), "two_sheets.xlsx": (4, {"sheet": "Girls"}),
    "hashtags.txt": (5, {}), "suffixes.txt": (5, {}), "missions.txt": (6, {}),
}  # fmt: skip
ASKED = {
    "towns_with_states.txt": (3, {"column": 0}),
    "azgaar.txt": (6, {"column": 6, "split": ","}),
    "records_beside_list.json": (4, {"column": "town"}),
    "girls_and_boys.csv": (6, {"column": ["Girl", "Boy"]}),
}
SHAPES = {
    "hashtags.txt": r"#\w+", "suffixes.txt": r"-\w+", "missions.txt": r"[\w ]+ \d+",
    "sep_line.csv": r"\w+, \w+", "towns_with_states.txt": r"\w+, \w+", "late_cyrillic.txt": "[a-zА-яё]+",
}  # fmt: skip


@pytest.mark.parametrize("name", CASES | ASKED)
def test_the_published_cases(real_lists, name):
    data, (count, options) = (
        fetch(str(real_lists.parent / "cases" / name)).data,
        (CASES | ASKED)[name],
    )
    words = read(data, **options).words
    assert len(words) == count
    assert all(re.fullmatch(SHAPES.get(name, r"[^\W\d]+|Ombra Lin"), word) for word in words)
    if name in ASKED:
        with pytest.raises(ColumnError):
            read(data)
    else:
        assert read(data).words == words
