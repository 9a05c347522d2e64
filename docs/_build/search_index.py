"""What search knows of a page: an entry for each section, and one for each result. assets/search.js ranks them."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

from markup import classes, is_unseen, tree, words

_SPOILERS = {"tip", "success"}  # the folds that hold hints and solutions
_INLINE = {"a", "abbr", "autoref", "b", "code", "em", "i", "kbd", "math", "span", "strong", "sub", "sup", "wbr"}
_REFERENCE = {"command.md", "limits.md", "benchmark.md", "architecture.md"}


def _is_left_out(element):
    if element.tag == "details" and classes(element) & _SPOILERS:
        return True
    return is_unseen(element) or element.get("display") == "block"  # a displayed formula makes a poor excerpt


def _roundings(answer):
    """What a book might print for it, as a decimal and as a percentage."""
    if not (decimal := re.search(r"[=≈] (\d+\.\d+)(%?)$", answer)):
        return []
    value = Decimal(decimal[1]) / (100 if decimal[2] else 1)
    scales = (1, 100) if value < 1 else (1,)
    return [f"{Context(figures, ROUND_HALF_UP).plus(value * scale):f}" for scale in scales for figures in (3, 4, 5)]


class _Page:
    def __init__(self, page):
        self.url, self.source, self.entries = page.url, page.file.src_uri, []
        self.path = {}  # the titles that the place being read comes under, by level
        self.is_folded = False
        self.section = self.entry = self._begin(self.url, page.title, "page")

    def _begin(self, location, title, kind):
        if self.source == "api.md":
            kind = "api"
        elif self.source in _REFERENCE:
            kind = "reference"
        under = list(self.path.values())
        self.entries.append(
            {"location": location, "title": title, "kind": kind, "under": under, "also": [], "text": [], "code": []}
        )
        return self.entries[-1]

    def _heading(self, element):
        level, title, location = int(element.tag[1]), words(element), f"{self.url}#{element.get('id')}"
        if "data-result" in element.attrib:
            kind, answer = element.get("data-result"), element.get("data-answer", "")
            self.entry = self._begin(location, title, kind)
            self.entry |= {"answer": answer, "figures": _roundings(answer)}
            if not self.is_folded and self.section["kind"] == "section":
                self.section["kind"] = "example"
            return
        self.path = {above: name for above, name in self.path.items() if above < level}
        if "doc-heading" in classes(element):
            title = element.get("id").removeprefix("exactodds.")
            self.section = self.entry = self._begin(location, title, "api")
            self.entry["code"].append(words(element))
        elif level > 1:
            self.section = self.entry = self._begin(location, title, "section")
        self.path[level] = title

    def _line(self, text, field="text"):
        if (text := " ".join(text.split())) and text not in self.entry[field]:
            self.entry[field].append(text)

    def read(self, element):
        if _is_left_out(element):
            return
        if re.fullmatch("h[1-6]", element.tag) and element.get("id"):
            self._heading(element)
        elif element.tag == "p" and "title" in classes(element) and self.entry is not self.section:
            self.entry.setdefault("subtitle", words(element))
        elif element.tag == "pre":
            for printed in element.iterfind(".//span[@class='go']"):
                printed.text = ""  # a doctest's output may be a textbook's answer
            for line in "".join(element.itertext()).splitlines():
                if re.search(r"\w", line):
                    self._line(line.removeprefix(">>> "), "text" if "output" in classes(element) else "code")
        elif element.tag == "meta":
            self.entry["also"] += [name.strip() for name in element.get("content", "").split(",")]
        elif element.tag == "tr":
            self._line(words(element))
        else:
            self.is_folded |= element.tag == "details"
            self._contents(element)
            self.is_folded &= element.tag != "details"
            if element.tag == "details" or "exactodds" in classes(element):
                self.entry = self.section

    def _contents(self, element):
        """A step's sentence lies loose in its item, around the formulas and the steps within."""
        sentence = element.text or ""
        for child in element:
            if child.tag in _INLINE and not _is_left_out(child):
                sentence += words(child)
            elif child.tag not in _INLINE:
                self._line(sentence)
                sentence = ""
                self.read(child)
            sentence += child.tail or ""
        self._line(sentence)


def entries(content, page):
    reading = _Page(page)
    reading.read(tree(content))
    return reading.entries
