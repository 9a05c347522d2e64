"""A worksheet as LaTeX. It needs only packages that come with LaTeX itself."""

from __future__ import annotations

from collections.abc import Iterator

from exactodds._render.as_latex import SETTER, listed_steps
from exactodds._render.papers.paper import Exercise, Paper
from exactodds._render.tex_fonts import whole_document

_PREAMBLE = r"""\usepackage{amsmath,graphicx}
\usepackage[a4paper,hmargin=2cm,top=1.7cm,bottom=2.2cm,footskip=8mm]{geometry}
\raggedright\raggedbottom
% A question: its number, its marks, its text.
\newcommand\question[3]{{\par\leftskip=\leftmargini\sbox0{\textbf{#1}\ }%
  \hspace*{-\leftmargini}\ifdim\wd0<\leftmargini\wd0=\leftmargini\fi\usebox{0}%
  #3\nobreak\hspace*{\fill}\allowbreak\hspace*{\fill}\mbox{\quad[#2]}\par}}
\setlength{\leftmargini}{3.2em}"""
_FOR_WRITING = r"""% Room to write, and a line for the answer.
\newcommand\room[1]{\vspace{#1}\hspace*{\fill}Answer: \rule[-2pt]{5cm}{.4pt}}
\newenvironment{exercise}{\par\vspace{1.2em}\begin{minipage}{\linewidth}\raggedright}{\end{minipage}\par}"""
_FOR_READING = r"""% Close-set working. A display that is wider than its line shrinks to fit.
\newenvironment{exercise}{\par\penalty-200\vspace{1ex}\hrule\nobreak\vspace{1ex}}{\par}
\renewenvironment{enumerate}{\nobreak\list{}{\small\topsep=2pt\partopsep=0pt\itemsep=2pt\parsep=0pt
  \leftmargin=3.2em\labelwidth=2.7em\labelsep=.5em}}{\endlist}
\jot=2pt \topskip=10pt plus 5em % a page may end early, at a question
\makeatletter\@beginparpenalty=10000 \makeatother
\def\[#1\]{\par\nobreak\vspace{2pt}\sbox0{\quad\(\displaystyle#1\)}%
  \ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi\par\vspace{1pt}}"""


def _exercise(exercise: Exercise) -> Iterator[str]:
    text = "\n\n".join(map(SETTER.prose, exercise.paragraphs))
    yield "\n" + r"\begin{exercise}"
    yield rf"\question{{Q{exercise.number}}}{{{exercise.marks}}}{{{text}}}"
    if (working := exercise.working) is None:
        yield rf"\room{{{exercise.room:g}cm}}"
    else:
        yield from [rf"\nobreak\hspace*{{\leftmargini}}{SETTER.prose(working.note)}"] * bool(working.note)
        yield from listed_steps(working.shown, working.percent, close=True)
    yield r"\end{exercise}"


def render(paper: Paper) -> str:
    head = [rf"{{\Large\bfseries {SETTER.prose(paper.title)}\par}}\medskip"]
    head += [] if paper.is_key else [r"\bigskip Name: \rule[-2pt]{9cm}{.4pt}\hfill"]
    lines = [*head, f"Total: {paper.marks}", *(line for exercise in paper.exercises for line in _exercise(exercise))]
    size, layout = ("10pt", _FOR_READING) if paper.is_key else ("11pt", _FOR_WRITING)
    return whole_document([rf"\documentclass[{size}]{{article}}", _PREAMBLE, layout], "\n".join(lines))
