"""MathML as a line of text, such as 1/6, C(52, 5) or x²."""

import re

_RAISED = str.maketrans("0123456789+−nik", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵏ")
_LOWERED = str.maketrans("0123456789+−nijk", "₀₁₂₃₄₅₆₇₈₉₊₋ₙᵢⱼₖ")
_SMALL = "".join(map(chr, [*_RAISED.values(), *_LOWERED.values()]))
_THIN = 0.2  # ems: a narrower space is only for the look of it
_SPACED = "+−=<>≤≥≠≈×∩∪∣→"


def _grouped(text, signs="+−⋅×/ "):
    """In brackets, if it has one of these signs outside any of its own."""
    outside, pairs = text, 1
    while pairs:
        outside, pairs = re.subn(r"\([^()]*\)|\[[^][]*\]", "", outside)
    return f"({text})" if set(outside) & set(signs) else text


def _factor(text):
    """What follows a bar, a root or a caret. In 1/2p it would be unclear how far that runs."""
    is_single = re.fullmatch(rf"√?([\d.]+|[^\W\d]|[A-Za-z]*[(\[][^][()]*[)\]])[{_SMALL}!]*", text)
    return text if is_single else f"({text})"


def _script(text, small, sign):
    tight = text.replace(" ", "")
    return tight.translate(small) if all(ord(letter) in small for letter in tight) else sign + _factor(text)


def _row(parts):
    parts = [part for part in parts if part.tag != "mspace" or float(part.get("width", "0").rstrip("em")) > _THIN]
    texts, line = [as_text(part) for part in parts], ""
    for part, text, following in zip(parts, texts, [*texts[1:], ""], strict=False):
        is_factor = re.search(r"[\w)⋅]$", line) or re.match(r"[\w(⋅√]", following)
        if part.tag == "mfrac" and is_factor:
            text = f"({text})"
        elif part.tag == "mo" and text in _SPACED and line.strip()[-1:] not in "([,=<>≤≥≈":
            text = f" {text} "
        elif (part.tag == "mo" and text == ",") or (part.tag == "mi" and len(text) > 1 and following[:1].isalnum()):
            text += " "
        elif re.search(r"[_^]\w+$", line) and text[:1].isalnum():
            text = "⋅" + text
        line += text
    return line.strip().replace("⋅ ", "⋅")


def as_text(element):
    if len(element) == 0:
        return " " if element.tag == "mspace" else element.text or ""
    match element.tag, list(element):
        case "mrow", [_, middle, _] if middle.get("linethickness") == "0":
            return "C({}, {})".format(*map(as_text, middle))
        case "mfrac", [top, bottom]:
            return f"{_grouped(as_text(top), '+−/ ')}/{_factor(as_text(bottom))}"
        case "msup" | "mover", [base, above]:
            mark = above.tag == "mo"  # a prime or an accent
            return _grouped(as_text(base)) + (as_text(above) if mark else _script(as_text(above), _RAISED, "^"))
        case "msub" | "munder", [base, below]:
            return as_text(base) + _script(as_text(below), _LOWERED, "_")
        case "msubsup" | "munderover", [base, below, above]:
            return as_text(base) + _script(as_text(below), _LOWERED, "_") + _script(as_text(above), _RAISED, "^")
        case "msqrt", parts:
            return "√" + _factor(_row(parts))
        case "mroot", [base, degree]:
            return f"{_grouped(as_text(base))}^(1/{as_text(degree)})"
        case "mtable" | "mtr", parts:
            return ("; " if element.tag == "mtable" else " ").join(map(as_text, parts))
        case _, parts:
            return _row(parts)
