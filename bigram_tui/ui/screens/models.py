"""Dialogs that choose a model, and change how it trains."""

from rich.text import Text

from bigram_tui.errors import InputError
from bigram_tui.settings import Training
from bigram_tui.ui.screens.dialogs import Choice
from bigram_tui.ui.screens.form import Entry, Form
from bigram_tui.ui.session.jobs import ChooseModel, Configure, MeasureModels
from bigram_tui.ui.session.session import Session
from bigram_tui.ui.widgets.cells import fit
from bigram_tui.ui.wording import spell

SETTINGS = {
    "lr": float, "l2": float, "steps": int, "seed": int, "seconds": float, "order": int,
    "hidden": int, "layers": int, "embedding": int, "heads": int, "context": int,
    "dropout": float, "batch": int, "holdout": float,
}  # fmt: skip
OF_ANY_NET = ("lr", "l2", "steps", "seed", "seconds")  # offered until the models have loaded


class ModelPicker(Choice[str]):
    def __init__(self, session: Session) -> None:
        self.session = session
        super().__init__("Model · what it sees · parameters", self.rows({}), self.place_of_model)

    @property
    def place_of_model(self) -> int:
        names, model = list(self.session.state.models), self.session.state.model
        return names.index(model) if model in names else 0

    def rows(self, sizes: dict[str, int | None]) -> dict[str, Text]:
        counts = {name: "by fitting" if n is None else f"{n:,}" for name, n in sizes.items()}
        last = (
            "the last two characters," if self.session.state.order == 3 else "the last character,"
        )
        return {
            name: fit(name, 13, style="bold")
            + fit(traits.sees.replace("the last character,", last), 45)
            + fit(counts.get(name, "…"), 12, ">")
            for name, traits in self.session.state.models.items()
        }

    def on_mount(self) -> None:
        self.session.do(MeasureModels(), self.measured)

    def measured(self, sizes: dict[str, int | None]) -> None:
        if self.is_attached:
            same = list(sizes) == self.answers  # or else torch has only now loaded
            self.show(
                self.rows(sizes), (self.options.highlighted or 0) if same else self.place_of_model
            )

    def choose(self, answer: str) -> None:
        self.dismiss()
        self.session.do(ChooseModel(answer))


class TrainingForm(Form):
    """It closes only once the engine has taken every change. Until then nothing has changed."""

    def __init__(self, session: Session) -> None:
        self.session, state = session, session.state
        self.model, learning = state.learner, state.learning
        asked = vars(learning.asked if learning else Training(seed=state.project.asked.seed))
        in_effect = learning.settings if learning else {}
        offered = (*(state.traits(self.model).options or OF_ANY_NET), "holdout")
        entries = {
            name: Entry(parse, asked[name], hint=spell(in_effect.get(name)))
            for name, parse in SETTINGS.items()
            if name in offered
        }
        if "seed" in entries:
            entries["seed"] = entries["seed"]._replace(empty=asked["seed"])
        super().__init__(f"Train {self.model}", "enter applies · esc cancels", entries)

    def changes(self) -> dict[str, object] | None:
        try:
            changes = {name: self.value(name) for name in self.edited()}
            Training(**changes)
        except InputError as error:
            self.complain(error)
            return None
        self.complain(None)
        return {name: v for name, v in changes.items() if v != self.entries[name].value}

    def on_input_changed(self) -> None:
        self.changes()

    def action_submit(self) -> None:
        if changes := self.changes():
            self.session.do(Configure(self.model, changes), lambda _: self.dismiss(), self.refused)
        elif changes is not None:
            self.dismiss()

    def refused(self, error: Exception) -> None:
        if self.is_attached:
            self.complain(error)
        else:
            self.session.fail(error)
