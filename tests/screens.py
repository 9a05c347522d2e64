"""Pages that fit a screen: what is out of view, and what is set twice."""

import html
import re
import shutil

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")

# Every formula and table counts, and so every answer, its decimal and each column of figures.
OUT_OF_VIEW = """() => [...document.querySelectorAll(".exactodds :is(math, menclose, table)")]
    .filter(part => {
        const own = part.getBoundingClientRect(), box = part.closest(".display, .long, .exactodds");
        const {left, right} = box.getBoundingClientRect();
        return own.width && (own.left < Math.max(left, 0) - 1 || own.right > Math.min(right, innerWidth) + 1
            || (!box.matches(".exactodds") && box.scrollWidth > box.clientWidth + 2));
    })
    .map(part => part.textContent.slice(0, 80))"""

# Of what is set twice, the copies that are on show.
COPIES = """() => [...new Set([...document.querySelectorAll(".exactodds .wide")].map(wide =>
    [wide, wide.nextElementSibling].filter(copy => copy.checkVisibility()).map(copy => copy.classList[0]).join(" and ")
))].sort()"""


def copies(page):
    """The wide and the narrow copy of each formula or table that has both."""
    blocks = re.findall(
        r'<div class="wide [^>]*>(.*?)</div><div class="narrow [^>]*>(.*?</div>)</div>', page, re.DOTALL
    )
    piece = r'(?:<span class="long"><math>.*?</math></span>|<math>.*?</math>)'
    spans = re.findall(
        rf'<span class="wide [^>]*>(.*?)</span><span class="narrow [^>]*>({piece}(?:<wbr>{piece})*)', page
    )
    return blocks + spans


def reading(markup):
    """Its letters, digits, sums and relations, in order. Bars, brackets and dots depend on where lines break."""
    return re.sub(r"[\s/()⋅…]", "", html.unescape(re.sub(r"<[^>]*>", "", markup)))


def assert_copies_agree(page):
    for wide, narrow in copies(page):
        # A table that is cut repeats its heads, and a listing may become lines.
        is_cut = wide.count('"display"') != narrow.count('"display"')
        if is_cut or any(sign in wide for sign in ("<table", "border-right", "⋮")):
            assert set(re.findall(r"<mn>(\d{1,20})</mn>", wide)) <= set(re.findall(r"<mn>(\d+)</mn>", narrow))
        else:
            assert reading(narrow) == reading(wide)
