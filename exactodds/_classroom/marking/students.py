"""Whose each row is."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from exactodds._classroom.numbering import numbered
from exactodds._files.grid import Cell, Record, heading
from exactodds._notation.exhibits import Label
from exactodds._notation.phrase import listed, say
from exactodds.errors import InputError

_NAMES = "name fullname student studentname studentsname pupil pupilname learner candidate firstandlastname nom nombre"
_HEADINGS = {
    "name": f"{_NAMES} names 名前 お名前 氏名",
    "given": "firstname givenname forename first vorname prénom 名",
    "family": "lastname surname familyname last nachname nomdefamille apellido apellidos 姓",
    "address": "email emailaddress mail emailadresse adressedecourriel username メール メールアドレス ユーザー名",
    "number": "studentid studentnumber idnumber candidatenumber 学籍番号 出席番号",
}
_LEAD_INS = ("please", "whatis", "whats", "enter", "write", "type", "your")


def _kind(cell: Cell) -> str | None:
    """A form asks "1. What is your name?", and heads a second column of names "Name2"."""
    own = numbered(cell.text, heading=True)
    head = heading(Cell((own.rest if own else cell.text).partition("(")[0])).rstrip("0123456789")
    for lead_in in _LEAD_INS:
        head = head.removeprefix(lead_in)
    return next((kind for kind, spellings in _HEADINGS.items() if head in spellings.split()), None)


@dataclass(frozen=True)
class Student:
    """`name` is no other row's: it says which row it is, if it would not be."""

    name: str
    address: str
    line: Record


def _folded(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _repeats(students: Sequence[Student], key: Callable[[Student], str]) -> list[list[Student]]:
    groups = defaultdict(list)
    for student in students:
        groups[_folded(key(student))].append(student)
    return [group for known, group in groups.items() if known and len(group) > 1]


class Register:
    """The columns of a header that say who answered. `student` is the heading of the one to use, if it is given."""

    def __init__(self, header: Record, student: str | None) -> None:
        kinds = [_kind(cell) for cell in header.cells]
        self.found = {kind: [c for c, own in enumerate(kinds) if own == kind] for kind in _HEADINGS}
        wanted = None if student is None else heading(Cell(student))
        self.chosen = [c for c, cell in enumerate(header.cells) if cell.text and heading(cell) == wanted]
        self.columns = {*self.chosen, *(column for column, kind in enumerate(kinds) if kind)}
        self.is_found = bool(self.columns if student is None else self.chosen)
        if len(self.chosen) > 1:
            raise InputError(f"Line {header.number} has two columns named {student!r}. Rename one.")

    def _read(self, line: Record, columns: Sequence[int]) -> str:
        texts = (" ".join(line[column].text.split()) for column in columns)
        return next((text for text in texts if text.casefold() not in ("", "-", "anonymous")), "")

    def student(self, line: Record) -> Student:
        name, given, family, address, number = (self._read(line, columns) for columns in self.found.values())
        if given or family:
            # Beside one half of a name, a column called Name holds the other half, or the whole.
            is_whole = name and (given + family in name or (given and family))
            name = name if is_whole else " ".join(filter(None, (given or name, family or name)))
        return Student(self._read(line, self.chosen) if self.chosen else name or address or number, address, line)

    def students(self, lines: Sequence[Record]) -> tuple[list[Student], list[str]]:
        """A student for each row, and what the teacher should know about them."""
        students, notes, renamed, reported = list(map(self.student, lines)), [], dict[int, str](), set()
        for group in (*_repeats(students, lambda s: s.name), *_repeats(students, lambda s: s.address)):
            numbers = tuple(str(student.line.number) for student in group)
            is_by_name = len({_folded(student.name) for student in group}) == 1
            if numbers not in reported:
                shared = Label(group[0].name if is_by_name else group[0].address)
                notes.append(say("{} is on lines {}. Each is marked apart.", shared, listed(numbers)))
            reported.add(numbers)
            renamed |= {s.line.number: f"{s.name} (line {s.line.number})" for s in group if is_by_name and s.name}
        for student in students:
            if not student.name:
                renamed[student.line.number] = f"(line {student.line.number})"
                notes.append(f"Line {student.line.number} names no student. It is marked all the same.")
        return [Student(renamed.get(s.line.number, s.name), s.address, s.line) for s in students], notes
