"""The installed command in a real pseudo-terminal, for tests and benchmarks."""

import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

import pyte

SCRIPT = Path(sys.executable).with_name("bigram-tui")


def take_the_terminal():
    fcntl.ioctl(1, termios.TIOCSCTTY, 0)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # even if the tests run under nohup


class Terminal:
    def __init__(self, *arguments, size=(80, 24), piped=None, env=None, stderr=None):
        self.master, self.slave = pty.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
        self.modes = termios.tcgetattr(self.slave)
        self.screen, self.output = pyte.Screen(*size), b""
        self.stream = pyte.ByteStream(self.screen)
        inherited = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        self.started = time.perf_counter()
        self.child = subprocess.Popen(
            [SCRIPT, *map(str, arguments)],
            stdin=self.slave if piped is None else subprocess.PIPE,
            stdout=self.slave,
            stderr=stderr or self.slave,
            env=inherited | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | (env or {}),
            start_new_session=True,
            preexec_fn=take_the_terminal,
        )
        if piped is not None:
            self.child.stdin.write(piped)
            self.child.stdin.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.kill()
        self.child.wait()
        for end in (self.master, self.slave):
            with suppress(OSError):
                os.close(end)

    @property
    def text(self):
        rows, columns = range(self.screen.lines), range(self.screen.columns)
        return "\n".join("".join(self.screen.buffer[y][x].data for x in columns) for y in rows)

    def send(self, keys):
        os.write(self.master, keys.encode())
        return time.perf_counter()

    def pump(self, seconds=0.02):
        """Take what has been written, and say when the last of it came."""
        data, arrived = b"", None
        while select.select([self.master], [], [], 0.0005 if data else seconds)[0]:
            data += os.read(self.master, 1 << 16)
            arrived = time.perf_counter()
        self.output = self.output[-100_000:] + data
        self.stream.feed(data)
        return arrived

    def wait_for(self, wanted, seconds=60):
        """When the screen came to hold this text, or to pass this test."""
        holds = wanted if callable(wanted) else lambda text: wanted in text
        deadline, arrived = time.perf_counter() + seconds, time.perf_counter()
        while not holds(self.text):
            assert time.perf_counter() < deadline, f"never showed {wanted}:\n{self.text}"
            arrived = self.pump() or arrived
        return arrived

    def time_key(self, keys, part):
        """Seconds until `part` of the screen is there and differs. The bytes are parsed only
        afterwards, so that parsing does not compete with the app."""
        while self.pump(0.002):
            pass
        before, chunks, sent = part(self.text), [], self.send(keys)
        while (left := sent + 0.12 - time.perf_counter()) > 0:
            if select.select([self.master], [], [], left)[0]:
                chunks.append((os.read(self.master, 1 << 16), time.perf_counter()))
        shown = None
        for data, arrived in chunks:
            self.stream.feed(data)
            if shown is None and part(self.text) not in (before, None):
                shown = arrived
        return (shown or self.wait_for(lambda text: part(text) not in (before, None))) - sent

    def rest(self, seconds):
        deadline = time.perf_counter() + seconds
        while time.perf_counter() < deadline:
            self.pump()

    def exit_code(self):
        self.wait_for(lambda _: self.child.poll() is not None)
        self.pump()
        return self.child.returncode

    @property
    def clean(self):
        """Line editing, the main screen, the cursor and the mouse are as they were."""
        undone = [(b"?1049h", b"?1049l"), (b"?25l", b"?25h"), (b"?1000h", b"?1000l")]
        restored = all(self.output.rfind(on) <= self.output.rfind(off) for on, off in undone)
        same = termios.tcgetattr(self.slave) == self.modes
        return restored and same and b"Traceback" not in self.output
