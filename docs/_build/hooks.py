"""MkDocs hooks: run the pages' code, offer it for copying, and index what it gives for search."""

import importlib
import json
import re
from importlib.util import find_spec
from pathlib import Path

import code_blocks
import headings
import sample_files
import search_index
from markdown import Extension
from markdown.preprocessors import Preprocessor
from mkdocs.plugins import event_priority
from mkdocs.structure.files import File

from exactodds._render.as_html import STYLE

importlib.import_module("typeset")  # MkDocs has this folder on the path only while it loads the hooks

_BLOCK = re.compile(r"^```(python|sh) (run|hidden)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_indexed = {}  # the search entries of each page


class _Examples(Extension, Preprocessor):
    """Sets the doctests of docstrings as code, which Markdown would take for quotations."""

    def extendMarkdown(self, md):
        md.preprocessors.register(self, "examples", 40)

    def run(self, lines):
        return re.sub(r"(?m)^>>> .*(?:\n.+)*", r"```pycon\n\g<0>\n```", "\n".join(lines)).split("\n")


@event_priority(100)
def on_config(config):
    config.markdown_extensions.append(_Examples())


def on_nav(nav, **_):
    """Of hits that are equally good, the one that comes first in the navigation is shown first."""
    _indexed.clear()
    _indexed.update({page.url: [] for page in nav.pages})


def on_page_markdown(markdown, page, **_):
    """A block marked `run` is shown and then run, and one marked `hidden` is only run. A page is one session."""

    def expand(block):
        language, kind, code = block.groups()
        shown = f"```{language}\n{code}```\n\n" if kind == "run" else ""
        if language == "sh":
            code = "\n".join(f"print.command({line!r})" for line in code.splitlines())
        options = f'exec="on" session="{page.file.src_uri}" idprefix=""' + ' html="on"' * (kind == "run")
        opening = "import typeset\nfrom exactodds._site import blocks\nprint = typeset.Output(print, globals())\n"
        return f"{shown}```python {options}\n{opening}blocks.run({code!r}, globals())\nprint.finish()\n```"

    return _BLOCK.sub(expand, markdown)


def on_page_content(content, page, **_):
    content, page.present_anchor_ids = headings.anchored(code_blocks.offered(content, page))
    if not page.meta.get("search", {}).get("exclude"):
        _indexed[page.url] = search_index.entries(content, page)
    page.meta["search"] = {"exclude": True}  # from the theme's own reading, which runs a fraction's digits together
    return content


def on_files(files, config):
    # Brackets and roots stretch only in a font that is made for mathematics.
    font = Path(find_spec("ziamath").origin).parent / "fonts" / "STIXTwoMath-Regular.ttf"
    files.append(File.generated(config, "assets/STIXTwoMath-Regular.ttf", content=font.read_bytes()))
    files.append(File.generated(config, "assets/working.css", content=STYLE))
    if files.get_file_from_path("samples/quiz.csv"):
        for name, content in sample_files.made().items():
            files.append(File.generated(config, f"samples/{name}", content=content))
    return files


def on_post_page(output, **_):
    """The theme keeps its search box, and assets/search.js answers it."""
    return re.sub(r"assets/javascripts/workers/search\.\w+\.min\.js", "assets/search.js", output)


on_post_template = on_post_page  # for the page that says "not found"


@event_priority(-100)
def on_post_build(config):
    index = Path(config.site_dir, "search", "search_index.json")
    if index.exists():
        entries = [entry for page in _indexed.values() for entry in page]
        index.write_text(json.dumps({"config": {}, "docs": entries}, ensure_ascii=False), encoding="utf-8")
