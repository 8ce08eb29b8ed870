"""Remakes the pictures in this folder from the real app: python docs/pictures.py"""

import os
import sys
import tempfile
from pathlib import Path

from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "tests"))
from support import GODS  # noqa: E402
from terminal import Terminal  # noqa: E402

WIDTH, HEIGHT = 12, 24  # of a cell, in pixels
REGULAR, BOLD, WIDE = (
    ImageFont.truetype(font_manager.findfont(name), 20)
    for name in ("DejaVu Sans Mono", "DejaVu Sans Mono:bold", "DejaVu Sans")
)


def save(terminal, name):
    terminal.rest(0.5)
    screen = terminal.screen
    image = Image.new("RGB", (screen.columns * WIDTH, screen.lines * HEIGHT))
    draw = ImageDraw.Draw(image)
    cells = [
        (x, y, screen.buffer[y][x]) for y in range(screen.lines) for x in range(screen.columns)
    ]

    def fill(x, y, top, bottom, colour):
        box = x * WIDTH, (y + top) * HEIGHT, (x + 1) * WIDTH - 1, (y + bottom) * HEIGHT - 1
        draw.rectangle(box, f"#{colour}")

    for x, y, cell in cells:
        fill(x, y, 0, 1, cell.bg)
    for x, y, cell in cells:  # terminals draw blocks themselves, so that they meet without seams
        if cell.data == "▀":
            fill(x, y, 0, 0.5, cell.fg)
        elif "▁" <= cell.data <= "█":
            fill(x, y, 1 - (ord(cell.data) - 0x2580) / 8, 1, cell.fg)
        elif cell.data.strip():
            font = WIDE if "⠀" <= cell.data <= "⣿" else BOLD if cell.bold else REGULAR
            draw.text((x * WIDTH, y * HEIGHT), cell.data, f"#{cell.fg}", font)
    image.quantize(256, dither=Image.Dither.NONE).save(HERE / f"{name}.png", optimize=True)


with tempfile.TemporaryDirectory() as empty:
    os.chdir(empty)
    os.environ["XDG_DATA_HOME"] = empty
    with Terminal(size=(112, 37)) as app:
        app.wait_for("ready")
        app.send("t")
        app.wait_for("done")
        app.send("s")
        save(app, "app")
        app.send("d")
        app.wait_for("So far")
        app.send("\x1b[C" * 3)
        save(app, "draw")
    Path("gods.txt").write_text("\n".join(GODS))
    with Terminal("gods.txt", "--invent", "--sample-seed", 1) as app:
        app.wait_for("done")
        app.rest(1)
        app.send(" \x1b[B\x1b[B \x1b[C ")
        save(app, "invent")
    with Terminal("towns.txt", "--invent", "--sample-seed", 1, "--ends-with", "ley") as app:
        app.wait_for("words fit")
        app.send(" u")
        app.wait_for(lambda text: "bundled" not in text)
        save(app, "rules")
