"""What `print` does on the site: it checks a result, and sets it in type."""

import html
import io
import linecache
import re

import matplotlib
import matplotlib.pyplot as plt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_INK = "#010203"  # stands for the colour of the page's text, which differs between light and dark
matplotlib.use("svg")
matplotlib.rcParams.update(
    dict.fromkeys(["text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"], _INK)
    | {"svg.hashsalt": "exactodds", "savefig.transparent": True}
)


def run(code, names):
    """Python is told the block's source, as a notebook tells it, since `exact` reads that."""
    name = f"<block {hash(code)}>"
    linecache.cache[name] = len(code), None, code.splitlines(keepends=True), name
    exec(compile(code, name, "exec"), names)


def working(result):
    """A failed check raises, which fails a strict build."""
    if hasattr(result, "check"):
        result.check()
    page = re.sub(r"<h3>(.*?)</h3>", r'<p class="title">\1</p>', result.html())
    page = re.sub(r"(</?)section", r"\1div", page).replace('class="display"', 'class="display" data-search-exclude')
    page = page.replace("<table>", '<table class="figures">')  # Material restyles a table that has no class
    # A long formula in a sentence cannot wrap, so on a phone it scrolls.
    return re.sub(r"<math>.*?</math>", lambda m: f'<span class="long">{m[0]}</span>' if len(m[0]) > 300 else m[0], page)


def picture(svg):
    svg = re.sub(r"<metadata>.*?</metadata>|<style.*?</style>|\n", " ", svg[svg.index("<svg") :], flags=re.DOTALL)
    return f'<div class="picture" data-search-exclude>{svg.replace(_INK, "currentColor")}</div>'


def folded(summary, content, kind="example"):
    return f'<details class="{kind}"><summary>{html.escape(summary)}</summary>{content}</details>\n'


class Output:
    def __init__(self, write, names):
        self.write, self.names, self.lines = write, names, []

    def __call__(self, *results):
        first = results[0]
        if hasattr(first, "html") or (isinstance(first, str) and first.startswith("<svg")):
            self._flush()
            self.write(working(first) if hasattr(first, "html") else picture(first))
        else:
            self.lines.append(" ".join(map(str, results)))

    def _flush(self):
        if self.lines:
            self.write(f'<pre class="output"><code>{html.escape(chr(10).join(self.lines))}</code></pre>')
            self.lines = []

    def markdown(self, text):
        self.write(text + "\n")

    def entry(self, summary, code, kind="example"):
        """The working that some code gives, folded, with the code above it."""
        shown = highlight(f"print({code})", PythonLexer(), HtmlFormatter(wrapcode=True)).replace("\n", "")
        self.write(folded(summary, shown + working(eval(code, self.names)), kind))

    def entries(self, keys, code, summary="{}"):
        for key in keys:
            self.entry(summary.format(key).replace("_", " ").capitalize(), code.replace("KEY", str(key)))

    def finish(self):
        self._flush()
        for number in plt.get_fignums():
            drawing = io.StringIO()
            plt.figure(number).savefig(drawing, format="svg")
            self.write(picture(drawing.getvalue()))
        plt.close("all")
