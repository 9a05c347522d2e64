"""MathML from the LaTeX that our printers write, and from the commoner part of sympy's."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from exactodds._render.tex_signs import ACCENTS, CHARACTERS, FUNCTION_NAMES, ROLES, SPACES, WITH_LIMITS, Role

_TOKEN = re.compile(
    r"\\(?:text|operatorname|mathrm|mathbb|begin|end)\{[^{}\\]*\}|\\[A-Za-z]+|\\.|[0-9]+(?:\.[0-9]+)?|\S", re.DOTALL
)
_ENDS = ("}", "&", "\\\\", r"\right", r"\end", r"\choose")
_NUMBER_SETS = dict(zip("CNQRZ", "ℂℕℚℝℤ", strict=True))
_DISPLAY, _TEXT, _SCRIPT = range(3)
_STYLES = {r"\displaystyle": _DISPLAY, r"\textstyle": _TEXT, r"\scriptstyle": _SCRIPT}
_SIZES = [f'displaystyle="{str(size == _DISPLAY).lower()}" scriptlevel="{size // _SCRIPT}"' for size in range(3)]
_THIN = 0.1667
_GAPS = {Role.BINARY: (0.2222, 0.2222), Role.RELATION: (0.2778, 0.2778), Role.PUNCTUATION: (0, _THIN)}
_WELL_SPACED = "+−=<>≤≥≠≈,"  # between two things, browsers space these as TeX does
_NO_OPERAND = (None, Role.BINARY, Role.RELATION, Role.OPENING, Role.PUNCTUATION, Role.OPERATOR)

_RULE = "0.05em solid"
_LEFT, _RIGHT = "text-align:left;justify-items:start;", "text-align:right;justify-items:end;"
_COLUMNS = {
    "aligned": [_RIGHT + "padding-right:0;", _LEFT + "padding-left:0;"],
    "cases": [_LEFT + "padding-right:0;", _LEFT + "padding-right:0;padding-left:1em;"],
    "matrix": [""],
}


class UnknownTex(ValueError):
    """The formula is outside the part of LaTeX that is read here."""


@dataclass(frozen=True)
class _Atom:
    """One item in a row of MathML.

    `markup` is finished. A bare `sign` is not, since its spacing waits on its neighbours.
    """

    role: Role
    markup: str = ""
    sign: str = ""
    has_limits: bool = False
    is_fenced: bool = False


def verbatim(text: str) -> str:
    """LaTeX for any text. It travels in hexadecimal, where nothing in it can be taken for markup."""
    return rf'\text{{"{text.encode().hex()}}}'


def mathml(formula: str, *, display: bool = False) -> str:
    reader = _TexReader(formula, _DISPLAY if display else _TEXT)
    body = reader.row()
    reader.expect("")
    return f'<math display="block">{body}</math>' if display else f"<math>{body}</math>"


def _text(written: str) -> str:
    text = bytes.fromhex(written[1:]).decode() if re.fullmatch(r'"([0-9a-f]{2})*', written) else written
    return "<mtext>" + re.sub(r"^ | $", "\u00a0", html.escape(text)) + "</mtext>"


def _upright(name: str) -> str:
    return f'<mi mathvariant="normal">{html.escape(name)}</mi>' if len(name) == 1 else f"<mi>{html.escape(name)}</mi>"


def _space(ems: float) -> str:
    return f'<mspace width="{ems}em"></mspace>'


def _operator(sign: str, left: float = 0, right: float = 0) -> str:
    if sign in "()[]":
        return f'<mo stretchy="false">{sign}</mo>'
    fixed = ' stretchy="false"' * (ROLES.get(sign) is not Role.OPERATOR)
    return f'<mo{fixed} lspace="{left}em" rspace="{right}em">{html.escape(sign)}</mo>'


def _fenced(opening: str, inside: str, closing: str) -> _Atom:
    left, right = (
        f'<mo form="{form}" stretchy="true" lspace="0" rspace="0">{html.escape(sign)}</mo>' if sign else ""
        for sign, form in ((opening, "prefix"), (closing, "postfix"))
    )
    if opening + closing == "()":
        left, right = "<mo>(</mo>", "<mo>)</mo>"
    return _Atom(Role.ORDINARY, f"<mrow>{left}{inside}{right}</mrow>", is_fenced=True)


def _binomial(top: str, bottom: str) -> _Atom:
    return _fenced("(", f'<mfrac linethickness="0">{top}{bottom}</mfrac>', ")")


def _character(sign: str) -> _Atom:
    if sign.isalpha():
        is_greek_capital = sign.isupper() and not sign.isascii()
        return _Atom(Role.ORDINARY, _upright(sign) if is_greek_capital else f"<mi>{sign}</mi>")
    if sign in ROLES or sign in "/|‖.′⋯…⋮¬":
        return _Atom(ROLES.get(sign, Role.ORDINARY), sign=sign, has_limits=sign in "∑∏")
    return _Atom(Role.ORDINARY, f"<mi>{html.escape(sign)}</mi>")


def _spaced(atoms: list[_Atom], *, tight: bool) -> list[str]:
    """The atoms with TeX's spaces between them. Scripts are set `tight`."""
    solid = [atom for atom in atoms if atom.role is not Role.SPACE]
    following = iter([*solid[1:], None])
    parts: list[str] = []
    before: Role | None = None
    for atom in atoms:
        if atom.role is Role.SPACE:
            parts.append(atom.markup)
            continue
        role, after = atom.role, next(following)
        if role is Role.BINARY and (before in _NO_OPERAND or after is None):
            role = Role.ORDINARY
        gaps: tuple[float, float] = (0, 0) if tight or len(atoms) == 1 else _GAPS.get(role, (0, 0))
        if atom.sign in ("⋯", "…") and not tight:
            gaps = _THIN * (before not in _NO_OPERAND), _THIN * bool(after and after.role is Role.ORDINARY)
        if role is Role.OPERATOR:
            parts += [_space(_THIN)] * (before in (Role.ORDINARY, Role.CLOSING))
            parts.append(atom.markup or _operator(atom.sign))
            parts += [_space(_THIN)] * bool(after and after.role in (Role.ORDINARY, role) and not after.is_fenced)
        elif atom.markup:
            parts.append(atom.markup)
        elif atom.sign in _WELL_SPACED and any(gaps):
            parts.append(f"<mo>{html.escape(atom.sign)}</mo>")
        else:
            parts.append(_operator(atom.sign, *gaps))
        before = role
    return parts


