"""Small questions: yes or no, a line of text, one of a few."""

from collections.abc import Callable, Mapping
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, Label, OptionList

from bigram_tui.text import visible
from bigram_tui.ui.screens.overlay import Overlay
from bigram_tui.ui.widgets.stock import Field, Options

T = TypeVar("T")


class Dialog(ModalScreen[T | None], Overlay):
    """Escape answers None."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close"),
        Binding("q", "app.leave"),
        Binding("ctrl+z", "app.suspend_process"),
    ]
    AUTO_FOCUS = "*"

    def __init__(self, heading: str, keys: str = "enter chooses · esc closes") -> None:
        super().__init__()
        self.heading, self._keys = heading, keys

    def frame(self, *children: Widget) -> Vertical:
        self.box = Vertical(*children, classes="frame")
        self.entitle(self.heading, self._keys)
        return self.box

    def entitle(self, heading: str, keys: str) -> None:
        self.box.border_title, self.box.border_subtitle = Content(visible(heading)), Content(keys)

    def dismiss(self, result: T | None = None) -> AwaitComplete:
        """A second key or click may arrive while it closes."""
        on_top = self.is_attached and self.app.screen_stack[-1:] == [self]
        return super().dismiss(result) if on_top else AwaitComplete()

    def action_close(self) -> None:
        self.dismiss()


class Confirm(Dialog[None]):
    """Each answer has a button and, in its first letter, a key. No is always among them."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "answer('yes')"),
        Binding("n", "answer('no')"),
        Binding("s,ctrl+s", "answer('save')"),
        Binding("left", "app.focus_previous"),
        Binding("right", "app.focus_next"),
    ]

    def __init__(self, heading: str, question: str, **answers: Callable[[], object]) -> None:
        self._question, self._answers = question, {"no": lambda: None, **answers}
        super().__init__(heading, " · ".join(f"{name[0]} {name}" for name in self._answers))

    def compose(self) -> ComposeResult:
        buttons = [Button(name.title(), id=name, compact=True) for name in self._answers]
        question = Label(Content(visible(self._question)))
        yield self.frame(question, Horizontal(*buttons, classes="buttons"))

    def action_answer(self, name: str) -> None:
        if name in self._answers and self.app.screen is self:
            self.dismiss()
            self._answers[name]()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.action_answer(event.button.id or "no")


class Prompt(Dialog[None]):
    def __init__(self, heading: str, about: str, value: str, then: Callable[[str], object]) -> None:
        super().__init__(heading, "enter accepts · esc closes")
        self._about, self._value, self._then = about, value, then

    def compose(self) -> ComposeResult:
        yield self.frame(Label(Content(self._about)), Field(value=self._value, most=4096))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self.app.screen is self:
            self.dismiss()
            if text := event.value.strip():
                self._then(text)


class Choice(Dialog[T], Generic[T]):
    """Answers the key of the row that is chosen."""

    def __init__(self, heading: str, rows: Mapping[T, Text], start: int = 0) -> None:
        super().__init__(heading)
        self.options, self._rows, self._start = Options(), rows, start

    def compose(self) -> ComposeResult:
        self.show(self._rows, self._start)
        yield self.frame(self.options)

    def show(self, rows: Mapping[T, Text], highlighted: int) -> None:
        self.answers = list(rows)
        self.options.show(rows.values(), highlighted)

    def choose(self, answer: T) -> None:
        self.dismiss(answer)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.app.screen is self and event.option_index < len(self.answers):
            self.choose(self.answers[event.option_index])
