"""A problem's text as syntax trees: any assignments, and then the question."""

from __future__ import annotations

import ast
import re
import warnings
from dataclasses import dataclass

from exactodds._kernels import limits
from exactodds._kernels.digits import brief
from exactodds.errors import InputError

ADVICE = 'Write a call such as dice("2d6").at_least(10), with any percentage in quotes.'
_STRAIGHT = str.maketrans("“”„‘’\u00a0\u3000（），", '"""\'\'  (),')
_SIGNS = str.maketrans({"^": "**", "−": "-", "–": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "；": ";"})
_QUOTED = re.compile(r"""("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')""")
_PARTS = (
    *(ast.Assign, ast.Expr, ast.Constant, ast.Name, ast.Attribute, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.Call),
    *(ast.Subscript, ast.Slice, ast.UnaryOp, ast.BinOp, ast.Compare, ast.Starred, ast.keyword),
    *(ast.GeneratorExp, ast.ListComp, ast.comprehension),
)
_SIGNS_ALLOWED = (
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.MatMult, ast.FloorDiv, ast.Mod, ast.BitAnd, ast.BitOr),
    *(ast.UAdd, ast.USub, ast.Invert, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE),
)
_FOR_EVENTS = "Write (X > 1) & (Y > 1) for and, any_of(A, B) for or, ~A for not and X.isin({5, 6}) for in."
_AS_IN_BOOKS = {
    r"^P\([^()]*\) ?= ?[\d.]": 'State the chances first, as in A, B = events("A B", {"A": 0.3, "B | A": 0.5}).',
    r"^\w+ ?~": 'Name a variable as in X = variable("X", Distribution.binomial(10, 0.3)).',
    r"\b\d+d\d": 'Dice notation goes in quotes, as in dice("2d6").at_least(8).',
    r"\d ?(choose|C|P) ?\d|[\w)]!(?!=)": "Write comb(52, 5), perm(10, 3) or factorial(10).",
}


@dataclass(frozen=True)
class Sentence:
    """An assignment or the question, with the text that its tree was read from."""

    text: str
    tree: ast.Assign | ast.Expr

    def quoted(self, node: ast.AST) -> str:
        return brief(ast.get_source_segment(self.text, node) or self.text)


def _require_allowed(sentence: Sentence) -> None:
    """Refuse the whole text before any of it is worked out."""
    pending: list[tuple[ast.AST, int]] = [(sentence.tree, 0)]
    while pending:
        node, depth = pending.pop()
        limits.require(depth, limits.NESTING, "The problem is nested {} deep", "Use fewer brackets.")
        signs = getattr(node, "ops", [node.op] if hasattr(node, "op") else [])
        name = getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "arg", None) or ""
        if name.startswith("_") and not isinstance(getattr(node, "ctx", None), ast.Store):
            raise InputError(f"{brief(name)} is a private name, which a problem cannot use. {ADVICE}")
        is_known = isinstance(node, _PARTS) and not getattr(node, "ifs", ()) and not getattr(node, "is_async", 0)
        if not is_known or not all(isinstance(sign, _SIGNS_ALLOWED) for sign in signs):
            is_logic = isinstance(node, ast.BoolOp | ast.Compare | ast.UnaryOp)
            cure = "For an event use a set, a range, at_least or at_most." if isinstance(node, ast.Lambda) else ADVICE
            raise InputError(
                f"A problem holds only numbers, text, arithmetic, comparisons and calls, not {sentence.quoted(node)}. "
                + (_FOR_EVENTS if is_logic else cure)
            )
        for child in ast.iter_child_nodes(node):
            in_run = isinstance(node, ast.BinOp) and child is node.left and isinstance(child, ast.BinOp)
            if isinstance(child, ast.expr | ast.keyword | ast.comprehension):
                pending.append((child, depth + (not in_run)))


def _split(pieces: list[str]) -> list[str]:
    """Cut at each ;, and at each new line that ends an assignment or that a question cannot run on over."""
    texts, depth, outline = [""], 0, ""
    for place, piece in enumerate(pieces):
        tokens = [piece] if place % 2 else re.findall(r"\s+[.&*/]?|.", piece)
        for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
            is_new_line = token.isspace() and len(f"a{token}b".splitlines()) > 1
            is_another = outline.endswith(")") and following.isalpha()
            if not depth and (token == ";" or (is_new_line and (is_another or _is_whole_assignment(outline)))):
                texts, outline = [*texts, ""], ""
                continue
            depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
            texts[-1] += token if place % 2 else re.sub(r"\s", " ", token)
            outline += "" if depth else "x" if place % 2 else token
    return [text.strip() for text in texts if text.strip()]


def _is_whole_assignment(outline: str) -> bool:
    return bool(re.search(r"(?<![<>=!])=(?!=)", outline)) and outline.rstrip()[-1] not in "=+-*/%&|@,.~<>"


def _tree(text: str, problem: str) -> ast.stmt:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Python's own advice on its syntax
            if "#" in _QUOTED.sub("", text):
                raise SyntaxError("a # would hide the rest")
            (tree,) = ast.parse(text).body
            return tree
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        fault = str(getattr(error, "msg", "it is nested too deep")).split(";")[0]
        cure = "For equality write ==, as in P(X + Y == 7)." if "==" in fault else ADVICE
        cure = next((own for notation, own in _AS_IN_BOOKS.items() if re.search(notation, _QUOTED.sub("", text))), cure)
        fault = re.split(r", perhaps|\. [A-Z]", fault)[0]
        raise InputError(f"Cannot read the problem {brief(' '.join(problem.split()))}: {fault}. {cure}") from None


def read_sentences(problem: str) -> list[Sentence]:
    limits.require(len(problem), limits.PROBLEM_LENGTH, "The problem has {} characters", "Shorten it.")
    pieces = _QUOTED.split(problem if '"' in problem and "“" not in problem else problem.translate(_STRAIGHT))
    pieces[::2] = [re.sub(r"\b(?:eo|exactodds)\.(?:games\.)?", "", piece.translate(_SIGNS)) for piece in pieces[::2]]
    sentences = [Sentence(text, _tree(text, problem)) for text in _split(pieces)]  # type: ignore[arg-type]
    if not sentences:
        raise InputError(f"Cannot read the problem {brief(problem)}: it is empty. {ADVICE}")
    for sentence in sentences:
        _require_allowed(sentence)
    if isinstance(sentences[-1].tree, ast.Assign):
        raise InputError(
            f"{brief(problem)} ends with an assignment, and so asks nothing. End it with a question, such as P(X > 3)."
        )
    for sentence in sentences[:-1]:
        if not isinstance(sentence.tree, ast.Assign):
            raise InputError(
                f"A problem asks one question, at its end, but {brief(sentence.text)} comes before that. Give it a "
                "name, or drop it."
            )
    return sentences
