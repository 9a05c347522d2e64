"""MkDocs hooks: put the playground in the site if it has been built."""

from pathlib import Path

from mkdocs.structure.files import File

BUILT = Path(__file__).parents[3] / "build" / "playground"


def on_files(files, config):
    for path in BUILT.glob("*"):
        files.append(File.generated(config, f"playground/{path.name}", abs_src_path=str(path)))
    return files
