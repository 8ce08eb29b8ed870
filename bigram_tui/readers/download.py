"""A list from the web, bounded in time and size."""

import re
import time
from collections.abc import Callable

import httpx

from bigram_tui import __version__
from bigram_tui.errors import InputError
from bigram_tui.readers.limits import check_size

SILENCE = 15.0  # seconds that a server may send nothing
DEADLINE = 300.0  # seconds for the whole download
MAX_REDIRECTS = 10
HEADERS = {"User-Agent": f"bigram-tui/{__version__}", "Accept-Encoding": "gzip"}
BY_HAND = "download the list yourself and give its path"

Progress = Callable[[int, int | None], None]


def download(url: str, progress: Progress | None) -> tuple[str, bytes]:
    """The list's short name and its bytes."""
    deadline = time.monotonic() + DEADLINE
    try:
        with httpx.Client(timeout=SILENCE, headers=HEADERS) as client:
            request = client.build_request("GET", url)
            name = request.url.path.rstrip("/").rpartition("/")[2] or request.url.host
            # httpx's own redirects read each body to its end, past any limit.
            for _ in range(MAX_REDIRECTS + 1):
                response = client.send(request, stream=True)
                if response.next_request is None:
                    return name, _body(response, url, deadline, progress)
                response.close()
                request = response.next_request
    except httpx.TimeoutException:
        raise InputError(f"{url} sent nothing for {SILENCE:g} s: try again, or {BY_HAND}") from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise InputError(f"cannot fetch {url} ({error}): check the address, or {BY_HAND}") from None
    raise InputError(f"{url} redirects more than {MAX_REDIRECTS} times: {BY_HAND}")


def _body(response: httpx.Response, url: str, deadline: float, progress: Progress | None) -> bytes:
    if not response.is_success:
        status = f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}"
        raise InputError(f"{url} answered {status.strip()}: check the address, or {BY_HAND}")
    if "," in response.headers.get("Content-Encoding", ""):  # one chunk could fill the memory
        raise InputError(f"{url} is compressed more than once: {BY_HAND}")
    length = response.headers.get("Content-Length", "")
    total = int(length) if length.isdecimal() else None
    check_size(total or 0, url)
    data = bytearray()
    for chunk in response.iter_bytes():
        data += chunk
        check_size(len(data), url)
        if time.monotonic() > deadline:
            raise InputError(f"{url} took more than {DEADLINE:g} s: {BY_HAND}")
        if progress:
            progress(response.num_bytes_downloaded, total)
    # The header alone is not enough: some servers call every file HTML.
    start = rb"<" if "html" in response.headers.get("Content-Type", "") else rb"<!doctype html"
    if re.match(rb"(?i)(?:\xef\xbb\xbf)?\s*" + start, data):
        raise InputError(f"{url} is a web page, not a list: give {raw_link(url)}")
    return bytes(data)


def raw_link(url: str) -> str:
    if page := re.match(r"https?://(?:www\.)?github\.com/([^/]+/[^/]+)/blob/([^?#]+)", url):
        return f"the raw link, https://raw.githubusercontent.com/{page[1]}/{page[2]}"
    return "the raw link, which the page may call Raw or Download"
