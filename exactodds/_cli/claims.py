"""The subcommands that read problems, answers and files."""

from __future__ import annotations

import os

import click

from exactodds._cli.command import at_most_one, format_option, main, only_with, show

worksheet_option = click.option("--worksheet", metavar="NAME", help="The worksheet to read, if several would do.")
encoding_option = click.option("--encoding", metavar="NAME", help="A text file's encoding.  [default: detected]")
lenient_option = click.option("--lenient", is_flag=True, help="Accept a last digit that was cut off or pushed up.")

# An answer may start with a minus sign, and click would find a -h in any such word.
_SIGNED = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


def _heed_options(arguments: tuple[str, ...]) -> None:
    for argument in arguments:
        if argument == "-h":
            context = click.get_current_context()
            click.echo(context.get_help())
            context.exit()
        if argument.startswith("--"):
            raise click.NoSuchOption(argument)


@main.command(context_settings=_SIGNED)
@click.argument("problem", nargs=-1, required=True)
@format_option
def derive(problem: tuple[str, ...], output_format: str | None) -> None:
    """Derive PROBLEM: a call of the library, such as 'dice("2d6").at_least(10)', or a textbook id."""
    from exactodds._claims.problems import derive_problem

    _heed_options(problem)
    show(derive_problem(" ".join(problem)), output_format)


@main.command(context_settings=_SIGNED)
@click.argument("arguments", nargs=-1, required=True, metavar="PROBLEM ANSWER | SHEET")
@lenient_option
@click.option("--figures", metavar="N", help="Refuse a rounding that shows fewer significant figures.")
@click.option("--self-test", is_flag=True, help="Say only right or wrong, with the hint. It asks for 2 figures.")
@click.option("--output", metavar="FILE", help="Write the sheet, with status and explanation, as .csv, .tsv or .xlsx.")
@worksheet_option
@encoding_option
@format_option
def verify(
    arguments: tuple[str, ...],
    lenient: bool,
    figures: str | None,
    self_test: bool,
    output: str | None,
    worksheet: str | None,
    encoding: str | None,
    output_format: str | None,
) -> None:
    """Judge a printed ANSWER to PROBLEM, or every row of a SHEET.

    A sheet is CSV, TSV or xlsx with the columns problem and answer. The exit code is 1 if an answer
    is not accepted or a row is in error.
    """
    from exactodds._claims.problems import hint_for, solve_problem
    from exactodds._claims.self_tests import SelfTest
    from exactodds._claims.sheets import Report
    from exactodds._claims.verdict import Verdict, judge, read_figures
    from exactodds._files.writing import require_target, write_grids

    _heed_options(arguments)
    first, *answer = arguments
    only_with("a SHEET", not answer, output=output, worksheet=worksheet, encoding=encoding)
    if not answer and "(" in first and not os.path.lexists(first):
        raise click.UsageError("A problem needs its answer after it. Write verify PROBLEM ANSWER.")
    if answer and os.path.isfile(first):
        raise click.UsageError("One sheet is verified at a time. To write the result, use --output FILE.")
    if output is not None:
        require_target(output, first)
    least = read_figures(2 if figures is None and self_test else figures)
    result: Report | Verdict | SelfTest
    if answer:
        verdict = judge(" ".join(answer), solve_problem(first), lenient=lenient, figures=least)
        result = SelfTest(verdict, hint_for(first)) if self_test else verdict
    else:
        result = Report(
            first, lenient=lenient, figures=least, self_test=self_test, worksheet=worksheet, encoding=encoding
        )
    show(result, output_format)
    if output is not None and isinstance(result, Report):
        write_grids(output, {"Sheet": result.marked(as_text=not output.lower().endswith(".xlsx"))})
    click.get_current_context().exit(0 if result else 1)


@main.command()
@click.argument("file")
@click.option("--start", metavar="STATE", help="Where play starts.  [default: the first state that has moves]")
@click.option("--reach", metavar="STATE", help="Derive the chance of ever reaching this state.")
@click.option("--length", is_flag=True, help="Derive the mean number of moves until the game ends.")
@click.option("--share", metavar="STATE", help="Derive this state's share of the long run.")
@click.option("--after", metavar="N", help="Tabulate the state after N moves.")
@worksheet_option
@encoding_option
@format_option
def chain(
    file: str,
    start: str | None,
    reach: str | None,
    length: bool,
    share: str | None,
    after: str | None,
    worksheet: str | None,
    encoding: str | None,
    output_format: str | None,
) -> None:
    """Solve the Markov chain in FILE: its endings and length, or its stationary distribution.

    FILE is CSV, TSV or xlsx. It holds a matrix with the states along its top and side, or rows of
    from,to,probability.
    """
    from exactodds._chains.files import from_file, label_of
    from exactodds._chains.overview import from_first_state, known_state, overview

    at_most_one(reach=reach, length=length, share=share, after=after)
    moves = from_file(file, worksheet=worksheet, encoding=encoding)
    game = from_first_state(moves, None if start is None else label_of(start))
    if reach is not None:
        show(game.probability(known_state(game, label_of(reach))), output_format)
    elif share is not None:
        show(game.stationary().probability(known_state(game, label_of(share))), output_format)
    elif length:
        show(game.time_to().mean(), output_format)
    else:
        show(overview(game) if after is None else game.after(after).table(), output_format)
