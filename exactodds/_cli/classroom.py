"""The subcommands that print a quiz and mark it."""

from __future__ import annotations

import pathlib

import click

from exactodds._cli.claims import encoding_option, lenient_option, worksheet_option
from exactodds._cli.command import chosen_format, format_option, main, show

_SUFFIXES = {".tex": "latex", ".html": "html", ".md": "markdown", ".txt": "text", ".json": "json"}


@main.command("worksheet")
@click.argument("file")
@click.option("--key", is_flag=True, help="Give the checked working in place of room to write.")
@click.option("--title", default="Worksheet", metavar="TEXT", help="The heading of the page.")
@click.option("--output", metavar="FILE", help="Write it as .tex, .html, .md, .txt or .json.")
@worksheet_option
@encoding_option
@format_option
def print_worksheet(
    file: str,
    key: bool,
    title: str,
    output: str | None,
    worksheet: str | None,
    encoding: str | None,
    output_format: str | None,
) -> None:
    """Print the quiz in FILE as a worksheet, or as its key.

    FILE is CSV, TSV or xlsx with the columns question, problem and marks.
    """
    from exactodds._classroom.quiz_files import read_worksheet
    from exactodds._files.writing import require_target, write_whole

    name = chosen_format(output_format)
    if output is not None:
        require_target(output, file, kinds=list(_SUFFIXES))
        asked, name = name, _SUFFIXES[pathlib.Path(output).suffix.lower()]
        if asked not in ("text", name):
            raise click.UsageError(f"--format asks for {asked}, and the name of --output for {name}. Give one of them.")
    quiz = read_worksheet(file, title, worksheet=worksheet, encoding=encoding)
    writers = {"text": quiz._plain, "latex": quiz.latex, "html": quiz.html, "markdown": quiz.markdown}
    text = writers.get(name, quiz._json)(key=key)
    if output is None:
        click.echo(text)
    else:
        write_whole(output, f"{text}\n".encode(errors="replace"))


@main.command()
@click.argument("quiz")
@click.argument("responses")
@click.option("--output", metavar="FILE", help="Write the marks and feedback as .xlsx, .csv or .tsv.")
@click.option("--student", metavar="COLUMN", help="The column that names the students.  [default: name, or address]")
@click.option("--figures", default="2", metavar="N", help="Significant figures that a rounding needs.  [default: 2]")
@lenient_option
@worksheet_option
@encoding_option
@click.option("--quiz-encoding", metavar="NAME", help="The same for QUIZ.")
@format_option
def mark(
    quiz: str,
    responses: str,
    output: str | None,
    student: str | None,
    figures: str,
    lenient: bool,
    worksheet: str | None,
    encoding: str | None,
    quiz_encoding: str | None,
    output_format: str | None,
) -> None:
    """Mark the RESPONSES to a QUIZ: totals, feedback, and the commonest wrong answers.

    QUIZ is a file as for the worksheet command. RESPONSES has a row for each student, as Google Forms,
    Microsoft Forms and Moodle export it; --worksheet and --encoding are for that file.
    """
    from exactodds._classroom.quiz_files import read_worksheet
    from exactodds._files.writing import require_target

    if output is not None:
        require_target(output, quiz, responses)
    marks = read_worksheet(quiz, "", encoding=quiz_encoding).mark(
        responses, student=student, figures=figures, lenient=lenient, worksheet=worksheet, encoding=encoding
    )
    marks._shows_feedback = output is None
    show(marks, output_format)
    if output is not None:
        marks.save(output)
