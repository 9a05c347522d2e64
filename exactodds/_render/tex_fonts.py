"""How LaTeX prints a user's characters, whichever engine and fonts it has."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

from exactodds._notation.tex import COMMANDS
from exactodds._render.drawing.lettering import character_width
from exactodds._render.tex_signs import CHARACTERS

_IN_FONTS = "ßæÆøØœŒłŁıĳĲ£¢¥€§©°¡¿µ‰•†–—‘’“”"
_IN_T1 = {"đ": "dj", "Đ": "DJ", "ð": "dh", "Ð": "DH", "þ": "th", "Þ": "TH", "„": "quotedblbase", "‚": "quotesinglbase"}
_IN_T1 |= {"«": "guillemetleft", "»": "guillemetright", "‹": "guilsinglleft", "›": "guilsinglright"}
_SIGNS = {sign: command for command, sign in CHARACTERS.items() if not sign.isascii() and sign != "⊻"} | COMMANDS
_SIGNS |= {"√": r"\surd", "′": "'", "″": "''", "～": r"\sim", "－": "-", "＼": r"\backslash", "÷": r"\div"}
_SMALL = {
    "<super>": r"\textsuperscript{%s}",
    "<sub>": r"\textsubscript{%s}",
    "<circle>": r"\textcircled{\scriptsize %s}",
}

_KNOWN_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327"
_ABOVE = {
    "\u0300": ("`", "grave"),
    "\u0301": ("'", "acute"),
    "\u0302": ("^", "hat"),
    "\u0303": ("~", "tilde"),
    "\u0304": ("=", "bar"),
    "\u0305": ("=", "bar"),
    "\u0306": ("u", "breve"),
    "\u0307": (".", "dot"),
    "\u0308": ('"', "ddot"),
    "\u030b": ("H", "ddot"),
    "\u030c": ("v", "check"),
}
"""Each accent's command on a bare letter, and on one that has an accent already, where only mathematics can stack."""
_ATTACHED = {
    "\u0309": r"\leavevmode\vbox{\offinterlineskip\ialign{\hfil##\hfil\cr\tiny,\cr\noalign{\kern.2ex}%s\cr}}",
    "\u031b": r"%s\kern-.15em\raisebox{-.4ex}{'}\kern-.1em",
    "\u0323": r"\d{%s}",
    "\u0326": r"\textcommabelow{%s}",
    "\u0328": r"{\fontencoding{T1}\selectfont\k{%s}}",
}

# Each line stands alone. pdflatex stops at a character that it lacks, and the Unicode engines leave it out.
_STAND_IN = (
    r"\ifdefined\DeclareUnicodeCharacter\let\standin\DeclareUnicodeCharacter\else"
    r'\def\standin#1#2{\catcode"#1=13 \begingroup\lccode`\~="#1 \lowercase{\endgroup\protected\def~}'
    r'{\iffontchar\font"#1 \char"#1 \else#2\fi}}\fi'
)
_JAPANESE = (
    r"\newif\ifjapanese\ifdefined\kanjiskip\japanesetrue\fi",
    r"\newcommand\japanese[3]{\ifjapanese\else\IfFileExists{#1}{\IfFileExists{#2}{#3\japanesetrue}{}}{}\fi}",
    r"\ifdefined\directlua\japanese{luatexja.sty}{luatexja.sty}{\RequirePackage{luatexja}}\fi",
    r"\ifdefined\XeTeXversion\japanese{xeCJK.sty}{luatexja.sty}"
    r"{\RequirePackage{xeCJK}\setCJKmainfont{HaranoAjiMincho-Regular.otf}}\fi",
    r"\ifdefined\pdftexversion\japanese{CJKutf8.sty}{c70min.fd}{\RequirePackage{CJKutf8}"
    r"\AtBeginDocument{\begin{CJK}{UTF8}{min}}\AtEndDocument{\clearpage\end{CJK}}}\fi",
    r"\protected\def\codebox#1#2{\mbox{\fboxsep.5pt\fbox{\normalfont\tiny\vbox{\offinterlineskip"
    r"\hbox{#1}\kern.7pt\hbox{#2}}}}\hskip0pt plus.5pt\relax}",
    r"\ifjapanese\else\typeout{No Japanese font is installed, so its characters print as code points.}\fi",
)


