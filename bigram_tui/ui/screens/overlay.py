"""A screen that lies over the one below and dims it, sooner than Textual's own way."""

from functools import lru_cache
from typing import Any

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.color import Color
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip


class Overlay(Screen[Any]):
    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual would blend each cell anew, where a heatmap has only a few colours."""
        stack, tint = self.app.screen_stack, self.styles.background
        if self not in stack:
            return super().render_lines(crop)
        below = stack[stack.index(self) - 1]._compositor.render_strips()[crop.y : crop.bottom]
        below += [Strip([])] * (crop.height - len(below))  # it may not have been resized yet
        lines = (line.crop_extend(crop.x, crop.right, None) for line in below)
        return [Strip([Segment(s.text, dimmed(s.style, tint)) for s in line]) for line in lines]

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # its widgets were styled a moment ago


@lru_cache(8192)
def dimmed(style: Style | None, tint: Color) -> Style:
    style = (style or Style()).clear_meta_and_links()
    ink, paper = (
        colour and (Color.from_rich_color(colour) + tint).rich_color
        for colour in (style.color, style.bgcolor)
    )
    return style + Style.from_color(ink, paper)
