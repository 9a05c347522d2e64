"""MkDocs hooks: put the playground on its page, or say there how to build it."""

import html
import json
import logging
import tomllib
from string import Template
from urllib.parse import quote, urlencode

from mkdocs.structure.files import File
from mkdocs.utils import get_relative_url
from places import BUILT, HERE, fingerprint

_PAGE, _MARK = "playground.md", "<!-- playground -->"
_COMMAND = "python docs/_build/playground/build.py"
_ABSENT = f"""<div class="admonition note"><p class="admonition-title">This copy of the site has no playground</p>
<p>To add it, run <code>{_COMMAND}</code> and build the site again. <a href="#build-it">Here is what that needs.</a></p>
</div>"""
# The reader's code may reach this site and no other.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' 'wasm-unsafe-eval' blob: data:; form-action 'self'"


def _manifest():
    path = BUILT / "manifest.json"
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else None


def _examples():
    for kind, examples in tomllib.loads((HERE / "examples.toml").read_text(encoding="utf-8")).items():
        yield f'<optgroup label="{kind.title()}">'
        for title, example in examples.items():
            fields = urlencode({kind: example} if isinstance(example, str) else example, quote_via=quote)
            yield f'<option value="{html.escape(fields)}">{html.escape(title)}</option>'
        yield "</optgroup>"


def on_files(files, config):
    if manifest := _manifest():
        if manifest["version"] != fingerprint():
            logging.getLogger("mkdocs.hooks").info(f"The playground is older than the source. Run: {_COMMAND}")
        for path in BUILT.iterdir():
            files.append(File.generated(config, f"playground/{path.name}", abs_src_path=str(path)))
    return files


def on_page_content(content, page, **_):
    if page.file.src_uri != _PAGE or not (manifest := _manifest()):
        return content.replace(_MARK, _ABSENT)
    form = Template((HERE / "form.html").read_text(encoding="utf-8")).substitute(
        manifest=html.escape(json.dumps(manifest)),
        version=manifest["version"],
        folder=get_relative_url("playground/", page.url),
        examples="".join(_examples()),
    )
    return content.replace(_MARK, form)


def on_post_page(output, page, **_):
    policy = f'<head><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    return output.replace("<head>", policy, 1) if page.file.src_uri == _PAGE else output
