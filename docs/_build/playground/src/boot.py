"""Runs in the worker before exactodds is imported. `fetch` and `home` come from worker.js."""

import io
import os
import sys
import zipfile
from importlib import import_module, invalidate_caches


def install(archive, home):
    zipfile.ZipFile(io.BytesIO(archive.to_bytes())).extractall(home)
    invalidate_caches()


class OnDemand:
    """Fetches NumPy when it is first imported, since few problems need it."""

    def __init__(self, fetch, home):
        self.fetch, self.home = fetch, home

    def find_spec(self, name, *_):
        if name == "numpy" and not os.path.exists(f"{self.home}/numpy"):
            install(self.fetch("numpy.zip"), self.home)


def start(flint, fetch, home):
    install(flint, home)
    # Linked one by one, each of FLINT's forty modules would copy its whole table of symbols.
    flags = sys.getdlopenflags()
    sys.setdlopenflags(flags | os.RTLD_GLOBAL)
    import_module("flint")
    sys.setdlopenflags(flags)
    sys.path.append(f"{home}/packages.zip")
    sys.meta_path.insert(0, OnDemand(fetch, home))
