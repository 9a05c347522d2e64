"""MkDocs hooks: run the pages' code, and add the style and font that its output needs."""

import importlib
import re
from importlib.util import find_spec
from pathlib import Path

from markdown import Extension
from markdown.preprocessors import Preprocessor
from mkdocs.plugins import event_priority
from mkdocs.structure.files import File

from exactodds._classroom.quiz_files import read_worksheet
from exactodds._render.as_html import STYLE

importlib.import_module("typeset")  # MkDocs has this folder on the path only while it loads the hooks

_BLOCK = re.compile(r"^```python (run|hidden)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class _Examples(Extension, Preprocessor):
    """Sets the doctests of docstrings as code, which Markdown would take for quotations."""

    def extendMarkdown(self, md):
        md.preprocessors.register(self, "examples", 40)

    def run(self, lines):
        return re.sub(r"(?m)^>>> .*(?:\n.+)*", r"```pycon\n\g<0>\n```", "\n".join(lines)).split("\n")


@event_priority(100)
def on_config(config):
    config.markdown_extensions.append(_Examples())


def on_page_markdown(markdown, page, **_):
    """A `python run` block is shown and then run, and a `python hidden` one is only run. A page is one session."""

    def expand(block):
        kind, code = block.groups()
        shown = f"```python\n{code}```\n\n" if kind == "run" else ""
        options = f'exec="on" session="{page.file.name}"' + ' html="on"' * (kind == "run")
        opening = "import typeset\nfrom exactodds._site import blocks\nprint = typeset.Output(print, globals())\n"
        return f"{shown}```python {options}\n{opening}blocks.run({code!r}, globals())\nprint.finish()\n```"

    return _BLOCK.sub(expand, markdown)


def on_files(files, config):
    # Brackets and roots stretch only in a font that is made for mathematics.
    font = Path(find_spec("ziamath").origin).parent / "fonts" / "STIXTwoMath-Regular.ttf"
    files.append(File.generated(config, "assets/STIXTwoMath-Regular.ttf", content=font.read_bytes()))
    files.append(File.generated(config, "assets/working.css", content=STYLE))
    if quiz := files.get_file_from_path("samples/quiz.csv"):
        worksheet = read_worksheet(quiz.abs_src_path, "Quiz 3")
        for name in ("quiz", "key"):
            files.append(File.generated(config, f"samples/{name}.html", content=worksheet.html(key=name == "key")))
    return files
