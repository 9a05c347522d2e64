"""Compiling a LaTeX document, and what came out."""

import re
import shutil
import subprocess
from types import SimpleNamespace


def has_tex(*files):
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        return False
    return all(subprocess.run(["kpsewhich", file], capture_output=True, check=False).stdout for file in files)


def compiled(source, folder):
    (folder / "paper.tex").write_text(source, encoding="utf-8")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=batchmode", "paper.tex"],
        cwd=folder,
        capture_output=True,
        check=False,
    )
    log = (folder / "paper.log").read_text(encoding="latin-1")
    assert done.returncode == 0, log[-1500:]
    text = subprocess.check_output(["pdftotext", "paper.pdf", "-"], cwd=folder, encoding="utf-8")
    faults = re.findall(r"Overfull.*|Missing character.*", log)
    return SimpleNamespace(log=log, text=text, pages=text.count("\f"), faults=faults)
