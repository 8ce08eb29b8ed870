"""A list from the web, bounded in time and size."""

import codecs
import re
import time

import httpx

from bigram_tui import __version__
from bigram_tui.errors import InputError
from bigram_tui.readers.archives import gunzip
from bigram_tui.readers.limits import check_size
from bigram_tui.readers.source import OnDownload

SILENCE = 15.0  # seconds that a server may send nothing
DEADLINE = 300.0  # seconds for the whole download
MAX_REDIRECTS = 10
HEADERS = {"User-Agent": f"bigram-tui/{__version__}", "Accept-Encoding": "gzip"}
BY_HAND = "download the list yourself and give its path"


def download(url: str, progress: OnDownload | None) -> tuple[str, bytes, str | None]:
    """The list's short name, its bytes, and their encoding if the server knows it."""
    deadline = time.monotonic() + DEADLINE
    try:
        with _client(url) as client:
            request = client.build_request("GET", url)
            name = request.url.path.rstrip("/").rpartition("/")[2] or request.url.host
            # httpx's own redirects read each body to its end, past any limit.
            for _ in range(MAX_REDIRECTS + 1):
                response = client.send(request, stream=True)
                if response.next_request is None:
                    return name, _body(response, url, deadline, progress), _charset(response)
                response.close()
                request = response.next_request
    except httpx.TimeoutException:
        raise InputError(f"{url} sent nothing for {SILENCE:g} s: try again, or {BY_HAND}") from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise InputError(f"cannot fetch {url} ({error}): check the address, or {BY_HAND}") from None
    raise InputError(f"{url} redirects more than {MAX_REDIRECTS} times: {BY_HAND}")


def _client(url: str) -> httpx.Client:
    try:
        return httpx.Client(timeout=SILENCE, headers=HEADERS)
    except OSError as error:
        cause = f"SSL_CERT_FILE or SSL_CERT_DIR names no usable certificates ({error.strerror})"
    except (ImportError, ValueError, httpx.InvalidURL):
        cause = "only an http or https proxy can be used in ALL_PROXY, HTTP_PROXY or HTTPS_PROXY"
    raise InputError(f"cannot fetch {url}: {cause}. Mend that, or {BY_HAND}")


def _charset(response: httpx.Response) -> str | None:
    """Many servers call every file UTF-8 or Latin-1, so only another name tells anything."""
    try:
        name = codecs.lookup(response.charset_encoding or "").name
    except (LookupError, ValueError):
        return None
    return None if name in ("utf-8", "ascii", "iso8859-1") else name


def _body(
    response: httpx.Response, url: str, deadline: float, progress: OnDownload | None
) -> bytes:
    if not response.is_success:
        status = f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}"
        raise InputError(f"{url} answered {status.strip()}: check the address, or {BY_HAND}")
    packing = response.headers.get("Content-Encoding", "identity").lower()
    if packing not in ("identity", "gzip", "x-gzip"):
        raise InputError(f"{url} is sent as {packing}, which was not asked for: {BY_HAND}")
    length = response.headers.get("Content-Length", "")
    total = int(length) if length.isdecimal() else None
    check_size(total or 0, url)
    data = bytearray()
    for chunk in response.iter_raw():
        data += chunk
        check_size(len(data), url)
        if time.monotonic() > deadline:
            raise InputError(f"{url} took more than {DEADLINE:g} s: {BY_HAND}")
        if progress:
            progress(response.num_bytes_downloaded, total)
    # httpx would unpack it too, but without minding a missing end or a second member.
    body = bytes(data) if packing == "identity" else gunzip(bytes(data), url)
    # The header alone is not enough: some servers call every file HTML.
    start = rb"<" if "html" in response.headers.get("Content-Type", "") else rb"<!doctype html"
    if re.match(rb"(?i)(?:\xef\xbb\xbf)?\s*" + start, body):
        raise InputError(f"{url} is a web page, not a list: give {raw_link(url)}")
    return body


def raw_link(url: str) -> str:
    if page := re.match(r"https?://(?:www\.)?github\.com/([^/]+/[^/]+)/blob/([^?#]+)", url):
        return f"the raw link, https://raw.githubusercontent.com/{page[1]}/{page[2]}"
    return "the raw link, which the page may call Raw or Download"
