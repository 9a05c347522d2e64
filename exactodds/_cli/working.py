"""The subcommand that reviews a student's working."""

from __future__ import annotations

import click

from exactodds._cli.command import format_option, main, show


@main.command("verify-working")
@click.argument("problem")
@click.argument("file")
@click.option("--lenient", is_flag=True, help="Accept a last digit that was cut off, and = used for “and then”.")
@click.option("--figures", metavar="N", help="Ask for this many significant figures in a rounded answer.")
@click.option("--encoding", metavar="NAME", help="The file's encoding.  [default: detected]")
@format_option
def verify_working(
    problem: str, file: str, lenient: bool, figures: str | None, encoding: str | None, output_format: str | None
) -> None:
    """Find the first false line of the working in FILE, a student's answer to PROBLEM.

    FILE is plain text, or - for standard input. The exit code is 1 unless every line is sound and the
    last reaches the true value.
    """
    from exactodds._claims.problems import solve_problem
    from exactodds._classroom.review import review
    from exactodds._files.reading import read_prose

    truth = solve_problem(problem)
    text = read_prose(file, encoding=encoding)
    result = review.verify_working(text, truth, lenient=lenient, figures=figures)
    show(result, output_format)
    click.get_current_context().exit(0 if result else 1)
