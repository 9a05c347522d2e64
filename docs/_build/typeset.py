"""What `print` does on the site: it checks a result, and sets it in type."""

import html
import io

import matplotlib
import matplotlib.pyplot as plt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from exactodds._site.setting import picture, working

_INK = "#010203"  # stands for the colour of the page's text, which differs between light and dark
matplotlib.use("svg")
matplotlib.rcParams.update(
    dict.fromkeys(["text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"], _INK)
    | {"svg.hashsalt": "exactodds", "savefig.transparent": True}
)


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
            self.write(picture(drawing.getvalue().replace(_INK, "currentColor")))
        plt.close("all")