def _one(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"<mrow>{''.join(parts)}</mrow>"


class _TexReader:
    def __init__(self, formula: str, size: int) -> None:
        self.tokens: list[str] = ["", *reversed(_TOKEN.findall(formula))]
        self.size = size

    @property
    def ahead(self) -> str:
        """The next token, which is empty at the end."""
        return self.tokens[-1]

    def take(self) -> str:
        if not self.ahead:
            raise UnknownTex("The formula ends too soon.")
        return self.tokens.pop()

    def skip(self, token: str) -> bool:
        return self.ahead == token and bool(self.take())

    def expect(self, token: str) -> None:
        if self.ahead != token:
            raise UnknownTex(f"Expected {token or 'the end'}, not {self.ahead or 'the end'}.")
        self.tokens.pop()

    def row(self) -> str:
        return "".join(self._parts())

    def _parts(self, closer: str = "") -> list[str]:
        atoms = []
        while self.ahead not in ("", closer) and self.ahead.partition("{")[0] not in _ENDS:
            atoms.append(self._with_scripts(self._atom()))
        return _spaced(atoms, tight=self.size >= _SCRIPT)

    def _group(self) -> _Atom:
        """What follows an opening brace."""
        parts = self._parts()
        if self.skip(r"\choose"):
            atom = _binomial(_one(parts), _one(self._parts()))
        else:
            atom = _Atom(Role.ORDINARY, _one(parts), is_fenced=len(parts) == 1 and parts[0].startswith("<mrow><mo>("))
        self.expect("}")
        return atom

    @contextmanager
    def _sized(self, size: int) -> Iterator[None]:
        outer, self.size = self.size, size
        yield
        self.size = outer

    def _argument(self, smaller: int = 0) -> str:
        with self._sized(self.size + smaller):
            atom = self._atom()
        return atom.markup or _operator(atom.sign)

    def _with_scripts(self, base: _Atom) -> _Atom:
        base = replace(base, has_limits=True) if self.skip(r"\limits") else base
        scripts: dict[str, str] = {}
        while self.ahead in ("_", "^", "'") and self.ahead.replace("'", "^") not in scripts:
            if self.ahead == "'":
                primes = 0
                while self.skip("'"):
                    primes += 1
                scripts["^"] = _operator("″" if primes == 2 else "′" * primes)
            else:
                place = self.take()
                scripts[place] = self._argument(_SCRIPT)
        if not scripts:
            return base
        below, above = ("under", "over") if base.has_limits else ("sub", "sup")
        tag = "m" + below * ("_" in scripts) + above * ("^" in scripts)
        inside = (base.markup or _operator(base.sign)) + scripts.get("_", "") + scripts.get("^", "")
        return _Atom(base.role, f"<{tag}>{inside}</{tag}>")

    def _atom(self) -> _Atom:
        token = self.take()
        if token == "{":
            return self._group()
        if token[0] in "0123456789":
            return _Atom(Role.ORDINARY, f"<mn>{token}</mn>")
        if token in SPACES:
            return _Atom(Role.SPACE, _space(SPACES[token]))
        if token in FUNCTION_NAMES:
            return _Atom(Role.OPERATOR, _upright(token[1:]), has_limits=token in WITH_LIMITS)
        if token in CHARACTERS or (len(token) == 1 and token not in "\\_^&}"):
            return _character(CHARACTERS.get(token, token))
        command, _, name = token.removesuffix("}").partition("{")
        if command == r"\operatorname" and name:
            return _Atom(Role.OPERATOR, _upright(name))
        if command == r"\begin":
            return self._environment(name)
        if command == r"\left":
            opening, inside = self._fence(), self.row()
            self.expect(r"\right")
            return _fenced(opening, inside, self._fence())
        if command == r"\binom":
            return _binomial(self._argument(1), self._argument(1))
        if command == r"\bmod":
            return _Atom(Role.BINARY, sign="mod")
        if command == r"\vphantom":  # a strut, whose job the style sheet does
            while self.take() != "}":
                pass
            return _Atom(Role.SPACE)
        return _Atom(Role.ORDINARY, self._ordinary(command) if token == command else _named(command, name))

    def _fence(self) -> str:
        token = self.take()
        sign = CHARACTERS.get(token, token)
        if len(sign) > 1:
            raise UnknownTex(f"{token} is no bracket.")
        return "" if sign == "." else sign

    def _ordinary(self, command: str) -> str:
        if command == r"\frac":
            return f"<mfrac>{self._argument(1)}{self._argument(1)}</mfrac>"
        if command == r"\sqrt" and self.skip("["):
            degree = _one(self._parts("]"))
            self.expect("]")
            return f"<mroot>{self._argument()}{degree}</mroot>"
        if command == r"\sqrt":
            return f"<msqrt>{self._argument()}</msqrt>"
        if command == r"\boxed":
            return f'<menclose notation="box">{self._argument()}</menclose>'
        if command in ACCENTS:
            return f'<mover accent="true">{self._argument()}<mo>{ACCENTS[command]}</mo></mover>'
        if command in _STYLES:
            size = _STYLES[command]
            with self._sized(size):
                return f"<mrow {_SIZES[size]}>{self.row()}</mrow>"
        raise UnknownTex(f"{command} is not known.")

    def _array_columns(self) -> list[str]:
        self.expect("{")
        columns: list[str] = []
        while (token := self.take()) != "}":
            if token == "|" and columns:
                columns[-1] += f"border-right:{_RULE};"
            else:
                columns.append({"l": _LEFT, "r": _RIGHT}.get(token, ""))
        return columns

    def _environment(self, name: str) -> _Atom:
        columns = self._array_columns() if name == "array" else _COLUMNS.get(name)
        if not columns:
            raise UnknownTex(f"The environment {name} is not known.")
        size = _DISPLAY if name == "aligned" else _TEXT
        with self._sized(size):
            table = f"<mtable {_SIZES[size]}>{self._rows(columns)}</mtable>"
        self.expect(rf"\end{{{name}}}")
        return _fenced("{", table, "") if name == "cases" else _Atom(Role.ORDINARY, table)

    def _rows(self, columns: list[str]) -> str:
        rows: list[str] = []
        while not rows or self.skip("\\\\"):
            rule = f"border-top:{_RULE};" * self.skip(r"\hline")
            cells: list[str] = []
            while not cells or self.skip("&"):
                style = rule + columns[len(cells) % len(columns)]
                cells.append((f'<mtd style="{style}">' if style else "<mtd>") + self.row() + "</mtd>")
            rows.append(f"<mtr>{''.join(cells)}</mtr>")
        return "".join(rows)


def _named(command: str, name: str) -> str:
    if command == r"\text":
        return _text(name)
    if command == r"\mathrm":
        return _upright(name)
    if command == r"\mathbb" and name in _NUMBER_SETS:
        return _upright(_NUMBER_SETS[name])
    raise UnknownTex(f"{command}{{{name}}} is not known.")
