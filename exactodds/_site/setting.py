"""Results as the site shows them."""

from __future__ import annotations

import re

from exactodds._render.rendered import Rendered


def working(result: Rendered) -> str:
    """A result is checked before it is shown, and a failed check raises."""
    if hasattr(result, "check"):
        result.check()
    page = re.sub(r"<h3>(.*?)</h3>", r'<p class="title">\1</p>', result.html())
    page = re.sub(r"(</?)section", r"\1div", page).replace('class="display"', 'class="display" data-search-exclude')
    page = page.replace("<table>", '<table class="figures">')  # Material restyles a table that has no class
    # A long formula in a sentence cannot wrap, so on a phone it scrolls.
    return re.sub(r"<math>.*?</math>", lambda m: f'<span class="long">{m[0]}</span>' if len(m[0]) > 300 else m[0], page)


def picture(svg: str) -> str:
    svg = re.sub(r"<metadata>.*?</metadata>|<style.*?</style>|\n", " ", svg[svg.index("<svg") :], flags=re.DOTALL)
    return f'<div class="picture" data-search-exclude>{svg}</div>'
