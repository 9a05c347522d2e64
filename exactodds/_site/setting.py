"""Results as the site shows them."""

from __future__ import annotations

import re

from exactodds._render.as_html import FITTING, section
from exactodds._render.rendered import Rendered


def working(result: Rendered) -> str:
    """A result is checked before it is shown, and a failed check raises."""
    if hasattr(result, "check"):
        result.check()
    page = re.sub(r"<h3>(.*?)</h3>", r'<p class="title">\1</p>', section(result._page(), FITTING))
    page = re.sub(r"(</?)section", r"\1div", page).replace('class="display"', 'class="display" data-search-exclude')
    return page.replace("<table>", '<table class="figures">')  # Material restyles a table that has no class


def picture(svg: str) -> str:
    svg = re.sub(r"<metadata>.*?</metadata>|<style.*?</style>|\n", " ", svg[svg.index("<svg") :], flags=re.DOTALL)
    # No one colour can be read on both light and dark, so a plot's coloured label leans towards the page's ink.
    label = r'(<g id="text_\d+">\s*(?:<!--[^>]*-->\s*)?<g style="fill: )(#[0-9a-f]{6})'
    svg = re.sub(label, r"\1color-mix(in srgb, \2 50%, currentColor)", svg)
    return f'<div class="picture" data-search-exclude>{svg}</div>'
