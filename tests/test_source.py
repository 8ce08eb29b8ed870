import gzip
import io
import os
import socket
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bigram_tui.errors import InputError
from bigram_tui.readers import download, limits
from bigram_tui.readers.lists import read_corpus
from bigram_tui.readers.source import BUNDLED, Fetched, default_source, fetch
from bigram_tui.settings import Reading

LIST = b"emma\nava\n"
PAGES = {  # path: status, headers, body
    "/my%20list.txt": (200, {"Content-Length": len(LIST)}, LIST),
    "/packed": (200, {"Content-Encoding": "gzip"}, gzip.compress(LIST)),
    "/members": (
        200,
        {"Content-Encoding": "gzip"},
        gzip.compress(LIST[:5]) + gzip.compress(LIST[5:]),
    ),
    "/packed-cut": (200, {"Content-Encoding": "gzip"}, gzip.compress(LIST * 99)[:-9]),
    "/koi8": (200, {"Content-Type": "text/plain; charset=koi8-r"}, "Оля\nЯна".encode("koi8-r")),
    "/said-utf8": (
        200,
        {"Content-Type": "text/plain; charset=utf-8"},
        "José\nZoë".encode("cp1252"),
    ),
    "/said-latin": (200, {"Content-Type": "text/plain; charset=ISO-8859-1"}, "Оля".encode()),
    "/mislabelled": (200, {"Content-Type": "text/html"}, LIST),
    "/moved": (302, {"Location": "/my%20list.txt"}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/missing": (404, {}, b"no"),
    "/failing": (500, {}, b""),
    "/page": (200, {"Content-Type": "text/html"}, b"\n<html><p>emma"),
    "/cut": (200, {"Content-Length": 100}, LIST),
    "/huge": (200, {"Content-Length": 10**12}, b""),
    "/bomb": (200, {"Content-Encoding": "gzip"}, gzip.compress(b"a\n" * 10**6)),
    "/silent": (200, {}, b""),
    "/drip": (200, {}, b""),
    "/endless": (200, {}, b""),
    "/endless-redirect": (302, {"Location": "/packed"}, b""),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = PAGES[self.path]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):  # the client hung up
            self.wfile.write(body)
            while self.path.startswith("/endless"):
                self.wfile.write(LIST * 10_000)
            while self.path == "/drip":
                self.wfile.write(LIST)
                time.sleep(0.01)
            if self.path == "/silent":
                self.rfile.read(1)

    def log_message(self, *args):
        pass


@pytest.fixture(scope="module")
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(autouse=True)
def surroundings(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)


def test_no_source_is_the_bundled_names():
    fetched = default_source(may_read_stdin=True)
    corpus = read_corpus([fetched], Reading())
    assert (fetched.name, fetched.bundled, fetched.notice) == ("names.txt", True, "")
    assert (len(corpus.words), corpus.words[:3]) == (32_257, ["emma", "olivia", "ava"])
    assert corpus.notes[0] == "a later revision of the lecture's list"


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bare_name_opens_a_bundled_list_and_says_so(name):
    fetched = fetch(name)
    assert "bundled" in fetched.notice
    assert read_corpus([fetched], Reading()).words == fetched.data.decode().splitlines()
    assert len(BUNDLED[name]) <= 45


def test_an_existing_path_wins(tmp_path, monkeypatch):
    (tmp_path / "names.txt").write_bytes(LIST)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert (
        fetch("names.txt")
        == fetch("~/names.txt")
        == Fetched("names.txt", LIST, path=tmp_path / "names.txt")
    )


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("./names.txt", "no file ./names.txt"),
        ("~nobody-at-all/x", "no file"),
        (".", "is a folder"),
        ("", "name is empty"),
        ("x" * 5000, "no file" if os.name == "nt" else "cannot read"),
        ("ftp://127.0.0.1/x", "http or https"),
        ("http://", "cannot fetch"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_sources(source, cause):
    with pytest.raises(InputError, match=cause):
        fetch(source)


def test_a_file_over_the_limit(tmp_path):
    (tmp_path / "big").write_bytes(b"a" * 1_000_001)
    with pytest.raises(InputError, match="limit of 1 MB"):
        fetch("big")


def test_stdin(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LIST)))
    assert fetch("-") == Fetched("stdin", LIST)
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(InputError, match="nothing is piped"):
        fetch("-")


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
def test_process_substitution():
    reader, writer = os.pipe()
    os.write(writer, LIST)
    os.close(writer)
    assert fetch(f"/dev/fd/{reader}").data == LIST
    os.close(reader)


def test_a_url_reports_its_progress(site):
    calls = []
    fetched = fetch(f"{site}/my list.txt", lambda *call: calls.append(call))
    assert (fetched.name, fetched.data) == ("my list.txt", LIST)
    assert calls[-1] == (9, 9)


@pytest.mark.parametrize(
    "path", ["/moved", "/packed", "/members", "/mislabelled", "/endless-redirect"]
)
def test_urls_that_work(site, path):
    assert fetch(site + path).data == LIST


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/loop", "redirects more than 10 times"),
        ("/missing", "404 Not Found"),
        ("/failing", "500 Internal Server Error"),
        ("/page", "web page.*raw link"),
        ("/cut", "cannot fetch"),
        ("/packed-cut", "cut short"),
        ("/huge", "limit of 1 MB"),
        ("/bomb", "limit of 1 MB"),
        ("/endless", "limit of 1 MB"),
    ],
)
def test_urls_that_fail(site, path, cause):
    with pytest.raises(InputError, match=cause):
        fetch(site + path)


@pytest.mark.parametrize(
    ("path", "limit", "cause"),
    [("/silent", "SILENCE", "sent nothing for 0.2 s"), ("/drip", "DEADLINE", "more than 0.2 s")],
)
def test_slow_urls(site, monkeypatch, path, limit, cause):
    monkeypatch.setattr(download, limit, 0.2)
    with pytest.raises(InputError, match=cause):
        fetch(site + path)


@pytest.mark.parametrize(
    ("path", "words"),
    [("/koi8", ["Оля", "Яна"]), ("/said-utf8", ["José", "Zoë"]), ("/said-latin", ["Оля"])],
)
def test_a_servers_charset_counts_unless_it_is_the_usual_default(site, path, words):
    assert read_corpus([fetch(site + path)], Reading()).words == words


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("ALL_PROXY", "socks5://127.0.0.1:9"),
        ("HTTP_PROXY", "odd://127.0.0.1"),
        ("SSL_CERT_FILE", "gone"),
    ],
)
def test_a_setting_that_stops_downloads_is_named(site, cli, monkeypatch, variable, value):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.delenv(variable.lower(), raising=False)
    monkeypatch.setenv(variable, value)
    result = cli(site + "/packed", "--sample-only")
    assert (result.code, result.err.count("\n"), variable in result.err) == (2, 1, True)


def test_a_port_where_nothing_listens():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot fetch"):
            fetch(f"http://127.0.0.1:{unused.getsockname()[1]}/x")


def test_progress_can_cancel(site):
    def cancel(done, total):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        fetch(f"{site}/drip", cancel)


def test_a_github_page_is_told_its_raw_link():
    assert download.raw_link("https://github.com/a/b/blob/main/data/x.txt?plain=1").endswith(
        " https://raw.githubusercontent.com/a/b/main/data/x.txt"
    )
