"""A page's HTML as a tree, and any part of it as the words that a reader sees."""

from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import formulas

_EMPTY = {"br", "col", "hr", "img", "input", "link", "meta", "source", "wbr"}
_UNSEEN = {"button", "script", "style", "svg", "template", "textarea"}


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.builder = TreeBuilder()

    def handle_starttag(self, tag, attrs):
        self.builder.start(tag, {name: value or "" for name, value in attrs})
        if tag in _EMPTY:
            self.builder.end(tag)

    def handle_endtag(self, tag):
        if tag not in _EMPTY:
            self.builder.end(tag)

    def handle_comment(self, data):
        if data.strip().startswith("search:"):
            self.builder.start("meta", {"content": data.strip().removeprefix("search:")})
            self.builder.end("meta")

    def handle_data(self, data):
        self.builder.data(data)


def tree(page):
    """A comment such as `<!-- search: other, words -->` becomes a `meta` element."""
    reader = _Reader()
    reader.feed(f"<div>{page}</div>")
    return reader.builder.close()


def classes(element):
    return set(element.get("class", "").split())


def is_unseen(element):
    """Whether it is no part of the text: a picture, a control, a step's number, a prompt or a second copy."""
    if "data-search-exclude" in element.attrib:
        return element.find(".//table") is None  # a table's rows are what people look for
    marked = "hidden" in element.attrib or element.get("aria-hidden") == "true"
    return marked or element.tag in _UNSEEN or bool(classes(element) & {"headerlink", "number", "gp"})


def _written(element):
    if is_unseen(element):
        return ""
    if element.tag == "math":
        return formulas.as_text(element)
    if element.tag == "tr":
        return " · ".join(filter(None, map(words, element)))
    return (element.text or "") + "".join(_written(child) + (child.tail or "") for child in element)


def words(element):
    return " ".join(_written(element).split())
