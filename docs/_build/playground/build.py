"""Build the playground from npm and PyPI into build/playground, where `mkdocs` finds it."""

import gzip
import hashlib
import io
import json
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from places import BUILT, HERE, ROOT, fingerprint

WORK = BUILT.with_name("playground-parts")
PYODIDE = WORK / "node_modules" / "pyodide"
SITE_PACKAGES = "/lib/python{}/site-packages"
# Folders that no reader should have to download.
UNUSED = {"tests", "test", "benchmarks", "bench", "__pycache__", "f2py", "_pyinstaller", "include"}
UNUSED |= {"autolev", "biomechanics", "continuum_mechanics", "control", "mechanics", "optics", "quantum"}  # of sympy


def node(*arguments):
    subprocess.run([shutil.which("node"), *arguments], cwd=WORK, check=True)


def install_from_npm():
    npm = shutil.which("npm")
    if npm is None:
        sys.exit("The playground is built with npm, which was not found. Install Node.js 20 or later.")
    WORK.mkdir(parents=True, exist_ok=True)
    shutil.copytree(HERE / "src", WORK / "src", dirs_exist_ok=True)
    for name in ("package.json", "bundle.js", "compile.js"):
        shutil.copy(HERE / name, WORK)
    subprocess.run(
        [npm, "install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"], cwd=WORK, check=True
    )


def wheels(abi, python):
    """The browser's builds of what the models need, and of NumPy, by the package's own requirements."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = [each for each in project["dependencies"] if each.startswith(("sympy", "lark", "python-flint", "numpy"))]
    folder = WORK / "wheels"
    shutil.rmtree(folder, ignore_errors=True)
    target = ["--only-binary=:all:", f"--platform=pyemscripten_{abi}_wasm32", f"--python-version={python}"]
    subprocess.run([sys.executable, "-m", "pip", "download", "--quiet", *target, "-d", folder, *wanted], check=True)
    return {wheel.name.partition("-")[0]: unzipped(wheel) for wheel in folder.iterdir()}


def is_used(name):
    return not UNUSED & set(name.split("/")[:-1]) and not name.endswith((".pyi", ".pxd", ".a", "/"))


def unzipped(archive):
    with zipfile.ZipFile(archive) as files:
        return {name: files.read(name) for name in files.namelist() if is_used(name)}


def zipped(files, method=zipfile.ZIP_STORED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], method)
    return data.getvalue()


def compiled(name, files, home, *options):
    """With bytecode in place of source, which a browser would take 15 seconds to compile. It is kept for next time."""
    source, tools = (
        zipped(files),
        [(HERE / tool).read_text(encoding="utf-8") for tool in ("compile.js", "package.json")],
    )
    key = hashlib.sha256(source + repr([home, options, tools]).encode()).hexdigest()[:16]
    kept = WORK / f"{name}-{key}.zip"
    if not kept.exists():
        for older in WORK.glob(f"{name}-*.zip"):
            older.unlink()
        (WORK / "source.zip").write_bytes(source)
        node("compile.js", "source.zip", home, kept.name, *options)
    return unzipped(kept)


def own_files():
    paths = {path.relative_to(ROOT).as_posix(): path for path in (ROOT / "exactodds").rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in paths.items() if is_used(name)}


def write(first, later):
    """What is needed at `first` is gzipped, since a plain server would not do that."""
    shutil.rmtree(BUILT, ignore_errors=True)
    BUILT.mkdir()
    sizes = {name: (BUILT / f"{name}.bin").write_bytes(gzip.compress(data, 6, mtime=0)) for name, data in first.items()}
    for name, data in later.items():
        (BUILT / name).write_bytes(data)
    (BUILT / "manifest.json").write_text(json.dumps({"version": fingerprint(), "sizes": sizes}), encoding="utf-8")
    print(f"The playground is in {BUILT.relative_to(ROOT)}. It loads {sum(sizes.values()) / 1e6:.1f} MB to start.")


def main():
    install_from_npm()
    node("bundle.js")
    info = json.loads((PYODIDE / "pyodide-lock.json").read_text(encoding="utf-8"))["info"]
    python = info["python"].rpartition(".")[0]
    home, packages = SITE_PACKAGES.format(python), wheels(info["abi_version"], python)
    print("Compiling. The first time, this takes a minute or two.", flush=True)
    archive, own = f"{home}/packages.zip", own_files()
    pure = compiled("sympy", packages["sympy"] | packages["mpmath"] | packages["lark"], archive, "lean")
    pure |= compiled("exactodds", own, archive) | own  # `exact` reads some of our source, and so does the working
    standard = unzipped(PYODIDE / "python_stdlib.zip")
    first = {"pyodide-lock.json": json.dumps({"info": info, "packages": {}}).encode()}  # in the order of need
    first |= {name: (PYODIDE / name).read_bytes() for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")}
    first |= {
        "python_stdlib.zip": zipped(compiled("python", standard, f"/lib/python{python.replace('.', '')}.zip", "lean")),
        "flint.zip": zipped(compiled("flint", packages["python_flint"], home)),
        "packages.zip": zipped(pure),
    }
    later = {path.name: path.read_bytes() for path in Path(WORK, "bundled").iterdir()}
    write(first, later | {"numpy.zip": zipped(compiled("numpy", packages["numpy"], home), zipfile.ZIP_DEFLATED)})


if __name__ == "__main__":
    main()
