"""The command line: options → a Request → one of the two front ends."""

import errno
import os
import signal
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from bigram_tui import __version__
from bigram_tui.engine.models import NAMES
from bigram_tui.errors import BigramError, InputError, message_of
from bigram_tui.request import Request, flag
from bigram_tui.settings import SEED, VIEWS, reword
from bigram_tui.text import visible

app = typer.Typer(add_completion=False, context_settings={"help_option_names": ["-h", "--help"]})


def group(panel: str) -> Any:
    def option(text: str, metavar: str | None = None, *names: str) -> Any:
        return typer.Option(
            *names, help=text, metavar=metavar or " ", rich_help_panel=panel, show_default=False
        )

    return option


Main, Mode, Input, Model, Train, Sample, Rule, Output = map(
    group, ["Start here", "More modes", "Input", "Model", "Training", "Sampling", "Rules", "Output"]
)
Int = int | None
Float = float | None
Str = str | None
Strs = list[str] | None  # an option that may be repeated


class Command(TyperCommand):
    def get_help_option(self, ctx: Any) -> Any:
        option: Any = super().get_help_option(ctx)
        option.rich_help_panel, option.metavar = "More modes", " "
        return option

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Of an option that takes one value, the last would win in silence."""
        _, _, typed = self.make_parser(ctx).parse_args(args=list(args))
        for option, times in Counter(typed).items():
            if times > 1 and not option.multiple and not getattr(option, "is_flag", False):
                raise InputError(f"{option.opts[0]} is given {times} times, and takes one value")
        return super().parse_args(ctx, args)


@app.command(cls=Command)
def options(
    source: Annotated[Strs, typer.Argument(metavar="SOURCE", hidden=True)] = None,
    invent: Annotated[bool, Main("Make good new names.", None, "--invent")] = False,
    starts_with: Annotated[Strs, Main("How they begin; repeat it for a choice.", "TEXT")] = None,
    sample_only: Annotated[
        bool, Main("Print words, without the app.", None, "--sample-only")
    ] = False,
    n: Annotated[Int, Main("How many: 5, or 20 with --invent.", "N", "-n")] = None,
    train_only: Annotated[bool, Main("Train, then print a summary.", None, "--train-only")] = False,
    model: Annotated[Str, Main(", ".join(NAMES) + ".", "NAME")] = None,
    score: Annotated[Strs, Mode("Score each word of a file, or of - for a pipe.", "FILE")] = None,
    compare: Annotated[bool, Mode("Train every model, and rank them.", None, "--compare")] = False,
    check: Annotated[Str, Mode("Judge your notebook's N, P or W.", "FILE")] = None,
    version: Annotated[bool, Mode("Print the version.", None, "--version")] = False,
    column: Annotated[Strs, Input("A column of words, or 0 for whole lines.", "COL")] = None,
    sheet: Annotated[Strs, Input("A workbook's sheet, by name or number.", "SHEET")] = None,
    where: Annotated[Strs, Input("Keep the rows that have this value.", "COL=VALUE")] = None,
    split: Annotated[Str, Input("Part each line or cell at this text.", "TEXT")] = None,
    shares: Annotated[Str, Input("How much each SOURCE counts, as in 70,30.", "N,N")] = None,
    weights: Annotated[Str, Input("A column of how much each word counts.", "COL")] = None,
    skip: Annotated[Int, Input("Ignore this many lines at the top.", "LINES")] = None,
    lower: Annotated[bool, Input("Lower-case the words.", None, "--lower")] = False,
    encoding: Annotated[Str, Input("The file's encoding, if misread.", "NAME")] = None,
    smoothing: Annotated[Float, Model("k, added to every count.", "K")] = None,
    order: Annotated[Int, Model("3 is the trigram; ngram goes further.", "N")] = None,
    hidden: Annotated[Int, Model("A net's width.", "N")] = None,
    layers: Annotated[Int, Model("A net's depth.", "N")] = None,
    embedding: Annotated[Int, Model("Numbers for each character.", "N")] = None,
    heads: Annotated[Int, Model("The transformer's attention heads.", "N")] = None,
    context: Annotated[Int, Model("Characters in a net's window.", "N")] = None,
    steps: Annotated[Int, Train("Steps of training.", "N")] = None,
    seconds: Annotated[Float, Train("Fit the schedule into this time.", "S")] = None,
    lr: Annotated[Float, Train("The rate; for neural, of plain descent.", "X")] = None,
    l2: Annotated[Float, Train("neural's penalty; a net's weight decay.", "X")] = None,
    dropout: Annotated[Float, Train("A net's dropout.", "P")] = None,
    batch: Annotated[Int, Train("Words in a net's batch.", "N")] = None,
    holdout: Annotated[Float, Train("Distinct words to hold out: share or count.", "X")] = None,
    seed: Annotated[Int, Train(f"Default {SEED}.", "N")] = None,
    device: Annotated[Str, Train("cpu (default), cuda or mps.", "NAME")] = None,
    resume: Annotated[bool, Train("Train a saved model further.", None, "--resume")] = False,
    unfiltered: Annotated[bool, Sample("Lift Invent's checks.", None, "--unfiltered")] = False,
    sample_seed: Annotated[Str, Sample("A number, or random. By default --seed.", "SEED")] = None,
    temperature: Annotated[Float, Sample("Below 1 is safer, above is wilder.", "T")] = None,
    top_k: Annotated[Int, Sample("Draw from the k likeliest characters.", "K")] = None,
    top_p: Annotated[Float, Sample("Draw from the likeliest share p.", "P")] = None,
    nearest: Annotated[bool, Sample("Add the list's nearest word.", None, "--nearest")] = False,
    ends_with: Annotated[Strs, Rule("In either case; repeat it for a choice.", "TEXT")] = None,
    syllables: Annotated[Str, Rule("Groups of vowels: 2, or 2-3.", "N")] = None,
    shape: Annotated[Str, Rule("Such as CVCVC; ? is any letter.", "SHAPE")] = None,
    contains: Annotated[Strs, Rule("Each of these texts.", "TEXT")] = None,
    excludes: Annotated[Strs, Rule("None of these texts.", "TEXT")] = None,
    match: Annotated[Str, Rule("A regular expression over the whole word.", "REGEX")] = None,
    like: Annotated[Str, Rule("Keep this word's first or last half.", "WORD")] = None,
    min_length: Annotated[Int, Rule("The fewest characters.", "N")] = None,
    max_length: Annotated[Int, Rule("The most characters.", "N")] = None,
    new_only: Annotated[bool, Rule("Bar the list's own words.", None, "--new-only")] = False,
    unique: Annotated[bool, Rule("Bar repeats.", None, "--unique")] = False,
    block: Annotated[Strs, Rule("Bar each substring in this file.", "FILE")] = None,
    avoid: Annotated[Strs, Rule("Bar each whole word in this file.", "FILE")] = None,
    json: Annotated[bool, Output("Print one JSON object.", None, "--json")] = False,
    log: Annotated[Path | None, Output("Write a JSON line for each step.", "FILE")] = None,
    out: Annotated[Path | None, Output("Save the model, with its list.", "MODEL")] = None,
    export: Annotated[Path | None, Output("Write a view as .svg, .png or .csv.", "FILE")] = None,
    view: Annotated[Str, Output(", ".join([*VIEWS, "loss"]) + ".", "NAME")] = None,
    force: Annotated[bool, Output("Replace files that exist.", None, "--force")] = False,
) -> dict[str, Any]:
    """Learn a character-level language model from a word list, and make more words like them.
    A SOURCE is a list's path or URL, or a saved model; by default a pipe, or the bundled names.

    \b
    bigram-tui                          explore the lecture's bigram in the app
    bigram-tui towns.txt --invent       choose new names like those of a list
    bigram-tui names.txt --train-only   train the lecture's net; print its loss
    """
    return {name: v for name, v in locals().items() if v is not None and v is not False and v != []}


def run(arguments: Sequence[str] | None = None) -> int:
    try:
        given = app(
            arguments, prog_name="bigram-tui", standalone_mode=False, windows_expand_args=False
        )
        if isinstance(given, int):  # --help was shown
            return given
        if "version" in given:
            print(f"bigram-tui {__version__}")
            return 0
        request = Request.of(given)
        if request.mode == "app":
            from bigram_tui.ui.launch import launch

            return launch(request)
        from bigram_tui.headless.start import perform

        code = perform(request)
        sys.stdout.flush()
        return code
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if is_closed_pipe(error):  # the reader has all that it wants
            return 0
        return fail(f"cannot write the output: {error.strerror or error}", 1)
    except typer.TyperException as error:
        return fail(getattr(error, "format_message", error.__str__)(), 2)
    except BigramError as error:
        return fail(reword(str(error), flag), 2 if isinstance(error, InputError) else 1)
    except Exception as error:
        return fail(message_of(error), 1)


def is_closed_pipe(error: OSError) -> bool:
    on_windows = os.name == "nt" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)


def fail(message: str, code: int) -> int:
    with suppress(OSError):
        sys.stdout.flush()
    with suppress(OSError):
        print(f"bigram-tui: {visible(message)}", file=sys.stderr)
    return code


def main() -> None:
    os.environ.pop("MPLBACKEND", None)  # a notebook's may not be installed here, and none is needed
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):  # a pipe always gets UTF-8
        encoding = stream.encoding if stream.isatty() else "utf-8"
        stream.reconfigure(encoding=encoding, errors="replace")  # type: ignore[union-attr]
    code = run()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(code)  # every file is closed, and unloading torch would take another quarter second
