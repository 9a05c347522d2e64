"""A class of 1,000 students that answers 20 questions, for `run.py --marking`."""

import csv
import random
from pathlib import Path

import openpyxl

from exactodds._claims.problems import solve_problem

STUDENTS = 1000
PROBLEMS = [
    problem.format(n=n, m=n + 2)
    for n in (3, 4)
    for problem in (
        'dice("{n}d6").at_least(12)',
        "Distribution.binomial({m}, 1/6).at_least(1)",
        "Distribution.binomial(2{n}, 0.3).std()",
        "Distribution.poisson({n}).at_most(2)",
        "Continuous.normal(70, sd={m}).at_least(78)",
        'a, b = deal("a b", {{"blue": {n}, "red": 7}}); P((a == "blue") & (b == "blue"))',
        'A, B = events("A B", {{"A": "{n}%", "B | A": "95%", "B | not A": "26%"}}); P(A, given=B)',
        'X, Y = variables("X Y", die({m})); E(abs(X - Y))',
        'selections({{"women": 5, "men": 7}}, {m}).having("women", at_least=2).probability()',
        'poker.probability("flush", cards={m})',
    )
]
SPELLINGS = ["{:.2g}", "{:.3g}", "{:.4g}", "{:.1%}", "about {:.3g}", "P = {:.3g}"]


def usual(rng, truth):
    """Six in ten are right, two make a usual mistake, and one is a guess that few others share."""
    value, kind = float(truth), rng.random()
    if kind < 0.6:
        return rng.choice([str(truth)] * 2 * truth.is_Rational + [spelling.format(value) for spelling in SPELLINGS])
    if kind < 0.8:
        return rng.choice(SPELLINGS).format(rng.choice([1 - value, value * value, 2 * value]))
    return all_different(rng, truth) if kind < 0.9 else rng.choice(["", "-", "no idea"])


def all_different(rng, truth):
    return rng.choice([f"{rng.random():.4f}", f"{rng.random():.2%}", f"{rng.randint(1, 99)}/{rng.randint(100, 999)}"])


def write(folder, answer, suffix):
    """The paths of a quiz and of its responses."""
    rng, truths = random.Random(1), [solve_problem(problem).value for problem in PROBLEMS]
    rows = [["Name", *(f"Q{n}" for n in range(1, len(truths) + 1))]]
    rows += [[f"Student {n}", *(answer(rng, truth) for truth in truths)] for n in range(STUDENTS)]
    quiz, responses = Path(folder, "quiz.csv"), Path(folder, f"responses.{suffix}")
    for path, lines in ((quiz, [["question", "problem"], *(["Find it.", p] for p in PROBLEMS)]), (responses, rows)):
        if path.suffix == ".csv":
            with open(path, "w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(lines)
        else:
            book = openpyxl.Workbook()
            for line in lines:
                book.active.append(line)
            book.save(path)
    return quiz, responses
