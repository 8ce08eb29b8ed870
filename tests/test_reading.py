import codecs
import csv
import io
import json
import os
import random
import unicodedata

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bigram_tui.errors import ColumnError, InputError
from bigram_tui.readers import limits
from bigram_tui.readers.lists import read_beside, read_corpus
from bigram_tui.readers.source import Fetched, fetch
from bigram_tui.settings import Reading

TOWNS = ["São Paulo", "Zürich", "Málaga", "Washington, D.C.", "L'Aquila", "Besançon", "Köln"]
NAMES = ["Olivia", "Emma", "Noah"]


def read(data, **options):
    data = data.encode() if isinstance(data, str) else data
    return read_corpus([Fetched("list", data)], Reading(**options))


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_any_line_end_and_common_encoding(encoding, end):
    assert read(end.join(TOWNS).encode(encoding)).words == TOWNS


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        (["Москва", "Новосибирск", "Екатеринбург", "Казань", "Самара"], "cp1251"),
        (["北京", "上海", "广州", "深圳", "天津", "重庆", "成都", "武汉"], "gbk"),
        (["さくら", "ひなた", "ゆうと", "東京", "大阪"], "shift_jis"),
    ],
)
def test_other_scripts_in_their_windows_encodings(words, encoding):
    assert read("\r\n".join(words).encode(encoding)).words == words


def test_an_accent_far_down_the_file_decides_the_encoding():
    assert read(("emma\n" * 60_000 + "José").encode("cp1252")).words[-1] == "José"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\n  Emma \n\n\u00a0de la Cruz\t\nEmma", ["Emma", "de la Cruz", "Emma"]),
        ("Zoe\u0308\n\ufeffAva\n", ["Zoë", "Ava"]),
        ("emma, olivia,ava,\n", ["emma", "olivia", "ava"]),
        ('emma;"a; b";ava', ["emma", "a; b", "ava"]),
        ("a", ["a"]),
        ("NA\nnull\n007\nTRUE\n#1", ["NA", "null", "007", "TRUE", "#1"]),
        ("\x1b[31mred\x1b[0m\n[b]x[/b]\n<b>", ["\x1b[31mred\x1b[0m", "[b]x[/b]", "<b>"]),
        ("[Na+].[Cl-]\nC#N", ["[Na+].[Cl-]", "C#N"]),
        ("Rome\nWashington, D.C.\nParis, TX", ["Rome", "Washington, D.C.", "Paris, TX"]),
        ("First, Do No Harm\nHeat\nAlien", ["First, Do No Harm", "Heat", "Alien"]),
        ("1,2-diol\nbenzene\n1,3-diene", ["1,2-diol", "benzene", "1,3-diene"]),
        ('"Weird Al" Y\n"Heroes"\nHelp', ['"Weird Al" Y', '"Heroes"', "Help"]),
        ('Rome\n"Washington, D.C."\n"a\nb"\nOslo', ["Rome", "Washington, D.C.", "a b", "Oslo"]),
        ('"name"\n"Emma"\n"Ava"', ["Emma", "Ava"]),
        ("Baby names 2020\n\nFirst Name\nEmma\nAva", ["Emma", "Ava"]),
        ("time\nname\nword", ["time", "name", "word"]),
        ("emma,\nolivia,\nava", ["emma", "olivia", "ava"]),
        ("```text\nemma\nava\n```\n", ["emma", "ava"]),
        ('["name", " a\\nb ", "", null, "7"]', ["name", "a b", "7"]),
        ('{"about": "x", "data": {"towns": ["Rome", "Oslo"]}}', ["Rome", "Oslo"]),
        ('[{"id": 1, "town": "Rome"}, {"id": 2, "town": "Oslo"}]', ["Rome", "Oslo"]),
    ],
)
def test_lists(text, words):
    assert read(text).words == words


