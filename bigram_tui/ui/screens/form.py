"""Settings to type in, a line each."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Checkbox, Static

from bigram_tui.errors import InputError, message_of
from bigram_tui.text import visible
from bigram_tui.ui.screens.dialogs import Dialog
from bigram_tui.ui.widgets.stock import Field
from bigram_tui.ui.wording import in_our_words, label, spell


class Entry(NamedTuple):
    parse: Callable[[str], Any]  # `bool` makes it a check box
    value: Any = None  # as the form opens
    hint: str = ""  # shown while the field is empty
    empty: Any = None  # what an empty field means


def several(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


class Tick(Checkbox, inherit_bindings=False):
    """Space ticks it, and enter is left to the form."""

    BUTTON_LEFT = BUTTON_RIGHT = " "
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "toggle_button")]

    def render(self) -> Content:
        self.BUTTON_INNER = "✓" if self.value else " "  # the stock one differs only in colour
        return super().render()


class Form(Dialog[None]):
    AUTO_FOCUS = "Field"
    BINDINGS: ClassVar[list[BindingType]] = [
        # With priority, so that a letter typed at once goes to the new field.
        Binding("down,tab", "app.focus_next", priority=True),
        Binding("up,shift+tab", "app.focus_previous", priority=True),
        Binding("enter", "submit"),
    ]

    def __init__(self, heading: str, keys: str, entries: Mapping[str, Entry]) -> None:
        super().__init__(heading, keys)
        self.entries = entries
        self.fields = {
            name: Tick(value=entry.value, compact=True)
            if entry.parse is bool
            else Field(entry.hint, spell(entry.value), most=4096)
            for name, entry in entries.items()
        }
        self._opening = {name: field.value for name, field in self.fields.items()}
        self.problem = Static(id="problem")

    def compose(self) -> ComposeResult:
        yield self.frame(self.table(), self.problem)

    def table(self) -> Horizontal:
        labels = Static(Content("\n".join(map(label, self.entries))), id="labels")
        return Horizontal(labels, Vertical(*self.fields.values(), id="fields"), id="entries")

    def value(self, name: str) -> Any:
        """Or an InputError."""
        entry, typed = self.entries[name], self.fields[name].value
        if isinstance(typed, bool):
            return typed
        try:
            return (
                entry.parse(typed) if typed.strip() or (typed and name == "split") else entry.empty
            )
        except InputError:
            raise
        except ValueError:
            wanted = "a whole number" if entry.parse is int else "a number"
            raise InputError(f"`{name}` must be {wanted}") from None

    def edited(self) -> list[str]:
        return [name for name, field in self.fields.items() if field.value != self._opening[name]]

    def complain(self, error: Exception | None) -> None:
        text = in_our_words(message_of(error)) if error else ""
        if text != str(self.problem.content):
            self.problem.update(Content(visible(text)))

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        raise NotImplementedError
