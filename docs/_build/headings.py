"""Each result's heading gets a level and an anchor. The table of contents is made before this, and so stays short."""

import itertools
import re

from markdown.extensions.toc import slugify
from markup import tree, words

_HEADING = re.compile(r"<h([1-6])\b([^>]*)>(.*?)</h\1>", re.DOTALL)
_ID = re.compile(r'\bid="([^"]*)"')
_MOST_WORDS = 12


def anchored(page):
    """The page, and all of its anchors."""
    taken = set(_ID.findall(page))
    level, section = 1, ""

    def anchor(heading):
        nonlocal level, section
        attributes, title = heading[2], heading[3]
        if "data-result" not in attributes:
            if own := _ID.search(attributes):
                level, section = int(heading[1]), own[1]
            return heading[0]
        name = slugify(" ".join(re.findall(r"\w+", words(tree(title)).replace("'", ""))[:_MOST_WORDS]), "-")
        # Every problem has a "Solution", so its anchor says whose it is.
        name = f"{section}-{name}" if name == "solution" else name or "result"
        names = itertools.chain([name], (f"{name}-{count}" for count in itertools.count(2)))
        name = next(free for free in names if free not in taken)
        taken.add(name)
        link = f'<a class="headerlink" href="#{name}" title="Permanent link">&para;</a>'
        return f'<h{level + 1} id="{name}"{attributes}>{title}{link}</h{level + 1}>'

    return _HEADING.sub(anchor, page), taken
