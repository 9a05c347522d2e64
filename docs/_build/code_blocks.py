"""What a page offers with each block of code: a button that copies what will run, and a link to the playground."""

import ast
import html
import re

import playground_links
import transcripts
from mkdocs.plugins import get_plugin_logger
from mkdocs.utils import get_relative_url
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonConsoleLexer
from slicing import Examples, calls, unknown_names

_log = get_plugin_logger(__name__)
_OWNER_OR_BLOCK = re.compile(
    r'<(?:h\d|a) id="(?P<owner>exactodds\.[\w.]+)"'
    r'|<div class="(?P<classes>[^"]*\blanguage-(?P<language>\w+)[^"]*)"><pre>(?:<span></span>)?<code>'
    r"(?P<code>.*?)</code></pre></div>",
    re.DOTALL,
)


class _Page:
    def __init__(self, page):
        self.page, self.examples = page, Examples()
        self.owner, self.docstring = "exactodds", ""  # whose docstring is being read, and its code so far

    def _link(self, kind, target, fragment, text):
        return f'<a class="{kind}" href="{get_relative_url(target, self.page.url)}{fragment}">{text}</a>'

    def _python(self, code):
        alone = self.examples.standing_alone(code)
        if unknown := unknown_names(alone):
            _log.warning(
                f"{self.page.file.src_uri}: no block that a reader sees defines {', '.join(sorted(unknown))}. "
                f"If this is only a fragment, open it with ```{{ .python .no-copy }}.\n{code}"
            )
        return playground_links.for_python(alone)

    def _doctest(self, code):
        """The code with the imports that it lacks, and those as lines of the transcript."""
        lines = transcripts.imports(self.docstring + code, self.owner)
        code = "\n".join([*lines, *[""] * bool(lines), code])
        self.docstring += code + "\n"
        prompted = "".join(f">>> {line}\n" for line in lines)
        return code, highlight(prompted, PythonConsoleLexer(), HtmlFormatter(nowrap=True)) if lines else ""

    def offer(self, found):
        if found["owner"]:
            self.owner, self.docstring = found["owner"], ""
        if found["owner"] or "no-copy" in found["classes"]:
            return found[0]
        language, opening, links = found["language"], "", []
        code = html.unescape(re.sub(r"<[^>]*>", "", found["code"])).strip("\n")
        if language == "pycon" and (code := transcripts.script(code)):
            language, (code, opening) = "python", self._doctest(code)
        if language == "python":
            fragment = self._python(code)
            if calls(ast.parse(code)) & {"plot", "diagram"} and self.page.url != "tutorial/":
                links.append(self._link("pictures-link", "tutorial/", "#seeing-pictures", "How to see pictures"))
        elif language in ("sh", "bash", "console"):
            code = transcripts.commands(code, "$ " * (language == "console"))
            fragment = playground_links.for_shell(code)
        else:
            return found[0]
        if fragment:
            links.append(self._link("playground-link", "playground/", fragment, "Open in the playground"))
        block = f'<div class="{found["classes"]} copy" data-copy="{html.escape(code)}">'
        block += f"<pre><span></span><code>{opening}{found['code']}</code></pre></div>"
        return block + f'<p class="example-links" data-search-exclude>{" ".join(links)}</p>' * bool(links)


def offered(content, page):
    return _OWNER_OR_BLOCK.sub(_Page(page).offer, content)
