"""Users' text and our numbers, made fit to show."""

import math
import re
import unicodedata
from collections.abc import Mapping

# Controls, direction overrides, line separators and lone surrogates: all would act, not show.
_ACTIVE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)
_SIGNS = {"\n": ".", ".": "•", " ": "␣"}  # the boundary, and what could be mistaken for it or a gap


def _picture(match: re.Match[str]) -> str:
    point = ord(match[0])
    return chr(0x2400 + point) if point < 0x20 else "␡" if point == 0x7F else "�"


def visible(text: str) -> str:
    return _ACTIVE.sub(_picture, text)


def symbol(char: str) -> str:
    """One character standing alone, as in a matrix label."""
    if char in _SIGNS:
        return _SIGNS[char]
    category = unicodedata.category(char)
    if category in ("Cf", "Zs") or "\ufe00" <= char <= "\ufe0f":
        return "▯"
    if "\U0001f1e6" <= char <= "\U0001f1ff":  # half a flag would join its neighbour
        return chr(ord(char) - 0x1F1E6 + ord("Ⓐ"))
    if "\U0001f3fb" <= char <= "\U0001f3ff":  # a skin tone would too
        return "▨"
    return "◌" + char if category.startswith("M") else visible(char)


def number(value: float) -> str:
    """A count, which weights can make fractional."""
    return f"{value:,.0f}" if value == round(value) or abs(value) >= 1000 else f"{value:.4g}"


def plural(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def compact(value: float) -> str:
    """A count in at most four characters."""
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= 0.9995 * size and value >= 10_000:
            decimals = 1 if value < 9.95 * size else 0
            return f"{value / size:.{decimals}f}{suffix}"
    return f"{value:.0f}" if value >= 10 or value == round(value) else f"{value:.1f}"


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"


def odds(chance: float, exact: bool) -> str:
    """What share of a model's words obeys the rules."""
    if chance <= 0:
        return "too few of this model's words fit to give odds"
    about = "" if exact else "about "
    if chance > 0.5:
        return f"{about}{min(chance, 1):.0%} of this model's words fit"
    one_in = float(f"{1 / chance:.{3 if exact else 2}g}")
    return f"{about}1 in {number(one_in) if one_in < 1e12 else one_in} of this model's words fits"


def finite(value: float | None) -> float | None:
    """Strict JSON has no infinity."""
    return value if value is not None and math.isfinite(value) else None


def dotted(*parts: str) -> str:
    """Those of the parts that are not empty, in one line."""
    return " · ".join(filter(None, parts))


def settings_line(values: Mapping[str, object]) -> str:
    shown = {name: f"{v:g}" if isinstance(v, float) else v for name, v in values.items()}
    return dotted(*(f"{name} {value}" for name, value in shown.items()))
