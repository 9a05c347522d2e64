"""Where the playground is built, and from what."""

import hashlib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
BUILT = ROOT / "build" / "playground"


def fingerprint():
    """It changes with any source of the build."""
    package = [path for ending in ("py", "lark") for path in (ROOT / "exactodds").rglob(f"*.{ending}")]
    sources = [*package, *(HERE / "src").iterdir(), *HERE.glob("*.js*"), HERE / "build.py"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources) if path.is_file())).hexdigest()[:12]
