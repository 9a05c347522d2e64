"""The subcommand that makes a simulation exact."""

from __future__ import annotations

import ast
import re
import runpy
import sys
import traceback
from contextlib import redirect_stdout
from functools import partial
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


def _call_in(game: str) -> tuple[str, str, list[Any], dict[str, Any]]:
    """The file, the function and its arguments."""
    found = re.fullmatch(r"(.+?):(\w+)(\(.*\))?", game, re.DOTALL)
    if found is None:
        raise click.UsageError(f"{game} names no function. Give the file and the function, as in craps.py:play.")
    try:
        call: Any = ast.parse(f"f{found[3] or '()'}", mode="eval").body
        keywords = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
        return found[1], found[2], list(map(ast.literal_eval, call.args)), dict(**keywords)
    except (SyntaxError, TypeError, ValueError):
        raise click.UsageError(f"Cannot read {found[3]}. Give plain values, as in 'game.py:play(10, p=0.4)'.") from None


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
    tabulates what the function returns. Arguments go in brackets, as in 'game.py:play(10, p=0.4)'.
    """
    file, name, arguments, keywords = _call_in(game)
    if not Path(file).is_file():
        raise InputError(f"There is no file {file}. Check its name and folder.")
    names = _loaded(Path(file))
    if name not in names:
        functions = [key for key, value in names.items() if getattr(value, "__module__", "") == "game"]
        raise unknown("function", name, functions) if functions else InputError(f"{file} has no function. Define one.")
    law = exactodds.exact(partial(names[name], *arguments, **keywords) if arguments or keywords else names[name])
    has_labels = not all(is_number(outcome) and type(outcome) is not bool for outcome in law._law.known)
    if has_labels and given_flags(questions) == ["--exactly"]:
        return show(law.probability({_outcome(text, law) for text in questions["exactly"]}), output_format)
    if not given_flags(questions) and law._law.finite and set(law) == {0, 1}:
        return show(law.probability(next(outcome for outcome in law if outcome)), output_format)
    return show(ask(law, questions), output_format)