def as_sign(character: str) -> str | None:
    """A sign of mathematics, a power or an index, as it is written in a sentence."""
    kind, *parts = unicodedata.decomposition(character).split() or [""]
    plain = "".join(chr(int(part, 16)) for part in parts).replace("−", "$-$")
    if character in _SIGNS:
        return f"${_SIGNS[character].strip()}$"
    if kind == "<fraction>":
        return r"$\frac{{{}}}{{{}}}$".format(*plain.split("⁄"))
    return _SMALL[kind] % plain if kind in _SMALL and plain.isascii() else None


def _is_in_fonts(character: str) -> bool:
    base = unicodedata.normalize("NFD", character)
    accented = base[0].isascii() and base[1:] in _KNOWN_ACCENTS
    return character.isascii() or (accented and ord(character) < 0x180) or character in _IN_FONTS


def _accented(character: str) -> str | None:
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if not (letter.isascii() and letter.isalpha() and all(a in _ABOVE or a in _ATTACHED for a in accents)):
        return None
    above = [_ABOVE[accent] for accent in accents if accent in _ABOVE]
    letter = r"\i" if letter == "i" and (above or "\u0309" in accents) else letter
    letter = rf"\{above[0][0]}{{{letter}}}" if above else letter
    for _, stacked in above[1:]:
        letter = rf"\ensuremath{{\{stacked}{{\mbox{{{letter}}}}}}}"
    for accent in accents:
        letter = _ATTACHED.get(accent, "%s") % letter
    return letter


def _built(character: str) -> str | None:
    """A character made from what every installation has."""
    if character in _IN_T1:
        return rf"{{\fontencoding{{T1}}\selectfont\{_IN_T1[character]}}}"
    return as_sign(character) or _accented(character)


def _is_japanese(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF" and bool(character.encode("iso2022_jp", "ignore"))


def printed_width(character: str) -> float:
    """A picture leaves room for a code point. That of a Japanese character is a box of its own size."""
    is_set = _is_in_fonts(character) or _built(character) or _is_japanese(character)
    return sum(map(character_width, character if is_set else f"[U+{ord(character):04X}]"))


def _declarations(body: str) -> Iterator[str]:
    """What a preamble needs for the characters of a document. One that cannot be printed shows its code point."""
    lacking = sorted(character for character in set(body) if not _is_in_fonts(character))
    yield from [_STAND_IN] * bool(lacking)
    yield from _JAPANESE * any(map(_is_japanese, lacking))
    for character in lacking:
        code, built = f"{ord(character):04X}", _built(character)
        if _is_japanese(character):
            yield rf"\ifjapanese\else\standin{{{code}}}{{\codebox{{{code[:2]}}}{{{code[2:]}}}}}\fi"
        else:
            yield rf"\standin{{{code}}}{{\mbox{{{built or f'[U+{code}]'}}}" + r"\allowbreak" * (not built) + "}"


def whole_document(preamble: Iterable[str], body: str) -> str:
    body = unicodedata.normalize("NFC", body)
    body = re.sub("[\uff61-\uff9f￥]+", lambda odd: unicodedata.normalize("NFKC", odd[0]), body)  # half-width kana
    # These have no character of their own, as x̄ and p̂ have not.
    body = re.sub("[A-Za-z][\u0300-\u036f]+", lambda odd: rf"\mbox{{{_accented(odd[0]) or odd[0]}}}", body)
    # The package for Japanese heeds no stand-in for a character of four bytes, such as an emoji.
    body = re.sub("[\U00010000-\U0010ffff]", lambda odd: rf"\mbox{{[U+{ord(odd[0]):X}]}}\allowbreak{{}}", body)
    return "\n".join([*preamble, *_declarations(body), r"\begin{document}", body, r"\end{document}"])
