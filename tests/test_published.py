"""The data, notebooks, docs and wheel are as the code would make them today."""

import doctest
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.slow
def test_the_data_is_fresh(tmp_path):
    script = runpy.run_path(str(ROOT / "data" / "regenerate.py"))
    script["regenerate"](tmp_path, charts=False)
    assert {p.name for p in tmp_path.iterdir()} == {p.name for p in ROOT.glob("data/*.csv")}
    explained = (ROOT / "data" / "README.md").read_text(encoding="utf-8")
    for fresh in tmp_path.iterdir():
        stored, made = (pd.read_csv(p, comment="#") for p in (ROOT / "data" / fresh.name, fresh))
        pd.testing.assert_frame_equal(stored, made, atol=1e-7, obj=f"{fresh.name}: run `make data`")
        assert fresh.stem == "discard" or all(f"`{column}`" in explained for column in made)
    assert all((ROOT / "data" / f"{name}.png").exists() for name in script["COMMANDS"])


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
@pytest.mark.slow
def test_a_notebook_runs_and_its_saved_outputs_are_fresh(path):
    def texts(notebook):
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        assert not [out for out in outputs if out.get("name") == "stderr"]  # warnings name paths
        pages = [out.data["text/html"] for out in outputs if "text/html" in out.get("data", {})]
        return [re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", page).split() for page in pages]

    fresh = runpy.run_path(str(ROOT / "notebooks" / "refresh.py"))["executed"](path)
    assert texts(nbformat.read(path, as_version=4)) == texts(fresh) != [], (
        "run `make refresh-notebooks`"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_in_the_docs_run(cli, page):
    shutil.copytree(ROOT / "data", "data")
    text = page.read_text(encoding="utf-8")
    for block in re.findall(r"```console\n(.*?)```", text, re.DOTALL):
        for example in re.split(r"^\$ cribstats ", block, flags=re.MULTILINE)[1:]:
            line, _, shown = example.partition("\n")
            printed = cli("", *shlex.split(line)).stdout
            assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
    code = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    examples = doctest.DocTestParser().get_doctest(code, {}, page.name, None, 0)
    assert not doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples).failed
    for link in re.findall(r"\]\(([^)#:]+)[)#]", text):
        assert (page.parent / link).exists()


@pytest.mark.slow
def test_the_wheel_runs_away_from_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    assert (tmp_path / "cribstats" / "py.typed").exists()
    shipped, solved = (
        {p.name for p in top.glob("cribstats/models/*.model")} for top in (tmp_path, ROOT)
    )
    assert shipped == solved
    command = [sys.executable, "-m", "cribstats", "discard", "5H 5S JD 6C 7C 9D"]
    homeless = os.environ | {"HOME": os.devnull}
    result = subprocess.run(command, cwd=tmp_path, env=homeless, check=True, capture_output=True)
    assert b"throw 9D JD" in result.stdout
