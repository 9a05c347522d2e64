"""Where an example opens in the playground, if it can run there."""

import ast
import re
import shlex
import sys
from urllib.parse import quote

from slicing import calls

_MODULES = {"exactodds", "mpmath", "numpy", "sympy", *sys.stdlib_module_names}
_MODULES -= {"glob", "os", "pathlib", "shutil", "subprocess", "tempfile", "webbrowser"}
_CALLS = {"open", "input", "from_csv", "save", "savefig"}
_FILE = re.compile(r"\S+\.(csv|tsv|xlsx|txt)")


def _is_missing(node):
    match node:
        case ast.Import(names=names):
            return any(alias.name.partition(".")[0] not in _MODULES for alias in names)
        case ast.ImportFrom(module=module):
            return module.partition(".")[0] not in _MODULES
        case ast.Constant(value=str(text)):
            return bool(_FILE.fullmatch(text))
        case ast.Attribute(value=ast.Call(func=ast.Attribute(attr="plot"))):
            return True  # what a plot gives is matplotlib's
    return False


def for_python(code):
    module = ast.parse(code)
    shows = calls(module) & {"print", "plot"} or any(isinstance(last, ast.Expr) for last in module.body[-1:])
    if not shows or calls(module) & _CALLS or any(map(_is_missing, ast.walk(module))):
        return None
    return "#python=" + quote(code, safe="")


def for_shell(commands):
    match shlex.split(commands):
        case ["exactodds", "derive", problem]:
            return "#problem=" + quote(problem, safe="")
    return None