@pytest.mark.parametrize(
    "text",
    [
        "Olivia,F,17535\nEmma,F,15581\nNoah,M,18252",
        "1\tOlivia\n2\tEmma\n3\tNoah",
        "Kind;Anteil\nOlivia;1,5\nEmma;2,25\nNoah;3",
        "Olivia;1,5\nEmma;2,25\nNoah;3,5",
        "baby | births\nOlivia | 3\nEmma | 2\nNoah | 1",
        "| baby | births |\n|---|--:|\n| Olivia | 3 |\n| Emma | 2 |\n| Noah | 1 |",
        'sep=;\n"baby" ; "n"\n"Olivia" ; 3\n"Emma" ; 2\n"Noah" ; 1',
        "Births, 2020\n\nbaby,sex,n\nOlivia,F,3\n,,\nEmma,F,2\nNoah,M,1\n\nSource: SSA",
        "Births,,\nExported:,2024-01-02,\n,,\nbaby,s,n\nOlivia,F,3\nEmma,F,2\nNoah,M,1",
        "Top babies\nOlivia,3\nEmma,2\nNoah,1",
        "baby,n\nOlivia,3\nbaby,n\nEmma,2\n,4\nNoah\nTotal,9",
        ",baby,id\n0,Olivia,A-001\n1,Emma,A-002\n2,Noah,A-003",
        "baby,2019,2020\nOlivia,5,6\nEmma,7,9\nNoah,1,3",
        "Olivia,F,\nEmma,F,2\nNoah,M,1",
        "Olivia,n/a\nEmma,2\nNoah,1",
        "Olivia,F,about 3\nEmma,F,2\nNoah,F,1",
        "baby,sex\nOlivia,F\nEmma,F\nNoah,M",
        "Title\nby me\nBirths, all of them\n\nSee: x\nbaby,n\nOlivia,3\nEmma,2\nNoah,1",
        "Title\nby me\nfor you\nin May\nbaby,n\nOlivia,3\nEmma,2\nNoah,1\nSource: SSA, 2020",
        "# made today, by me\nname,n\nOlivia,3\n# boys\nEmma,2\nNoah,1\n(3 rows)",
        "name,note\nOlivia\nEmma\nNoah",
    ],
)
def test_tables_with_one_plausible_column(text):
    assert read(text).words == NAMES


def test_a_quote_inside_an_unquoted_table_is_data():
    assert read('"Weird Al" Y\t3\nCher\t2').words == ['"Weird Al" Y', "Cher"]
    assert read('the\t5\n"\t3\nof\t2\n"\t1').words == ["the", '"', "of", '"']


def test_an_ambiguous_table_asks():
    text = "first,last,age\nAda,Lovelace,36\nAlan,Turing,41"
    with pytest.raises(ColumnError, match=r"`column`.*1 first, 2 last, 3 age") as caught:
        read(text)
    assert caught.value.columns == [
        ("first", ["Ada", "Alan"], False),
        ("last", ["Lovelace", "Turing"], False),
        ("age", ["36", "41"], True),
    ]
    assert read(text, column="2").words == read(text, column="LAST").words == ["Lovelace", "Turing"]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("Smith, John\nDoe, Jane", {"column": "0"}, ["Smith, John", "Doe, Jane"]),
        ("word\nname", {"column": "0"}, ["word", "name"]),
        ("Pokémon\nMew", {"column": "pokémon"}, ["Mew"]),
        ("English,German\nDog,Hund", {"column": "German"}, ["Hund"]),
        ("by me\n\nÉmma\nAVA", {"skip": 2, "lower": True}, ["émma", "ava"]),
        ('{"a": ["x"], "b": ["y", "z"]}', {"column": "b"}, ["y", "z"]),
        ("Łódź".encode("iso8859-2"), {"encoding": "latin2"}, ["Łódź"]),
    ],
)
def test_options(text, options, words):
    assert read(text, **options).words == words


def test_notes_say_how_the_file_was_read():
    text = "Births\nbaby;n\nJosé;3\nZoë;0\n;2\nRenée;1".encode("cp1252")
    corpus = read(text, weights="n")
    assert corpus.words == ["José", "Renée"]
    assert corpus.notes == (
        "Windows-1252",
        "column baby",
        "weights from column n",
        "2 rows skipped",
        "such as “Births”",
        "1 zero-weight row skipped",
    )


def weighted(*cells):
    rows = "".join(f"w{'a' * i};{cell}\n" for i, cell in enumerate(cells))
    return read("name;n\n" + rows, weights="2").encoded.weights.tolist()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["17 535", "1\u202f204", "1'000", "5"], [17535, 1204, 1000, 5]),
        (["17,535", "1,204,000"], [17535, 1204000]),
        (["17.535", "1.204,5"], [17535, 1204.5]),
        (["17.535", "0.5", "1e3"], [17.535, 0.5, 1000]),
        (["17,535", "0,125"], [17.535, 0.125]),
        (["17,535", "1,204", "3,310", "980"], [17535, 1204, 3310, 980]),
        (["2.5%", "", "0", "1%"], [2.5, 1]),
    ],
)
def test_weights_in_any_spelling(cells, values):
    assert weighted(*cells) == values


