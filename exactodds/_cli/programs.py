"""The subcommand that makes a simulation exact."""

from __future__ import annotations

import ast
import runpy
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

import exactodds
from exactodds._arguments.events import is_number, unknown
from exactodds._cli.command import format_option, given_flags, main, show
from exactodds._cli.games import ask, question_options
from exactodds.errors import InputError


def _loaded(path: Path) -> dict[str, Any]:
    """The file's names, once it has run as it would on import. What it prints goes aside."""
    sys.path.insert(0, str(path.resolve().parent))
    sys.argv = [str(path)]
    try:
        with redirect_stdout(sys.stderr):
            return runpy.run_path(str(path), run_name="game")
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = f" at line {lines[-1]}" if lines else ""
        raise InputError(
            f"{path} stops{where} with {type(error).__name__}: {error}. Mend that, or put what only the script needs "
            "under if __name__ == '__main__':"
        ) from None


def _outcome(text: str, law: exactodds.Distribution) -> Any:
    """An outcome that is no number, such as True or win."""
    try:
        value = ast.literal_eval(text)
    except (SyntaxError, ValueError):
        return text
    return text if text in law._law.known else value


@main.command()
@click.argument("game", metavar="FILE:FUNCTION")
@question_options
@format_option
def exact(game: str, output_format: str | None, **questions: Any) -> None:
    """Derive the exact odds of a Python function that simulates one game. This runs FILE.

    With no question it works out the chance of True or 1 for a game that is won or lost, and otherwise
    tabulates what the function returns.
    """
    file, _, name = game.rpartition(":")
    if not file or not name.removesuffix("()").isidentifier():
        raise click.UsageError(f"{game} names no function. Give the file and the function, as in craps.py:play.")
    if not Path(file).is_file():
        raise InputError(f"There is no file {file}. Check its name and folder.")
    names, name = _loaded(Path(file)), name.removesuffix("()")
    if name not in names:
        functions = [key for key, value in names.items() if getattr(value, "__module__", "") == "game"]
        raise unknown("function", name, functions) if functions else InputError(f"{file} has no function. Define one.")
    law = exactodds.exact(names[name])
    has_labels = not all(is_number(outcome) and type(outcome) is not bool for outcome in law._law.known)
    if has_labels and given_flags(questions) == ["--exactly"]:
        return show(law.probability({_outcome(text, law) for text in questions["exactly"]}), output_format)
    if not given_flags(questions) and law._law.finite and set(law) == {0, 1}:
        return show(law.probability(next(outcome for outcome in law if outcome)), output_format)
    return show(ask(law, questions), output_format)
