"""Runs every notebook and saves it with its outputs, but nothing about this machine or this run."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

FOLDER = Path(__file__).parent


def executed(path):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, record_timing=False, timeout=600).execute()
    for part in ("language_info", "widgets"):
        notebook.metadata.pop(part, None)
    return notebook


if __name__ == "__main__":
    for path in sorted(FOLDER.glob("*.ipynb")):
        nbformat.write(executed(path), path)