@pytest.mark.parametrize("cell", ["17,535", "17.535", "-1", "nan", "inf", "1e999", "<5", "1,2,3"])
def test_a_bad_or_ambiguous_weight_is_named_with_its_line(cell):
    with pytest.raises(InputError, match=f"line 3: the weight {cell} "):
        weighted("5", cell)


def test_workbook_cells_stay_as_shown():
    rows = [["Report"], [], [None, "word", "n"]]
    cells = [7, "007", "NA", True, "a\nb", 2.5]
    rows += [[None, cell, 17.535] for cell in cells]
    corpus = read(workbook([["Read me"]], rows), weights="n")
    assert corpus.words == ["7", "007", "NA", "TRUE", "a b", "2.5"]
    assert corpus.encoded.weights.tolist() == [17.535] * 6
    assert "sheets left out: Sheet" in corpus.notes


def test_a_workbook_cannot_blow_up(monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["Z1000000"] = "far"
    book.save(file := io.BytesIO())
    with pytest.raises(InputError, match="limit of 20,000,000 cells"):
        read(file.getvalue())
    monkeypatch.setattr(limits, "MAX_UNPACKED", 1000)
    with pytest.raises(InputError, match="unpacks to over the limit"):
        read(workbook([["a"]]))


PROSE = "It was late, and the rain had not stopped since the morning, so we stayed in. "


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ("", {}, "is empty"),
        (" \n\n", {}, "no words"),
        (codecs.BOM_UTF8, {}, "no words"),
        ("name,count\n", {}, "no words"),
        ("a\nb", {"skip": 2}, "no words after `skip=2`"),
        (bytes(range(256)) * 4, {}, "binary"),
        ("<!DOCTYPE html>\n<p>emma", {}, "web page"),
        ("{\\rtf1\\ansi emma}", {}, "plain text"),
        (PROSE * 5, {}, "one word or phrase per line"),
        (f"{PROSE * 5}\n\n{PROSE * 5}", {}, "one word or phrase per line"),
        ("\n".join(chr(0x4E00 + i) for i in range(12_001)), {}, "limit is 12,000"),
        ('["a",\n"b"', {}, "line 2, is not valid JSON"),
        ('// note\n["a"]', {}, "line 1, is not valid JSON"),
        ('["\\ud800"]', {}, "surrogate"),
        ("[1, 2]", {}, "one list of strings"),
        ('name,n\n"a",1\n"b,2\nc,3', {}, "line 3, has a stray quote"),
        ("name,n\nRome,1\nWashington, D.C.,2", {}, "line 3, has 3 cells"),
        ("Rome,1\nOslo,17,535\nBern,2", {"weights": "2"}, "line 2, has 3 cells"),
        ("2020-01-02,3\n2020-01-03,4", {}, "`column`"),
        ("a, b, c, d\ne, f, g\nh, i", {}, "`column`"),
        ("name,n\na,1", {"column": "x"}, "no column x.*1 name, 2 n"),
        ("name,n\na,0", {"weights": "n"}, "every weight"),
        ("a\nb", {"column": "2"}, "no column 2"),
        ("a\nb", {"weights": "2"}, "no column 2, only words"),
        ("a", {"encoding": "klingon"}, "klingon` is unknown"),
        (b"a\n\xe9", {"encoding": "utf-8"}, "line 2, is not utf-8"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_refusals_name_the_cause(data, options, cause):
    with pytest.raises(InputError, match=cause):
        read(data, **options)


def test_words_to_score_have_no_guessed_header_and_may_be_none():
    def words(data):
        return read_beside(Fetched("list", data), read("a"), scored=True)

    assert words(b"name\nemma") == words(workbook([["name"], ["emma"]])) == ["name", "emma"]
    assert words(b"name,n\nemma,1") == ["emma"]
    assert words(b"") == words(b"\n") == []


def words_of(extra):
    letters = st.characters(categories=["Ll", "Lu", "Lo", "Mn", "So"]) | st.sampled_from(extra)
    word = st.text(letters, max_size=8).map(lambda tail: unicodedata.normalize("NFC", f"x{tail}x"))
    return st.lists(word, min_size=1, max_size=12)


@given(
    words_of(" .'-#[<"),
    st.sampled_from(["\n", "\r\n", "\r", " \n\n\t"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_written_list_reads_back(words, end, encoding):
    assert read((end.join(words) + end).encode(encoding)).words == words


@given(words_of(' ,;|"'), st.sampled_from(",;\t|"), st.booleans(), st.booleans())
def test_a_written_table_reads_back(words, delimiter, quote_all, titled):
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    writer = csv.writer(file := io.StringIO(), delimiter=delimiter, quoting=quoting)
    writer.writerows([["All the words"], []] * titled + [["n", "word"]])
    writer.writerows(enumerate(words, 1))
    corpus = read(file.getvalue(), weights="n")
    assert corpus.words == words
    assert corpus.encoded.weights.tolist() == list(range(1, len(words) + 1))


@given(words_of(' ,"\\'), st.booleans())
def test_written_json_reads_back(words, escaped):
    assert read(json.dumps(words, ensure_ascii=escaped)).words == words


def fuzz_inputs(count, seed=0):
    """Random bytes, and good files with a few bytes changed, each with some options."""
    from test_formats import WAYS

    draw = random.Random(seed)
    good = [
        "\n".join(TOWNS).encode("utf-16"),
        b'Title\n\nname,sex,n\n"Emma",F,1.5\n"a ""b""\nc",M,2\nAva,F,"1,000"\nTotal,,3\n',
        b"a;1;2019\nb;2,5;2020\nc;3;2021\n",
        b'{"a": ["x", "y"], "b": [{"name": "z", "n": 1}]}',
        b'[{"name": "z", "n": 1}, {"name": "y", "n": 2e3}]',
        workbook([["name", "n"], ["Emma", 1]]),
        *(d if isinstance(d, bytes) else d.encode() for ways in WAYS.values() for d in ways),
    ]
    pieces = [
        b"",
        *(bytes([byte]) for byte in b'\n\r\t ,;|"[]{}#0.-e*:/&=~!\xff\xc3\x1b\x0c'),
        b"name",
    ]
    options = [{}, {}, {"column": "2"}, {"weights": "n"}, {"weights": "2"}, {"skip": 1}]
    options += [{}, {"split": ","}, {"where": "2=1"}, {"column": ["1", "2"]}, {"sheet": "1"}]
    for _ in range(count):
        data = bytearray(draw.choice([*good, b"", draw.randbytes(draw.randrange(40))]))
        for _ in range(draw.randrange(12)):
            at = draw.randrange(len(data) + 1)
            data[at : at + draw.choice([0, 0, 1, 1, 9])] = draw.choice(pieces)
        yield bytes(data), draw.choice(options)


def check_any_input(data, options):
    try:
        corpus = read(data, **options)
    except InputError as error:
        message = str(error)
    else:
        message = "; ".join(corpus.notes)
        assert all(word.splitlines() == [word.strip()] for word in corpus.words)
        weights = corpus.encoded.weights
        assert weights is None or (len(weights) == len(corpus.words) and weights.min() > 0)
    assert len(message.splitlines()) == 1


def test_any_bytes_give_a_corpus_or_one_line():
    for data, options in fuzz_inputs(int(os.environ.get("BIGRAM_TUI_FUZZ", 3000))):
        check_any_input(data, options)


def test_real_lists_give_their_published_figures(real_lists):
    lines = (real_lists / "README.md").read_text(encoding="utf-8").splitlines()
    rows = [line.split("|")[1:6] for line in lines if line.startswith("| ")][1:]
    assert len(rows) >= 12
    for name, *figures in rows:
        fetched, options = fetch(str(real_lists / name.strip())), Reading()
        if fetched.name == "forenames-by-country.csv":
            with pytest.raises(ColumnError):
                read_corpus([fetched], options)
            options = Reading(column="Romanized Name")
        corpus = read_corpus([fetched], options)
        found = [len(corpus.words), corpus.distinct, corpus.alphabet.size - 1, corpus.pairs.total]
        assert found == [int(figure.replace(",", "")) for figure in figures], name


def test_real_lists_with_options(real_lists):
    corpus = read((real_lists / "chinese-names.txt").read_bytes(), skip=3)
    assert (len(corpus.words), corpus.alphabet.size - 1) == (255_352, 5_490)
    corpus = read((real_lists / "yob2020.txt").read_bytes(), weights="3")
    assert (corpus.words[0], corpus.encoded.weights[0]) == ("Olivia", 17_535)
    corpus = read((real_lists / "berlin-2012.csv").read_bytes(), weights="anzahl")
    assert (corpus.words[0], corpus.encoded.weights[0]) == ("Marie", 122)
