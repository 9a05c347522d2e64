"""What `print` does on the site: it checks a result, and sets it in type."""

import html
import io
import re

import matplotlib
import matplotlib.pyplot as plt
import sample_files
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from exactodds import Derivation
from exactodds._notation.decimals import decimal_for
from exactodds._notation.plain import TextPrinter
from exactodds._site.setting import picture, working

_LONGEST_ANSWER = 160
_INK = "#010203"  # stands for the colour of the page's text, which differs between light and dark
matplotlib.use("svg")
matplotlib.rcParams.update(
    dict.fromkeys(["text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"], _INK)
    | {"svg.hashsalt": "exactodds", "savefig.transparent": True}
)


def folded(summary, content, kind):
    return f'<details class="{kind}"><summary>{summary}</summary>{content}</details>\n'


def _answer(derivation):
    """As search shows it and finds it."""
    text, decimal = TextPrinter(), decimal_for(derivation.value, percent=derivation._percent)
    exact = text(derivation.value)
    parts = [exact] * (len(exact) <= _LONGEST_ANSWER)
    if decimal and text(decimal[1]) != exact:
        parts += [decimal[0], text(decimal[1])]
    return " ".join(parts).removeprefix("= ")


def _heading(title, result):
    """headings.py gives it its level and its anchor."""
    if isinstance(result, Derivation):
        return f'<h6 class="title" data-result="working" data-answer="{html.escape(_answer(result))}">{title}</h6>'
    return f'<h6 class="title" data-result="table">{title}</h6>'


def headed(result):
    return re.sub(r'<p class="title">(.*?)</p>', lambda title: _heading(title[1], result), working(result), count=1)


class Output:
    def __init__(self, write, names):
        self.write, self.names, self.lines = write, names, []

    def __call__(self, *results):
        first = results[0]
        if hasattr(first, "html") or (isinstance(first, str) and first.startswith("<svg")):
            self._flush()
            self.write(headed(first) if hasattr(first, "html") else picture(first))
        else:
            self.lines.append(" ".join(map(str, results)))

    def _flush(self):
        if self.lines:
            self.write(f'<pre class="output"><code>{html.escape(chr(10).join(self.lines))}</code></pre>')
            self.lines = []

    def markdown(self, text):
        self.write(text + "\n")

    def command(self, line):
        self.lines.append(sample_files.output_of(line))

    def entry(self, summary, code, kind="example", opening=""):
        """The working that some code gives, folded, with the code above it."""
        style = HtmlFormatter(wrapcode=True, cssclass="language-python highlight")
        shown = highlight(f"{opening}print({code})", PythonLexer(), style).strip()
        result = eval(code, self.names)
        self.write(folded(_heading(html.escape(summary), result), shown + working(result), kind))

    def entries(self, keys, code, summary="{}", only=None):
        """An entry for each key, or for each row of a table in the words that the table has for it."""
        for key in map(getattr(keys, "_words", None) or str, only or keys):
            title = summary.format(key).replace("_", " ")
            self.entry(title[0].upper() + title[1:], code.replace("KEY", key))

    def finish(self):
        self._flush()
        for number in plt.get_fignums():
            drawing = io.StringIO()
            plt.figure(number).savefig(drawing, format="svg")
            self.write(picture(drawing.getvalue().replace(_INK, "currentColor")))
        plt.close("all")
