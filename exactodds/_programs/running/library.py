"""Which of the libraries' functions a program may call, and why it may not call the others."""

from __future__ import annotations

import math
import os
import random
import re
import string
import sys
import sysconfig
from pathlib import Path
from types import FunctionType
from typing import Any

from exactodds._programs.signals import Refused

_ALLOWED = {
    "builtins": "abs all any ascii bin bool bytes callable chr complex dict divmod enumerate filter float format "
    "frozenset hex int isinstance issubclass iter len list map max min next object oct ord pow range repr reversed "
    "round set slice sorted str sum super tuple type zip getattr hasattr setattr NotImplemented",
    "math": " ".join(dir(math)),
    "string": " ".join(name for name in string.__all__ if name.islower()),
    "operator": "add sub mul truediv floordiv mod pow neg abs eq ne lt le gt ge not_ and_ or_ xor itemgetter "
    "attrgetter",
    "itertools": "accumulate chain combinations combinations_with_replacement compress dropwhile filterfalse groupby "
    "islice pairwise permutations product starmap takewhile zip_longest",
    "functools": "partial reduce",
    "collections": "Counter OrderedDict defaultdict deque",
    "copy": "copy deepcopy",
    "dataclasses": "asdict astuple replace",
    "fractions": "Fraction",
    "decimal": "Decimal",
    "statistics": "fmean mean median median_high median_low mode multimode pstdev pvariance stdev variance",
    "heapq": "heapify heappop heappush heapreplace heappushpop nlargest nsmallest",
    "bisect": "bisect bisect_left bisect_right insort insort_left insort_right",
    "numpy": "all amax amin any append arange argmax argmin argsort array array_equal asarray bincount bool_ clip "
    "concatenate convolve copy count_nonzero cumsum delete diff dot flatnonzero flip float64 full int32 int64 "
    "intersect1d isin max mean median min ndarray nonzero ones prod repeat reshape roll round searchsorted setdiff1d "
    "sort sum tile unique where zeros",
}
_NAMES = {module: frozenset(names.split()) for module, names in _ALLOWED.items()}
_HOMES = tuple(sysconfig.get_path(kind) for kind in ("stdlib", "platstdlib", "purelib", "platlib"))
# In a browser those begin with two slashes, and the standard library is an archive that sysconfig does not know of.
_HOMES += tuple(map(os.path.realpath, _HOMES))
_HOMES += tuple(f"{home}{os.sep}" for home in (Path(__file__).parents[2], Path(random.__file__).parent))
_IMMUTABLE_TYPE, _HEAP_TYPE = 1 << 8, 1 << 9
_CAUSES = {
    ("time", "datetime"): "reads the clock, which no model can. Leave that out of the game",
    ("open", "os", "io", "pathlib", "shutil", "csv", "json"): (
        "reaches outside the game, to files or the system. Do that before or after it, and pass in what it needs"
    ),
    ("input",): "asks a person. Put a rule for the player in its place",
    ("seed",): "fixes the draws, so nothing is left to chance. Seed outside the function, if at all",
}
CONTINUOUS = (
    "{} draws from a continuous law, which gives no chain of states. Use eo.Continuous for that, or draw whole numbers."
)


def is_allowed(value: Any) -> bool:
    """Whether it is a function or a class that has no effect beyond its arguments."""
    if isinstance(value, type) and issubclass(value, Exception):
        return value.__module__ == "builtins"
    if type(value).__module__ == "numpy" and type(value).__name__ == "ufunc":
        return True
    names = {getattr(value, "__name__", "NotImplemented"), "bool_"}
    return any(
        getattr(sys.modules.get(module), name, None) is value for module in _NAMES for name in names & _NAMES[module]
    )


def is_library_file(file: str | None) -> bool:
    return file is None or file.startswith(("<frozen ", *_HOMES))


def is_library(definition: Any) -> bool:
    """Whether a function or a class is not the user's own."""
    module = definition.__module__ or ""
    if isinstance(definition, FunctionType):
        return is_library_file(definition.__code__.co_filename)
    if definition.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) != _HEAP_TYPE:
        return True  # no class statement made it
    file = getattr(sys.modules.get(module), "__file__", "")
    return (
        module.startswith("exactodds.")
        or module.partition(".")[0] in sys.stdlib_module_names
        or (bool(file) and is_library_file(file))
    )


def unknown(name: str, value: Any = None) -> Refused:
    """The refusal of something outside the program, by the name that the program uses for it."""
    words = {*re.split(r"[. ]", name), str(getattr(value, "__name__", "")), str(getattr(value, "__module__", ""))}
    for signs, cause in _CAUSES.items():
        if words & set(signs):
            return Refused(f"{name} {cause}.")
    return Refused(
        f"{name} is not something that exact() knows, so it cannot tell what that may do. "
        "Work it out before the game and pass in the result, or write it in plain Python."
    )
