"""A typed line in plain signs, without its list marker, and joined to the lines that carry it on."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from exactodds._claims.prose import HEDGE, without_emphasis
from exactodds._claims.respelling import NUMBER_IN_WORDS, respell
from exactodds._expressions.typography import CURRENCY, PERCENT, normalise, with_counts

_MARKER = re.compile(
    r"""(?: [#>•◦▪‣·*+–—-]+\s | (?:step|line|part|question|problem|exercise|q)\s?\d+[a-z]?(?:[.:)]|\s[-–—]|\s?\(\w\):?)?
    (?:\s|$)(?!\s*[=≈]) | (?:\(?(?:\d\d?[a-h]?|[a-h]|[ivx]{1,4})\)
    | (?:\d\d?(?:\.\d\d?){0,2}(?=\.\s+\S)|\d\d?|[a-h]|[ivx]{1,4})\.|\[\d\d?\])(?:\s|$)
    (?!\s*(?:[=≈×·/^]|[*+x]\s)) | \d\d?\)(?=\w) | \d\d?\.(?=[^\W\d]) | [①-⑳] )\s*""",
    re.I | re.X,
)
_COMMANDS = {"mid": "|", "vert": "|", "cap": "∩", "cup": "∪", "neg": "¬", "lt": "<", "gt": ">", "sum": "Σ", "int": "∫"}
_COMMANDS |= dict.fromkeys(("Rightarrow", "implies", "to", "rightarrow", "iff", "Longrightarrow"), "→")
_COMMANDS |= {"item": "", "checkmark": "", "prime": "'", "pm": "±", "ast": "*"}
_RAISED = "ⁿᵏˣʳᵗᶜⁱ"
_AS_TYPED = [
    (r"\\\\", "; "),
    (r"&(?= ?[=≈\\])|(?<==)&", ""),
    (r"\\(?:text|mathrm)\{\s*([CP])\s*\}", r"\1"),
    (r"\\(?:overline|bar)\s*\{([A-Za-z])\}", r"\1'"),
    (r"(?<=\d)\\?\$ (?=[^\W\d]{2})", " "),
    (r"(?<=\S)(?:\s{2,}|\s?\.{3,}\s?|\s?-{2,}\s?)[(\[]\d\d?[)\]]$", ""),  # an equation's number
    (r"(?<=[\d)%])(?:\s{2,}|\t)(?=[^\W\dx]|x\s*=)", "; "),
    (r"[✓✔✅∎□■∴]|[\U0001f300-\U0001faff]|:\)$", " "),
    (r"⋯|···|⋅⋅⋅", "..."),
    (r"∵", " because "),
    (r"[✕✖⨯]\ufe0f?|(?<=[\d)]) ?• ?(?=[\d(])", "×"),
    (r"=+>|-+>|<=+>|[⇒⟹⟶⇔➔]", " → "),
    (r"<-+|[←—]|(?<=\s)(?://|--|#(?=\s))", " ; "),
    (r"~=|=~|≅", "≈"),
    (r":=|={2}|≡", "="),
    (r"[’′]", "'"),
]
_AFTER, _BEFORE = r"(?<=[\d)\]}%!])", r"(?=[-(\[\\√]|\.?\d|[PEC][(\[]|[a-z]\b(?! [a-z\d]))"
_OPERATIONS = {"times|multiplied by": "×", "divided by|over": "/", "plus": "+", "minus|take away": "-"}
_ANY_OPERATION = "|".join(_OPERATIONS)
_SPELLED = re.compile(
    rf"(?:(?<=[=≈+×] )|(?<=\bis )|(?<=times )|(?<=minus )|(?<=plus ))(?:{NUMBER_IN_WORDS})(?! (?:of|or|more)\b)"
    rf"(?: (?:in|out of) (?:{NUMBER_IN_WORDS}))?|(?:{NUMBER_IN_WORDS})(?= (?:{_ANY_OPERATION}) )|^one(?= - )",
    re.I,
)
_SAME = (
    r"(?:which |that |this )?(?:is|gives|makes|(?:simplifies|reduces|cancels|rounds|comes|works out)(?: out| down)? to)"
    r"|or(?! \d+\b(?![.,/]\d|%))|i\.e\.,?|that's|giving"
)
_RESULT = r"(?:\d*[.,/]\d|\d+%|\\frac|\d+(?: [a-z]+){0,2} ?(?:$|[.,;(=≈]))"
_IN_WORDS = [
    (CURRENCY, ""),
    (rf"(?<=\d) ?(?:{PERCENT})", "%"),
    (r"(?<!\b(?-i:[A-Z]) )\b(?:just|only|simply|exactly) (?=[\d(\\])", ""),
    *((rf"{_AFTER} (?:{words}) {_BEFORE}", f" {sign} ") for words, sign in _OPERATIONS.items()),
    (r"(?<=\b1) minus ", " - "),
    (r"(?<![\d.^])(\d+/\d+)(?= (?:squared|cubed|to the) )", r"(\1)"),
    (rf"{_AFTER} squared\b", "^2"),
    (rf"{_AFTER} cubed\b", "^3"),
    (r"(?<=\d) factorial\b", "!"),
    (rf"{_AFTER} (?:raised )?to the (?:power (?:of )?(\d+)|(\d+)(?:th|rd|nd)(?: power)?)", r"^\1\2"),
    (r"(?:\b(?:the )?(?:square )?root (?:of )?|\bsqrt ?)(?=\.?\d|\()", "√"),
    (r"\b(ln|log) ?(\d+(?:\.\d+)?)", r"\1(\2)"),
    (r"(%|/\d{1,9}|\.\d{1,9}) of (?=\.?\d|\()", r"\1 × "),
    (r"(?<![\d./])(\d+) out of (?:the )?(\d+)(?![\d/]|\.\d)", r"\1/\2"),
    (r",? \b(?:which |that |this )?(?:equals|is equal to)\b", " ="),
    (rf"= ?(?:{HEDGE})|(?:\bis )?(?:{HEDGE})(?: equal to| ?=)|~(?= ?-?\.?\d)", "≈ "),
    (rf"{_AFTER},? (?=(?:{HEDGE}) -?\.?\d)(?!≈)", " is "),
    (rf"{_AFTER},? (?:{_SAME}) (?=(?:(?:{HEDGE}) +)?-?{_RESULT})", " → "),
    (r"/ ?((?:\d+![ \u2062]?|\([\d -]+\)! ?){2,}+)", r"/(\1) "),  # nobody means 6!/2! × 4! by 6!/2!4!
    (r"\|((?-i:[A-WΩ])(?: ?[∩∪] ?(?-i:[A-W]))*)\|", r"n(\1)"),
    (r"\|(?=\S)([^|=()]{1,40})(?<=\S)\|", r"abs(\1)"),
]
BAR = "―"
_RULE = re.compile(r"\s*+[-_─—―=]{2,}+\s*+")
_OPEN_END = re.compile(r"[=≈]$|[\d)\]}%!] ?[-+×*·/÷]$")
_OWN_START = re.compile(r"[^\W\d]\w*(?:[(\[][^()]*[)\]])? ?[=≈:]|[^\W\d]{2,} [^\W\d]")
_FORMULA_END = re.compile(r"[\d)\]] ?[-+×*·][^=≈,;:]*[\d)\]}%!]$")


def typed_lines(text: str) -> list[str]:
    """The lines as an editor numbers them."""
    return re.split(r"\r\n|[\r\n\u2028\u2029]", text.removeprefix("\ufeff"))


def uses_decimal_commas(text: str) -> bool:
    """Only a number such as 0,25 shows it, since (0,1) may be a pair and 1,250 a count."""
    return bool(re.search(r"(?<![\d.,(\[{])0,\d+(?![\d,])", text)) and not re.search(r"\b0\.\d", text)


def _respelled(text: str, spellings: list[tuple[str, str]]) -> str:
    for pattern, plain in spellings:
        text = re.sub(pattern, plain, text, flags=re.I)
    return text


def _unmarked(line: str) -> str:
    line = without_emphasis(line.strip())
    for _ in range(3):
        line = line[marker.end() :] if (marker := _MARKER.match(line)) else line
    return line


def plain_line(line: str) -> str:
    """A line in the signs that the scanner knows."""
    line = re.sub(r"\\([A-Za-z]+)", lambda command: _COMMANDS.get(command[1], command[0]), _unmarked(line))
    line = re.sub(f"[{_RAISED}]+", lambda power: f"^({unicodedata.normalize('NFKC', power[0])})", line)
    line = re.sub(r"\b\d\d?([./-])\d\d?\1(?:19|20)\d\d\b", "date", line)
    if re.search(r"[×=] ?0·\d+(?![\d./])", line) and not re.search(r"\d\.\d|\)·|·\(", line):
        line = re.sub(r"(?<=\d)·(?=\d)", ".", line)  # a raised point
    line = with_counts(re.sub(r"\s+", " ", normalise(_respelled(line, _AS_TYPED))))
    for _ in range(2):
        line = _SPELLED.sub(lambda words: respell(words[0], ()), line)
    return _respelled(line, _IN_WORDS).strip(" ;")


def _leading_operator(typed: str, above: str, typed_above: str) -> str:
    """A dash or a star starts an item of a list, unless a formula is waiting for it."""
    found = re.match(r"\s*([-−+*×·/÷x]) ?(?=[\d.(\\]|[CP]\()", typed)
    if not found or typed_above.lstrip()[:1] == found[1] == typed_above[:1]:
        return ""
    waits = re.search(r"[\d)\]}%!]$", above) if found[1] in "+×/÷" else _FORMULA_END.search(above)
    return found[1] if waits and (found[0].endswith(" ") or found[1] != "-") else ""


def _is_under_a_bar(typed: list[str], place: int) -> bool:
    """Whether a rule stands between two formulas, where it may divide them or underline a sum."""
    if place < 2 or not (_RULE.fullmatch(typed[place - 1]) and re.search(r"[\d)%!]\s*$", typed[place - 2])):
        return False
    return bool(re.fullmatch(r"\s*[\d(.][^=≈a-wyz]*|\s+[\d(.].*", typed[place]))


def passages(typed: list[str], plain: list[str]) -> Iterator[tuple[int, str]]:
    """Each run of lines that is one formula, with the number of its first. It keeps its line breaks."""
    start, last, passage = 0, 0, ""
    for place, line in enumerate(plain):
        if not line or _RULE.fullmatch(typed[place]):
            continue
        operator = _leading_operator(typed[place], passage, typed[last]) if passage else ""
        is_open = _OPEN_END.search(passage[-9:]) and not _OWN_START.match(line)
        if passage and _is_under_a_bar(typed, place):
            passage += f" {BAR}" + "\n" * (place - last) + line
        elif is_open or operator:
            if operator and not is_open and not line.startswith(operator):
                line = f"{operator.replace('−', '-')} {line}"
            repeats = is_open and (line[0] == passage[-1] or {line[0], passage[-1]} <= set("=≈"))
            passage = passage[: -1 if repeats else None] + "\n" * (place - last) + line
        else:
            if passage:
                yield start + 1, passage
            start, passage = place, line
        last = place
    if passage:
        yield start + 1, passage
