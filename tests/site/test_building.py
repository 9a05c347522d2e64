"""What the built site holds."""

import html
import re

from sites import ROOT, build


def test_formulas_are_typeset_and_no_latex_shows(site):
    pages = [page.read_text(encoding="utf-8") for page in site.rglob("*.html")]
    assert sum(page.count('<math display="block"') for page in pages) >= 300
    for page in pages:
        text = html.unescape(re.sub(r"<script.*?</script>|<[^>]*>", "", page, flags=re.DOTALL))
        assert not re.findall(r"\\[a-zA-Z(\[]+|\$\$|```", text) and "<merror" not in page
        assert not re.findall(r"""(?:src|href)=["'](?:https?:)?//""", page)


def test_a_failed_check_fails_the_build(tmp_path):
    (tmp_path / "docs").mkdir()
    page = '```python run\nimport exactodds as eo\nprint(eo.Derivation("T", [eo.Step("R", "P", "1/2", "{}")]))\n```\n'
    config = f"site_name: Test\nhooks: [{ROOT / 'docs/_build/hooks.py'}]\nplugins: [markdown-exec]\n"
    (tmp_path / "mkdocs.yml").write_text(config + "markdown_extensions: [pymdownx.superfences]\n")
    for half, passes in (("2/4", True), ("2/5", False)):
        (tmp_path / "docs" / "index.md").write_text(page.format(half))
        done = build(tmp_path / "mkdocs.yml", tmp_path / "site")
        assert (done.returncode == 0) == passes and ("DerivationError" in done.stderr) != passes
